// Tiles reduce together only where their whole warp is there: not at a ragged end, nor behind a branch or a
// lock.
#include "skewed.h"
#include "tiles.gk.h"

enum { COLUMNS = 16 };

static void check(const char *name,
                  gk_status (*launch)(gk_stream, const float *, float *, int64_t, int64_t)) {
    const int64_t counts[] = {0, 1, 3, 8, 13, 64, 67, test_size(301, 100003)};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        const int64_t rows = counts[i / 2], first = i % 2 ? 2 : 0;
        float *x = HOST_ARRAY(rows * COLUMNS, float), *expected = HOST_ARRAY(rows, float),
              *out = SKEWED(expected, rows);
        for (int64_t at = 0; at < rows * COLUMNS; at++) x[at] = (float)(random_below(100) - 30);
        for (int64_t at = first * COLUMNS; at < rows * COLUMNS; at++)
            if (x[at - at % COLUMNS] >= 0) expected[at / COLUMNS] += x[at];
        expect_ran(launch(NULL, SKEWED(x, rows * COLUMNS), out, first, rows), "%s", name);
        EXPECT_SKEWED(out, expected, rows, name);
        release_buffers();
    }
}

int main(void) {
    check("fours", fours_launch);
    check("sixteens", sixteens_launch);
    check("strided", strided_launch);
    check("skipping", skipping_launch);
    check("locking", locking_launch);
    return test_finish();
}
