// Runs a loop's body once, for an iteration that stands for all, and works out the state after the loop.
#include "sema/prove/loop.h"

#define ANY_LENGTH(terms) term_constant(terms, UINT64_MAX)

// For a loop that starts here. Loops alike get the same variables, so that their accesses are the same terms
// and are proved once.
static const Term *loop_counter(Run *run, uint32_t axis, const Term *length, Span span) {
    Interval range = {0, wide_max(0, wide_min(length->range.high, UINT64_MAX) - 1)};
    Wide key[] = {run->here.loop->depth, axis, range.high};
    return term_apply(run->terms, shared_unknown(run, key, sizeof key, ROLE_ITERATION, range, NULL, span),
                      (TermList){0});
}

Loop *open_loop(Run *run, TermList lengths, Span span) {
    Terms *terms = run->terms;
    const Term *yes = term_constant(terms, true);
    Loop *loop = NEW(terms->arena, Loop, .entry = next_point(run, span), .depth = run->here.loop->depth + 1,
                     .trips = SPREAD_ALL, .in_range = yes, .is_alive = yes, .continues = yes, .is_owned = yes,
                     .is_scheduled = yes);
    for (uint32_t i = 0; i < lengths.count; i++) {
        const Term *counter = loop_counter(run, i, lengths.items[i], span);
        VEC_PUSH(terms->arena, loop->counters, counter);
        loop->in_range = term_and(terms, loop->in_range, term_less(terms, counter, lengths.items[i]));
    }
    run->here.loop = loop;
    run->state.guard = yes;
    run->epoch++;
    return loop;
}

void close_loop(Run *run, Loop *loop) {
    Terms *terms = run->terms;
    run->here.loop = loop->entry.loop;
    run->here.facts = loop->entry.facts;
    loop->last = next_point(run, loop->entry.span).position;
    run->epoch++;
    // A split loop may give this member no index, so its barriers are never sure.
    VEC_EACH (barrier, loop->barriers) {
        const Term *guard = term_and(terms, loop->in_range, barrier->at.guard);
        guard = loop->member.kind
                    ? term_constant(terms, false)
                    : term_replace(terms, guard, loop->counters.items[0], term_constant(terms, 0));
        Barrier outer = {run->here, loop->entry.position, barrier->group};
        outer.at.guard = term_and(terms, loop->entry.guard, guard);
        VEC_PUSH(terms->arena, run->here.loop->barriers, outer);
    }
}

State run_body(Run *run, const IrStmt *loop, State *after_loop) {
    Targets targets = run->targets;
    State next = no_state(run);
    run->targets.after_loop = after_loop;
    run->targets.next_iteration = &next;
    run_block(run, &loop->body);
    jump_to(run, &next);
    run->targets = targets;
    run->here.stmt = loop;
    return next;
}

void define_counter(Run *run, const IrVar *counter, const Term *value) {
    run->values[counter->id] = value;
    run->here.loop_values = NEW(run->terms->arena, LoopValue, counter->name, value, run->here.loop_values);
}

const Term *split_geometry(Run *run, const IrStmt *loop, IrExpr *(*build)(Builder, Group, Group)) {
    return value_of(run, build((Builder){.kernel = run->model->check->kernel, .span = loop->span},
                               loop->group, loop->member));
}

// The owner is an unknown function of the ranges and the index, the same for all loops of this kind.
static void give_owners(Run *run, const Remaining *remaining, Loop *loop) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    const IrKernel *kernel = run->model->check->kernel;
    loop->group = stmt->group;
    loop->member = stmt->member;
    TermList arguments = model_group(run->model, stmt->group);
    const Term *number = term_constant(terms, 0);
    loop->has_constant_ranges = true;
    for (uint32_t i = 0; i < loop->counters.count; i++) {
        VEC_PUSH(terms->arena, arguments, remaining->starts.items[i]);
        VEC_PUSH(terms->arena, arguments, remaining->lengths.items[i]);
        VEC_PUSH(terms->arena, arguments, loop->counters.items[i]);
        loop->has_constant_ranges &=
            term_is_constant(remaining->starts.items[i]) && term_is_constant(remaining->lengths.items[i]);
        number = term_add(terms, term_multiply(terms, number, remaining->lengths.items[i]),
                          loop->counters.items[i]);
    }
    TermList member =
        model_position(run->model, group_spread(kernel, stmt->group) & ~group_spread(kernel, stmt->member));
    for (uint32_t part = 0; part < member.count; part++) {
        Group groups[] = {stmt->group, stmt->member, {0, (int)loop->counters.count, (int)part}};
        Unknown *owner = shared_unknown(run, groups, sizeof groups, ROLE_OWNER, member.items[part]->range,
                                        NULL, stmt->span);
        loop->is_owned = term_and(terms, loop->is_owned,
                                  term_equal(terms, term_apply(terms, owner, arguments), member.items[part]));
    }
    loop->is_scheduled =
        term_equal(terms, term_modulo(terms, number, split_geometry(run, stmt, build_member_count)),
                   split_geometry(run, stmt, build_member));
}

// Whether the condition, if it holds for two values of the counter, holds for all between.
static bool is_convex(Terms *terms, const Term *condition, const Term *counter) {
    if (!term_mentions(terms, condition, counter)) return true;
    if (condition->kind != TERM_NONNEGATIVE) return false;
    Polynomial sum = polynomial_of(condition->operands);
    for (uint32_t i = 0; i < sum.count; i++) {
        TermList factors = monomial_factors(&sum.monomials[i]);
        int degree = 0;
        VEC_EACH (factor, factors)
            degree += *factor == counter ? 1 : 2 * term_mentions(terms, *factor, counter);
        if (degree > 1) return false;
    }
    return true;
}

// The bits in which threads may differ that do not run the same iterations.
static Spread spread_of_trips(const Run *run, const IrStmt *loop) {
    if (!loop->body.count) return SPREAD_ALL;
    return cause_spread(run->model->check->uniformity[loop->body.items[0]->id].control);
}

// The first iteration and the one before this have gone on. Unless that settles it for those between, an
// unknown stands for them, and for the conditions that are unknown anyway.
static const Term *is_alive(Run *run, const Loop *loop, const IrStmt *stmt) {
    Terms *terms = run->terms;
    const Term *counter = loop->counters.items[0], *zero = term_constant(terms, 0),
               *plain = term_constant(terms, true);
    TermList conjuncts = term_conjuncts(terms, loop->continues);
    bool is_settled = true;
    VEC_EACH (conjunct, conjuncts) {
        bool is_exact = is_convex(terms, *conjunct, counter);
        if (is_exact || !((*conjunct)->roles & ROLE_OPAQUE)) plain = term_and(terms, plain, *conjunct);
        is_settled &= is_exact;
    }
    const Term *has_gone_on = term_and(terms, term_replace(terms, plain, counter, zero),
                                       term_replace(terms, plain, counter, term_offset(terms, counter, -1)));
    if (!is_settled) {
        const Term *between =
            opaque(run, (Interval){0, 1}, spread_of_trips(run, stmt), "how long this loop runs", stmt->span);
        has_gone_on = term_and(terms, has_gone_on, as_type(run, between, TYPE(BOOL)));
    }
    return term_or(terms, term_equal(terms, counter, zero), has_gone_on);
}

static const Term *unknown_value(Run *run, const IrStmt *loop, const IrVar *root, const Trie *variances,
                                 TermList further) {
    Interval range = ir_is_scalar_variable(root) ? interval_in_loop(run->model->intervals, loop, root)
                                                 : range_of_local(root);
    const char *name =
        arena_format(run->terms->arena, "the value of `%s` in a loop that changes it", root->name);
    return unknown_local(run, root, unknown_new(run->terms, ROLE_OPAQUE, range, name, root->span),
                         spread_of_local(variances, root), further);
}

static void set_carried(Run *run, const IrVar *root, const Term *value) {
    set_local(run, root, ir_is_scalar_variable(root) ? as_type(run, value, root->type) : value);
}

// Gives the variables their values after so many iterations, and says what else is known of them then.
static void advance(Run *run, const Induction *induction, const Term *count, const Term *condition) {
    Terms *terms = run->terms;
    TermList heads = {0};
    VEC_EACH (carried, induction->variables) {
        const Term *value = carried->formula ? carried->formula : carried->head;
        set_carried(run, carried->root, term_replace(terms, value, induction->count, count));
        if (!carried->formula) VEC_PUSH(terms->arena, heads, carried->head);
    }
    const Term *invariant = term_replace(terms, induction->invariant, induction->count, count);
    learn_about(run, term_implies(terms, condition, invariant), heads);
}

static Iteration run_iteration(Run *run, const Remaining *remaining, Loop *loop) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    loop->trips = spread_of_trips(run, stmt);
    Iteration iteration = {loop, .left = no_state(run), .returned = no_state(run)};
    for (uint32_t i = 0; i < stmt->counters.count; i++)
        define_counter(run, stmt->counters.items[i],
                       term_add(terms, remaining->starts.items[i],
                                term_multiply(terms, loop->counters.items[i], remaining->step)));
    if (stmt->kind == IR_WHILE) {
        const Term *condition = value_of(run, stmt_operand(stmt, 0));
        iteration.left = run->state;
        iteration.left.guard = term_and(terms, run->state.guard, term_not(terms, condition));
        run->state.guard = term_and(terms, run->state.guard, condition);
    }
    State *after_function = run->targets.after_function;
    run->targets.after_function = &iteration.returned;
    iteration.next = run_body(run, stmt, &iteration.left);
    run->targets.after_function = after_function;
    iteration.facts = run->here.facts;
    run->here.loop_values = loop->entry.loop_values;
    return iteration;
}

// With a step that is not constant, this is kinder to the solver than the quotient that the length is.
static const Term *is_in_range(Terms *terms, const Remaining *loop, const Term *counter) {
    if (loop->stmt->kind == IR_WHILE) return term_constant(terms, true);
    if (term_is_constant(loop->step)) return term_less(terms, counter, loop->lengths.items[0]);
    return term_less(terms, term_add(terms, loop->starts.items[0], term_multiply(terms, counter, loop->step)),
                     loop->end);
}

static bool is_followed(const IrVar *root) {
    return ir_is_scalar_variable(root) && !type_is(root->type, FAMILY_FLOAT);
}

// Runs the body aside, to see how each variable's next value follows from the heads.
static void try_iteration(Run *run, const Remaining *remaining, Induction *induction) {
    Run aside = *run;
    uint32_t steps = run->trace->steps, unrolled_steps = run->trace->unrolled_steps;
    aside.is_quiet = true;
    Loop *loop = open_loop(&aside, TERM_LIST(ANY_LENGTH(run->terms)), remaining->stmt->span);
    loop->in_range = is_in_range(run->terms, remaining, induction->count);
    VEC_EACH (carried, induction->variables) set_carried(&aside, carried->root, carried->head);
    induction->trial = run_iteration(&aside, remaining, loop);
    run->epoch = aside.epoch + 1;
    run->trace->trial_steps += run->trace->steps - steps;
    run->trace->steps = steps;
    if (!run->is_quiet) run->trace->unrolled_steps = unrolled_steps;
    VEC_EACH (carried, induction->variables)
        if (is_followed(carried->root)) {
            bool goes_round = !term_is(induction->trial.next.guard, false);
            carried->next =
                goes_round ? trie_get(induction->trial.next.locals, carried->root->id) : carried->head;
        }
    solve_recurrences(run, induction);
}

Induction begin_induction(Run *run, const Remaining *remaining) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    Induction induction = {.count = loop_counter(run, 0, ANY_LENGTH(terms), stmt->span),
                           .invariant = term_constant(terms, true)};
    bool is_worth_trying = false;
    VEC_EACH (root, remaining->scan->changed) {
        const Term *first = trie_get(run->state.locals, (*root)->id);
        if (!first) continue;
        const Term *head = unknown_value(run, stmt, *root, run->model->check->uniformity[stmt->id].at_head,
                                         TERM_LIST(induction.count));
        VEC_PUSH(terms->arena, induction.variables, (Carried){.root = *root, .first = first, .head = head});
        is_worth_trying |= is_followed(*root);
    }
    if (is_worth_trying) try_iteration(run, remaining, &induction);
    return induction;
}

// The state in which an iteration jumps, put in terms that mean something after the loop.
static State state_at_exit(Run *run, const Induction *induction, State inside, const Loop *loop,
                           const Term *last) {
    Terms *terms = run->terms;
    if (term_is(inside.guard, false)) return inside;
    TermList values = {0};
    VEC_EACH (carried, induction->variables)
        VEC_PUSH(terms->arena, values, trie_get(inside.locals, carried->root->id));
    VEC_PUSH(terms->arena, values, inside.result ? inside.result : last);
    VEC_PUSH(terms->arena, values, term_and(terms, loop->in_range, inside.guard));
    Substitution heads = known_heads(terms, induction), exit = {0};
    substitution_add(terms, &exit, loop->counters.items[0], last);
    values = term_substitute_all(terms, &exit, term_substitute_all(terms, &heads, values));
    State outside = {VEC_LAST(values), run->state.locals,
                     inside.result ? values.items[values.count - 2] : NULL};
    for (uint32_t i = 0; i < induction->variables.count; i++)
        outside.locals =
            trie_set(terms->arena, outside.locals, induction->variables.items[i].root->id, values.items[i]);
    return outside;
}

static bool may_jump(const Iteration *iteration) {
    return !term_is(iteration->left.guard, false) || !term_is(iteration->returned.guard, false);
}

static const Term *all_iterations(Terms *terms, const Remaining *loop) {
    return term_maximum(terms, loop->lengths.items[0], term_constant(terms, 0));
}

// `last` is the iteration that leaves the loop by a jump or by its condition, or 0 if none does.
static void leave_early(Run *run, const Remaining *remaining, const Induction *induction,
                        Iteration iteration) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    const Term *counter = iteration.loop->counters.items[0], *guard = run->state.guard;
    const Term *last =
        opaque(run, counter->range, spread_of_trips(run, stmt), "how long this loop runs", stmt->span);
    State left = state_at_exit(run, induction, iteration.left, iteration.loop, last),
          returned = state_at_exit(run, induction, iteration.returned, iteration.loop, last);
    const Term *jumps = term_or(terms, left.guard, returned.guard);
    if (stmt->kind == IR_WHILE) learn_about(run, jumps, TERM_LIST(last));
    learn_about(run, term_implies(terms, jumps, term_replace(terms, iteration.loop->is_alive, counter, last)),
                TERM_LIST(last));
    advance(run, induction, last, jumps);
    const Trie *locals = left.locals;
    if (stmt->kind == IR_FOR) {
        advance(run, induction, all_iterations(terms, remaining), term_not(terms, jumps));
        run->state.guard = term_not(terms, left.guard);
        locals = join_states(run, left, run->state).locals;
    }
    bool is_endless = stmt->kind == IR_WHILE && term_is(left.guard, false);
    const Term *stays = term_and(terms, guard, term_not(terms, returned.guard));
    run->state = returned;
    run->state.guard = term_and(terms, guard, returned.guard);
    jump_to(run, run->targets.after_function);
    run->state = is_endless ? no_state(run) : (State){.guard = stays, .locals = locals};
}

void run_any_iteration(Run *run, const Remaining *remaining, Induction *induction) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    State before = run->state;
    Iteration iteration = induction->trial;
    if (iteration.loop) find_invariant(run, induction);
    if (!iteration.loop || !run->is_quiet) {
        Loop *loop = open_loop(
            run, stmt->kind == IR_WHILE ? TERM_LIST(ANY_LENGTH(terms)) : remaining->lengths, stmt->span);
        loop->in_range = is_in_range(terms, remaining, loop->counters.items[0]);
        advance(run, induction, loop->counters.items[0], term_constant(terms, true));
        iteration = run_iteration(run, remaining, loop);
        if (may_jump(&iteration)) {
            loop->continues = iteration.next.guard;
            loop->is_alive = is_alive(run, loop, stmt);
        }
        claim_carried_takes(run, induction, &iteration);
        close_loop(run, loop);
    }
    run->state = before;
    if (stmt->kind == IR_WHILE || may_jump(&iteration)) {
        leave_early(run, remaining, induction, iteration);
    } else {
        advance(run, induction, all_iterations(terms, remaining), term_constant(terms, true));
    }
}

static void forget_changed(Run *run, const Remaining *loop, const Trie *variances) {
    VEC_EACH (root, loop->scan->changed)
        if (trie_get(run->state.locals, (*root)->id))
            set_carried(run, *root, unknown_value(run, loop->stmt, *root, variances, (TermList){0}));
}

// A member takes its indices in any order, so nothing is known of what it carries from one to the next.
void run_any_index(Run *run, const Remaining *remaining) {
    Uniformity uniformity = run->model->check->uniformity[remaining->stmt->id];
    State before = run->state;
    Loop *loop = open_loop(run, remaining->lengths, remaining->stmt->span);
    give_owners(run, remaining, loop);
    forget_changed(run, remaining, uniformity.at_head);
    run_iteration(run, remaining, loop);
    close_loop(run, loop);
    run->state = before;
    forget_changed(run, remaining, uniformity.at_exit);
}
