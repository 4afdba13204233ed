// What reaches a kernel from its launcher: arguments, ids and shapes, also from several host threads at once.
#include "launch.gk.h"
#include "outputs.h"

#include <pthread.h>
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

enum { HOST_THREADS = 4, LAUNCHES = 5 };

typedef struct {
    pthread_t thread;
    int64_t n;
    const int32_t *x;
    int32_t *totals, *expected;
    int surprises;
} worker;

// Half of the workers are refused for one reason and half for another, and each must see its own.
static void *work(void *argument) {
    worker *self = argument;
    bool odd = self->n % 2;
    self->surprises += gk_last_error()[0] != '\0';
    for (int i = 0; i < LAUNCHES; i++) {
        self->surprises += add_reversed_launch(NULL, NULL, self->totals, odd) != GK_BAD_ARGUMENT;
        self->surprises += add_reversed_launch(NULL, self->x, self->totals, self->n) != GK_OK;
        self->surprises += !strstr(gk_last_error(), odd ? "null" : "n > 0");
    }
    self->surprises += gk_sync(NULL) != GK_OK;
    return NULL;
}

static worker prepare_worker(int64_t n) {
    int32_t *x = host_zeros(n * sizeof *x), *expected = host_zeros(n * sizeof *x);
    for (int64_t i = 0; i < n; i++) {
        x[i] = (int32_t)random_below(1000);
        expected[n - 1 - i] = x[i] * LAUNCHES;
    }
    return (worker){.n = n,
                    .x = device_copy(x, n * sizeof *x),
                    .totals = device_filled(0, n * sizeof *x),
                    .expected = expected};
}

// These are the kernel's first launches, and two of them need more than 48 KiB of shared memory.
static void check_host_threads(void) {
    const int64_t sizes[HOST_THREADS] = {16000, 77, 13001, 512};
    worker workers[HOST_THREADS];
    for (int i = 0; i < HOST_THREADS; i++) workers[i] = prepare_worker(sizes[i]);
    for (int i = 0; i < HOST_THREADS; i++)
        expect(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0, "host thread %d starts", i);
    for (int i = 0; i < HOST_THREADS; i++) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < HOST_THREADS; i++) {
        const worker *done = &workers[i];
        expect(done->surprises == 0, "host thread %d gets its own statuses and messages", i);
        expect_same(host_copy(done->totals, done->n * sizeof(int32_t)), done->expected, done->n,
                    sizeof(int32_t), "host thread %d's totals", i);
    }
}

int main(void) {
    check_host_threads();
    check_argument_order();
    check_ids();
    EXPECT_OUTPUT(default_shape, 0, 256, 1, 256);
    EXPECT_OUTPUT(largest_block, 0, 1024);
    return test_finish();
}
