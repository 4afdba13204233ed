// Posing questions: effort, remembered answers, and the facts that go with a question.
#include "sema/prove/prover.h"

// What posing a query costs, in the solver's steps.
enum { EFFORT_OF_ASKING = 500 };
enum { MOST_STATED_FACTS = 48, MOST_CHECKED_FACTS = 12, MOST_FACTS_SEARCHED = 2000 };

static Verdict ask(Prover *prover, const Term *formula, Thoroughness thoroughness, bool *has_more) {
    uint32_t steps;
    Verdict verdict =
        solver_check(prover->solver, with_lemmas(prover->terms, formula, thoroughness, has_more),
                     !prover->seeks_witness, &steps);
    prover->effort -= (int64_t)steps + EFFORT_OF_ASKING;
    return verdict;
}

Verdict solve(Prover *prover, const Term *formula) {
    if (term_is(formula, false)) return VERDICT_UNSATISFIABLE;
    if (prover->effort <= 0) return VERDICT_UNKNOWN;
    bool has_more;
    Verdict verdict = ask(prover, formula, LEMMAS_FEW, &has_more);
    return verdict != VERDICT_UNSATISFIABLE && has_more ? ask(prover, formula, LEMMAS_ALL, &has_more)
                                                        : verdict;
}

bool refutes_linearly(Prover *prover, const Term *formula) {
    return prover->effort > 0 && ask(prover, formula, LEMMAS_LINEAR, &(bool){false}) == VERDICT_UNSATISFIABLE;
}

// The first power of two that a product, a division or a bit operation takes; or null.
static const Term *nonlinear_power(TermList parts) {
    VEC_EACH (part, parts) {
        TermKind kind = (*part)->kind;
        bool is_nonlinear = kind == TERM_PRODUCT || kind == TERM_DIVIDE || kind == TERM_MODULO ||
                            kind == TERM_BIT_AND || kind == TERM_BIT_XOR;
        for (uint32_t i = 0; is_nonlinear && i < (*part)->count; i++)
            if ((*part)->operands[i]->kind == TERM_POWER_OF_TWO) return (*part)->operands[i];
    }
    return NULL;
}

// A power of two has few values, and with each of them masks and shifts are linear.
static bool fails_for_each_power(Prover *prover, const Term *formula) {
    enum { HIGHEST = 63 };
    Terms *terms = prover->terms;
    TermList parts = term_parts(terms, TERM_LIST(formula));
    const Term *power = nonlinear_power(parts);
    for (int bit = -1; power && bit <= HIGHEST; bit++) {
        const Term *exponent = power->operands[0];
        const Term *is_case =
            term_within(terms, exponent,
                        (Interval){bit < 0 ? -TERM_INFINITY : bit, bit == HIGHEST ? TERM_INFINITY : bit});
        Substitution values = {0};
        VEC_EACH (part, parts) {
            const Term *gap = (*part)->kind == TERM_POWER_OF_TWO
                                  ? term_subtract(terms, (*part)->operands[0], exponent)
                                  : NULL;
            if (*part == power || (gap && term_is_constant(gap) && bit >= 0 && bit < HIGHEST))
                substitution_add(terms, &values, *part,
                                 term_constant(terms, wide_power_of_two(bit + gap->constant)));
        }
        if (!term_is(is_case, false) &&
            solve(prover, term_and(terms, is_case, term_substitute(terms, &values, formula))) !=
                VERDICT_UNSATISFIABLE)
            return false;
    }
    return power;
}

static Verdict decide(Prover *prover, const Term *formula) {
    Verdict verdict = solve(prover, formula);
    return verdict != VERDICT_UNSATISFIABLE && fails_for_each_power(prover, formula) ? VERDICT_UNSATISFIABLE
                                                                                     : verdict;
}

static Verdict remembered(Prover *prover, const Term *formula) {
    if (term_is_constant(formula)) return formula->constant ? VERDICT_SATISFIABLE : VERDICT_UNSATISFIABLE;
    void **slot = map_slot(prover->terms->arena, &prover->verdicts, &formula->id, sizeof formula->id);
    if (!*slot) *slot = NEW(prover->terms->arena, Verdict, decide(prover, formula));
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
