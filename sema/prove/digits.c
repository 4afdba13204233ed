// Why an index differs between two threads, or is in bounds, if it is built from digits: `(a * m + b) * n +
// c`, or `i / n % m` beside `i % n`. Each step is a lemma that mentions no new product, so the solver follows
// any number of digits in linear arithmetic.
#include "sema/prove/prover.h"

enum { MOST_DIGITS = 12 };

// `base % high / low`, where `condition` holds. Null is a `high` that takes nothing off.
typedef struct {
    const Term *term, *base, *low, *high, *condition;
} Digit;

typedef struct {
    Terms *terms;
    const Substitution *renaming;
    const Term *lemmas;
    VEC(Digit) digits;
} Digits;

static const Term *twin(const Digits *digits, const Term *term) {
    return term_substitute(digits->terms, digits->renaming, term);
}

static const Term *agrees(const Digits *digits, const Term *term) {
    return term_equal(digits->terms, term, twin(digits, term));
}

static const Term *in_both(const Digits *digits, const Term *condition) {
    return term_and(digits->terms, condition, twin(digits, condition));
}

static const Term *is_below(Terms *terms, const Term *value, const Term *limit) {
    return term_and(terms, term_at_most(terms, term_constant(terms, 0), value),
                    term_less(terms, value, limit));
}

static void state(Digits *digits, const Term *condition, const Term *holds) {
    digits->lemmas = term_and(digits->terms, digits->lemmas, term_implies(digits->terms, condition, holds));
}

// Null unless the division is plainly exact.
static const Term *exact_quotient(Terms *terms, const Term *multiple, const Term *factor) {
    if (factor == multiple) return term_constant(terms, 1);
    if (term_is(factor, 1)) return multiple;
    Polynomial a = polynomial_of(&multiple), b = polynomial_of(&factor);
    if (a.count != 1 || b.count != 1 || a.constant || b.constant || a.coefficients[0] % b.coefficients[0])
        return NULL;
    const Term *quotient = monomial_quotient(terms, a.monomials[0], b.monomials[0]);
    return quotient ? term_scale(terms, quotient, a.coefficients[0] / b.coefficients[0]) : NULL;
}

static Digit digit_of(const Digits *digits, const Term *term) {
    Terms *terms = digits->terms;
    const Term *one = term_constant(terms, 1);
    Digit whole = {term, term, one, NULL, one};
    if ((term->kind != TERM_DIVIDE && term->kind != TERM_MODULO) ||
        twin(digits, term->operands[1]) != term->operands[1])
        return whole;
    const Term *divisor = term->operands[1];
    Digit digit = digit_of(digits, term->operands[0]);
    const Term *place = term_multiply(terms, digit.low, divisor);
    if (digit.high && !exact_quotient(terms, digit.high, place)) {
        digit = (Digit){term, term->operands[0], one, NULL, one};
        place = divisor;
    }
    digit.term = term;
    digit.condition = term_and(terms, digit.condition, term_at_most(terms, one, divisor));
    *(term->kind == TERM_DIVIDE ? &digit.low : &digit.high) = place;
    return digit;
}

// Writes the sum as `stride * high + low`, where `low` holds the monomials that the stride does not divide.
static const Term *low_part(Terms *terms, const Term *sum, const Term *stride, const Term **high) {
    Polynomial polynomial = polynomial_of(&sum);
    *high = term_constant(terms, 0);
    for (uint32_t i = 0; i < polynomial.count; i++) {
        const Term *quotient = monomial_quotient(terms, polynomial.monomials[i], stride);
        if (quotient) *high = term_add_multiple(terms, *high, polynomial.coefficients[i], quotient);
    }
    return term_subtract(terms, sum, term_multiply(terms, stride, *high));
}

// Of the factors of `candidates` that are the same in both threads, the one that leaves the fewest of the
// sum's monomials below it; or null.
static const Term *lowest_stride(const Digits *digits, const Term *sum, const Term *candidates) {
    Polynomial polynomial = polynomial_of(&candidates);
    const Term *best = NULL, *high;
    uint32_t fewest = polynomial_of(&sum).count;
    for (uint32_t i = 0; i < polynomial.count; i++) {
        TermList factors = monomial_factors(&polynomial.monomials[i]);
        VEC_EACH (factor, factors) {
            if (twin(digits, *factor) != *factor) continue;
            const Term *low = low_part(digits->terms, sum, *factor, &high);
            if (polynomial_of(&low).count >= fewest) continue;
            fewest = polynomial_of(&low).count;
            best = *factor;
        }
    }
    return best;
}

// A quotient is below the limit if what was divided is below that many divisors.
static void bound_digit(Digits *digits, const Term *term, const Term *limit) {
    Terms *terms = digits->terms;
    Digit digit = digit_of(digits, term);
    if (digit.base == term) return;
    const Term *radix = digit.high ? exact_quotient(terms, digit.high, digit.low) : limit,
               *condition = digit.condition;
    if (!radix) return;
    if (!digit.high)
        condition =
            term_and(terms, condition, is_below(terms, digit.base, term_multiply(terms, digit.low, limit)));
    state(digits, in_both(digits, condition), in_both(digits, is_below(terms, term, radix)));
}

static void take_apart(Digits *digits, const Term *index) {
    Terms *terms = digits->terms;
    const Term *common, *sum = varying_part(terms, index, digits->renaming, &common), *high;
    const Term *stride = lowest_stride(digits, sum, sum);
    if (stride) {
        const Term *low = low_part(terms, sum, stride, &high);
        state(digits, term_and(terms, agrees(digits, sum), in_both(digits, is_below(terms, low, stride))),
              term_and(terms, agrees(digits, high), agrees(digits, low)));
        bound_digit(digits, low, stride);
        take_apart(digits, low);
        take_apart(digits, high);
        return;
    }
    Polynomial polynomial = polynomial_of(&sum);
    for (uint32_t i = 0; i < polynomial.count && digits->digits.count < MOST_DIGITS; i++) {
        Digit digit = digit_of(digits, polynomial.monomials[i]);
        if (digit.base != digit.term) VEC_PUSH(terms->arena, digits->digits, digit);
    }
}

// Digits that leave no gap, from the units up, fix their base.
static void join_digits(Digits *digits, Digit lowest) {
    Terms *terms = digits->terms;
    const Term *high = lowest.high,
               *condition = term_and(terms, lowest.condition, agrees(digits, lowest.term));
    for (uint32_t round = 0; round < digits->digits.count; round++)
        VEC_EACH (digit, digits->digits) {
            if (digit->base != lowest.base || digit->low != high) continue;
            condition =
                term_and(terms, term_and(terms, condition, digit->condition), agrees(digits, digit->term));
            high = digit->high;
        }
    if (high) condition = term_and(terms, condition, in_both(digits, is_below(terms, lowest.base, high)));
    state(digits, condition, agrees(digits, lowest.base));
}

static void bound_sum(Digits *digits, const Term *sum, const Term *limit) {
    Terms *terms = digits->terms;
    const Term *stride = lowest_stride(digits, sum, limit), *high;
    const Term *rows = stride ? exact_quotient(terms, limit, stride) : NULL;
    bound_digit(digits, sum, limit);
    if (!rows) return;
    const Term *low = low_part(terms, sum, stride, &high);
    state(digits, term_and(terms, is_below(terms, low, stride), is_below(terms, high, rows)),
          is_below(terms, sum, limit));
    bound_digit(digits, low, stride);
    bound_sum(digits, high, rows);
}

const Term *bound_lemmas(Terms *terms, const Term *index, const Term *extent) {
    Digits digits = {terms, &(Substitution){.from.count = 0}, term_constant(terms, true), {0}};
    bound_sum(&digits, index, extent);
    return digits.lemmas;
}

const Term *digit_lemmas(Terms *terms, TermList indices, const Substitution *renaming) {
    Digits digits = {terms, renaming, term_constant(terms, true), {0}};
    VEC_EACH (index, indices) take_apart(&digits, *index);
    VEC_EACH (digit, digits.digits)
        if (term_is(digit->low, 1)) join_digits(&digits, *digit);
    return digits.lemmas;
}
