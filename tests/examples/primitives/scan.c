// The sums wrap, so every bit of them counts.
#include "look_back.gk.h"
#include "scan.gk.h"
#include "testing.h"

static void check(int64_t n) {
    uint32_t *x = random_bytes(n * sizeof *x), *out = DEVICE_ARRAY(n, uint32_t);
    uint64_t *states = DEVICE_ZEROS((n + SCAN_TILE - 1) / SCAN_TILE, uint64_t);
    require_ok(scan_launch(NULL, TO_DEVICE(x, n), out, states, DEVICE_ZEROS(1, uint64_t), n));

    for (int64_t i = 1; i < n; i++) x[i] += x[i - 1];
    expect_same(TO_HOST(out, n), x, n, sizeof *x, "%ld elements", n);
}

// Only the tiles before `finished` have a whole prefix.
static void check_look_back(int64_t tiles, int64_t finished) {
    uint64_t *states = HOST_ARRAY(tiles, uint64_t);
    uint32_t prefix = 0, *before = DEVICE_ARRAY(32, uint32_t);
    for (int64_t tile = 0; tile < tiles - 1; tile++) {
        uint32_t own = (uint32_t)random_bits();
        prefix += own;
        states[tile] = tile < finished ? SCAN_WHOLE_PREFIX | prefix : SCAN_OWN_SUM | own;
    }
    require_ok(last_looks_back_launch(NULL, TO_DEVICE(states, tiles), 1, before, tiles));
    expect_same(TO_HOST(before, 1), &prefix, 1, sizeof prefix, "%ld tiles, %ld finished", tiles, finished);
}

int main(void) {
    for (int64_t finished = 0; finished < 100; finished += 33) check_look_back(98, finished);
    const int64_t sizes[] = {0, 1, 257, SCAN_TILE - 1, SCAN_TILE, SCAN_TILE + 1, test_size(150001, 30000001)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
