// Values are few, so ties are many. The first row has only NaN, and the second only -inf.
#include "argmax.gk.h"
#include "testing.h"

#include <math.h>

static int64_t first_highest(const float *row, int64_t cols) {
    int64_t best = cols;
    for (int64_t col = 0; col < cols; col++)
        if (!isnan(row[col]) && (best == cols || row[col] > row[best])) best = col;
    return best;
}

static void check(int64_t rows, int64_t cols) {
    float *x = HOST_ARRAY(rows * cols, float);
    for (int64_t i = 0; i < rows * cols; i++)
        x[i] = random_below(9) ? -(float)random_below(cols / 3 + 1) : NAN;
    for (int64_t i = 0; i < 2 * cols && rows > 2; i++) x[i] = i < cols ? NAN : -INFINITY;
    int64_t *out = DEVICE_ARRAY(rows, int64_t), *expected = HOST_ARRAY(rows, int64_t);
    require_ok(argmax_f32_launch(NULL, TO_DEVICE(x, rows * cols), out, rows, cols));

    for (int64_t row = 0; row < rows; row++) expected[row] = first_highest(x + row * cols, cols);
    expect_same(TO_HOST(out, rows), expected, rows, sizeof *out, "%ld × %ld", rows, cols);
}

int main(void) {
    check(0, 5);
    check(3, 0);
    check(1, 1);
    check(5, 257);
    check(test_size(40, 50021), 31);
    check(test_size(7, 131), test_size(3001, 50257));
    return test_finish();
}
