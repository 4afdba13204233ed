// The reference for the backward pass follows the chain rule through the variance and the mean, one at a
// time.
#include "layernorm.gk.h"
#include "reals.h"

#include <math.h>

typedef struct {
    double mean, deviation;
} statistics;

static statistics measure(const float *x, int64_t cols) {
    double mean = 0, variance = 0;
    for (int64_t c = 0; c < cols; c++) mean += x[c] / (double)cols;
    for (int64_t c = 0; c < cols; c++) variance += (x[c] - mean) * (x[c] - mean) / (double)cols;
    return (statistics){mean, sqrt(variance + LAYERNORM_EPSILON)};
}

static void add_row_gradients(const float *x, const float *gain, const float *d_out, int64_t cols,
                              double *d_x, double *d_gain, double *d_bias) {
    statistics row = measure(x, cols);
    double d_variance = 0, d_mean = 0;
    for (int64_t c = 0; c < cols; c++) {
        d_variance -=
            d_out[c] * gain[c] * (x[c] - row.mean) / (2 * row.deviation * row.deviation * row.deviation);
        d_mean -= d_out[c] * gain[c] / row.deviation;
    }
    for (int64_t c = 0; c < cols; c++) {
        d_x[c] +=
            d_out[c] * gain[c] / row.deviation + (2 * d_variance * (x[c] - row.mean) + d_mean) / (double)cols;
        d_gain[c] += d_out[c] * (x[c] - row.mean) / row.deviation;
        d_bias[c] += d_out[c];
    }
}

static void check_backward(shape size, reals x, reals gain, const Moments *moments) {
    int64_t rows = size.rows, cols = size.cols;
    reals d_out = random_reals(x.type, x.count, -1, 1), d_x = random_reals(x.type, x.count, -1, 1);
    reals d_gain = random_reals(F32, cols, -1, 1), d_bias = random_reals(F32, cols, -1, 1);
    LAUNCH(x.type, layernorm_backward, x.device, gain.device, moments, d_out.device, d_x.device,
           d_gain.device, d_bias.device, rows, cols);

    double *for_x = as_doubles(d_x), *for_gain = as_doubles(d_gain), *for_bias = as_doubles(d_bias);
    for (int64_t i = 0; i < x.count; i += cols)
        add_row_gradients(x.values + i, gain.values, d_out.values + i, cols, for_x + i, for_gain, for_bias);
    // A row of one has no deviation but epsilon's, which magnifies a rounding error 300 times.
    expect_reals(d_x, for_x, cols == 1 ? 10 : 1, "the input's gradient", size);
    expect_reals(d_gain, for_gain, 1 + sqrt((double)rows), "the gain's gradient", size);
    expect_reals(d_bias, for_bias, 1 + sqrt((double)rows), "the bias's gradient", size);
}

static void check(real_type type, shape size) {
    int64_t rows = size.rows, cols = size.cols;
    reals x = random_reals(type, rows * cols, 1, 5), out = random_reals(type, x.count, 8, 9);
    reals gain = random_reals(type, cols, 0.5, 2), bias = random_reals(type, cols, -1, 1);
    Moments *moments = DEVICE_ARRAY(rows, Moments);
    LAUNCH(type, layernorm, x.device, gain.device, bias.device, out.device, moments, rows, cols);

    double *expected = HOST_ARRAY(x.count, double);
    for (int64_t i = 0; i < x.count; i += cols) {
        statistics row = measure(x.values + i, cols);
        for (int64_t c = 0; c < cols; c++)
            expected[i + c] = (x.values[i + c] - row.mean) / row.deviation * gain.values[c] + bias.values[c];
    }
    expect_reals(out, expected, 1, "the output", size);
    check_backward(size, x, gain, moments);
}

int main(void) {
    check_each_shape(check);
    return test_finish();
}
