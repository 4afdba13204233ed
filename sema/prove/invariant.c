// Invariants for the variables that have no formula, such as the ends of a binary search or the length of a
// list that grows. Bounds are guessed, and those that an iteration might break are dropped until none is.
#include "sema/prove/loop.h"
#include "sema/prove/prover.h"

enum { MOST_BOUNDED = 6, MOST_LIMITS = 4 };

typedef struct {
    Terms *terms;
    const Induction *induction;
    TermList guesses;
} Guesses;

static void guess(Guesses *guesses, const Term *holds) {
    if (!term_is_constant(holds) && !list_has(guesses->guesses, holds))
        VEC_PUSH(guesses->terms->arena, guesses->guesses, holds);
}

// The most by which `next` can lie above the head (1) or below it (-1).
static Wide largest_step(Terms *terms, const Term *next, const Term *head, int sign, int depth) {
    enum { DEEPEST = 6 };
    if (next->kind != TERM_CHOICE || depth == DEEPEST)
        return term_scale(terms, term_subtract(terms, next, head), sign)->range.high;
    return wide_max(largest_step(terms, next->operands[1], head, sign, depth + 1),
                    largest_step(terms, next->operands[2], head, sign, depth + 1));
}

static void guess_drift(Guesses *guesses, const Carried *carried) {
    Terms *terms = guesses->terms;
    for (int sign = 1; sign >= -1; sign -= 2) {
        const Term *drift = term_scale(terms, term_subtract(terms, carried->head, carried->first), sign);
        Wide step = largest_step(terms, carried->next, carried->head, sign, 0);
        guess(guesses, term_at_most(terms, drift, term_constant(terms, 0)));
        if (step > 0)
            guess(guesses,
                  term_at_most(terms, drift,
                               term_scale(terms, guesses->induction->count, step < INT32_MAX ? step : 1)));
    }
    for (int least = 0; least < 2; least++)
        guess(guesses, term_at_most(terms, term_constant(terms, least), carried->head));
}

// It may stay below a modulus or a mask that it is reduced by.
static void guess_limits(Guesses *guesses, const Carried *carried) {
    Terms *terms = guesses->terms;
    TermList parts = term_parts(terms, TERM_LIST(carried->next, carried->first));
    int limits = 0;
    VEC_EACH (part, parts) {
        const Term *limit = (*part)->kind == TERM_MODULO ? (*part)->operands[1] : NULL;
        for (uint32_t i = 0; (*part)->kind == TERM_BIT_AND && i < 2; i++)
            if (!term_mentions(terms, (*part)->operands[i], guesses->induction->count))
                limit = term_offset(terms, (*part)->operands[i], 1);
        if (limit && !term_mentions(terms, limit, guesses->induction->count) && limits++ < MOST_LIMITS)
            guess(guesses, term_less(terms, carried->head, limit));
    }
}

static const Term *unwrapped(Terms *terms, const Induction *induction, const Carried *carried) {
    const Term *step = carried->formula ? NULL : wrapping_step(terms, induction, carried);
    return step ? term_add(terms, carried->first, term_multiply(terms, induction->count, step)) : NULL;
}

static TermList guess_all(const Run *run, const Induction *induction) {
    Terms *terms = run->terms;
    Guesses guesses = {terms, induction, {0}};
    TermList bounded = {0};
    VEC_EACH (carried, induction->variables) {
        const Term *sum = run->model->steers[carried->root->id] ? unwrapped(terms, induction, carried) : NULL;
        if (sum) guess(&guesses, term_equal(terms, carried->head, sum));
        if (!carried->next || carried->formula || carried->root->type != TYPE(INT) ||
            bounded.count == MOST_BOUNDED)
            continue;
        guess_drift(&guesses, carried);
        guess_limits(&guesses, carried);
        VEC_EACH (other, bounded) {
            guess(&guesses, term_at_most(terms, *other, carried->head));
            guess(&guesses, term_at_most(terms, carried->head, *other));
        }
        VEC_PUSH(terms->arena, bounded, carried->head);
    }
    return guesses.guesses;
}

static const Term *all_of(Terms *terms, TermList conditions) {
    const Term *all = term_constant(terms, true);
    VEC_EACH (condition, conditions) all = term_and(terms, all, *condition);
    return all;
}

// Keeps the guesses that hold at a point, once `moved` is put in. If `is_inductive`, all held before.
static TermList survivors(Prover *prover, TermList guesses, const Point *at, const Substitution *moved,
                          const Substitution *heads, bool is_inductive) {
    while (guesses.count) {
        Terms *terms = prover->terms;
        TermList goals = term_substitute_all(terms, heads, term_substitute_all(terms, moved, guesses)),
                 kept = {0};
        const Term *formula = term_and(terms, is_at(prover, at), term_not(terms, all_of(terms, goals)));
        if (is_inductive) formula = term_and(terms, formula, all_of(terms, guesses));
        formula = term_and(terms, formula, facts_about(prover, at, (TermList){0}, formula));
        Verdict verdict = solve(prover, term_substitute(terms, heads, formula));
        if (verdict == VERDICT_UNSATISFIABLE) break;
        for (uint32_t i = 0; verdict == VERDICT_SATISFIABLE && i < guesses.count; i++)
            if (solver_holds(prover->solver, goals.items[i])) VEC_PUSH(terms->arena, kept, guesses.items[i]);
        guesses = kept.count < guesses.count ? kept : (TermList){0};
    }
    return guesses;
}

void find_invariant(Run *run, Induction *induction) {
    Terms *terms = run->terms;
    const Term *count = induction->count, *zero = term_constant(terms, 0);
    Substitution at_first = {0}, at_next = {0}, heads = known_heads(terms, induction);
    substitution_add(terms, &at_first, count, zero);
    substitution_add(terms, &at_next, count, term_offset(terms, count, 1));
    VEC_EACH (carried, induction->variables) {
        if (!carried->next) continue;
        substitution_add(terms, &at_first, carried->head, carried->first);
        substitution_add(terms, &at_next, carried->head, carried->next);
    }
    TermList guesses = run->prover ? guess_all(run, induction) : (TermList){0};
    guesses = survivors(run->prover, guesses, &induction->trial.loop->entry, &at_first, &heads, false);
    Point end = {
        .loop = induction->trial.loop, .guard = induction->trial.next.guard, .facts = induction->trial.facts};
    guesses = survivors(run->prover, guesses, &end, &at_next, &heads, true);
    induction->invariant = all_of(terms, guesses);
    VEC_EACH (carried, induction->variables) {
        const Term *sum = unwrapped(terms, induction, carried);
        if (sum && list_has(guesses, term_equal(terms, carried->head, sum))) {
            carried->formula = sum;
        } else if (sum && run->model->steers[carried->root->id]) {
            carried->formula = term_wrap(terms, sum, carried->root->type);
        } else if (carried->next && !carried->formula && run->model->steers[carried->root->id]) {
            const Term *starts_right = term_implies(terms, term_equal(terms, count, zero),
                                                    term_equal(terms, carried->head, carried->first));
            induction->invariant = term_and(terms, induction->invariant, starts_right);
        }
    }
    heads = known_heads(terms, induction);
    induction->invariant = term_substitute(terms, &heads, induction->invariant);
}
