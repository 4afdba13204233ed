// The prover's logic: exact integers, kept as polynomials over atoms, with 0 and 1 for false and true.
// Equal terms are one object, and the constructors simplify, so much is settled before any solver sees it.
#ifndef SEMA_PROVE_TERM_H
#define SEMA_PROVE_TERM_H

#include "base/map.h"
#include "base/source.h"
#include "sema/ir/type.h"

typedef struct Term Term;
typedef VEC(const Term *) TermList;

#define TERM_LIST(...)                                                                                       \
    ((TermList){.items = (const Term *[]){__VA_ARGS__}, .count = COUNT_OF(((const Term *[]){__VA_ARGS__}))})

// An end of an interval at or beyond this is no bound at all.
#define TERM_INFINITY ((Wide)1 << 110)

typedef enum {
    ROLE_LAUNCH = 1,    // a parameter, or the size of the grid
    ROLE_THREAD = 2,    // a thread's id in its block
    ROLE_BLOCK = 4,     // a block's id
    ROLE_ITERATION = 8, // which iteration of a loop, counted from 0
    ROLE_INPUT = 16,    // an element of a buffer that the kernel only reads
    ROLE_OWNER = 32,    // the member to which a split loop gives an index
    ROLE_OPAQUE = 64,   // anything else that is not followed
} Role;

// A variable, or a function of which nothing is known but its range.
typedef struct Unknown {
    uint32_t id;
    Role role;
    Interval range;
    const char *name; // what it is, for messages
    Span span;
    const Type *type;    // of a parameter or input
    const Type *element; // of an input's array; if that is no scalar, the last operand picks one
    TermList entries;    // of a `const` table, which is a known function of one position
    bool is_taken;       // from a counter
    uint32_t wanted;     // the last search for facts that met it
    const Term *twin;    // a variable's counterpart in a second thread
} Unknown;

typedef enum {
    TERM_SUM,     // constant + the sum of coefficient * operand; a constant has no operands
    TERM_PRODUCT, // of atoms, in order
    TERM_UNKNOWN, // applied to its operands, if it has any
    TERM_DIVIDE,  // rounds down; says nothing unless the divisor is positive
    TERM_MODULO,
    TERM_MINIMUM,
    TERM_CHOICE, // condition, then, otherwise
    TERM_BIT_AND,
    TERM_BIT_XOR,
    TERM_POWER_OF_TWO, // rounded down, so 0 for a negative exponent; says nothing past 63
    // Conditions.
    TERM_NONNEGATIVE,
    TERM_ZERO,
    TERM_NOT,
    TERM_AND,
} TermKind;

struct Term {
    TermKind kind;
    uint32_t id, count, depth;
    const Term **operands;
    const Wide *coefficients;
    Wide constant;
    Unknown *unknown;
    Interval range;
    Role roles;      // of the unknowns in it
    uint64_t digest; // a bit for each unknown in it; unknowns share bits
    struct TermNote *note;
};

// What a traversal has found out about a term. It is out of date unless `visit` is the traversal's.
typedef struct TermNote {
    uint32_t visit;
    bool is_known;
    Wide value;
    const Term *image;
    uint32_t query; // the solver's own stamp and translation
    void *translation;
} TermNote;

typedef struct {
    Arena *arena;
    Map table;
    uint32_t term_count, unknown_count, visit;
    Unknown *large_product;
} Terms;

static inline bool term_is_constant(const Term *term) {
    return term->kind == TERM_SUM && !term->count;
}

static inline bool term_is(const Term *term, Wide value) {
    return term_is_constant(term) && term->constant == value;
}

static inline bool term_is_variable(const Term *term) {
    return term->kind == TERM_UNKNOWN && !term->count;
}

static inline TermList term_operands(const Term *term) {
    return (TermList){.items = term->operands, .count = term->count};
}

// term.c
Unknown *unknown_new(Terms *terms, Role role, Interval range, const char *name, Span span);
const Term *term_constant(Terms *terms, Wide value);
const Term *term_apply(Terms *terms, Unknown *unknown, TermList arguments);
const Term *term_variable(Terms *terms, Role role, Interval range, const char *name);
// For the other constructors: the one term with these parts. It is a constant if its range has one value.
const Term *term_intern(Terms *terms, Term parts);
Interval interval_product(Interval a, Interval b);

// Any term, seen as a sum.
typedef struct {
    uint32_t count;
    const Term *const *monomials;
    const Wide *coefficients;
    Wide constant;
} Polynomial;

// These two may point at their argument.
Polynomial polynomial_of(const Term *const *term);
TermList monomial_factors(const Term *const *monomial);
// Null unless the one monomial divides the other.
const Term *monomial_quotient(Terms *terms, const Term *monomial, const Term *by);
// a + factor * b
const Term *term_add_multiple(Terms *terms, const Term *a, Wide factor, const Term *b);
const Term *term_add(Terms *terms, const Term *a, const Term *b);
const Term *term_subtract(Terms *terms, const Term *a, const Term *b);
const Term *term_offset(Terms *terms, const Term *a, Wide constant);
const Term *term_scale(Terms *terms, const Term *a, Wide factor);
const Term *term_multiply(Terms *terms, const Term *a, const Term *b);
// The greatest common divisor of the coefficients; 0 for a constant.
Wide term_content(const Term *term);
// Divides the coefficients exactly, and the constant rounding down.
const Term *term_shrink(Terms *terms, const Term *a, Wide divisor);
Wide wide_floor_divide(Wide dividend, Wide divisor);

static inline Wide wide_power_of_two(Wide exponent) {
    return exponent < 0 ? 0 : (Wide)1 << wide_min(exponent, 63);
}

// logic.c
const Term *term_at_most(Terms *terms, const Term *a, const Term *b);
const Term *term_less(Terms *terms, const Term *a, const Term *b);
const Term *term_equal(Terms *terms, const Term *a, const Term *b);
const Term *term_within(Terms *terms, const Term *a, Interval interval);
// Whether the lists are equal element by element, as far as the first goes.
const Term *term_all_equal(Terms *terms, TermList a, TermList b);
const Term *term_not(Terms *terms, const Term *a);
const Term *term_and(Terms *terms, const Term *a, const Term *b);
const Term *term_or(Terms *terms, const Term *a, const Term *b);
const Term *term_implies(Terms *terms, const Term *a, const Term *b);
const Term *term_choose(Terms *terms, const Term *condition, const Term *then, const Term *otherwise);
// Returns the conjuncts that both conditions start with, and leaves in each what follows them.
const Term *term_shared_prefix(Terms *terms, const Term **a, const Term **b);
TermList term_conjuncts(Terms *terms, const Term *condition);
// Whether `condition` was built by adding conjuncts to `prefix`, and so implies it.
bool term_extends(const Term *condition, const Term *prefix);

// integer.c
// Writes `a` as `divisor * whole + rest`, moving all that it can into `whole`, and returns `rest`.
const Term *term_take_multiples(Terms *terms, const Term *a, Wide divisor, const Term **whole);
const Term *term_divide(Terms *terms, const Term *a, const Term *b);
const Term *term_modulo(Terms *terms, const Term *a, const Term *b);
const Term *term_minimum(Terms *terms, const Term *a, const Term *b);
const Term *term_maximum(Terms *terms, const Term *a, const Term *b);
const Term *term_bit_and(Terms *terms, const Term *a, const Term *b);
const Term *term_bit_xor(Terms *terms, const Term *a, const Term *b);
const Term *term_power_of_two(Terms *terms, const Term *exponent);
// The exponent of a power of two, or null.
const Term *term_logarithm(Terms *terms, const Term *power);
// The value of the integer type that has the same low bits.
const Term *term_wrap(Terms *terms, const Term *a, const Type *type);

// rewrite.c
typedef struct {
    TermList from, to;
} Substitution;

void substitution_add(Terms *terms, Substitution *substitution, const Term *from, const Term *to);
// Replaces all of the `from` atoms at once. Terms are simplified by their variables' ranges, so the result
// means what it should only where each replacement lies in the range of what it replaces.
const Term *term_substitute(Terms *terms, const Substitution *substitution, const Term *term);
TermList term_substitute_all(Terms *terms, const Substitution *substitution, TermList list);
const Term *term_replace(Terms *terms, const Term *term, const Term *from, const Term *to);
// Splits a sum into the monomials that the renaming leaves alone, and the rest, which is returned.
const Term *varying_part(Terms *terms, const Term *sum, const Substitution *renaming, const Term **common);
// Every term inside these, once, operands first.
TermList term_parts(Terms *terms, TermList list);
bool term_mentions(Terms *terms, const Term *term, const Term *atom);
bool mentions_any(Terms *terms, TermList subjects, TermList variables);
bool list_has(TermList list, const Term *term);
// Gives values to variables, which hold until the next traversal of any kind.
void terms_assign(Terms *terms, TermList variables, const Wide *values);
// Returns false if those values do not decide the term.
bool term_evaluate(const Terms *terms, const Term *term, Wide *result);

#endif
