// Kernels over a buffer of more than 2^32 elements. Every element is checked. Only a GPU gets that size.
#include "histogram.gk.h"
#include "huge.gk.h"
#include "testing.h"

#include <string.h>

enum { STAMPS = 3, PIECE = HUGE_PERIOD << 16 };

static uint8_t stamped(int64_t i) {
    return (uint8_t)(STAMPS * (i % HUGE_PERIOD));
}

static void check_elements(const uint8_t *x, int64_t n) {
    uint8_t *expected = HOST_ARRAY(PIECE, uint8_t), *actual = HOST_ARRAY(PIECE, uint8_t);
    for (int64_t i = 0; i < PIECE && i < n; i++) expected[i] = stamped(i);
    int64_t start = 0;
    for (; start < n; start += PIECE) {
        size_t count = n - start < PIECE ? n - start : PIECE;
        require_ok(gk_download(actual, x + start, count));
        if (memcmp(actual, expected, count) != 0) break;
    }
    expect(start >= n, "an element of %ld is wrong, at or after %ld", n, start);
}

static void check_histogram(const uint8_t *x, int64_t n) {
    uint32_t *bins = DEVICE_ZEROS(256, uint32_t), expected[256] = {0};
    require_ok(histogram_launch(NULL, x, bins, n));
    for (int64_t i = 0; i < HUGE_PERIOD; i++) expected[stamped(i)] += n / HUGE_PERIOD + (i < n % HUGE_PERIOD);
    expect_same(TO_HOST(bins, 256), expected, 256, sizeof *bins, "the histogram of %ld elements", n);
}

int main(void) {
    int64_t rows = test_size(37, 65599), cols = test_size(541, 65543), n = rows * cols;
    uint8_t *x = DEVICE_ZEROS(n, uint8_t);
    expect_ran(stamp_split_launch(NULL, x, n), "a split loop over %ld elements", n);
    expect_ran(stamp_by_id_launch(NULL, x, n), "a thread for each of %ld elements", n);
    expect_ran(stamp_rows_launch(NULL, x, rows, cols), "%ld rows of %ld", rows, cols);
    check_elements(x, n);
    check_histogram(x, n);
    return test_finish();
}
