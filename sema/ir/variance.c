// Arithmetic on values of the form `lanes + modulus * K`. Each rule either keeps that form or gives up, and
// then the result varies as all its operands do.
#include "sema/ir/variance.h"

const Cause *cause_either(Arena *arena, const Cause *a, const Cause *b) {
    Spread both = cause_spread(a) | cause_spread(b);
    if (cause_spread(a) == both) return a;
    return cause_spread(b) == both
               ? b
               : NEW(arena, Cause, .kind = CAUSE_EITHER, .spread = both, .inner = a, .other = b);
}

const Cause *cause_step(Arena *arena, CauseKind kind, Span span, const char *name, const Cause *inner) {
    return cause_spread(inner) ? NEW(arena, Cause, kind, inner->spread, span, name, inner, NULL) : NULL;
}

// The story of `cause`, told of something that varies in just these bits.
static const Cause *respread(const LaneSpace *space, const Cause *cause, Spread spread) {
    if (!spread) return NULL;
    return spread == cause_spread(cause)
               ? cause
               : NEW(space->arena, Cause, .kind = CAUSE_EITHER, .spread = spread, .inner = cause);
}

Variance variance_opaque(const Cause *cause) {
    return (Variance){.modulus = 1, .unknown_cause = cause};
}

Variance variance_exact(const LaneSpace *space, Lanes lanes, const Cause *cause) {
    return (Variance){.lanes = lanes,
                      .lanes_cause = respread(space, cause, lanes.spread),
                      .is_nonnegative = lanes_are_nonnegative(space, lanes)};
}

const Cause *variance_cause(const LaneSpace *space, Variance value) {
    return cause_either(space->arena, value.lanes_cause, value.unknown_cause);
}

Variance variance_tainted(const LaneSpace *space, Variance value, const Cause *cause) {
    value.unknown_cause = cause_either(space->arena, value.unknown_cause, cause);
    return value;
}

static int64_t gcd(int64_t a, int64_t b) {
    if (a == INT64_MIN || b == INT64_MIN) return 1;
    while (b) {
        int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a < 0 ? -a : a;
}

static bool is_constant(Variance value) {
    return !value.modulus && !value.lanes.by_rank;
}

// A number that divides every value that this can have.
static int64_t divisor_of(Variance value) {
    return value.lanes.by_rank ? 1 : gcd(value.modulus, value.lanes.common.integer);
}

static bool is_int_like(const Type *type) {
    return type_is(type, FAMILY_INTEGER) && type != TYPE(U64);
}

// Has the unknown parts of both, and these lanes.
static Variance blend(const LaneSpace *space, Variance a, Variance b, Lanes lanes, int64_t modulus) {
    return (Variance){.lanes = lanes,
                      .lanes_cause = respread(space, cause_either(space->arena, a.lanes_cause, b.lanes_cause),
                                              lanes.spread),
                      .modulus = modulus,
                      .unknown_cause = cause_either(space->arena, a.unknown_cause, b.unknown_cause)};
}

static Variance give_up(const LaneSpace *space, const Variance *operands, uint32_t count) {
    const Cause *cause = NULL;
    for (uint32_t i = 0; i < count; i++)
        cause = cause_either(space->arena, cause, variance_cause(space, operands[i]));
    return variance_opaque(cause);
}

// How a function of the unknown part of `value` and of `key` varies.
static const Cause *keyed_by(const LaneSpace *space, Variance value, Lanes key) {
    return cause_either(space->arena, respread(space, value.lanes_cause, key.spread), value.unknown_cause);
}

static Variance add(LaneSpace *space, Op op, Variance a, Variance b) {
    return blend(space, a, b, lanes_binary(space, op, a.lanes, b.lanes), gcd(a.modulus, b.modulus));
}

Variance variance_join(LaneSpace *space, const Type *type, Variance a, Variance b) {
    space->has_failed = false;
    bool is_same_table =
        a.lanes.by_rank == b.lanes.by_rank && a.lanes.common.integer == b.lanes.common.integer;
    Lanes gap = is_same_table || !is_int_like(type) ? lanes_of_integer(0)
                                                    : lanes_binary(space, OP_SUB, a.lanes, b.lanes);
    Variance joined = blend(space, a, b, a.lanes, gcd(gcd(a.modulus, b.modulus), gap.common.integer));
    if (space->has_failed || gap.by_rank || !(is_same_table || is_int_like(type)))
        joined = give_up(space, (Variance[]){a, b}, 2);
    joined.is_nonnegative = a.is_nonnegative && b.is_nonnegative;
    return joined;
}

bool variance_is_same(Variance a, Variance b) {
    return a.lanes.by_rank == b.lanes.by_rank && a.lanes.common.integer == b.lanes.common.integer &&
           a.modulus == b.modulus && cause_spread(a.unknown_cause) == cause_spread(b.unknown_cause) &&
           a.is_nonnegative == b.is_nonnegative;
}

static Variance multiply(LaneSpace *space, Variance a, Variance b) {
    if (is_constant(a)) {
        Variance factor = a;
        a = b;
        b = factor;
    }
    Variance product = give_up(space, (Variance[]){a, b}, 2);
    if (is_constant(b)) product = blend(space, a, b, lanes_binary(space, OP_MUL, a.lanes, b.lanes), 0);
    space->has_failed |=
        __builtin_mul_overflow(is_constant(b) ? a.modulus : divisor_of(a), divisor_of(b), &product.modulus);
    space->has_failed |= is_constant(b) && b.lanes.common.integer == INT64_MIN;
    return product;
}

static Variance floor_divide(LaneSpace *space, Variance value, Variance divisor, int64_t by) {
    int64_t common = gcd(value.modulus, by);
    Variance quotient =
        blend(space, value, divisor, lanes_floor_divide(space, value.lanes, common), value.modulus / common);
    return common == by ? quotient : variance_opaque(variance_cause(space, quotient));
}

// Any function that keeps the bits of `kept` below the modulus's lowest bit, and whose higher bits depend on
// the operand's higher bits alone.
static Variance keep_low_bits(LaneSpace *space, Variance value, int64_t kept, int64_t most) {
    int64_t power = gcd(value.modulus, most);
    Lanes low = lanes_binary(space, OP_BIT_AND, value.lanes, lanes_of_integer(kept & (power - 1)));
    if (kept >= 0 && kept < power) return variance_exact(space, low, value.lanes_cause);
    int64_t cleared = gcd(kept, most);
    Variance result = blend(space, value, value, low, cleared > power ? cleared : power);
    result.unknown_cause = keyed_by(space, value, lanes_floor_divide(space, value.lanes, power));
    return result;
}

// With d = a - b = t + m K, `d < 0` is `K + floor(t / m) < 0`, and `d == 0` needs m to divide t.
static Variance compare(LaneSpace *space, Op op, Variance a, Variance b) {
    Variance gap = op == OP_GT || op == OP_LE ? add(space, OP_SUB, b, a) : add(space, OP_SUB, a, b);
    Lanes key = lanes_floor_divide(space, gap.lanes, gap.modulus);
    if (op == OP_EQ || op == OP_NE) {
        Lanes choice[] = {lanes_modulo(space, gap.lanes, gap.modulus), lanes_of_integer(INT64_MIN),
                          gap.lanes};
        key = lanes_apply(space, OP_COUNT, TYPE(INT), TYPE(INT), choice);
    }
    return variance_opaque(keyed_by(space, gap, key));
}

// Brings an exact result into its type.
static Variance wrap(LaneSpace *space, const Type *type, Variance value) {
    if (type == TYPE(INT)) return value;
    return keep_low_bits(space, value, -1, (int64_t)1 << (type->bytes * 8 - 2));
}

static Variance convert(LaneSpace *space, const Type *from, const Type *to, Variance value) {
    if (!is_int_like(to)) return give_up(space, &value, 1);
    return type_includes(to, from) ? value : wrap(space, to, value);
}

// Of a value that is not negative, by a multiple of `factor`: what lies below their common factor passes
// through, and the rest depends on what lies above it.
static Variance divide(LaneSpace *space, Op op, Variance value, Variance divisor, int64_t factor) {
    int64_t common = gcd(value.modulus, factor);
    const Cause *above = keyed_by(space, value, lanes_floor_divide(space, value.lanes, common));
    Variance result = variance_opaque(above);
    if (op == OP_REM) {
        result = variance_exact(space, lanes_modulo(space, value.lanes, common), value.lanes_cause);
        if (!is_constant(divisor) || divisor.lanes.common.integer != common) {
            result.modulus = common;
            result.unknown_cause = above;
        }
    }
    return variance_tainted(space, result, variance_cause(space, divisor));
}

static Variance choose(LaneSpace *space, const Type *type, const Cause *condition, Variance a, Variance b) {
    return variance_tainted(space, variance_join(space, type, a, b), condition);
}

// Whether it is `a - a % b`, which is a multiple of `b`.
static bool rounds_to_multiple(const IrExpr *expr) {
    const IrExpr *right = VEC_LAST(expr->operands);
    return expr->op == OP_SUB && right->kind == IR_PURE && right->op == OP_REM &&
           ir_operand(right, 1)->kind == IR_CONST && ir_equal(ir_operand(expr, 0), ir_operand(right, 0));
}

// The operands are of a type whose values are ints, and at least one has an unknown part.
static Variance apply_integer(LaneSpace *space, const IrExpr *expr, const Variance *operands) {
    Variance a = operands[0], b = operands[expr->operands.count > 1];
    int64_t constant = is_constant(b) ? b.lanes.common.integer : -1;
    bool is_shift = constant >= 0 && constant < 63;
    Op op = expr->op;
    if (op_is_comparison(op)) return compare(space, op, a, b);
    if (op == OP_CONVERT) return convert(space, ir_operand(expr, 0)->type, expr->type, a);
    if (op == OP_MIN || op == OP_MAX) {
        const Cause *which = compare(space, OP_LT, a, b).unknown_cause;
        if (!space->has_failed) return choose(space, expr->type, which, a, b);
    }
    if (rounds_to_multiple(expr)) {
        Variance multiple = variance_opaque(variance_cause(space, add(space, op, a, b)));
        multiple.modulus = gcd(ir_operand(ir_operand(expr, 1), 1)->constant.integer, 0);
        return multiple;
    }
    if (op == OP_ADD || op == OP_SUB) return wrap(space, expr->type, add(space, op, a, b));
    if (op == OP_MUL) return wrap(space, expr->type, multiply(space, a, b));
    if (op == OP_SHL && is_shift) {
        b.lanes.common.integer = (int64_t)1 << constant;
        return wrap(space, expr->type, multiply(space, a, b));
    }
    if (op == OP_SHR && is_shift) return floor_divide(space, a, b, (int64_t)1 << constant);
    if (op == OP_DIV && constant > 0 && a.is_nonnegative) return floor_divide(space, a, b, constant);
    if ((op == OP_DIV || op == OP_REM) && a.is_nonnegative && divisor_of(b))
        return divide(space, op, a, b, divisor_of(b));
    if (op == OP_BIT_AND && (is_constant(a) || is_constant(b))) {
        Variance mask = is_constant(a) ? a : b;
        return variance_tainted(
            space, keep_low_bits(space, is_constant(a) ? b : a, mask.lanes.common.integer, (int64_t)1 << 62),
            mask.unknown_cause);
    }
    return give_up(space, operands, expr->operands.count);
}

static bool gives_nonnegative(const IrExpr *expr, const Variance *operands) {
    bool first = operands[0].is_nonnegative, second = operands[expr->operands.count > 1].is_nonnegative;
    const Type *from = ir_operand(expr, 0)->type;
    if (type_is(expr->type, FAMILY_UNSIGNED) || ir_ops[expr->op].flags & OP_GIVES_INT) return true;
    if (!type_is(from, FAMILY_BITWISE)) return false;
    switch (expr->op) {
    case OP_CONVERT: return type_includes(expr->type, from) && (first || type_lowest(from) == 0);
    case OP_ADD:
    case OP_MUL:
    case OP_SHL: return from == TYPE(INT) && first && second;
    case OP_DIV:
    case OP_CEIL_DIV:
    case OP_MIN: return first && second;
    case OP_REM:
    case OP_SHR: return first;
    case OP_MAX:
    case OP_BIT_AND: return first || second;
    default: return false;
    }
}

static Variance apply_exact(LaneSpace *space, const IrExpr *expr, const Variance *operands) {
    Lanes lanes[OP_MAX_ARITY] = {{0}};
    Variance all = {0};
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        lanes[i] = operands[i].lanes;
        all.lanes_cause = cause_either(space->arena, all.lanes_cause, operands[i].lanes_cause);
        all.unknown_cause = cause_either(space->arena, all.unknown_cause, operands[i].unknown_cause);
    }
    Lanes result = lanes_apply(space, expr->kind == IR_PURE ? expr->op : OP_COUNT, ir_operand(expr, 0)->type,
                               expr->type, lanes);
    return variance_tainted(space, variance_exact(space, result, all.lanes_cause), all.unknown_cause);
}

// The maths of floats is only approximate on a GPU, so their exact values here would prove nothing.
Variance variance_apply(LaneSpace *space, const IrExpr *expr, const Variance *operands) {
    bool is_exact = !type_is(expr->type, FAMILY_FLOAT) && !type_is(ir_operand(expr, 0)->type, FAMILY_FLOAT);
    for (uint32_t i = 0; i < expr->operands.count; i++) is_exact &= !operands[i].modulus;
    if (expr->kind == IR_SELECT && !is_exact)
        return choose(space, expr->type, variance_cause(space, operands[0]), operands[1], operands[2]);
    space->has_failed = false;
    Variance result = is_exact ? apply_exact(space, expr, operands)
                      : is_int_like(ir_operand(expr, 0)->type) &&
                              (operands[0].modulus || operands[expr->operands.count - 1].modulus)
                          ? apply_integer(space, expr, operands)
                          : give_up(space, operands, expr->operands.count);
    if (space->has_failed) result = give_up(space, operands, expr->operands.count);
    if (result.modulus && expr->kind == IR_PURE) result.is_nonnegative = gives_nonnegative(expr, operands);
    return result;
}

Variance variance_of_counter(LaneSpace *space, Variance start, Variance step) {
    start.modulus = gcd(start.modulus, divisor_of(step));
    return variance_tainted(space, start, variance_cause(space, step));
}

// The trips are ceil((end - start) / step), and no fewer than none.
const Cause *variance_of_trips(LaneSpace *space, Variance start, Variance end, Variance step) {
    space->has_failed = false;
    Variance length = add(space, OP_SUB, end, start);
    int64_t unit = gcd(length.modulus, divisor_of(step));
    Lanes key = lanes_binary(space, OP_CEIL_DIV, length.lanes, lanes_of_integer(unit));
    if (!length.modulus) key = lanes_binary(space, OP_MAX, key, lanes_of_integer(0));
    if (space->has_failed) return variance_cause(space, give_up(space, (Variance[]){start, end, step}, 3));
    return cause_either(space->arena, keyed_by(space, length, key), variance_cause(space, step));
}
