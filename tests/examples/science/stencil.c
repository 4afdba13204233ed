// The reference sums the flow across each side of a cell that has a neighbour there.
#include "stencil.gk.h"
#include "testing.h"

static void check(int64_t rows, int64_t cols) {
    const float rate = 0.2f;
    int64_t count = rows * cols;
    float *heat = random_floats(count, 1, 2), *next = DEVICE_ARRAY(count, float);
    require_ok(stencil_launch(NULL, rate, TO_DEVICE(heat, count), next, rows, cols));

    double *expected = HOST_ARRAY(count, double);
    for (int64_t i = 0; i < count; i++) {
        double here = heat[i], flow = 0;
        if (i >= cols) flow += heat[i - cols] - here;
        if (i + cols < count) flow += heat[i + cols] - here;
        if (i % cols > 0) flow += heat[i - 1] - here;
        if (i % cols < cols - 1) flow += heat[i + 1] - here;
        expected[i] = here + rate * flow;
    }
    expect_close(TO_HOST(next, count), expected, count, 1e-6, 0, "%ld × %ld", rows, cols);
}

int main(void) {
    check(0, 9);
    check(9, 0);
    check(1, 1);
    check(1, 300);
    check(70, 1);
    check(STENCIL_HEIGHT, STENCIL_WIDTH);
    check(STENCIL_HEIGHT + 1, STENCIL_WIDTH + 1);
    check(test_size(95, 2047), test_size(383, 3001));
    return test_finish();
}
