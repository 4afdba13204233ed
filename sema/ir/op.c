// The table of pure operations, and their values on constants.
#include "sema/ir/op.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

const OpInfo ir_ops[OP_COUNT] = {
#define X(id, name, symbol, arity, takes, faults, flags) {name, symbol, arity, takes, faults, flags},
    IR_OPS(X)
#undef X
};

Op op_named(const char *name) {
    Op op = 0;
    while (op < OP_COUNT && !(ir_ops[op].flags & OP_NAMED && strcmp(ir_ops[op].name, name) == 0)) op++;
    return op;
}

Op op_for_symbol(const char *symbol, unsigned arity) {
    Op op = 0;
    while (op < OP_COUNT &&
           !(ir_ops[op].symbol && ir_ops[op].arity == arity && !strcmp(ir_ops[op].symbol, symbol)))
        op++;
    return op;
}

bool op_can_fault(Op op, const Type *from, const Type *to) {
    if (op == OP_CONVERT) return to == TYPE(INT) && (from == TYPE(U64) || type_is(from, FAMILY_FLOAT));
    return type_is(from, ir_ops[op].faults);
}

// Operands stay within 2^125, so that only a product can overflow.
bool op_fold_exact(Op op, const Wide *operands, Wide *result) {
    enum { BITS = 125 };
    Wide a = operands[0], b = ir_ops[op].arity > 1 ? operands[1] : 0;
    if ((op == OP_DIV || op == OP_REM || op == OP_CEIL_DIV) && b == 0) return false;
    if (ir_ops[op].flags & OP_SHIFT && (b < 0 || b > BITS)) return false;
    switch (op) {
    case OP_ADD: *result = a + b; break;
    case OP_SUB: *result = a - b; break;
    case OP_SHL:
    case OP_MUL:
        if (__builtin_mul_overflow(a, op == OP_SHL ? (Wide)1 << b : b, result)) return false;
        break;
    case OP_DIV: *result = a / b; break;
    case OP_REM: *result = a % b; break;
    case OP_CEIL_DIV: *result = a / b + (a % b != 0 && (a < 0) == (b < 0)); break;
    case OP_NEG: *result = -a; break;
    case OP_ABS: *result = wide_max(a, -a); break;
    case OP_SHR: *result = a >> b; break;
    case OP_BIT_AND: *result = a & b; break;
    case OP_BIT_OR: *result = a | b; break;
    case OP_BIT_XOR: *result = a ^ b; break;
    case OP_MIN:
    case OP_MINIMUM: *result = wide_min(a, b); break;
    case OP_MAX:
    case OP_MAXIMUM: *result = wide_max(a, b); break;
    case OP_CLAMP: *result = wide_min(wide_max(a, b), operands[2]); break;
    default: return false;
    }
    return *result >= -((Wide)1 << BITS) && *result <= (Wide)1 << BITS;
}

// `order` is below, at or above zero; or unordered, which only `!=` accepts.
static bool compare(Op op, int order, bool is_unordered) {
    if (is_unordered) return op == OP_NE;
    if (order == 0) return op == OP_EQ || op == OP_LE || op == OP_GE;
    return op == OP_NE || (order < 0 ? op == OP_LT || op == OP_LE : op == OP_GT || op == OP_GE);
}

static Wide fold_bits(Op op, uint64_t bits, int width) {
    if (op == OP_POPCOUNT) return __builtin_popcountll(bits);
    if (op == OP_LEADING_ZEROS) return bits ? __builtin_clzll(bits) - (64 - width) : width;
    if (op == OP_TRAILING_ZEROS) return bits ? __builtin_ctzll(bits) : width;
    uint64_t reversed = 0;
    for (int i = 0; i < width; i++) reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

// The exact result, or for a fixed width one with the right low bits.
static bool fold_integer(Op op, const Type *type, const Wide *values, Wide *result) {
    __extension__ typedef unsigned __int128 Bits;
    int width = type->bytes * 8;
    Wide a = values[0], b = values[1];
    if (ir_ops[op].flags & OP_SHIFT && (b < 0 || b >= width)) return false;
    if (op_is_comparison(op)) {
        *result = compare(op, (a > b) - (a < b), false);
        return true;
    }
    switch (op) {
    case OP_MUL: *result = (Wide)((Bits)a * (Bits)b); break;
    case OP_SHL: *result = (Wide)((Bits)a << b); break;
    case OP_MUL_HIGH:
        *result = constant_widen(type, constant_wrap(type, (Wide)((Bits)a * (Bits)b >> width)));
        break;
    case OP_BIT_NOT: *result = ~a; break;
    case OP_NOT: *result = !a; break;
    case OP_POPCOUNT:
    case OP_LEADING_ZEROS:
    case OP_TRAILING_ZEROS:
    case OP_REVERSE_BITS:
        *result = fold_bits(op, (uint64_t)constant_wrap(type_unsigned(type->bytes), a).integer, width);
        break;
    default: return op_fold_exact(op, values, result);
    }
    return true;
}

// -0 is below +0.
static double extreme(double a, double b, bool is_max, bool keeps_nan) {
    if (isnan(a) || isnan(b)) return keeps_nan ? NAN : isnan(a) ? b : a;
    bool a_is_lower = a == b ? signbit(a) != 0 : a < b;
    return a_is_lower == is_max ? b : a;
}

// A narrower operation is done in double and rounded once more, which for + - * / and sqrt changes nothing.
static double fold_real(Op op, const Type *type, double a, double b, double c) {
    static double (*const functions[OP_COUNT])(double) = {
        [OP_ABS] = fabs,      [OP_SQRT] = sqrt,    [OP_EXP] = exp,      [OP_EXP2] = exp2,
        [OP_LOG] = log,       [OP_LOG2] = log2,    [OP_SIN] = sin,      [OP_COS] = cos,
        [OP_TAN] = tan,       [OP_TANH] = tanh,    [OP_ERF] = erf,      [OP_CEIL] = ceil,
        [OP_FLOOR] = floor,   [OP_FAST_EXP] = exp, [OP_FAST_LOG] = log, [OP_ROUND] = round,
        [OP_FAST_TANH] = tanh};
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_DIV:
    case OP_FAST_DIV: return a / b;
    case OP_NEG: return -a;
    case OP_MIN:
    case OP_MAX: return extreme(a, b, op == OP_MAX, false);
    case OP_MINIMUM:
    case OP_MAXIMUM: return extreme(a, b, op == OP_MAXIMUM, true);
    case OP_CLAMP: return extreme(extreme(a, b, true, false), c, false, false);
    case OP_FMA: return type == TYPE(F32) ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case OP_RSQRT: return 1 / sqrt(a);
    case OP_POW: return pow(a, b);
    default: REQUIRE(functions[op]); return functions[op](a);
    }
}

// A constant keeps a NaN's sign but no payload, and the sign must not depend on the machine that folds.
static Constant rounded(const Type *type, double real, bool keeps_sign) {
    if (isnan(real)) return (Constant){.real = keeps_sign ? copysign(NAN, real) : NAN};
    return (Constant){.real = real_round(type, real)};
}

static bool convert_real(const Type *to, double real, Constant *result) {
    if (type_is(to, FAMILY_FLOAT | FAMILY_BOOL)) {
        *result = to == TYPE(BOOL) ? (Constant){.integer = real != 0} : rounded(to, real, true);
        return true;
    }
    Wide whole = isnan(real) ? 0 : (Wide)fmin(fmax(real, -0x1p65), 0x1p65);
    if (to == TYPE(INT) && (isnan(real) || !type_holds(to, whole))) return false;
    *result = constant_wrap(to, wide_min(wide_max(whole, type_lowest(to)), type_highest(to)));
    return true;
}

static bool convert_integer(const Type *to, Wide value, Constant *result) {
    if (type_is(to, FAMILY_FLOAT)) {
        result->real = real_of_integer(to, value);
        return true;
    }
    *result = constant_wrap(to, to == TYPE(BOOL) ? value != 0 : value);
    return to != TYPE(INT) || type_holds(to, value);
}

static bool reinterpret(const Type *from, const Type *to, Constant value, Constant *result) {
    union {
        float real;
        uint32_t bits;
    } single = {.bits = (uint32_t)value.integer};
    if (from == TYPE(F32)) {
        single.real = (float)value.real;
        value.integer = single.bits;
    }
    if (type_is_half(from)) value.integer = half_bits(from, value.real);
    if (!type_is(to, FAMILY_FLOAT))
        return convert_integer(to == TYPE(INT) ? TYPE(I64) : to, value.integer, result);
    *result = to == TYPE(F32) ? (Constant){.real = single.real} : value;
    if (type_is_half(to)) result->real = half_value(to, (uint16_t)value.integer);
    return !isnan(result->real);
}

bool op_fold(Op op, const Type *from, const Type *to, const Constant *operands, Constant *result) {
    Constant given[OP_MAX_ARITY] = {{0}};
    memcpy(given, operands, ir_ops[op].arity * sizeof(Constant));
    if (op == OP_FMA && type_is_half(from)) return false; // in double, it would be rounded twice
    if (op == OP_REINTERPRET) return reinterpret(from, to, given[0], result);
    if (type_is(from, FAMILY_FLOAT)) {
        double a = given[0].real, b = given[1].real;
        if (op == OP_CONVERT) return convert_real(to, a, result);
        if (to == TYPE(BOOL)) {
            result->integer =
                op == OP_IS_NAN ? isnan(a) != 0 : compare(op, (a > b) - (a < b), isunordered(a, b));
        } else {
            *result = rounded(to, fold_real(op, from, a, b, given[2].real), op == OP_NEG);
        }
        return true;
    }
    const Type *second = ir_ops[op].flags & OP_SHIFT ? TYPE(INT) : from;
    Wide values[] = {constant_widen(from, given[0]), constant_widen(second, given[1]),
                     constant_widen(from, given[2])};
    Wide exact;
    if (op == OP_CONVERT) return convert_integer(to, values[0], result);
    if (!fold_integer(op, from, values, &exact)) return false;
    *result = constant_wrap(to, exact);
    return !(from == TYPE(INT) && op_can_fault(op, from, to)) || type_holds(to, exact);
}
