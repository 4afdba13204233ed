// The scores overflow an f32's exp unless the highest is taken off. The gradient's reference is the full
// Jacobian.
#include "causal_softmax.gk.h"
#include "reals.h"

#include <math.h>

static void check_backward(real_type type, shape size, const double *exact_weights) {
    int64_t length = size.cols, count = size.rows * length * length;
    float *rounded = HOST_ARRAY(count, float);
    for (int64_t i = 0; i < count; i++) rounded[i] = (float)exact_weights[i];
    reals weights = reals_from(type, rounded, count), gradient = random_reals(type, count, -1, 1);
    LAUNCH(type, causal_softmax_backward, weights.device, gradient.device, size.rows, length);

    double *expected = HOST_ARRAY(count, double);
    for (int64_t row = 0; row < count; row += length)
        for (int64_t i = row; i < row + length; i++)
            for (int64_t j = row; j < row + length; j++)
                expected[i] += (double)gradient.values[j] * rounded[j] * ((i == j) - (double)rounded[i]);
    expect_reals(gradient, expected, 0.1, "the gradient", size);
}

static void check(real_type type, shape size) {
    int64_t length = size.cols;
    reals scores = random_reals(type, size.rows * length * length, 90, 100);
    LAUNCH(type, causal_softmax, scores.device, size.rows, length);

    double *expected = HOST_ARRAY(scores.count, double);
    for (int64_t row = 0; row < size.rows * length; row++) {
        int64_t first = row * length, last = first + row % length;
        double total = 0;
        for (int64_t i = first; i <= last; i++) total += expected[i] = exp((double)scores.values[i]);
        for (int64_t i = first; i <= last; i++) expected[i] /= total;
    }
    expect_reals(scores, expected, 0, "the weights", size);
    check_backward(type, size, expected);
}

int main(void) {
    const shape shapes[] = {
        {0, 5}, {5, 0}, {1, 1}, {3, 32}, {test_size(9, 9001), 7}, {2, test_size(67, 301)}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check(F32, shapes[i]);
        check(BF16, shapes[i]);
    }
    return test_finish();
}
