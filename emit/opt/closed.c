// Expressions of a loop's body, rewritten so that they can be evaluated outside it.
#include "emit/opt/opt.h"

enum { MOST_CLOSED_NODES = 100 };

typedef struct {
    Survey *survey;
    bool may_read_variables;
    int budget;
} Closer;

static IrExpr *close_expr(Closer *closer, const IrExpr *expr);

static bool can_be_read(const Closer *closer, const IrVar *root) {
    if (root->space == SPACE_GLOBAL) return !root->is_writable;
    return closer->may_read_variables && ir_is_scalar_variable(root);
}

static bool has_outer_shape(const Closer *closer, Shape shape) {
    for (uint32_t axis = 0; axis < shape.rank; axis++)
        if (shape.extents[axis]->kind == IR_NAME && is_inner(closer->survey, shape.extents[axis]->var))
            return false;
    return true;
}

// A view may have other names for its extents than the place that it stands for, so shapes come from that.
static IrExpr *close_place(Closer *closer, const IrExpr *place) {
    Builder at = {.kernel = closer->survey->kernel, .span = place->span};
    IrExpr *outer = close_expr(closer, ir_operand(place, 0));
    if (!outer || place->kind == IR_FIELD) return outer ? build_field(at, outer, place->field) : NULL;
    IrExpr *index = close_expr(closer, ir_operand(place, 1));
    if (!index || !outer->shape.rank) return NULL;
    if (place->kind == IR_ELEMENT) return build_element(at, outer, index);
    IrExpr *slice = build_slice(at, outer, index, place->shape.extents[0]);
    return has_outer_shape(closer, slice->shape) ? slice : NULL;
}

static IrExpr *close_expr(Closer *closer, const IrExpr *expr) {
    if (closer->budget-- <= 0 || expr->kind >= IR_CALL) return NULL;
    if (expr->kind == IR_LOAD && !can_be_read(closer, ir_operand(expr, 0)->var->root)) return NULL;
    if ((expr->kind == IR_NAME || expr->kind == IR_PLACE) && is_inner(closer->survey, expr->var))
        return expr->var->value ? close_expr(closer, expr->var->value) : NULL;
    if (ir_is_place(expr) && expr->kind != IR_PLACE) return close_place(closer, expr);
    Arena *arena = closer->survey->kernel->arena;
    IrExpr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->operands = (IrExprs){0};
    VEC_EACH (operand, expr->operands) {
        VEC_PUSH(arena, copy->operands, close_expr(closer, *operand));
        if (!VEC_LAST(copy->operands)) return NULL;
    }
    return copy;
}

IrExpr *closed_form(Survey *survey, const IrExpr *expr, bool may_read_variables) {
    return close_expr(&(Closer){survey, may_read_variables, MOST_CLOSED_NODES}, expr);
}

bool mentions(const IrExpr *expr, const IrVar *var) {
    VEC_EACH (operand, expr->operands)
        if (mentions(*operand, var)) return true;
    return (expr->kind == IR_NAME || expr->kind == IR_PLACE) && expr->var == var;
}

bool mentions_counter(const IrExpr *expr, const IrStmt *loop) {
    VEC_EACH (counter, loop->counters)
        if (mentions(expr, *counter)) return true;
    return false;
}

IrExpr *bare_index(IrExpr *index) {
    return index->kind == IR_CHECK && index->check == CHECK_INDEX ? ir_operand(index, 0) : index;
}

IrExpr *offset_from(Builder at, IrExpr *index, const IrVar *counter) {
    index = bare_index(index);
    if (index->kind == IR_NAME) return index->var == counter ? build_int(at, 0) : NULL;
    if (index->kind != IR_PURE || index->is_checked || (index->op != OP_ADD && index->op != OP_SUB))
        return NULL;
    bool is_swapped = index->op == OP_ADD && !mentions(ir_operand(index, 0), counter);
    IrExpr *inner = ir_operand(index, is_swapped), *rest = ir_operand(index, !is_swapped);
    IrExpr *offset = inner->kind == IR_CHECK ? NULL : offset_from(at, inner, counter);
    if (!offset || mentions(rest, counter) || !ir_is_stable(rest)) return NULL;
    return build_unchecked(at, index->op, offset, rest);
}
