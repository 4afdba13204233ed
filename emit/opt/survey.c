// Reads the body of a loop that is split among threads: what it costs, what it accesses, and under which
// branches it takes from counters.
#include "emit/opt/opt.h"

// A body is copied for each index that a thread works on at once. A heavier one hides its loads' latency
// anyway.
enum { HEAVIEST_BODY = 400, COSTLY_WEIGHT = 10, ATOMIC_WEIGHT = 10, MOST_TAKES = 4, LARGEST_TAKE = 1024 };

typedef struct {
    Survey *survey;
    Accesses accesses;
    IrStmt *statement; // of the body itself
    Reach reach;
    int64_t repeats;
    bool is_conditional, has_continued, has_checked, is_in_call;
    bool has_outer_effect; // on a variable or an atomic cell
} Reader;

static void read_block(Reader *reader, const IrBlock *block);

static void **inner_slot(Survey *survey, const IrVar *var) {
    return map_slot(survey->kernel->arena, &survey->inner_vars, &var, sizeof var);
}

bool is_inner(Survey *survey, const IrVar *var) {
    return *inner_slot(survey, var);
}

static void obstruct(const Reader *reader, const char *why) {
    if (!reader->survey->obstacle) reader->survey->obstacle = why;
}

static void weigh(const Reader *reader, int weight) {
    Survey *survey = reader->survey;
    if (!survey->obstacle) survey->weight += weight * (int)reader->repeats;
    if (survey->weight > HEAVIEST_BODY) obstruct(reader, "its body is long enough to keep a thread busy");
}

static bool is_certain(const Reader *reader) {
    return !reader->is_conditional && !reader->has_continued;
}

static void note_access(Reader *reader, Access access) {
    if (access.place->var->root->space == SPACE_LOCAL) return;
    if (reader->is_in_call) obstruct(reader, "it passes memory to a function that returns early");
    access.is_certain = is_certain(reader);
    VEC_PUSH(reader->survey->kernel->arena, reader->accesses, access);
}

static void note_take(const Reader *reader, IrExpr *take) {
    Survey *survey = reader->survey;
    IrExpr *counter = closed_form(survey, ir_operand(take, 0), false);
    const IrExpr *count = ir_operand(take, 1);
    if (!counter || counter->kind != IR_PLACE || counter->var != counter->var->root ||
        counter->var->space != SPACE_GLOBAL || count->kind != IR_CONST || count->constant.integer < 1 ||
        count->constant.integer > LARGEST_TAKE || reader->reach.is_unknown ||
        survey->takes.count == MOST_TAKES || survey->loop->group.kind != GROUP_GRID ||
        survey->loop->counters.count > 1)
        return;
    VEC_PUSH(survey->kernel->arena, survey->takes,
             (Take){.take = take, .counter = counter, .reach = reader->reach});
}

static void note_intrinsic(Reader *reader, IrExpr *expr) {
    bool is_take = expr->intrinsic == INTRINSIC_TAKE;
    if (!is_take && expr->intrinsic != INTRINSIC_CACHE &&
        !(expr->intrinsic == INTRINSIC_ATOMIC && expr->order == ORDER_RELAXED)) {
        obstruct(reader, "it orders memory, waits or prints");
        return;
    }
    weigh(reader, ATOMIC_WEIGHT);
    bool adds =
        expr->intrinsic == INTRINSIC_CACHE && (expr->method == ATOMIC_ADD || expr->method == ATOMIC_SUB);
    note_access(reader, (Access){.place = ir_operand(expr, 0), .addition = adds ? reader->statement : NULL});
    reader->survey->updates_cells |= !is_take && ir_operand(expr, 0)->var->root->space == SPACE_GLOBAL &&
                                     ir_operand(expr, 0)->kind != IR_PLACE;
    if (is_take) note_take(reader, expr);
    reader->has_checked |= is_take;
    reader->has_outer_effect = true;
}

static bool is_costly(const IrExpr *expr) {
    bool rounds = expr->op == OP_FLOOR || expr->op == OP_CEIL || expr->op == OP_ROUND;
    return expr->kind == IR_PURE && expr->op >= OP_SQRT && expr->op <= OP_FAST_DIV && !rounds;
}

static void note_costly(const Reader *reader, IrExpr *expr) {
    Survey *survey = reader->survey;
    weigh(reader, COSTLY_WEIGHT);
    IrExpr *closed = is_certain(reader) && !reader->is_in_call && !reader->has_checked
                         ? closed_form(survey, expr, true)
                         : NULL;
    if (closed)
        VEC_PUSH(
            survey->kernel->arena, survey->costly,
            NEW(survey->kernel->arena, Costly, .node = expr, .closed = closed, .stmt = reader->statement));
}

static void note_division(const Reader *reader, IrExpr *expr) {
    Survey *survey = reader->survey;
    IrExpr *divisor = is_certain(reader) ? closed_form(survey, ir_operand(expr, 1), true) : NULL;
    if (divisor && (ir_is_leaf(divisor) ||
                    (divisor->kind == IR_LOAD && ir_operand(divisor, 0)->var->root->space == SPACE_LOCAL)))
        VEC_PUSH(survey->kernel->arena, survey->divisions,
                 (Division){.node = expr, .divisor = divisor, .stmt = reader->statement});
}

static void read_call(Reader *reader, const IrExpr *call) {
    Reader inside = *reader;
    inside.is_in_call = inside.is_conditional = inside.reach.is_unknown = true;
    read_block(&inside, &call->function->body);
    reader->has_checked = inside.has_checked;
    reader->has_outer_effect = inside.has_outer_effect;
}

static void read_expr(Reader *reader, IrExpr *expr) {
    bool is_before_checks = !reader->has_checked, was_conditional = reader->is_conditional;
    VEC_EACH (operand, expr->operands) {
        read_expr(reader, *operand);
        reader->is_conditional |= expr->kind == IR_SELECT;
    }
    reader->is_conditional = was_conditional;
    reader->has_checked |= expr->is_checked;
    if (expr->is_unsafe) obstruct(reader, "it has `unsafe` code");
    if (expr->kind == IR_PURE || expr->kind == IR_SELECT || expr->is_checked) weigh(reader, 1);
    if (expr->kind == IR_LOAD)
        note_access(
            reader,
            (Access){.place = ir_operand(expr, 0), .load = expr, .is_before_checks = is_before_checks});
    if (expr->kind == IR_CALL) read_call(reader, expr);
    if (expr->kind == IR_INTRINSIC) note_intrinsic(reader, expr);
    if (expr->kind == IR_PURE && expr->op == OP_DIV && expr->type == TYPE(F32)) note_division(reader, expr);
    if (is_costly(expr)) note_costly(reader, expr);
}

static bool only_continues(const IrStmt *branch) {
    return branch->body.count == 1 && branch->body.items[0]->kind == IR_CONTINUE && !branch->otherwise.count;
}

static void read_branch(Reader *reader, IrStmt *branch) {
    Survey *survey = reader->survey;
    Reach before = reader->reach;
    bool was_conditional = reader->is_conditional;
    IrExpr *condition =
        reader->has_checked || before.is_unknown ? NULL : closed_form(survey, stmt_operand(branch, 0), false);
    Guard *guard =
        NEW(survey->kernel->arena, Guard, .branch = branch, .condition = condition, .reach = before);
    VEC_PUSH(survey->kernel->arena, survey->guards, guard);
    reader->is_conditional = true;
    bool is_lost = false;
    for (int holds = 1; holds >= 0; holds--) {
        reader->reach = (Reach){guard, holds, !condition};
        read_block(reader, holds ? &branch->body : &branch->otherwise);
        is_lost |= reader->reach.guard != guard || (reader->reach.is_unknown && condition);
    }
    reader->is_conditional = was_conditional;
    reader->reach = before;
    reader->reach.is_unknown |= is_lost || (!condition && reader->has_continued);
    if (only_continues(branch)) reader->reach = (Reach){guard, false, !condition};
}

static void read_loop(Reader *reader, const IrStmt *loop) {
    bool is_constant = loop->kind == IR_FOR;
    VEC_EACH (bound, loop->operands) is_constant &= (*bound)->kind == IR_CONST;
    Wide trips =
        is_constant && stmt_operand(loop, 2)->constant.integer > 0
            ? ((Wide)stmt_operand(loop, 1)->constant.integer - stmt_operand(loop, 0)->constant.integer) /
                  stmt_operand(loop, 2)->constant.integer
            : HEAVIEST_BODY;
    if (trips * reader->repeats >= HEAVIEST_BODY) {
        obstruct(reader, "it has a loop inside");
        return;
    }
    Reader inside = *reader;
    inside.repeats *= trips > 1 ? (int64_t)trips : 1;
    inside.is_conditional = inside.reach.is_unknown = true;
    read_block(&inside, &loop->body);
    reader->accesses = inside.accesses;
    reader->has_checked = inside.has_checked;
    reader->has_outer_effect = inside.has_outer_effect;
}

static void read_stmt(Reader *reader, IrStmt *stmt) {
    bool is_before_checks = !reader->has_checked;
    VEC_EACH (operand, stmt->operands) read_expr(reader, *operand);
    if (stmt->var) *inner_slot(reader->survey, stmt->var) = stmt;
    VEC_EACH (counter, stmt->counters) *inner_slot(reader->survey, *counter) = stmt;
    if (stmt->is_unsafe) obstruct(reader, "it has `unsafe` code");
    if (stmt->var && stmt->kind == IR_DECLARE && stmt->var->space == SPACE_SHARED)
        obstruct(reader, "it declares shared memory");
    if (stmt->kind == IR_COPY || stmt->kind == IR_FILL) obstruct(reader, "it assigns whole arrays");
    if (stmt->kind == IR_STORE) {
        const IrVar *root = stmt_operand(stmt, 0)->var->root;
        reader->has_outer_effect |= root->space == SPACE_LOCAL && !is_inner(reader->survey, root);
        weigh(reader, 1);
        note_access(
            reader,
            (Access){.place = stmt_operand(stmt, 0), .store = stmt, .is_before_checks = is_before_checks});
    }
    if (stmt->kind == IR_IF) read_branch(reader, stmt);
    if (stmt_is_loop(stmt)) read_loop(reader, stmt);
    if (stmt->kind == IR_CONTINUE) reader->has_continued = reader->reach.is_unknown = true;
}

static void read_block(Reader *reader, const IrBlock *block) {
    VEC_EACH (stmt, *block) {
        if (block == &reader->survey->loop->body) reader->statement = *stmt;
        if (!reader->survey->obstacle) read_stmt(reader, *stmt);
    }
}

// A body that only computes its stores from its streams can run on wrong values, and then again on right
// ones.
static bool can_run_twice(const Reader *reader) {
    uint32_t accesses = 0;
    VEC_EACH (stream, reader->survey->streams) {
        if (!(*stream)->base || ((*stream)->stores.count && (*stream)->needs_load)) return false;
        accesses += (*stream)->loads.count + (*stream)->stores.count;
    }
    return accesses == reader->accesses.count && !reader->has_checked && !reader->has_outer_effect &&
           !reader->has_continued;
}

Survey *survey_loop(IrKernel *kernel, IrStmt *loop, const IrBlock *owner) {
    Survey *survey = NEW(kernel->arena, Survey, .kernel = kernel, .loop = loop, .owner = owner);
    Reader reader = {.survey = survey, .repeats = 1};
    if (!owner) obstruct(&reader, "it is in a function that returns early");
    if (loop->unroll) obstruct(&reader, "it has `#[unroll]`");
    read_block(&reader, &loop->body);
    if (!survey->obstacle) find_streams(survey, reader.accesses);
    if (survey->obstacle || !can_run_twice(&reader)) survey->divisions.count = 0;
    return survey;
}
