// Ranks, indices and sizes of groups and split loops, as arithmetic on the hardware's ids. The launcher
// limits a grid's threads, so arithmetic on ids alone cannot overflow.
#include "sema/ir/build.h"

static bool is_flat(Builder at, IdKind id, int axis) {
    const IrKernel *kernel = at.kernel;
    if (id == ID_THREAD) return kernel->block_dim[axis] == 1;
    return (uint32_t)axis >= kernel->grid.count || ir_is_integer(kernel->grid.items[axis], 1);
}

static IrExpr *extent_along(Builder at, IdKind id, int axis) {
    return id == ID_THREAD ? build_int(at, at.kernel->block_dim[axis]) : build_id(at, ID_GRID_DIM, axis);
}

// A thread's place in its block, or a block's in the grid, with x fastest.
static IrExpr *linear_id(Builder at, IdKind id) {
    IrExpr *linear = NULL;
    for (int axis = 2; axis >= 0; axis--) {
        if (axis > 0 && is_flat(at, id, axis)) continue;
        IrExpr *own = build_id(at, id, axis);
        if (linear)
            own = build_unchecked(at, OP_ADD, build_unchecked(at, OP_MUL, linear, extent_along(at, id, axis)),
                                  own);
        linear = own;
    }
    return linear;
}

static IrExpr *by_constant(Builder at, Op op, IrExpr *value, int constant) {
    return build_unchecked(at, op, value, build_int(at, constant));
}

IrExpr *build_rank(Builder at, Group group) {
    IrExpr *in_block = linear_id(at, ID_THREAD);
    if (group.kind == GROUP_TILE)
        return by_constant(at, OP_REM, by_constant(at, OP_DIV, in_block, group.stride), group.size);
    if (group.kind == GROUP_BLOCK) return in_block;
    IrExpr *before = by_constant(at, OP_MUL, linear_id(at, ID_BLOCK), kernel_block_size(at.kernel));
    return build_unchecked(at, OP_ADD, before, in_block);
}

IrExpr *build_size(Builder at, Group group) {
    if (group.kind == GROUP_TILE) return build_int(at, group.size);
    if (at.kernel->launch.team_chunks) return build_id(at, ID_TEAM_SIZE, 0);
    int block_size = kernel_block_size(at.kernel);
    if (group.kind == GROUP_BLOCK) return build_int(at, block_size);
    return by_constant(at, OP_MUL, build_count(at, (Group){.kind = GROUP_BLOCK}), block_size);
}

IrExpr *build_index(Builder at, Group group) {
    if (group.kind == GROUP_BLOCK)
        return at.kernel->launch.team_chunks ? build_id(at, ID_TEAM_INDEX, 0) : linear_id(at, ID_BLOCK);
    IrExpr *run = by_constant(at, OP_DIV, linear_id(at, ID_THREAD), group.size * group.stride);
    if (group.stride == 1) return run;
    return build_unchecked(at, OP_ADD, by_constant(at, OP_MUL, run, group.stride),
                           by_constant(at, OP_REM, linear_id(at, ID_THREAD), group.stride));
}

IrExpr *build_count(Builder at, Group group) {
    if (group.kind == GROUP_TILE) return build_int(at, kernel_block_size(at.kernel) / group.size);
    if (at.kernel->launch.team_chunks) return build_id(at, ID_TEAM_COUNT, 0);
    IrExpr *count = build_id(at, ID_GRID_DIM, 0);
    for (int axis = 1; axis < 3; axis++)
        if (!is_flat(at, ID_BLOCK, axis))
            count = build_unchecked(at, OP_MUL, count, build_id(at, ID_GRID_DIM, axis));
    return count;
}

IrExpr *build_range_length(Builder at, IrExpr *start, IrExpr *end) {
    if (ir_is_integer(start, 0) && end->kind == IR_NAME && end->var->is_extent) return end;
    return build_binary(at, OP_SUB, build_binary(at, OP_MAX, end, start), start);
}

// If one range is empty the product is zero, even where the others' would overflow.
IrExpr *build_index_count(Builder at, IrExpr *const *lengths, uint32_t count) {
    IrExpr *product = lengths[0];
    for (uint32_t i = 1; i < count; i++) product = build_binary(at, OP_MUL, product, lengths[i]);
    for (uint32_t i = 2; i < count; i++)
        product = build_select(at, build_binary(at, OP_EQ, lengths[i], build_int(at, 0)), build_int(at, 0),
                               product);
    return product;
}

IrExpr *build_member(Builder at, Group group, Group member) {
    if (member.kind == GROUP_THREAD) return build_rank(at, group);
    IrExpr *index = build_index(at, member);
    if (member.kind == GROUP_BLOCK || group.kind == GROUP_BLOCK) return index;
    IrExpr *before =
        build_unchecked(at, OP_MUL, build_index(at, (Group){.kind = GROUP_BLOCK}), build_count(at, member));
    return build_unchecked(at, OP_ADD, before, index);
}

IrExpr *build_member_count(Builder at, Group group, Group member) {
    if (member.kind == GROUP_THREAD) return build_size(at, group);
    if (member.kind == GROUP_BLOCK || group.kind == GROUP_BLOCK) return build_count(at, member);
    return build_unchecked(at, OP_MUL, build_count(at, (Group){.kind = GROUP_BLOCK}),
                           build_count(at, member));
}

IrExpr *build_split_length(Builder at, const IrStmt *loop, uint32_t counter) {
    IrExpr *length =
        build_range_length(at, stmt_operand(loop, 2 * counter), stmt_operand(loop, 2 * counter + 1));
    length->is_checked &= !loop->has_small_count;
    return length;
}

IrExpr *build_split_count(Builder at, const IrStmt *loop, IrExpr *const *lengths) {
    IrExpr *count = build_index_count(at, lengths, loop->counters.count);
    if (loop->has_small_count) ir_clear_checks(count);
    return count;
}
