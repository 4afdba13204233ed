// The inputs overflow an f32's exp unless the row's maximum is taken off first.
#include "softmax.gk.h"
#include "testing.h"

#include <math.h>

static void check(int64_t rows, int64_t cols) {
    int64_t count = rows * cols;
    float *x = random_floats(count, 90, 100), *out = DEVICE_ARRAY(count, float);
    require_ok(softmax_launch(NULL, TO_DEVICE(x, count), out, rows, cols));

    double *expected = HOST_ARRAY(count, double);
    for (int64_t start = 0; start < count; start += cols) {
        double total = 0;
        for (int64_t i = start; i < start + cols; i++) total += expected[i] = exp((double)x[i]);
        for (int64_t i = start; i < start + cols; i++) expected[i] /= total;
    }
    expect_close(TO_HOST(out, count), expected, count, 1e-5, 0, "%ld × %ld", rows, cols);
}

int main(void) {
    const int64_t sizes[][2] = {{0, 0},   {0, 5},   {5, 0},   {1, 1},   {1, 300},
                                {100, 1}, {32, 64}, {33, 31}, {7, 1025}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i][0], sizes[i][1]);
    check(test_size(50, 301), test_size(3001, 50257));
    check(test_size(300, 300007), 10);
    return test_finish();
}
