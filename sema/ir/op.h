// The pure operations: operators, maths and conversions.
#ifndef SEMA_IR_OP_H
#define SEMA_IR_OP_H

#include "sema/ir/type.h"

typedef enum {
    OP_NAMED = 1,      // gk can call it by its name
    OP_WRAPS = 2,      // its result on a fixed-width integer may have wrapped
    OP_GIVES_BOOL = 4, // otherwise the result has the type of the first operand
    OP_GIVES_INT = 8,
    OP_SHIFT = 16,    // the second operand is an int, whatever the first is
    OP_CONVERTS = 32, // the result has a type of its own
} OpFlags;

// One row an operation: its name in gk and the runtime, its operator in gk and C if it has one, its number
// of operands, the families that it takes, those on which it can fault, and flags.
// clang-format off
#define IR_OPS(X)                                                                                            \
    X(ADD,            "add",            "+",  2, FAMILY_NUMBER,  FAMILY_INT,     OP_NAMED | OP_WRAPS)        \
    X(SUB,            "sub",            "-",  2, FAMILY_NUMBER,  FAMILY_INT,     OP_WRAPS)                   \
    X(MUL,            "mul",            "*",  2, FAMILY_NUMBER,  FAMILY_INT,     OP_NAMED | OP_WRAPS)        \
    X(DIV,            "div",            "/",  2, FAMILY_NUMBER,  FAMILY_INTEGER, 0)                          \
    X(REM,            "rem",            "%",  2, FAMILY_INTEGER, FAMILY_INTEGER, 0)                          \
    X(NEG,            "neg",            "-",  1, FAMILY_NUMBER,  FAMILY_INT,     OP_WRAPS)                   \
    X(SHL,            "shl",            "<<", 2, FAMILY_INTEGER, FAMILY_INTEGER, OP_SHIFT | OP_WRAPS)        \
    X(SHR,            "shr",            ">>", 2, FAMILY_INTEGER, FAMILY_INTEGER, OP_SHIFT)                   \
    X(BIT_AND,        "bit_and",        "&",  2, FAMILY_BITWISE, 0,              OP_NAMED)                   \
    X(BIT_OR,         "bit_or",         "|",  2, FAMILY_BITWISE, 0,              OP_NAMED)                   \
    X(BIT_XOR,        "bit_xor",        "^",  2, FAMILY_BITWISE, 0,              OP_NAMED)                   \
    X(BIT_NOT,        "bit_not",        "~",  1, FAMILY_INTEGER, 0,              0)                          \
    X(NOT,            "not",            "!",  1, FAMILY_BOOL,    0,              0)                          \
    X(EQ,             "equal",          "==", 2, FAMILY_VALUE,   0,              OP_GIVES_BOOL)              \
    X(NE,             "not_equal",      "!=", 2, FAMILY_VALUE,   0,              OP_GIVES_BOOL)              \
    X(LT,             "less",           "<",  2, FAMILY_NUMBER,  0,              OP_GIVES_BOOL)              \
    X(LE,             "less_equal",     "<=", 2, FAMILY_NUMBER,  0,              OP_GIVES_BOOL)              \
    X(GT,             "greater",        ">",  2, FAMILY_NUMBER,  0,              OP_GIVES_BOOL)              \
    X(GE,             "greater_equal",  ">=", 2, FAMILY_NUMBER,  0,              OP_GIVES_BOOL)              \
    X(MIN,            "min",            NULL, 2, FAMILY_NUMBER,  0,              OP_NAMED)                   \
    X(MAX,            "max",            NULL, 2, FAMILY_NUMBER,  0,              OP_NAMED)                   \
    X(MINIMUM,        "minimum",        NULL, 2, FAMILY_NUMBER,  0,              OP_NAMED)                   \
    X(MAXIMUM,        "maximum",        NULL, 2, FAMILY_NUMBER,  0,              OP_NAMED)                   \
    X(ABS,            "abs",            NULL, 1, FAMILY_NUMBER,  FAMILY_INT,     OP_NAMED)                   \
    X(CLAMP,          "clamp",          NULL, 3, FAMILY_NUMBER,  0,              OP_NAMED)                   \
    X(CEIL_DIV,       "ceil_div",       NULL, 2, FAMILY_INTEGER, FAMILY_INTEGER, OP_NAMED)                   \
    X(MUL_HIGH,       "mul_high",       NULL, 2, FAMILY_INTEGER, 0,              OP_NAMED)                   \
    X(REVERSE_BITS,   "reverse_bits",   NULL, 1, FAMILY_INTEGER, 0,              OP_NAMED)                   \
    X(POPCOUNT,       "popcount",       NULL, 1, FAMILY_INTEGER, 0,              OP_NAMED | OP_GIVES_INT)    \
    X(LEADING_ZEROS,  "leading_zeros",  NULL, 1, FAMILY_INTEGER, 0,              OP_NAMED | OP_GIVES_INT)    \
    X(TRAILING_ZEROS, "trailing_zeros", NULL, 1, FAMILY_INTEGER, 0,              OP_NAMED | OP_GIVES_INT)    \
    X(FMA,            "fma",            NULL, 3, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(SQRT,           "sqrt",           NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(RSQRT,          "rsqrt",          NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(EXP,            "exp",            NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(EXP2,           "exp2",           NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(LOG,            "log",            NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(LOG2,           "log2",           NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(POW,            "pow",            NULL, 2, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(SIN,            "sin",            NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(COS,            "cos",            NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(TAN,            "tan",            NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(TANH,           "tanh",           NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(ERF,            "erf",            NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(FLOOR,          "floor",          NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(CEIL,           "ceil",           NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(ROUND,          "round",          NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(FAST_EXP,       "fast_exp",       NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(FAST_LOG,       "fast_log",       NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(FAST_TANH,      "fast_tanh",      NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(FAST_DIV,       "fast_div",       NULL, 2, FAMILY_FLOAT,   0,              OP_NAMED)                   \
    X(IS_NAN,         "is_nan",         NULL, 1, FAMILY_FLOAT,   0,              OP_NAMED | OP_GIVES_BOOL)   \
    X(CONVERT,        "convert",        NULL, 1, FAMILY_VALUE,   0,              OP_CONVERTS)                \
    X(REINTERPRET,    "reinterpret",    NULL, 1, FAMILY_VALUE,   0,              OP_CONVERTS)

typedef enum {
#define X(id, name, symbol, arity, takes, faults, flags) OP_##id,
    IR_OPS(X)
#undef X
    OP_COUNT
} Op;
// clang-format on

enum { OP_MAX_ARITY = 3 };

typedef struct {
    const char *name, *symbol;
    unsigned arity;
    Family takes, faults;
    OpFlags flags;
} OpInfo;

extern const OpInfo ir_ops[OP_COUNT];

// Each returns OP_COUNT if there is none.
Op op_named(const char *name);
Op op_for_symbol(const char *symbol, unsigned arity);

// On a vector it works lane by lane, if it gives what it takes.
static inline bool op_takes(Op op, const Type *type) {
    return type_is(type_lane(type), ir_ops[op].takes) &&
           !(type->lane && ir_ops[op].flags & (OP_GIVES_BOOL | OP_GIVES_INT));
}

static inline bool op_is_comparison(Op op) {
    return op >= OP_EQ && op <= OP_GE;
}

// In these, `from` is the type of the first operand and `to` that of the result.
bool op_can_fault(Op op, const Type *from, const Type *to);
// Computes an operation on constants. Returns false if it would fault, or must be left to run time.
bool op_fold(Op op, const Type *from, const Type *to, const Constant *operands, Constant *result);
// Computes an integer operation with no wrapping. Returns false if it has no such result that fits a Wide.
bool op_fold_exact(Op op, const Wide *operands, Wide *result);

#endif
