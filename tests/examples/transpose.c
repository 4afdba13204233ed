// Sizes leave tiles partly filled along either axis.
#include "testing.h"
#include "transpose.gk.h"

static void check(int64_t rows, int64_t cols) {
    int64_t count = rows * cols;
    float *x = random_floats(count, 1, 2), *out = DEVICE_ARRAY(count, float);
    require_ok(transpose_launch(NULL, TO_DEVICE(x, count), out, rows, cols));

    float *expected = HOST_ARRAY(count, float);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t col = 0; col < cols; col++) expected[col * rows + row] = x[row * cols + col];
    expect_same(TO_HOST(out, count), expected, count, sizeof *x, "%ld × %ld", rows, cols);
}

int main(void) {
    const int64_t sizes[][2] = {{0, 0},   {0, 5},   {5, 0},   {1, 1},   {1, 300},
                                {100, 1}, {32, 64}, {33, 31}, {7, 1025}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i][0], sizes[i][1]);
    check(test_size(301, 4095), test_size(517, 4099));
    return test_finish();
}
