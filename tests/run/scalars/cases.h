// The matrix of scalar operations and conversions, shared by the program that writes its kernels and the one
// that checks them. A value travels as 64 bits: an integer extended by its sign, a float as its bit pattern.
#ifndef TESTS_RUN_SCALARS_CASES_H
#define TESTS_RUN_SCALARS_CASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_OPERANDS = 3, EDGE_COUNT = 32, CASES_PER_KERNEL = 100 };

typedef enum {
    BOOLEAN = 1,
    SIGNED = 2,
    UNSIGNED = 4,
    EXACT = 8, // `int`, which faults where the others wrap
    FLOAT = 16,
    INTEGER = SIGNED | UNSIGNED | EXACT,
    NUMBER = INTEGER | FLOAT,
} type_family;

typedef struct {
    const char *name;
    type_family family;
    int width;
} scalar_type;

typedef enum { SAME_TYPE, BOOL_TYPE, INT_TYPE } result_rule;

// Name, gk expression, operands, operand families, result type.
#define OPERATIONS(X)                                                                                        \
    X(ADD, "a + b", 2, NUMBER, SAME_TYPE)                                                                    \
    X(SUBTRACT, "a - b", 2, NUMBER, SAME_TYPE)                                                               \
    X(MULTIPLY, "a * b", 2, NUMBER, SAME_TYPE)                                                               \
    X(DIVIDE, "a / b", 2, NUMBER, SAME_TYPE)                                                                 \
    X(REMAINDER, "a % b", 2, INTEGER, SAME_TYPE)                                                             \
    X(NEGATE, "-a", 1, NUMBER, SAME_TYPE)                                                                    \
    X(AND, "a & b", 2, INTEGER | BOOLEAN, SAME_TYPE)                                                         \
    X(OR, "a | b", 2, INTEGER | BOOLEAN, SAME_TYPE)                                                          \
    X(XOR, "a ^ b", 2, INTEGER | BOOLEAN, SAME_TYPE)                                                         \
    X(COMPLEMENT, "~a", 1, INTEGER, SAME_TYPE)                                                               \
    X(SHIFT_LEFT, "a << b", 2, INTEGER, SAME_TYPE)                                                           \
    X(SHIFT_RIGHT, "a >> b", 2, INTEGER, SAME_TYPE)                                                          \
    X(EQUAL, "a == b", 2, NUMBER | BOOLEAN, BOOL_TYPE)                                                       \
    X(UNEQUAL, "a != b", 2, NUMBER | BOOLEAN, BOOL_TYPE)                                                     \
    X(LESS, "a < b", 2, NUMBER, BOOL_TYPE)                                                                   \
    X(AT_MOST, "a <= b", 2, NUMBER, BOOL_TYPE)                                                               \
    X(GREATER, "a > b", 2, NUMBER, BOOL_TYPE)                                                                \
    X(AT_LEAST, "a >= b", 2, NUMBER, BOOL_TYPE)                                                              \
    X(NOT, "!a", 1, BOOLEAN, SAME_TYPE)                                                                      \
    X(BOTH, "a && b", 2, BOOLEAN, SAME_TYPE)                                                                 \
    X(EITHER, "a || b", 2, BOOLEAN, SAME_TYPE)                                                               \
    X(MIN, "min(a, b)", 2, NUMBER, SAME_TYPE)                                                                \
    X(MAX, "max(a, b)", 2, NUMBER, SAME_TYPE)                                                                \
    X(MINIMUM, "minimum(a, b)", 2, FLOAT, SAME_TYPE)                                                         \
    X(MAXIMUM, "maximum(a, b)", 2, FLOAT, SAME_TYPE)                                                         \
    X(ABS, "abs(a)", 1, NUMBER, SAME_TYPE)                                                                   \
    X(CLAMP, "clamp(a, b, c)", 3, NUMBER, SAME_TYPE)                                                         \
    X(CEIL_DIV, "ceil_div(a, b)", 2, INTEGER, SAME_TYPE)                                                     \
    X(MUL_HIGH, "mul_high(a, b)", 2, INTEGER, SAME_TYPE)                                                     \
    X(REVERSE_BITS, "reverse_bits(a)", 1, INTEGER, SAME_TYPE)                                                \
    X(POPCOUNT, "popcount(a)", 1, INTEGER, INT_TYPE)                                                         \
    X(LEADING_ZEROS, "leading_zeros(a)", 1, INTEGER, INT_TYPE)                                               \
    X(TRAILING_ZEROS, "trailing_zeros(a)", 1, INTEGER, INT_TYPE)                                             \
    X(FMA, "fma(a, b, c)", 3, FLOAT, SAME_TYPE)                                                              \
    X(SQRT, "sqrt(a)", 1, FLOAT, SAME_TYPE)                                                                  \
    X(FLOOR, "floor(a)", 1, FLOAT, SAME_TYPE)                                                                \
    X(CEIL, "ceil(a)", 1, FLOAT, SAME_TYPE)                                                                  \
    X(ROUND, "round(a)", 1, FLOAT, SAME_TYPE)                                                                \
    X(IS_NAN, "is_nan(a)", 1, FLOAT, BOOL_TYPE)                                                              \
    X(RSQRT, "rsqrt(a)", 1, FLOAT, SAME_TYPE)                                                                \
    X(EXP, "exp(a)", 1, FLOAT, SAME_TYPE)                                                                    \
    X(EXP2, "exp2(a)", 1, FLOAT, SAME_TYPE)                                                                  \
    X(LOG, "log(a)", 1, FLOAT, SAME_TYPE)                                                                    \
    X(LOG2, "log2(a)", 1, FLOAT, SAME_TYPE)                                                                  \
    X(POW, "pow(a, b)", 2, FLOAT, SAME_TYPE)                                                                 \
    X(SIN, "sin(a)", 1, FLOAT, SAME_TYPE)                                                                    \
    X(COS, "cos(a)", 1, FLOAT, SAME_TYPE)                                                                    \
    X(TAN, "tan(a)", 1, FLOAT, SAME_TYPE)                                                                    \
    X(TANH, "tanh(a)", 1, FLOAT, SAME_TYPE)                                                                  \
    X(ERF, "erf(a)", 1, FLOAT, SAME_TYPE)                                                                    \
    X(FAST_EXP, "fast_exp(a)", 1, FLOAT, SAME_TYPE)                                                          \
    X(FAST_LOG, "fast_log(a)", 1, FLOAT, SAME_TYPE)                                                          \
    X(FAST_TANH, "fast_tanh(a)", 1, FLOAT, SAME_TYPE)                                                        \
    X(FAST_DIV, "fast_div(a, b)", 2, FLOAT, SAME_TYPE)

#define OPERATION_NAME(name, ...) name,
typedef enum { OPERATIONS(OPERATION_NAME) CONVERT } operation;

typedef struct {
    operation operation;
    char expression[24];
    int operand_count;
    const scalar_type *type, *result_type;
    unsigned constant_mask; // bit k: operand k is written into the source as constants[k]
    uint64_t constants[MAX_OPERANDS];
} scalar_case;

// Returns every case, in an array for the caller to free.
scalar_case *list_cases(size_t *count);
// One of EDGE_COUNT values at which arithmetic or conversion is likely to go wrong.
uint64_t edge_value(const scalar_type *type, size_t index);

// The reference, which shares no code with the compiler or its runtime.

uint64_t wrap_integer(const scalar_type *type, uint64_t bits);
uint64_t encode_float(const scalar_type *type, long double value);
double decode_float(const scalar_type *type, uint64_t bits);
// Returns false if the operation faults on these operands, or promises nothing for them.
bool evaluate(const scalar_case *test, const uint64_t operands[MAX_OPERANDS], uint64_t *result);
// Allows any NaN for a NaN, and the error of the functions that are not exactly rounded.
bool results_agree(const scalar_case *test, uint64_t actual, uint64_t expected);

#endif
