// Posing questions: effort, remembered answers, and the facts that go with a question.
#include "sema/prove/prover.h"

// What posing a query costs, in the solver's steps.
enum { EFFORT_OF_ASKING = 500 };
enum { MOST_STATED_FACTS = 48, MOST_CHECKED_FACTS = 12, MOST_FACTS_SEARCHED = 2000 };

static Verdict ask(Prover *prover, const Term *formula, bool is_thorough, bool *has_more) {
    uint32_t steps;
    Verdict verdict =
        solver_check(prover->solver, with_lemmas(prover->terms, formula, is_thorough, has_more), &steps);
    prover->effort -= (int64_t)steps + EFFORT_OF_ASKING;
    return verdict;
}

Verdict solve(Prover *prover, const Term *formula) {
    if (term_is(formula, false)) return VERDICT_UNSATISFIABLE;
    if (prover->effort <= 0) return VERDICT_UNKNOWN;
    bool has_more;
    Verdict verdict = ask(prover, formula, false, &has_more);
    return verdict != VERDICT_UNSATISFIABLE && has_more ? ask(prover, formula, true, &has_more) : verdict;
}

static Verdict remembered(Prover *prover, const Term *formula) {
    if (term_is_constant(formula)) return formula->constant ? VERDICT_SATISFIABLE : VERDICT_UNSATISFIABLE;
    void **slot = map_slot(prover->terms->arena, &prover->verdicts, &formula->id, sizeof formula->id);
    if (!*slot) *slot = NEW(prover->terms->arena, Verdict, solve(prover, formula));
    return *(Verdict *)*slot;
}

bool refutes(Prover *prover, const Term *formula) {
    return remembered(prover, formula) == VERDICT_UNSATISFIABLE;
}

bool was_too_hard(Prover *prover, const Term *formula) {
    return remembered(prover, formula) == VERDICT_UNKNOWN;
}

const Term *is_at(Prover *prover, const Point *point) {
    return term_and(prover->terms, prover->trace->launch, point_reached(prover->terms, point, true));
}

const Term *facts_about(Prover *prover, const Point *point, TermList indices, const Term *goal) {
    uint64_t digest = goal->digest;
    VEC_EACH (index, indices) digest |= (*index)->digest;
    const Term *facts = term_constant(prover->terms, true);
    int left[] = {MOST_CHECKED_FACTS, MOST_STATED_FACTS}, searched = 0;
    for (const Fact *fact = point->facts; fact && searched++ < MOST_FACTS_SEARCHED; fact = fact->earlier) {
        if (!left[fact->is_stated] || !(fact->is_stated || fact->holds->digest & digest)) continue;
        left[fact->is_stated]--;
        facts = term_and(prover->terms, facts, fact->holds);
    }
    return facts;
}

const Term *twin_of(Terms *terms, const Term *variable) {
    Unknown *unknown = variable->unknown;
    if (!unknown->twin) unknown->twin = term_variable(terms, unknown->role, unknown->range, unknown->name);
    return unknown->twin;
}

void rename_to_twins(Terms *terms, Substitution *renaming, TermList variables) {
    VEC_EACH (variable, variables)
        if (term_is_variable(*variable))
            substitution_add(terms, renaming, *variable, twin_of(terms, *variable));
}

TermList axes_of(const Term *const *ids) {
    return (TermList){.items = (const Term **)ids, .count = 3};
}

const Unknown *find_obstacle(Prover *prover, TermList suspects) {
    TermList parts = term_parts(prover->terms, suspects);
    VEC_EACH (part, parts) {
        const Unknown *unknown = (*part)->unknown;
        if (unknown && unknown->role & (ROLE_INPUT | ROLE_OPAQUE) && unknown->name) return unknown;
    }
    return NULL;
}

const char *describe_obstacle(Arena *arena, const Unknown *obstacle) {
    return obstacle->role == ROLE_INPUT ? arena_format(arena, "a value loaded from `%s`", obstacle->name)
                                        : obstacle->name;
}
