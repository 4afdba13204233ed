/* Integer operations against exact arithmetic in 128 bits, and against loops over single bits. */
#include "support.h"

#include <inttypes.h>

#define EACH_BINARY(X, T)                                                                                    \
    X(add, T)                                                                                                \
    X(sub, T)                                                                                                \
    X(mul, T)                                                                                                \
    X(div, T)                                                                                                \
    X(rem, T) X(ceil_div, T) X(mul_high, T) X(min, T) X(max, T) X(bit_and, T) X(bit_or, T) X(bit_xor, T)
#define EACH_UNARY(X, T)                                                                                     \
    X(neg, T)                                                                                                \
    X(abs, T) X(bit_not, T) X(reverse_bits, T) X(popcount, T) X(leading_zeros, T) X(trailing_zeros, T)
#define EACH_SHIFT(X, T) X(shl, T) X(shr, T)
#define EACH_OPERATION(X) EACH_BINARY(X, ) EACH_UNARY(X, ) EACH_SHIFT(X, )

#define ENUMERATOR(op, T) OP_##op,
typedef enum { EACH_OPERATION(ENUMERATOR) } operation;
#define NAME(op, T) #op,
static const char *const names[] = {EACH_OPERATION(NAME)};

enum { OPERATIONS = COUNT(names), EDGES = 16, SAMPLES = 1024 };

typedef struct {
    uint64_t a, b;
    uint64_t results[OPERATIONS];
} sample;

typedef struct {
    int bits;
    bool is_signed;
} format;

static gk_int128 wrap(gk_int128 value, format type) {
    const gk_int128 modulus = (gk_int128)1 << type.bits;
    const gk_int128 rest = (value % modulus + modulus) % modulus;
    return type.is_signed && rest >= modulus / 2 ? rest - modulus : rest;
}

static gk_int128 floor_div(gk_int128 a, gk_int128 b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static gk_int128 count_bits(operation op, gk_int128 a, int bits) {
    gk_int128 reversed = 0;
    int ones = 0, leading = bits, trailing = bits;
    for (int bit = 0; bit < bits; bit++) {
        if (!(a >> bit & 1)) continue;
        if (ones++ == 0) trailing = bit;
        leading = bits - 1 - bit;
        reversed += (gk_int128)1 << leading;
    }
    if (op == OP_reverse_bits) return reversed;
    return op == OP_popcount ? ones : op == OP_leading_zeros ? leading : trailing;
}

static gk_int128 exact(operation op, gk_int128 a, gk_int128 b, format type) {
    const gk_uint128 product = (gk_uint128)a * (gk_uint128)b;
    const gk_int128 power = (gk_int128)1 << (uint64_t)b % (uint64_t)type.bits;
    switch (op) {
    case OP_add: return a + b;
    case OP_sub: return a - b;
    case OP_mul: return (uint64_t)product;
    case OP_div: return a / b;
    case OP_rem: return a % b;
    case OP_ceil_div: return -floor_div(-a, b);
    case OP_mul_high:
        return type.is_signed ? floor_div(a * b, (gk_int128)1 << type.bits)
                              : (gk_int128)(product >> type.bits);
    case OP_min: return a < b ? a : b;
    case OP_max: return a < b ? b : a;
    case OP_bit_and: return a & b;
    case OP_bit_or: return a | b;
    case OP_bit_xor: return a ^ b;
    case OP_neg: return -a;
    case OP_abs: return a < 0 ? -a : a;
    case OP_bit_not: return -1 - a;
    case OP_shl: return a * power;
    case OP_shr: return floor_div(a, power);
    case OP_reverse_bits:
    case OP_popcount:
    case OP_leading_zeros:
    case OP_trailing_zeros: break;
    }
    return count_bits(op, a, type.bits);
}

/* The first samples pair up the values around zero and around the top bit. */
static uint64_t operand(int index, int edge, format type) {
    if (index >= EDGES * EDGES) return next_random() >> next_random() % 64 ^ (0 - next_random() % 2);
    return (uint64_t)(edge / 2 - EDGES / 4) + ((uint64_t)(edge % 2) << (type.bits - 1));
}

static void fill(sample *samples, format type) {
    for (int index = 0; index < SAMPLES; index++) {
        samples[index].a = operand(index, index / EDGES, type);
        samples[index].b = operand(index, index % EDGES, type);
    }
}

static void verify(const sample *item, format type) {
    const gk_int128 a = wrap(item->a, type), b = wrap(item->b, type);
    for (int op = 0; op < OPERATIONS; op++) {
        if (b == 0 && (op == OP_div || op == OP_rem || op == OP_ceil_div)) continue;
        const uint64_t expected = (uint64_t)wrap(exact((operation)op, a, b, type), type);
        if (item->results[op] == expected) continue;
        ck_abort_msg("%s(%#" PRIx64 ", %#" PRIx64 ") is %#" PRIx64 ", not %#" PRIx64, names[op], (uint64_t)a,
                     (uint64_t)b, item->results[op], expected);
    }
}

#define APPLY_BINARY(op, T) item->results[OP_##op] = (uint64_t)gk_##op##_##T(a, b);
#define APPLY_UNARY(op, T) item->results[OP_##op] = (uint64_t)gk_##op##_##T(a);
#define APPLY_SHIFT(op, T)                                                                                   \
    item->results[OP_##op] = (uint64_t)gk_##op##_##T(a, (int64_t)(item->b % GK_BITS_##T));

#define DEFINE_TEST(T, C, word)                                                                              \
    TEST_KERNEL(evaluate_##T, sample) {                                                                      \
        sample *item = &data[gk_thread_id_x()];                                                              \
        const C a = (C)item->a, b = (C)item->b;                                                              \
        EACH_BINARY(APPLY_BINARY, T) EACH_UNARY(APPLY_UNARY, T) EACH_SHIFT(APPLY_SHIFT, T)                   \
    }                                                                                                        \
    START_TEST(operations_on_##T) {                                                                          \
        static sample samples[SAMPLES];                                                                      \
        const format type = {GK_BITS_##T, GK_IS_SIGNED(C)};                                                  \
        fill(samples, type);                                                                                 \
        RUN(evaluate_##T, 1, SAMPLES, samples);                                                              \
        for (int index = 0; index < SAMPLES; index++) verify(&samples[index], type);                         \
    }
GK_EACH_INTEGER(DEFINE_TEST)

START_TEST(next_stops_at_the_end_without_overflow) {
    ck_assert_int_eq(gk_next(0, 3, 10), 3);
    ck_assert_int_eq(gk_next(6, 3, 10), 9);
    ck_assert_int_eq(gk_next(9, 3, 10), 10);
    ck_assert_int_eq(gk_next(INT64_MAX - 1, INT64_MAX, INT64_MAX), INT64_MAX);
    ck_assert_int_eq(gk_next(INT64_MIN, INT64_MAX, INT64_MAX), -1);
}

START_TEST(any_byte_but_zero_is_true) {
    const unsigned char bytes[] = {0, 1, 2, 255};
    for (int index = 0; index < COUNT(bytes); index++) {
        ck_assert_int_eq(gk_load_bool((const bool *)&bytes[index]), index > 0);
    }
}

void add_integer_tests(TCase *tests) {
#define ADD_TEST(T, C, word) tcase_add_test(tests, operations_on_##T);
    GK_EACH_INTEGER(ADD_TEST)
    tcase_add_test(tests, next_stops_at_the_end_without_overflow);
    tcase_add_test(tests, any_byte_but_zero_is_true);
}
