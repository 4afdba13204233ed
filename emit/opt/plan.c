// Chooses a schedule for each family of split loops: how many consecutive indices a thread takes, and how
// many such chunks it loads ahead.
#include "emit/opt/opt.h"

enum {
    BYTES_AHEAD = 64, // a thread's loads in flight; with these, a full multiprocessor keeps memory busy
    MOST_AHEAD = 8,
    MOST_WIDE_AHEAD = 4,
    MOST_UNROLLED_WEIGHT = 2400,
};

static bool is_same_family(const IrStmt *a, const IrStmt *b) {
    return group_equal(a->group, b->group) && a->counters.count == b->counters.count;
}

static void add_loop(Plan *plan, Survey *survey) {
    Arena *arena = plan->kernel->arena;
    Schedule *family = NULL;
    VEC_EACH (schedule, plan->schedules)
        if (is_same_family((*schedule)->loops.items[0]->loop, survey->loop)) family = *schedule;
    if (!family) VEC_PUSH(arena, plan->schedules, family = NEW_ARRAY(arena, Schedule, 1));
    VEC_PUSH(arena, family->loops, survey);
}

// A schedule uses the bounds many times, so they get names first.
static void name_bounds(void *context, IrStmt *stmt, IrBlock *out) {
    Builder at = {.kernel = context, .block = out, .span = stmt->span};
    for (uint32_t i = 0; stmt->kind == IR_SPLIT && i < stmt->operands.count; i++)
        stmt->operands.items[i] = build_leaf(at, i % 2 ? "end" : "start", stmt_operand(stmt, i));
    VEC_PUSH(at.kernel->arena, *out, stmt);
}

static void find_loops(Plan *plan, const IrBlock *block, bool is_in_call) {
    VEC_EACH (each, *block) {
        IrStmt *stmt = *each;
        if (stmt->kind == IR_SPLIT && stmt->member.kind == GROUP_THREAD)
            add_loop(plan, survey_loop(plan->kernel, stmt, is_in_call ? NULL : block));
        VEC_EACH (operand, stmt->operands)
            if ((*operand)->kind == IR_CALL) find_loops(plan, &(*operand)->function->body, true);
        find_loops(plan, &stmt->body, is_in_call);
        find_loops(plan, &stmt->otherwise, is_in_call);
    }
}

static bool is_global(const Stream *stream) {
    return stream->place->var->root->space == SPACE_GLOBAL;
}

// A loop that is short, or of unknown length in a small group, has too few indices for each thread.
static const char *obstacle_in_shape(const IrKernel *kernel, const IrStmt *loop) {
    const IrExpr *start = stmt_operand(loop, 0), *end = stmt_operand(loop, 1);
    if (loop->counters.count > 1)
        return loop->group.kind == GROUP_GRID && !kernel->grid.count
                   ? NULL
                   : "it has several counters, and the size of its group is fixed";
    if (loop->group.kind == GROUP_GRID) return NULL;
    if (!ir_is_integer(start, 0)) return "it does not start at 0, so it may well be short";
    int members = loop->group.kind == GROUP_TILE ? loop->group.size : kernel_block_size(kernel);
    bool is_size_open = kernel->launch.team_chunks || block_can_change(kernel);
    return end->kind == IR_CONST && end->constant.integer < 2 * (int64_t)members && !is_size_open
               ? "it has few indices for each thread"
               : NULL;
}

static void choose_lead(Schedule *schedule) {
    VEC_EACH (survey, schedule->loops)
        VEC_EACH (stream, (*survey)->streams)
            if (!schedule->lead && (*stream)->base && is_global(*stream) && !(*stream)->is_hot)
                schedule->lead = *stream;
}

// Each access is one instruction, so the largest element sets the width.
static int choose_width(const Schedule *schedule) {
    int largest = 1;
    VEC_EACH (survey, schedule->loops) {
        if ((*survey)->obstacle || (*survey)->strided || !schedule->lead) return 1;
        VEC_EACH (stream, (*survey)->streams)
            if ((*stream)->base && (*stream)->place->type->bytes > largest)
                largest = (*stream)->place->type->bytes;
    }
    int width = WIDEST_ACCESS / largest;
    VEC_EACH (survey, schedule->loops)
        while (width > 1 && (*survey)->weight * width > MOST_UNROLLED_WEIGHT / 2) width /= 2;
    return width;
}

static int choose_ahead(const Schedule *schedule) {
    int ahead = schedule->width > 1 ? MOST_WIDE_AHEAD : MOST_AHEAD;
    VEC_EACH (survey, schedule->loops) {
        int bytes = 0;
        while ((*survey)->takes.count && ahead * schedule->width > MOST_BATCHED_INDICES) ahead /= 2;
        VEC_EACH (stream, (*survey)->streams)
            if ((*stream)->needs_load && !(*stream)->is_hot)
                bytes += (*stream)->place->type->bytes * ((*stream)->base ? schedule->width : 1);
        while (ahead > 1 && (ahead * bytes > BYTES_AHEAD ||
                             (*survey)->weight * schedule->width * ahead > MOST_UNROLLED_WEIGHT))
            ahead /= 2;
    }
    return ahead;
}

static bool gains(const Survey *survey) {
    VEC_EACH (stream, survey->streams)
        if (is_global(*stream)) return true;
    return survey->takes.count;
}

// With one index at a time and one counter, the schedule is the plain one, so each loop can choose for
// itself.
static void choose_schedule(const IrKernel *kernel, Schedule *schedule, bool has_whole_chunks) {
    bool has_gain = false, is_single = schedule->loops.items[0]->loop->counters.count == 1;
    VEC_EACH (each, schedule->loops) {
        Survey *survey = *each;
        if (!survey->obstacle) survey->obstacle = obstacle_in_shape(kernel, survey->loop);
        if (survey->obstacle) survey->streams.count = survey->takes.count = survey->sums.count = 0;
        if (survey->obstacle && !is_single)
            schedule->obstacle = "it shares its schedule with a loop that keeps the plain one";
        has_gain |= gains(survey);
    }
    if (!has_gain) schedule->obstacle = "it has no access to global memory that can be made ahead";
    choose_lead(schedule);
    schedule->width = is_single || has_whole_chunks ? choose_width(schedule) : 1;
    schedule->ahead = choose_ahead(schedule);
    VEC_EACH (survey, schedule->loops) {
        if (!(*survey)->obstacle) (*survey)->obstacle = schedule->obstacle;
        if (!(*survey)->obstacle && is_single && schedule->width == 1 && !gains(*survey))
            (*survey)->obstacle = "it has no access to global memory that can be made ahead";
    }
}

Plan plan_schedules(IrKernel *kernel, bool has_whole_chunks) {
    Plan plan = {.kernel = kernel};
    ir_rewrite(&kernel->function.body, name_bounds, kernel);
    find_loops(&plan, &kernel->function.body, false);
    VEC_EACH (schedule, plan.schedules) choose_schedule(kernel, *schedule, has_whole_chunks);
    return plan;
}

bool is_known_at_launch(const IrKernel *kernel, const IrExpr *leaf) {
    VEC_EACH (param, kernel->function.params)
        if (leaf->kind == IR_NAME && leaf->var == *param) return (*param)->is_extent;
    return leaf->kind == IR_CONST;
}

// A loop is no longer than an axis along which it reads consecutive elements.
static const IrExpr *longest_run(const Survey *survey) {
    VEC_EACH (stream, survey->streams) {
        const IrExpr *extent = ir_origin(ir_operand((*stream)->place, 0)->shape.extents[0]);
        if ((*stream)->base && is_known_at_launch(survey->kernel, extent) &&
            ir_is_integer((*stream)->base, 0))
            return extent;
    }
    return NULL;
}

IrExpr *row_length(const Schedule *schedule) {
    const IrExpr *length = NULL;
    VEC_EACH (survey, schedule->loops) {
        const IrExpr *own = (*survey)->obstacle ? NULL : longest_run(*survey);
        if (!own || (length && !ir_equal(length, own))) return NULL;
        length = own;
    }
    return (IrExpr *)length;
}

static void describe_loop(const Schedule *schedule, const Survey *survey, Diagnostics *remarks) {
    Arena *arena = remarks->arena;
    const char *width =
        schedule->width > 1
            ? arena_format(arena, "%d consecutive indices at a time, with wide accesses", schedule->width)
        : survey->strided ? arena_format(arena, "one index at a time, as `%s` needs",
                                         span_quote(arena, survey->strided->span))
                          : "one index at a time";
    if (survey->obstacle) {
        diagnostic_remark(remarks, CODE_OPTIMISATION, survey->loop->span,
                          "this loop keeps the plain schedule: %s", survey->obstacle);
        return;
    }
    diagnostic_remark(remarks, CODE_OPTIMISATION, survey->loop->span,
                      "each thread takes %s, and loads for %d indices ahead", width,
                      schedule->width * schedule->ahead);
    for (uint32_t i = 0; schedule->width > 1 && i < survey->divisions.count; i++)
        diagnostic_remark(remarks, CODE_OPTIMISATION, survey->divisions.items[i].node->span,
                          "this division uses the reciprocal, with the same result");
    VEC_EACH (sum, survey->sums)
        diagnostic_remark(remarks, CODE_OPTIMISATION, sum->cell->span,
                          "each thread adds up its columns in registers");
    VEC_EACH (take, survey->takes)
        diagnostic_remark(remarks, CODE_OPTIMISATION, take->take->span,
                          "the block takes once for all of its threads' indices");
}

void describe_plan(const Plan *plan, Diagnostics *remarks) {
    VEC_EACH (schedule, plan->schedules)
        VEC_EACH (survey, (*schedule)->loops) describe_loop(*schedule, *survey, remarks);
}
