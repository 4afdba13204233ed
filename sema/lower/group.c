// Ids, tile shapes, and the members of groups that are not calls.
#include "sema/lower/lower.h"

#include <string.h>

static bool is_power_of_two(int64_t value) {
    return value > 0 && (value & (value - 1)) == 0;
}

Operand lower_tile(Lowerer *lowerer, AstExprs args, Span span) {
    static const char *const roles[] = {"a tile's size", "a tile's stride"};
    int64_t shape[] = {1, 1};
    for (uint32_t i = 0; i < args.count && i < COUNT_OF(shape); i++) {
        if (!coerce_constant(lowerer, lower_expr(lowerer, args.items[i], TYPE(INT)), roles[i], &shape[i]))
            return failure(lowerer);
        if (!is_power_of_two(shape[i]) || shape[i] > WARP_SIZE) {
            report(lowerer, CODE_TILE_SHAPE, args.items[i]->span, "%s must be 1, 2, 4, 8, 16 or 32, not %lld",
                   roles[i], (long long)shape[i]);
            return failure(lowerer);
        }
    }
    Group tile = {GROUP_TILE, (int)shape[0], (int)shape[1]};
    if (tile.size * tile.stride <= WARP_SIZE) return group_operand(tile, span);
    Diagnostic *error = report(lowerer, CODE_TILE_SHAPE, span,
                               "%d threads at a stride of %d do not fit in a warp", tile.size, tile.stride);
    diagnostic_help(error, "size times stride may be at most 32: here, a stride of up to %d",
                    WARP_SIZE / tile.size);
    return failure(lowerer);
}

bool check_group(Lowerer *lowerer, Group group, Span span) {
    Unit *unit = &lowerer->unit;
    if (!unit->knows_block) {
        if (!unit->is_probe) report(lowerer, CODE_TYPE, span, "this has a value only inside a kernel's body");
        failure(lowerer);
        return false;
    }
    int threads = kernel_block_size(unit->kernel), run = group.size * group.stride;
    if (group.kind != GROUP_TILE || threads % run == 0) return true;
    if (!unit->has_reported_tile) {
        Diagnostic *error = report(lowerer, CODE_TILE_SHAPE, span,
                                   "a block of %d threads does not divide into whole %ss of %d lanes",
                                   threads, run == WARP_SIZE ? "warp" : "run", run);
        diagnostic_help(
            error,
            "make the block's size a multiple of %d, or use a tile whose size times stride is at most %d",
            run, threads & -threads);
    }
    unit->has_reported_tile = true;
    failure(lowerer);
    return false;
}

static bool check_has_grid(Lowerer *lowerer, Span span) {
    Unit *unit = &lowerer->unit;
    if (unit->kernel->grid.count) return true;
    if (!unit->has_reported_launch) {
        Diagnostic *error =
            report(lowerer, CODE_LAUNCH, span, "`%s` needs a `grid` clause, and kernel `%s` has none",
                   span_quote(lowerer->arena, span), unit->kernel->function.name);
        diagnostic_note(error, unit->kernel->function.span,
                        "nothing says how many blocks to start, so part of the data could be missed");
        diagnostic_help(
            error, "add a clause such as `grid(ceil_div(n, %d))`, or loop with `for i in grid.threads(n)`",
            unit->kernel->block_dim[0]);
    }
    unit->has_reported_launch = true;
    return false;
}

static IrExpr *build_axis(Builder at, Axes axes, int axis) {
    IrExpr *block_dim = build_int(at, at.kernel->block_dim[axis]);
    switch (axes) {
    case AXES_THREAD_ID: return build_id(at, ID_THREAD, axis);
    case AXES_BLOCK_ID: return build_id(at, ID_BLOCK, axis);
    case AXES_BLOCK_DIM: return block_dim;
    case AXES_GRID_DIM: return build_id(at, ID_GRID_DIM, axis);
    case AXES_GLOBAL_DIM: return build_unchecked(at, OP_MUL, build_id(at, ID_GRID_DIM, axis), block_dim);
    case AXES_GLOBAL_ID:
        return build_unchecked(at, OP_ADD,
                               build_unchecked(at, OP_MUL, build_id(at, ID_BLOCK, axis), block_dim),
                               build_id(at, ID_THREAD, axis));
    }
    UNREACHABLE();
}

Operand lower_axis(Lowerer *lowerer, Axes axes, const AstExpr *member) {
    const char *name = member->member.text;
    if (name[0] < 'x' || name[0] > 'z' || name[1]) {
        report(lowerer, CODE_NAME, member->member.span, "`%s` is not an axis; they are `x`, `y` and `z`",
               name);
        return failure(lowerer);
    }
    if (!check_group(lowerer, (Group){.kind = GROUP_BLOCK}, member->span)) return failure(lowerer);
    if ((axes == AXES_BLOCK_ID || axes == AXES_GLOBAL_ID) && !check_has_grid(lowerer, member->span))
        return failure(lowerer);
    lowerer->unit.kernel->names_block_size = true;
    return operand_of(build_axis(builder_at(lowerer, member->span), axes, name[0] - 'x'), member->span);
}

Operand lower_lane_id(Lowerer *lowerer, const Call *use) {
    if (!check_group(lowerer, (Group){.kind = GROUP_BLOCK}, use->span)) return failure(lowerer);
    return operand_of(build_rank(builder_at(lowerer, use->span), (Group){GROUP_TILE, WARP_SIZE, 1}),
                      use->span);
}

// The lanes of the tile at lane 0, moved up to this tile's first lane.
static IrExpr *build_mask(Builder at, Group tile) {
    uint32_t lanes = 0;
    for (int rank = 0; rank < tile.size; rank++) lanes |= 1U << (rank * tile.stride);
    IrExpr *first = build_binary(at, OP_BIT_AND, build_rank(at, (Group){.kind = GROUP_BLOCK}),
                                 build_int(at, (WARP_SIZE - 1) & ~((tile.size - 1) * tile.stride)));
    return build_unchecked(at, OP_SHL, build_constant(at, TYPE(U32), (Constant){.integer = lanes}), first);
}

Operand lower_group_member(Lowerer *lowerer, Group group, const AstExpr *member) {
    static const struct {
        const char *name;
        IrExpr *(*build)(Builder, Group);
        GroupKind groups, needs_grid;
    } members[] = {
        {"size", build_size, GROUP_GRID | IN_BLOCK_OR_TILE, 0},
        {"rank", build_rank, GROUP_GRID | IN_BLOCK_OR_TILE, GROUP_GRID},
        {"index", build_index, IN_BLOCK_OR_TILE, GROUP_BLOCK},
        {"count", build_count, IN_BLOCK_OR_TILE, 0},
        {"mask", build_mask, GROUP_TILE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (strcmp(members[i].name, member->member.text) != 0 || !(members[i].groups & group.kind)) continue;
        bool is_known_anywhere = group.kind == GROUP_TILE && members[i].build == build_size;
        if (!is_known_anywhere && !check_group(lowerer, group, member->span)) return failure(lowerer);
        if (members[i].needs_grid & group.kind && !check_has_grid(lowerer, member->span))
            return failure(lowerer);
        lowerer->unit.kernel->names_block_size |=
            members[i].build != build_rank && !member->span.source->is_prelude;
        return operand_of(members[i].build(builder_at(lowerer, member->span), group), member->span);
    }
    Diagnostic *error = report(lowerer, CODE_NAME, member->member.span, "a %s has no value `%s`",
                               group_noun(group), member->member.text);
    diagnostic_help(error, "it has `size`%s; its methods are called with parentheses",
                    group.kind == GROUP_GRID    ? " and `rank`"
                    : group.kind == GROUP_BLOCK ? ", `rank`, `index` and `count`"
                                                : ", `rank`, `index`, `count` and `mask`");
    return failure(lowerer);
}
