// The table of terms, and polynomials.
#include "sema/prove/term.h"

#include <string.h>

// A product past these limits is not multiplied out, which also keeps coefficients from overflowing.
enum { MOST_MONOMIALS = 64, HIGHEST_DEGREE = 4, COEFFICIENT_BITS = 90 };

Unknown *unknown_new(Terms *terms, Role role, Interval range, const char *name, Span span) {
    return NEW(terms->arena, Unknown, .id = terms->unknown_count++, .role = role, .range = range,
               .name = name, .span = span);
}

static Wide saturate(Wide value) {
    return wide_max(-TERM_INFINITY, wide_min(value, TERM_INFINITY));
}

static Wide end_product(Wide a, Wide b) {
    Wide product;
    if (!__builtin_mul_overflow(a, b, &product)) return saturate(product);
    return (a < 0) == (b < 0) ? TERM_INFINITY : -TERM_INFINITY;
}

Interval interval_product(Interval a, Interval b) {
    Wide corners[] = {end_product(a.low, b.low), end_product(a.low, b.high), end_product(a.high, b.low),
                      end_product(a.high, b.high)};
    Interval product = {corners[0], corners[0]};
    for (size_t i = 1; i < COUNT_OF(corners); i++)
        product = interval_hull(product, (Interval){corners[i], corners[i]});
    return product;
}

static Interval interval_sum(Interval a, Interval b) {
    return (Interval){wide_min(a.low, b.low) <= -TERM_INFINITY ? -TERM_INFINITY : saturate(a.low + b.low),
                      wide_max(a.high, b.high) >= TERM_INFINITY ? TERM_INFINITY : saturate(a.high + b.high)};
}

static void **slot_for(Terms *terms, const Term *parts) {
    enum { HEAD_WORDS = 4, OPERAND_WORDS = 3, BRIEF_WORDS = 64 };
    uint64_t brief[BRIEF_WORDS], *key = brief;
    size_t words = HEAD_WORDS + (size_t)parts->count * (parts->coefficients ? OPERAND_WORDS : 1);
    if (words > BRIEF_WORDS) key = NEW_ARRAY(terms->arena, uint64_t, words);
    key[0] = parts->kind;
    key[1] = parts->unknown ? parts->unknown->id : 0;
    memcpy(key + 2, &parts->constant, sizeof(Wide));
    for (uint32_t i = 0; i < parts->count; i++) key[HEAD_WORDS + i] = parts->operands[i]->id;
    if (parts->coefficients)
        memcpy(key + HEAD_WORDS + parts->count, parts->coefficients, parts->count * sizeof(Wide));
    return map_slot(terms->arena, &terms->table, key, words * sizeof *key);
}

const Term *term_intern(Terms *terms, Term parts) {
    bool has_one_value = parts.range.low == parts.range.high && parts.range.low > -TERM_INFINITY &&
                         parts.range.high < TERM_INFINITY;
    if (has_one_value && parts.count) return term_constant(terms, parts.range.low);
    if (!parts.count) parts.coefficients = NULL;
    void **slot = slot_for(terms, &parts);
    if (*slot) return *slot;
    parts.id = terms->term_count++;
    parts.note = NEW_ARRAY(terms->arena, TermNote, 1);
    if (parts.count)
        parts.operands = arena_copy(terms->arena, parts.operands, parts.count * sizeof *parts.operands);
    if (parts.coefficients)
        parts.coefficients = arena_copy(terms->arena, parts.coefficients, parts.count * sizeof(Wide));
    if (parts.unknown) {
        parts.roles = parts.unknown->role;
        parts.digest = (uint64_t)1 << parts.unknown->id % 64;
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        parts.roles |= parts.operands[i]->roles;
        parts.digest |= parts.operands[i]->digest;
        if (parts.operands[i]->depth >= parts.depth) parts.depth = parts.operands[i]->depth + 1;
    }
    return *slot = arena_copy(terms->arena, &parts, sizeof parts);
}

const Term *term_constant(Terms *terms, Wide value) {
    return term_intern(terms, (Term){.kind = TERM_SUM, .constant = value, .range = {value, value}});
}

const Term *term_apply(Terms *terms, Unknown *unknown, TermList arguments) {
    if (unknown->entries.count && arguments.count && term_is_constant(arguments.items[0]) &&
        arguments.items[0]->constant >= 0 && arguments.items[0]->constant < unknown->entries.count)
        return unknown->entries.items[arguments.items[0]->constant];
    return term_intern(terms, (Term){.kind = TERM_UNKNOWN,
                                     .count = arguments.count,
                                     .operands = arguments.items,
                                     .unknown = unknown,
                                     .range = unknown->range});
}

const Term *term_variable(Terms *terms, Role role, Interval range, const char *name) {
    return term_apply(terms, unknown_new(terms, role, range, name, (Span){0}), (TermList){0});
}

Polynomial polynomial_of(const Term *const *term) {
    static const Wide one = 1;
    if ((*term)->kind != TERM_SUM) return (Polynomial){1, term, &one, 0};
    return (Polynomial){(*term)->count, (*term)->operands, (*term)->coefficients, (*term)->constant};
}

static const Term *make_sum(Terms *terms, uint32_t count, const Term **monomials, const Wide *coefficients,
                            Wide constant) {
    if (count == 1 && coefficients[0] == 1 && !constant) return monomials[0];
    Interval range = {constant, constant};
    for (uint32_t i = 0; i < count; i++)
        range = interval_sum(
            range, interval_product(monomials[i]->range, (Interval){coefficients[i], coefficients[i]}));
    return term_intern(terms, (Term){.kind = TERM_SUM,
                                     .count = count,
                                     .operands = monomials,
                                     .coefficients = coefficients,
                                     .constant = constant,
                                     .range = range});
}

static Wide largest_coefficient(Polynomial polynomial) {
    Wide largest = wide_max(polynomial.constant, -polynomial.constant);
    for (uint32_t i = 0; i < polynomial.count; i++)
        largest = wide_max(largest, wide_max(polynomial.coefficients[i], -polynomial.coefficients[i]));
    return largest;
}

static const Term *opaque_product(Terms *terms, const Term *a, const Term *b) {
    if (!terms->large_product)
        terms->large_product = unknown_new(terms, ROLE_OPAQUE, (Interval){-TERM_INFINITY, TERM_INFINITY},
                                           "a very large product", (Span){0});
    return term_apply(terms, terms->large_product, TERM_LIST(a, b));
}

static bool is_too_large(Wide a, Wide b) {
    return end_product(a, wide_max(b, -b)) > (Wide)1 << COEFFICIENT_BITS;
}

const Term *term_add_multiple(Terms *terms, const Term *a, Wide factor, const Term *b) {
    enum { BRIEF = 32 };
    if (is_too_large(largest_coefficient(polynomial_of(&b)), factor)) {
        b = opaque_product(terms, term_constant(terms, factor), b);
        factor = 1;
    }
    Polynomial left = polynomial_of(&a), right = polynomial_of(&b);
    const Term *brief_monomials[BRIEF], **monomials = brief_monomials;
    Wide brief_coefficients[BRIEF], *coefficients = brief_coefficients;
    if (left.count + right.count > BRIEF) {
        monomials = NEW_ARRAY(terms->arena, const Term *, left.count + right.count);
        coefficients = NEW_ARRAY(terms->arena, Wide, left.count + right.count);
    }
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < left.count || j < right.count; count += coefficients[count] != 0) {
        bool from_left =
            j == right.count || (i < left.count && left.monomials[i]->id <= right.monomials[j]->id);
        monomials[count] = from_left ? left.monomials[i] : right.monomials[j];
        coefficients[count] = from_left ? left.coefficients[i++] : 0;
        if (j < right.count && right.monomials[j] == monomials[count])
            coefficients[count] += factor * right.coefficients[j++];
    }
    return make_sum(terms, count, monomials, coefficients, left.constant + factor * right.constant);
}

const Term *term_add(Terms *terms, const Term *a, const Term *b) {
    return term_add_multiple(terms, a, 1, b);
}

const Term *term_subtract(Terms *terms, const Term *a, const Term *b) {
    return term_add_multiple(terms, a, -1, b);
}

const Term *term_offset(Terms *terms, const Term *a, Wide constant) {
    return term_add(terms, a, term_constant(terms, constant));
}

const Term *term_scale(Terms *terms, const Term *a, Wide factor) {
    return term_add_multiple(terms, term_constant(terms, 0), factor, a);
}

TermList monomial_factors(const Term *const *monomial) {
    if ((*monomial)->kind == TERM_PRODUCT)
        return (TermList){.items = (*monomial)->operands, .count = (*monomial)->count};
    return (TermList){.items = (const Term **)monomial, .count = 1};
}

static const Term *multiply_monomials(Terms *terms, const Term *a, const Term *b) {
    TermList left = monomial_factors(&a), right = monomial_factors(&b);
    if (left.count + right.count > HIGHEST_DEGREE) return opaque_product(terms, a, b);
    const Term *factors[HIGHEST_DEGREE];
    Interval range = {1, 1};
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < left.count || j < right.count; count++) {
        bool from_left = j == right.count || (i < left.count && left.items[i]->id <= right.items[j]->id);
        factors[count] = from_left ? left.items[i++] : right.items[j++];
        range = interval_product(range, factors[count]->range);
    }
    return term_intern(terms,
                       (Term){.kind = TERM_PRODUCT, .count = count, .operands = factors, .range = range});
}

const Term *term_multiply(Terms *terms, const Term *a, const Term *b) {
    if (term_is_constant(a) || term_is_constant(b))
        return term_is_constant(a) ? term_scale(terms, b, a->constant) : term_scale(terms, a, b->constant);
    Polynomial left = polynomial_of(&a), right = polynomial_of(&b);
    if ((uint64_t)left.count * right.count > MOST_MONOMIALS ||
        is_too_large(largest_coefficient(left), largest_coefficient(right)))
        return opaque_product(terms, a, b);
    const Term *product = term_scale(terms, b, left.constant);
    for (uint32_t i = 0; i < left.count; i++) {
        product = term_add_multiple(terms, product, left.coefficients[i] * right.constant, left.monomials[i]);
        for (uint32_t j = 0; j < right.count; j++)
            product = term_add_multiple(terms, product, left.coefficients[i] * right.coefficients[j],
                                        multiply_monomials(terms, left.monomials[i], right.monomials[j]));
    }
    return product;
}

const Term *monomial_quotient(Terms *terms, const Term *monomial, const Term *by) {
    TermList factors = monomial_factors(&monomial), divisors = monomial_factors(&by);
    const Term *quotient = term_constant(terms, 1);
    uint32_t matched = 0;
    VEC_EACH (factor, factors) {
        if (matched < divisors.count && *factor == divisors.items[matched]) {
            matched++;
        } else {
            quotient = term_multiply(terms, quotient, *factor);
        }
    }
    return matched == divisors.count ? quotient : NULL;
}

Wide term_content(const Term *term) {
    Polynomial polynomial = polynomial_of(&term);
    Wide content = 0;
    for (uint32_t i = 0; i < polynomial.count; i++) content = wide_gcd(content, polynomial.coefficients[i]);
    return content;
}

Wide wide_floor_divide(Wide dividend, Wide divisor) {
    return dividend / divisor - (dividend % divisor != 0 && (dividend < 0) != (divisor < 0));
}

const Term *term_shrink(Terms *terms, const Term *a, Wide divisor) {
    if (divisor == 1) return a;
    Polynomial polynomial = polynomial_of(&a);
    const Term *quotient = term_constant(terms, wide_floor_divide(polynomial.constant, divisor));
    for (uint32_t i = 0; i < polynomial.count; i++)
        quotient =
            term_add_multiple(terms, quotient, polynomial.coefficients[i] / divisor, polynomial.monomials[i]);
    return quotient;
}
