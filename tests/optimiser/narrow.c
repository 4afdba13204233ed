// Results do not depend on which variant the launcher picks.
#include "narrow.gk.h"
#include "testing.h"

#include <inttypes.h>
#include <stdlib.h>

#define SMALL (INT64_C(1) << 30)

static int64_t last_step(int64_t start, int64_t end) {
    return start + (end - 1 - start) / SMALL * SMALL;
}

static void check_arithmetic(int64_t a, int64_t b, int64_t w) {
    const int64_t sum = a + b, divisor = (b & 255) + 1;
    const int64_t expected[] = {
        sum,
        a - b,
        a * b,
        -sum,
        llabs(w),
        w / (b | 1),
        w % (b | 1),
        w / divisor + (w % divisor > 0),
        a % 1000 * (INT64_C(1) << (b & 15)),
        sum >> (b & 63),
        ~w ^ a,
        sum < -5          ? -5
        : sum > 2 * SMALL ? 2 * SMALL
                          : sum,
        a < 0 ? a : 2 * a,
        llabs(a) / (llabs(b) + 1) + llabs(a) % 7,
        (int64_t)((uint64_t)a >> 40) + (b ? __builtin_clzll(b) : 64) + __builtin_popcountll(b),
        5 * a,
        last_step(a, (a > b ? a : b) + SMALL),
    };
    int64_t *out = DEVICE_ARRAY(COUNT_OF(expected), int64_t);
    require_ok(arithmetic_launch(NULL, a, b, (int32_t)w, out));
    require_ok(gk_sync(NULL));
    expect_same(TO_HOST(out, COUNT_OF(expected)), expected, COUNT_OF(expected), sizeof *out,
                "arithmetic on %" PRId64 ", %" PRId64 " and %" PRId64, a, b, w);
    release_buffers();
}

static void check_empty(int64_t rows, int64_t cols) {
    int64_t *out = DEVICE_ARRAY(1, int64_t);
    expect_ran(corner_launch(NULL, NULL, out, 0, rows, cols), "corner");
    expect(*(const int64_t *)TO_HOST(out, 1) == rows * cols, "no planes of %" PRId64 " by %" PRId64, rows,
           cols);
}

// Only the last byte is ever touched.
static void check_corner(int64_t depth, int64_t rows, int64_t cols) {
    const size_t bytes = depth * rows * cols;
    uint8_t *x = gk_alloc(bytes);
    int64_t *out = DEVICE_ARRAY(1, int64_t);
    if (!expect(x != NULL, "%zu bytes can be allocated", bytes)) return;
    require_ok(gk_fill(NULL, x + bytes - 1, 77, 1));
    expect_ran(corner_launch(NULL, x, out, depth, rows, cols), "corner");
    expect(*(const int64_t *)TO_HOST(out, 1) == 77, "the last of %zu bytes", bytes);
    gk_free(x);
}

int main(void) {
    const int64_t values[] = {-2 * SMALL, -SMALL - 1, -SMALL, -999,      -1,       0,
                              37,         SMALL - 1,  SMALL,  SMALL + 1, 2 * SMALL},
                  words[] = {INT32_MIN, -7, INT32_MAX};
    for (size_t a = 0; a < COUNT_OF(values); a++)
        for (size_t b = 0; b < COUNT_OF(values); b++)
            for (size_t w = 0; w < COUNT_OF(words); w++) check_arithmetic(values[a], values[b], words[w]);
    check_empty(1 << 15, 1 << 15);
    check_empty(1 << 20, 1 << 20);
    check_corner(1, 2, SMALL - 1);
    check_corner(1, 2, SMALL);
    check_corner(3, 1 << 15, 1 << 15);
    return test_finish();
}
