// The reference arithmetic. f32 is computed in double and rounded again, which is exact for + - and *.
#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const scalar scalars[SCALAR_COUNT] = {
    {"i8", KIND_SIGNED, 1},   {"i16", KIND_SIGNED, 2},   {"i32", KIND_SIGNED, 4},   {"i64", KIND_SIGNED, 8},
    {"u8", KIND_UNSIGNED, 1}, {"u16", KIND_UNSIGNED, 2}, {"u32", KIND_UNSIGNED, 4}, {"u64", KIND_UNSIGNED, 8},
    {"f32", KIND_FLOAT, 4},   {"f64", KIND_FLOAT, 8},    {"bool", KIND_BOOL, 1},    {"int", KIND_INT, 8},
};

bool scalar_is_typical(const scalar *type) {
    return strcmp(type->name, "u32") == 0 || strcmp(type->name, "f64") == 0;
}

uint64_t scalar_sign_bit(const scalar *type) {
    return UINT64_C(1) << (8 * type->bytes - 1);
}

uint64_t scalar_wrap(const scalar *type, uint64_t bits) {
    return bits & (type->kind == KIND_BOOL ? 1 : 2 * scalar_sign_bit(type) - 1);
}

uint64_t scalar_from_number(const scalar *type, double number) {
    if (type->kind != KIND_FLOAT) return scalar_wrap(type, (uint64_t)(int64_t)number);
    uint64_t wide;
    memcpy(&wide, &number, sizeof wide);
    if (type->bytes == 8) return wide;
    float single = (float)number;
    uint32_t narrow;
    memcpy(&narrow, &single, sizeof narrow);
    return narrow;
}

double scalar_to_float(const scalar *type, uint64_t bits) {
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    if (type->bytes == 8) return wide;
    uint32_t narrow = (uint32_t)bits;
    float single;
    memcpy(&single, &narrow, sizeof single);
    return single;
}

uint64_t scalar_canonical(const scalar *type, uint64_t bits) {
    bool is_nan = type->kind == KIND_FLOAT && isnan(scalar_to_float(type, bits));
    return is_nan ? scalar_sign_bit(type) - 1 : bits;
}

static uint64_t least_normal(const scalar *type) {
    return scalar_from_number(type, type->bytes == 4 ? FLT_MIN : DBL_MIN);
}

uint64_t scalar_flush(const scalar *type, uint64_t bits) {
    uint64_t sign = bits & scalar_sign_bit(type);
    return bits - sign < least_normal(type) ? sign : bits;
}

static uint64_t special_float(const scalar *type, int index) {
    uint64_t infinity = scalar_from_number(type, INFINITY);
    uint64_t quiet = least_normal(type) / 2;
    const uint64_t sizes[SPECIAL_COUNT / 2] = {
        0,
        1 + (uint64_t)(index % 2) * quiet,
        least_normal(type) + (uint64_t)(index % 2),
        scalar_from_number(type, 1),
        scalar_from_number(type, index % 2 ? 0.1 : 3.7),
        infinity,
        infinity + quiet + (uint64_t)index,
        infinity - 1,
    };
    return sizes[index / 2] | (index % 2 ? scalar_sign_bit(type) : 0);
}

uint64_t scalar_special(const scalar *type, int index) {
    if (type->kind == KIND_FLOAT) return special_float(type, index);
    uint64_t sign = scalar_sign_bit(type);
    uint64_t half = UINT64_C(1) << 4 * type->bytes;
    const uint64_t values[SPECIAL_COUNT / 2] = {0, 1, 2, 7, half - 1, half, sign / 3, sign - 1};
    return scalar_wrap(type, index % 2 ? ~values[index / 2] : values[index / 2]);
}

uint64_t scalar_rough(const scalar *type, uint64_t random) {
    if (type->kind != KIND_FLOAT) return scalar_wrap(type, random);
    double size = ldexp(1 + ldexp((double)(random >> 12), -52), (int)(random % 8) - 4);
    return scalar_from_number(type, random & 8 ? -size : size);
}

// The order of min and max. Neither value is NaN.
static bool is_below(const scalar *type, uint64_t a, uint64_t b) {
    if (type->kind == KIND_FLOAT) {
        double x = scalar_to_float(type, a);
        double y = scalar_to_float(type, b);
        return x < y || (x == y && signbit(x) && !signbit(y));
    }
    uint64_t flip = type->kind & (KIND_SIGNED | KIND_INT) ? scalar_sign_bit(type) : 0;
    return (a ^ flip) < (b ^ flip);
}

static uint64_t extreme(operation op, const scalar *type, uint64_t a, uint64_t b) {
    bool nan_wins = op == OP_MINIMUM || op == OP_MAXIMUM;
    if (type->kind == KIND_FLOAT && isnan(scalar_to_float(type, a))) return nan_wins ? a : b;
    if (type->kind == KIND_FLOAT && isnan(scalar_to_float(type, b))) return nan_wins ? b : a;
    return is_below(type, a, b) == (op == OP_MIN || op == OP_MINIMUM) ? a : b;
}

static uint64_t calculate(operation op, const scalar *type, uint64_t a, uint64_t b) {
    if (type->kind != KIND_FLOAT)
        return scalar_wrap(type, op == OP_ADD ? a + b : op == OP_SUB ? a - b : a * b);
    double x = scalar_to_float(type, a);
    double y = scalar_to_float(type, b);
    return scalar_from_number(type, op == OP_ADD ? x + y : op == OP_SUB ? x - y : x * y);
}

uint64_t reference_apply(operation op, const scalar *type, uint64_t a, uint64_t b) {
    switch (op) {
    case OP_KEEP: return a;
    case OP_REPLACE: return b;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return calculate(op, type, a, b);
    case OP_MIN:
    case OP_MAX:
    case OP_MINIMUM:
    case OP_MAXIMUM: return extreme(op, type, a, b);
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_INC: return a >= b ? 0 : a + 1;
    case OP_DEC: return a == 0 || a > b ? b : a - 1;
    case OP_TWIST: return scalar_wrap(type, a % 2 ? a - b : a + b);
    }
    abort();
}

bool reference_is_arithmetic(operation op, const scalar *type) {
    return type->kind == KIND_FLOAT && op >= OP_ADD && op <= OP_MAXIMUM;
}
