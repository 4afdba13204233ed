// Traversals of terms. Each marks what it has seen in the terms' notes, so they cannot be nested.
#include "sema/prove/term.h"

void substitution_add(Terms *terms, Substitution *substitution, const Term *from, const Term *to) {
    VEC_PUSH(terms->arena, substitution->from, from);
    VEC_PUSH(terms->arena, substitution->to, to);
}

static const Term *rebuild(Terms *terms, const Term *term, const Term **operands) {
    const Term *a = operands[0], *b = operands[term->count > 1], *zero = term_constant(terms, 0);
    switch (term->kind) {
    case TERM_SUM:
        a = term_constant(terms, term->constant);
        for (uint32_t i = 0; i < term->count; i++)
            a = term_add_multiple(terms, a, term->coefficients[i], operands[i]);
        return a;
    case TERM_PRODUCT:
        for (uint32_t i = 1; i < term->count; i++) a = term_multiply(terms, a, operands[i]);
        return a;
    case TERM_UNKNOWN:
        return term_apply(terms, term->unknown, (TermList){.items = operands, .count = term->count});
    case TERM_DIVIDE: return term_divide(terms, a, b);
    case TERM_MODULO: return term_modulo(terms, a, b);
    case TERM_MINIMUM: return term_minimum(terms, a, b);
    case TERM_CHOICE: return term_choose(terms, a, b, operands[term->count - 1]);
    case TERM_BIT_AND: return term_bit_and(terms, a, b);
    case TERM_BIT_XOR: return term_bit_xor(terms, a, b);
    case TERM_POWER_OF_TWO: return term_power_of_two(terms, a);
    case TERM_NONNEGATIVE: return term_at_most(terms, zero, a);
    case TERM_ZERO: return term_equal(terms, a, zero);
    case TERM_NOT: return term_not(terms, a);
    case TERM_AND: return term_and(terms, a, b);
    }
    UNREACHABLE();
}

static const Term *image_of(Terms *terms, const Term *term, uint64_t digest) {
    enum { BRIEF = 8 };
    if (term->note->visit == terms->visit) return term->note->image;
    if (!(term->digest & digest) || !term->count) return term;
    const Term *brief[BRIEF],
        **operands = term->count <= BRIEF ? brief : NEW_ARRAY(terms->arena, const Term *, term->count);
    bool has_changed = false;
    for (uint32_t i = 0; i < term->count; i++)
        has_changed |= (operands[i] = image_of(terms, term->operands[i], digest)) != term->operands[i];
    term->note->image = has_changed ? rebuild(terms, term, operands) : term;
    term->note->visit = terms->visit;
    return term->note->image;
}

const Term *term_substitute(Terms *terms, const Substitution *substitution, const Term *term) {
    uint64_t digest = 0;
    terms->visit++;
    for (uint32_t i = 0; i < substitution->from.count; i++) {
        const Term *from = substitution->from.items[i];
        from->note->visit = terms->visit;
        from->note->image = substitution->to.items[i];
        digest |= from->digest;
    }
    return image_of(terms, term, digest);
}

TermList term_substitute_all(Terms *terms, const Substitution *substitution, TermList list) {
    TermList images = {0};
    VEC_EACH (term, list) VEC_PUSH(terms->arena, images, term_substitute(terms, substitution, *term));
    return images;
}

const Term *term_replace(Terms *terms, const Term *term, const Term *from, const Term *to) {
    return term_substitute(terms, &(Substitution){{.items = &from, .count = 1}, {.items = &to, .count = 1}},
                           term);
}

const Term *varying_part(Terms *terms, const Term *sum, const Substitution *renaming, const Term **common) {
    Polynomial polynomial = polynomial_of(&sum);
    *common = term_constant(terms, 0);
    for (uint32_t i = 0; i < polynomial.count; i++)
        if (term_substitute(terms, renaming, polynomial.monomials[i]) == polynomial.monomials[i])
            *common = term_add_multiple(terms, *common, polynomial.coefficients[i], polynomial.monomials[i]);
    return term_subtract(terms, sum, *common);
}

static void add_parts(Terms *terms, const Term *term, TermList *parts) {
    if (term->note->visit == terms->visit) return;
    term->note->visit = terms->visit;
    for (uint32_t i = 0; i < term->count; i++) add_parts(terms, term->operands[i], parts);
    VEC_PUSH(terms->arena, *parts, term);
}

TermList term_parts(Terms *terms, TermList list) {
    TermList parts = {0};
    terms->visit++;
    VEC_EACH (term, list) add_parts(terms, *term, &parts);
    return parts;
}

static bool finds(Terms *terms, const Term *term, const Term *atom) {
    if (term == atom) return true;
    if (term->depth <= atom->depth || (term->digest & atom->digest) != atom->digest ||
        term->note->visit == terms->visit)
        return false;
    term->note->visit = terms->visit;
    for (uint32_t i = 0; i < term->count; i++)
        if (finds(terms, term->operands[i], atom)) return true;
    return false;
}

bool term_mentions(Terms *terms, const Term *term, const Term *atom) {
    terms->visit++;
    return finds(terms, term, atom);
}

bool mentions_any(Terms *terms, TermList subjects, TermList variables) {
    VEC_EACH (subject, subjects)
        VEC_EACH (variable, variables)
            if (term_mentions(terms, *subject, *variable)) return true;
    return false;
}

bool list_has(TermList list, const Term *term) {
    VEC_EACH (each, list)
        if (*each == term) return true;
    return false;
}

static const TermNote *evaluate(uint32_t visit, const Term *term);

static bool evaluate_polynomial(uint32_t visit, const Term *term, Wide *result) {
    *result = term->kind == TERM_SUM ? term->constant : 1;
    for (uint32_t i = 0; i < term->count; i++) {
        const TermNote *operand = evaluate(visit, term->operands[i]);
        Wide product;
        if (!operand->is_known ||
            __builtin_mul_overflow(operand->value, term->kind == TERM_SUM ? term->coefficients[i] : *result,
                                   &product))
            return false;
        if (__builtin_add_overflow(product, term->kind == TERM_SUM ? *result : 0, result)) return false;
    }
    return true;
}

static bool evaluate_operation(uint32_t visit, const Term *term, Wide *result) {
    const TermNote *first = evaluate(visit, term->operands[0]);
    if (term->kind == TERM_CHOICE && !first->is_known) return false;
    const TermNote *second =
        evaluate(visit, term->operands[term->kind == TERM_CHOICE && !first->value ? 2 : term->count > 1]);
    Wide a = first->value, b = second->value;
    switch (term->kind) {
    case TERM_DIVIDE: *result = b > 0 ? wide_floor_divide(a, b) : 0; break;
    case TERM_MODULO: *result = b > 0 ? (a % b + b) % b : 0; break;
    case TERM_MINIMUM: *result = wide_min(a, b); break;
    case TERM_CHOICE: *result = b; break;
    case TERM_BIT_AND: *result = a & b; break;
    case TERM_BIT_XOR: *result = a ^ b; break;
    case TERM_POWER_OF_TWO: *result = wide_power_of_two(a); break;
    case TERM_NONNEGATIVE: *result = a >= 0; break;
    case TERM_ZERO:
    case TERM_NOT: *result = a == 0; break;
    case TERM_AND:
        *result = a && b;
        return (first->is_known && (second->is_known || !a)) || (second->is_known && !b);
    case TERM_UNKNOWN:
        if (!term->unknown || a < 0 || a >= term->unknown->entries.count) return false;
        *result = term->unknown->entries.items[a]->constant;
        break;
    case TERM_SUM:
    case TERM_PRODUCT: UNREACHABLE();
    }
    return first->is_known && second->is_known;
}

static const TermNote *evaluate(uint32_t visit, const Term *term) {
    TermNote *note = term->note;
    if (note->visit == visit) return note;
    Wide value = 0;
    note->is_known = term->kind <= TERM_PRODUCT ? evaluate_polynomial(visit, term, &value)
                                                : (!term->unknown || term->unknown->entries.count) &&
                                                      evaluate_operation(visit, term, &value);
    note->value = note->is_known ? value : 0;
    note->visit = visit;
    return note;
}

void terms_assign(Terms *terms, TermList variables, const Wide *values) {
    terms->visit++;
    for (uint32_t i = 0; i < variables.count; i++) {
        TermNote *note = variables.items[i]->note;
        note->visit = terms->visit;
        note->is_known = true;
        note->value = values[i];
    }
}

bool term_evaluate(const Terms *terms, const Term *term, Wide *result) {
    const TermNote *note = evaluate(terms->visit, term);
    *result = note->value;
    return note->is_known;
}
