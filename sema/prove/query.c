// Posing questions: the facts that go with one, the second thread, and what stands in the way of a proof.
#include "sema/prove/prover.h"

enum { MOST_STATED_FACTS = 48, MOST_CHECKED_FACTS = 12, MOST_FACTS_SEARCHED = 2000 };

const Term *is_at(Prover *prover, const Point *point) {
    return term_and(prover->terms, prover->trace->launch, point_reached(prover->terms, point, true));
}

static void want_unknowns(Prover *prover, TermList terms) {
    TermList parts = term_parts(prover->terms, terms);
    VEC_EACH (part, parts)
        if ((*part)->unknown) (*part)->unknown->wanted = prover->searches;
}

static bool is_wanted(const Prover *prover, const Fact *fact, uint64_t digest) {
    VEC_EACH (subject, fact->subjects)
        if ((*subject)->unknown && (*subject)->unknown->wanted == prover->searches) return true;
    return !fact->subjects.count && (fact->kind == FACT_STATED || fact->holds->digest & digest);
}

// `left` says how many more of each kind may be taken.
static const Term *gather_facts(Prover *prover, const Point *point, uint64_t digest, int *left) {
    const Term *facts = term_constant(prover->terms, true);
    int searched = 0;
    for (const Fact *fact = point->facts; fact && searched++ < MOST_FACTS_SEARCHED; fact = fact->earlier) {
        if (!left[fact->kind] || !is_wanted(prover, fact, digest)) continue;
        left[fact->kind]--;
        if (fact->kind == FACT_STATED) want_unknowns(prover, TERM_LIST(fact->holds));
        facts = term_and(prover->terms, facts, fact->holds);
    }
    return facts;
}

const Term *facts_about(Prover *prover, const Point *point, TermList indices, const Term *goal) {
    uint64_t digest = goal->digest;
    VEC_EACH (index, indices) digest |= (*index)->digest;
    prover->searches++;
    want_unknowns(prover, indices);
    want_unknowns(prover, TERM_LIST(goal));
    return gather_facts(prover, point, digest, (int[]){0, MOST_CHECKED_FACTS, MOST_STATED_FACTS});
}

const Term *overflow_facts(Prover *prover, const Point *point, const Term *goal) {
    return gather_facts(prover, point, goal->digest, (int[]){MOST_CHECKED_FACTS, 0, 0});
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

// The outermost one: a load, say, and not what its index depends on. A choice's arms go before its condition.
static const Unknown *first_obstacle(Terms *terms, const Term *term) {
    if (term->note->visit == terms->visit || !(term->roles & (ROLE_INPUT | ROLE_OPAQUE))) return NULL;
    term->note->visit = terms->visit;
    const Unknown *found =
        term->unknown && term->unknown->role & (ROLE_INPUT | ROLE_OPAQUE) && term->unknown->name
            ? term->unknown
            : NULL;
    for (uint32_t i = 0; !found && i < term->count; i++)
        found = first_obstacle(terms, term->operands[term->kind == TERM_CHOICE ? (i + 1) % 3 : i]);
    return found;
}

const Unknown *find_obstacle(Prover *prover, TermList suspects) {
    const Unknown *found = NULL;
    prover->terms->visit++;
    for (uint32_t i = 0; !found && i < suspects.count; i++)
        found = first_obstacle(prover->terms, suspects.items[i]);
    return found;
}

const char *describe_obstacle(Arena *arena, const Unknown *obstacle) {
    return obstacle->role == ROLE_INPUT ? arena_format(arena, "a value loaded from `%s`", obstacle->name)
                                        : obstacle->name;
}
