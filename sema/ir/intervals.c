// Proves run-time checks needless in one pass over a kernel. A check that has been passed, like a guard, is
// a fact for the code after it; `ir_flatten_checks` later makes the generated C keep to that order.
#include "sema/ir/intervals.h"

#include "base/limits.h"
#include "sema/ir/range.h"

typedef struct {
    const Trie *locals; // by variable: the Symbol in a thread's scalar
    const Trie *knowledge;
    bool is_reachable;
} State;

typedef struct {
    State state;
    Symbol result;
    const Trie *entry_knowledge;
} Exit;

typedef struct {
    Ranges ranges;
    const IrKernel *kernel;
    const Symbol **values;  // by variable
    unsigned char *changes; // by variable: how the loop being entered changes it
    const Trie *locals;
    bool is_reachable;
    Exit *exit;
    LoopIntervals *found;
} Prover;

static void run_block(Prover *prover, const IrBlock *block);
static Symbol evaluate(Prover *prover, IrExpr *expr);

static const Symbol zero = {0};

static State save(const Prover *prover) {
    return (State){prover->locals, prover->ranges.knowledge, prover->is_reachable};
}

static void resume(Prover *prover, State state) {
    prover->locals = state.locals;
    prover->ranges.knowledge = state.knowledge;
    prover->is_reachable = state.is_reachable;
}

static const Symbol *keep(Prover *prover, Symbol value) {
    return arena_copy(prover->ranges.arena, &value, sizeof value);
}

static Symbol unknown(Prover *prover, const Type *type) {
    return type && type_is_scalar(type) ? range_fresh(&prover->ranges, interval_of_type(type)) : zero;
}

typedef struct {
    Prover *prover;
    State sides[2];
} Join;

static Symbol either(const Join *join, Symbol left, Symbol right) {
    Ranges first = join->prover->ranges, second = first;
    first.knowledge = join->sides[0].knowledge;
    second.knowledge = join->sides[1].knowledge;
    return range_fresh(&join->prover->ranges,
                       interval_hull(range_interval(&first, left), range_interval(&second, right)));
}

static const void *merge_local(void *context, uint32_t key, const void *left, const void *right) {
    (void)key;
    return keep(((Join *)context)->prover, either(context, *(const Symbol *)left, *(const Symbol *)right));
}

// Where two paths meet, only what was known before they parted still holds.
static State join_states(Prover *prover, State a, State b, const Trie *before) {
    if (!a.is_reachable || !b.is_reachable) return a.is_reachable ? a : b;
    return (State){trie_merge(prover->ranges.arena, a.locals, b.locals, merge_local, &(Join){prover, {a, b}}),
                   before, true};
}

static void set_local(Prover *prover, const IrVar *root, Symbol value) {
    if (ir_is_scalar_variable(root))
        prover->locals = trie_set(prover->ranges.arena, prover->locals, root->id, keep(prover, value));
}

static void define(Prover *prover, const IrVar *var, Symbol value) {
    prover->values[var->id] = keep(prover, value);
    if (var->bound) {
        range_learn(&prover->ranges, (Symbol){.offset = -var->bound}, 0, value);
        range_learn(&prover->ranges, value, 0, (Symbol){.offset = var->bound});
    }
    if (!var->is_extent) return;
    range_learn(&prover->ranges, zero, 0, value);
    range_learn(&prover->ranges, value, 0, (Symbol){.offset = (Wide)1 << LIMIT_EXTENT_BITS});
}

// Returns whether each `chain[i] + gaps[i] <= chain[i + 1]` was known already. All are from now on.
static bool establish_chain(Prover *prover, const Symbol *chain, const int *gaps, int links) {
    bool was_known = true;
    for (int i = 0; i < links; i++)
        was_known &= range_proves(&prover->ranges, chain[i], gaps[i], chain[i + 1]);
    for (int i = 0; i < links && !was_known; i++)
        range_learn(&prover->ranges, chain[i], gaps[i], chain[i + 1]);
    return was_known;
}

static bool pass_check(Prover *prover, CheckKind check, const Symbol *operands) {
    Symbol a = operands[0], b = operands[1];
    switch (check) {
    case CHECK_INDEX: return establish_chain(prover, (Symbol[]){zero, a, b}, (int[]){0, 1}, 2);
    case CHECK_RANGE:
        return establish_chain(prover, (Symbol[]){zero, a, b, operands[2]}, (int[]){0, 0, 0}, 3);
    case CHECK_EXTENT: return establish_chain(prover, (Symbol[]){a, b, a}, (int[]){0, 0}, 2);
    case CHECK_STEP: return establish_chain(prover, (Symbol[]){zero, a}, (int[]){1}, 1);
    case CHECK_ASSERT: {
        bool was_known = range_interval(&prover->ranges, a).low == 1;
        range_assume(&prover->ranges, a, true);
        return was_known;
    }
    case CHECK_TOTAL: return false;
    }
    UNREACHABLE();
}

static Symbol evaluate_select(Prover *prover, IrExpr *select) {
    Ranges *ranges = &prover->ranges;
    Symbol operands[3] = {evaluate(prover, ir_operand(select, 0))};
    Interval arms[2];
    const Trie *before = ranges->knowledge;
    for (uint32_t arm = 0; arm < 2; arm++) {
        range_assume(ranges, operands[0], arm == 0);
        operands[arm + 1] = evaluate(prover, ir_operand(select, arm + 1));
        arms[arm] = range_interval(ranges, operands[arm + 1]);
        ranges->knowledge = before;
    }
    return range_select(ranges, select->type, operands, interval_hull(arms[0], arms[1]));
}

static void leave_function(Prover *prover, Symbol result) {
    Exit *exit = prover->exit;
    if (!prover->is_reachable) return;
    exit->result = exit->state.is_reachable
                       ? either(&(Join){prover, {exit->state, save(prover)}}, exit->result, result)
                       : result;
    exit->state = join_states(prover, exit->state, save(prover), exit->entry_knowledge);
    prover->is_reachable = false;
}

static Symbol run_call(Prover *prover, IrExpr *call) {
    for (uint32_t i = 0; i < call->operands.count; i++)
        define(prover, call->function->params.items[i], evaluate(prover, ir_operand(call, i)));
    Exit exit = {.entry_knowledge = prover->ranges.knowledge}, *outer = prover->exit;
    prover->exit = &exit;
    run_block(prover, &call->function->body);
    leave_function(prover, zero);
    prover->exit = outer;
    resume(prover, exit.state);
    return exit.result;
}

static Symbol run_intrinsic(Prover *prover, IrExpr *expr) {
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        Symbol operand = evaluate(prover, ir_operand(expr, i));
        if (i != 1 || !intrinsic_is_shuffle(expr->intrinsic)) continue;
        Interval source = range_interval(&prover->ranges, operand);
        expr->is_checked &= source.low < 0 || source.high >= expr->group.size;
    }
    VEC_EACH (operand, expr->operands)
        if (ir_is_place(*operand))
            set_local(prover, (*operand)->var->root, unknown(prover, (*operand)->type));
    return unknown(prover, expr->type);
}

static Symbol compute(Prover *prover, IrExpr *expr) {
    if (expr->kind == IR_SELECT) return evaluate_select(prover, expr);
    if (expr->kind >= IR_CALL) {
        Symbol result = expr->kind == IR_CALL ? run_call(prover, expr) : run_intrinsic(prover, expr);
        // A call that a collective has become still says which that was.
        bool is_take = expr->intrinsic == INTRINSIC_TAKE || expr->intrinsic == INTRINSIC_GROUP_TAKE;
        return is_take ? range_fresh(&prover->ranges, (Interval){0, (Wide)1 << 62}) : result;
    }
    Symbol operands[OP_MAX_ARITY] = {{0}};
    for (uint32_t i = 0; i < expr->operands.count; i++) operands[i] = evaluate(prover, ir_operand(expr, i));
    if (expr->kind == IR_CONST)
        return (Symbol){
            .offset = type_is(expr->type, FAMILY_FLOAT) ? 0 : constant_widen(expr->type, expr->constant)};
    if (expr->kind == IR_NAME) return *prover->values[expr->var->id];
    if (expr->kind == IR_ID) return range_of_id(&prover->ranges, prover->kernel, expr->id, expr->axis);
    if (expr->kind == IR_LOAD) {
        const IrVar *root = ir_operand(expr, 0)->var->root;
        if (root->table && type_is(root->type, FAMILY_INTEGER))
            return range_fresh(&prover->ranges, root->table->values);
        const Symbol *value = trie_get(prover->locals, root->id);
        return value ? *value : unknown(prover, expr->type);
    }
    if (expr->kind == IR_CHECK) {
        expr->is_checked &= !pass_check(prover, expr->check, operands);
        return expr->check == CHECK_TOTAL ? range_fresh(&prover->ranges, (Interval){0, (Wide)1 << 62})
                                          : operands[0];
    }
    if (expr->kind != IR_PURE) return zero;
    bool can_fault;
    Symbol result = range_apply(&prover->ranges, expr, operands, &can_fault);
    expr->is_checked &= can_fault;
    return result;
}

static void **slot_of_value(LoopIntervals *found, const IrExpr *expr) {
    return map_slot(found->arena, &found->values, &expr, sizeof expr);
}

Interval interval_of_value(LoopIntervals *found, const IrExpr *expr) {
    const Interval *interval = *slot_of_value(found, expr);
    return interval ? *interval : interval_of_type(expr->type);
}

// One node may stand at several points.
static Symbol evaluate(Prover *prover, IrExpr *expr) {
    Symbol value = compute(prover, expr);
    if (!prover->found || !prover->found->notes_values || expr->type != TYPE(INT) || ir_is_place(expr))
        return value;
    void **slot = slot_of_value(prover->found, expr);
    Interval interval = range_interval(&prover->ranges, value);
    if (*slot) interval = interval_hull(interval, *(const Interval *)*slot);
    *slot = arena_copy(prover->found->arena, &interval, sizeof interval);
    return value;
}

static void run_if(Prover *prover, const IrStmt *stmt, Symbol condition) {
    State before = save(prover);
    range_assume(&prover->ranges, condition, true);
    run_block(prover, &stmt->body);
    State after_then = save(prover);
    resume(prover, before);
    range_assume(&prover->ranges, condition, false);
    run_block(prover, &stmt->otherwise);
    resume(prover, join_states(prover, after_then, save(prover), before.knowledge));
}

// How a loop changes a variable.
enum { CHANGE_ADDS = 1, CHANGE_SUBTRACTS = 2, CHANGE_DIVIDES = 4, CHANGE_MULTIPLIES = 8, CHANGE_ANYHOW = 16 };

typedef struct {
    Prover *prover;
    IrVars changed;
} LoopScan;

// Whether it is so in every iteration, judged before the loop is entered.
static bool is_at_least(const Prover *prover, const IrExpr *expr, int least) {
    if (expr->kind == IR_CONST) return expr->constant.integer >= least;
    if (expr->kind == IR_ID) return least == 0;
    if (expr->kind == IR_NAME)
        return prover->values[expr->var->id] &&
               range_interval(&prover->ranges, *prover->values[expr->var->id]).low >= least;
    return expr->kind == IR_PURE && (expr->op == OP_ADD || expr->op == OP_MUL) &&
           is_at_least(prover, ir_operand(expr, 0), least) && is_at_least(prover, ir_operand(expr, 1), least);
}

static unsigned classify_change(const Prover *prover, const IrVar *root, const IrExpr *value) {
    if (value->type != TYPE(INT) || value->kind != IR_PURE || value->operands.count != 2)
        return CHANGE_ANYHOW;
    const IrExpr *old = ir_operand(value, 0);
    Op op = value->op;
    if (old->kind != IR_LOAD || ir_operand(old, 0)->var->root != root ||
        !is_at_least(prover, ir_operand(value, 1), op == OP_MUL))
        return CHANGE_ANYHOW;
    if (op == OP_ADD || op == OP_SUB) return op == OP_ADD ? CHANGE_ADDS : CHANGE_SUBTRACTS;
    return op == OP_DIV || op == OP_SHR   ? CHANGE_DIVIDES
           : op == OP_MUL || op == OP_SHL ? CHANGE_MULTIPLIES
                                          : CHANGE_ANYHOW;
}

static void note_change(LoopScan *scan, IrVar *root, unsigned change) {
    if (!ir_is_scalar_variable(root)) return;
    if (!scan->prover->changes[root->id]) VEC_PUSH(scan->prover->ranges.arena, scan->changed, root);
    scan->prover->changes[root->id] |= change;
}

static void scan_stmt(void *context, IrStmt *stmt) {
    IrVar *root = stmt_is_assignment(stmt) ? stmt_operand(stmt, 0)->var->root : NULL;
    if (root)
        note_change(context, root,
                    classify_change(((LoopScan *)context)->prover, root, stmt_operand(stmt, 1)));
}

static void scan_expr(void *context, IrExpr *expr) {
    if (expr->kind != IR_INTRINSIC) return;
    VEC_EACH (operand, expr->operands)
        if (ir_is_place(*operand)) note_change(context, (*operand)->var->root, CHANGE_ANYHOW);
}

static void **slot_in_loop(LoopIntervals *found, const IrStmt *loop, const IrVar *var) {
    return map_slot(found->arena, &found->intervals, (uint32_t[]){loop->id, var->id}, 2 * sizeof(uint32_t));
}

Interval interval_in_loop(LoopIntervals *found, const IrStmt *loop, const IrVar *var) {
    const Interval *interval = *slot_in_loop(found, loop, var);
    return interval ? *interval : interval_of_type(var->type);
}

// Replaces what the loop changes with values that stand for any iteration's.
static void forget_changed(Prover *prover, const IrStmt *loop) {
    LoopScan scan = {.prover = prover};
    ir_walk(&loop->body, &(IrVisitor){.stmt = scan_stmt, .expr = scan_expr, .context = &scan});
    VEC_EACH (each, scan.changed) {
        const IrVar *root = *each;
        const Symbol *old = trie_get(prover->locals, root->id);
        unsigned change = prover->changes[root->id];
        Interval any = interval_of_type(root->type),
                 start = old ? range_interval(&prover->ranges, *old) : any;
        bool never_falls =
            change == CHANGE_ADDS || (start.low >= 0 && !(change & (CHANGE_SUBTRACTS | CHANGE_ANYHOW)));
        if (never_falls) any.low = change & CHANGE_DIVIDES ? 0 : start.low;
        if (!(change & ~(CHANGE_SUBTRACTS | CHANGE_DIVIDES)))
            any.high = change & CHANGE_DIVIDES ? wide_max(start.high, 0) : start.high;
        set_local(prover, root, range_fresh(&prover->ranges, any));
        if (prover->found)
            *slot_in_loop(prover->found, loop, root) = arena_copy(prover->found->arena, &any, sizeof any);
        prover->changes[root->id] = 0;
    }
}

static Symbol define_counter(Prover *prover, const IrVar *var, Symbol start, Symbol end) {
    Symbol counter = unknown(prover, TYPE(INT));
    range_learn(&prover->ranges, start, 0, counter);
    range_learn(&prover->ranges, counter, 1, end);
    define(prover, var, counter);
    return counter;
}

static void enter_range_loop(Prover *prover, IrStmt *loop, const Symbol *bounds) {
    Symbol start = bounds[0], step = bounds[2],
           counter = define_counter(prover, loop->counters.items[0], start, bounds[1]);
    Wide last = range_interval(&prover->ranges, counter).high;
    if (!start.term && !step.term && step.offset > 0)
        range_learn(&prover->ranges, counter, (last - start.offset) % step.offset, (Symbol){.offset = last});
    loop->is_checked &= !type_holds(TYPE(INT), last + range_interval(&prover->ranges, step).high);
}

static void run_loop(Prover *prover, IrStmt *loop) {
    Symbol *bounds = NEW_ARRAY(prover->ranges.arena, Symbol, loop->operands.count);
    for (uint32_t i = 0; loop->kind != IR_WHILE && i < loop->operands.count; i++)
        bounds[i] = evaluate(prover, stmt_operand(loop, i));
    forget_changed(prover, loop);
    State head = save(prover);
    if (loop->kind == IR_WHILE) range_assume(&prover->ranges, evaluate(prover, stmt_operand(loop, 0)), true);
    if (loop->kind == IR_FOR) enter_range_loop(prover, loop, bounds);
    for (size_t i = 0; loop->kind == IR_SPLIT && i < loop->counters.count; i++)
        define_counter(prover, loop->counters.items[i], bounds[2 * i], bounds[2 * i + 1]);
    run_block(prover, &loop->body);
    resume(prover, head);
}

static void run_stmt(Prover *prover, IrStmt *stmt) {
    if (stmt_is_loop(stmt)) {
        run_loop(prover, stmt);
        return;
    }
    Symbol last = zero;
    VEC_EACH (operand, stmt->operands) last = evaluate(prover, *operand);
    if (stmt->kind == IR_LET) define(prover, stmt->var, last);
    if (stmt->kind == IR_DECLARE)
        set_local(prover, stmt->var, stmt->operands.count ? last : unknown(prover, stmt->var->type));
    if (stmt->kind == IR_STORE) set_local(prover, stmt_operand(stmt, 0)->var->root, last);
    if (stmt->kind == IR_IF) run_if(prover, stmt, last);
    if (stmt->kind == IR_RETURN) leave_function(prover, last);
    if (stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE) prover->is_reachable = false;
}

static void run_block(Prover *prover, const IrBlock *block) {
    VEC_EACH (stmt, *block)
        if (prover->is_reachable) run_stmt(prover, *stmt);
}

void analyse_intervals(IrKernel *kernel, LoopIntervals *found) {
    Arena scratch = {0};
    Prover prover = {.ranges.arena = &scratch,
                     .kernel = kernel,
                     .found = found,
                     .values = NEW_ARRAY(&scratch, const Symbol *, kernel->var_count),
                     .changes = NEW_ARRAY(&scratch, unsigned char, kernel->var_count),
                     .is_reachable = true,
                     .exit = &(Exit){.entry_knowledge = NULL}};
    VEC_EACH (param, kernel->function.params) define(&prover, *param, unknown(&prover, (*param)->type));
    run_block(&prover, &kernel->function.body);
    arena_release(&scratch);
}
