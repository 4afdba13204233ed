// An abstract interpreter over `Variance`. Whatever is assigned takes on the variance of the control that it
// is assigned under, so joining two paths needs to know nothing of the branch that parted them.
#include "sema/ir/uniformity.h"

typedef struct {
    const Trie *locals; // by variable: the Variance of a thread's scalar, or of all elements of its array
    bool is_reachable;
} State;

// Why only some threads are still here.
typedef struct {
    const Cause *continued, *broke, *returned;
} Absent;

// Where the jumps from here lead.
typedef struct {
    State *after_loop, *next_iteration, *after_function;
    Variance *result;
} Targets;

// What is known at the top of a loop. It is kept between visits, or nested loops would take exponential time.
typedef struct {
    State state;
    Absent absent;
} LoopHead;

typedef struct {
    Arena *arena;
    const IrKernel *kernel;
    LaneSpace space;
    Uniformity *table;
    LoopHead *heads;  // by statement
    Variance *values; // by variable: a value, or an alias's address
    const Type **types;
    const unsigned char *writes; // by variable
    State state;
    const Cause *branches;
    Absent absent;
    Targets targets;
} Analysis;

static void run_block(Analysis *analysis, const IrBlock *block);
static Variance evaluate(Analysis *analysis, const IrExpr *expr);

static const Cause *either(const Analysis *analysis, const Cause *a, const Cause *b) {
    return cause_either(analysis->arena, a, b);
}

static const Cause *control(const Analysis *analysis) {
    const Absent *absent = &analysis->absent;
    return either(analysis, either(analysis, analysis->branches, absent->continued),
                  either(analysis, absent->broke, absent->returned));
}

static const Cause *origin(const Analysis *analysis, CauseKind kind, Spread spread, Span span,
                           const char *name) {
    return NEW(analysis->arena, Cause, .kind = kind, .spread = spread, .span = span, .name = name);
}

static Spread outside(const Analysis *analysis, Group group) {
    return SPREAD_ALL & ~group_spread(analysis->kernel, group);
}

static const Cause *cause_of(Analysis *analysis, const IrExpr *expr) {
    return variance_cause(&analysis->space, evaluate(analysis, expr));
}

static const void *merge_local(void *context, uint32_t key, const void *left, const void *right) {
    Analysis *analysis = context;
    Variance joined = variance_join(&analysis->space, analysis->types[key], *(const Variance *)left,
                                    *(const Variance *)right);
    return variance_is_same(joined, *(const Variance *)left)
               ? left
               : arena_copy(analysis->arena, &joined, sizeof joined);
}

static State join_states(Analysis *analysis, State a, State b) {
    if (!a.is_reachable || !b.is_reachable) return a.is_reachable ? a : b;
    return (State){trie_merge(analysis->arena, a.locals, b.locals, merge_local, analysis), true};
}

static Absent join_absent(const Analysis *analysis, Absent a, Absent b) {
    return (Absent){either(analysis, a.continued, b.continued), either(analysis, a.broke, b.broke),
                    either(analysis, a.returned, b.returned)};
}

static Variance named(const Analysis *analysis, const IrVar *var, Span span, Variance value) {
    if (var->is_temporary) return value;
    value.lanes_cause = cause_step(analysis->arena, CAUSE_DEFINITION, span, var->name, value.lanes_cause);
    value.unknown_cause = cause_step(analysis->arena, CAUSE_DEFINITION, span, var->name, value.unknown_cause);
    return value;
}

static void define(Analysis *analysis, const IrVar *var, Span span, Variance value) {
    value.is_nonnegative |= var->is_extent;
    analysis->values[var->id] = named(analysis, var, span, value);
}

static void set_local(Analysis *analysis, const IrVar *var, const void *value) {
    analysis->types[var->id] = var->type;
    analysis->state.locals = trie_set(analysis->arena, analysis->state.locals, var->id, value);
}

static void assign(Analysis *analysis, const IrExpr *place, Span span, Variance value, bool covers_place) {
    const IrVar *root = place->var->root;
    const Cause *address = cause_of(analysis, place);
    if (root->space != SPACE_LOCAL) return;
    // What is known of one field's value says nothing of another's.
    if (!type_is_scalar(root->type)) value = variance_opaque(variance_cause(&analysis->space, value));
    const Cause *by_some = control(analysis);
    if (!root->is_temporary)
        by_some = cause_step(analysis->arena, CAUSE_ASSIGNED_BY_SOME, span, root->name, by_some);
    address = cause_step(analysis->arena, CAUSE_ASSIGNED_AT_INDEX, span, root->name, address);
    value = variance_tainted(&analysis->space, named(analysis, root, span, value),
                             either(analysis, address, by_some));
    const Variance *old = trie_get(analysis->state.locals, root->id);
    bool replaces =
        covers_place && place->kind == IR_PLACE && (place->var == root || ir_is_scalar_variable(root));
    if (old && !replaces) value = variance_join(&analysis->space, root->type, *old, value);
    set_local(analysis, root, arena_copy(analysis->arena, &value, sizeof value));
}

// Races are excluded, so threads that read one address together get one value. In `unsafe` they are not.
static Variance load(Analysis *analysis, const IrExpr *place, Span span, bool is_unsafe) {
    const IrVar *root = place->var->root;
    const Cause *cause = cause_of(analysis, place);
    if (root->space == SPACE_LOCAL) {
        const Variance *value = trie_get(analysis->state.locals, root->id);
        return value ? variance_tainted(&analysis->space, *value, cause) : variance_opaque(cause);
    }
    if (root->space == SPACE_SHARED)
        cause =
            either(analysis, cause, origin(analysis, CAUSE_SHARED_MEMORY, SPREAD_BLOCKS, span, root->name));
    if (load_may_race(analysis->writes, root, is_unsafe))
        cause = origin(analysis, CAUSE_UNSAFE_MEMORY, SPREAD_ALL, span, root->name);
    return variance_opaque(cause);
}

static Variance run_call(Analysis *analysis, const IrExpr *call) {
    const IrFunction *function = call->function;
    for (uint32_t i = 0; i < call->operands.count; i++)
        define(analysis, function->params.items[i], ir_operand(call, i)->span,
               evaluate(analysis, ir_operand(call, i)));
    const Cause *branches = analysis->branches;
    Absent absent = analysis->absent;
    Targets targets = analysis->targets;
    State returned = {0};
    Variance result = variance_opaque(NULL);
    analysis->branches = control(analysis);
    analysis->absent = (Absent){0};
    analysis->targets = (Targets){.after_function = &returned, .result = &result};
    run_block(analysis, &function->body);
    analysis->state = join_states(analysis, analysis->state, returned);
    analysis->branches = branches;
    analysis->absent = absent;
    analysis->targets = targets;
    return result;
}

static Variance run_intrinsic(Analysis *analysis, const IrExpr *expr) {
    bool is_uniform = ir_intrinsics[expr->intrinsic].result == RESULT_UNIFORM;
    const Cause *varying = origin(analysis, CAUSE_RESULT, SPREAD_ALL, expr->span, NULL);
    const Cause *uniform =
        expr->group.kind ? origin(analysis, CAUSE_RESULT, outside(analysis, expr->group), expr->span, NULL)
                         : varying;
    if (expr->intrinsic == INTRINSIC_SCAN || expr->intrinsic == INTRINSIC_EXCLUSIVE_SUM)
        assign(analysis, ir_operand(expr, 1), expr->span, variance_opaque(uniform), true);
    for (uint32_t i = 0; ir_is_joint(expr) && i < expr->operands.count; i++)
        if (ir_is_place(ir_operand(expr, i)))
            assign(analysis, ir_operand(expr, i), expr->span,
                   variance_opaque(ir_output_is_uniform(expr, i) ? uniform : varying), true);
    if (expr->intrinsic == INTRINSIC_ASM) {
        VEC_EACH (operand, expr->operands)
            if (ir_is_place(*operand))
                assign(analysis, *operand, expr->span, variance_opaque(varying), false);
    }
    if (expr->intrinsic == INTRINSIC_ASSUME_UNIFORM) {
        Spread left = cause_spread(cause_of(analysis, ir_operand(expr, 0))) & uniform->spread;
        return variance_opaque(origin(analysis, CAUSE_RESULT, left, expr->span, NULL));
    }
    Variance result = variance_opaque(is_uniform ? uniform : varying);
    result.is_nonnegative = expr->intrinsic == INTRINSIC_TAKE || expr->intrinsic == INTRINSIC_GROUP_TAKE;
    return result;
}

static Variance evaluate_id(Analysis *analysis, const IrExpr *expr) {
    if (expr->id == ID_THREAD) {
        Lanes lanes = lanes_of_thread_id(&analysis->space, expr->axis);
        return variance_exact(&analysis->space, lanes,
                              origin(analysis, CAUSE_ID, lanes.spread, expr->span, NULL));
    }
    Variance id = variance_opaque(
        expr->id == ID_BLOCK ? origin(analysis, CAUSE_ID, SPREAD_BLOCKS, expr->span, NULL) : NULL);
    id.is_nonnegative = true;
    return id;
}

// A place evaluates to its address.
static Variance evaluate(Analysis *analysis, const IrExpr *expr) {
    Variance operands[OP_MAX_ARITY];
    switch (expr->kind) {
    case IR_CONST: return variance_exact(&analysis->space, (Lanes){.common = expr->constant}, NULL);
    case IR_NAME:
    case IR_PLACE: return analysis->values[expr->var->id];
    case IR_ID: return evaluate_id(analysis, expr);
    case IR_PURE:
    case IR_SELECT:
        for (uint32_t i = 0; i < expr->operands.count; i++)
            operands[i] = evaluate(analysis, ir_operand(expr, i));
        return variance_apply(&analysis->space, expr, operands);
    case IR_CHECK: return evaluate(analysis, ir_operand(expr, 0));
    case IR_LOAD: return load(analysis, ir_operand(expr, 0), expr->span, expr->is_unsafe);
    case IR_ELEMENT:
    case IR_SLICE:
        return variance_opaque(either(analysis, cause_of(analysis, ir_operand(expr, 1)),
                                      cause_of(analysis, ir_operand(expr, 0))));
    case IR_FIELD: return evaluate(analysis, ir_operand(expr, 0));
    case IR_CALL: return run_call(analysis, expr);
    case IR_INTRINSIC: return run_intrinsic(analysis, expr);
    case IR_TUPLE:
    case IR_SEQUENCE: break;
    }
    UNREACHABLE();
}

static void note_operand(Analysis *analysis, const IrStmt *stmt, const Cause *cause) {
    analysis->table[stmt->id].operand = either(analysis, analysis->table[stmt->id].operand, cause);
}

static void run_if(Analysis *analysis, const IrStmt *stmt) {
    const Cause *condition = cause_of(analysis, stmt_operand(stmt, 0)), *outer = analysis->branches;
    note_operand(analysis, stmt, condition);
    analysis->branches =
        either(analysis, outer, cause_step(analysis->arena, CAUSE_BRANCH, stmt->span, NULL, condition));
    State before = analysis->state;
    Absent absent_before = analysis->absent;
    run_block(analysis, &stmt->body);
    State after_then = analysis->state;
    Absent absent_then = analysis->absent;
    analysis->state = before;
    analysis->absent = absent_before;
    run_block(analysis, &stmt->otherwise);
    analysis->state = join_states(analysis, after_then, analysis->state);
    analysis->absent = join_absent(analysis, absent_then, analysis->absent);
    analysis->branches = outer;
}

// Defines a `for` loop's counters, and returns why its body is run by only some threads.
static const Cause *enter_counted_loop(Analysis *analysis, const IrStmt *loop) {
    if (loop->kind == IR_FOR) {
        Variance start = evaluate(analysis, stmt_operand(loop, 0)),
                 end = evaluate(analysis, stmt_operand(loop, 1));
        Variance step = evaluate(analysis, stmt_operand(loop, 2));
        const IrVar *counter = loop->counters.items[0];
        define(analysis, counter, counter->span, variance_of_counter(&analysis->space, start, step));
        return cause_step(analysis->arena, CAUSE_LOOP, loop->span, NULL,
                          variance_of_trips(&analysis->space, start, end, step));
    }
    Spread spread = outside(analysis, loop->member);
    for (uint32_t i = 0; i < loop->counters.count; i++) {
        const IrVar *counter = loop->counters.items[i];
        Variance start = evaluate(analysis, stmt_operand(loop, 2 * i));
        note_operand(analysis, loop,
                     either(analysis, variance_cause(&analysis->space, start),
                            cause_of(analysis, stmt_operand(loop, 2 * i + 1))));
        analysis->values[counter->id] =
            variance_opaque(origin(analysis, CAUSE_SPLIT_COUNTER, spread, counter->span, counter->name));
        analysis->values[counter->id].is_nonnegative = start.is_nonnegative;
    }
    return origin(analysis, CAUSE_SPLIT, spread, loop->span, group_noun(loop->member));
}

// Runs the body once from the head, and feeds what comes of it back. Returns whether that taught anything.
static bool run_iteration(Analysis *analysis, const IrStmt *loop, LoopHead *head) {
    LoopHead before = *head;
    State continued = {0};
    analysis->targets.next_iteration = &continued;
    analysis->state = head->state;
    analysis->absent = head->absent;
    if (loop->kind == IR_WHILE) {
        const Cause *condition = cause_step(analysis->arena, CAUSE_LOOP, loop->span, NULL,
                                            cause_of(analysis, stmt_operand(loop, 0)));
        analysis->absent.broke = either(analysis, analysis->absent.broke, condition);
    }
    run_block(analysis, &loop->body);
    analysis->targets.next_iteration = NULL;
    head->state = join_states(analysis, head->state, join_states(analysis, analysis->state, continued));
    head->absent = join_absent(analysis, head->absent,
                               (Absent){NULL, analysis->absent.broke, analysis->absent.returned});
    return head->state.locals != before.state.locals ||
           cause_spread(head->absent.broke) != cause_spread(before.absent.broke) ||
           cause_spread(head->absent.returned) != cause_spread(before.absent.returned);
}

static void run_loop(Analysis *analysis, const IrStmt *loop) {
    const Cause *branches = analysis->branches,
                *trips = loop->kind == IR_WHILE ? NULL : enter_counted_loop(analysis, loop);
    Absent absent = analysis->absent;
    Targets targets = analysis->targets;
    LoopHead *head = &analysis->heads[loop->id];
    head->state = join_states(analysis, head->state, analysis->state);
    analysis->branches = either(analysis, control(analysis), trips);
    State after = {0};
    analysis->targets.after_loop = &after;
    while (run_iteration(analysis, loop, head)) {
    }
    analysis->state = loop_is_endless(loop) ? after : join_states(analysis, head->state, after);
    analysis->table[loop->id].at_head = head->state.locals;
    analysis->table[loop->id].at_exit = analysis->state.locals;
    analysis->branches = branches;
    analysis->absent = join_absent(analysis, absent, (Absent){.returned = head->absent.returned});
    analysis->targets = targets;
}

static void jump(Analysis *analysis, const IrStmt *stmt, const char *keyword, State *target,
                 const Cause **absent) {
    REQUIRE(target);
    *target = join_states(analysis, *target, analysis->state);
    *absent = either(analysis, *absent,
                     cause_step(analysis->arena, CAUSE_JUMP, stmt->span, keyword, control(analysis)));
    analysis->state.is_reachable = false;
}

static void run_return(Analysis *analysis, const IrStmt *stmt) {
    Targets targets = analysis->targets;
    if (stmt->operands.count) {
        REQUIRE(targets.result);
        Variance value = evaluate(analysis, stmt_operand(stmt, 0));
        value = variance_tainted(
            &analysis->space, value,
            cause_step(analysis->arena, CAUSE_ASSIGNED_BY_SOME, stmt->span, NULL, control(analysis)));
        *targets.result =
            targets.after_function->is_reachable
                ? variance_join(&analysis->space, stmt_operand(stmt, 0)->type, *targets.result, value)
                : value;
    }
    jump(analysis, stmt, "return", targets.after_function, &analysis->absent.returned);
}

static void run_declare(Analysis *analysis, const IrStmt *stmt) {
    const IrVar *var = stmt->var;
    if (!stmt->operands.count) {
        set_local(analysis, var, NULL);
    } else if (var->space == SPACE_SHARED) {
        VEC_EACH (filler, stmt->operands) note_operand(analysis, stmt, cause_of(analysis, *filler));
    } else {
        Variance value = named(analysis, var, var->span, evaluate(analysis, stmt_operand(stmt, 0)));
        set_local(analysis, var, arena_copy(analysis->arena, &value, sizeof value));
    }
}

static void run_stmt(Analysis *analysis, const IrStmt *stmt) {
    const IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
    analysis->table[stmt->id].control =
        either(analysis, analysis->table[stmt->id].control, control(analysis));
    if (last && (ir_is_intrinsic(last, INTRINSIC_BROADCAST) || ir_is_intrinsic(last, INTRINSIC_GROUP_TAKE)))
        note_operand(analysis, stmt, cause_of(analysis, ir_operand(last, 1)));
    switch (stmt->kind) {
    case IR_LET:
        define(analysis, stmt->var, stmt->var->span, evaluate(analysis, stmt_operand(stmt, 0)));
        break;
    case IR_DECLARE: run_declare(analysis, stmt); break;
    case IR_STORE:
    case IR_FILL:
        assign(analysis, stmt_operand(stmt, 0), stmt->span, evaluate(analysis, stmt_operand(stmt, 1)), true);
        break;
    case IR_COPY:
        assign(analysis, stmt_operand(stmt, 0), stmt->span,
               load(analysis, stmt_operand(stmt, 1), stmt->span, stmt->is_unsafe), true);
        break;
    case IR_EVALUATE: evaluate(analysis, stmt_operand(stmt, 0)); break;
    case IR_IF: run_if(analysis, stmt); break;
    case IR_WHILE:
    case IR_FOR:
    case IR_SPLIT: run_loop(analysis, stmt); break;
    case IR_BREAK:
        jump(analysis, stmt, "break", analysis->targets.after_loop, &analysis->absent.broke);
        break;
    case IR_CONTINUE:
        jump(analysis, stmt, "continue", analysis->targets.next_iteration, &analysis->absent.continued);
        break;
    case IR_RETURN: run_return(analysis, stmt); break;
    }
}

static void run_block(Analysis *analysis, const IrBlock *block) {
    VEC_EACH (stmt, *block)
        if (analysis->state.is_reachable) run_stmt(analysis, *stmt);
}

// Whether it is that operation on an integer and a constant that is not negative.
static bool is_with_constant(const IrExpr *expr, Op op) {
    if (expr->kind != IR_PURE || expr->op != op) return false;
    const IrExpr *right = ir_operand(expr, 1);
    return right->kind == IR_CONST && type_is(right->type, FAMILY_INTEGER) && right->type != TYPE(U64) &&
           right->constant.integer >= 0;
}

// With `requires(n % 32 == 0)`, whole warps agree on `global_id.x < n`.
static void learn_requirement(Analysis *analysis, const IrExpr *holds) {
    if (holds->kind == IR_SELECT && ir_is_integer(ir_operand(holds, 2), false)) {
        learn_requirement(analysis, ir_operand(holds, 0));
        learn_requirement(analysis, ir_operand(holds, 1));
    } else if (is_with_constant(holds, OP_GE) || is_with_constant(holds, OP_GT)) {
        const IrExpr *name = ir_operand(holds, 0);
        if (name->kind == IR_NAME) analysis->values[name->var->id].is_nonnegative = true;
    } else if (is_with_constant(holds, OP_EQ) && ir_is_integer(ir_operand(holds, 1), 0) &&
               is_with_constant(ir_operand(holds, 0), OP_REM)) {
        const IrExpr *name = ir_operand(ir_operand(holds, 0), 0);
        int64_t divisor = ir_operand(ir_operand(holds, 0), 1)->constant.integer;
        if (name->kind == IR_NAME && divisor > analysis->values[name->var->id].modulus)
            analysis->values[name->var->id].modulus = divisor;
    }
}

const Uniformity *analyse_uniformity(Arena *arena, const IrKernel *kernel) {
    State returned = {0};
    Analysis analysis = {.arena = arena,
                         .kernel = kernel,
                         .space = {.arena = arena, .kernel = kernel},
                         .table = NEW_ARRAY(arena, Uniformity, kernel->stmt_count),
                         .heads = NEW_ARRAY(arena, LoopHead, kernel->stmt_count),
                         .values = NEW_ARRAY(arena, Variance, kernel->var_count),
                         .types = NEW_ARRAY(arena, const Type *, kernel->var_count),
                         .writes = ir_find_writes(arena, kernel),
                         .state.is_reachable = true,
                         .targets.after_function = &returned};
    VEC_EACH (param, kernel->function.params)
        define(&analysis, *param, (*param)->span, variance_opaque(NULL));
    VEC_EACH (requirement, kernel->requirements) learn_requirement(&analysis, *requirement);
    run_block(&analysis, &kernel->function.body);
    return analysis.table;
}

Spread spread_of_local(const Trie *locals, const IrVar *var) {
    const Variance *value = trie_get(locals, var->id);
    return value ? cause_spread(value->lanes_cause) | cause_spread(value->unknown_cause) : SPREAD_ALL;
}
