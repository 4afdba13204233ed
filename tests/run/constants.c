// Literals and constants in kernels, and the constants that a generated header exports.
#include "constants.gk.h"
#include "outputs.h"

#include <math.h>

static int64_t single(float value) {
    union {
        float number;
        uint32_t bits;
    } cell = {value};
    return cell.bits;
}

static int64_t full(double value) {
    union {
        double number;
        int64_t bits;
    } cell = {value};
    return cell.bits;
}

static void check_header(void) {
    const int64_t exported[] = {CONSTANTS_WIDTH,           -CONSTANTS_HEIGHT,     CONSTANTS_MASK,
                                CONSTANTS_LEAST,           CONSTANTS_MOST / 2,    single(CONSTANTS_HALF),
                                single(CONSTANTS_EPSILON), full(CONSTANTS_THIRD), CONSTANTS_ENABLED,
                                CONSTANTS_BLOCKS};
    const int64_t expected[] = {
        12, -3, 0xffff0000, INT64_MIN, INT64_MAX, single(0.5f), single(1e-5f), full(1.0 / 3), 1, 25};
    expect_same(exported, expected, COUNT_OF(expected), sizeof *expected, "the header's constants");
}

int main(void) {
    EXPECT_OUTPUT(spellings, 1, 1001, 255, 5, INT64_MAX, single(1.5f), single(1e-5f), single(2500),
                  single(-INFINITY), 1, single(-0.0f), 1);
    EXPECT_OUTPUT(context, 7, 1, 1, 700 % 256, 255, full(0.1), full(7 * 0.1), single(7 * 0.1f), full(0.1),
                  full(0.1), 7 * 144 % 256, single(7.0f / 12), INT64_C(1) << 40, 3);
    EXPECT_OUTPUT(named, 1, 13, 9 + 16, 0xffff0000, INT64_MIN, 15, single(1e-5f), full(1.0 / 3), 1, 9);
    EXPECT_OUTPUT(ends, -1, -129, INT8_MAX, INT16_MIN, UINT16_MAX, INT32_MIN, UINT32_MAX, 0, INT64_MAX,
                  INT64_MIN, INT64_MAX, 1, single(-INFINITY), full(INFINITY));
    EXPECT_OUTPUT(widening, 100, -10000, INT64_C(1) << 32, 1, 1, 100, (INT64_C(1) << 33) - 200,
                  (INT64_C(1) << 32) - 200, 15, INT64_C(100) << 33, 200, single(100), 156, 156);
    EXPECT_OUTPUT(narrow_steps, 200, 72, 3, 1, INT64_C(60000) * 60000 % 65536 % 1000, 33, 1, 0);
    EXPECT_OUTPUT(untaken, 8, -1, 8, -2);
    EXPECT_OUTPUT(precedence, 5, 5, 4, 1, 13, 92, 10, 98, 5, 1, 2, 11, 1);
    check_header();
    return test_finish();
}
