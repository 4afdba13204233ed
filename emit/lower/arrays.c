// Whole-array statements become loops. A copy uses the widest accesses that its addresses allow.
#include "emit/emit.h"

#include "sema/ir/build.h"

// Evaluates the place, and names its elements as one row.
static IrVar *flat_view(Builder at, const char *name, IrExpr *place, bool is_written) {
    IrExpr *length = build_extent(at, "length", build_times_extents(at, build_int(at, 1), place->shape, 0));
    IrVar *view = build_let(at, name, place);
    view->shape = shape_join(at.kernel->arena, (Shape){1, &length}, (Shape){0});
    view->is_temporary = true;
    view->is_writable = is_written;
    return view;
}

static int64_t length_of(const IrVar *view) {
    return view->shape.extents[0]->constant.integer;
}

static IrExpr *element_in(Builder at, IrVar *view, const IrStmt *loop) {
    return build_element(at, build_use(at, view), build_use(at, loop->counters.items[0]));
}

static void store_scalars(Builder at, IrExpr *element, IrExprs scalars) {
    for (uint32_t i = 0; i < scalars.count; i++)
        build_stmt(at, IR_STORE,
                   OPERANDS(build_scalar_place(at, build_copy(at, element), (int)i),
                            build_copy(at, scalars.items[i])));
}

static void copy_elements(Builder at, IrVar *target, IrVar *source, int64_t first) {
    if (first == length_of(target)) return;
    IrStmt *loop = build_element_loop(at, length_of(target), 1);
    loop->operands.items[0] = build_int(at, first);
    at.block = &loop->body;
    IrExprs scalars = {0};
    for (int i = 0; i < source->type->scalar_count; i++) {
        IrExpr *value = build_load(at, build_scalar_place(at, element_in(at, source, loop), i));
        VEC_PUSH(at.kernel->arena, scalars,
                 type_is_scalar(source->type) ? value : build_leaf(at, "part", value));
    }
    store_scalars(at, element_in(at, target, loop), scalars);
}

static bool is_local(const IrVar *view) {
    return view->root->space == SPACE_LOCAL;
}

static void copy_chunks(Builder at, IrVar *target, IrVar *source, int bytes) {
    int64_t elements = bytes / target->type->bytes, whole = length_of(target) / elements * elements;
    IrStmt *loop = build_element_loop(at, whole, elements);
    Builder inside = at;
    inside.block = &loop->body;
    IrExpr *from = element_in(inside, source, loop);
    if (!is_local(target) && !is_local(source)) {
        Shape shape = build_row_shape(at, elements);
        IrExpr *chunk = build_nth_element(
            inside, build_use(inside, build_temporary(inside, "chunk", source->type, shape)), 0);
        build_move(inside, chunk, from, bytes);
        from = build_copy(inside, chunk);
    }
    build_move(inside, element_in(inside, target, loop), from, bytes);
    copy_elements(at, target, source, whole);
}

// Any byte but zero in a caller's buffer is `true`, so bools are not copied as bytes.
static bool can_move(const IrVar *target, const IrVar *source, int bytes) {
    const Type *type = target->type;
    return (!is_local(target) || !is_local(source)) && !source->root->table &&
           !type_contains(type, FAMILY_BOOL) && bytes % type->bytes == 0 &&
           bytes <= length_of(target) * type->bytes && (bytes > type->bytes || !type_is_scalar(type));
}

static bool is_known_aligned(Builder at, IrVar *view, int bytes) {
    return is_local(view) || bytes <= view->type->alignment || bytes <= known_alignment(build_use(at, view));
}

static void copy_widely(Builder at, IrVar *target, IrVar *source) {
    for (int bytes = WIDEST_ACCESS; bytes > 1; bytes /= 2) {
        if (!can_move(target, source, bytes)) continue;
        if (is_known_aligned(at, target, bytes) && is_known_aligned(at, source, bytes)) {
            copy_chunks(at, target, source, bytes);
            return;
        }
        IrExpr *is_aligned = build_is_aligned(at, build_use(at, is_local(source) ? target : source), bytes);
        if (!is_local(source) && !is_local(target))
            is_aligned = build_select(at, is_aligned, build_is_aligned(at, build_use(at, target), bytes),
                                      build_bool(at, false));
        IrStmt *branch = build_stmt(at, IR_IF, OPERANDS(is_aligned));
        at.block = &branch->body;
        copy_chunks(at, target, source, bytes);
        at.block = &branch->otherwise;
    }
    copy_elements(at, target, source, 0);
}

static void lower_copy(Builder at, IrExpr *to, IrExpr *from) {
    IrVar *target = flat_view(at, "target", to, true), *source = flat_view(at, "source", from, false);
    if (target->root == source->root) {
        IrVar *buffer = build_temporary(at, "buffer", source->type, source->shape);
        copy_widely(at, buffer, source);
        source = buffer;
    }
    copy_widely(at, target, source);
}

static void lower_fill(Builder at, const IrStmt *fill) {
    IrVar *target = flat_view(at, "target", stmt_operand(fill, 0), true);
    IrExpr *filler = build_leaf(at, "filler", stmt_operand(fill, 1));
    IrStmt *loop = build_element_loop(at, length_of(target), 1);
    at.block = &loop->body;
    build_stmt(at, IR_STORE, OPERANDS(element_in(at, target, loop), filler));
}

static void lower_shared_fill(Builder at, IrStmt *declare) {
    const Group block = {.kind = GROUP_BLOCK};
    IrVar *array = declare->var;
    IrExprs fillers = declare->operands;
    VEC_EACH (filler, fillers)
        *filler = build_leaf(at, "filler",
                             array->type == TYPE(COUNTER)
                                 ? build_conversion(at, OP_REINTERPRET, array->type, *filler)
                                 : *filler);
    declare->operands = (IrExprs){0};
    VEC_PUSH(at.kernel->arena, *at.block, declare);
    if (declare->can_repeat) build_barrier(at, block);
    Builder inside = at;
    if (array->shape.rank) {
        IrVar *target = flat_view(at, "target", build_use(at, array), true);
        IrStmt *loop = build_block_loop(at, "element", build_copy(at, target->shape.extents[0]));
        inside.block = &loop->body;
        store_scalars(inside, element_in(inside, target, loop), fillers);
    } else {
        inside.block =
            &build_stmt(at, IR_IF, OPERANDS(build_binary(at, OP_EQ, build_rank(at, block), build_int(at, 0))))
                 ->body;
        store_scalars(inside, build_use(at, array), fillers);
    }
    build_barrier(at, block);
}

static void lower_array_stmt(void *context, IrStmt *stmt, IrBlock *out) {
    Builder at = {.kernel = context, .block = out, .span = stmt->span};
    if (stmt->kind == IR_COPY && !stmt->bytes) {
        lower_copy(at, stmt_operand(stmt, 0), stmt_operand(stmt, 1));
    } else if (stmt->kind == IR_FILL) {
        lower_fill(at, stmt);
    } else if (stmt_fills_shared(stmt)) {
        lower_shared_fill(at, stmt);
    } else {
        VEC_PUSH(at.kernel->arena, *out, stmt);
    }
}

void lower_arrays(IrKernel *kernel) {
    ir_rewrite(&kernel->function.body, lower_array_stmt, kernel);
}
