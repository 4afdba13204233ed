// Indices become offsets. Every view is contiguous.
#include "emit/emit.h"

#include "sema/ir/build.h"

static bool is_indexed(const IrExpr *place) {
    return place->kind == IR_ELEMENT || place->kind == IR_SLICE;
}

// Where a place starts, counted in steps along its own first axis, or in elements if it has none.
static IrExpr *position_of(Builder at, const IrExpr *place) {
    if (!is_indexed(place)) return build_int(at, 0);
    IrExpr *position = build_offset(at, OP_ADD, position_of(at, ir_operand(place, 0)), ir_operand(place, 1));
    if (place->kind == IR_SLICE || !place->shape.rank || ir_is_integer(position, 0)) return position;
    return build_offset(at, OP_MUL, position, build_copy(at, place->shape.extents[0]));
}

void lower_address(IrKernel *kernel, IrExpr *place) {
    if (place->kind == IR_FIELD) lower_address(kernel, ir_operand(place, 0));
    if (!is_indexed(place)) return;
    Builder at = {.kernel = kernel, .span = place->span};
    IrExpr *offset = build_times_extents(at, position_of(at, place), place->shape, 1), *base = place;
    while (is_indexed(base)) base = ir_operand(base, 0);
    lower_address(kernel, base);
    place->operands.items[0] = base;
    place->operands.items[1] = offset;
    place->kind = place->shape.rank ? IR_SLICE : IR_ELEMENT;
}

static void lower_addresses_in_expr(void *context, IrExpr *expr) {
    if (ir_is_place(expr)) return;
    VEC_EACH (operand, expr->operands) lower_address(context, *operand);
}

static void lower_addresses_in_stmt(void *context, IrStmt *stmt) {
    VEC_EACH (operand, stmt->operands) lower_address(context, *operand);
}

// An index is in range, and the launcher has bounded each array's size, so no offset overflows.
void lower_addresses(IrKernel *kernel) {
    ir_walk(
        &kernel->function.body,
        &(IrVisitor){.stmt = lower_addresses_in_stmt, .expr = lower_addresses_in_expr, .context = kernel});
}
