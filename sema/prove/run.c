// Runs statements symbolically. Both arms of a branch are run, and their states merged by its condition.
#include "sema/prove/run.h"

#include "base/limits.h"
#include "sema/prove/prover.h"

enum { MOST_REPLAY_STEPS = 200000 };

bool run_is_live(const Run *run) {
    return !term_is(run->state.guard, false) && !run->trace->is_cut_short;
}

State no_state(Run *run) {
    return (State){.guard = term_constant(run->terms, false)};
}

typedef struct {
    Terms *terms;
    const Term *is_first;
} Merge;

static const void *merge_local(void *context, uint32_t key, const void *left, const void *right) {
    (void)key;
    return term_choose(((Merge *)context)->terms, ((Merge *)context)->is_first, left, right);
}

State join_states(Run *run, State a, State b) {
    if (term_is(a.guard, false) || term_is(b.guard, false)) return term_is(a.guard, false) ? b : a;
    Merge merge = {run->terms, a.guard};
    const Term *is_second = b.guard;
    term_shared_prefix(run->terms, &merge.is_first, &is_second);
    return (State){term_or(run->terms, a.guard, b.guard),
                   trie_merge(run->terms->arena, a.locals, b.locals, merge_local, &merge),
                   a.result && b.result ? term_choose(run->terms, merge.is_first, a.result, b.result)
                   : a.result           ? a.result
                                        : b.result};
}

void jump_to(Run *run, State *target) {
    REQUIRE(target);
    *target = join_states(run, run->state, *target);
    run->state = no_state(run);
}

void set_local(Run *run, const IrVar *root, const Term *value) {
    run->state.locals = trie_set(run->terms->arena, run->state.locals, root->id, value);
}

Point next_point(Run *run, Span span) {
    run->here.position++;
    run->here.guard = run->state.guard;
    run->here.span = span;
    return run->here;
}

static void add_fact(Run *run, const Term *holds, FactKind kind, TermList subjects) {
    const Term *fact = term_implies(run->terms, run->state.guard, holds);
    if (term_is(fact, true)) return;
    subjects = term_substitute_all(run->terms, &(Substitution){.from.count = 0}, subjects);
    run->here.facts = NEW(run->terms->arena, Fact, fact, kind, subjects, run->here.facts);
}

void learn(Run *run, const Term *holds, FactKind kind) {
    add_fact(run, holds, kind, (TermList){0});
}

void learn_about(Run *run, const Term *holds, TermList subjects) {
    add_fact(run, holds, FACT_STATED, subjects);
}

void pass_barrier(Run *run, Group group, Span span) {
    Point at = next_point(run, span);
    VEC_PUSH(run->terms->arena, at.loop->barriers, (Barrier){at, at.position, group});
    for (Loop *loop = at.loop; loop && loop->largest_barrier < group.kind; loop = loop->entry.loop)
        loop->largest_barrier = group.kind;
    run->epoch++;
}

static void bind(Run *run, const IrVar *var, const IrExpr *value) {
    if (var->kind == VAR_VALUE) {
        run->values[var->id] = value_of(run, value);
    } else {
        run->views[var->id] = view_of(run, value);
    }
}

const Term *run_call(Run *run, const IrExpr *call) {
    const IrFunction *function = call->function;
    for (uint32_t i = 0; i < call->operands.count; i++)
        bind(run, function->params.items[i], ir_operand(call, i));
    const Term *guard = run->state.guard;
    Targets targets = run->targets;
    Point caller = run->here;
    State returned = no_state(run);
    run->targets = (Targets){.after_function = &returned, .result = function->result};
    run->here.path = NEW(run->terms->arena, CallPath, call, caller.path);
    run_block(run, &function->body);
    jump_to(run, &returned);
    run->targets = targets;
    run->here.path = caller.path;
    run->here.stmt = caller.stmt;
    // Whoever enters a function and gets any further has returned from it.
    run->state =
        (State){.guard = term_is(returned.guard, false) ? returned.guard : guard, .locals = returned.locals};
    return returned.result ? returned.result : term_constant(run->terms, 0);
}

static void run_if(Run *run, const IrStmt *stmt) {
    const Term *condition = value_of(run, stmt_operand(stmt, 0));
    State before = run->state;
    run->state.guard = term_and(run->terms, before.guard, condition);
    run_block(run, &stmt->body);
    State after_then = run->state;
    run->state = before;
    run->state.guard = term_and(run->terms, before.guard, term_not(run->terms, condition));
    run_block(run, &stmt->otherwise);
    run->state = join_states(run, after_then, run->state);
}

static void run_declare(Run *run, const IrStmt *stmt) {
    const Term *value = NULL;
    VEC_EACH (operand, stmt->operands) value = value_of(run, *operand);
    if (stmt->var->space == SPACE_LOCAL) begin_local(run, stmt->var, value);
    if (stmt->var->space != SPACE_SHARED) return;
    // Nothing can race with a fill: it has a barrier after it, and one before if anything can come before.
    if (value) pass_barrier(run, (Group){.kind = GROUP_BLOCK}, stmt->span);
    declare_array(run, stmt->var, value, stmt->span);
}

static void run_stmt(Run *run, const IrStmt *stmt) {
    run->here.stmt = stmt;
    const IrExpr *first = stmt->operands.count ? stmt_operand(stmt, 0) : NULL;
    switch (stmt->kind) {
    case IR_LET: bind(run, stmt->var, stmt_operand(stmt, 0)); break;
    case IR_DECLARE: run_declare(run, stmt); break;
    case IR_STORE:
    case IR_FILL:
    case IR_COPY: run_assignment(run, stmt); break;
    case IR_EVALUATE:
        if (first && ir_is_place(first)) view_of(run, first);
        if (first && !ir_is_place(first)) value_of(run, first);
        break;
    case IR_IF: run_if(run, stmt); break;
    case IR_WHILE:
    case IR_FOR:
    case IR_SPLIT: run_loop(run, stmt); break;
    case IR_BREAK: jump_to(run, run->targets.after_loop); break;
    case IR_CONTINUE: jump_to(run, run->targets.next_iteration); break;
    case IR_RETURN: {
        const Term *result = first ? value_of(run, first) : NULL;
        run->state.result = result;
        jump_to(run, run->targets.after_function);
    }
    }
}

void run_block(Run *run, const IrBlock *block) {
    run->trace->steps++;
    for (uint32_t i = 0; i < block->count && run_is_live(run); i++, run->trace->steps++)
        run_stmt(run, block->items[i]);
    run->trace->is_cut_short |= run->replayed && run->trace->steps > MOST_REPLAY_STEPS;
}

static const Term *array_fits(Run *run, const IrArray *array) {
    Terms *terms = run->terms;
    const Term *fits = term_constant(terms, true), *bytes = term_constant(terms, array->var->type->bytes);
    Interval allowed = {0, (Wide)1 << LIMIT_EXTENT_BITS};
    for (uint32_t axis = 0; axis < array->shape.rank; axis++) {
        const Term *extent = value_of(run, array->shape.extents[axis]);
        fits = term_and(terms, fits, term_within(terms, extent, allowed));
        bytes = term_multiply(terms, bytes, extent);
    }
    run->trace->sizes = term_and(terms, run->trace->sizes, term_within(terms, bytes, allowed));
    return fits;
}

static const Term *launch_facts(Run *run) {
    Terms *terms = run->terms;
    const IrLaunch *launch = &run->model->check->kernel->launch;
    const Term *facts = term_constant(terms, true);
    run->is_quiet = true;
    run_block(run, &launch->lets);
    VEC_EACH (array, launch->buffers) facts = term_and(terms, facts, array_fits(run, array));
    VEC_EACH (array, launch->sized_shared) facts = term_and(terms, facts, array_fits(run, array));
    VEC_EACH (requirement, launch->requirements) facts = term_and(terms, facts, value_of(run, *requirement));
    for (uint32_t axis = 0; axis < launch->grid.count; axis++) {
        const Term *blocks = value_of(run, launch->grid.items[axis]);
        if (launch->has_grid_loops) blocks = term_maximum(terms, blocks, term_constant(terms, 1));
        facts = term_and(terms, facts, term_equal(terms, known(run, run->model->grid[axis]), blocks));
    }
    for (int axis = 0; axis < 3; axis++)
        facts = term_and(terms, facts,
                         known(run, term_less(terms, run->model->block[axis], run->model->grid[axis])));
    run->is_quiet = false;
    return facts;
}

static Trace *run_kernel(Model *model, Prover *prover, const Substitution *values) {
    Terms *terms = model->terms;
    const IrKernel *kernel = model->check->kernel;
    const Term *yes = term_constant(terms, true);
    Loop *whole = NEW(terms->arena, Loop, .last = UINT32_MAX, .in_range = yes, .is_alive = yes,
                      .continues = yes, .is_owned = yes, .is_scheduled = yes);
    Run run = {.model = model,
               .terms = terms,
               .trace =
                   NEW(terms->arena, Trace, .sizes = yes, .kernel = whole, .steps = kernel->var_count / 8),
               .replayed = values,
               .prover = prover,
               .values = NEW_ARRAY(terms->arena, const Term *, kernel->var_count),
               .views = NEW_ARRAY(terms->arena, View, kernel->var_count),
               .memory = NEW_ARRAY(terms->arena, Memory, kernel->var_count),
               .state.guard = yes,
               .here.loop = whole};
    for (uint32_t i = 0; i < kernel->function.params.count; i++) {
        const IrVar *param = kernel->function.params.items[i];
        if (param->kind == VAR_VALUE)
            run.values[param->id] = as_type(&run, known(&run, model->parameters.items[i]), param->type);
        if (param->kind != VAR_VALUE) declare_array(&run, param, yes, param->span);
    }
    if (prover) prover->trace = run.trace;
    run.trace->launch = launch_facts(&run);
    State returned = no_state(&run);
    run.targets.after_function = &returned;
    run_block(&run, &kernel->function.body);
    return run.trace;
}

void trace_kernel(Prover *prover) {
    run_kernel(prover->model, prover, NULL);
}

Trace *trace_replay(Model *model, const Substitution *values) {
    return run_kernel(model, NULL, values);
}
