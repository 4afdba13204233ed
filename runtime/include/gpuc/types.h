/* The scalar types by their suffixes, and their conversion to and from the words that instructions move. */
#ifndef GK_TYPES_H
#define GK_TYPES_H

#include "target.h"

__extension__ typedef __int128 gk_int128;
__extension__ typedef unsigned __int128 gk_uint128;

/* Rows are X(suffix, C type, bits in a register). In C `bool` is a macro, so a macro that may be given
 * that suffix must paste it at once, and not hand it to another macro. */
#define GK_EACH_FIXED_INTEGER(X)                                                                             \
    X(i8, int8_t, 32)                                                                                        \
    X(i16, int16_t, 32)                                                                                      \
    X(i32, int32_t, 32)                                                                                      \
    X(i64, int64_t, 64)                                                                                      \
    X(u8, uint8_t, 32)                                                                                       \
    X(u16, uint16_t, 32)                                                                                     \
    X(u32, uint32_t, 32)                                                                                     \
    X(u64, uint64_t, 64)
#define GK_EACH_INTEGER(X) X(int, int64_t, 64) GK_EACH_FIXED_INTEGER(X)
#define GK_EACH_FLOAT(X) X(f32, float, 32) X(f64, double, 64)
#define GK_EACH_SCALAR(X) GK_EACH_INTEGER(X) GK_EACH_FLOAT(X) X(bool, bool, 32)

/* Bits in memory, as tokens that select an instruction. */
#define GK_BITS_bool 8
#define GK_BITS_i8 8
#define GK_BITS_u8 8
#define GK_BITS_i16 16
#define GK_BITS_u16 16
#define GK_BITS_f16 16
#define GK_BITS_bf16 16
#define GK_BITS_i32 32
#define GK_BITS_u32 32
#define GK_BITS_f32 32
#define GK_BITS_int 64
#define GK_BITS_i64 64
#define GK_BITS_u64 64
#define GK_BITS_f64 64

/* Calls a macro with its arguments expanded, so that it can paste the number of bits. */
#define GK_CALL(macro, ...) macro(__VA_ARGS__)

#define GK_IS_SIGNED(C) ((C)-1 < (C)1)

#define GK_DEFINE_TYPE(T, C, word)                                                                           \
    typedef C gk_type_##T;                                                                                   \
    typedef uint##word##_t gk_word_##T;
GK_EACH_SCALAR(GK_DEFINE_TYPE)

#define GK_DEFINE_INTEGER_BITS(T, C, word)                                                                   \
    GK_ANYWHERE gk_word_##T gk_bits_##T(C value) {                                                           \
        return (gk_word_##T)value;                                                                           \
    }                                                                                                        \
    GK_ANYWHERE C gk_from_bits_##T(gk_word_##T bits) {                                                       \
        return (C)bits;                                                                                      \
    }
GK_EACH_INTEGER(GK_DEFINE_INTEGER_BITS)
GK_DEFINE_INTEGER_BITS(bool, bool, 32)

#define GK_DEFINE_FLOAT_BITS(T, C, word)                                                                     \
    GK_ANYWHERE gk_word_##T gk_bits_##T(C value) {                                                           \
        gk_word_##T bits;                                                                                    \
        __builtin_memcpy(&bits, &value, sizeof bits);                                                        \
        return bits;                                                                                         \
    }                                                                                                        \
    GK_ANYWHERE C gk_from_bits_##T(gk_word_##T bits) {                                                       \
        C value;                                                                                             \
        __builtin_memcpy(&value, &bits, sizeof value);                                                       \
        return value;                                                                                        \
    }                                                                                                        \
    GK_ANYWHERE bool gk_is_nan_##T(C value) {                                                                \
        return value != value;                                                                               \
    }
GK_EACH_FLOAT(GK_DEFINE_FLOAT_BITS)

GK_ANYWHERE uint32_t gk_high_half(uint64_t word) {
    return (uint32_t)(word >> 32);
}

GK_ANYWHERE uint64_t gk_join(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* A caller's buffer may hold any byte where a bool is expected. */
GK_ANYWHERE bool gk_load_bool(const bool *cell) {
    return *(const unsigned char *)cell != 0;
}

#endif
