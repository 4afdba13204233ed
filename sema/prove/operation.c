// The pure operations as terms. An int is an exact integer, a fixed width wraps exactly, and a float is
// some number of which only this is known: the same operation on the same operands gives the same again.
#include "sema/prove/run.h"

const Term *term_of_constant(Terms *terms, const Type *type, Constant constant) {
    if (type_is(type, FAMILY_FLOAT) && type != TYPE(F64)) {
        Constant bits;
        op_fold(OP_REINTERPRET, type, type_unsigned(type->bytes), &constant, &bits);
        constant = bits;
    }
    return term_constant(terms, constant_widen(type, constant));
}

const Term *count_bits(Run *run, const Term *bits, Span span) {
    if (term_is_constant(bits))
        return term_constant(run->terms, __builtin_popcountll((uint64_t)bits->constant));
    Wide key[] = {OP_POPCOUNT, bits->range.high >> 32 ? 64 : 32, 0, 0};
    return term_apply(
        run->terms,
        shared_unknown(run, key, sizeof key, ROLE_OPAQUE, (Interval){0, key[1]}, "a count of bits", span),
        TERM_LIST(bits));
}

// A float sum or product may be fused with its neighbours, so the same one elsewhere may round otherwise.
static const Term *uninterpreted(Run *run, const IrExpr *expr, const Term *const *operands, Interval range) {
    const Type *from = ir_operand(expr, 0)->type;
    if (expr->op == OP_POPCOUNT && operands[0]->range.low >= 0)
        return count_bits(run, operands[0], expr->span);
    bool is_float = type_is(from, FAMILY_FLOAT) || type_is(expr->type, FAMILY_FLOAT),
         may_fuse = is_float && expr->op <= OP_MUL;
    uintptr_t key[] = {expr->op, from->id, expr->type->id, may_fuse ? (uintptr_t)expr : 0};
    const char *name = is_float
                           ? "arithmetic on floats"
                           : arena_format(run->terms->arena, "the result of `%s`", ir_ops[expr->op].name);
    Unknown *unknown = shared_unknown(run, key, sizeof key, ROLE_OPAQUE, range, name, expr->span);
    return as_type(run,
                   term_apply(run->terms, unknown,
                              (TermList){.items = (const Term **)operands, .count = expr->operands.count}),
                   expr->type);
}

typedef const Term *Division(Terms *terms, const Term *a, const Term *b);

// Rounds toward zero. The divisor is not negative.
static const Term *truncate(Terms *terms, Division *divide, const Term *a, const Term *b) {
    const Term *is_nonnegative = term_at_most(terms, term_constant(terms, 0), a);
    if (term_is(is_nonnegative, true)) return divide(terms, a, b);
    return term_choose(terms, is_nonnegative, divide(terms, a, b),
                       term_scale(terms, divide(terms, term_scale(terms, a, -1), b), -1));
}

static const Term *divide_by_nonnegative(Terms *terms, Op op, const Term *a, const Term *b) {
    if (op != OP_CEIL_DIV) return truncate(terms, op == OP_DIV ? term_divide : term_modulo, a, b);
    return term_offset(terms, term_divide(terms, term_offset(terms, a, -1), b), 1);
}

static const Term *divide(Terms *terms, Op op, const Term *a, const Term *b) {
    const Term *is_nonnegative = term_at_most(terms, term_constant(terms, 0), b);
    if (term_is(is_nonnegative, true)) return divide_by_nonnegative(terms, op, a, b);
    return term_choose(terms, is_nonnegative, divide_by_nonnegative(terms, op, a, b),
                       divide_by_nonnegative(terms, op, op == OP_REM ? a : term_scale(terms, a, -1),
                                             term_scale(terms, b, -1)));
}

static const Term *apply_to_conditions(Terms *terms, Op op, const Term *a, const Term *b) {
    if (op == OP_BIT_AND || op == OP_BIT_OR) return (op == OP_BIT_AND ? term_and : term_or)(terms, a, b);
    return op == OP_NOT ? term_not(terms, a) : term_choose(terms, a, term_not(terms, b), b);
}

// The result before wrapping, or null if the operation is not followed.
static const Term *exact_result(Terms *terms, Op op, const Term *const *operands) {
    const Term *a = operands[0], *b = operands[1];
    switch (op) {
    case OP_ADD: return term_add(terms, a, b);
    case OP_SUB: return term_subtract(terms, a, b);
    case OP_MUL: return term_multiply(terms, a, b);
    case OP_NEG: return term_scale(terms, a, -1);
    case OP_DIV:
    case OP_REM:
    case OP_CEIL_DIV: return divide(terms, op, a, b);
    case OP_SHL: return term_multiply(terms, a, term_power_of_two(terms, b));
    case OP_SHR: return term_divide(terms, a, term_power_of_two(terms, b));
    case OP_BIT_AND: return term_bit_and(terms, a, b);
    case OP_BIT_OR: return term_subtract(terms, term_add(terms, a, b), term_bit_and(terms, a, b));
    case OP_BIT_XOR: return term_bit_xor(terms, a, b);
    case OP_BIT_NOT: return term_subtract(terms, term_constant(terms, -1), a);
    case OP_EQ: return term_equal(terms, a, b);
    case OP_NE: return term_not(terms, term_equal(terms, a, b));
    case OP_LT: return term_less(terms, a, b);
    case OP_LE: return term_at_most(terms, a, b);
    case OP_GT: return term_less(terms, b, a);
    case OP_GE: return term_at_most(terms, b, a);
    case OP_MIN:
    case OP_MINIMUM: return term_minimum(terms, a, b);
    case OP_MAX:
    case OP_MAXIMUM: return term_maximum(terms, a, b);
    case OP_ABS:
        return term_maximum(terms, term_maximum(terms, a, term_constant(terms, 0)), term_scale(terms, a, -1));
    case OP_CLAMP: return term_minimum(terms, term_maximum(terms, a, b), operands[2]);
    case OP_CONVERT:
    case OP_REINTERPRET: return a;
    default: return NULL;
    }
}

// Reversing the bits of a small number is how an FFT orders its points, so that much is followed.
static const Term *reverse_few_bits(Terms *terms, const Term *a, const Type *type) {
    enum { FEW_BITS = 12 };
    int width = type->bytes * 8;
    if (a->range.low < 0 || a->range.high >> FEW_BITS) return NULL;
    const Term *reversed = term_constant(terms, 0), *two = term_constant(terms, 2);
    for (int bit = 0; a->range.high >> bit && bit < width; bit++)
        reversed = term_add_multiple(
            terms, reversed, (Wide)1 << (width - 1 - bit),
            term_modulo(terms, term_divide(terms, a, term_constant(terms, (Wide)1 << bit)), two));
    return reversed;
}

static const Term *has_valid_operands(Terms *terms, Op op, const Type *type, const Term *const *operands) {
    if (ir_ops[op].flags & OP_SHIFT)
        return term_within(terms, operands[1], (Interval){0, type->bytes * 8 - 1});
    if (op != OP_DIV && op != OP_REM && op != OP_CEIL_DIV) return term_constant(terms, true);
    return term_not(terms, term_equal(terms, operands[1], term_constant(terms, 0)));
}

static const Term *fold(Terms *terms, const IrExpr *expr, const Term *const *operands) {
    Constant constants[OP_MAX_ARITY], result;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        if (!term_is_constant(operands[i]) || !type_holds(ir_operand(expr, i)->type, operands[i]->constant))
            return NULL;
        constants[i] = constant_wrap(ir_operand(expr, i)->type, operands[i]->constant);
    }
    return op_fold(expr->op, ir_operand(expr, 0)->type, expr->type, constants, &result)
               ? term_of_constant(terms, expr->type, result)
               : NULL;
}

const Term *apply_operation(Run *run, const IrExpr *expr, const Term *const *operands,
                            const Term **is_defined) {
    Terms *terms = run->terms;
    const Type *from = ir_operand(expr, 0)->type, *to = expr->type;
    Op op = expr->op;
    Interval range =
        ir_ops[op].flags & OP_GIVES_INT ? (Interval){0, (Wide)from->bytes * 8} : interval_of_type(to);
    *is_defined = term_constant(terms, true);
    if (type_is(from, FAMILY_FLOAT) || type_is(to, FAMILY_FLOAT)) {
        if (expr->is_checked)
            *is_defined =
                as_type(run, opaque(run, (Interval){0, 1}, SPREAD_ALL, "a float", ir_operand(expr, 0)->span),
                        TYPE(BOOL));
        return uninterpreted(run, expr, operands, range);
    }
    const Term *result = fold(terms, expr, operands);
    if (result) return result;
    if (from == TYPE(BOOL) && op >= OP_BIT_AND && op <= OP_NOT)
        return apply_to_conditions(terms, op, operands[0], operands[1]);
    if (op == OP_CONVERT && to == TYPE(BOOL))
        return term_not(terms, term_equal(terms, operands[0], term_constant(terms, 0)));
    result = op == OP_REVERSE_BITS ? reverse_few_bits(terms, operands[0], from)
                                   : exact_result(terms, op, operands);
    if (!result) return uninterpreted(run, expr, operands, range);
    *is_defined = has_valid_operands(terms, op, from, operands);
    if (to != TYPE(INT) || !op_can_fault(op, from, to))
        return to == TYPE(INT) && op != OP_REINTERPRET && op != OP_REVERSE_BITS
                   ? result
                   : term_wrap(terms, result, to);
    *is_defined = term_and(terms, *is_defined, term_within(terms, result, range));
    return result;
}
