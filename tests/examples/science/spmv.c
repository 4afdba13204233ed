// Rows are empty, short and long.
#include "spmv.gk.h"
#include "testing.h"

static void check(int64_t rows, int64_t cols, int64_t longest) {
    int32_t *offsets = HOST_ARRAY(rows + 1, int32_t);
    for (int64_t row = 0; row < rows; row++)
        offsets[row + 1] = offsets[row] + (int32_t)(random_below(4) ? random_below(longest + 1) : 0);
    int64_t entries = offsets[rows];
    int32_t *columns = HOST_ARRAY(entries, int32_t);
    for (int64_t e = 0; e < entries; e++) columns[e] = (int32_t)random_below(cols);
    float *values = random_floats(entries, 1, 2), *x = random_floats(cols, 1, 2),
          *y = DEVICE_ARRAY(rows, float);
    require_ok(spmv_launch(NULL, TO_DEVICE(offsets, rows + 1), TO_DEVICE(columns, entries),
                           TO_DEVICE(values, entries), TO_DEVICE(x, cols), y, rows, entries, cols));

    double *expected = HOST_ARRAY(rows, double);
    for (int64_t row = 0; row < rows; row++)
        for (int32_t e = offsets[row]; e < offsets[row + 1]; e++)
            expected[row] += (double)values[e] * x[columns[e]];
    expect_close(TO_HOST(y, rows), expected, rows, 1e-5, 0, "%ld × %ld with %ld entries", rows, cols,
                 entries);
}

int main(void) {
    check(0, 0, 0);
    check(7, 0, 0);
    check(1, 1, 9);
    check(33, 1001, 1000);
    check(test_size(1003, 300007), test_size(777, 100003), 40);
    return test_finish();
}
