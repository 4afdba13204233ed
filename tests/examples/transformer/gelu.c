// The reference for the slope is a central difference.
#include "gelu.gk.h"
#include "reals.h"

#include <math.h>

static double gelu(double x) {
    return x * erfc(-x / sqrt(2)) / 2;
}

static void check(real_type type, shape size) {
    int64_t n = size.rows * size.cols;
    reals x = random_reals(type, n, -6, 6), out = random_reals(type, n, 8, 9),
          gradient = random_reals(type, n, -1, 1);
    LAUNCH(type, gelu, x.device, out.device, n);
    LAUNCH(type, gelu_backward, x.device, gradient.device, n);

    const double h = 1e-5;
    double *forward = HOST_ARRAY(n, double), *backward = as_doubles(gradient);
    for (int64_t i = 0; i < n; i++) {
        forward[i] = gelu(x.values[i]);
        backward[i] *= (gelu(x.values[i] + h) - gelu(x.values[i] - h)) / (2 * h);
    }
    expect_reals(out, forward, 0.1, "the output", size);
    expect_reals(gradient, backward, 0.1, "the gradient", size);
}

int main(void) {
    check_each_shape(check);
    return test_finish();
}
