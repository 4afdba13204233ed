// Kernels over rows, from empty ones to those that are too long for registers.
#include "rows.gk.h"
#include "skewed.h"

#include <math.h>

typedef struct {
    int64_t rows, cols;
} shape;

#define DEFINE_CENTRE(check, T)                                                                              \
    typedef T check##_element;                                                                               \
    static void check(const char *name,                                                                      \
                      gk_status (*launch)(gk_stream, const check##_element *, const check##_element *,       \
                                          check##_element *, int64_t, int64_t),                              \
                      shape size) {                                                                          \
        const int64_t area = size.rows * size.cols;                                                          \
        const check##_element *x = random_bytes(area * sizeof(check##_element)),                             \
                              *w = random_bytes(size.cols * sizeof(check##_element));                        \
        check##_element *const expected = HOST_ARRAY(area, check##_element), *const out =                    \
                                                                                 SKEWED(expected, area);     \
        for (int64_t row = 0; row < area; row += size.cols) {                                                \
            uint32_t sum = 0;                                                                                \
            for (int64_t c = 0; c < size.cols; c++) sum += x[row + c];                                       \
            for (int64_t c = 0; c < size.cols; c++)                                                          \
                expected[row + c] = (check##_element)(x[row + c] + w[c] - sum);                              \
        }                                                                                                    \
        expect_ran(launch(NULL, SKEWED(x, area), SKEWED(w, size.cols), out, size.rows, size.cols), "%s",     \
                   name);                                                                                    \
        EXPECT_SKEWED(out, expected, area, name);                                                            \
    }
DEFINE_CENTRE(check_bytes, uint8_t)
DEFINE_CENTRE(check_halves, uint16_t)
DEFINE_CENTRE(check_words, uint32_t)
#define NAMED(kernel) #kernel, kernel##_launch

static gk_status launch_constant_rows(gk_stream stream, const uint32_t *x, const uint32_t *w, uint32_t *out,
                                      int64_t rows, int64_t cols) {
    (void)cols;
    return constant_rows_launch(stream, x, w, out, rows);
}

static void check_roots(shape size) {
    const int64_t area = size.rows * size.cols;
    const float *x = random_floats(area, 0, 100);
    float *expected = HOST_ARRAY(area, float), *out = SKEWED(expected, area);
    for (int64_t row = 0; row < area; row += size.cols) {
        float top = 0;
        for (int64_t i = row; i < row + size.cols; i++) top = fmaxf(top, sqrtf(x[i]) + sqrtf(x[i] + 1));
        for (int64_t i = row; i < row + size.cols; i++) expected[i] = (sqrtf(x[i]) + sqrtf(x[i] + top)) / top;
    }
    expect_ran(roots_launch(NULL, SKEWED(x, area), out, size.rows, size.cols), "roots");
    EXPECT_SKEWED(out, expected, area, "roots");
}

// A lane with nothing to offer must not offer +0, so rows are all negative, all positive or all -0.
static void check_extremes(shape size) {
    const int64_t area = size.rows * size.cols, count = 3 * size.rows;
    float *x = HOST_ARRAY(area, float), *expected = HOST_ARRAY(count, float), *out = SKEWED(expected, count);
    for (int64_t r = 0; r < size.rows; r++) {
        const float scale = (const float[]){-0.0F, -1, 1}[r % 3];
        float low = NAN, high = NAN, sum = -0.0F;
        for (int64_t i = r * size.cols; i < (r + 1) * size.cols; i++) {
            x[i] = scale * (float)(1 + random_below(50));
            low = fminf(low, x[i]);
            high = fmaxf(high, x[i]);
            sum += x[i];
        }
        expected[3 * r] = low;
        expected[3 * r + 1] = high;
        expected[3 * r + 2] = sum;
    }
    expect_ran(extremes_launch(NULL, SKEWED(x, area), out, size.rows, size.cols), "extremes");
    EXPECT_SKEWED(out, expected, count, "extremes");
}

static void check_planes(shape size) {
    const int64_t depth = 2, area = size.rows * size.cols, count = depth * area, first = random_below(2);
    const uint16_t *x = random_bytes(count * sizeof *x), *w = random_bytes(size.cols * sizeof *w);
    uint16_t *expected = HOST_ARRAY(count, uint16_t), *out = SKEWED(expected, count);
    for (int64_t i = 0; i < count; i++)
        if (i % area / size.cols >= first)
            expected[i] = (uint16_t)(x[i] + w[i % size.cols] + x[i % area] + i / area);
    expect_ran(
        planes_launch(NULL, SKEWED(x, count), SKEWED(w, size.cols), out, first, depth, size.rows, size.cols),
        "planes");
    EXPECT_SKEWED(out, expected, count, "planes");
}

static void check_column_sums(shape size) {
    const int64_t area = size.rows * size.cols;
    const uint32_t *x = random_bytes(area * sizeof *x);
    uint32_t *expected = random_bytes(size.cols * sizeof *x), *sums = SKEWED(expected, size.cols);
    for (int64_t i = 0; i < area; i++) expected[i % size.cols] -= x[i];
    expect_ran(column_sums_launch(NULL, SKEWED(x, area), sums, size.rows, size.cols), "column_sums");
    EXPECT_SKEWED(sums, expected, size.cols, "column_sums");
}

static void check_shape(shape size) {
    check_bytes(NAMED(centre_bytes), size);
    check_halves(NAMED(centre_halves), size);
    check_words(NAMED(centre_words), size);
    if (size.cols >= 5) check_words(NAMED(short_loops), size);
    if (size.cols == 1000) check_words("constant_rows", launch_constant_rows, size);
    check_words(NAMED(in_place), size);
    check_words(NAMED(by_pairs), size);
    check_words(NAMED(by_eights), size);
    check_words(NAMED(by_sixteens), size);
    check_roots(size);
    if (size.cols) check_extremes(size);
    check_planes(size);
    check_column_sums(size);
    release_buffers();
}

int main(void) {
    // With many rows, teams are as small as a row allows; with few, they grow.
    const int64_t many = test_size(1, 100);
    const shape shapes[] = {
        {0, 7},     {3, 0},           {1, 1},
        {70, 3},    {1101 * many, 8}, {521 * many, 67},
        {3, 64},    {5, 1000},        {45 * many, 1499},
        {2, 16384}, {2, 16385},       {9 * many, 16403},
        {1, 32768}, {1, 32771},       {1, 70001},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) check_shape(shapes[i]);
    return test_finish();
}
