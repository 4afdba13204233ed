// What reaches a kernel from its launcher: arguments, ids and shapes.
#include "launch.gk.h"
#include "outputs.h"

#include <string.h>

static void check_argument_order(void) {
    const int64_t expected[] = {2, 3, 4, 1, -5, 13, 0xffffff, 65535, -15};
    const uint8_t *bytes = device_filled(0, 100);
    int64_t *out = device_filled(0, sizeof expected);
    expect_ran(argument_order_launch(NULL, bytes, true, bytes, -5, bytes, 6.5, UINT64_MAX, 65535, -7.5f, out,
                                     2, 3, 4),
               "argument_order runs");
    expect_same(host_copy(out, sizeof expected), expected, COUNT_OF(expected), sizeof *out, "argument_order");
}

static void check_ids(void) {
    enum { AXES = 3, BLOCK_SIZE = 48, BLOCKS = 24, THREADS = BLOCK_SIZE * BLOCKS, VALUES = 24 };
    const int block[AXES] = {8, 3, 2}, grid[AXES] = {3, 2, 4};
    static int64_t expected[THREADS][VALUES / AXES][AXES];
    for (int rank = 0; rank < THREADS; rank++) {
        int thread = rank % BLOCK_SIZE, index = rank / BLOCK_SIZE;
        const int64_t scalars[] = {thread % 32, thread, BLOCK_SIZE, index, BLOCKS, THREADS};
        memcpy(&expected[rank][6], scalars, sizeof scalars);
        for (int axis = 0; axis < AXES; axis++) {
            const int vectors[] = {thread % block[axis],
                                   index % grid[axis],
                                   block[axis],
                                   grid[axis],
                                   index % grid[axis] * block[axis] + thread % block[axis],
                                   grid[axis] * block[axis]};
            for (size_t i = 0; i < COUNT_OF(vectors); i++) expected[rank][i][axis] = vectors[i];
            thread /= block[axis];
            index /= grid[axis];
        }
    }
    int64_t *out = device_filled(0xff, sizeof expected);
    expect_ran(ids_launch(NULL, out, THREADS), "ids runs");
    expect_same(host_copy(out, sizeof expected), expected, (size_t)THREADS * VALUES, sizeof *out, "ids");
}

int main(void) {
    check_argument_order();
    check_ids();
    EXPECT_OUTPUT(default_shape, 0, 256, 1, 256);
    EXPECT_OUTPUT(largest_block, 0, 1024);
    return test_finish();
}
