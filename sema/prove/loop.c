// Loops. One whose variables halve, double or otherwise wander from known values is unrolled while that
// lasts. Any other is run once, for an iteration that stands for all.
#include "sema/prove/run.h"

#include "sema/ir/build.h"

enum { MOST_UNROLLED_WHILE = 64, MOST_UNROLLED_FOR = 32, MOST_STEPS_TO_UNROLL = 4000 };

// What is left to run of a loop.
typedef struct {
    const IrStmt *stmt;
    const LoopScan *scan;
    TermList starts, lengths; // one for each counter; none for `while`
    const Term *step, *end;   // of a `for` over a range
    const Term *number;       // of the next index, while the loop is unrolled
} Remaining;

Loop *open_loop(Run *run, TermList lengths, Span span) {
    Terms *terms = run->terms;
    const Term *yes = term_constant(terms, true);
    Loop *loop =
        NEW(terms->arena, Loop, .entry = next_point(run, span), .depth = run->here.loop->depth + 1,
            .in_range = yes, .is_alive = yes, .continues = yes, .is_owned = yes, .is_scheduled = yes);
    // Loops alike get the same variables, so that their accesses are the same terms and are proved once.
    for (uint32_t i = 0; i < lengths.count; i++) {
        Interval range = {0, wide_max(0, wide_min(lengths.items[i]->range.high - 1, UINT64_MAX))};
        Wide key[] = {loop->depth, i, range.high};
        const Term *counter = term_apply(
            terms, shared_unknown(run, key, sizeof key, ROLE_ITERATION, range, NULL, span), (TermList){0});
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

static void forget_own_names(Run *run, const LoopScan *scan) {
    VEC_EACH (var, scan->defined) {
        run->values[(*var)->id] = NULL;
        if (ir_is_scalar_variable(*var) && (*var)->kind == VAR_STORAGE &&
            trie_get(run->state.locals, (*var)->id))
            set_local(run, *var, NULL);
    }
}

// Returns the state at the end of the iteration.
static State run_body(Run *run, const IrStmt *loop, State *after_loop) {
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

static void define_counter(Run *run, const IrVar *counter, const Term *value) {
    run->values[counter->id] = value;
    run->here.loop_values = NEW(run->terms->arena, LoopValue, counter->name, value, run->here.loop_values);
}

static const Term *geometry(Run *run, const IrStmt *loop, IrExpr *(*build)(Builder, Group, Group)) {
    return value_of(run, build((Builder){.kernel = run->model->check->kernel, .span = loop->span},
                               loop->group, loop->member));
}

static bool wanders_from_known_value(Run *run, const LoopScan *scan) {
    VEC_EACH (carried, scan->carried) {
        const Term *value = trie_get(run->state.locals, carried->root->id);
        bool is_known = value && term_is_constant(value) && type_is(carried->root->type, FAMILY_INTEGER);
        if (is_known && !value_after(run, scan, *carried, value)) return true;
    }
    return false;
}

static const Term *quiet_condition(Run *run, const IrStmt *loop) {
    Run aside = *run;
    aside.is_quiet = true;
    return value_of(&aside, stmt_operand(loop, 0));
}

// True or false if it is known whether another iteration comes; otherwise null.
static const Term *goes_on(Run *run, const Remaining *loop) {
    Terms *terms = run->terms;
    const Term *answer;
    if (loop->stmt->kind == IR_WHILE) {
        answer = quiet_condition(run, loop->stmt);
    } else {
        const Term *total = term_constant(terms, 1);
        VEC_EACH (length, loop->lengths)
            total = term_multiply(terms, total, term_maximum(terms, *length, term_constant(terms, 0)));
        answer = term_less(terms, loop->number, total);
    }
    return term_is_constant(answer) ? answer : NULL;
}

static bool is_worth_unrolling(Run *run, const Remaining *loop, uint32_t done) {
    if (run->replayed) return true;
    if (loop->stmt->kind == IR_SPLIT || run->trace->unrolled_steps > MOST_STEPS_TO_UNROLL ||
        done >= MOST_UNROLLED_WHILE)
        return false;
    if (loop->stmt->kind == IR_FOR && loop->lengths.items[0]->range.high > MOST_UNROLLED_FOR) return false;
    return loop->scan->shifts_by_counter || wanders_from_known_value(run, loop->scan);
}

static void begin_known_iteration(Run *run, Remaining *loop) {
    Terms *terms = run->terms;
    const IrStmt *stmt = loop->stmt;
    if (stmt->kind == IR_WHILE) {
        VEC_EACH (carried, loop->scan->carried) {
            const Term *value = trie_get(run->state.locals, carried->root->id);
            if (value && carried->root->type == TYPE(INT) && !carried->root->is_temporary)
                run->here.loop_values =
                    NEW(terms->arena, LoopValue, carried->root->name, value, run->here.loop_values);
        }
        return;
    }
    const Term *rest = loop->number;
    for (uint32_t i = stmt->counters.count; i-- > 0;) {
        const Term *offset = i ? term_modulo(terms, rest, loop->lengths.items[i]) : rest;
        define_counter(run, stmt->counters.items[i],
                       term_add(terms, loop->starts.items[i], term_multiply(terms, offset, loop->step)));
        if (i) rest = term_divide(terms, rest, loop->lengths.items[i]);
    }
    loop->number =
        term_add(terms, loop->number,
                 stmt->kind == IR_SPLIT ? geometry(run, stmt, build_member_count) : term_constant(terms, 1));
}

// Runs iterations one by one, as far as that is possible and useful.
static void unroll(Run *run, Remaining *loop, State *after_loop) {
    const Term *guard = run->state.guard, *verdict;
    const LoopValue *outer_values = run->here.loop_values;
    for (uint32_t done = 0; run->state.guard == guard && run_is_live(run) && (verdict = goes_on(run, loop));
         done++) {
        forget_own_names(run, loop->scan);
        if (verdict->constant && !is_worth_unrolling(run, loop, done)) return;
        if (loop->stmt->kind == IR_WHILE) value_of(run, stmt_operand(loop->stmt, 0));
        if (!verdict->constant) {
            jump_to(run, after_loop);
            return;
        }
        uint32_t steps = run->trace->steps, unrolled = run->trace->unrolled_steps;
        begin_known_iteration(run, loop);
        run->state = run_body(run, loop->stmt, after_loop);
        run->here.loop_values = outer_values;
        run->trace->unrolled_steps = unrolled + run->trace->steps - steps;
    }
}

// Gives the variables that the loop changes their values after so many iterations, if that is known.
static void advance_variables(Run *run, const Remaining *loop, const Term *iterations,
                              const Trie *variances) {
    Terms *terms = run->terms;
    Run advanced = *run;
    VEC_EACH (carried, loop->scan->carried) {
        const IrVar *root = carried->root;
        const Term *first = trie_get(run->state.locals, root->id);
        if (!first) continue;
        const Term *value = iterations ? value_after(run, loop->scan, *carried, iterations) : NULL;
        if (!value) {
            const char *name = arena_format(
                terms->arena, "`%s`, which a loop changes in a way that the prover does not follow",
                root->name);
            Interval range = interval_in_loop(run->model->intervals, loop->stmt, root);
            value = as_type(run, opaque(run, range, spread_of_local(variances, root), name, root->span),
                            root->type);
            if (iterations && !type_is(root->type, FAMILY_FLOAT))
                value =
                    term_choose(terms, term_equal(terms, iterations, term_constant(terms, 0)), first, value);
        }
        set_local(&advanced, root, value);
    }
    run->state.locals = advanced.state.locals;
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
    for (uint32_t i = 0; i < loop->counters.count; i++) {
        VEC_PUSH(terms->arena, arguments, remaining->starts.items[i]);
        VEC_PUSH(terms->arena, arguments, remaining->lengths.items[i]);
        VEC_PUSH(terms->arena, arguments, loop->counters.items[i]);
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
        term_equal(terms, term_modulo(terms, number, geometry(run, stmt, build_member_count)),
                   geometry(run, stmt, build_member));
}

// Whether the condition, if it holds for two values of the counter, holds for all between.
static bool is_convex(Terms *terms, const Term *condition, const Term *counter) {
    TermList conjuncts = term_conjuncts(terms, condition);
    VEC_EACH (conjunct, conjuncts) {
        if (!term_mentions(terms, *conjunct, counter)) continue;
        if ((*conjunct)->kind != TERM_NONNEGATIVE) return false;
        Polynomial sum = polynomial_of((*conjunct)->operands);
        for (uint32_t i = 0; i < sum.count; i++) {
            TermList factors = monomial_factors(&sum.monomials[i]);
            int degree = 0;
            VEC_EACH (factor, factors)
                degree += *factor == counter ? 1 : 2 * term_mentions(terms, *factor, counter);
            if (degree > 1) return false;
        }
    }
    return true;
}

static const Term *is_alive(Run *run, const Loop *loop) {
    Terms *terms = run->terms;
    const Term *counter = loop->counters.items[0], *zero = term_constant(terms, 0);
    const Term *has_gone_on =
        term_and(terms, term_replace(terms, loop->continues, counter, zero),
                 term_replace(terms, loop->continues, counter, term_offset(terms, counter, -1)));
    if (!is_convex(terms, loop->continues, counter))
        has_gone_on = as_type(
            run, opaque(run, (Interval){0, 1}, SPREAD_ALL, "how long this loop runs", loop->entry.span),
            TYPE(BOOL));
    return term_or(terms, term_equal(terms, counter, zero), has_gone_on);
}

static void run_any_iteration(Run *run, const Remaining *remaining) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    Loop *loop = open_loop(
        run, stmt->kind == IR_WHILE ? TERM_LIST(term_constant(terms, UINT64_MAX)) : remaining->lengths,
        stmt->span);
    // With a step that is not constant, this is kinder to the solver than the quotient that the length is.
    if (stmt->kind == IR_FOR && !term_is_constant(remaining->step))
        loop->in_range = term_less(terms,
                                   term_add(terms, remaining->starts.items[0],
                                            term_multiply(terms, loop->counters.items[0], remaining->step)),
                                   remaining->end);
    if (stmt->kind == IR_SPLIT) give_owners(run, remaining, loop);
    advance_variables(run, remaining, stmt->kind == IR_SPLIT ? NULL : loop->counters.items[0],
                      run->model->check->uniformity[stmt->id].at_head);
    for (uint32_t i = 0; i < stmt->counters.count; i++)
        define_counter(run, stmt->counters.items[i],
                       term_add(terms, remaining->starts.items[i],
                                term_multiply(terms, loop->counters.items[i], remaining->step)));
    if (stmt->kind == IR_WHILE) {
        const Term *condition = value_of(run, stmt_operand(stmt, 0));
        run->state.guard = term_and(terms, run->state.guard, condition);
    }
    State left = no_state(run), *after_function = run->targets.after_function;
    run->targets.after_function = &left;
    const Term *reaches_end = run_body(run, stmt, &left).guard;
    run->targets.after_function = after_function;
    if (stmt->kind == IR_WHILE || remaining->scan->breaks || remaining->scan->returns) {
        loop->continues = reaches_end;
        loop->is_alive = is_alive(run, loop);
    }
    run->here.loop_values = loop->entry.loop_values;
    close_loop(run, loop);
}

static void leave_loop(Run *run, const Remaining *remaining) {
    Terms *terms = run->terms;
    const IrStmt *stmt = remaining->stmt;
    const LoopScan *scan = remaining->scan;
    bool runs_whole = stmt->kind == IR_FOR && !scan->breaks && !scan->returns;
    forget_own_names(run, scan);
    advance_variables(run, remaining,
                      runs_whole ? term_maximum(terms, remaining->lengths.items[0], term_constant(terms, 0))
                                 : NULL,
                      scan->returns ? NULL : run->model->check->uniformity[stmt->id].at_exit);
    if (scan->returns) {
        const Type *type = run->targets.result;
        const Term *returns =
            as_type(run, opaque(run, (Interval){0, 1}, SPREAD_ALL, "whether this loop returns", stmt->span),
                    TYPE(BOOL));
        State stays = run->state;
        run->state.guard = term_and(terms, stays.guard, returns);
        if (type)
            run->state.result = as_type(run,
                                        opaque(run, interval_of_type(type), SPREAD_ALL,
                                               "a value returned from inside a loop", stmt->span),
                                        type);
        jump_to(run, run->targets.after_function);
        run->state = stays;
        run->state.guard = term_and(terms, stays.guard, term_not(terms, returns));
    }
    if (stmt->kind != IR_WHILE || scan->breaks) return;
    if (loop_is_endless(stmt)) run->state = no_state(run);
    learn(run, term_not(terms, quiet_condition(run, stmt)), true);
}

static Remaining enter_loop(Run *run, const IrStmt *stmt) {
    Terms *terms = run->terms;
    Remaining loop = {.stmt = stmt,
                      .scan = scan_loop(run, stmt),
                      .step = term_constant(terms, 1),
                      .number = term_constant(terms, 0)};
    for (uint32_t i = 0; i < stmt->counters.count; i++) {
        VEC_PUSH(terms->arena, loop.starts, value_of(run, stmt_operand(stmt, 2 * i)));
        loop.end = value_of(run, stmt_operand(stmt, 2 * i + 1));
        VEC_PUSH(terms->arena, loop.lengths, term_subtract(terms, loop.end, VEC_LAST(loop.starts)));
    }
    if (stmt->kind == IR_SPLIT) loop.number = geometry(run, stmt, build_member);
    if (stmt->kind != IR_FOR) return loop;
    loop.step = value_of(run, stmt_operand(stmt, 2));
    loop.lengths.items[0] =
        term_offset(terms, term_divide(terms, term_offset(terms, loop.lengths.items[0], -1), loop.step), 1);
    return loop;
}

void run_loop(Run *run, const IrStmt *stmt) {
    Terms *terms = run->terms;
    Remaining loop = enter_loop(run, stmt);
    State after = no_state(run);
    if (stmt->kind != IR_SPLIT || run->replayed) unroll(run, &loop, &after);
    if (run_is_live(run)) {
        if (stmt->kind == IR_FOR) {
            loop.starts.items[0] =
                term_add(terms, loop.starts.items[0], term_multiply(terms, loop.number, loop.step));
            loop.lengths.items[0] = term_subtract(terms, loop.lengths.items[0], loop.number);
        }
        forget_own_names(run, loop.scan);
        State before = run->state;
        run_any_iteration(run, &loop);
        run->state = before;
        leave_loop(run, &loop);
    }
    run->state = join_states(run, after, run->state);
}
