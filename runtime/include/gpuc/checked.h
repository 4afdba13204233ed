/* Run-time checks. In a kernel a failed one never returns. In a launcher it refuses the launch, and the
 * operation gives a value that is safe to go on with. */
#ifndef GK_CHECKED_H
#define GK_CHECKED_H

#include "floating.h"
#include "launch.h"

#ifdef GK_EMULATOR
#include "cpu_thread.h"
#else
#include "gpu_fault.h"
#endif

/* The format and what follows it are as for gk_report_begin. */
#define GK_CHECK(holds, at, ...)                                                                             \
    do {                                                                                                     \
        if (GK_UNLIKELY(!(holds))) gk_fail(at, __VA_ARGS__);                                                 \
    } while (0)

#define GK_MAX_TAKE (INT64_C(1) << 31)
#define GK_MAX_TOTAL (INT64_C(1) << 62)

#define GK_DEFINE_CHECKED_INDEX(name, bits)                                                                  \
    GK_ANYWHERE int##bits##_t name(int##bits##_t index, int##bits##_t extent, const char *array,             \
                                   gk_site at) {                                                             \
        GK_CHECK((uint##bits##_t)index < (uint##bits##_t)extent, at,                                         \
                 "index %0 is out of bounds for %N, whose extent is %1", array, index, extent, 0);           \
        return index;                                                                                        \
    }
GK_DEFINE_CHECKED_INDEX(gk_checked_index, 64)
GK_DEFINE_CHECKED_INDEX(gk_checked_index_32, 32)

GK_ANYWHERE int64_t gk_checked_range(int64_t low, int64_t high, int64_t extent, const char *name,
                                     gk_site at) {
    GK_CHECK((uint64_t)low <= (uint64_t)high && (uint64_t)high <= (uint64_t)extent, at,
             "range %0..%1 is out of bounds for `%A`, whose extent is %2", name, low, high, extent);
    return low;
}

GK_ANYWHERE int64_t gk_checked_step(int64_t step, gk_site at) {
    GK_CHECK(step > 0, at, "step %0 is not positive", "", step, 0, 0);
    return step;
}

GK_ANYWHERE int64_t gk_checked_extent(int64_t actual, int64_t wanted, const char *name, gk_site at) {
    GK_CHECK(actual == wanted, at, "`%A` has extent %0 where %1 is needed", name, actual, wanted, 0);
    return actual;
}

GK_ANYWHERE bool gk_checked_assert(bool holds, const char *text, gk_site at) {
    GK_CHECK(holds, at, "assertion `%A` failed", text, 0, 0, 0);
    return holds;
}

GK_ANYWHERE int64_t gk_checked_total(uint64_t total, gk_site at) {
    GK_CHECK(total <= (uint64_t)GK_MAX_TOTAL, at, "the counter's total %u is beyond 2^62", "", (int64_t)total,
             0, 0);
    return (int64_t)total;
}

GK_ANYWHERE int64_t gk_checked_add_int(int64_t a, int64_t b, gk_site at) {
    const int64_t sum = gk_add_i64(a, b);
    GK_CHECK(((a ^ sum) & (b ^ sum)) >= 0, at, "%0 + %1 overflows `int`", "", a, b, 0);
    return gk_add_int(a, b);
}

GK_ANYWHERE int64_t gk_checked_sub_int(int64_t a, int64_t b, gk_site at) {
    const int64_t difference = gk_sub_i64(a, b);
    GK_CHECK(((a ^ b) & (a ^ difference)) >= 0, at, "%0 - %1 overflows `int`", "", a, b, 0);
    return gk_sub_int(a, b);
}

GK_ANYWHERE int64_t gk_checked_mul_int(int64_t a, int64_t b, gk_site at) {
    const gk_int128 product = (gk_int128)a * b;
    GK_CHECK(product == (int64_t)product, at, "%0 * %1 overflows `int`", "", a, b, 0);
    return gk_mul_int(a, b);
}

GK_ANYWHERE int64_t gk_checked_neg_int(int64_t a, gk_site at) {
    GK_CHECK(a != INT64_MIN, at, "-(%0) overflows `int`", "", a, 0, 0);
    return gk_neg_int(a);
}

GK_ANYWHERE int64_t gk_checked_abs_int(int64_t a, gk_site at) {
    GK_CHECK(a != INT64_MIN, at, "abs(%0) overflows `int`", "", a, 0, 0);
    return gk_abs_int(a);
}

/* `wraps` is false for `int`, which alone can overflow in a quotient or a left shift. */
#define GK_DEFINE_CHECKED(T, C, wraps)                                                                       \
    GK_ANYWHERE void gk_check_divisor_##T(C a, C b, gk_site at) {                                            \
        GK_CHECK(b != 0, at, GK_IS_SIGNED(C) ? "division of %0 by zero" : "division of %u by zero", "",      \
                 (int64_t)a, 0, 0);                                                                          \
    }                                                                                                        \
    GK_ANYWHERE void gk_check_quotient_##T(C a, C b, gk_site at) {                                           \
        gk_check_divisor_##T(a, b, at);                                                                      \
        GK_CHECK((wraps) || (int64_t)a != INT64_MIN || (int64_t)b != -1, at, "%0 / -1 overflows `int`", "",  \
                 INT64_MIN, 0, 0);                                                                           \
    }                                                                                                        \
    GK_ANYWHERE void gk_check_count_##T(int64_t count, gk_site at) {                                         \
        GK_CHECK(gk_is_shift_count_##T(count), at, "shift count %0 is outside the %1 bits of `%A`", #T,      \
                 count, GK_BITS_##T, 0);                                                                     \
    }                                                                                                        \
    GK_ANYWHERE C gk_checked_div_##T(C a, C b, gk_site at) {                                                 \
        gk_check_quotient_##T(a, b, at);                                                                     \
        return gk_div_##T(a, b);                                                                             \
    }                                                                                                        \
    GK_ANYWHERE C gk_checked_ceil_div_##T(C a, C b, gk_site at) {                                            \
        gk_check_quotient_##T(a, b, at);                                                                     \
        return gk_ceil_div_##T(a, b);                                                                        \
    }                                                                                                        \
    GK_ANYWHERE C gk_checked_rem_##T(C a, C b, gk_site at) {                                                 \
        gk_check_divisor_##T(a, b, at);                                                                      \
        return gk_rem_##T(a, b);                                                                             \
    }                                                                                                        \
    GK_ANYWHERE C gk_checked_shr_##T(C a, int64_t count, gk_site at) {                                       \
        gk_check_count_##T(count, at);                                                                       \
        return gk_shr_##T(a, count);                                                                         \
    }                                                                                                        \
    GK_ANYWHERE C gk_checked_shl_##T(C a, int64_t count, gk_site at) {                                       \
        gk_check_count_##T(count, at);                                                                       \
        const C shifted = gk_shl_##T(a, count);                                                              \
        GK_CHECK((wraps) || gk_shr_##T(shifted, count) == a, at, "%0 << %1 overflows `int`", "", (int64_t)a, \
                 count, 0);                                                                                  \
        return shifted;                                                                                      \
    }
#define GK_DEFINE_CHECKED_WRAPPING(T, C, word) GK_DEFINE_CHECKED(T, C, true)
GK_EACH_FIXED_INTEGER(GK_DEFINE_CHECKED_WRAPPING)
GK_DEFINE_CHECKED(int, int64_t, false)

GK_ANYWHERE int64_t gk_checked_convert_int_u64(uint64_t a, gk_site at) {
    GK_CHECK(a <= (uint64_t)INT64_MAX, at, "%u does not fit `int`", "", (int64_t)a, 0, 0);
    return (int64_t)a;
}

/* A float that does not fit is not finite, or is large: then it is shown to six digits. */
GK_ANYWHERE void gk_fail_conversion(double value, gk_site at) {
    const bool is_finite = gk_abs_f64(value) < (double)GK_INF;
    const char *name = gk_is_nan_f64(value) ? "nan" : value < 0 ? "-inf" : "inf";
    int exponent = 5;
    GK_UNROLL_BY(1)
    for (; is_finite && gk_abs_f64(value) >= 999999.5; exponent++) value *= 0.1;
    gk_fail(at, is_finite ? "%ee%1 does not fit `int`" : "%A does not fit `int`", name,
            gk_convert_i32_f64(value + (value < 0 ? -0.5 : 0.5)), exponent, 0);
}

#define GK_DEFINE_CHECKED_CONVERSION(T, C, word)                                                             \
    GK_ANYWHERE int64_t gk_checked_convert_int_##T(C a, gk_site at) {                                        \
        if (GK_UNLIKELY(!(a >= (C)INT64_MIN && a < -(C)INT64_MIN))) gk_fail_conversion(a, at);               \
        return gk_cvt_i64_##T(a);                                                                            \
    }
GK_EACH_FLOAT(GK_DEFINE_CHECKED_CONVERSION)

#endif
