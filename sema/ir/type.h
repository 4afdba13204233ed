// The types of values and of array elements, and constants of them.
#ifndef SEMA_IR_TYPE_H
#define SEMA_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

// One row a scalar type: its name in gk and in C, its size in bytes, and its family.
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
    X(F16, "f16", "gk_f16", 2, FAMILY_FLOAT)                                                                 \
    X(BF16, "bf16", "gk_bf16", 2, FAMILY_FLOAT)                                                              \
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
    FAMILY_VECTOR = 64,
    FAMILY_STRUCT = 128,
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

typedef struct Type Type;

// A struct's field, which may be an array. A vector has one, "v", which holds its lanes.
typedef struct {
    const char *name;
    const Type *type;
    uint32_t rank;
    const int64_t *extents;
    int count;        // of elements
    int offset;       // in bytes
    int first_scalar; // how many scalars come before it
} Field;

// Types are compared by address. Vectors and structs are the aggregates.
struct Type {
    const char *name, *c_name;
    const Type *lane; // of a vector
    const Field *fields;
    TypeId id; // TYPE_COUNT for an aggregate
    Family family;
    int bytes, alignment;
    int field_count, scalar_count;
    bool has_arrays; // a struct with an array in it, at any depth
};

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

// A bool is the integer 0 or 1; a u64 keeps its bits; any float is held exactly as a double.
typedef union {
    int64_t integer;
    double real;
} Constant;

static inline bool type_is(const Type *type, Family families) {
    return type->family & families;
}

static inline bool type_is_scalar(const Type *type) {
    return !type->fields;
}

static inline bool type_is_half(const Type *type) {
    return type == TYPE(F16) || type == TYPE(BF16);
}

// A vector's lane type; any other type itself.
static inline const Type *type_lane(const Type *type) {
    return type && type->lane ? type->lane : type;
}

// An aggregate's scalars are numbered in the order in which they lie in memory.
typedef struct {
    const Type *type;
    int offset; // in bytes
} Scalar;

// The field that holds an aggregate's scalar. Sets `element`, and makes `scalar` a number within that.
const Field *type_descend(const Type *type, int *scalar, int *element);
Scalar type_scalar(const Type *type, int scalar);
// Whether any of its scalars is of these families.
bool type_contains(const Type *type, Family families);

// A scalar or vector type.
const Type *type_named(const char *name);
// Null if there is none of that size.
const Type *type_unsigned(int bytes);
// The ends of an integer type or of bool.
Wide type_lowest(const Type *type);
Wide type_highest(const Type *type);
// For a float, the range of its bits.
Interval interval_of_type(const Type *type);
bool type_holds(const Type *type, Wide value);
// Whether every value of `from` is also a value of `to`; both are integers or bool.
bool type_includes(const Type *to, const Type *from);

// The nearest value of a float type, ties going to even.
double real_round(const Type *type, double real);
double real_of_integer(const Type *type, Wide value);
// Between the bits of a half and its value. A NaN keeps only its sign.
uint16_t half_bits(const Type *type, double real);
double half_value(const Type *type, uint16_t bits);

Wide constant_widen(const Type *type, Constant constant);
// Keeps the bits of `value` that the integer type has.
Constant constant_wrap(const Type *type, Wide value);

#endif
