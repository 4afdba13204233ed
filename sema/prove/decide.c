// Decides formulas: with few lemmas first, then with those that a model breaks, then case by case.
#include "sema/prove/prover.h"

// What posing a query and trying a lemma cost, in the solver's steps.
enum { EFFORT_OF_ASKING = 500, EFFORT_OF_A_LEMMA = 20 };

static Verdict ask(Prover *prover, Engine engine, TermList formulas) {
    uint32_t steps;
    Verdict verdict = solver_check(prover->solver, engine, formulas, &steps);
    prover->effort -= (int64_t)steps + EFFORT_OF_ASKING;
    return verdict;
}

// Gives the terms that the solver sees as unknowns their values in its model.
static void assign_model(Prover *prover, TermList formulas) {
    Terms *terms = prover->terms;
    TermList parts = term_parts(terms, formulas), atoms = {0};
    VEC(Wide) values = {0};
    VEC_EACH (part, parts) {
        if (!term_is_unknown_to_solver(*part) || !solver_knows(prover->solver, *part)) continue;
        VEC_PUSH(terms->arena, atoms, *part);
        VEC_PUSH(terms->arena, values, solver_value(prover->solver, *part));
    }
    terms_assign(terms, atoms, values.items);
}

// Most lemmas never matter, and each slows the solver. So it gets those that its model breaks.
static Verdict refine(Prover *prover, TermList lemmas) {
    enum { MOST_ROUNDS = 12 };
    Terms *terms = prover->terms;
    Verdict verdict = VERDICT_SATISFIABLE;
    for (int round = 1; verdict == VERDICT_SATISFIABLE; round++) {
        TermList broken = {0}, kept = {0};
        assign_model(prover, lemmas);
        VEC_EACH (lemma, lemmas) {
            Wide holds;
            TermList *list =
                round < MOST_ROUNDS && term_evaluate(terms, *lemma, &holds) && holds ? &kept : &broken;
            VEC_PUSH(terms->arena, *list, *lemma);
        }
        if (!broken.count) break;
        uint32_t steps;
        verdict = solver_add(prover->solver, broken, &steps);
        prover->effort -= (int64_t)steps + (int64_t)lemmas.count * EFFORT_OF_A_LEMMA;
        lemmas = kept;
    }
    return verdict;
}

Verdict solve(Prover *prover, const Term *formula) {
    if (term_is(formula, false)) return VERDICT_UNSATISFIABLE;
    if (prover->effort <= 0) return VERDICT_UNKNOWN;
    bool has_more;
    TermList lemmas = with_lemmas(prover->terms, formula, LEMMAS_FEW, &has_more);
    Verdict verdict = ask(prover, ENGINE_QUICK, lemmas);
    if (verdict != VERDICT_UNSATISFIABLE && has_more) {
        lemmas = with_lemmas(prover->terms, formula, LEMMAS_ALL, &has_more);
        if (verdict == VERDICT_SATISFIABLE) verdict = refine(prover, lemmas);
    }
    for (Engine engine = ENGINE_OTHER; engine <= ENGINE_PATIENT && !prover->is_hasty; engine++)
        if (verdict == VERDICT_UNKNOWN) verdict = ask(prover, engine, lemmas);
    return verdict;
}

bool refutes_linearly(Prover *prover, const Term *formula) {
    void **verdict = map_slot(prover->terms->arena, &prover->verdicts,
                              (uint32_t[]){formula->id, LEMMAS_LINEAR}, 2 * sizeof(uint32_t));
    if (!*verdict && prover->effort > 0)
        *verdict = NEW(
            prover->terms->arena, Verdict,
            ask(prover, ENGINE_QUICK, with_lemmas(prover->terms, formula, LEMMAS_LINEAR, &(bool){false})));
    return *verdict && *(Verdict *)*verdict == VERDICT_UNSATISFIABLE;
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
            if ((*part)->kind != TERM_POWER_OF_TWO) continue;
            const Term *gap = term_subtract(terms, (*part)->operands[0], exponent);
            if (*part == power || (term_is_constant(gap) && bit >= 0 && bit < HIGHEST))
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

bool refutes_quickly(Prover *prover, const Term *formula) {
    prover->is_hasty = true;
    Verdict verdict = solve(prover, formula);
    prover->is_hasty = false;
    return verdict == VERDICT_UNSATISFIABLE;
}

bool was_too_hard(Prover *prover, const Term *formula) {
    return remembered(prover, formula) == VERDICT_UNKNOWN;
}
