// What is known of an address when compiling. Each function gives a power of two, up to the widest access.
#include "emit/emit.h"

enum { MOST_STEPS = 200 };

static int capped(int factor) {
    return factor < WIDEST_ACCESS ? factor : WIDEST_ACCESS;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int factor_of_number(int64_t number) {
    return 1 << __builtin_ctzll((uint64_t)number | WIDEST_ACCESS);
}

static int factor_of(const IrExpr *value, int *steps) {
    if (value->type != TYPE(INT) || (*steps)++ > MOST_STEPS) return 1;
    if (value->kind == IR_CONST) return factor_of_number(value->constant.integer);
    if (value->kind == IR_NAME) return value->var->value ? factor_of(value->var->value, steps) : 1;
    if (value->kind == IR_CHECK) return factor_of(ir_operand(value, 0), steps);
    if (value->kind != IR_PURE || (value->op != OP_ADD && value->op != OP_SUB && value->op != OP_MUL))
        return 1;
    int left = factor_of(ir_operand(value, 0), steps), right = factor_of(ir_operand(value, 1), steps);
    return value->op == OP_MUL ? capped(left * right) : least(left, right);
}

static int alignment_of(const IrExpr *place, int *steps) {
    int own = place->type->alignment;
    if (place->kind == IR_FIELD || (*steps)++ > MOST_STEPS) return own;
    if (place->kind == IR_PLACE) {
        const IrVar *var = place->var;
        if (var->kind == VAR_ALIAS) return var->value ? alignment_of(var->value, steps) : own;
        return var->space == SPACE_SHARED && var->shape.rank ? SHARED_ALIGNMENT : own;
    }
    const IrExpr *outer = ir_operand(place, 0);
    int offset = capped(factor_of_number(outer->type->bytes) * factor_of(ir_operand(place, 1), steps));
    for (uint32_t axis = 1; axis < outer->shape.rank; axis++)
        offset = capped(offset * factor_of(outer->shape.extents[axis], steps));
    return least(alignment_of(outer, steps), offset);
}

int known_alignment(const IrExpr *place) {
    return alignment_of(place, &(int){0});
}
