/* Floating-point operations, and conversions to integers. min, max and rsqrt are instructions. */
#ifndef GK_FLOATING_H
#define GK_FLOATING_H

#include "integer.h"

#define GK_DEFINE_LIBM(name, libm)                                                                           \
    GK_ANYWHERE float gk_##name##_f32(float a) {                                                             \
        return GK_LIBM(libm##f)(a);                                                                          \
    }                                                                                                        \
    GK_ANYWHERE double gk_##name##_f64(double a) {                                                           \
        return GK_LIBM(libm)(a);                                                                             \
    }
GK_DEFINE_LIBM(abs, fabs)
GK_DEFINE_LIBM(sqrt, sqrt)
GK_DEFINE_LIBM(exp, exp)
GK_DEFINE_LIBM(exp2, exp2)
GK_DEFINE_LIBM(log, log)
GK_DEFINE_LIBM(log2, log2)
GK_DEFINE_LIBM(sin, sin)
GK_DEFINE_LIBM(cos, cos)
GK_DEFINE_LIBM(tan, tan)
GK_DEFINE_LIBM(tanh, tanh)
GK_DEFINE_LIBM(erf, erf)
GK_DEFINE_LIBM(floor, floor)
GK_DEFINE_LIBM(ceil, ceil)
GK_DEFINE_LIBM(round, round)

#define GK_DEFINE_FLOAT_ARITHMETIC(T, C, suffix)                                                             \
    GK_ANYWHERE C gk_add_##T(C a, C b) {                                                                     \
        return a + b;                                                                                        \
    }                                                                                                        \
    GK_ANYWHERE C gk_sub_##T(C a, C b) {                                                                     \
        return a - b;                                                                                        \
    }                                                                                                        \
    GK_ANYWHERE C gk_mul_##T(C a, C b) {                                                                     \
        return a * b;                                                                                        \
    }                                                                                                        \
    GK_ANYWHERE C gk_div_##T(C a, C b) {                                                                     \
        return a / b;                                                                                        \
    }                                                                                                        \
    GK_ANYWHERE C gk_neg_##T(C a) {                                                                          \
        return -a;                                                                                           \
    }                                                                                                        \
    GK_ANYWHERE C gk_pow_##T(C a, C b) {                                                                     \
        return GK_LIBM(pow##suffix)(a, b);                                                                   \
    }                                                                                                        \
    GK_ANYWHERE C gk_fma_##T(C a, C b, C c) {                                                                \
        return GK_LIBM(fma##suffix)(a, b, c);                                                                \
    }                                                                                                        \
    GK_ANYWHERE C gk_clamp_##T(C a, C low, C high) {                                                         \
        return gk_min_##T(gk_max_##T(a, low), high);                                                         \
    }
GK_DEFINE_FLOAT_ARITHMETIC(f32, float, f)
GK_DEFINE_FLOAT_ARITHMETIC(f64, double, )

#define GK_DEFINE_NAN_PREFERRING(name, op, T, C)                                                             \
    GK_ANYWHERE C gk_##name##_##T(C a, C b) {                                                                \
        return gk_is_nan_##T(a) || gk_is_nan_##T(b) ? (C)GK_NAN : gk_##op##_##T(a, b);                       \
    }
#ifndef GK_NATIVE_MINIMUM_F32
GK_DEFINE_NAN_PREFERRING(minimum, min, f32, float)
GK_DEFINE_NAN_PREFERRING(maximum, max, f32, float)
#endif
GK_DEFINE_NAN_PREFERRING(minimum, min, f64, double)
GK_DEFINE_NAN_PREFERRING(maximum, max, f64, double)

/* Flipping all but the sign of a negative float gives integers in the floats' order, with NaNs at both ends.
 * Those at one end then wrap round to the other: a `side` of -1 puts all below the numbers, and 1 all above.
 */
#define GK_DEFINE_ORDER_KEY(T, word, nans)                                                                   \
    GK_ANYWHERE gk_word_##T gk_flip_negative_##T(gk_word_##T bits) {                                         \
        return bits ^ (gk_word_##T)((int##word##_t)bits >> ((word)-1) & INT##word##_MAX);                    \
    }                                                                                                        \
    GK_ANYWHERE int##word##_t gk_key_##T(gk_type_##T value, int side) {                                      \
        return (int##word##_t)(gk_flip_negative_##T(gk_bits_##T(value)) - (gk_word_##T)side * (nans));       \
    }                                                                                                        \
    GK_ANYWHERE gk_type_##T gk_from_key_##T(int##word##_t key, int side) {                                   \
        return gk_from_bits_##T(gk_flip_negative_##T((gk_word_##T)key + (gk_word_##T)side * (nans)));        \
    }
GK_DEFINE_ORDER_KEY(f32, 32, (UINT32_C(1) << 23) - 1)
GK_DEFINE_ORDER_KEY(f64, 64, (UINT64_C(1) << 52) - 1)

GK_ANYWHERE float gk_fast_exp_f32(float a) {
    const float log2_of_e = 1.44269504F;
    return gk_ex2(a * log2_of_e);
}

GK_ANYWHERE float gk_fast_log_f32(float a) {
    const float log_of_2 = 0.693147181F;
    return gk_lg2(a) * log_of_2;
}

#define gk_fast_exp_f64 gk_exp_f64
#define gk_fast_log_f64 gk_log_f64
#define gk_fast_tanh_f64 gk_tanh_f64
#define gk_fast_div_f64 gk_div_f64

/* Conversions truncate and saturate, and NaN gives 0, as the instruction does only between 32-bit types. */
#define GK_DEFINE_CONVERSION(I, instruction, T)                                                              \
    GK_ANYWHERE gk_type_##I gk_convert_##I##_##T(gk_type_##T a) {                                            \
        return GK_BITS_##I + GK_BITS_##T > 64 && gk_is_nan_##T(a) ? 0 : gk_cvt_##instruction##_##T(a);       \
    }
#define GK_DEFINE_NARROW_CONVERSION(I, lowest, highest, T)                                                   \
    GK_ANYWHERE gk_type_##I gk_convert_##I##_##T(gk_type_##T a) {                                            \
        return (gk_type_##I)gk_clamp_i32(gk_convert_i32_##T(a), lowest, highest);                            \
    }
#define GK_DEFINE_CONVERSIONS(T, C, word)                                                                    \
    GK_DEFINE_CONVERSION(i32, i32, T)                                                                        \
    GK_DEFINE_CONVERSION(u32, u32, T)                                                                        \
    GK_DEFINE_CONVERSION(i64, i64, T)                                                                        \
    GK_DEFINE_CONVERSION(u64, u64, T)                                                                        \
    GK_DEFINE_CONVERSION(int, i64, T)                                                                        \
    GK_DEFINE_NARROW_CONVERSION(i8, INT8_MIN, INT8_MAX, T)                                                   \
    GK_DEFINE_NARROW_CONVERSION(u8, 0, UINT8_MAX, T)                                                         \
    GK_DEFINE_NARROW_CONVERSION(i16, INT16_MIN, INT16_MAX, T)                                                \
    GK_DEFINE_NARROW_CONVERSION(u16, 0, UINT16_MAX, T)
GK_EACH_FLOAT(GK_DEFINE_CONVERSIONS)

#endif
