// Plans a kernel's launcher: the sizes of its buffers and shared arrays, its clauses and its grid. Values
// that the kernel computes from its parameters alone are rewritten for the host, `let` by `let`.
#include "sema/sema.h"

#include "base/limits.h"
#include "sema/ir/build.h"

typedef struct {
    IrKernel *kernel;
    IrLaunch *launch;
    Diagnostics *diagnostics;
    IrBlock *lets;
    IrExpr **on_host;       // by variable: its value in the launcher
    const IrExpr **blocker; // by variable: why it has none
    const IrExpr *obstacle; // what stopped the last rewrite
    uint32_t depth;
} Planner;

static IrExpr *rewrite_for_host(Planner *planner, const IrExpr *expr);

static Builder host_builder(const Planner *planner, Span span) {
    return (Builder){.kernel = planner->kernel, .block = planner->lets, .span = span};
}

static IrExpr *rewrite_name(Planner *planner, const IrExpr *name) {
    const IrVar *var = name->var;
    if (planner->on_host[var->id]) return planner->on_host[var->id];
    planner->obstacle = planner->blocker[var->id] ? planner->blocker[var->id] : name;
    if (planner->blocker[var->id] || !var->value) return NULL;
    IrExpr *value = rewrite_for_host(planner, var->value);
    if (!value) {
        planner->blocker[var->id] = planner->obstacle;
        return NULL;
    }
    return planner->on_host[var->id] = build_leaf(host_builder(planner, var->span), var->name, value);
}

// Returns null, and sets `obstacle`, if only the kernel can compute it.
static IrExpr *rewrite_for_host(Planner *planner, const IrExpr *expr) {
    bool is_computable = expr->kind == IR_CONST || expr->kind == IR_NAME || expr->kind == IR_PURE ||
                         expr->kind == IR_SELECT || (expr->kind == IR_ID && expr->id == ID_RESIDENT_BLOCKS);
    planner->obstacle = expr;
    if (!is_computable || planner->depth > 2 * LIMIT_NESTING) return NULL;
    planner->depth++;
    IrExpr *copy = expr->kind == IR_NAME ? rewrite_name(planner, expr)
                                         : arena_copy(planner->kernel->arena, expr, sizeof *expr);
    if (expr->kind != IR_NAME) copy->operands = (IrExprs){0};
    for (uint32_t i = 0; copy && i < expr->operands.count; i++) {
        IrExpr *operand = rewrite_for_host(planner, ir_operand(expr, i));
        if (operand) VEC_PUSH(planner->kernel->arena, copy->operands, operand);
        if (!operand) copy = NULL;
    }
    planner->depth--;
    return copy;
}

static IrExpr *require_on_host(Planner *planner, const IrExpr *expr, Span span, const char *role) {
    IrExpr *value = rewrite_for_host(planner, expr);
    if (value) return value;
    Diagnostic *error = diagnostic_error(planner->diagnostics, CODE_LAUNCH, span,
                                         "%s must be known before the kernel starts", role);
    diagnostic_note(error, planner->obstacle->span, "the launcher cannot compute this");
    diagnostic_help(error,
                    "use only arithmetic and maths on constants, extents and the kernel's scalar parameters");
    return build_int(host_builder(planner, span), 0);
}

static IrArray plan_array(Planner *planner, IrVar *var) {
    Arena *arena = planner->kernel->arena;
    IrArray array = {.var = var, .shape = {var->shape.rank, NEW_ARRAY(arena, IrExpr *, var->shape.rank)}};
    for (uint32_t axis = 0; axis < var->shape.rank; axis++) {
        IrExpr *extent = var->shape.extents[axis];
        array.shape.extents[axis] =
            require_on_host(planner, extent, var->span, arena_format(arena, "the size of `%s`", var->name));
        if (extent->kind == IR_NAME) extent->var->is_extent = true;
    }
    return array;
}

static void plan_shared(void *context, IrStmt *stmt) {
    Planner *planner = context;
    IrLaunch *launch = planner->launch;
    if (stmt->kind != IR_DECLARE || stmt->var->space != SPACE_SHARED) return;
    IrArray array = plan_array(planner, stmt->var);
    int64_t count = shape_constant_size(array.shape);
    if (count < 0) {
        const char *name = arena_format(planner->kernel->arena, "%s_offset", stmt->var->name);
        array.offset_param = build_var(host_builder(planner, stmt->span), VAR_VALUE, name, TYPE(INT));
        VEC_PUSH(planner->kernel->arena, launch->sized_shared, array);
        return;
    }
    int alignment = stmt->var->shape.rank ? SHARED_ALIGNMENT : stmt->var->type->alignment;
    array.offset = (launch->fixed_shared_bytes + alignment - 1) / alignment * alignment;
    Wide end = array.offset + (Wide)count * stmt->var->type->bytes;
    if (end > LIMIT_SHARED_BYTES) {
        Span span = stmt->span.source->is_prelude ? planner->kernel->function.span : stmt->var->span;
        diagnostic_error(planner->diagnostics, CODE_LIMIT, span,
                         "a block's shared arrays would take more than %d KiB", LIMIT_SHARED_BYTES >> 10);
        end = 0;
    }
    launch->fixed_shared_bytes = (uint32_t)end;
    VEC_PUSH(planner->kernel->arena, launch->fixed_shared, array);
}

static bool is_grid_loop(const IrStmt *stmt) {
    return stmt->kind == IR_SPLIT && stmt->group.kind == GROUP_GRID;
}

static void plan_work(void *context, IrStmt *loop) {
    Planner *planner = context;
    if (!is_grid_loop(loop)) return;
    planner->launch->has_grid_loops = true;
    if (planner->kernel->grid.count) return;
    int block_size = kernel_block_size(planner->kernel);
    Group member = loop->member;
    IrWork work = {.loop = loop->id,
                   .width = 1,
                   .ahead = 1,
                   .members_per_block = member.kind == GROUP_BLOCK  ? 1
                                        : member.kind == GROUP_TILE ? block_size / member.size
                                                                    : block_size};
    Builder at = host_builder(planner, loop->span);
    IrExprs lengths = {0};
    for (uint32_t i = 0; i < loop->operands.count; i += 2) {
        IrExpr *start = rewrite_for_host(planner, stmt_operand(loop, i)),
               *end = rewrite_for_host(planner, stmt_operand(loop, i + 1));
        if (start && end) VEC_PUSH(planner->kernel->arena, lengths, build_range_length(at, start, end));
    }
    if (lengths.count == loop->counters.count)
        work.indices = build_index_count(at, lengths.items, lengths.count);
    VEC_PUSH(planner->kernel->arena, planner->launch->work, work);
}

static void find_grid_sync(void *context, IrExpr *expr) {
    *(bool *)context |= ir_is_barrier(expr, GROUP_GRID);
}

// Whether each block does more than set up and run grid loops, so that fewer blocks mean less work.
static bool works_outside_grid_loops(const IrBlock *block) {
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        if (is_grid_loop(stmt)) continue;
        if (stmt->kind == IR_SPLIT || stmt_fills_shared(stmt)) return true;
        VEC_EACH (operand, stmt->operands)
            if ((*operand)->kind == IR_INTRINSIC ||
                ((*operand)->kind == IR_CALL && works_outside_grid_loops(&(*operand)->function->body)))
                return true;
        if (works_outside_grid_loops(&stmt->body) || works_outside_grid_loops(&stmt->otherwise)) return true;
    }
    return false;
}

static void plan_clauses(Planner *planner) {
    IrKernel *kernel = planner->kernel;
    VEC_EACH (requirement, kernel->requirements) {
        IrExpr *holds =
            build_copy(host_builder(planner, (*requirement)->span),
                       require_on_host(planner, *requirement, (*requirement)->span, "a requirement"));
        holds->span = (*requirement)->span;
        VEC_PUSH(kernel->arena, planner->launch->requirements, holds);
    }
    VEC_EACH (blocks, kernel->grid)
        VEC_PUSH(kernel->arena, planner->launch->grid,
                 require_on_host(planner, *blocks, (*blocks)->span, "the grid"));
    while (kernel->grid.count && planner->launch->grid.count < 3)
        VEC_PUSH(kernel->arena, planner->launch->grid,
                 build_int(host_builder(planner, kernel->function.span), 1));
}

void plan_launch(IrKernel *kernel, Diagnostics *diagnostics) {
    IrLaunch *launch = &kernel->launch;
    const IrFunction *function = &kernel->function;
    Planner planner = {kernel,
                       launch,
                       diagnostics,
                       &launch->lets,
                       NEW_ARRAY(kernel->arena, IrExpr *, kernel->var_count),
                       NEW_ARRAY(kernel->arena, const IrExpr *, kernel->var_count),
                       NULL,
                       0};
    VEC_EACH (param, function->params)
        if ((*param)->kind == VAR_VALUE)
            planner.on_host[(*param)->id] = build_use(host_builder(&planner, (*param)->span), *param);
    VEC_EACH (param, function->params)
        if ((*param)->kind == VAR_STORAGE)
            VEC_PUSH(kernel->arena, launch->buffers, plan_array(&planner, *param));
    plan_clauses(&planner);
    ir_walk(&function->body, &(IrVisitor){.stmt = plan_shared, .context = &planner, .enters_prelude = true});
    planner.lets = &launch->advisory_lets;
    ir_walk(&function->body, &(IrVisitor){.stmt = plan_work, .context = &planner});
    ir_walk(&function->body, &(IrVisitor){.expr = find_grid_sync, .context = &launch->is_cooperative});
    launch->is_long_lived = works_outside_grid_loops(&function->body);
    if (function->params.count + launch->sized_shared.count > LIMIT_KERNEL_PARAMETERS)
        diagnostic_error(diagnostics, CODE_LIMIT, function->span,
                         "a kernel may have at most %d parameters, extents and sized shared arrays, counting "
                         "each scalar of a struct or vector",
                         LIMIT_KERNEL_PARAMETERS);
}
