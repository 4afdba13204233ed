// A bf16 is the upper half of an f32.
#include "reals.h"

#include <string.h>

static float widened(uint16_t half) {
    uint32_t bits = (uint32_t)half << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

reals reals_from(real_type type, float *values, int64_t count) {
    if (type == F32) return (reals){type, count, values, TO_DEVICE(values, count)};
    uint16_t *halves = HOST_ARRAY(count, uint16_t);
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        halves[i] = (uint16_t)(bits >> 16);
        values[i] = widened(halves[i]);
    }
    return (reals){type, count, values, TO_DEVICE(halves, count)};
}

reals random_reals(real_type type, int64_t count, double low, double high) {
    return reals_from(type, random_floats(count, low, high), count);
}

double *as_doubles(reals array) {
    double *copy = HOST_ARRAY(array.count, double);
    for (int64_t i = 0; i < array.count; i++) copy[i] = array.values[i];
    return copy;
}

static const float *current_values(reals array) {
    if (array.type == F32) return host_copy(array.device, array.count * sizeof(float));
    const uint16_t *halves = host_copy(array.device, array.count * sizeof *halves);
    float *values = HOST_ARRAY(array.count, float);
    for (int64_t i = 0; i < array.count; i++) values[i] = widened(halves[i]);
    return values;
}

void expect_reals(reals actual, const double *expected, double floor, const char *name, shape size) {
    const double arithmetic = 2e-5;
    double tolerance = arithmetic + (actual.type == BF16 ? 0x1p-8 : 0);
    // The floor is for terms that cancel, which does not make the rounding any coarser.
    expect_close(current_values(actual), expected, actual.count, tolerance, floor * arithmetic / tolerance,
                 "%s in %s, %ld × %ld", name, actual.type == BF16 ? "bf16" : "f32", size.rows, size.cols);
}

void check_each_shape(void (*check)(real_type, shape)) {
    const shape shapes[] = {
        {0, 5},
        {5, 0},
        {1, 1},
        {3, 31},
        {2, 256},
        {test_size(37, 20011), 33},
        {test_size(3, 301), test_size(1027, 4099)},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check(F32, shapes[i]);
        check(BF16, shapes[i]);
        release_buffers();
    }
}
