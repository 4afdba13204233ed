// Small whole numbers make the sum exact in any order.
#include "sum.gk.h"
#include "testing.h"

static void check(int64_t n) {
    float *x = random_whole_floats(n), *start = random_whole_floats(1), *total = TO_DEVICE(start, 1);
    require_ok(sum_launch(NULL, TO_DEVICE(x, n), total, n));

    double expected = *start;
    for (int64_t i = 0; i < n; i++) expected += x[i];
    expect_close(TO_HOST(total, 1), &expected, 1, 0, 0, "%ld elements", n);
}

int main(void) {
    const int64_t sizes[] = {0, 1, 31, 255, 256, 257, 1000, 4099, test_size(100003, (1 << 26) + 3)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
