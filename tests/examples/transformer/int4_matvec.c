// The reference unpacks a byte at a time. A shape's columns count groups.
#include "int4_matvec.gk.h"
#include "reals.h"

#include <math.h>

enum { GROUP = INT4_MATVEC_GROUP };

// For positive, normal numbers.
static double from_f16(uint16_t bits) {
    return ldexp(1024 + bits % 1024, bits / 1024 - 25);
}

static void check(real_type type, shape size) {
    int64_t rows = size.rows, groups = size.cols, cols = groups * GROUP;
    uint8_t *packed = random_bytes(rows * cols / 2);
    uint16_t *scales = HOST_ARRAY(rows * groups, uint16_t);
    for (int64_t i = 0; i < rows * groups; i++)
        scales[i] = (uint16_t)(0x2c00 + random_below(0x800)); // 1/16 to 1/4
    reals x = random_reals(type, cols, -1, 1), y = random_reals(type, rows, 800, 900);
    LAUNCH(type, int4_matvec, TO_DEVICE(packed, rows * cols / 2), TO_DEVICE(scales, rows * groups), x.device,
           y.device, rows, groups);

    double *expected = HOST_ARRAY(rows, double);
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t group = 0; group < groups; group++) {
            const uint8_t *bytes = packed + (row * groups + group) * (GROUP / 2);
            const float *inputs = x.values + group * GROUP;
            double dot = 0;
            for (int i = 0; i < GROUP; i++)
                dot += ((i % 2 ? bytes[i / 2] >> 4 : bytes[i / 2] & 15) - 8.0) * inputs[i];
            expected[row] += dot * from_f16(scales[row * groups + group]);
        }
    }
    expect_reals(y, expected, sqrt((double)cols), "the product", size);
}

int main(void) {
    check_each_shape(check);
    return test_finish();
}
