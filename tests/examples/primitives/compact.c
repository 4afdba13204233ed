// The unordered result is sorted before it is compared.
#include "compact.gk.h"
#include "testing.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

static int64_t keep_above(const float *x, int64_t n, float threshold, float *out) {
    int64_t kept = 0;
    for (int64_t i = 0; i < n; i++)
        if (x[i] > threshold) out[kept++] = x[i];
    return kept;
}

static void check(int64_t n, float threshold) {
    float *x = random_floats(n, 1, 2), *out = DEVICE_ZEROS(n, float), *expected = HOST_ARRAY(n, float);
    uint64_t *kept = DEVICE_ZEROS(1, uint64_t);
    require_ok(compact_launch(NULL, TO_DEVICE(x, n), threshold, out, kept, n));

    int64_t count = keep_above(x, n, threshold, expected);
    float *actual = TO_HOST(out, n);
    qsort(expected, count, sizeof *expected, compare);
    qsort(actual, count, sizeof *actual, compare);
    expect_same(TO_HOST(kept, 1), &count, 1, sizeof count, "the count of %ld above %g", n, threshold);
    expect_same(actual, expected, n, sizeof *x, "those of %ld above %g", n, threshold);
}

static void check_rows(int64_t rows, int64_t cols, float threshold) {
    int64_t n = rows * cols, *kept = DEVICE_ARRAY(rows, int64_t), *counts = HOST_ARRAY(rows, int64_t);
    float *x = random_floats(n, 1, 2), *out = DEVICE_ZEROS(n, float), *expected = HOST_ARRAY(n, float);
    require_ok(compact_rows_launch(NULL, TO_DEVICE(x, n), threshold, out, kept, rows, cols));

    for (int64_t row = 0; row < rows; row++)
        counts[row] = keep_above(x + row * cols, cols, threshold, expected + row * cols);
    expect_same(TO_HOST(kept, rows), counts, rows, sizeof *counts, "the counts of %ld × %ld", rows, cols);
    expect_same(TO_HOST(out, n), expected, n, sizeof *x, "the rows of %ld × %ld", rows, cols);
}

int main(void) {
    const float thresholds[] = {0, 1.7f, 3}; // These keep all, some and none.
    for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
        check(0, thresholds[i]);
        check(1, thresholds[i]);
        check(1025, thresholds[i]);
        check_rows(3, 0, thresholds[i]);
        check_rows(2, 257, thresholds[i]);
    }
    check(test_size(20011, 2000003), 1.7f);
    check_rows(test_size(5, 1001), test_size(1999, 3001), 1.7f);
    return test_finish();
}
