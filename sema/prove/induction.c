// Formulas for the variables that count, cycle, double or halve, and for those that follow such variables.
#include "sema/prove/loop.h"

enum { LONGEST_CYCLE = 8, MOST_IN_A_CYCLE = 4 };

Substitution known_heads(Terms *terms, const Induction *induction) {
    Substitution heads = {0};
    VEC_EACH (carried, induction->variables)
        if (carried->formula) substitution_add(terms, &heads, carried->head, carried->formula);
    return heads;
}

// All that can change from one iteration to the next is a function of the count.
static bool is_invariant(Terms *terms, const Induction *induction, const Term *term) {
    return !term_mentions(terms, term, induction->count);
}

static const Term *counted(Terms *terms, const Induction *induction, const Carried *carried) {
    const Term *step = term_subtract(terms, carried->next, carried->head);
    if (carried->root->type == TYPE(BOOL) || !is_invariant(terms, induction, step)) return NULL;
    return term_add(terms, carried->first, term_multiply(terms, induction->count, step));
}

const Term *wrapping_step(Terms *terms, const Induction *induction, const Carried *carried) {
    const Type *type = carried->root->type;
    if (!carried->next || !type_is(type, FAMILY_FIXED)) return NULL;
    const Term *step = term_replace(terms, carried->next, carried->head, term_constant(terms, 0));
    Wide span = type_highest(type) - type_lowest(type) + 1;
    if (term_is_constant(step) && step->constant >= span / 2) step = term_offset(terms, step, -span);
    bool is_sum = term_wrap(terms, term_add(terms, carried->head, step), type) == carried->next;
    return is_sum && is_invariant(terms, induction, step) ? step : NULL;
}

// The variable and those on which its next value depends, or none if they are many.
static Substitution cycle_members(Terms *terms, const Induction *induction, const Carried *carried) {
    Substitution members = {0};
    substitution_add(terms, &members, carried->head, carried->next);
    for (uint32_t i = 0; i < members.from.count && members.from.count <= MOST_IN_A_CYCLE; i++)
        VEC_EACH (other, induction->variables)
            if (other->next && !list_has(members.from, other->head) &&
                term_mentions(terms, members.to.items[i], other->head))
                substitution_add(terms, &members, other->head, other->next);
    return members.from.count <= MOST_IN_A_CYCLE ? members : (Substitution){0};
}

// The first variable's value in state number `phase`. Even steps make a sum, which is easier than a choice.
static const Term *select_state(Terms *terms, const TermList *states, int count, const Term *phase) {
    const Term *value = states[0].items[0], *step = term_subtract(terms, states[count > 1].items[0], value);
    bool is_even = term_is_constant(step);
    for (int i = 1; i < count; i++) {
        is_even &= term_subtract(terms, states[i].items[0], states[i - 1].items[0]) == step;
        value =
            term_choose(terms, term_equal(terms, phase, term_constant(terms, i)), states[i].items[0], value);
    }
    return is_even ? term_add_multiple(terms, states[0].items[0], step->constant, phase) : value;
}

// Steps the variables until they are back at their first values, or at their second.
static const Term *cycled(Terms *terms, const Induction *induction, const Carried *carried) {
    Substitution members = cycle_members(terms, induction, carried);
    TermList states[LONGEST_CYCLE + 1] = {{0}};
    bool is_constant = true;
    VEC_EACH (head, members.from)
        VEC_EACH (other, induction->variables)
            if (other->head == *head) VEC_PUSH(terms->arena, states[0], other->first);
    VEC_EACH (first, states[0]) is_constant &= term_is_constant(*first);
    for (int end = 1; states[0].count && end <= (is_constant ? LONGEST_CYCLE : 2); end++) {
        states[end] = term_substitute_all(terms, &(Substitution){members.from, states[end - 1]}, members.to);
        if (mentions_any(terms, states[end], TERM_LIST(induction->count))) return NULL;
        for (int start = 0; start < 2 && start < end; start++) {
            if (!term_is(term_all_equal(terms, states[start], states[end]), true)) continue;
            const Term *phase = term_modulo(terms, term_offset(terms, induction->count, -start),
                                            term_constant(terms, end - start));
            const Term *is_before = term_less(terms, induction->count, term_constant(terms, start));
            return term_choose(terms, is_before, carried->first,
                               select_state(terms, states + start, end - start, phase));
        }
    }
    return NULL;
}

// A power of two stays one, and a zero stays zero. An `int` cannot wrap, and halving never does.
static const Term *scaled(Terms *terms, const Induction *induction, const Carried *carried) {
    enum { WIDEST_SHIFT = 8 };
    const Term *exponent = term_logarithm(terms, carried->first);
    const Term *head = term_variable(terms, ROLE_OPAQUE, (Interval){0, carried->head->range.high}, NULL);
    const Term *next = exponent ? term_replace(terms, carried->next, carried->head, head) : NULL;
    for (int shift = 1; exponent && shift <= WIDEST_SHIFT; shift++) {
        bool doubles = carried->first->range.low > 0 && carried->root->type == TYPE(INT) &&
                       next == term_scale(terms, head, 1 << shift);
        if (doubles || next == term_divide(terms, head, term_constant(terms, 1 << shift)))
            return term_power_of_two(
                terms, term_add_multiple(terms, exponent, doubles ? shift : -shift, induction->count));
    }
    return NULL;
}

// It is set afresh in each iteration, from the counter and the variables that have formulas.
static const Term *derived(Terms *terms, const Induction *induction, const Carried *carried) {
    Substitution heads = known_heads(terms, induction);
    const Term *next = term_substitute(terms, &heads, carried->next), *count = induction->count;
    TermList parts = term_parts(terms, TERM_LIST(next));
    VEC_EACH (part, parts)
        if ((*part)->unknown && (*part)->unknown->role == ROLE_OPAQUE &&
            !is_invariant(terms, induction, *part))
            return NULL;
    const Term *later = term_replace(terms, next, count, term_offset(terms, count, -1));
    return term_choose(terms, term_equal(terms, count, term_constant(terms, 0)), carried->first, later);
}

void solve_recurrences(Run *run, Induction *induction) {
    Terms *terms = run->terms;
    VEC_EACH (carried, induction->variables) {
        if (!carried->next) continue;
        carried->formula = counted(terms, induction, carried);
        if (!carried->formula) carried->formula = cycled(terms, induction, carried);
        carried->is_regular = carried->formula;
        if (!carried->formula) carried->formula = scaled(terms, induction, carried);
    }
    VEC_EACH (carried, induction->variables)
        if (carried->next && !carried->formula) carried->formula = derived(terms, induction, carried);
}
