// Small whole numbers make the product exact in any order.
#include "sgemm.gk.h"
#include "testing.h"

static void check(int64_t rows, int64_t depth, int64_t cols, float beta) {
    const float alpha = 0.5f;
    float *a = random_whole_floats(rows * depth), *b = random_whole_floats(depth * cols),
          *c = random_whole_floats(rows * cols);
    float *out = beta == 0 ? DEVICE_ARRAY(rows * cols, float) : TO_DEVICE(c, rows * cols);
    require_ok(sgemm_launch(NULL, alpha, TO_DEVICE(a, rows * depth), TO_DEVICE(b, depth * cols), beta, out,
                            rows, depth, cols));

    double *expected = HOST_ARRAY(rows * cols, double);
    for (int64_t i = 0; i < rows * cols; i++) expected[i] = beta * c[i];
    for (int64_t row = 0; row < rows; row++)
        for (int64_t k = 0; k < depth; k++)
            for (int64_t col = 0; col < cols; col++)
                expected[row * cols + col] += alpha * a[row * depth + k] * b[k * cols + col];
    expect_close(TO_HOST(out, rows * cols), expected, rows * cols, 0, 0, "%ld × %ld × %ld, beta %g", rows,
                 depth, cols, beta);
}

int main(void) {
    check(0, 5, 3, 1);
    check(5, 0, 3, 2);
    check(1, 1, 1, 0);
    check(128, 32, 128, 0);
    check(129, 17, 127, -2);
    check(3, 100, 260, 1);
    check(test_size(131, 771), test_size(35, 515), test_size(257, 1029), 0);
    return test_finish();
}
