// The sums wrap, so every bit of them counts.
#include "scan.gk.h"
#include "testing.h"

static void check(int64_t n) {
    uint32_t *x = random_bytes(n * sizeof *x), *out = DEVICE_ARRAY(n, uint32_t);
    uint64_t *states = DEVICE_ZEROS((n + SCAN_TILE - 1) / SCAN_TILE, uint64_t);
    require_ok(scan_launch(NULL, TO_DEVICE(x, n), out, states, DEVICE_ZEROS(1, uint64_t), n));

    for (int64_t i = 1; i < n; i++) x[i] += x[i - 1];
    expect_same(TO_HOST(out, n), x, n, sizeof *x, "%ld elements", n);
}

int main(void) {
    // The last has more tiles than a warp reads at once.
    const int64_t sizes[] = {0, 1, 257, SCAN_TILE - 1, SCAN_TILE, SCAN_TILE + 1, test_size(150001, 30000001)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
