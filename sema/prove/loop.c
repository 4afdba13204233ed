// Loops. One whose variables halve, double or otherwise wander from known values is unrolled while that
// lasts. Any other is run once, for an iteration that stands for all.
#include "sema/prove/loop.h"

enum {
    MOST_UNROLLED_WHILE = 64,
    MOST_UNROLLED_FOR = 32,
    MOST_STEPS_TO_UNROLL = 4000,
    MOST_TRIAL_STEPS = 400000
};

// A variable that the loop declares starts afresh in each iteration, so it is not carried.
static void forget_declared(Run *run, const LoopScan *scan) {
    VEC_EACH (var, scan->declared)
        if (trie_get(run->state.locals, (*var)->id)) set_local(run, *var, NULL);
}

static bool wanders(const Run *run, const Remaining *loop, const Carried *carried) {
    const IrVar *root = carried->root;
    const Model *model = run->model;
    bool is_steering = model->steers[root->id] && type_contains(root->type, FAMILY_INTEGER);
    if (carried->is_regular || !(is_steering || (loop->stmt->kind == IR_WHILE && carried->next)))
        return false;
    // What a thread puts in its own array, or counts towards a claim, can be matched only item by item.
    if (loop->stmt->kind == IR_FOR && (!carried->next || (model->has_claims && root->type == TYPE(INT))))
        return true;
    if (!carried->next || !term_is_constant(carried->first)) return false;
    return term_is_constant(term_replace(run->terms, carried->next, carried->head, carried->first)) ||
           loop->stmt->kind == IR_WHILE;
}

static bool is_short(const Remaining *loop) {
    return !loop->lengths.count || (term_is_constant(loop->lengths.items[0]) &&
                                    loop->lengths.items[0]->constant <= MOST_UNROLLED_FOR);
}

static bool is_worth_unrolling(const Run *run, const Remaining *loop, const Induction *induction) {
    VEC_EACH (carried, induction->variables)
        if (is_short(loop) && wanders(run, loop, carried)) return true;
    return false;
}

static bool may_unroll(const Run *run, uint32_t done) {
    return run->replayed ||
           (done < MOST_UNROLLED_WHILE && run->trace->unrolled_steps <= MOST_STEPS_TO_UNROLL &&
            run->trace->trial_steps <= MOST_TRIAL_STEPS);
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

static void begin_known_iteration(Run *run, Remaining *loop) {
    Terms *terms = run->terms;
    const IrStmt *stmt = loop->stmt;
    if (stmt->kind == IR_WHILE) {
        VEC_EACH (each, loop->scan->changed) {
            const IrVar *root = *each;
            const Term *value = trie_get(run->state.locals, root->id);
            if (value && ir_is_scalar_variable(root) && root->type == TYPE(INT) && !root->is_temporary)
                run->here.loop_values =
                    NEW(terms->arena, LoopValue, root->name, value, run->here.loop_values);
        }
        return;
    }
    REQUIRE(loop->starts.items && loop->lengths.items);
    const Term *rest = loop->number, **offsets = NEW_ARRAY(terms->arena, const Term *, stmt->counters.count);
    for (uint32_t i = stmt->counters.count; i-- > 0;) {
        offsets[i] = i ? term_modulo(terms, rest, loop->lengths.items[i]) : rest;
        if (i) rest = term_divide(terms, rest, loop->lengths.items[i]);
    }
    for (uint32_t i = 0; i < stmt->counters.count; i++)
        define_counter(run, stmt->counters.items[i],
                       term_add(terms, loop->starts.items[i], term_multiply(terms, offsets[i], loop->step)));
    loop->number = term_add(terms, loop->number,
                            stmt->kind == IR_SPLIT ? split_geometry(run, stmt, build_member_count)
                                                   : term_constant(terms, 1));
}

// Runs iterations one by one, as far as that is possible. Returns whether it ran any.
static bool unroll(Run *run, Remaining *loop, State *after_loop) {
    const Term *guard = run->state.guard, *verdict;
    const LoopValue *outer_values = run->here.loop_values;
    uint32_t done = 0;
    for (; run->state.guard == guard && run_is_live(run) && (verdict = goes_on(run, loop)); done++) {
        forget_declared(run, loop->scan);
        if (verdict->constant && !may_unroll(run, done)) break;
        if (loop->stmt->kind == IR_WHILE) value_of(run, stmt_operand(loop->stmt, 0));
        if (!verdict->constant) {
            jump_to(run, after_loop);
            break;
        }
        uint32_t steps = run->trace->steps, unrolled = run->trace->unrolled_steps;
        begin_known_iteration(run, loop);
        run->state = run_body(run, loop->stmt, after_loop);
        run->here.loop_values = outer_values;
        run->trace->unrolled_steps = unrolled + run->trace->steps - steps;
    }
    return done;
}

static Remaining enter_loop(Run *run, const IrStmt *stmt) {
    Terms *terms = run->terms;
    Remaining loop = {.stmt = stmt,
                      .scan = scan_loop(run->model, stmt),
                      .step = term_constant(terms, 1),
                      .number = term_constant(terms, 0)};
    for (uint32_t i = 0; i < stmt->counters.count; i++) {
        VEC_PUSH(terms->arena, loop.starts, value_of(run, stmt_operand(stmt, 2 * i)));
        loop.end = value_of(run, stmt_operand(stmt, 2 * i + 1));
        VEC_PUSH(terms->arena, loop.lengths, term_subtract(terms, loop.end, VEC_LAST(loop.starts)));
    }
    if (stmt->kind == IR_SPLIT) loop.number = split_geometry(run, stmt, build_member);
    if (stmt->kind != IR_FOR) return loop;
    REQUIRE(loop.lengths.count);
    loop.step = value_of(run, stmt_operand(stmt, 2));
    loop.lengths.items[0] =
        term_offset(terms, term_divide(terms, term_offset(terms, loop.lengths.items[0], -1), loop.step), 1);
    return loop;
}

// The checks on the loop's own arithmetic: a `for` must not overflow in its last step, and a split loop's
// indices are numbered.
static void oblige_loop(Run *run, const Remaining *loop) {
    Terms *terms = run->terms;
    const Term *fits = term_constant(terms, true), *count = term_constant(terms, 1),
               *zero = term_constant(terms, 0);
    const Term *limit = term_constant(terms, (Wide)1 << 62);
    if (run->is_quiet || run->replayed || loop->stmt->kind == IR_WHILE) return;
    if (loop->stmt->kind == IR_FOR) {
        if (!loop->stmt->is_checked) return;
        fits = term_at_most(terms, term_add(terms, loop->end, loop->step), limit);
    }
    for (uint32_t i = 0; loop->stmt->kind == IR_SPLIT && i < loop->lengths.count; i++) {
        const Term *length = term_maximum(terms, loop->lengths.items[i], zero);
        count = term_multiply(terms, count, length);
        fits = term_and(terms, fits, term_less(terms, length, limit));
    }
    fits = term_and(terms, fits, term_less(terms, count, limit));
    VEC_PUSH(terms->arena, run->trace->loop_obligations,
             (Obligation){.at = next_point(run, loop->stmt->span), .holds = fits});
}

// Unrolls, and leaves in `loop` what remains.
static bool unroll_start(Run *run, Remaining *loop, State *after_loop) {
    Terms *terms = run->terms;
    bool has_run = unroll(run, loop, after_loop);
    forget_declared(run, loop->scan);
    if (loop->stmt->kind != IR_FOR) return has_run;
    REQUIRE(loop->starts.count && loop->lengths.count);
    loop->starts.items[0] =
        term_add(terms, loop->starts.items[0], term_multiply(terms, loop->number, loop->step));
    loop->lengths.items[0] = term_subtract(terms, loop->lengths.items[0], loop->number);
    return has_run;
}

void run_loop(Run *run, const IrStmt *stmt) {
    Remaining loop = enter_loop(run, stmt);
    State after = no_state(run);
    oblige_loop(run, &loop);
    forget_declared(run, loop.scan);
    bool starts_unrolled =
        run->replayed || (stmt->kind == IR_FOR && loop.scan->shifts_by_counter && is_short(&loop));
    if (starts_unrolled) unroll_start(run, &loop, &after);
    if (run_is_live(run) && stmt->kind == IR_SPLIT) run_any_index(run, &loop);
    if (run_is_live(run) && stmt->kind != IR_SPLIT) {
        Induction induction = begin_induction(run, &loop);
        if (!starts_unrolled && is_worth_unrolling(run, &loop, &induction) &&
            unroll_start(run, &loop, &after) && run_is_live(run))
            induction = begin_induction(run, &loop);
        if (run_is_live(run)) run_any_iteration(run, &loop, &induction);
    }
    run->state = join_states(run, after, run->state);
}
