// Runs the optimiser's passes on a kernel, and decides whether it gets a second, faster variant.
#include "emit/opt/opt.h"

#include "base/limits.h"

enum { TAKE_SCRATCH_WORDS = 2 * WARP_SIZE, MOST_VARIANT_STATEMENTS = 2000 };

static Builder for_launcher(IrKernel *kernel) {
    return (Builder){.kernel = kernel, .span = kernel->function.span};
}

static IrExpr *both(Builder at, IrExpr *a, IrExpr *b) {
    return a ? build_select(at, a, b, build_bool(at, false)) : b;
}

static bool is_in_use(const Schedule *schedule) {
    VEC_EACH (survey, schedule->loops)
        if (!(*survey)->obstacle) return true;
    return false;
}

static const IrStmt *first_loop(const Schedule *schedule) {
    return schedule->loops.items[0]->loop;
}

// One scratch array serves all takes, since each passes two barriers.
static void prepare_takes(const Plan *plan, IrVar **scratch) {
    IrKernel *kernel = plan->kernel;
    bool can_batch = kernel_block_size(kernel) % WARP_SIZE == 0 && !may_spin(kernel) &&
                     (*scratch || spare_shared_bytes(kernel) >= TAKE_SCRATCH_WORDS * TYPE(U64)->bytes);
    VEC_EACH (schedule, plan->schedules) {
        VEC_EACH (survey, (*schedule)->loops) {
            if (!can_batch) (*survey)->takes.count = 0;
            VEC_EACH (take, (*survey)->takes) {
                if (!*scratch) *scratch = add_shared_array(kernel, "taken", TYPE(U64), TAKE_SCRATCH_WORDS);
                take->scratch = *scratch;
            }
        }
    }
}

static void describe_work(const Plan *plan) {
    VEC_EACH (work, plan->kernel->launch.work) {
        VEC_EACH (schedule, plan->schedules) {
            VEC_EACH (survey, (*schedule)->loops) {
                if ((*survey)->loop->id != work->loop || (*survey)->obstacle) continue;
                work->width = (*schedule)->width;
                work->ahead = (*schedule)->ahead;
            }
        }
    }
}

// The schedule of a kernel that gives each block a row and splits nothing else among threads; else null.
static Schedule *schedule_of_rows(const Plan *plan) {
    if (plan->schedules.count != 1) return NULL;
    Schedule *rows = plan->schedules.items[0];
    return first_loop(rows)->group.kind == GROUP_BLOCK && row_length(rows) ? rows : NULL;
}

static IrKernel *add_variant(IrKernel *kernel, IrExpr *is_suited) {
    IrKernel *fast = kernel->fast = clone_kernel(kernel);
    fast->is_fast = true;
    fast->is_suited = is_suited;
    return fast;
}

static void let_streams_pass(const Survey *survey) {
    VEC_EACH (stream, survey->streams)
        (*stream)->is_passing =
            (*stream)->base && !(*stream)->is_hot && (*stream)->place->var->root->space == SPACE_GLOBAL;
}

// Teams get as many threads as a row needs. Up to a whole block's worth of chunks, rows stay in registers.
static void fit_teams_to_rows(Plan *plan, Schedule *rows, Diagnostics *remarks) {
    IrKernel *kernel = plan->kernel;
    Builder at = for_launcher(kernel);
    IrExpr *length = row_length(rows);
    int longest = LIMIT_BLOCK_THREADS * rows->ahead * rows->width;
    form_teams(kernel, build_unchecked(at, OP_CEIL_DIV, length, build_int(at, rows->width)), rows->ahead);
    *plan = plan_schedules(kernel, false);
    IrKernel *fast = add_variant(kernel, build_binary(at, OP_LE, length, build_int(at, longest)));
    Plan resident = plan_schedules(fast, false);
    rows = resident.schedules.items[0];
    rows->is_resident = link_repeats(rows) && !ir_is_integer(fast->is_suited, false);
    diagnostic_remark(
        remarks, CODE_OPTIMISATION, kernel->function.span, "the launcher sizes the blocks for the rows%s",
        rows->is_resident
            ? arena_format(kernel->arena, ", and rows of up to %d stay in registers between loops", longest)
            : "");
    if (!rows->is_resident) {
        kernel->fast = NULL;
        return;
    }
    // Longer rows are read from the cache again, until the last loop.
    let_streams_pass(VEC_LAST(plan->schedules.items[0]->loops));
    length = row_length(rows);
    if (length->kind == IR_NAME) length->var->bound = longest;
    apply_plan(&resident);
}

// Whether each loop of several counters has a last range of whole chunks, if the launcher can tell; else
// null.
static IrExpr *has_whole_chunks(IrKernel *kernel, const Plan *wide) {
    Builder at = for_launcher(kernel);
    IrExpr *holds = NULL;
    VEC_EACH (schedule, wide->schedules) {
        if (first_loop(*schedule)->counters.count == 1 || (*schedule)->width == 1 || !is_in_use(*schedule))
            continue;
        VEC_EACH (survey, (*schedule)->loops) {
            const IrExprs *bounds = &(*survey)->loop->operands;
            const IrExpr *end = ir_origin(VEC_LAST(*bounds));
            if (!ir_is_integer(bounds->items[bounds->count - 2], 0) || !is_known_at_launch(kernel, end))
                return NULL;
            IrExpr *rest =
                build_unchecked(at, OP_BIT_AND, build_copy(at, end), build_int(at, (*schedule)->width - 1));
            holds = both(at, holds, build_binary(at, OP_EQ, rest, build_int(at, 0)));
        }
    }
    return holds && !ir_is_integer(holds, false) ? holds : NULL;
}

typedef struct {
    int statements;
    bool has_index_work, uses_resident_blocks;
} Traits;

static void note_stmt(void *context, IrStmt *stmt) {
    Traits *traits = context;
    traits->statements++;
    VEC_EACH (bound, stmt->operands)
        traits->has_index_work |= stmt_is_loop(stmt) && (*bound)->kind != IR_CONST;
}

static void note_expr(void *context, IrExpr *expr) {
    Traits *traits = context;
    traits->has_index_work |=
        expr->kind == IR_PURE && expr->type == TYPE(INT) &&
        (expr->is_checked || expr->op == OP_MUL ||
         ((expr->op == OP_DIV || expr->op == OP_REM) && ir_operand(expr, 1)->kind != IR_CONST));
    traits->uses_resident_blocks |= expr->kind == IR_ID && expr->id == ID_RESIDENT_BLOCKS;
}

// The launcher chooses a variant after the grid, so the grid must not depend on it.
static bool can_have_variant(const IrKernel *kernel, Traits *traits) {
    IrVisitor visitor = {.stmt = note_stmt, .expr = note_expr, .context = traits};
    VEC_EACH (blocks, kernel->grid) ir_walk_expr(*blocks, &visitor);
    traits->has_index_work = false;
    ir_walk(&kernel->function.body, &visitor);
    return !traits->uses_resident_blocks && traits->statements <= MOST_VARIANT_STATEMENTS;
}

// For a small launch, most `int`s fit 32 bits and cannot overflow.
static void add_small_variant(IrKernel *kernel, Diagnostics *remarks) {
    Builder at = for_launcher(kernel);
    IrExpr *is_suited = NULL;
    bool has_ints = false;
    VEC_EACH (param, kernel->function.params) {
        if ((*param)->kind != VAR_VALUE || (*param)->type != TYPE(INT)) continue;
        has_ints = true;
        if (!(*param)->is_extent)
            is_suited = both(at, is_suited,
                             build_binary(at, OP_GE, build_use(at, *param), build_int(at, -SMALL_LIMIT)));
        is_suited =
            both(at, is_suited, build_binary(at, OP_LE, build_use(at, *param), build_int(at, SMALL_LIMIT)));
    }
    if (!has_ints) return;
    IrKernel *fast = add_variant(kernel, is_suited);
    fast->is_small = true;
    VEC_EACH (param, fast->function.params)
        if ((*param)->kind == VAR_VALUE && (*param)->type == TYPE(INT)) (*param)->bound = SMALL_LIMIT;
    diagnostic_remark(remarks, CODE_OPTIMISATION, kernel->function.span,
                      "launches with sizes of up to 2^30 use a variant that computes indices in 32 bits");
}

static void plan_variant(IrKernel *fast, bool has_whole_chunks, const IrVar *scratch) {
    Plan plan = plan_schedules(fast, has_whole_chunks);
    IrVar *own = scratch ? fast->function.body.items[0]->var : NULL;
    prepare_takes(&plan, &own);
    apply_plan(&plan);
}

// A loop with wide chunks spreads the cost of its indices, and gains nothing from narrower ones.
static bool has_only_wide_chunks(const Plan *plan) {
    VEC_EACH (schedule, plan->schedules)
        if ((*schedule)->width == 1 || !is_in_use(*schedule)) return false;
    return plan->schedules.count;
}

static void choose_variant(const Plan *plan, const IrVar *scratch, Diagnostics *remarks) {
    IrKernel *kernel = plan->kernel;
    Traits traits = {0};
    if (!can_have_variant(kernel, &traits)) return;
    Plan wide = plan_schedules(kernel, true);
    IrExpr *is_whole = has_whole_chunks(kernel, &wide);
    if (is_whole) {
        describe_plan(&wide, remarks);
        plan_variant(add_variant(kernel, is_whole), true, scratch);
    } else if (traits.has_index_work && !has_only_wide_chunks(plan)) {
        add_small_variant(kernel, remarks);
        if (kernel->fast) plan_variant(kernel->fast, false, scratch);
    }
}

void optimise(IrKernel *kernel, Diagnostics *remarks) {
    inline_calls(kernel);
    find_whole_warps(kernel, remarks);
    bool has_caches = combine_atomics(kernel, remarks);
    Plan plan = plan_schedules(kernel, false);
    Schedule *rows = schedule_of_rows(&plan);
    IrVar *scratch = NULL;
    if (rows && !has_caches && block_can_change(kernel)) {
        fit_teams_to_rows(&plan, rows, remarks);
    } else {
        prepare_takes(&plan, &scratch);
        describe_work(&plan);
        choose_variant(&plan, scratch, remarks);
    }
    describe_plan(&plan, remarks);
    apply_plan(&plan);
}
