// Lemmas that stand in for multiplication. Each sum is seen as `stride * X + rest`, for each stride in it;
// then X is 0, or the product is at least a stride away from 0. The same goes for the difference of two such
// X, which shows that `row * n + column` is injective, and below `rows * n`.
#include "sema/prove/solver.h"

enum { MOST_MULTIPLES_OF_A_STRIDE = 12, MOST_PRODUCTS = 160 };

typedef struct {
    const Term *stride;
    TermList multiples;
} Stride;

typedef struct {
    Terms *terms;
    TermList *lemmas;
    bool is_thorough;
    VEC(Stride *) strides;
    Map described; // (stride, multiple)
} Products;

static void factor_sum(Products *products, const Term *sum);

static void state(Products *products, const Term *first, const Term *second, const Term *holds) {
    const Term *lemma = term_implies(products->terms, term_and(products->terms, first, second), holds);
    if (!term_is(lemma, true)) VEC_PUSH(products->terms->arena, *products->lemmas, lemma);
}

// For a stride that is not negative.
static void state_order(Products *products, const Term *stride, const Term *multiple, const Term *product) {
    enum { SMALL = 1 << 20 };
    Terms *terms = products->terms;
    const Term *zero = term_constant(terms, 0), *applies = term_at_most(terms, zero, stride),
               *is_positive = term_less(terms, zero, stride);
    for (int sign = 1; sign >= -1 && !term_is(applies, false); sign -= 2) {
        const Term *x = term_scale(terms, multiple, sign), *p = term_scale(terms, product, sign),
                   *grows = term_less(terms, zero, x);
        state(products, applies, grows, term_at_most(terms, stride, p));
        if (!products->is_thorough) continue;
        state(products, is_positive, grows,
              term_at_most(terms, term_offset(terms, term_add(terms, stride, x), -1), p));
        if (x->range.high < SMALL && x->range.high > -SMALL)
            state(products, applies, applies,
                  term_at_most(terms, p, term_scale(terms, stride, x->range.high)));
    }
}

// Strips what cannot matter, so that like multiples are seen to be alike. Returns null for a constant.
static const Term *normalise(Terms *terms, const Term *multiple) {
    if (term_is_constant(multiple)) return NULL;
    if (polynomial_of(&multiple).coefficients[0] < 0) multiple = term_scale(terms, multiple, -1);
    return term_shrink(terms, multiple, term_content(multiple));
}

static bool describe(Products *products, const Term *stride, const Term *multiple) {
    Terms *terms = products->terms;
    if (!multiple || products->described.count >= MOST_PRODUCTS) return false;
    void **seen = map_slot(terms->arena, &products->described, (uint32_t[]){stride->id, multiple->id},
                           2 * sizeof(uint32_t));
    if (*seen) return false;
    *seen = products;
    const Term *product = term_multiply(terms, stride, multiple), *zero = term_constant(terms, 0),
               *yes = term_constant(terms, true);
    const Term *is_nothing = term_equal(terms, product, zero);
    state(products, yes, term_equal(terms, multiple, zero), is_nothing);
    if (products->is_thorough) state(products, yes, term_equal(terms, stride, zero), is_nothing);
    state_order(products, stride, multiple, product);
    const Term *negated = term_scale(terms, stride, -1);
    if (stride->range.low < 0) state_order(products, negated, multiple, term_scale(terms, product, -1));
    factor_sum(products, multiple);
    return true;
}

static void add_multiple(Products *products, const Term *stride, const Term *multiple) {
    Terms *terms = products->terms;
    Stride *known = NULL;
    VEC_EACH (each, products->strides)
        if ((*each)->stride == stride) known = *each;
    if (!known)
        VEC_PUSH(terms->arena, products->strides, known = NEW(terms->arena, Stride, .stride = stride));
    multiple = normalise(terms, multiple);
    if (!multiple || list_has(known->multiples, multiple) ||
        known->multiples.count == MOST_MULTIPLES_OF_A_STRIDE)
        return;
    VEC_PUSH(terms->arena, known->multiples, multiple);
    describe(products, stride, multiple);
}

// With a stride such as `(n + 2) * (m + 2)`, what multiplies `n` alone matters as well as all that it does.
static void factor_out(Products *products, const Term *sum, const Term *stride) {
    Terms *terms = products->terms;
    Polynomial polynomial = polynomial_of(&sum);
    const Term *all = term_constant(terms, 0), *direct = all;
    for (uint32_t i = 0; i < polynomial.count; i++) {
        const Term *quotient = monomial_quotient(terms, polynomial.monomials[i], stride);
        if (!quotient) continue;
        all = term_add_multiple(terms, all, polynomial.coefficients[i], quotient);
        if (quotient->kind != TERM_PRODUCT)
            direct = term_add_multiple(terms, direct, polynomial.coefficients[i], quotient);
    }
    add_multiple(products, stride, all);
    add_multiple(products, stride, direct);
}

// How unlike a stride a factor is: strides are mostly parameters, and never ids.
static int volatility(const Term *factor) {
    if (term_is_variable(factor) && factor->roles != ROLE_OPAQUE) return factor->roles == ROLE_LAUNCH ? 0 : 4;
    if (factor->roles == ROLE_LAUNCH) return 1;
    return factor->kind == TERM_DIVIDE || factor->kind == TERM_MODULO ? 3 : 2;
}

static void factor_sum(Products *products, const Term *sum) {
    Terms *terms = products->terms;
    Polynomial polynomial = polynomial_of(&sum);
    for (uint32_t i = 0; i < polynomial.count; i++) {
        TermList factors = monomial_factors(&polynomial.monomials[i]);
        for (unsigned subset = 1; subset + 1 < 1U << factors.count; subset++) {
            const Term *stride = term_constant(terms, 1);
            int inside = 0, outside = 0;
            for (uint32_t j = 0; j < factors.count; j++) {
                int *most = subset >> j & 1 ? &inside : &outside;
                if (volatility(factors.items[j]) > *most) *most = volatility(factors.items[j]);
                if (subset >> j & 1) stride = term_multiply(terms, stride, factors.items[j]);
            }
            if (inside <= outside) factor_out(products, sum, stride);
        }
    }
}

static bool has_product(TermList parts) {
    VEC_EACH (part, parts)
        if ((*part)->kind == TERM_PRODUCT) return true;
    return false;
}

bool add_product_lemmas(Terms *terms, TermList parts, bool is_thorough, TermList *lemmas) {
    Products products = {.terms = terms, .lemmas = lemmas, .is_thorough = is_thorough};
    VEC_EACH (part, parts)
        if ((*part)->kind == TERM_SUM) factor_sum(&products, *part);
    if (!is_thorough) return has_product(parts);
    VEC_EACH (part, parts)
        if ((*part)->kind == TERM_PRODUCT) factor_sum(&products, *part);
    for (uint32_t s = 0; s < products.strides.count; s++) {
        const Stride *stride = products.strides.items[s];
        for (uint32_t i = 1; i < stride->multiples.count; i++)
            for (uint32_t j = 0; j < i; j++)
                describe(&products, stride->stride,
                         normalise(terms, term_subtract(terms, stride->multiples.items[i],
                                                        stride->multiples.items[j])));
    }
    return has_product(parts);
}
