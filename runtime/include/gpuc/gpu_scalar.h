/* Scalar instructions in device code. cpu_scalar.h models each of them. */
#ifndef GK_GPU_SCALAR_H
#define GK_GPU_SCALAR_H

#include "types.h"

/* An unchecked operation takes its precondition on trust, and lets nvcc assume that `int` does not wrap. */
#define GK_PRECONDITION(condition) true
typedef int64_t gk_int_arithmetic;

/* Without the CUDA headers, as under `clang -nocudainc`, only the compiler's own maths exists. */
#ifdef CUDART_VERSION
#define GK_LIBM(name) name
#else
#define GK_LIBM(name) __builtin_##name
#endif

#define GK_DEFINE_UNARY_INSTRUCTION(name, Result, Operand, text, out, in)                                    \
    GK_ANYWHERE Result name(Operand a) {                                                                     \
        Result result;                                                                                       \
        asm(text " %0, %1;" : "=" out(result) : in(a));                                                      \
        return result;                                                                                       \
    }
#define GK_DEFINE_BINARY_INSTRUCTION(name, C, text, kind)                                                    \
    GK_ANYWHERE C name(C a, C b) {                                                                           \
        C result;                                                                                            \
        asm(text " %0, %1, %2;" : "=" kind(result) : kind(a), kind(b));                                      \
        return result;                                                                                       \
    }

GK_DEFINE_UNARY_INSTRUCTION(gk_popc_32, uint32_t, uint32_t, "popc.b32", "r", "r")
GK_DEFINE_UNARY_INSTRUCTION(gk_popc_64, uint32_t, uint64_t, "popc.b64", "r", "l")
GK_DEFINE_UNARY_INSTRUCTION(gk_clz_32, uint32_t, uint32_t, "clz.b32", "r", "r")
GK_DEFINE_UNARY_INSTRUCTION(gk_clz_64, uint32_t, uint64_t, "clz.b64", "r", "l")
GK_DEFINE_UNARY_INSTRUCTION(gk_brev_32, uint32_t, uint32_t, "brev.b32", "r", "r")
GK_DEFINE_UNARY_INSTRUCTION(gk_brev_64, uint64_t, uint64_t, "brev.b64", "l", "l")
GK_DEFINE_BINARY_INSTRUCTION(gk_ones_unless_below, uint32_t, "set.ge.u32.u32", "r")

#define GK_DEFINE_FLOAT_INSTRUCTIONS(T, C, kind)                                                             \
    GK_DEFINE_BINARY_INSTRUCTION(gk_min_##T, C, "min." #T, kind)                                             \
    GK_DEFINE_BINARY_INSTRUCTION(gk_max_##T, C, "max." #T, kind)                                             \
    GK_DEFINE_BINARY_INSTRUCTION(gk_add_unfused_##T, C, "add.rn." #T, kind)                                  \
    GK_DEFINE_UNARY_INSTRUCTION(gk_rsqrt_##T, C, C, "rsqrt.approx." #T, kind, kind)                          \
    GK_DEFINE_UNARY_INSTRUCTION(gk_cvt_i32_##T, int32_t, C, "cvt.rzi.s32." #T, "r", kind)                    \
    GK_DEFINE_UNARY_INSTRUCTION(gk_cvt_u32_##T, uint32_t, C, "cvt.rzi.u32." #T, "r", kind)                   \
    GK_DEFINE_UNARY_INSTRUCTION(gk_cvt_i64_##T, int64_t, C, "cvt.rzi.s64." #T, "l", kind)                    \
    GK_DEFINE_UNARY_INSTRUCTION(gk_cvt_u64_##T, uint64_t, C, "cvt.rzi.u64." #T, "l", kind)
GK_DEFINE_FLOAT_INSTRUCTIONS(f32, float, "f")
GK_DEFINE_FLOAT_INSTRUCTIONS(f64, double, "d")

GK_ANYWHERE float gk_convert_f32_f64(double a) {
    return (float)a;
}

/* f32 instructions give one NaN whatever their operands; f64 ones pass on an operand's payload. */
#define GK_KEEPS_NAN_PAYLOAD(C) (sizeof(C) == 8)

#ifdef GK_HAS_NAN_MIN_MAX
#define GK_NATIVE_MINIMUM_F32 1
GK_DEFINE_BINARY_INSTRUCTION(gk_minimum_f32, float, "min.NaN.f32", "f")
GK_DEFINE_BINARY_INSTRUCTION(gk_maximum_f32, float, "max.NaN.f32", "f")
#endif

GK_DEFINE_UNARY_INSTRUCTION(gk_ex2, float, float, "ex2.approx.f32", "f", "f")
GK_DEFINE_UNARY_INSTRUCTION(gk_lg2, float, float, "lg2.approx.f32", "f", "f")
GK_DEFINE_BINARY_INSTRUCTION(gk_fast_div_f32, float, "div.approx.f32", "f")

#ifdef GK_HAS_FAST_TANH
GK_DEFINE_UNARY_INSTRUCTION(gk_fast_tanh_f32, float, float, "tanh.approx.f32", "f", "f")
#else
GK_ANYWHERE float gk_fast_tanh_f32(float a) {
    return GK_LIBM(tanhf)(a);
}
#endif

#endif
