// The types of values and of array elements, and constants of them.
#ifndef SEMA_IR_TYPE_H
#define SEMA_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

// One row a type: its name in gk and in C, its size in bytes, and its family.
#define IR_TYPES(X)                                                                                          \
    X(INT, "int", "int64_t", 8, FAMILY_INT)                                                                  \
    X(I8, "i8", "int8_t", 1, FAMILY_SIGNED)                                                                  \
    X(I16, "i16", "int16_t", 2, FAMILY_SIGNED)                                                               \
    X(I32, "i32", "int32_t", 4, FAMILY_SIGNED)                                                               \
    X(I64, "i64", "int64_t", 8, FAMILY_SIGNED)                                                               \
    X(U8, "u8", "uint8_t", 1, FAMILY_UNSIGNED)                                                               \
    X(U16, "u16", "uint16_t", 2, FAMILY_UNSIGNED)                                                            \
    X(U32, "u32", "uint32_t", 4, FAMILY_UNSIGNED)                                                            \
    X(U64, "u64", "uint64_t", 8, FAMILY_UNSIGNED)                                                            \
    X(F32, "f32", "float", 4, FAMILY_FLOAT)                                                                  \
    X(F64, "f64", "double", 8, FAMILY_FLOAT)                                                                 \
    X(BOOL, "bool", "bool", 1, FAMILY_BOOL)                                                                  \
    X(COUNTER, "Counter", "uint64_t", 8, FAMILY_COUNTER)

typedef enum {
    FAMILY_INT = 1,
    FAMILY_SIGNED = 2,
    FAMILY_UNSIGNED = 4,
    FAMILY_FLOAT = 8,
    FAMILY_BOOL = 16,
    FAMILY_COUNTER = 32,
    // Sets of families.
    FAMILY_FIXED = FAMILY_SIGNED | FAMILY_UNSIGNED,
    FAMILY_INTEGER = FAMILY_INT | FAMILY_FIXED,
    FAMILY_NUMBER = FAMILY_INTEGER | FAMILY_FLOAT,
    FAMILY_BITWISE = FAMILY_INTEGER | FAMILY_BOOL,
    FAMILY_VALUE = FAMILY_NUMBER | FAMILY_BOOL,
} Family;

typedef enum {
#define X(id, name, c_name, bytes, family) TYPE_ID_##id,
    IR_TYPES(X)
#undef X
        TYPE_COUNT
} TypeId;

// Types are compared by address.
typedef struct {
    TypeId id;
    const char *name, *c_name;
    int bytes;
    Family family;
} Type;

extern const Type ir_types[TYPE_COUNT];

#define TYPE(id) (&ir_types[TYPE_ID_##id])

// Holds any value of any integer type, and the sum of two.
__extension__ typedef __int128 Wide;

static inline Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}

static inline Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}

static inline Wide wide_gcd(Wide a, Wide b) {
    return b ? wide_gcd(b, a % b) : wide_max(a, -a);
}

typedef struct {
    Wide low, high; // both included
} Interval;

static inline Interval interval_hull(Interval a, Interval b) {
    return (Interval){wide_min(a.low, b.low), wide_max(a.high, b.high)};
}

// A bool is the integer 0 or 1; a u64 keeps its bits; an f32 is held exactly as a double.
typedef union {
    int64_t integer;
    double real;
} Constant;

static inline bool type_is(const Type *type, Family families) {
    return type->family & families;
}

const Type *type_named(const char *name);
const Type *type_unsigned(int bytes);
// The ends of an integer type or of bool.
Wide type_lowest(const Type *type);
Wide type_highest(const Type *type);
// For a float, the range of its bits.
Interval interval_of_type(const Type *type);
bool type_holds(const Type *type, Wide value);
// Whether every value of `from` is also a value of `to`; both are integers or bool.
bool type_includes(const Type *to, const Type *from);

Wide constant_widen(const Type *type, Constant constant);
// Keeps the bits of `value` that the integer type has.
Constant constant_wrap(const Type *type, Wide value);

#endif
