// Combined updates, in tables that hold the whole buffer, hold some of its cells, or are bypassed.
#include "caches.gk.h"
#include "skewed.h"

#include <math.h>
#include <string.h>

enum { ADD, SUB, MUL, MIN, MAX, AND, OR, XOR, INTEGER_METHODS };
enum { FLOAT_ADD, FLOAT_SUB, FLOAT_MIN, FLOAT_MAX, MINIMUM, MAXIMUM, FLOAT_METHODS };

static const char *const integer_methods[] = {"add", "sub", "mul", "min", "max", "and", "or", "xor"};
static const char *const float_methods[] = {"float add", "float sub", "float min",
                                            "float max", "minimum",   "maximum"};

// Runs of one key, hot keys and cold ones. Every fifth cell is left alone.
static const int32_t *random_keys(int64_t n, int64_t cells) {
    int32_t *keys = HOST_ARRAY(n, int32_t);
    for (int64_t i = 0; i < n; i++) {
        const int64_t key = random_below(random_below(2) || cells < 20 ? cells : 20);
        keys[i] = i && random_below(3) == 0 ? keys[i - 1] : (int32_t)(key - (key % 5 == 4));
    }
    return keys;
}

static uint64_t updated_integer(int method, uint64_t cell, uint64_t value, bool is_below) {
    const uint64_t results[] = {
        cell + value, cell - value, cell * value, is_below ? value : cell, is_below ? cell : value,
        cell & value, cell | value, cell ^ value};
    return results[method];
}

// The values include each method's identity, and few are even, so that products seldom end as 0.
static uint64_t random_integer(int bits) {
    const uint64_t sign = UINT64_C(1) << (bits - 1), edges[] = {0, 1, UINT64_MAX, sign, sign - 1};
    return random_below(64) ? random_bits() | 1 : edges[random_below(COUNT_OF(edges))];
}

#define DEFINE_INTEGERS(name, T)                                                                             \
    static void check_##name(const int32_t *keys, int64_t n, int64_t k) {                                    \
        typedef T element;                                                                                   \
        element *const values = HOST_ARRAY(n, element), *expected[INTEGER_METHODS], *cells[INTEGER_METHODS]; \
        for (int64_t i = 0; i < n; i++) values[i] = (element)random_integer(8 * sizeof(element));            \
        for (int method = 0; method < INTEGER_METHODS; method++) {                                           \
            element *const own = expected[method] = random_bytes(k * sizeof(element));                       \
            cells[method] = SKEWED(own, k);                                                                  \
            for (int64_t i = 0; i < n; i++)                                                                  \
                own[keys[i]] =                                                                               \
                    (element)updated_integer(method, own[keys[i]], values[i], values[i] < own[keys[i]]);     \
        }                                                                                                    \
        expect_ran(name##_launch(NULL, SKEWED(keys, n), SKEWED(values, n), cells[ADD], cells[SUB],           \
                                 cells[MUL], cells[MIN], cells[MAX], cells[AND], cells[OR], cells[XOR], n,   \
                                 k),                                                                         \
                   #name);                                                                                   \
        for (int method = 0; method < INTEGER_METHODS; method++)                                             \
            EXPECT_SKEWED(cells[method], expected[method], k, integer_methods[method]);                      \
    }
DEFINE_INTEGERS(update_i32, int32_t)
DEFINE_INTEGERS(update_u32, uint32_t)
DEFINE_INTEGERS(update_i64, int64_t)
DEFINE_INTEGERS(update_u64, uint64_t)

// Sums of these are the same in any order. A cell's values are neighbours here, so not all cells end as NaN.
static const double reals[] = {-0.0,     -0.0, -0.0,      0,  -0.0, -1,   -3,  2, 1,
                               INFINITY, 3,    -INFINITY, -2, NAN,  -NAN, NAN, 1};

static double real_near(int64_t position) {
    return reals[(position + random_below(3)) % (int64_t)COUNT_OF(reals)];
}

static double updated_float(int method, double cell, double value) {
    if (method <= FLOAT_SUB) return method == FLOAT_ADD ? cell + value : cell - value;
    if (isnan(cell) || isnan(value)) return method >= MINIMUM ? NAN : isnan(cell) ? value : cell;
    const bool is_below = value < cell || (value == cell && signbit(value));
    return is_below == (method == FLOAT_MIN || method == MINIMUM) ? value : cell;
}

// A cell that is left alone keeps any bits. In one that is updated, any NaN will do for another.
#define DEFINE_FLOATS(name, T)                                                                               \
    static void check_##name(const int32_t *keys, int64_t n, int64_t k) {                                    \
        typedef T element;                                                                                   \
        element *const values = HOST_ARRAY(n, element), *expected[FLOAT_METHODS], *cells[FLOAT_METHODS];     \
        for (int64_t i = 0; i < n; i++) values[i] = (element)real_near(keys[i]);                             \
        for (int method = 0; method < FLOAT_METHODS; method++) {                                             \
            element *const own = expected[method] = random_bytes(k * sizeof(element));                       \
            for (int64_t cell = 4; cell < k; cell += 10) memset(own + cell, 0xff, sizeof(element));          \
            for (int64_t i = 0; i < n; i++)                                                                  \
                own[keys[i]] = (element)real_near(random_below(COUNT_OF(reals)));                            \
            cells[method] = SKEWED(own, k);                                                                  \
            for (int64_t i = 0; i < n; i++)                                                                  \
                own[keys[i]] = (element)updated_float(method, own[keys[i]], values[i]);                      \
        }                                                                                                    \
        expect_ran(name##_launch(NULL, SKEWED(keys, n), SKEWED(values, n), cells[FLOAT_ADD],                 \
                                 cells[FLOAT_SUB], cells[FLOAT_MIN], cells[FLOAT_MAX], cells[MINIMUM],       \
                                 cells[MAXIMUM], n, k),                                                      \
                   #name);                                                                                   \
        for (int method = 0; method < FLOAT_METHODS; method++) {                                             \
            const element *actual = TO_HOST(cells[method], k);                                               \
            for (int64_t i = 0; i < n; i++)                                                                  \
                if (isnan(actual[keys[i]]) && isnan(expected[method][keys[i]]))                              \
                    expected[method][keys[i]] = actual[keys[i]];                                             \
            EXPECT_SKEWED(cells[method], expected[method], k, float_methods[method]);                        \
        }                                                                                                    \
    }
DEFINE_FLOATS(update_f32, float)
DEFINE_FLOATS(update_f64, double)

static void check_methods(int64_t n, int64_t cells) {
    const int32_t *keys = random_keys(n, cells);
    check_update_i32(keys, n, cells);
    check_update_u32(keys, n, cells);
    check_update_i64(keys, n, cells);
    check_update_u64(keys, n, cells);
    check_update_f32(keys, n, cells);
    check_update_f64(keys, n, cells);
    release_buffers();
}

static void check_counts(const char *name,
                         gk_status (*launch)(gk_stream, const uint8_t *, uint32_t *, int64_t), int64_t n) {
    const uint8_t *bytes = random_bytes(n);
    uint32_t expected[256] = {0}, *counts = SKEWED(expected, 256);
    for (int64_t i = 0; i < n; i++) expected[bytes[i]]++;
    expect_ran(launch(NULL, SKEWED(bytes, n), counts, n), "%s", name);
    EXPECT_SKEWED(counts, expected, 256, name);
}

static void check_total(const char *name,
                        gk_status (*launch)(gk_stream, const uint8_t *, uint64_t *, int64_t), int64_t n) {
    const uint8_t *bytes = random_bytes(n);
    uint64_t expected = random_bits(), *total = SKEWED(&expected, 1);
    for (int64_t i = 0; i < n; i++) expected += bytes[i];
    expect_ran(launch(NULL, SKEWED(bytes, n), total, n), "%s", name);
    EXPECT_SKEWED(total, &expected, 1, name);
}

#define NAMED(kernel) #kernel, kernel##_launch

int main(void) {
    // A launch is brief, and claims no lines, unless it fills half of the device.
    const int64_t lasting = test_size(17001, 1000003);
    check_methods(0, 0);
    check_methods(3, 1);
    check_methods(300, 200);
    check_methods(300, 3000);
    check_methods(lasting, 40);
    check_methods(lasting, 5000);
    const int64_t lengths[] = {0, 1, 1001, test_size(30011, 30000001)};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        check_counts(NAMED(constant_cells), lengths[i]);
        check_counts(NAMED(through_rows), lengths[i]);
        check_counts(NAMED(two_kinds), lengths[i]);
        check_counts(NAMED(counted_before_barrier), lengths[i]);
        check_total(NAMED(odd_block), lengths[i]);
        check_total(NAMED(returning), lengths[i]);
    }
    return test_finish();
}
