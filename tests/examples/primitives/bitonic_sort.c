// Keys repeat, and include both ends of their type.
#include "bitonic_sort.gk.h"
#include "testing.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    return (left > right) - (left < right);
}

static void check(int64_t rows, int64_t cols) {
    int64_t count = rows * cols;
    int32_t *keys = random_bytes(count * sizeof *keys);
    for (int64_t i = 3; i < count; i += 7) keys[i] = i % 2 ? INT32_MAX : INT32_MIN;
    int32_t *sorted = TO_DEVICE(keys, count);
    require_ok(bitonic_sort_launch(NULL, sorted, rows, cols));

    for (int64_t row = 0; row < rows; row++) qsort(keys + row * cols, cols, sizeof *keys, compare);
    expect_same(TO_HOST(sorted, count), keys, count, sizeof *keys, "%ld rows of %ld", rows, cols);
}

int main(void) {
    check(0, 5);
    check(2, 0);
    check(1, 1);
    check(2, 33);
    check(2, BITONIC_SORT_SIZE);
    check(test_size(3, 40001), 13);
    check(test_size(3, 501), BITONIC_SORT_SIZE - 1);
    int32_t *too_long = DEVICE_ARRAY(BITONIC_SORT_SIZE + 1, int32_t);
    expect(bitonic_sort_launch(NULL, too_long, 1, BITONIC_SORT_SIZE + 1) == GK_BAD_ARGUMENT,
           "a row too long");
    return test_finish();
}
