// Division, bit operations and wrapping. With a constant operand, all come down to division by a constant.
#include "sema/prove/term.h"

static const Term *binary(Terms *terms, TermKind kind, const Term *a, const Term *b, Interval range) {
    return term_intern(terms,
                       (Term){.kind = kind, .count = 2, .operands = (const Term *[]){a, b}, .range = range});
}

static Wide divide_end(Wide end, Wide divisor) {
    return end <= -TERM_INFINITY || end >= TERM_INFINITY ? end : wide_floor_divide(end, divisor);
}

const Term *term_take_multiples(Terms *terms, const Term *a, Wide divisor, const Term **whole) {
    Polynomial polynomial = polynomial_of(&a);
    *whole = term_constant(terms, wide_floor_divide(polynomial.constant, divisor));
    for (uint32_t i = 0; i < polynomial.count; i++)
        if (polynomial.coefficients[i] % divisor == 0)
            *whole = term_add_multiple(terms, *whole, polynomial.coefficients[i] / divisor,
                                       polynomial.monomials[i]);
    return term_add_multiple(terms, a, -divisor, *whole);
}

static bool is_positive_constant(const Term *term) {
    return term_is_constant(term) && term->constant > 0;
}

// Finds a factor of the divisor such that `a` is `factor * high + low`, with `low` below the factor. Only
// `high` then bears on the quotient. Returns 1 if there is none.
static Wide common_factor(Terms *terms, const Term *a, Wide divisor, const Term **high, const Term **low) {
    Polynomial polynomial = polynomial_of(&a);
    for (uint32_t i = 0; i < polynomial.count; i++) {
        Wide factor = wide_gcd(divisor, polynomial.coefficients[i]);
        if (factor == 1 || factor == divisor) continue;
        *low = term_take_multiples(terms, a, factor, high);
        if ((*low)->range.low >= 0 && (*low)->range.high < factor) return factor;
    }
    return 1;
}

const Term *term_divide(Terms *terms, const Term *a, const Term *b) {
    if (!is_positive_constant(b))
        return binary(terms, TERM_DIVIDE, a, b, interval_hull(a->range, (Interval){0, 0}));
    const Term *shift = a->kind == TERM_POWER_OF_TWO ? term_logarithm(terms, b) : NULL;
    if (shift) return term_power_of_two(terms, term_subtract(terms, a->operands[0], shift));
    const Term *whole, *rest = term_take_multiples(terms, a, b->constant, &whole);
    const Term *high, *low;
    Wide factor = common_factor(terms, rest, b->constant, &high, &low);
    if (factor > 1)
        return term_add(terms, whole, term_divide(terms, high, term_constant(terms, b->constant / factor)));
    Interval range = {divide_end(rest->range.low, b->constant), divide_end(rest->range.high, b->constant)};
    return term_add(terms, whole, binary(terms, TERM_DIVIDE, rest, b, range));
}

// A sum that wraps at each step is the sum that wraps once.
static const Term *without_wrapping(Terms *terms, const Term *a, Wide modulus) {
    enum { LONGEST_SUM = 4 };
    const Term *sum = a;
    Polynomial polynomial = polynomial_of(&a);
    for (uint32_t i = 0; i < polynomial.count; i++) {
        const Term *part = polynomial.monomials[i];
        if (part->kind == TERM_MODULO && term_is(part->operands[1], modulus) &&
            part->operands[0]->count <= LONGEST_SUM)
            sum = term_add_multiple(terms, sum, polynomial.coefficients[i],
                                    term_subtract(terms, part->operands[0], part));
    }
    return sum;
}

const Term *term_modulo(Terms *terms, const Term *a, const Term *b) {
    Interval range = {0, b->range.high >= TERM_INFINITY ? TERM_INFINITY : wide_max(b->range.high - 1, 0)};
    if (is_positive_constant(b)) {
        if (a->range.low >= 0 && a->range.high < b->constant) return a;
        const Term *whole, *low;
        a = term_take_multiples(terms, without_wrapping(terms, a, b->constant), b->constant, &whole);
        Wide factor = common_factor(terms, a, b->constant, &whole, &low);
        if (factor > 1)
            return term_add_multiple(terms, low, factor,
                                     term_modulo(terms, whole, term_constant(terms, b->constant / factor)));
        Wide bucket = divide_end(a->range.low, b->constant);
        if (bucket == divide_end(a->range.high, b->constant) && bucket < TERM_INFINITY &&
            bucket > -TERM_INFINITY)
            return term_offset(terms, a, -bucket * b->constant);
    }
    if (a->range.low >= 0) range.high = wide_min(range.high, a->range.high);
    return binary(terms, TERM_MODULO, a, b, range);
}

static const Term *commutative(Terms *terms, TermKind kind, const Term *a, const Term *b, Interval range) {
    return a->id < b->id ? binary(terms, kind, a, b, range) : binary(terms, kind, b, a, range);
}

const Term *term_minimum(Terms *terms, const Term *a, const Term *b) {
    Interval gap = term_subtract(terms, a, b)->range;
    if (gap.high <= 0 || gap.low >= 0) return gap.high <= 0 ? a : b;
    return commutative(
        terms, TERM_MINIMUM, a, b,
        (Interval){wide_min(a->range.low, b->range.low), wide_min(a->range.high, b->range.high)});
}

const Term *term_maximum(Terms *terms, const Term *a, const Term *b) {
    return term_scale(terms, term_minimum(terms, term_scale(terms, a, -1), term_scale(terms, b, -1)), -1);
}

// Each run of ones in the mask keeps one field of bits. A negative mask's last run has no end.
static const Term *mask_with(Terms *terms, const Term *a, Wide mask) {
    const Term *kept = term_constant(terms, 0);
    for (int low = 0; mask >> low; low++) {
        if (!(mask >> low & 1)) continue;
        const Term *field = term_divide(terms, a, term_constant(terms, (Wide)1 << low));
        if (mask >> low == -1) return term_add_multiple(terms, kept, (Wide)1 << low, field);
        int width = 0;
        while (mask >> (low + width) & 1) width++;
        kept = term_add_multiple(terms, kept, (Wide)1 << low,
                                 term_modulo(terms, field, term_constant(terms, (Wide)1 << width)));
        low += width;
    }
    return kept;
}

// The least range of two's-complement numbers, of whole bits, that holds both.
static Interval bit_range(Interval a, Interval b) {
    Interval both = interval_hull(a, b);
    Wide limit = 1;
    while (limit < TERM_INFINITY && (both.high >= limit || both.low < -limit)) limit *= 2;
    return (Interval){both.low < 0 ? -limit : 0, limit < TERM_INFINITY ? limit - 1 : limit};
}

// Whether `low` lies wholly below the lowest bit that `high` can have.
static bool lies_below(const Term *low, const Term *high) {
    Wide step = wide_gcd(term_content(high), polynomial_of(&high).constant);
    return low->range.low >= 0 && low->range.high < (step & -step);
}

const Term *term_bit_and(Terms *terms, const Term *a, const Term *b) {
    if (a == b) return a;
    if (lies_below(a, b) || lies_below(b, a)) return term_constant(terms, 0);
    if (term_is_constant(a) || term_is_constant(b))
        return term_is_constant(a) ? mask_with(terms, b, a->constant) : mask_with(terms, a, b->constant);
    for (int i = 0; i < 2; i++) {
        const Term *above_mask = term_offset(terms, i ? a : b, 1);
        if (above_mask->kind == TERM_POWER_OF_TWO)
            return term_choose(terms, term_less(terms, term_constant(terms, 0), above_mask),
                               term_modulo(terms, i ? b : a, above_mask), i ? b : a);
    }
    for (int i = 0; i < 2; i++) {
        const Term *bit = i ? a : b;
        if (bit->kind == TERM_POWER_OF_TWO)
            return term_multiply(
                terms, bit, term_modulo(terms, term_divide(terms, i ? b : a, bit), term_constant(terms, 2)));
    }
    Interval range = bit_range(a->range, b->range);
    if (a->range.low >= 0) range = (Interval){0, wide_min(range.high, a->range.high)};
    if (b->range.low >= 0) range = (Interval){0, wide_min(range.high, b->range.high)};
    return commutative(terms, TERM_BIT_AND, a, b, range);
}

// It stays an atom even beside a constant, for its range and so that it can be undone.
const Term *term_bit_xor(Terms *terms, const Term *a, const Term *b) {
    if (term_is_constant(a) && term_is_constant(b)) return term_constant(terms, a->constant ^ b->constant);
    if (a == b || term_is(a, 0) || term_is(b, 0) || lies_below(a, b) || lies_below(b, a))
        return a == b ? term_constant(terms, 0) : term_add(terms, a, b);
    for (int i = 0; i < 2; i++) {
        if (a->kind == TERM_BIT_XOR && a->operands[i] == b) return a->operands[!i];
        if (b->kind == TERM_BIT_XOR && b->operands[i] == a) return b->operands[!i];
    }
    return commutative(terms, TERM_BIT_XOR, a, b, bit_range(a->range, b->range));
}

const Term *term_power_of_two(Terms *terms, const Term *exponent) {
    Interval range = {wide_power_of_two(exponent->range.low), wide_power_of_two(exponent->range.high)};
    return term_intern(terms,
                       (Term){.kind = TERM_POWER_OF_TWO, .count = 1, .operands = &exponent, .range = range});
}

const Term *term_logarithm(Terms *terms, const Term *power) {
    if (power->kind == TERM_POWER_OF_TWO) return power->operands[0];
    if (!is_positive_constant(power) || power->constant & (power->constant - 1) ||
        power->constant > INT64_MAX)
        return NULL;
    return term_constant(terms, __builtin_ctzll((uint64_t)power->constant));
}

const Term *term_wrap(Terms *terms, const Term *a, const Type *type) {
    Interval range = interval_of_type(type);
    if (a->range.low >= range.low && a->range.high <= range.high) return a;
    const Term *span = term_constant(terms, range.high - range.low + 1);
    return term_offset(terms, term_modulo(terms, term_offset(terms, a, -range.low), span), range.low);
}
