// Changes to a kernel's blocks: their size, where the language leaves that open, and their shared memory.
#include "emit/opt/opt.h"

#include "base/limits.h"

// What every GPU gives a block without being asked.
enum { PORTABLE_SHARED_BYTES = 48 << 10 };

typedef struct {
    int ids, first_rank_tests;
    bool depends_on_size;
} Uses;

// A reduction that the hardware does for a warp can be rebuilt for any size. Of an `int` sum, a scan or a
// broadcast, the prover knows bounds that follow from the size.
static bool is_rebuildable(const IrExpr *expr) {
    if (expr->intrinsic != INTRINSIC_REDUCE || expr->type == TYPE(BOOL) || type_is_half(expr->type))
        return false;
    return expr->op == OP_MIN || expr->op == OP_MAX || (expr->op == OP_ADD && expr->type != TYPE(INT));
}

static void note_expr(void *context, IrExpr *expr) {
    Uses *uses = context;
    uses->ids += expr->kind == IR_ID;
    if (expr->kind == IR_PURE && (expr->op == OP_EQ || expr->op == OP_NE))
        uses->first_rank_tests += ir_operand(expr, 0)->kind == IR_ID && ir_is_integer(ir_operand(expr, 1), 0);
    if (expr->kind != IR_INTRINSIC) return;
    bool is_for_any_size =
        expr->group.kind == GROUP_BLOCK && (expr->intrinsic == INTRINSIC_SYNC || is_rebuildable(expr));
    uses->depends_on_size |= expr->is_unsafe || (ir_is_collective(expr) && !is_for_any_size);
}

static void note_stmt(void *context, IrStmt *stmt) {
    ((Uses *)context)->depends_on_size |=
        (stmt->kind == IR_DECLARE && stmt->var->space == SPACE_SHARED) ||
        (stmt->kind == IR_SPLIT && (stmt->group.kind == GROUP_TILE || stmt->member.kind == GROUP_TILE));
}

bool block_can_change(const IrKernel *kernel) {
    if (kernel->has_block_clause || kernel->grid.count || kernel->blocks_per_sm || kernel->names_block_size ||
        !kernel->launch.has_grid_loops)
        return false;
    Uses uses = {0};
    ir_walk(&kernel->function.body, &(IrVisitor){.stmt = note_stmt, .expr = note_expr, .context = &uses});
    return !uses.depends_on_size && uses.ids == uses.first_rank_tests;
}

// The runtime's team operations take the block as it is at run time.
static void rebuild_collective(void *context, IrExpr *expr) {
    if (!ir_is_collective(expr)) return;
    if (expr->intrinsic == INTRINSIC_SYNC) {
        *expr =
            *build_runtime_call((Builder){.kernel = context, .span = expr->span}, "team_sync", NULL, NULL);
    } else {
        expr->function = NULL;
        expr->operands.count = 1;
    }
}

// The only shared memory so far is the prelude's. The teams' reductions find theirs at offset 0.
static void set_block_size(IrKernel *kernel, int threads) {
    IrLaunch *launch = &kernel->launch;
    bool has_reductions = launch->fixed_shared.count;
    launch->fixed_shared.count = launch->fixed_shared_bytes = 0;
    if (has_reductions) add_shared_array(kernel, "partial", TYPE(U64), LIMIT_BLOCK_THREADS / WARP_SIZE);
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = rebuild_collective, .context = kernel});
    kernel->block_dim[0] = threads;
}

void resize_block(IrKernel *kernel, int threads) {
    VEC_EACH (work, kernel->launch.work)
        if (work->members_per_block > 1) work->members_per_block = threads;
    set_block_size(kernel, threads);
    // Left to itself, nvcc spills registers to make room for more such blocks.
    kernel->blocks_per_sm = LIMIT_BLOCK_THREADS / threads;
}

void form_teams(IrKernel *kernel, IrExpr *chunks, int ahead) {
    set_block_size(kernel, LIMIT_BLOCK_THREADS);
    kernel->launch.team_chunks = chunks;
    kernel->launch.team_ahead = ahead;
}

int spare_shared_bytes(const IrKernel *kernel) {
    if (kernel->launch.sized_shared.count || kernel->launch.is_cooperative) return 0;
    int most =
        kernel->blocks_per_sm > 2 ? 2 * PORTABLE_SHARED_BYTES / kernel->blocks_per_sm : PORTABLE_SHARED_BYTES;
    return most - SHARED_ALIGNMENT - (int)kernel->launch.fixed_shared_bytes;
}

IrVar *add_shared_array(IrKernel *kernel, const char *name, const Type *type, int count) {
    IrBlock body = {0};
    Builder at = {.kernel = kernel, .block = &body, .span = kernel->function.span};
    IrVar *var = build_declare(at, name, SPACE_SHARED, type, build_row_shape(at, count), NULL)->var;
    VEC_EACH (stmt, kernel->function.body) VEC_PUSH(kernel->arena, body, *stmt);
    kernel->function.body = body;
    IrLaunch *launch = &kernel->launch;
    uint32_t offset =
        (launch->fixed_shared_bytes + SHARED_ALIGNMENT - 1) / SHARED_ALIGNMENT * SHARED_ALIGNMENT;
    VEC_PUSH(kernel->arena, launch->fixed_shared,
             (IrArray){.var = var, .shape = var->shape, .offset = offset});
    launch->fixed_shared_bytes = offset + (uint32_t)(count * type->bytes);
    return var;
}
