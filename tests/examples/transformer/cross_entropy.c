// The logits overflow an f32's exp unless the highest is taken off, and some are masked with -inf.
#include "cross_entropy.gk.h"
#include "reals.h"

#include <math.h>

static void check(real_type type, shape size) {
    size.cols += size.cols == 0; // A target needs a class.
    int64_t rows = size.rows, classes = size.cols;
    float *values = random_floats(rows * classes, 90, 100);
    int32_t *targets = HOST_ARRAY(rows, int32_t);
    for (int64_t row = 0; row < rows; row++) {
        targets[row] = (int32_t)random_below(classes);
        for (int64_t c = 0; c < classes; c += 5)
            if (c != targets[row]) values[row * classes + c] = -INFINITY;
    }
    reals logits = reals_from(type, values, rows * classes), losses = random_reals(F32, rows, -9, -8);
    LAUNCH(type, cross_entropy, logits.device, TO_DEVICE(targets, rows), losses.device, rows, classes);

    double *gradient = as_doubles(logits), *expected = HOST_ARRAY(rows, double);
    for (int64_t row = 0; row < rows; row++) {
        double *p = gradient + row * classes, total = 0;
        for (int64_t c = 0; c < classes; c++) total += p[c] = exp(p[c]);
        expected[row] = -log(p[targets[row]] / total);
        for (int64_t c = 0; c < classes; c++) p[c] = (p[c] / total - (c == targets[row])) / (double)rows;
    }
    expect_reals(losses, expected, 1, "the losses", size);
    expect_reals(logits, gradient, 0.02 / (double)(rows + 1), "the gradient", size);
}

int main(void) {
    check_each_shape(check);
    return test_finish();
}
