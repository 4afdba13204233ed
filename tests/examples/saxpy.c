// Small whole numbers make the result exact, fused or not.
#include "saxpy.gk.h"
#include "testing.h"

static void check(int64_t n) {
    const float a = -2.5f;
    float *x = random_whole_floats(n), *y = random_whole_floats(n), *out = TO_DEVICE(y, n);
    require_ok(saxpy_launch(NULL, a, TO_DEVICE(x, n), out, n));

    for (int64_t i = 0; i < n; i++) y[i] += a * x[i];
    expect_same(TO_HOST(out, n), y, n, sizeof *y, "%ld elements", n);
}

int main(void) {
    const int64_t sizes[] = {0, 1, 31, 255, 256, 257, 1000, 4099, test_size(100003, (1 << 26) + 3)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
