/* The instructions of gpu_scalar.h in portable C, for the emulator and for launchers. */
#ifndef GK_CPU_SCALAR_H
#define GK_CPU_SCALAR_H

#include "types.h"

/* A launcher goes on computing after it has refused its arguments, so here no operation may be undefined. */
#define GK_PRECONDITION(condition) (condition)
typedef uint64_t gk_int_arithmetic;

#ifdef GK_EMULATOR
#define GK_LIBM(name) __builtin_##name
#else
#define GK_LIBM(name) name
#endif

GK_ANYWHERE uint32_t gk_popc_64(uint64_t a) {
    return (uint32_t)__builtin_popcountll(a);
}

GK_ANYWHERE uint32_t gk_clz_64(uint64_t a) {
    return a == 0 ? 64 : (uint32_t)__builtin_clzll(a);
}

GK_ANYWHERE uint64_t gk_brev_64(uint64_t a) {
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(a);
}

GK_ANYWHERE uint32_t gk_popc_32(uint32_t a) {
    return gk_popc_64(a);
}

GK_ANYWHERE uint32_t gk_clz_32(uint32_t a) {
    return gk_clz_64(a) - 32;
}

GK_ANYWHERE uint32_t gk_brev_32(uint32_t a) {
    return (uint32_t)(gk_brev_64(a) >> 32);
}

GK_ANYWHERE uint32_t gk_ones_unless_below(uint32_t a, uint32_t b) {
    return a < b ? 0 : UINT32_MAX;
}

/* cvt saturates. It turns NaN into 0 between 32-bit types, and otherwise into the top bit alone. */
#define GK_DEFINE_CVT(I, T, lowest, highest)                                                                 \
    GK_ANYWHERE gk_type_##I gk_cvt_##I##_##T(gk_type_##T a) {                                                \
        const gk_word_##I top_bit = (gk_word_##I)1 << (GK_BITS_##I - 1);                                     \
        if (gk_is_nan_##T(a)) return (gk_type_##I)(GK_BITS_##I + GK_BITS_##T == 64 ? 0 : top_bit);           \
        if (a <= (gk_type_##T)(lowest)) return lowest;                                                       \
        return a >= (gk_type_##T)(highest) ? (highest) : (gk_type_##I)a;                                     \
    }

/* As on a GPU, the extreme of two NaNs of f32 is one that need not be either. */
#define GK_EITHER_NAN(T, a) (sizeof(a) == 4 ? gk_from_bits_##T(INT32_MAX) : (a))

/* Equal operands differ at most in the sign of zero, which the bit operations settle. */
#define GK_DEFINE_FLOAT_INSTRUCTIONS(T, C, word)                                                             \
    GK_ANYWHERE C gk_min_##T(C a, C b) {                                                                     \
        if (a == b) return gk_from_bits_##T(gk_bits_##T(a) | gk_bits_##T(b));                                \
        if (gk_is_nan_##T(a) && gk_is_nan_##T(b)) return GK_EITHER_NAN(T, a);                                \
        return a < b || gk_is_nan_##T(b) ? a : b;                                                            \
    }                                                                                                        \
    GK_ANYWHERE C gk_max_##T(C a, C b) {                                                                     \
        if (a == b) return gk_from_bits_##T(gk_bits_##T(a) & gk_bits_##T(b));                                \
        if (gk_is_nan_##T(a) && gk_is_nan_##T(b)) return GK_EITHER_NAN(T, a);                                \
        return a > b || gk_is_nan_##T(b) ? a : b;                                                            \
    }                                                                                                        \
    GK_ANYWHERE C gk_add_unfused_##T(C a, C b) {                                                             \
        const volatile C rounded = a;                                                                        \
        return rounded + b;                                                                                  \
    }                                                                                                        \
    GK_ANYWHERE C gk_rsqrt_##T(C a) {                                                                        \
        return (C)(1 / GK_LIBM(sqrt)((double)a));                                                            \
    }                                                                                                        \
    GK_DEFINE_CVT(i32, T, INT32_MIN, INT32_MAX)                                                              \
    GK_DEFINE_CVT(u32, T, 0, UINT32_MAX)                                                                     \
    GK_DEFINE_CVT(i64, T, INT64_MIN, INT64_MAX)                                                              \
    GK_DEFINE_CVT(u64, T, 0, UINT64_MAX)
GK_EACH_FLOAT(GK_DEFINE_FLOAT_INSTRUCTIONS)

/* Volatile, since gcc 12 drops the rounding from a vectorised conversion to float and back. */
GK_ANYWHERE float gk_convert_f32_f64(double a) {
    const volatile float rounded = (float)a;
    return rounded;
}

#define GK_KEEPS_NAN_PAYLOAD(C) true

GK_ANYWHERE float gk_ex2(float a) {
    return GK_LIBM(exp2f)(a);
}

GK_ANYWHERE float gk_lg2(float a) {
    return GK_LIBM(log2f)(a);
}

GK_ANYWHERE float gk_fast_div_f32(float a, float b) {
    return a / b;
}

GK_ANYWHERE float gk_fast_tanh_f32(float a) {
    return GK_LIBM(tanhf)(a);
}

#endif
