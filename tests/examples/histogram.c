// The bins start with random counts, which the kernel must add to.
#include "histogram.gk.h"
#include "testing.h"

enum { BINS = 256 };

static void check(int64_t n) {
    uint8_t *pixels = random_bytes(n);
    uint32_t *counts = random_bytes(BINS * sizeof *counts), *bins = TO_DEVICE(counts, BINS);
    require_ok(histogram_launch(NULL, TO_DEVICE(pixels, n), bins, n));

    for (int64_t i = 0; i < n; i++) counts[pixels[i]]++;
    expect_same(TO_HOST(bins, BINS), counts, BINS, sizeof *counts, "%ld pixels", n);
}

int main(void) {
    const int64_t sizes[] = {0, 1, 31, 255, 256, 257, 1000, 4099, test_size(100003, (1 << 28) + 3)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
