// The tiles of a warp take turns at a shuffle that names only one of them. Where the whole warp is known to
// be there, a tile's reduction shuffles with the full mask, and all of its tiles reduce at once.
#include "emit/opt/opt.h"

#include "sema/ir/uniformity.h"

enum { MOST_COPIED_STATEMENTS = 200 };

static const Group warp = {GROUP_TILE, WARP_SIZE, 1};

static bool is_partial_reduction(const IrExpr *expr) {
    return ir_is_intrinsic(expr, INTRINSIC_REDUCE) && !expr->function && expr->group.kind == GROUP_TILE &&
           expr->group.size < WARP_SIZE;
}

typedef struct {
    int statements;
    bool has_reduction, cannot_be_copied;
} Contents;

static void note_stmt(void *context, IrStmt *stmt) {
    Contents *contents = context;
    contents->statements++;
    contents->cannot_be_copied |= stmt->kind == IR_DECLARE && stmt->var->space == SPACE_SHARED;
}

static void note_expr(void *context, IrExpr *expr) {
    Contents *contents = context;
    contents->has_reduction |= is_partial_reduction(expr);
    contents->cannot_be_copied |= expr->is_unsafe && expr->kind == IR_INTRINSIC;
}

static Contents contents_of(const IrBlock *block) {
    Contents contents = {0};
    ir_walk(block, &(IrVisitor){.stmt = note_stmt, .expr = note_expr, .context = &contents});
    return contents;
}

static void add_part(Builder at, const IrStmt *loop, IrExpr *const *range, IrExpr *offset) {
    IrStmt *part = build_for(at, "number", range[0], range[1], range[2]);
    part->is_checked = true;
    part->unroll = loop->unroll;
    at.block = &part->body;
    Cloner cloner = {.kernel = at.kernel};
    IrExpr *index = build_unchecked(at, OP_ADD, build_use(at, part->counters.items[0]), offset);
    clone_rename(&cloner, loop->counters.items[0], build_let(at, loop->counters.items[0]->name, index));
    clone_block(&cloner, &loop->body, at.block);
}

// Each tile keeps its indices. The first loop has those for which all tiles of the warp have one.
static void part_at_last_warp(Builder at, const IrStmt *loop) {
    IrExpr *start = build_leaf(at, "start", stmt_operand(loop, 0)),
           *end = build_leaf(at, "end", stmt_operand(loop, 1));
    IrExpr *length = build_leaf(at, "length", build_range_length(at, start, end)),
           *tiles = build_int(at, WARP_SIZE / loop->member.size);
    IrExpr *count = build_leaf(at, "tiles", build_member_count(at, loop->group, loop->member));
    IrExpr *first =
        build_leaf(at, "first", build_unchecked(at, OP_MUL, build_member(at, loop->group, warp), tiles));
    IrExpr *own = build_leaf(at, "own", build_unchecked(at, OP_REM, build_index(at, loop->member), tiles));
    IrExpr *whole = build_leaf(
        at, "whole", build_unchecked(at, OP_SUB, length, build_unchecked(at, OP_REM, length, tiles)));
    IrExpr *has_rest = build_select(
        at, build_binary(at, OP_LT, own, build_unchecked(at, OP_SUB, length, whole)),
        build_binary(at, OP_EQ, build_unchecked(at, OP_REM, whole, count), first), build_bool(at, false));
    add_part(at, loop, OPERANDS(first, whole, count), build_unchecked(at, OP_ADD, start, own));
    add_part(
        at, loop,
        OPERANDS(build_select(at, has_rest, build_unchecked(at, OP_ADD, whole, own), length), length, count),
        start);
}

static void part_tile_loop(void *context, IrStmt *stmt, IrBlock *out) {
    Builder at = {.kernel = context, .block = out, .span = stmt->span};
    bool is_of_tiles = stmt->kind == IR_SPLIT && stmt->counters.count == 1 &&
                       stmt->member.kind == GROUP_TILE && stmt->member.size < WARP_SIZE &&
                       stmt->member.stride == 1;
    Contents contents = is_of_tiles ? contents_of(&stmt->body) : (Contents){0};
    if (contents.has_reduction && !contents.cannot_be_copied &&
        contents.statements <= MOST_COPIED_STATEMENTS) {
        part_at_last_warp(at, stmt);
    } else {
        VEC_PUSH(at.kernel->arena, *out, stmt);
    }
}

typedef struct {
    const Uniformity *uniformity;
    Spread lanes;
    Diagnostics *remarks;
} Marker;

static void mark_reduction(void *context, IrStmt *stmt) {
    const Marker *marker = context;
    IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
    if (!last || !is_partial_reduction(last) ||
        cause_spread(marker->uniformity[stmt->id].control) & marker->lanes)
        return;
    last->has_whole_warp = true;
    diagnostic_remark(marker->remarks, CODE_OPTIMISATION, last->span,
                      "all tiles of a warp do this reduction at once");
}

void find_whole_warps(IrKernel *kernel, Diagnostics *remarks) {
    if (kernel_block_size(kernel) % WARP_SIZE || !contents_of(&kernel->function.body).has_reduction ||
        may_spin(kernel))
        return;
    ir_rewrite(&kernel->function.body, part_tile_loop, kernel);
    Arena scratch = {0};
    Marker marker = {analyse_uniformity(&scratch, kernel), group_spread(kernel, warp), remarks};
    ir_walk(&kernel->function.body, &(IrVisitor){.stmt = mark_reduction, .context = &marker});
    arena_release(&scratch);
}
