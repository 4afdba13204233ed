/* Float operations whose edge cases C leaves open, and the maths functions against long double. */
#include "support.h"

#include <math.h>

static const double edges[] = {
    NAN,    -NAN,   INFINITY, -INFINITY, 0.0,     -0.0,         0.9,           -0.9,
    1,      -1,     127.5,    128,       -128.5,  -129,         255.5,         256,
    32768,  -32769, 65536,    0x1p31,    -0x1p31, 0x1p32,       0x1p63,        -0x1p63,
    0x1p64, 1e30,   -1e30,    1e-40,     -1e-40,  0x1p31 - 0.5, 0x1p63 - 1024, 2.5};

#define ENUMERATOR(T, C, word) TO_##T,
enum { GK_EACH_INTEGER(ENUMERATOR) CONVERSIONS, EDGES = COUNT(edges) };

typedef struct {
    double a, b;
    double min, max, minimum, maximum;
    uint64_t converted[CONVERSIONS];
} pair;

#define CONVERT_f32(I, C, word) item->converted[TO_##I] = (uint64_t)gk_convert_##I##_f32(a);
#define CONVERT_f64(I, C, word) item->converted[TO_##I] = (uint64_t)gk_convert_##I##_f64(a);
#define DEFINE_KERNEL(T, C, word)                                                                            \
    TEST_KERNEL(compare_##T, pair) {                                                                         \
        pair *item = &data[gk_thread_id_x()];                                                                \
        const C a = (C)item->a, b = (C)item->b;                                                              \
        item->min = gk_min_##T(a, b);                                                                        \
        item->max = gk_max_##T(a, b);                                                                        \
        item->minimum = gk_minimum_##T(a, b);                                                                \
        item->maximum = gk_maximum_##T(a, b);                                                                \
        GK_EACH_INTEGER(CONVERT_##T)                                                                         \
    }
GK_EACH_FLOAT(DEFINE_KERNEL)

static void expect_identical(double actual, double expected, const pair *item) {
    const bool is_same =
        isnan(expected) ? isnan(actual) : actual == expected && !signbit(actual) == !signbit(expected);
    ck_assert_msg(is_same, "%g and %g give %g, not %g", item->a, item->b, actual, expected);
}

static void verify_order(const pair *item) {
    const double a = item->a, b = item->b;
    const bool is_lower = a < b || (a == b && signbit(a));
    const double low = isnan(a) ? b : isnan(b) || is_lower ? a : b;
    const double high = isnan(a) ? b : isnan(b) || !is_lower ? a : b;
    expect_identical(item->min, low, item);
    expect_identical(item->max, high, item);
    expect_identical(item->minimum, isunordered(a, b) ? NAN : low, item);
    expect_identical(item->maximum, isunordered(a, b) ? NAN : high, item);
}

static uint64_t saturate(double value, int bits, bool is_signed) {
    const gk_int128 lowest = is_signed ? -((gk_int128)1 << (bits - 1)) : 0;
    const gk_int128 highest = lowest + ((gk_int128)1 << bits) - 1;
    const gk_int128 whole = isnan(value) ? 0 : (gk_int128)fmax(fmin(value, 1e25), -1e25);
    return (uint64_t)(whole < lowest ? lowest : whole > highest ? highest : whole);
}

static void verify_conversions(const pair *item) {
#define VERIFY(I, C, word)                                                                                   \
    ck_assert_msg(item->converted[TO_##I] == saturate(item->a, GK_BITS_##I, GK_IS_SIGNED(C)), #I "(%g)",     \
                  item->a);
    GK_EACH_INTEGER(VERIFY)
}

static double rounded(double value, bool is_single) {
    return is_single ? gk_convert_f32_f64(value) : value;
}

START_TEST(order_and_conversion_of_edge_values) {
    static pair pairs[EDGES * EDGES];
    for (int index = 0; index < COUNT(pairs); index++) {
        pairs[index].a = rounded(edges[index / EDGES], _i == 0);
        pairs[index].b = rounded(edges[index % EDGES], _i == 0);
    }
    if (_i == 0) RUN(compare_f32, 1, COUNT(pairs), pairs);
    if (_i == 1) RUN(compare_f64, 1, COUNT(pairs), pairs);
    for (int index = 0; index < COUNT(pairs); index++) verify_order(&pairs[index]);
    for (int index = 0; index < COUNT(pairs); index += EDGES) verify_conversions(&pairs[index]);
}

/* Rows are X(function, its exact value at x, relative tolerance in f32). */
#define EACH_FUNCTION(X)                                                                                     \
    X(sqrt, sqrtl(x), 1e-7)                                                                                  \
    X(rsqrt, 1 / sqrtl(x), 1e-6)                                                                             \
    X(exp, expl(x), 1e-6)                                                                                    \
    X(exp2, exp2l(x), 1e-6)                                                                                  \
    X(log, logl(x), 1e-6)                                                                                    \
    X(log2, log2l(x), 1e-6)                                                                                  \
    X(sin, sinl(x), 1e-6)                                                                                    \
    X(cos, cosl(x), 1e-6)                                                                                    \
    X(tan, tanl(x), 1e-6)                                                                                    \
    X(tanh, tanhl(x), 1e-6)                                                                                  \
    X(erf, erfl(x), 1e-6)                                                                                    \
    X(floor, floorl(x), 0)                                                                                   \
    X(ceil, ceill(x), 0)                                                                                     \
    X(round, floorl(x + 0.5L), 0)                                                                            \
    X(fast_exp, expl(x), 1e-5)                                                                               \
    X(fast_log, logl(x), 1e-5)                                                                               \
    X(fast_tanh, tanhl(x), 1e-3)

#define FIELD(name, exact, tolerance) double name##_of[2];
typedef struct {
    EACH_FUNCTION(FIELD)
} values;

enum { POINTS = 64, POINTS_PER_UNIT = 8 };

TEST_KERNEL(tabulate, values) {
    values *item = &data[gk_thread_id_x()];
    const double x = (double)(gk_thread_id_x() + 1) / POINTS_PER_UNIT;
#define EVALUATE(name, exact, tolerance)                                                                     \
    item->name##_of[0] = gk_##name##_f32((float)x);                                                          \
    item->name##_of[1] = gk_##name##_f64(x);
    EACH_FUNCTION(EVALUATE)
}

static void expect_near(const char *name, const double *actual, long double exact, double tolerance) {
    ck_assert_msg(fabsl(actual[0] - exact) <= tolerance * fabsl(exact), "%s: f32 %g for %Lg", name, actual[0],
                  exact);
    ck_assert_msg(fabsl(actual[1] - exact) <= 1e-15 * fabsl(exact), "%s: f64 %g for %Lg", name, actual[1],
                  exact);
}

START_TEST(functions_are_accurate) {
    static values table[POINTS];
    RUN(tabulate, 1, POINTS, table);
    for (int index = 0; index < POINTS; index++) {
        const long double x = (long double)(index + 1) / POINTS_PER_UNIT;
#define COMPARE(name, exact, tolerance) expect_near(#name, table[index].name##_of, exact, tolerance);
        EACH_FUNCTION(COMPARE)
    }
}

START_TEST(fma_rounds_once) {
    ck_assert(gk_fma_f32(1 + 0x1p-13F, 1 - 0x1p-13F, -1) == -0x1p-26F);
    ck_assert(gk_fma_f64(1 + 0x1p-30, 1 - 0x1p-30, -1) == -0x1p-60);
}

void add_float_tests(TCase *tests) {
    tcase_add_loop_test(tests, order_and_conversion_of_edge_values, 0, 2);
    tcase_add_test(tests, functions_are_accurate);
    tcase_add_test(tests, fma_rounds_once);
}
