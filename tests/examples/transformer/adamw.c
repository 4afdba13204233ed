// One step from the middle of a run, with a rate so high that bf16 weights move.
#include "adamw.gk.h"
#include "reals.h"

#include <math.h>

static void check(real_type type, shape size) {
    const AdamSettings adam = {.rate = 0.25f, .beta1 = 0.9f, .beta2 = 0.95f, .epsilon = 0.01f, .decay = 0.1f};
    int64_t n = size.rows * size.cols, step = 1 + size.rows % 7;
    reals gradients = random_reals(F32, n, -1, 1), weights = random_reals(type, n, -1, 1);
    reals averages = random_reals(F32, 2 * n, 0.1, 1);
    LAUNCH(type, adamw, adam, step, gradients.device, averages.device, weights.device, n);

    double *w = as_doubles(weights), *pairs = as_doubles(averages), beta1 = adam.beta1, beta2 = adam.beta2;
    for (int64_t i = 0; i < n; i++) {
        double g = gradients.values[i];
        double m = pairs[2 * i] = beta1 * pairs[2 * i] + (1 - beta1) * g;
        double v = pairs[2 * i + 1] = beta2 * pairs[2 * i + 1] + (1 - beta2) * g * g;
        m /= 1 - pow(beta1, (double)step);
        v /= 1 - pow(beta2, (double)step);
        w[i] -= adam.rate * (m / (sqrt(v) + adam.epsilon) + adam.decay * w[i]);
    }
    expect_reals(averages, pairs, 0.1, "the averages", size);
    expect_reals(weights, w, 1, "the weights", size);
}

int main(void) {
    check_each_shape(check);
    return test_finish();
}
