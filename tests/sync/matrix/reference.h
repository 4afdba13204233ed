// The scalar types of gk and what its operations mean, in plain C that shares nothing with the runtime.
// A value is its bits, zero-extended to 64.
#ifndef TESTS_SYNC_MATRIX_REFERENCE_H
#define TESTS_SYNC_MATRIX_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A short string, returned by value.
typedef struct {
    char text[96];
} phrase;

// One bit each, so that a table can name a set of kinds.
typedef enum {
    KIND_SIGNED = 1,
    KIND_UNSIGNED = 2,
    KIND_INT = 4,
    KIND_FLOAT = 8,
    KIND_BOOL = 16,
} scalar_kind;

enum {
    FIXED_KINDS = KIND_SIGNED | KIND_UNSIGNED,
    INTEGER_KINDS = FIXED_KINDS | KIND_INT,
    DATA_KINDS = FIXED_KINDS | KIND_FLOAT,
    NUMBER_KINDS = INTEGER_KINDS | KIND_FLOAT,
    ALL_KINDS = NUMBER_KINDS | KIND_BOOL,
};

typedef struct {
    const char *name;
    scalar_kind kind;
    int bytes;
} scalar;

enum { SCALAR_COUNT = 12, SPECIAL_COUNT = 16 };
extern const scalar scalars[SCALAR_COUNT];

typedef enum {
    OP_KEEP,    // the first operand
    OP_REPLACE, // the second
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_MIN,
    OP_MAX,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_INC,
    OP_DEC,
    OP_TWIST, // on the bits, a + b if a is even and a - b if it is odd: associative, and not commutative
} operation;

uint64_t reference_apply(operation op, const scalar *type, uint64_t a, uint64_t b);

// Whether the operation gives floats that are defined as numbers, which leaves a NaN's bits open.
bool reference_is_arithmetic(operation op, const scalar *type);

// u32 and f64, which stand for all types where a full cross product would take too long to compile.
bool scalar_is_typical(const scalar *type);
// The value with its excess bits cleared.
uint64_t scalar_wrap(const scalar *type, uint64_t bits);
uint64_t scalar_sign_bit(const scalar *type);
// An integer type takes only whole numbers.
uint64_t scalar_from_number(const scalar *type, double number);
double scalar_to_float(const scalar *type, uint64_t bits);
// The same bits for every NaN.
uint64_t scalar_canonical(const scalar *type, uint64_t bits);
// Zero of the same sign for a subnormal.
uint64_t scalar_flush(const scalar *type, uint64_t bits);
// One of SPECIAL_COUNT awkward values: the ends of the range, zeros, subnormals, NaN of either sign.
uint64_t scalar_special(const scalar *type, int index);
// Any value, made from 64 random bits. Floats stay between 1/16 and 16 in size, with a full mantissa.
uint64_t scalar_rough(const scalar *type, uint64_t random);

#endif
