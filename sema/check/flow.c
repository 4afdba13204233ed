// A forward analysis of facts that may hold, over structured control flow and through calls.
#include "sema/check/check.h"

typedef struct {
    const Trie *facts;
    bool is_reachable;
} State;

typedef struct {
    Flow *flow;
    State *heads; // by loop; kept between visits, or nested loops would take exponential time
    bool is_reachable;
    State *after_loop, *next_iteration, *after_function;
} Walk;

static void run_block(Walk *walk, const IrBlock *block);

static const void *keep_left(void *context, uint32_t key, const void *left, const void *right) {
    (void)context, (void)key, (void)right;
    return left;
}

static State join(const Walk *walk, State a, State b) {
    if (!a.is_reachable || !b.is_reachable) return a.is_reachable ? a : b;
    return (State){trie_merge(walk->flow->check->scratch, a.facts, b.facts, keep_left, NULL), true};
}

static State current(const Walk *walk) {
    return (State){walk->flow->facts, walk->is_reachable};
}

static void resume(Walk *walk, State state) {
    walk->flow->facts = state.facts;
    walk->is_reachable = state.is_reachable;
}

static bool is_concurrent(const Walk *walk, const IrStmt *stmt) {
    Uniformity uniformity = walk->flow->check->uniformity[stmt->id];
    Spread spread =
        cause_spread(uniformity.control) | (stmt->kind == IR_IF ? cause_spread(uniformity.operand) : 0);
    return spread & walk->flow->concurrent;
}

static void run_call(Walk *walk, const IrExpr *call) {
    Flow *flow = walk->flow;
    State returned = {0};
    Walk callee = {.flow = flow, .heads = walk->heads, .is_reachable = true, .after_function = &returned};
    flow->path = NEW(flow->check->scratch, CallPath, call, flow->path);
    run_block(&callee, &call->function->body);
    flow->path = flow->path->outer;
    resume(walk, join(walk, current(&callee), returned));
}

static void run_expr(Walk *walk, const IrStmt *stmt, const IrExpr *expr) {
    VEC_EACH (operand, expr->operands) run_expr(walk, stmt, *operand);
    walk->flow->on_expr(walk->flow, stmt, expr);
    if (expr->kind == IR_CALL) run_call(walk, expr);
}

static void run_if(Walk *walk, const IrStmt *stmt) {
    State before = current(walk);
    run_block(walk, &stmt->body);
    State after_then = current(walk);
    resume(walk, is_concurrent(walk, stmt) ? join(walk, before, after_then) : before);
    run_block(walk, &stmt->otherwise);
    resume(walk, join(walk, after_then, current(walk)));
}

static bool always_runs(const IrStmt *loop) {
    if (loop->kind != IR_FOR) return false;
    const IrExpr *start = stmt_operand(loop, 0), *end = stmt_operand(loop, 1);
    return start->kind == IR_CONST && end->kind == IR_CONST &&
           start->constant.integer < end->constant.integer;
}

static void run_loop(Walk *walk, const IrStmt *loop) {
    State *head = &walk->heads[loop->id], after = {0}, next, before;
    Walk inner = *walk;
    inner.after_loop = &after;
    inner.next_iteration = &next;
    *head = join(walk, *head, current(walk));
    do {
        before = *head;
        next = (State){0};
        resume(&inner, before);
        if (loop->kind == IR_WHILE) run_expr(&inner, loop, stmt_operand(loop, 0));
        if (!loop_is_endless(loop) && !always_runs(loop)) after = join(walk, after, current(&inner));
        run_block(&inner, &loop->body);
        next = join(walk, next, current(&inner));
        *head = join(walk, before, next);
    } while (head->facts != before.facts);
    if (always_runs(loop)) after = join(walk, after, next);
    // Threads that never come out, or only by `return`, still run beside those that did not go in.
    resume(walk, is_concurrent(walk, loop) ? join(walk, after, *head) : after);
}

// If only some threads jump, what they did is still under way beside what the others do next.
static void jump(Walk *walk, const IrStmt *stmt, State *target) {
    REQUIRE(target);
    *target = join(walk, *target, current(walk));
    walk->is_reachable = is_concurrent(walk, stmt);
}

static void run_stmt(Walk *walk, const IrStmt *stmt) {
    if (stmt->kind != IR_WHILE)
        VEC_EACH (operand, stmt->operands) run_expr(walk, stmt, *operand);
    if (!walk->is_reachable) return;
    walk->flow->on_stmt(walk->flow, stmt);
    if (stmt->kind == IR_IF) run_if(walk, stmt);
    if (stmt_is_loop(stmt)) run_loop(walk, stmt);
    if (stmt->kind == IR_BREAK) jump(walk, stmt, walk->after_loop);
    if (stmt->kind == IR_CONTINUE) jump(walk, stmt, walk->next_iteration);
    if (stmt->kind == IR_RETURN) jump(walk, stmt, walk->after_function);
}

static void run_block(Walk *walk, const IrBlock *block) {
    VEC_EACH (stmt, *block)
        if (walk->is_reachable) run_stmt(walk, *stmt);
}

void flow_run(Flow *flow) {
    const IrKernel *kernel = flow->check->kernel;
    State returned = {0};
    Walk walk = {.flow = flow,
                 .heads = NEW_ARRAY(flow->check->scratch, State, kernel->stmt_count),
                 .is_reachable = true,
                 .after_function = &returned};
    run_block(&walk, &kernel->function.body);
}
