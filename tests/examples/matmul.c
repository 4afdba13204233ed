// Small whole numbers make the product exact in any order.
#include "matmul.gk.h"
#include "testing.h"

static void check(int64_t rows, int64_t depth, int64_t cols) {
    float *a = random_whole_floats(rows * depth), *b = random_whole_floats(depth * cols);
    float *out = DEVICE_ARRAY(rows * cols, float);
    require_ok(
        matmul_launch(NULL, TO_DEVICE(a, rows * depth), TO_DEVICE(b, depth * cols), out, rows, depth, cols));

    double *expected = HOST_ARRAY(rows * cols, double);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t k = 0; k < depth; k++)
            for (int64_t col = 0; col < cols; col++)
                expected[row * cols + col] += a[row * depth + k] * b[k * cols + col];
    expect_close(TO_HOST(out, rows * cols), expected, rows * cols, 0, 0, "%ld × %ld × %ld", rows, depth,
                 cols);
}

int main(void) {
    const int64_t sizes[][3] = {{0, 0, 0},   {0, 3, 5},    {5, 3, 0},    {5, 0, 3},    {1, 1, 1},
                                {1, 2, 300}, {100, 17, 1}, {32, 16, 64}, {33, 47, 31}, {7, 1, 1025}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i][0], sizes[i][1], sizes[i][2]);
    check(test_size(97, 1023), test_size(70, 550), test_size(129, 1031));
    return test_finish();
}
