/* Integer and bool operations. Fixed widths wrap; `int` assumes that the check in checked.h would pass. */
#ifndef GK_INTEGER_H
#define GK_INTEGER_H

#ifdef __CUDA_ARCH__
#include "gpu_scalar.h"
#else
#include "cpu_scalar.h"
#endif

/* `Ring` is the type in which the operation is done: unsigned and no narrower than C's int, if it wraps. */
#define GK_DEFINE_RING(T, C, Ring)                                                                           \
    GK_ANYWHERE C gk_add_##T(C a, C b) {                                                                     \
        return (C)((Ring)a + (Ring)b);                                                                       \
    }                                                                                                        \
    GK_ANYWHERE C gk_sub_##T(C a, C b) {                                                                     \
        return (C)((Ring)a - (Ring)b);                                                                       \
    }                                                                                                        \
    GK_ANYWHERE C gk_mul_##T(C a, C b) {                                                                     \
        return (C)((Ring)a * (Ring)b);                                                                       \
    }                                                                                                        \
    GK_ANYWHERE C gk_neg_##T(C a) {                                                                          \
        return (C)(0 - (Ring)a);                                                                             \
    }
#define GK_DEFINE_WRAPPING(T, C, word) GK_DEFINE_RING(T, C, gk_word_##T)
GK_EACH_FIXED_INTEGER(GK_DEFINE_WRAPPING)
GK_DEFINE_RING(int, int64_t, gk_int_arithmetic)

#define GK_DEFINE_ORDER(T, C, word)                                                                          \
    GK_ANYWHERE C gk_min_##T(C a, C b) {                                                                     \
        return a < b ? a : b;                                                                                \
    }                                                                                                        \
    GK_ANYWHERE C gk_max_##T(C a, C b) {                                                                     \
        return a > b ? a : b;                                                                                \
    }                                                                                                        \
    GK_ANYWHERE C gk_minimum_##T(C a, C b) {                                                                 \
        return gk_min_##T(a, b);                                                                             \
    }                                                                                                        \
    GK_ANYWHERE C gk_maximum_##T(C a, C b) {                                                                 \
        return gk_max_##T(a, b);                                                                             \
    }                                                                                                        \
    GK_ANYWHERE C gk_clamp_##T(C a, C low, C high) {                                                         \
        return gk_min_##T(gk_max_##T(a, low), high);                                                         \
    }                                                                                                        \
    GK_ANYWHERE C gk_abs_##T(C a) {                                                                          \
        return a < 0 ? gk_neg_##T(a) : a;                                                                    \
    }
GK_EACH_INTEGER(GK_DEFINE_ORDER)

/* C leaves the lowest value over -1 undefined, so that divisor never reaches its operators. */
#define GK_DEFINE_DIVISION(T, C, word)                                                                       \
    GK_ANYWHERE C gk_div_##T(C a, C b) {                                                                     \
        if (!GK_PRECONDITION(b != 0)) return 0;                                                              \
        return GK_IS_SIGNED(C) && b == (C)-1 ? gk_neg_##T(a) : (C)(a / b);                                   \
    }                                                                                                        \
    GK_ANYWHERE C gk_rem_##T(C a, C b) {                                                                     \
        if (!GK_PRECONDITION(b != 0)) return 0;                                                              \
        return GK_IS_SIGNED(C) && b == (C)-1 ? (C)0 : (C)(a % b);                                            \
    }                                                                                                        \
    GK_ANYWHERE C gk_ceil_div_##T(C a, C b) {                                                                \
        const C rest = gk_rem_##T(a, b);                                                                     \
        return (C)(gk_div_##T(a, b) + (b > 0 ? rest > 0 : rest < 0));                                        \
    }
GK_EACH_INTEGER(GK_DEFINE_DIVISION)

#define GK_DEFINE_LOGIC(T, C, word)                                                                          \
    GK_ANYWHERE C gk_bit_and_##T(C a, C b) {                                                                 \
        return (C)(a & b);                                                                                   \
    }                                                                                                        \
    GK_ANYWHERE C gk_bit_or_##T(C a, C b) {                                                                  \
        return (C)(a | b);                                                                                   \
    }                                                                                                        \
    GK_ANYWHERE C gk_bit_xor_##T(C a, C b) {                                                                 \
        return (C)(a ^ b);                                                                                   \
    }
GK_EACH_INTEGER(GK_DEFINE_LOGIC)
GK_DEFINE_LOGIC(bool, bool, 32)

/* Twice a word's bits. The low half of a product is the same for either sign, but extension is not. */
typedef uint64_t gk_product_32;
typedef gk_uint128 gk_product_64;

/* A narrow value is moved to the top of its word, which drops the bits that sign extension added. */
#define GK_DEFINE_BIT_OPERATIONS(T, C, word)                                                                 \
    GK_ANYWHERE gk_word_##T gk_top_aligned_##T(C a) {                                                        \
        return gk_bits_##T(a) << ((word)-GK_BITS_##T);                                                       \
    }                                                                                                        \
    GK_ANYWHERE bool gk_is_shift_count_##T(int64_t count) {                                                  \
        return (uint64_t)count < GK_BITS_##T;                                                                \
    }                                                                                                        \
    GK_ANYWHERE C gk_shl_##T(C a, int64_t count) {                                                           \
        return GK_PRECONDITION(gk_is_shift_count_##T(count)) ? (C)(gk_bits_##T(a) << count) : (C)0;          \
    }                                                                                                        \
    GK_ANYWHERE C gk_shr_##T(C a, int64_t count) {                                                           \
        return GK_PRECONDITION(gk_is_shift_count_##T(count)) ? (C)(a >> count) : (C)0;                       \
    }                                                                                                        \
    GK_ANYWHERE C gk_mul_high_##T(C a, C b) {                                                                \
        return (C)((gk_product_##word)a * (gk_product_##word)b >> GK_BITS_##T);                              \
    }                                                                                                        \
    GK_ANYWHERE C gk_bit_not_##T(C a) {                                                                      \
        return (C)~a;                                                                                        \
    }                                                                                                        \
    GK_ANYWHERE C gk_reverse_bits_##T(C a) {                                                                 \
        return (C)gk_brev_##word(gk_top_aligned_##T(a));                                                     \
    }                                                                                                        \
    GK_ANYWHERE int64_t gk_popcount_##T(C a) {                                                               \
        return gk_popc_##word(gk_top_aligned_##T(a));                                                        \
    }                                                                                                        \
    GK_ANYWHERE int64_t gk_leading_zeros_##T(C a) {                                                          \
        const uint32_t zeros = gk_clz_##word(gk_top_aligned_##T(a));                                         \
        return GK_BITS_##T < (word) ? gk_min_u32(zeros, GK_BITS_##T) : zeros;                                \
    }                                                                                                        \
    GK_ANYWHERE int64_t gk_trailing_zeros_##T(C a) {                                                         \
        return gk_leading_zeros_##T(gk_reverse_bits_##T(a));                                                 \
    }
GK_EACH_INTEGER(GK_DEFINE_BIT_OPERATIONS)

/* The counter that follows `index` in a loop, or `end` after the last. Needs index < end and step > 0. */
GK_ANYWHERE int64_t gk_next(int64_t index, int64_t step, int64_t end) {
    return (uint64_t)end - (uint64_t)index > (uint64_t)step ? gk_add_int(index, step) : end;
}

#endif
