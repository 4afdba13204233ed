// Shared memory, up to and beyond the 48 KiB that a kernel gets without asking.
#include "shared.gk.h"
#include "testing.h"

enum { ROWS = 7 };

typedef gk_status row_launcher(gk_stream, const int32_t *x, int32_t *out, int64_t rows, int64_t cols);
typedef int32_t row_reference(const int32_t *row, int64_t col, int64_t cols);

static int32_t reversed(const int32_t *row, int64_t col, int64_t cols) {
    return row[cols - 1 - col];
}

static int32_t plus_ends(const int32_t *row, int64_t col, int64_t cols) {
    return (int32_t)((int64_t)row[0] + row[col] + row[cols - 1]);
}

static void check(const char *name, row_launcher *launch, row_reference *reference, int64_t cols) {
    size_t count = ROWS * cols, bytes = count * sizeof(int32_t);
    const int32_t *x = random_bytes(bytes);
    int32_t *expected = host_zeros(bytes), *out = device_filled(0, bytes);
    for (int64_t row = 0; row < ROWS; row++)
        for (int64_t col = 0; col < cols; col++)
            expected[row * cols + col] = reference(x + row * cols, col, cols);
    if (expect_ran(launch(NULL, device_copy(x, bytes), out, ROWS, cols), "%s runs on %d", name, (int)cols))
        expect_same(host_copy(out, bytes), expected, count, sizeof *out, "%s on %d", name, (int)cols);
}

static gk_status launch_fixed(gk_stream stream, const int32_t *x, int32_t *out, int64_t rows, int64_t cols) {
    return (cols == 37 ? reverse_fixed_launch : reverse_in_helpers_launch)(stream, x, out, rows);
}

int main(void) {
    check("reverse_fixed", launch_fixed, reversed, 37);
    check("reverse_in_helpers", launch_fixed, reversed, 96);
    // At 9 bytes a column, the largest needs 63,000 bytes, which every GPU from sm_70 has. A small one
    // follows it.
    const int64_t widths[] = {0, 1, 63, 257, 7000, 5};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        check("reverse_sized", reverse_sized_launch, reversed, widths[i]);
        check("reverse_sized_in_helper", reverse_sized_in_helper_launch, reversed, widths[i]);
        if (widths[i] > 0) check("refill", refill_launch, plus_ends, widths[i]);
    }
    return test_finish();
}
