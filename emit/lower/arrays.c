// Whole-array statements become loops, and indices become offsets. Every view is contiguous.
#include "emit/emit.h"

#include "sema/ir/build.h"

// A thread's array stays in registers only if the loops over it are unrolled.
enum { MOST_UNROLLED_ELEMENTS = 256 };

static IrExpr *times_extents(Builder at, IrExpr *value, Shape shape, uint32_t first_axis) {
    for (uint32_t axis = first_axis; axis < shape.rank; axis++)
        value = build_unchecked(at, OP_MUL, value, build_copy(at, shape.extents[axis]));
    return value;
}

// Evaluates the place, and names its elements as one row.
static IrVar *flat_view(Builder at, const char *name, IrExpr *place, bool is_written) {
    IrExpr *length = build_extent(at, "length", times_extents(at, build_int(at, 1), place->shape, 0));
    IrVar *view = build_let(at, name, place);
    view->shape = shape_join(at.kernel->arena, (Shape){1, &length}, (Shape){0});
    view->is_temporary = true;
    view->is_writable = is_written;
    return view;
}

// Gives each element of `target` that of `source`, or else the value `filler`.
static void for_each_element(Builder at, bool is_split, IrVar *target, IrVar *source, IrExpr *filler) {
    IrExpr *length = build_copy(at, target->shape.extents[0]);
    IrStmt *loop = build_stmt(at, is_split ? IR_SPLIT : IR_FOR,
                              OPERANDS(build_int(at, 0), length, is_split ? NULL : build_int(at, 1)));
    loop->group.kind = GROUP_BLOCK;
    loop->member.kind = GROUP_THREAD;
    if (!is_split && length->constant.integer <= MOST_UNROLLED_ELEMENTS) loop->unroll = UNROLL_FULLY;
    IrVar *counter = build_var(at, VAR_VALUE, "element", TYPE(INT));
    VEC_PUSH(at.kernel->arena, loop->counters, counter);
    at.block = &loop->body;
    IrExpr *value =
        source ? build_load(at, build_element(at, build_use(at, source), build_use(at, counter))) : filler;
    build_stmt(at, IR_STORE,
               OPERANDS(build_element(at, build_use(at, target), build_use(at, counter)), value));
}

static void lower_copy(Builder at, IrExpr *to, IrExpr *from) {
    IrVar *target = flat_view(at, "target", to, true), *source = flat_view(at, "source", from, false);
    if (target->root == source->root) {
        IrVar *buffer = build_temporary(at, "buffer", source->type, source->shape);
        for_each_element(at, false, buffer, source, NULL);
        source = buffer;
    }
    for_each_element(at, false, target, source, NULL);
}

static void build_block_barrier(Builder at) {
    build_stmt(at, IR_EVALUATE,
               OPERANDS(build_intrinsic(at, INTRINSIC_SYNC, (Group){.kind = GROUP_BLOCK}, NULL, NULL)));
}

static void lower_shared_fill(Builder at, IrStmt *declare) {
    IrVar *array = declare->var;
    IrExpr *filler =
        build_leaf(at, "filler", build_conversion(at, OP_REINTERPRET, array->type, stmt_operand(declare, 0)));
    declare->operands.count = 0;
    VEC_PUSH(at.kernel->arena, *at.block, declare);
    if (declare->can_repeat) build_block_barrier(at);
    if (array->shape.rank) {
        for_each_element(at, true, flat_view(at, "target", build_use(at, array), true), NULL, filler);
    } else {
        IrExpr *is_first =
            build_binary(at, OP_EQ, build_rank(at, (Group){.kind = GROUP_BLOCK}), build_int(at, 0));
        Builder inside = at;
        inside.block = &build_stmt(at, IR_IF, OPERANDS(is_first))->body;
        build_stmt(inside, IR_STORE, OPERANDS(build_use(at, array), filler));
    }
    build_block_barrier(at);
}

static void lower_array_stmt(void *context, IrStmt *stmt, IrBlock *out) {
    Builder at = {.kernel = context, .block = out, .span = stmt->span};
    if (stmt->kind == IR_COPY) {
        lower_copy(at, stmt_operand(stmt, 0), stmt_operand(stmt, 1));
    } else if (stmt->kind == IR_FILL) {
        IrVar *target = flat_view(at, "target", stmt_operand(stmt, 0), true);
        for_each_element(at, false, target, NULL, build_leaf(at, "filler", stmt_operand(stmt, 1)));
    } else if (stmt_fills_shared(stmt)) {
        lower_shared_fill(at, stmt);
    } else {
        VEC_PUSH(at.kernel->arena, *out, stmt);
    }
}

void lower_arrays(IrKernel *kernel) {
    ir_rewrite(&kernel->function.body, lower_array_stmt, kernel);
}

// Where a place starts, counted in steps along its own first axis, or in elements if it has none.
static IrExpr *position_of(Builder at, const IrExpr *place) {
    if (place->kind == IR_PLACE) return build_int(at, 0);
    IrExpr *position =
        build_unchecked(at, OP_ADD, position_of(at, ir_operand(place, 0)), ir_operand(place, 1));
    if (place->kind == IR_SLICE || !place->shape.rank || ir_is_integer(position, 0)) return position;
    return build_unchecked(at, OP_MUL, position, build_copy(at, place->shape.extents[0]));
}

static void lower_address(IrKernel *kernel, IrExpr *place) {
    if (place->kind != IR_ELEMENT && place->kind != IR_SLICE) return;
    Builder at = {.kernel = kernel, .span = place->span};
    IrExpr *offset = times_extents(at, position_of(at, place), place->shape, 1);
    place->operands.items[0] = build_use(at, place->var);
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
