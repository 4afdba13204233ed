// Questions about single IR nodes.
#include "sema/ir/ir.h"

bool loop_is_endless(const IrStmt *loop) {
    return loop->kind == IR_WHILE && ir_is_integer(stmt_operand(loop, 0), true);
}

bool ir_is_place(const IrExpr *expr) {
    if (expr->kind == IR_SEQUENCE) return ir_is_place(ir_operand(expr, 0));
    return expr->kind >= IR_PLACE && expr->kind <= IR_FIELD;
}

bool ir_is_intrinsic(const IrExpr *expr, Intrinsic intrinsic) {
    return expr->kind == IR_INTRINSIC && expr->intrinsic == intrinsic;
}

bool ir_is_collective(const IrExpr *expr) {
    return expr->kind == IR_INTRINSIC && ir_intrinsics[expr->intrinsic].groups;
}

bool ir_is_barrier(const IrExpr *expr, GroupKind kind) {
    return ir_is_collective(expr) && expr->group.kind >= kind;
}

bool ir_is_integer(const IrExpr *expr, int64_t value) {
    return expr->kind == IR_CONST && !type_is(expr->type, FAMILY_FLOAT) &&
           constant_widen(expr->type, expr->constant) == value;
}

bool ir_is_constant(const IrExpr *expr) {
    VEC_EACH (operand, expr->operands)
        if ((*operand)->kind != IR_CONST) return false;
    return expr->kind == IR_CONST || expr->kind == IR_TUPLE;
}

bool ir_is_leaf(const IrExpr *expr) {
    return expr->kind == IR_CONST || expr->kind == IR_NAME || expr->kind == IR_PLACE || expr->kind == IR_ID;
}

bool ir_has_effects(const IrExpr *expr) {
    if (expr->kind >= IR_CALL) return true;
    VEC_EACH (operand, expr->operands)
        if (ir_has_effects(*operand)) return true;
    return false;
}

bool ir_can_fault(const IrExpr *expr) {
    if (expr->is_checked) return true;
    VEC_EACH (operand, expr->operands)
        if (ir_can_fault(*operand)) return true;
    return false;
}

bool ir_is_stable(const IrExpr *expr) {
    VEC_EACH (operand, expr->operands)
        if (!ir_is_stable(*operand)) return false;
    return !expr->is_checked && expr->kind != IR_LOAD && expr->kind < IR_CALL;
}

static bool same_head(const IrExpr *a, const IrExpr *b) {
    switch (a->kind) {
    case IR_CONST: return a->constant.integer == b->constant.integer;
    case IR_NAME:
    case IR_PLACE: return a->var == b->var;
    case IR_ID: return a->id == b->id && a->axis == b->axis;
    case IR_PURE: return a->op == b->op;
    case IR_CHECK: return a->check == b->check;
    case IR_FIELD: return a->field == b->field;
    case IR_TUPLE:
    case IR_SELECT:
    case IR_LOAD:
    case IR_ELEMENT: return true;
    case IR_SLICE: return ir_equal(a->shape.extents[0], b->shape.extents[0]);
    case IR_CALL:
    case IR_INTRINSIC:
    case IR_SEQUENCE: return false;
    }
    UNREACHABLE();
}

bool ir_equal(const IrExpr *a, const IrExpr *b) {
    if (a->kind != b->kind || a->type != b->type || !same_head(a, b)) return false;
    for (uint32_t i = 0; i < a->operands.count; i++)
        if (!ir_equal(ir_operand(a, i), ir_operand(b, i))) return false;
    return true;
}

const IrExpr *ir_origin(const IrExpr *expr) {
    while (expr->kind == IR_NAME && expr->var->value && ir_is_leaf(expr->var->value)) expr = expr->var->value;
    return expr;
}

int64_t shape_constant_size(Shape shape) {
    const Wide most = (Wide)1 << 62;
    Wide size = 1;
    for (uint32_t i = 0; i < shape.rank; i++) {
        if (shape.extents[i]->kind != IR_CONST) return -1;
        size *= shape.extents[i]->constant.integer;
        if (size > most) size = most;
    }
    return (int64_t)size;
}

Shape shape_join(Arena *arena, Shape outer, Shape inner) {
    Shape shape = {outer.rank + inner.rank, NEW_ARRAY(arena, IrExpr *, outer.rank + inner.rank)};
    for (uint32_t axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = axis < outer.rank ? outer.extents[axis] : inner.extents[axis - outer.rank];
    return shape;
}
