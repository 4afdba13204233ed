// Inputs are small enough for epsilon to count.
#include "reals.h"
#include "rmsnorm.gk.h"

#include <math.h>

static void check(real_type type, shape size) {
    int64_t cols = size.cols;
    reals x = random_reals(type, size.rows * cols, -0.01, 0.01), gain = random_reals(type, cols, 0.5, 2);
    reals out = random_reals(type, x.count, 8, 9);
    LAUNCH(type, rmsnorm, x.device, gain.device, out.device, size.rows, cols);

    double *expected = as_doubles(x);
    for (double *row = expected; row < expected + x.count; row += cols) {
        double mean_square = 0;
        for (int64_t c = 0; c < cols; c++) mean_square += row[c] * row[c] / (double)cols;
        for (int64_t c = 0; c < cols; c++) row[c] *= gain.values[c] / sqrt(mean_square + RMSNORM_EPSILON);
    }
    expect_reals(out, expected, 0, "the output", size);
}

int main(void) {
    check_each_shape(check);
    return test_finish();
}
