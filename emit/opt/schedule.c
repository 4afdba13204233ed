// Replaces split loops with ordinary ones that follow a schedule.
//
// With one counter, the indices after a `head` form chunks, and chunk k goes to member k modulo their count.
// The head and the tail follow, one index to a member. The head makes chunks start at aligned addresses of
// the leading stream. It depends only on the launch, the group and the range, so the language's promise
// holds: loops of equal ranges give an index to the same member.
//
// With several counters, a thread keeps to one column of chunks and walks down it, so nothing is divided in
// the loop.
#include "emit/opt/opt.h"

static const Group thread = {.kind = GROUP_THREAD};

static IrExpr *compute(Builder at, const char *name, Op op, IrExpr *left, IrExpr *right) {
    return build_leaf(at, name, build_unchecked(at, op, left, right));
}

static IrExpr *by_constant(Builder at, Op op, IrExpr *value, int64_t constant) {
    return build_unchecked(at, op, value, build_int(at, constant));
}

// A group that works on the rows of a matrix mostly has the row of its own number, or one that lies as that
// does.
static IrExpr *build_head(Builder at, const Schedule *schedule, const IrStmt *loop, IrExpr *length) {
    int width = schedule->width;
    if (width == 1) return build_int(at, 0);
    IrVar *root = schedule->lead->place->var->root;
    const IrExpr *base = schedule->lead->base;
    IrExpr *skew = build_leaf(
        at, "skew", build_runtime_call(at, "element_address", TYPE(INT), OPERANDS(build_use(at, root))));
    skew = by_constant(at, OP_BIT_AND, skew, width - 1);
    skew = build_unchecked(at, OP_ADD, skew, by_constant(at, OP_BIT_AND, stmt_operand(loop, 0), width - 1));
    if (base->kind == IR_CONST) skew = by_constant(at, OP_ADD, skew, base->constant.integer & (width - 1));
    const IrExpr *row = root->shape.rank > 1 ? ir_origin(root->shape.extents[root->shape.rank - 1]) : NULL;
    if (loop->group.kind != GROUP_GRID && row && (row->kind == IR_CONST || row->var->is_param)) {
        IrExpr *number = by_constant(at, OP_BIT_AND,
                                     build_member(at, (Group){.kind = GROUP_GRID}, loop->group), width - 1);
        skew = build_unchecked(
            at, OP_ADD, skew,
            build_unchecked(at, OP_MUL, number, by_constant(at, OP_BIT_AND, build_copy(at, row), width - 1)));
    }
    return compute(
        at, "head", OP_MIN,
        by_constant(at, OP_BIT_AND, build_unchecked(at, OP_SUB, build_int(at, 0), skew), width - 1), length);
}

// If a stream would leave its array there are no chunks, and each index runs as written, up to the fault.
static IrExpr *build_chunk_count(Builder at, const Round *round, IrExpr *length, IrExpr *head,
                                 bool *has_rest) {
    IrExpr *count = build_unchecked(at, OP_SUB, length, head);
    if (round->schedule->width > 1)
        count = by_constant(at, OP_SHR, count, __builtin_ctz((unsigned)round->schedule->width));
    *has_rest = round->schedule->width > 1;
    VEC_EACH (stream, round->survey->streams) {
        if ((*stream)->is_valid) count = build_select(at, (*stream)->is_valid, count, build_int(at, 0));
        *has_rest |= (*stream)->is_valid != NULL;
    }
    return build_leaf(at, "chunks", count);
}

// It goes to the last members, which are the likeliest to have no chunk.
static void build_rest(Builder at, const Round *round, IrExpr *length, IrExpr *head) {
    const IrStmt *loop = round->survey->loop;
    IrExpr *in_chunks = compute(at, "in_chunks", OP_MUL, round->count, build_int(at, round->schedule->width));
    IrExpr *from_last = build_unchecked(at, OP_SUB, by_constant(at, OP_SUB, round->stride, 1), round->first);
    IrStmt *rest =
        build_for(at, "rest", from_last, build_unchecked(at, OP_SUB, length, in_chunks), round->stride);
    rest->unroll = 1;
    at.block = &rest->body;
    IrExpr *number = build_use(at, rest->counters.items[0]);
    number = build_select(at, build_binary(at, OP_LT, number, head), number,
                          build_unchecked(at, OP_ADD, number, in_chunks));
    Cloner cloner = {.kernel = at.kernel};
    clone_rename(&cloner, loop->counters.items[0],
                 build_let(at, loop->counters.items[0]->name,
                           build_unchecked(at, OP_ADD, stmt_operand(loop, 0), number)));
    clone_block(&cloner, &loop->body, at.block);
}

// A count of chunks that made `first` overflow could never be reached. A block that takes together has a
// barrier in the loop, so all of its threads make the same trips.
static void build_rounds(Builder at, Round round) {
    IrExpr *own = round.survey->takes.count ? build_rank(at, (Group){.kind = GROUP_BLOCK}) : build_int(at, 0);
    IrStmt *rounds = build_for(at, "first", build_unchecked(at, OP_SUB, round.first, own), round.count,
                               by_constant(at, OP_MUL, round.stride, round.schedule->ahead));
    rounds->unroll = 1;
    at.block = &rounds->body;
    round.first = compute(at, "own", OP_ADD, build_use(at, rounds->counters.items[0]), build_copy(at, own));
    build_round(at, &round);
}

static void schedule_line(Builder at, const Schedule *schedule, Survey *survey) {
    const IrStmt *loop = survey->loop;
    IrExpr *length = build_leaf(at, "length", build_split_length(at, loop, 0));
    IrExpr *head = build_head(at, schedule, loop, length);
    Round round = {schedule,
                   survey,
                   build_leaf(at, "member", build_member(at, loop->group, thread)),
                   build_leaf(at, "members", build_member_count(at, loop->group, thread)),
                   NULL,
                   compute(at, "start", OP_ADD, stmt_operand(loop, 0), head),
                   NULL};
    bool has_rest;
    round.count = build_chunk_count(at, &round, length, head, &has_rest);
    // The rest is copied from the body before the rounds change it.
    IrBlock rest = {0};
    if (has_rest) build_rest((Builder){at.kernel, &rest, at.span, false}, &round, length, head);
    if (schedule->is_resident) {
        build_round(at, &round);
    } else {
        build_rounds(at, round);
    }
    VEC_EACH (stmt, rest) VEC_PUSH(at.kernel->arena, *at.block, *stmt);
}

// Both fit 32 bits, as the launcher chose the grid.
static IrExpr *divide_small(Builder at, const char *name, Op op, IrExpr *left, IrExpr *right) {
    IrExpr *result = build_unchecked(at, op, build_conversion(at, OP_CONVERT, TYPE(U32), left),
                                     build_conversion(at, OP_CONVERT, TYPE(U32), right));
    return build_leaf(at, name, build_conversion(at, OP_CONVERT, TYPE(INT), result));
}

static void schedule_columns(Builder at, const Schedule *schedule, Survey *survey) {
    const IrStmt *loop = survey->loop;
    uint32_t last = loop->counters.count - 1;
    IrExprs lengths = {0};
    for (uint32_t i = 0; i <= last; i++)
        VEC_PUSH(at.kernel->arena, lengths, build_leaf(at, "length", build_split_length(at, loop, i)));
    at = build_if(at, build_binary(at, OP_GT,
                                   build_leaf(at, "indices", build_split_count(at, loop, lengths.items)),
                                   build_int(at, 0)));
    IrExpr *rows =
        build_leaf(at, "rows", build_times_extents(at, build_int(at, 1), (Shape){last, lengths.items}, 0));
    IrExpr *columns = compute(at, "columns", OP_DIV, lengths.items[last], build_int(at, schedule->width));
    IrExpr *member = build_leaf(at, "member", build_member(at, loop->group, thread)),
           *members = build_leaf(at, "members", build_member_count(at, loop->group, thread));
    IrExpr *across = compute(at, "across", OP_MIN, columns, members);
    Round round = {schedule,
                   survey,
                   divide_small(at, "first_row", OP_DIV, member, across),
                   divide_small(at, "down", OP_DIV, members, across),
                   rows,
                   NULL,
                   lengths.items};
    at = build_if(at, build_binary(at, OP_LT, round.first, round.stride));
    IrStmt *outer = build_for(
        at, "column", build_unchecked(at, OP_SUB, member, build_unchecked(at, OP_MUL, round.first, across)),
        columns, across);
    outer->unroll = 1;
    at.block = &outer->body;
    round.start = compute(at, "start", OP_ADD, stmt_operand(loop, 2 * last),
                          by_constant(at, OP_MUL, build_use(at, outer->counters.items[0]), schedule->width));
    declare_totals(at, &round);
    build_rounds(at, round);
    deposit_totals(at, &round);
}

typedef struct {
    const Schedule *schedule;
    Survey *survey;
} Scheduled;

typedef struct {
    IrKernel *kernel;
    Scheduled *loops; // by statement
    uint32_t count;
} Scheduler;

static void schedule_stmt(void *context, IrStmt *stmt, IrBlock *out) {
    const Scheduler *scheduler = context;
    Builder at = {.kernel = scheduler->kernel, .block = out, .span = stmt->span};
    Scheduled loop = stmt->id < scheduler->count ? scheduler->loops[stmt->id] : (Scheduled){0};
    if (!loop.survey) {
        VEC_PUSH(at.kernel->arena, *out, stmt);
    } else if (stmt->counters.count == 1) {
        schedule_line(at, loop.schedule, loop.survey);
    } else {
        schedule_columns(at, loop.schedule, loop.survey);
    }
}

void apply_plan(const Plan *plan) {
    IrKernel *kernel = plan->kernel;
    Scheduler scheduler = {kernel, NEW_ARRAY(kernel->arena, Scheduled, kernel->stmt_count),
                           kernel->stmt_count};
    VEC_EACH (schedule, plan->schedules)
        VEC_EACH (survey, (*schedule)->loops)
            if (!(*survey)->obstacle) scheduler.loops[(*survey)->loop->id] = (Scheduled){*schedule, *survey};
    ir_rewrite(&kernel->function.body, schedule_stmt, &scheduler);
}
