// Holds the halves against a reference that searches the list of all their values for the nearest.
#include "halves.gk.h"
#include "testing.h"

#include <math.h>

enum { SIGN = 0x8000, PATTERNS = 0x10000, COUNT = 20000 };

typedef struct {
    const char *name;
    int fraction_bits, bias, infinity;
    bool is_f16;
} Format;

#define LAUNCH(format, kernel, ...)                                                                          \
    expect_ran((format)->is_f16 ? kernel##_f16_launch(NULL, __VA_ARGS__)                                     \
                                : kernel##_bf16_launch(NULL, __VA_ARGS__),                                   \
               #kernel " %s", (format)->name)

// The pattern of infinity counts as the next power of two, which is how overflow rounds.
static long double magnitude(const Format *format, int bits) {
    const int exponent = bits >> format->fraction_bits, fraction = bits & ((1 << format->fraction_bits) - 1);
    return ldexpl(fraction + (exponent ? 1 << format->fraction_bits : 0),
                  (exponent ? exponent : 1) - format->bias - format->fraction_bits);
}

static long double value_of(const Format *format, int bits) {
    const int size = bits & ~SIGN;
    const long double value = size > format->infinity    ? NAN
                              : size == format->infinity ? INFINITY
                                                         : magnitude(format, size);
    return bits & SIGN ? -value : value;
}

// `excess` has the sign of what `value` itself has lost.
static int nearest(const Format *format, long double value, long double excess) {
    const int sign = signbit(value) ? SIGN : 0;
    int low = 0;
    if (isnan(value)) return format->infinity + 1;
    for (int high = format->infinity; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(magnitude(format, middle) <= fabsl(value) ? &low : &high) = middle;
    }
    const long double half_way = (magnitude(format, low) + magnitude(format, low + 1)) / 2;
    const bool is_up = fabsl(value) != half_way ? fabsl(value) > half_way
                       : excess != 0            ? (excess < 0) == !!sign
                                                : low & 1;
    return sign | (low + is_up);
}

static bool agrees(const Format *format, int actual, int expected) {
    return (expected & ~SIGN) > format->infinity ? (actual & ~SIGN) > format->infinity : actual == expected;
}

static int fused(const Format *format, long double a, long double b, long double c) {
    const long double sum = a * b + c;
    return nearest(format, sum, fabsl(a * b) > fabsl(c) ? c - (sum - a * b) : a * b - (sum - c));
}

static long double maximum(long double a, long double b) {
    return isnan(a) || isnan(b) ? NAN : a > b || (a == b && !signbit(a)) ? a : b;
}

static void test_operations(const Format *format) {
    uint16_t *in[3];
    for (int k = 0; k < 3; k++) in[k] = random_bytes(COUNT * sizeof **in);
    for (int i = 0; i < COUNT; i += 2) in[1][i] = in[0][i] ^ (in[1][i] & 0x81ff);
    void *on_device = DEVICE_ARRAY((size_t)COUNT * HALVES_OPERATIONS, uint16_t);
    if (!LAUNCH(format, operate, TO_DEVICE(in[0], COUNT), TO_DEVICE(in[1], COUNT), TO_DEVICE(in[2], COUNT),
                on_device, COUNT))
        return;
    const uint16_t *out = host_copy(on_device, sizeof *out * COUNT * HALVES_OPERATIONS);
    int wrong[HALVES_OPERATIONS] = {0};
    for (int i = 0; i < COUNT; i++) {
        const long double a = value_of(format, in[0][i]), b = value_of(format, in[1][i]),
                          c = value_of(format, in[2][i]);
        const long double exact[HALVES_OPERATIONS] = {
            a + b, a - b,    a * b,     a / b,         sqrtl(a),         0,
            -a,    fabsl(a), floorl(a), maximum(a, b), a < b ? c : 0.1L, a == b};
        for (int k = 0; k < HALVES_OPERATIONS; k++)
            wrong[k] +=
                !agrees(format, *out++, k == 5 ? fused(format, a, b, c) : nearest(format, exact[k], 0));
    }
    for (int k = 0; k < HALVES_OPERATIONS; k++)
        expect(!wrong[k], "%s operation %d: %d wrong", format->name, k, wrong[k]);
}

// The inputs lie at or just beside ties, where rounding twice would show.
static void test_narrowing(const Format *format) {
    enum { KINDS = 5 };
    double *real = HOST_ARRAY(COUNT, double);
    int64_t *whole = HOST_ARRAY(COUNT, int64_t);
    for (int i = 0; i < COUNT; i++) {
        const int low = (int)random_below(format->infinity), nudge = i % 3 - 1, sign = i % 2 ? 1 : -1;
        real[i] =
            sign * (double)(magnitude(format, low) + magnitude(format, low + 1)) / 2 * (1 + nudge * 0x1p-45);
        whole[i] = sign * ((random_below(2 << (format->fraction_bits + 1)) << random_below(50)) + nudge);
    }
    void *on_device = DEVICE_ARRAY((size_t)COUNT * KINDS, uint16_t);
    if (!LAUNCH(format, narrow, TO_DEVICE(real, COUNT), TO_DEVICE(whole, COUNT), on_device, COUNT)) return;
    const uint16_t *out = host_copy(on_device, sizeof *out * COUNT * KINDS);
    int wrong[KINDS] = {0};
    for (int i = 0; i < COUNT; i++) {
        const volatile float single = (float)real[i];
        const long double exact[KINDS] = {real[i], single, whole[i], (uint64_t)whole[i], (int16_t)whole[i]};
        for (int k = 0; k < KINDS; k++) wrong[k] += !agrees(format, *out++, nearest(format, exact[k], 0));
    }
    for (int k = 0; k < KINDS; k++)
        expect(!wrong[k], "%s conversion %d: %d wrong", format->name, k, wrong[k]);
}

static void test_widening(const Format *format) {
    double *wide = DEVICE_ARRAY(PATTERNS, double);
    int16_t *truncated = DEVICE_ARRAY(PATTERNS, int16_t);
    if (!LAUNCH(format, widen, wide, truncated)) return;
    wide = TO_HOST(wide, PATTERNS);
    truncated = TO_HOST(truncated, PATTERNS);
    int wrong = 0;
    for (int bits = 0; bits < PATTERNS; bits++) {
        const long double value = value_of(format, bits);
        wrong += isnan(value) ? !isnan(wide[bits]) || truncated[bits]
                              : wide[bits] != value ||
                                    truncated[bits] != truncl(fminl(fmaxl(value, INT16_MIN), INT16_MAX));
    }
    expect(!wrong, "%s widens: %d wrong", format->name, wrong);
}

static void test_together(const Format *format) {
    void *cells = DEVICE_ZEROS(4, uint16_t), *out = DEVICE_ARRAY((size_t)64 * 4, uint16_t);
    if (!LAUNCH(format, together, cells, out)) return;
    uint16_t expected[64][4], counts[4];
    for (int me = 0; me < 64; me++) {
        const int values[] = {96, me % 32 / 4 * 6 + me % 4 * (me % 4 - 1) / 2, 3 + 8, me % 2 ? 64 : 32};
        for (int k = 0; k < 4; k++) expected[me][k] = (uint16_t)nearest(format, values[k], 0);
    }
    for (int k = 0; k < 4; k++) counts[k] = (uint16_t)nearest(format, k == 3 ? 0 : k ? -21 : -22, 0);
    expect_same(host_copy(out, sizeof expected), expected, 64, sizeof *expected, "%s collectives",
                format->name);
    expect_same(host_copy(cells, sizeof counts), counts, 4, sizeof *counts, "%s atomics", format->name);
}

int main(void) {
    static const Format formats[] = {{"f16", 10, 15, 0x7c00, true}, {"bf16", 7, 127, 0x7f80, false}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        test_operations(&formats[i]);
        test_narrowing(&formats[i]);
        test_widening(&formats[i]);
        test_together(&formats[i]);
    }
    return test_finish();
}
