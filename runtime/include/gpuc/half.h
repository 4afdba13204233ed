/* f16 and bf16. Only a file that uses them includes this. An operation is done in f32 and rounded again,
 * which for + - * / and sqrt gives the correctly rounded result. */
#ifndef GK_HALF_H
#define GK_HALF_H

#include "atomic.h"
#include "tile.h"

#define GK_EACH_HALF(X) X(f16, gk_f16, 32) X(bf16, gk_bf16, 32)

enum { GK_HALF_SIGN = 0x8000, GK_HALF_NAN = 0x7fff };

#define GK_DEFINE_HALF_BITS(T, C, word)                                                                      \
    GK_DEFINE_TYPE(T, C, word)                                                                               \
    GK_ANYWHERE uint32_t gk_bits_##T(C value) {                                                              \
        return value.bits;                                                                                   \
    }                                                                                                        \
    GK_ANYWHERE C gk_from_bits_##T(uint32_t bits) {                                                          \
        const C value = {(uint16_t)bits};                                                                    \
        return value;                                                                                        \
    }
GK_EACH_HALF(GK_DEFINE_HALF_BITS)

/* Drops the lowest bits of a float's magnitude, rounding to nearest even. */
GK_ANYWHERE uint32_t gk_round_off(uint32_t bits, int dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

#ifdef __CUDA_ARCH__

GK_DEFINE_UNARY_INSTRUCTION(gk_narrow_f16, uint16_t, float, "cvt.rn.f16.f32", "h", "f")
GK_DEFINE_UNARY_INSTRUCTION(gk_widen_f16, float, uint16_t, "cvt.f32.f16", "f", "h")

#else

/* The sum of a subnormal half and 0.5 has that half in its lowest bits. */
GK_ANYWHERE uint16_t gk_narrow_f16(float a) {
    const uint32_t size = gk_bits_f32(a) & INT32_MAX, sign = gk_bits_f32(a) >> 16 & GK_HALF_SIGN;
    const float magnitude = gk_from_bits_f32(size);
    if (gk_is_nan_f32(a)) return GK_HALF_NAN;
    if (magnitude >= 65520) return (uint16_t)(sign | 0x7c00);
    if (magnitude < 0x1p-14F) return (uint16_t)(sign | (gk_bits_f32(magnitude + 0.5F) & 0x7ff));
    return (uint16_t)(sign | gk_round_off(size - ((127U - 15) << 23), 13));
}

GK_ANYWHERE float gk_widen_f16(uint16_t bits) {
    const uint32_t moved = (uint32_t)(bits & GK_HALF_SIGN) << 16 | (uint32_t)(bits & 0x7fff) << 13;
    return (bits & 0x7c00) == 0x7c00 ? gk_from_bits_f32(moved | 0x7f800000)
                                     : gk_from_bits_f32(moved) * 0x1p112F;
}

#endif

#if defined(__CUDA_ARCH__) && defined(GK_HAS_BF16)
GK_DEFINE_UNARY_INSTRUCTION(gk_narrow_bf16, uint16_t, float, "cvt.rn.bf16.f32", "h", "f")
#else
GK_ANYWHERE uint16_t gk_narrow_bf16(float a) {
    return (uint16_t)(gk_is_nan_f32(a) ? (uint32_t)GK_HALF_NAN : gk_round_off(gk_bits_f32(a), 16));
}
#endif

/* As a shift, the upper half of a word would take two instructions. */
GK_ANYWHERE float gk_widen_bf16(uint16_t bits) {
#ifdef __CUDA_ARCH__
    float wide;
    asm("mov.b32 %0, {0, %1};" : "=f"(wide) : "h"(bits));
    return wide;
#else
    return gk_from_bits_f32((uint32_t)bits << 16);
#endif
}

/* These round to odd: toward zero, and then the lowest bit is set if anything was lost. Rounding that result
 * to a half is the same as rounding the exact value. */
GK_ANYWHERE float gk_odd_f64(double a) {
    const float nearest = gk_convert_f32_f64(a);
    if (nearest == a || gk_is_nan_f64(a)) return nearest;
    return gk_from_bits_f32((gk_bits_f32(nearest) - (gk_abs_f64(nearest) > gk_abs_f64(a))) | 1);
}

GK_ANYWHERE float gk_odd_u64(uint64_t a) {
    const int dropped = a >> 24 ? 40 - (int)gk_clz_64(a) : 0;
    const uint64_t kept = a >> dropped;
    return (float)((kept | (kept << dropped != a)) << dropped);
}

GK_ANYWHERE float gk_odd_i64(int64_t a) {
    return a < 0 ? -gk_odd_u64(0 - (uint64_t)a) : gk_odd_u64((uint64_t)a);
}

/* The product of two halves is exact, and `lost` is exactly what the sum drops. */
GK_ANYWHERE float gk_odd_fma(double a, double b, double c) {
    const double product = a * b, sum = product + c, part = sum - product;
    const double lost = (product - (sum - part)) + (c - part);
    if (lost == 0 || gk_is_nan_f64(lost)) return gk_odd_f64(sum);
    return gk_odd_f64(gk_from_bits_f64((gk_bits_f64(sum) - ((lost > 0) != (sum > 0))) | 1));
}

#define GK_WIDE(T, a) gk_widen_##T((a).bits)
#define GK_DEFINE_TO_HALF(T, From, odd)                                                                      \
    GK_ANYWHERE gk_##T gk_convert_##T##_##From(gk_type_##From a) {                                           \
        return gk_from_bits_##T(gk_narrow_##T(odd(a)));                                                      \
    }
#define GK_DEFINE_HALF_UNARY(op, T)                                                                          \
    GK_ANYWHERE gk_##T gk_##op##_##T(gk_##T a) {                                                             \
        return gk_convert_##T##_f32(gk_##op##_f32(GK_WIDE(T, a)));                                           \
    }
#define GK_DEFINE_HALF_BINARY(op, T)                                                                         \
    GK_ANYWHERE gk_##T gk_##op##_##T(gk_##T a, gk_##T b) {                                                   \
        return gk_convert_##T##_f32(gk_##op##_f32(GK_WIDE(T, a), GK_WIDE(T, b)));                            \
    }
#define GK_DEFINE_HALF_COMPARISON(op, symbol, T)                                                             \
    GK_ANYWHERE bool gk_##op##_##T(gk_##T a, gk_##T b) {                                                     \
        return GK_WIDE(T, a) symbol GK_WIDE(T, b);                                                           \
    }

// clang-format off
#define GK_DEFINE_HALF(T, C, word)                                                                           \
    GK_ANYWHERE float gk_convert_f32_##T(C a) { return GK_WIDE(T, a); }                                      \
    GK_DEFINE_TO_HALF(T, f32, )                GK_DEFINE_TO_HALF(T, f64, gk_odd_f64)                         \
    GK_DEFINE_TO_HALF(T, i32, gk_odd_i64)      GK_DEFINE_TO_HALF(T, u32, gk_odd_u64)                         \
    GK_DEFINE_TO_HALF(T, i64, gk_odd_i64)      GK_DEFINE_TO_HALF(T, u64, gk_odd_u64)                         \
    GK_DEFINE_TO_HALF(T, int, gk_odd_i64)                                                                    \
    GK_DEFINE_HALF_UNARY(sqrt, T)              GK_DEFINE_HALF_UNARY(rsqrt, T)                                \
    GK_DEFINE_HALF_UNARY(exp, T)               GK_DEFINE_HALF_UNARY(exp2, T)                                 \
    GK_DEFINE_HALF_UNARY(log, T)               GK_DEFINE_HALF_UNARY(log2, T)                                 \
    GK_DEFINE_HALF_UNARY(sin, T)               GK_DEFINE_HALF_UNARY(cos, T)                                  \
    GK_DEFINE_HALF_UNARY(tan, T)               GK_DEFINE_HALF_UNARY(tanh, T)                                 \
    GK_DEFINE_HALF_UNARY(erf, T)               GK_DEFINE_HALF_UNARY(round, T)                                \
    GK_DEFINE_HALF_UNARY(floor, T)             GK_DEFINE_HALF_UNARY(ceil, T)                                 \
    GK_DEFINE_HALF_UNARY(fast_exp, T)          GK_DEFINE_HALF_UNARY(fast_log, T)                             \
    GK_DEFINE_HALF_UNARY(fast_tanh, T)         GK_DEFINE_HALF_BINARY(fast_div, T)                            \
    GK_DEFINE_HALF_BINARY(add, T)              GK_DEFINE_HALF_BINARY(sub, T)                                 \
    GK_DEFINE_HALF_BINARY(mul, T)              GK_DEFINE_HALF_BINARY(div, T)                                 \
    GK_DEFINE_HALF_BINARY(min, T)              GK_DEFINE_HALF_BINARY(max, T)                                 \
    GK_DEFINE_HALF_BINARY(minimum, T)          GK_DEFINE_HALF_BINARY(maximum, T)                             \
    GK_DEFINE_HALF_BINARY(pow, T)                                                                            \
    GK_DEFINE_HALF_COMPARISON(equal, ==, T)    GK_DEFINE_HALF_COMPARISON(not_equal, !=, T)                   \
    GK_DEFINE_HALF_COMPARISON(less, <, T)      GK_DEFINE_HALF_COMPARISON(less_equal, <=, T)                  \
    GK_DEFINE_HALF_COMPARISON(greater, >, T)   GK_DEFINE_HALF_COMPARISON(greater_equal, >=, T)               \
    GK_ANYWHERE bool gk_is_nan_##T(C a) { return gk_is_nan_f32(GK_WIDE(T, a)); }                             \
    GK_ANYWHERE C gk_neg_##T(C a) { return gk_from_bits_##T(a.bits ^ GK_HALF_SIGN); }                        \
    GK_ANYWHERE C gk_abs_##T(C a) { return gk_from_bits_##T(a.bits & ~GK_HALF_SIGN); }                       \
    GK_ANYWHERE C gk_clamp_##T(C a, C low, C high) { return gk_min_##T(gk_max_##T(a, low), high); }          \
    GK_DEFINE_SHUFFLES(T, C, word)
// clang-format on
GK_EACH_HALF(GK_DEFINE_HALF)

#if defined(__CUDA_ARCH__) && defined(GK_HAS_BF16)
#define GK_DEFINE_HALF_FMA(T, C, word)                                                                       \
    GK_ANYWHERE C gk_fma_##T(C a, C b, C c) {                                                                \
        asm("fma.rn." #T " %0, %1, %2, %0;" : "+h"(c.bits) : "h"(a.bits), "h"(b.bits));                      \
        return c;                                                                                            \
    }
#else
#define GK_DEFINE_HALF_FMA(T, C, word)                                                                       \
    GK_ANYWHERE C gk_fma_##T(C a, C b, C c) {                                                                \
        return gk_convert_##T##_f32(gk_odd_fma(GK_WIDE(T, a), GK_WIDE(T, b), GK_WIDE(T, c)));                \
    }
#endif
GK_EACH_HALF(GK_DEFINE_HALF_FMA)

#define GK_ATOMIC_ADD_HALF(name, T, space, order, scope)                                                     \
    GK_FUNCTION gk_##T name(gk_##T *cell, gk_##T value) {                                                    \
        uint16_t old;                                                                                        \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_RAW_ADD_##T(T, space, order, scope, cell, value, old);                                            \
        GK_FENCE_AFTER(order, scope);                                                                        \
        return gk_from_bits_##T(old);                                                                        \
    }

#ifdef GK_EMULATOR

GK_DEFINE_ATOMIC_ADDITION(f16, )
GK_DEFINE_ATOMIC_ADDITION(bf16, )
#define GK_RAW_ADD_f16(T, space, order, scope, cell, value, old)                                             \
    GK_RAW_UPDATE(16, T, add, "", space, order, scope, cell, (value).bits, old)
#define GK_RAW_ADD_bf16 GK_RAW_ADD_f16

#else

#define GK_ADD_NATIVELY(T, space, order, scope, cell, value, old)                                            \
    asm volatile("atom" GK_UPDATE_QUALIFIERS(order, scope) "." #space ".add.noftz." #T " %0, [%1], %2;"      \
                 : "=h"(old)                                                                                 \
                 : GK_ADDRESS_##space(cell), "h"((value).bits)                                               \
                 : "memory")

/* The swap is of the word around the cell, and puts the other half back as it was. */
#define GK_ADD_BY_SWAPPING(T, space, order, scope, cell, value, old)                                         \
    do {                                                                                                     \
        const uint32_t gk_skew = (uint32_t)(uintptr_t)(cell) % 4, gk_shift = gk_skew * 8;                    \
        uint32_t *const gk_word = (uint32_t *)((char *)(cell)-gk_skew);                                      \
        uint32_t gk_seen, gk_expected;                                                                       \
        GK_RAW_LOAD(32, space, relaxed, scope, gk_word, gk_seen);                                            \
        do {                                                                                                 \
            gk_expected = gk_seen;                                                                           \
            (old) = (uint16_t)(gk_seen >> gk_shift);                                                         \
            const uint32_t gk_change = (old) ^ gk_add_##T(gk_from_bits_##T(old), value).bits;                \
            GK_RAW_CAS(32, space, order, scope, gk_word, gk_expected, gk_expected ^ gk_change << gk_shift,   \
                       gk_seen);                                                                             \
        } while (gk_seen != gk_expected);                                                                    \
    } while (0)

#if defined(GK_HAS_ORDERED_ATOMICS) && !defined(GK_FORCE_SOFTWARE_HALVES)
#define GK_RAW_ADD_f16 GK_ADD_NATIVELY
#else
#define GK_RAW_ADD_f16 GK_ADD_BY_SWAPPING
#endif
#if GK_ARCH >= 900 && defined(GK_HAS_ORDERED_ATOMICS) && defined(GK_HAS_BF16)
#define GK_RAW_ADD_bf16 GK_ADD_NATIVELY
#else
#define GK_RAW_ADD_bf16 GK_ADD_BY_SWAPPING
#endif

#endif

#endif
