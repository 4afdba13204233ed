// Conditions. A path's guard grows as a chain of conjunctions, and `term_or` keeps what two chains share.
#include "sema/prove/term.h"

static const Term *condition(Terms *terms, TermKind kind, const Term *a, const Term *b) {
    return term_intern(
        terms, (Term){.kind = kind, .count = b ? 2 : 1, .operands = (const Term *[]){a, b}, .range = {0, 1}});
}

const Term *term_at_most(Terms *terms, const Term *a, const Term *b) {
    const Term *gap = term_subtract(terms, b, a);
    if (gap->range.low >= 0 || gap->range.high < 0) return term_constant(terms, gap->range.low >= 0);
    gap = term_shrink(terms, gap, term_content(gap));
    bool is_of_condition =
        gap->kind == TERM_SUM && gap->count == 1 && gap->operands[0]->kind >= TERM_NONNEGATIVE;
    if (is_of_condition)
        return gap->coefficients[0] > 0 ? gap->operands[0] : term_not(terms, gap->operands[0]);
    return condition(terms, TERM_NONNEGATIVE, gap, NULL);
}

const Term *term_less(Terms *terms, const Term *a, const Term *b) {
    return term_at_most(terms, term_offset(terms, a, 1), b);
}

// A sum `unit * high + low`, whose `low` can reach at most one multiple of the unit, is zero digit by digit.
// The solver would have to search for that. Returns null if there is no such unit.
static const Term *is_zero_by_digits(Terms *terms, const Term *sum) {
    Polynomial polynomial = polynomial_of(&sum);
    for (uint32_t i = 0; polynomial.count > 1 && i < polynomial.count; i++) {
        Wide unit = wide_max(polynomial.coefficients[i], -polynomial.coefficients[i]);
        if (unit == 1) continue;
        const Term *high, *low = term_take_multiples(terms, sum, unit, &high);
        if (term_is_constant(low) || low->range.high - low->range.low >= 2 * unit) continue;
        Wide carry = wide_floor_divide(low->range.high, unit);
        if ((carry - 1) * unit >= low->range.low) continue;
        return term_and(terms, term_equal(terms, high, term_constant(terms, -carry)),
                        term_equal(terms, low, term_constant(terms, carry * unit)));
    }
    return NULL;
}

const Term *term_equal(Terms *terms, const Term *a, const Term *b) {
    const Term *gap = term_subtract(terms, a, b);
    if (term_is_constant(gap) || gap->range.low > 0 || gap->range.high < 0)
        return term_constant(terms, term_is(gap, 0));
    Polynomial polynomial = polynomial_of(&gap);
    Wide content = term_content(gap);
    if (polynomial.constant % content) return term_constant(terms, false);
    gap = term_shrink(terms, gap, polynomial.coefficients[0] < 0 ? -content : content);
    polynomial = polynomial_of(&gap);
    if (polynomial.count == 1 && polynomial.monomials[0]->kind >= TERM_NONNEGATIVE)
        return polynomial.constant ? polynomial.monomials[0] : term_not(terms, polynomial.monomials[0]);
    const Term *by_digits = is_zero_by_digits(terms, gap);
    return by_digits ? by_digits : condition(terms, TERM_ZERO, gap, NULL);
}

const Term *term_within(Terms *terms, const Term *a, Interval interval) {
    return term_and(terms, term_at_most(terms, term_constant(terms, interval.low), a),
                    term_at_most(terms, a, term_constant(terms, interval.high)));
}

const Term *term_all_equal(Terms *terms, TermList a, TermList b) {
    const Term *all = term_constant(terms, true);
    for (uint32_t i = 0; i < a.count; i++)
        all = term_and(terms, all, term_equal(terms, a.items[i], b.items[i]));
    return all;
}

const Term *term_not(Terms *terms, const Term *a) {
    if (term_is_constant(a)) return term_constant(terms, !a->constant);
    if (a->kind == TERM_NOT) return a->operands[0];
    if (a->kind == TERM_NONNEGATIVE) return term_less(terms, a->operands[0], term_constant(terms, 0));
    return condition(terms, TERM_NOT, a, NULL);
}

bool term_extends(const Term *condition, const Term *prefix) {
    while (condition->depth > prefix->depth && condition->kind == TERM_AND &&
           condition->operands[1] != prefix)
        condition = condition->operands[0];
    return condition == prefix || term_is(prefix, true) ||
           (condition->kind == TERM_AND && condition->operands[1] == prefix);
}

const Term *term_and(Terms *terms, const Term *a, const Term *b) {
    if (term_is_constant(a) || term_is_constant(b)) return term_is(a, false) || term_is(b, true) ? a : b;
    const Term *last = a->kind == TERM_AND ? a->operands[1] : a, *opposite = term_not(terms, b);
    if (a == b || last == b) return a;
    return a == opposite || last == opposite ? term_constant(terms, false) : condition(terms, TERM_AND, a, b);
}

const Term *term_shared_prefix(Terms *terms, const Term **a, const Term **b) {
    const Term *chains[] = {*a, *b}, *yes = term_constant(terms, true);
    *a = *b = yes;
    while (chains[0] != chains[1]) {
        bool is_second = chains[0] == yes || (chains[1] != yes && chains[1]->depth > chains[0]->depth);
        const Term *chain = chains[is_second], **rest = is_second ? b : a;
        *rest = term_and(terms, chain->kind == TERM_AND ? chain->operands[1] : chain, *rest);
        chains[is_second] = chain->kind == TERM_AND ? chain->operands[0] : yes;
    }
    return chains[0];
}

const Term *term_or(Terms *terms, const Term *a, const Term *b) {
    if (term_is_constant(a) || term_is_constant(b)) return term_is(a, true) || term_is(b, false) ? a : b;
    const Term *prefix = term_shared_prefix(terms, &a, &b);
    return term_and(terms, prefix, term_not(terms, term_and(terms, term_not(terms, a), term_not(terms, b))));
}

const Term *term_implies(Terms *terms, const Term *a, const Term *b) {
    return term_not(terms, term_and(terms, a, term_not(terms, b)));
}

static bool is_condition(const Term *term) {
    return term->kind >= TERM_NONNEGATIVE || term_is(term, false) || term_is(term, true);
}

const Term *term_choose(Terms *terms, const Term *condition, const Term *then, const Term *otherwise) {
    if (then == otherwise || term_is_constant(condition)) return term_is(condition, false) ? otherwise : then;
    if (is_condition(then) && is_condition(otherwise)) {
        if (term_is(then, true)) return term_or(terms, condition, otherwise);
        return term_or(terms, term_and(terms, condition, then),
                       term_and(terms, term_not(terms, condition), otherwise));
    }
    // What is counted under a condition stays a sum.
    bool is_alike = then->kind != TERM_SUM || otherwise->kind != TERM_SUM || then->count == otherwise->count;
    const Term *gap = is_alike && !term_is_constant(then) ? term_subtract(terms, then, otherwise) : NULL;
    if (gap && term_is_constant(gap)) return term_add_multiple(terms, otherwise, gap->constant, condition);
    return term_intern(terms, (Term){.kind = TERM_CHOICE,
                                     .count = 3,
                                     .operands = (const Term *[]){condition, then, otherwise},
                                     .range = interval_hull(then->range, otherwise->range)});
}

static void add_conjuncts(Terms *terms, const Term *condition, TermList *conjuncts) {
    if (condition->note->visit == terms->visit || term_is(condition, true)) return;
    condition->note->visit = terms->visit;
    if (condition->kind != TERM_AND) VEC_PUSH(terms->arena, *conjuncts, condition);
    for (uint32_t i = 0; condition->kind == TERM_AND && i < condition->count; i++)
        add_conjuncts(terms, condition->operands[i], conjuncts);
}

TermList term_conjuncts(Terms *terms, const Term *condition) {
    TermList conjuncts = {0};
    terms->visit++;
    add_conjuncts(terms, condition, &conjuncts);
    return conjuncts;
}
