// Quick division gives the bits of real division, but for the payloads of NaNs.
#include "division.gk.h"
#include "skewed.h"

#include <float.h>
#include <math.h>

typedef gk_status launcher(gk_stream, const float *x, const float *divisors, float *out, int64_t rows,
                           int64_t cols);

static const float edges[] = {0,
                              FLT_TRUE_MIN,
                              0x1.8p-140F,
                              FLT_MIN,
                              0x1p-90F,
                              0x1.fffffep-91F,
                              0x1p-30F,
                              0x1.fffffep-31F,
                              0x1.fffffep-1F,
                              1,
                              0x1.000002p0F,
                              3,
                              0x1.fffffep29F,
                              0x1p30F,
                              0x1.000002p30F,
                              0x1p90F,
                              0x1.000002p90F,
                              FLT_MAX,
                              INFINITY,
                              NAN};

// Its exponent lies within `spread` of `centre`. One in four has nearly all or nearly none of its fraction's
// bits.
static float random_float(int centre, int spread) {
    const int64_t one = 1 << 23, near = random_below(4);
    const int64_t fraction = random_below(4) ? random_below(one) : random_below(2) ? near : one - 1 - near;
    const float size =
        ldexpf((float)(one + fraction), centre + (int)random_below(2 * spread + 1) - spread - 23);
    return random_below(2) ? size : -size;
}

static float random_edge(void) {
    return edges[random_below(COUNT_OF(edges))] * (random_below(2) ? 1.0F : -1.0F);
}

// A chunk is divided quickly only if all of it is in bounds, so neighbours have like sizes.
static float *random_dividends(int64_t count) {
    float *x = HOST_ARRAY(count, float);
    for (int64_t i = 0, centre = 0; i < count; i++) {
        if (i % 16 == 0) centre = random_below(2) ? random_below(281) - 150 : random_below(3) * 89 - 89;
        x[i] = random_below(16) ? random_float((int)centre, 1) : random_edge();
    }
    return x;
}

static void check(const char *name, launcher *launch, float second_divisor) {
    const int64_t rows = test_size(300, 30000), cols = 403, area = rows * cols;
    const float *x = random_dividends(area);
    float *divisors = HOST_ARRAY(rows, float), *expected = HOST_ARRAY(area, float),
          *out = SKEWED(expected, area);
    for (int64_t r = 0; r < rows; r++)
        divisors[r] = r % 3 ? random_float(0, r % 3 == 1 ? 30 : 140) : random_edge();
    expect_ran(launch(NULL, SKEWED(x, area), SKEWED(divisors, rows), out, rows, cols), "%s", name);
    const float *actual = TO_HOST(out, area);
    for (int64_t i = 0; i < area; i++) {
        expected[i] = x[i] / divisors[i / cols] / second_divisor;
        if (isnan(expected[i]) && isnan(actual[i])) expected[i] = actual[i];
    }
    EXPECT_SKEWED(out, expected, area, name);
    release_buffers();
}

int main(void) {
    check("divide", divide_launch, 1);
    check("divide_twice", divide_twice_launch, 3);
    check("divide_in_place", divide_in_place_launch, 1);
    return test_finish();
}
