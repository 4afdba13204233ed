// The whole sort is right only if each pass is stable.
#include "radix_sort.gk.h"
#include "testing.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// The number of passes is even, so the result ends where the keys began.
static void sort_on_device(uint32_t *keys, int64_t n) {
    int64_t chunks = (n + RADIX_SORT_CHUNK - 1) / RADIX_SORT_CHUNK;
    uint32_t *buffers[] = {keys, DEVICE_ARRAY(n, uint32_t)};
    uint32_t *counts = DEVICE_ARRAY(RADIX_SORT_DIGITS * chunks, uint32_t);
    uint32_t *totals = DEVICE_ARRAY(RADIX_SORT_DIGITS, uint32_t);
    for (int64_t pass = 0; pass < 4; pass++) {
        uint32_t *from = buffers[pass % 2], *to = buffers[1 - pass % 2];
        require_ok(radix_count_launch(NULL, from, pass * 8, counts, n));
        require_ok(radix_offsets_launch(NULL, counts, totals, chunks));
        require_ok(radix_scatter_launch(NULL, from, pass * 8, counts, totals, to, n));
    }
}

static void check(int64_t n, uint32_t mask) {
    uint32_t *keys = random_bytes(n * sizeof *keys);
    for (int64_t i = 0; i < n; i++) keys[i] &= mask;
    uint32_t *sorted = TO_DEVICE(keys, n);
    sort_on_device(sorted, n);

    qsort(keys, n, sizeof *keys, compare);
    expect_same(TO_HOST(sorted, n), keys, n, sizeof *keys, "%ld keys within %#x", n, mask);
}

int main(void) {
    check(0, UINT32_MAX);
    check(33, UINT32_MAX);
    check(RADIX_SORT_CHUNK + 1, 0x81000301); // Many lanes share a digit.
    check(test_size(6151, 2000003), UINT32_MAX);
    return test_finish();
}
