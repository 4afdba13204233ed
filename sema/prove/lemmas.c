// What the solver is told about the operations that it sees as unknowns, products aside.
#include "sema/prove/solver.h"

enum { MOST_BITS_SPELT_OUT = 12, MOST_XORS_COMPARED = 8, MOST_ENTRIES_LISTED = 256 };

typedef struct {
    Terms *terms;
    TermList lemmas, xors;
    bool is_linear, is_thorough, has_more;
} Lemmas;

static void state(Lemmas *lemmas, const Term *condition, const Term *holds) {
    const Term *lemma = condition ? term_implies(lemmas->terms, condition, holds) : holds;
    if (!term_is(lemma, true)) VEC_PUSH(lemmas->terms->arena, lemmas->lemmas, lemma);
}

static const Term *at_least(Terms *terms, const Term *a, Wide least) {
    return term_at_most(terms, term_constant(terms, least), a);
}

static void define_division(Lemmas *lemmas, const Term *term) {
    Terms *terms = lemmas->terms;
    const Term *a = term->operands[0], *b = term->operands[1];
    const Term *rest = term_subtract(
        terms, a, term_multiply(terms, b, term->kind == TERM_DIVIDE ? term : term_divide(terms, a, b)));
    state(lemmas, at_least(terms, b, 1),
          term_and(terms, at_least(terms, rest, 0), term_less(terms, rest, b)));
    if (term->kind == TERM_MODULO) state(lemmas, at_least(terms, b, 1), term_equal(terms, term, rest));
}

// A product with a factor that is one of two things is one of two products.
static void distribute(Lemmas *lemmas, const Term *product) {
    Terms *terms = lemmas->terms;
    for (uint32_t i = 0; i < product->count; i++) {
        const Term *factor = product->operands[i], *const *parts = factor->operands;
        if (factor->kind < TERM_NONNEGATIVE && factor->kind != TERM_CHOICE && factor->kind != TERM_MINIMUM)
            continue;
        const Term *others = term_constant(terms, 1);
        for (uint32_t j = 0; j < product->count; j++)
            others = j == i ? others : term_multiply(terms, others, product->operands[j]);
        bool is_choice = factor->kind == TERM_CHOICE, is_minimum = factor->kind == TERM_MINIMUM;
        const Term *is_first = is_choice    ? parts[0]
                               : is_minimum ? term_at_most(terms, parts[0], parts[1])
                                            : factor;
        for (int arm = 0; arm < 2; arm++) {
            const Term *value = is_choice || is_minimum ? parts[is_choice + arm] : term_constant(terms, !arm);
            state(lemmas, arm ? term_not(terms, is_first) : is_first,
                  term_equal(terms, product, term_multiply(terms, value, others)));
        }
        return;
    }
}

static void describe_sign(Lemmas *lemmas, const Term *product) {
    Terms *terms = lemmas->terms;
    const Term *are_positive = term_constant(terms, true);
    for (uint32_t i = 0; i < product->count; i++)
        are_positive = term_and(terms, are_positive, at_least(terms, product->operands[i], 1));
    state(lemmas, are_positive, at_least(terms, product, 1));
}

static int width_of(const Term *term) {
    int width = 0;
    while (width <= MOST_BITS_SPELT_OUT && (term->range.low < 0 || term->range.high >> width)) width++;
    return width;
}

// `a & b` bit by bit, or null. Only the bits of the narrower one matter.
static const Term *spell_out_and(Lemmas *lemmas, const Term *a, const Term *b) {
    Terms *terms = lemmas->terms;
    if (term_is_constant(a) || term_is_constant(b)) return term_bit_and(terms, a, b);
    int width = width_of(a) < width_of(b) ? width_of(a) : width_of(b);
    lemmas->has_more |= width <= MOST_BITS_SPELT_OUT && !lemmas->is_thorough;
    if (width > MOST_BITS_SPELT_OUT || !lemmas->is_thorough) return NULL;
    const Term *sum = term_constant(terms, 0);
    for (int bit = 0; bit < width; bit++) {
        const Term *mask = term_constant(terms, (Wide)1 << bit);
        const Term *first = at_least(terms, term_bit_and(terms, a, mask), 1),
                   *second = at_least(terms, term_bit_and(terms, b, mask), 1);
        sum = term_add_multiple(terms, sum, mask->constant, term_and(terms, first, second));
    }
    return sum;
}

static void state_equivalent(Lemmas *lemmas, const Term *condition, const Term *a, const Term *b) {
    state(lemmas, condition, term_choose(lemmas->terms, a, b, term_not(lemmas->terms, b)));
}

// With equal keys, xor can be cancelled, and it undoes itself.
static void compare_xors(Lemmas *lemmas, const Term *x, const Term *y) {
    Terms *terms = lemmas->terms;
    for (int order = 0; order < 4; order++) {
        const Term *a = x->operands[order & 1], *c = y->operands[order >> 1];
        const Term *same_key = term_equal(terms, x->operands[!(order & 1)], y->operands[!(order >> 1)]);
        const Term *same_result = term_equal(terms, x, y), *gives_other = term_equal(terms, x, c);
        state_equivalent(lemmas, same_key, same_result, term_equal(terms, a, c));
        state_equivalent(lemmas, same_key, gives_other, term_equal(terms, y, a));
    }
}

static void describe_xor(Lemmas *lemmas, const Term *x) {
    Terms *terms = lemmas->terms;
    const Term *both = spell_out_and(lemmas, x->operands[0], x->operands[1]),
               *sum = term_add(terms, x->operands[0], x->operands[1]);
    const Term *zero = term_constant(terms, 0);
    if (both) state(lemmas, NULL, term_equal(terms, x, term_add_multiple(terms, sum, -2, both)));
    for (int i = 0; i < 2; i++) {
        const Term *a = x->operands[i], *key = x->operands[!i];
        const Term *is_unchanged = term_equal(terms, x, a);
        state_equivalent(lemmas, NULL, is_unchanged, term_equal(terms, key, zero));
        if (both || width_of(key) > MOST_BITS_SPELT_OUT) continue;
        const Term *span = term_constant(terms, (Wide)1 << width_of(key)),
                   *high_bits = term_divide(terms, x, span);
        state(lemmas, NULL, term_equal(terms, high_bits, term_divide(terms, a, span)));
    }
    const Term *are_nonnegative = at_least(terms, term_minimum(terms, x->operands[0], x->operands[1]), 0);
    state(lemmas, are_nonnegative, term_and(terms, at_least(terms, x, 0), term_at_most(terms, x, sum)));
    VEC_EACH (other, lemmas->xors) compare_xors(lemmas, x, *other);
    if (lemmas->xors.count < MOST_XORS_COMPARED) VEC_PUSH(terms->arena, lemmas->xors, x);
}

static void describe_and(Lemmas *lemmas, const Term *x) {
    Terms *terms = lemmas->terms;
    const Term *both = spell_out_and(lemmas, x->operands[0], x->operands[1]);
    if (both) state(lemmas, NULL, term_equal(terms, x, both));
    for (int i = 0; i < 2; i++) {
        const Term *is_no_more = term_at_most(terms, x, x->operands[i]),
                   *holds = term_and(terms, at_least(terms, x, 0), is_no_more);
        state(lemmas, at_least(terms, x->operands[i], 0), holds);
    }
}

static void describe_power(Lemmas *lemmas, const Term *power) {
    Terms *terms = lemmas->terms;
    const Term *exponent = power->operands[0];
    state_equivalent(lemmas, NULL, at_least(terms, exponent, 0), at_least(terms, power, 1));
    lemmas->has_more |= !lemmas->is_thorough;
    for (int bit = 0; lemmas->is_thorough && (Wide)1 << bit <= power->range.high; bit++)
        state_equivalent(lemmas, NULL, at_least(terms, exponent, bit),
                         at_least(terms, power, (Wide)1 << bit));
    for (int bit = 0; lemmas->is_thorough && bit < 63 && (Wide)1 << bit < power->range.high; bit++)
        state(lemmas, term_equal(terms, exponent, term_constant(terms, bit)),
              term_equal(terms, power, term_constant(terms, (Wide)1 << bit)));
}

static void list_entries(Lemmas *lemmas, const Term *entry) {
    Terms *terms = lemmas->terms;
    TermList entries = entry->unknown->entries;
    if (!entries.count || entries.count > MOST_ENTRIES_LISTED) return;
    lemmas->has_more |= !lemmas->is_thorough;
    for (uint32_t i = 0; lemmas->is_thorough && i < entries.count; i++) {
        const Term *is_there = term_equal(terms, entry->operands[0], term_constant(terms, i));
        state(lemmas, is_there, term_equal(terms, entry, entries.items[i]));
    }
}

static void describe(Lemmas *lemmas, const Term *term) {
    if (term->kind == TERM_DIVIDE || term->kind == TERM_MODULO) define_division(lemmas, term);
    if (term->kind == TERM_UNKNOWN) list_entries(lemmas, term);
    if (term->kind == TERM_PRODUCT) distribute(lemmas, term);
    if (term->kind == TERM_PRODUCT && lemmas->is_linear) describe_sign(lemmas, term);
    if (term->kind == TERM_BIT_XOR) describe_xor(lemmas, term);
    if (term->kind == TERM_BIT_AND) describe_and(lemmas, term);
    if (term->kind == TERM_POWER_OF_TWO) describe_power(lemmas, term);
}

// Lemmas bring operations of their own. `term_parts` lists the earlier formulas' parts first.
TermList with_lemmas(Terms *terms, const Term *formula, Thoroughness thoroughness, bool *has_more) {
    bool is_thorough = thoroughness == LEMMAS_ALL;
    enum { MOST_ROUNDS = 5 };
    Lemmas lemmas = {.terms = terms, .is_linear = thoroughness == LEMMAS_LINEAR, .is_thorough = is_thorough};
    VEC_PUSH(terms->arena, lemmas.lemmas, formula);
    TermList parts = {0};
    for (uint32_t round = 0, listed = 0; round < MOST_ROUNDS && listed < lemmas.lemmas.count; round++) {
        uint32_t described = parts.count;
        listed = lemmas.lemmas.count;
        parts = term_parts(terms, lemmas.lemmas);
        while (described < parts.count) describe(&lemmas, parts.items[described++]);
    }
    *has_more = thoroughness == LEMMAS_LINEAR ||
                add_product_lemmas(terms, parts, is_thorough, &lemmas.lemmas) || lemmas.has_more;
    return lemmas.lemmas;
}
