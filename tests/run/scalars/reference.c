// What each scalar operation should give: integers by exact 128-bit arithmetic, floats by the C library.
#include "cases.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

static bool is_signed(const scalar_type *type) {
    return type->family & (SIGNED | EXACT);
}

static wide lowest(const scalar_type *type) {
    return is_signed(type) ? -((wide)1 << (type->width - 1)) : 0;
}

static wide highest(const scalar_type *type) {
    return lowest(type) + ((wide)1 << type->width) - 1;
}

static wide decode_integer(const scalar_type *type, uint64_t bits) {
    wide modulus = (wide)1 << type->width, value = bits & (modulus - 1);
    return value > highest(type) ? value - modulus : value;
}

uint64_t wrap_integer(const scalar_type *type, uint64_t bits) {
    return (uint64_t)decode_integer(type, bits);
}

static bool encode_integer(const scalar_type *type, wide value, uint64_t *result) {
    *result = wrap_integer(type, (uint64_t)value);
    return type->family != EXACT || (value >= lowest(type) && value <= highest(type));
}

uint64_t encode_float(const scalar_type *type, long double value) {
    union {
        float number;
        uint32_t bits;
    } single = {(float)value};
    union {
        double number;
        uint64_t bits;
    } full = {(double)value};
    return type->width == 32 ? single.bits : full.bits;
}

double decode_float(const scalar_type *type, uint64_t bits) {
    union {
        uint32_t bits;
        float number;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double number;
    } full = {bits};
    return type->width == 32 ? single.number : full.number;
}

static wide reversed(wide a, int width) {
    wide result = 0;
    for (int bit = 0; bit < width; bit++) result = 2 * result + (a >> bit & 1);
    return result;
}

static int ones(wide a, int width) {
    int count = 0;
    for (int bit = 0; bit < width; bit++) count += (int)(a >> bit & 1);
    return count;
}

static int low_zeros(wide a, int width) {
    int count = 0;
    while (count < width && !(a >> count & 1)) count++;
    return count;
}

// Exact but for two large u64s, where it is right modulo 2^128.
static wide product(wide a, wide b) {
    return (wide)((unsigned_wide)a * (unsigned_wide)b);
}

static wide integer_min(wide a, wide b) {
    return a < b ? a : b;
}

static wide integer_max(wide a, wide b) {
    return a > b ? a : b;
}

static wide integer_result(operation kind, wide a, wide b, wide c, int width) {
    switch (kind) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return product(a, b);
    case DIVIDE: return a / b;
    case REMAINDER: return a % b;
    case NEGATE: return -a;
    case AND:
    case BOTH: return a & b;
    case OR:
    case EITHER: return a | b;
    case XOR: return a ^ b;
    case COMPLEMENT: return -a - 1;
    case NOT: return 1 - a;
    case SHIFT_LEFT: return product(a, (wide)1 << b);
    case SHIFT_RIGHT: return a >> b;
    case MIN: return integer_min(a, b);
    case MAX: return integer_max(a, b);
    case ABS: return integer_max(a, -a);
    case CLAMP: return integer_min(integer_max(a, b), c);
    case CEIL_DIV: return a / b + (a % b != 0 && (a < 0) == (b < 0));
    case MUL_HIGH: return product(a, b) >> width;
    case REVERSE_BITS: return (int64_t)(uint64_t)reversed(a, width);
    case POPCOUNT: return ones(a, width);
    case LEADING_ZEROS: return low_zeros(reversed(a, width), width);
    case TRAILING_ZEROS: return low_zeros(a, width);
    default: abort();
    }
}

static bool evaluate_integer(const scalar_case *test, const uint64_t operands[], uint64_t *result) {
    const scalar_type *type = test->type;
    operation kind = test->operation;
    wide a = decode_integer(type, operands[0]), b = decode_integer(type, operands[1]);
    if ((kind == DIVIDE || kind == REMAINDER || kind == CEIL_DIV) && b == 0) return false;
    if ((kind == SHIFT_LEFT || kind == SHIFT_RIGHT) && (b < 0 || b >= type->width)) return false;
    wide value = integer_result(kind, a, b, decode_integer(type, operands[2]), type->width);
    return encode_integer(test->result_type, value, result);
}

static double float_min(double a, double b) {
    if (isnan(a) || isnan(b)) return isnan(a) ? b : a;
    return a < b || (a == b && signbit(a)) ? a : b;
}

static double float_max(double a, double b) {
    return -float_min(-a, -b);
}

// Rounding an f32 operation's result first to f64 changes nothing, except for fma.
static long double float_result(operation kind, double a, double b, double c, int width) {
    switch (kind) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE:
    case FAST_DIV: return a / b;
    case NEGATE: return -a;
    case MIN: return float_min(a, b);
    case MAX: return float_max(a, b);
    case MINIMUM: return isunordered(a, b) ? NAN : float_min(a, b);
    case MAXIMUM: return isunordered(a, b) ? NAN : float_max(a, b);
    case ABS: return fabs(a);
    case CLAMP: return float_min(float_max(a, b), c);
    case FMA: return width == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case SQRT: return sqrt(a);
    case FLOOR: return floorl(a);
    case CEIL: return ceill(a);
    case ROUND: return roundl(a);
    case RSQRT: return 1 / sqrtl(a);
    case EXP:
    case FAST_EXP: return expl(a);
    case EXP2: return exp2l(a);
    case LOG:
    case FAST_LOG: return logl(a);
    case LOG2: return log2l(a);
    case POW: return pow(a, b); // glibc's powl is wrong for -inf to the power -2^63
    case SIN: return sinl(a);
    case COS: return cosl(a);
    case TAN: return tanl(a);
    case TANH:
    case FAST_TANH: return tanhl(a);
    case ERF: return erfl(a);
    default: abort();
    }
}

// The table of operations ends with the functions that are not exactly rounded, the approximate ones last.
static bool is_inexact(operation kind) {
    return kind >= RSQRT && kind < CONVERT;
}

static bool is_approximate(operation kind) {
    return kind >= FAST_EXP && kind < CONVERT;
}

static bool evaluate_float(const scalar_case *test, const uint64_t operands[], uint64_t *result) {
    double values[MAX_OPERANDS] = {0};
    for (int k = 0; k < test->operand_count; k++) {
        values[k] = decode_float(test->type, operands[k]);
        bool moderate = fabs(values[k]) > 1e-3 && fabs(values[k]) < 50;
        if (is_approximate(test->operation) && !moderate) return false;
    }
    *result = encode_float(test->type,
                           float_result(test->operation, values[0], values[1], values[2], test->type->width));
    return true;
}

// A long double holds every value of every type exactly.
_Static_assert(LDBL_MANT_DIG >= 64, "long double is too narrow for the reference");

static long double exact_value(const scalar_type *type, uint64_t bits) {
    return type->family == FLOAT ? decode_float(type, bits) : (long double)decode_integer(type, bits);
}

static bool convert(const scalar_type *from, const scalar_type *to, uint64_t bits, uint64_t *result) {
    long double value = exact_value(from, bits);
    if (to->family == FLOAT) {
        *result = encode_float(to, value);
        return true;
    }
    if (from->family != FLOAT) return encode_integer(to, decode_integer(from, bits), result);
    long double saturated =
        isnan(value) ? 0 : fminl(fmaxl(truncl(value), (long double)lowest(to)), (long double)highest(to));
    *result = (uint64_t)(wide)saturated;
    return to->family != EXACT || saturated == truncl(value);
}

bool evaluate(const scalar_case *test, const uint64_t operands[MAX_OPERANDS], uint64_t *result) {
    long double a = exact_value(test->type, operands[0]), b = exact_value(test->type, operands[1]);
    switch (test->operation) {
    case EQUAL: *result = a == b; return true;
    case UNEQUAL: *result = a != b; return true;
    case LESS: *result = a < b; return true;
    case AT_MOST: *result = a <= b; return true;
    case GREATER: *result = a > b; return true;
    case AT_LEAST: *result = a >= b; return true;
    case IS_NAN: *result = isnan(a) != 0; return true;
    case CONVERT: return convert(test->type, test->result_type, operands[0], result);
    default: return (test->type->family == FLOAT ? evaluate_float : evaluate_integer)(test, operands, result);
    }
}

bool results_agree(const scalar_case *test, uint64_t actual, uint64_t expected) {
    enum { UNITS_IN_LAST_PLACE = 4 }; // the largest error that CUDA's maths library documents for these
    if (actual == expected) return true;
    if (test->result_type->family != FLOAT) return false;
    double got = decode_float(test->result_type, actual), wanted = decode_float(test->result_type, expected);
    if (isnan(got) || isnan(wanted)) return isnan(got) && isnan(wanted);
    if (is_approximate(test->operation)) return fabs(got - wanted) <= 1e-3 * fabs(wanted) + 1e-6;
    uint64_t distance = actual > expected ? actual - expected : expected - actual;
    return is_inexact(test->operation) && distance <= UNITS_IN_LAST_PLACE;
}
