// Views, slices and copies against plain C loops.
#include "arrays.gk.h"
#include "outputs.h"

#include <string.h>

static void check_permutation(void) {
    enum { A = 3, B = 5, C = 2, D = 7, COUNT = A * B * C * D };
    const int16_t *x = random_bytes(COUNT * sizeof *x);
    int16_t expected[D][B][A][C], *out = device_filled(0, sizeof expected);
    for (int i = 0; i < COUNT; i++) expected[i % D][i / (C * D) % B][i / (B * C * D)][i / D % C] = x[i];
    expect_ran(permute_axes_launch(NULL, device_copy(x, sizeof expected), out, A, B, C, D),
               "permute_axes runs");
    expect_same(host_copy(out, sizeof expected), expected, COUNT, sizeof *out, "permute_axes");
}

static void check_segments(void) {
    enum { ROWS = 70, COLS = 23, PARTS = 5 };
    const int32_t offsets[PARTS + 1] = {0, 0, 4, 5, COLS, COLS};
    int64_t x[ROWS][COLS], expected[ROWS][PARTS] = {{0}}, *sums = device_filled(1, sizeof expected);
    for (int row = 0; row < ROWS; row++)
        for (int part = 0; part < PARTS; part++)
            for (int col = offsets[part]; col < offsets[part + 1]; col++)
                expected[row][part] += x[row][col] = random_below(1000);
    expect_ran(segment_sums_launch(NULL, device_copy(offsets, sizeof offsets), device_copy(x, sizeof x), sums,
                                   PARTS, ROWS, COLS),
               "segment_sums runs");
    expect_same(host_copy(sums, sizeof expected), expected, (size_t)ROWS * PARTS, sizeof *sums,
                "segment_sums");
}

// The destination starts `shift` elements into its buffer, and what lies around it must stay zero.
static void check_copy(int64_t size, int64_t skip, int64_t shift) {
    enum { COUNT = 160, ROOM = COUNT + 16 };
    const char *source = random_bytes(ROOM * size);
    char *expected = host_zeros(ROOM * size), *buffer = device_filled(0, ROOM * size);
    memcpy(expected + shift * size, source + skip * size, COUNT * size);
    const void *from = device_copy(source, ROOM * size);
    void *to = buffer + shift * size;
    expect_ran(size == 1 ? copy_bytes_launch(NULL, from, to, skip, ROOM, COUNT)
                         : copy_words_launch(NULL, from, to, skip, ROOM, COUNT),
               "a copy runs");
    expect_same(host_copy(buffer, ROOM * size), expected, ROOM, size, "copy of size %d from %d to %d",
                (int)size, (int)skip, (int)shift);
}

static void check_bools(void) {
    const uint8_t flags[][2] = {{0, 0}, {1, 0}, {2, 1}, {0, 128}, {255, 254}};
    const int32_t counts[] = {1, 2, 1, 0, 1};
    const uint8_t same[] = {1, 0, 1, 0, 1};
    void *counts_out = device_filled(9, sizeof counts), *same_out = device_filled(9, sizeof same);
    expect_ran(
        read_bools_launch(NULL, device_copy(flags, sizeof flags), counts_out, same_out, COUNT_OF(flags)),
        "read_bools runs");
    expect_same(host_copy(counts_out, sizeof counts), counts, COUNT_OF(counts), sizeof *counts,
                "bools as numbers");
    expect_same(host_copy(same_out, sizeof same), same, COUNT_OF(same), sizeof *same, "bools compared");
}

int main(void) {
    EXPECT_OUTPUT(views, 1, 1151, 75, 1333, 242, 0, 75, 14);
    EXPECT_OUTPUT(copies, 1, 923, 128, 456123, 4, 23);
    EXPECT_OUTPUT(overlapping, 1, 11234, 23455, 312, 1123, 1, 1, 2, 3);
    EXPECT_OUTPUT(overlapping, 0, 12345, 12345, 312, 1234, 1, 2, 3, 4);
    check_permutation();
    check_segments();
    const int offsets[] = {0, 1, 2, 4, 8};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        for (size_t j = 0; j < COUNT_OF(offsets); j++) {
            check_copy(sizeof(uint8_t), offsets[i], offsets[j]);
            check_copy(sizeof(float), offsets[i], offsets[j]);
        }
    }
    check_bools();
    return test_finish();
}
