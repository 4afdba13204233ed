// Works out which thread and iteration write a given element, by inverting the writer's index. This is only
// a guess: the solver then checks it.
#include "sema/prove/prover.h"

enum { MOST_STEPS = 32 };

// `whole` is `divisor * high + low`. That is solved last, once other equations have settled the two digits.
typedef struct {
    const Term *whole, *divisor, *high, *low;
} Split;

typedef struct {
    Terms *terms;
    TermList equations, unsolved;
    VEC(Split) splits;
    Substitution solution;
} System;

static bool is_open(System *system, const Term *term) {
    VEC_EACH (variable, system->unsolved)
        if (term_mentions(system->terms, term, *variable)) return true;
    return false;
}

static void settle(System *system, const Term *variable, const Term *value) {
    Terms *terms = system->terms;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->unsolved.count; i++)
        if (system->unsolved.items[i] != variable) system->unsolved.items[kept++] = system->unsolved.items[i];
    if (kept == system->unsolved.count) return;
    system->unsolved.count = kept;
    substitution_add(terms, &system->solution, variable, value);
    VEC_EACH (equation, system->equations) *equation = term_replace(terms, *equation, variable, value);
}

// The sum's coefficient for the variable, or null if it does not hold the variable just as a factor.
static const Term *coefficient_of(System *system, const Term *sum, const Term *variable) {
    Terms *terms = system->terms;
    const Term *without = term_replace(terms, sum, variable, term_constant(terms, 0));
    const Term *coefficient =
        term_subtract(terms, term_replace(terms, sum, variable, term_constant(terms, 1)), without);
    bool is_linear = term_add(terms, without, term_multiply(terms, coefficient, variable)) == sum;
    return is_linear && !is_open(system, coefficient) ? coefficient : NULL;
}

// Names the quotient and the remainder of a division, and writes one variable of the dividend in terms of
// them.
static bool split_division(System *system, const Term *division) {
    Terms *terms = system->terms;
    const Term *whole = division->operands[0], *divisor = division->operands[1];
    if (!is_open(system, whole) || is_open(system, divisor)) return false;
    const Term *quotient = term_divide(terms, whole, divisor),
               *remainder = term_modulo(terms, whole, divisor);
    Split split = {whole, divisor, term_variable(terms, ROLE_OPAQUE, quotient->range, NULL),
                   term_variable(terms, ROLE_OPAQUE, remainder->range, NULL)};
    Substitution digits = {0};
    if (quotient->kind == TERM_DIVIDE) substitution_add(terms, &digits, quotient, split.high);
    if (remainder->kind == TERM_MODULO) substitution_add(terms, &digits, remainder, split.low);
    const Term *rejoined = term_add(terms, term_multiply(terms, divisor, split.high), split.low);
    VEC_EACH (variable, system->unsolved) {
        const Term *coefficient = coefficient_of(system, whole, *variable);
        if (!coefficient || !term_is(coefficient, 1)) continue;
        substitution_add(terms, &digits, *variable,
                         term_add(terms, term_subtract(terms, rejoined, whole), *variable));
        break;
    }
    system->equations = term_substitute_all(terms, &digits, system->equations);
    VEC_PUSH(terms->arena, system->splits, split);
    VEC_PUSH(terms->arena, system->unsolved, split.high);
    VEC_PUSH(terms->arena, system->unsolved, split.low);
    return true;
}

static bool split_some_division(System *system) {
    TermList parts = term_parts(system->terms, system->equations);
    VEC_EACH (part, parts)
        if (((*part)->kind == TERM_DIVIDE || (*part)->kind == TERM_MODULO) && split_division(system, *part))
            return true;
    return false;
}

// From `(a ^ key) + rest = 0` to `a - (-rest ^ key) = 0`.
static bool undo_some_xor(System *system) {
    Terms *terms = system->terms;
    VEC_EACH (equation, system->equations) {
        Polynomial sum = polynomial_of(equation);
        for (uint32_t i = 0; i < sum.count; i++) {
            const Term *x = sum.monomials[i], *target = term_subtract(terms, x, *equation);
            if (x->kind != TERM_BIT_XOR || sum.coefficients[i] != 1 || !is_open(system, x) ||
                is_open(system, target))
                continue;
            int key = is_open(system, x->operands[0]);
            if (is_open(system, x->operands[key])) continue;
            *equation =
                term_subtract(terms, x->operands[!key], term_bit_xor(terms, target, x->operands[key]));
            return true;
        }
    }
    return false;
}

typedef struct {
    const Term *variable, *weight;
    bool is_flipped; // it counts down from its highest value, since its coefficient was negative
} Digit;

typedef VEC(Digit) Digits;

static bool outweighs(const Term *a, const Term *b) {
    return term_is_constant(b) && (!term_is_constant(a) || a->constant > b->constant);
}

// The equation's variables, heaviest first. None if it is not linear in them.
static Digits digits_of(System *system, const Term *equation) {
    Digits digits = {0};
    VEC_EACH (variable, system->unsolved) {
        if (!term_mentions(system->terms, equation, *variable)) continue;
        const Term *weight = coefficient_of(system, equation, *variable);
        if (!weight) return (Digits){0};
        bool is_flipped = weight->range.high <= 0;
        VEC_PUSH(system->terms->arena, digits,
                 (Digit){*variable, is_flipped ? term_scale(system->terms, weight, -1) : weight, is_flipped});
        for (Digit *digit = &VEC_LAST(digits);
             digit > digits.items && outweighs(digit->weight, digit[-1].weight); digit--) {
            Digit lighter = digit[-1];
            digit[-1] = *digit;
            *digit = lighter;
        }
    }
    return digits;
}

static void read_digits(System *system, const Term *equation, Digits digits) {
    Terms *terms = system->terms;
    const Term *rest = equation;
    Wide span = 0; // of the lighter digits together
    VEC_EACH (digit, digits) {
        Interval range = digit->variable->range;
        rest = term_replace(terms, rest, digit->variable,
                            term_constant(terms, digit->is_flipped ? range.high : range.low));
        span += interval_product(digit->weight->range, (Interval){0, range.high - range.low}).high;
    }
    rest = term_scale(terms, rest, -1);
    VEC_EACH (digit, digits) {
        Interval range = digit->variable->range;
        span -= interval_product(digit->weight->range, (Interval){0, range.high - range.low}).high;
        const Term *count = term_divide(terms, rest, digit->weight);
        if (term_is_constant(digit->weight) && span >= digit->weight->constant)
            count = term_minimum(terms, count, term_constant(terms, range.high - range.low));
        rest = term_subtract(terms, rest, term_multiply(terms, count, digit->weight));
        settle(system, digit->variable,
               digit->is_flipped ? term_subtract(terms, term_constant(terms, range.high), count)
                                 : term_offset(terms, count, range.low));
    }
}

static bool solve_simplest(System *system) {
    Digits fewest = {0};
    const Term *chosen = NULL;
    VEC_EACH (equation, system->equations) {
        Digits digits = digits_of(system, *equation);
        if (!digits.count || (chosen && digits.count >= fewest.count)) continue;
        fewest = digits;
        chosen = *equation;
    }
    if (chosen) read_digits(system, chosen, fewest);
    return chosen;
}

static bool rejoin_last_split(System *system, const Substitution *defaults) {
    Terms *terms = system->terms;
    if (!system->splits.count) return false;
    Split split = system->splits.items[--system->splits.count];
    const Term *usual = term_substitute(terms, defaults, split.whole);
    if (is_open(system, usual)) usual = term_constant(terms, 0);
    settle(system, split.high, term_divide(terms, usual, split.divisor));
    settle(system, split.low, term_modulo(terms, usual, split.divisor));
    const Term *equation = term_subtract(
        terms, split.whole, term_add(terms, term_multiply(terms, split.divisor, split.high), split.low));
    VEC_PUSH(terms->arena, system->equations, term_substitute(terms, &system->solution, equation));
    return true;
}

Substitution solve_equations(Terms *terms, TermList equations, const Substitution *defaults) {
    System system = {.terms = terms,
                     .equations = term_substitute_all(terms, &(Substitution){.from.count = 0}, equations)};
    VEC_EACH (variable, defaults->from) VEC_PUSH(terms->arena, system.unsolved, *variable);
    for (int step = 0; step < MOST_STEPS; step++)
        if (!split_some_division(&system) && !undo_some_xor(&system) && !solve_simplest(&system) &&
            !rejoin_last_split(&system, defaults))
            break;
    Substitution solution = {0};
    for (uint32_t i = 0; i < defaults->from.count; i++) {
        const Term *variable = defaults->from.items[i],
                   *value = term_substitute(terms, &system.solution, variable);
        substitution_add(terms, &solution, variable, is_open(&system, value) ? defaults->to.items[i] : value);
    }
    return solution;
}
