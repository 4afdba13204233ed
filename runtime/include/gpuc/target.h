/* Which target this is, which instructions it has, and how functions and loops are marked on it. */
#ifndef GK_TARGET_H
#define GK_TARGET_H

#include "host.h"

#if !defined(__CUDACC__) && !defined(__CUDA__) && !defined(GK_EMULATOR)
#define GK_EMULATOR 1
#endif

/* The emulator, and the pass of nvcc that compiles launchers, count as sm_90. */
#ifdef __CUDA_ARCH__
#define GK_ARCH __CUDA_ARCH__
#else
#define GK_ARCH 900
#endif

#if GK_ARCH < 600
#error "gpuc needs sm_60 or later"
#endif

#if GK_ARCH >= 700 && !defined(GK_FORCE_LEGACY_ATOMICS) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_ORDERED_ATOMICS 1
#endif
#if GK_ARCH >= 700 && !defined(GK_FORCE_SHUFFLE_MATCH) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_MATCH 1
#endif
#if GK_ARCH >= 700 && !defined(GK_FORCE_CLOCK_SLEEP) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_NANOSLEEP 1
#endif
#if GK_ARCH >= 750 && !defined(GK_FORCE_EXACT_TANH) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_FAST_TANH 1
#endif
#if GK_ARCH >= 800 && !defined(GK_FORCE_SHUFFLE_REDUCE) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_REDUX 1
#endif
#if GK_ARCH >= 800 && !defined(GK_FORCE_SELECT_NAN) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_NAN_MIN_MAX 1
#endif

#if GK_ARCH >= 800 && !defined(GK_FORCE_SOFTWARE_HALVES) && !defined(GK_FORCE_FALLBACKS)
#define GK_HAS_BF16 1
#endif

#define GK_PRAGMA(text) _Pragma(#text)
#define GK_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define GK_RESTRICT __restrict__
#define GK_KEEP_LOOP() __asm__ __volatile__("")

#ifdef __CUDA_ARCH__
#define GK_UNROLL GK_PRAGMA(unroll)
#define GK_UNROLL_BY(count) GK_PRAGMA(unroll count)
#else
#define GK_UNROLL
#define GK_UNROLL_BY(count)
#endif

/* GK_FUNCTION runs in kernels; GK_ANYWHERE runs in launchers too. */
#ifdef GK_EMULATOR

#define GK_FUNCTION static inline __attribute__((unused))
#define GK_ANYWHERE GK_FUNCTION
#define GK_TABLE static const
#define GK_KERNEL(threads) static
#define GK_KERNEL_RESIDENT(threads, blocks) static
#define GK_ENTRY(kernel, thunk) ((void (*)(void))(thunk))

#else

#define GK_FUNCTION static __inline__ __attribute__((device, always_inline))
#define GK_ANYWHERE static __inline__ __attribute__((host, device, always_inline))
#define GK_TABLE static __attribute__((device)) const
#define GK_KERNEL(threads) static __attribute__((global)) __attribute__((launch_bounds(threads)))
#define GK_KERNEL_RESIDENT(threads, blocks)                                                                  \
    static __attribute__((global))                                                                           \
    __attribute__((launch_bounds(threads, GK_BLOCKS_THAT_FIT(threads, blocks))))
#define GK_ENTRY(kernel, thunk) ((void (*)(void))(kernel))

/* What one multiprocessor holds. ptxas warns of launch bounds that ask for more. */
#if GK_ARCH == 750
#define GK_SM_WARPS 32
#define GK_SM_BLOCKS 16
#elif GK_ARCH <= 800 || GK_ARCH == 900 || GK_ARCH == 1000 || GK_ARCH == 1030
#define GK_SM_WARPS 64
#define GK_SM_BLOCKS 32
#elif GK_ARCH < 890
#define GK_SM_WARPS 48
#define GK_SM_BLOCKS 16
#else
#define GK_SM_WARPS 48
#define GK_SM_BLOCKS 24
#endif

#define GK_LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GK_BLOCKS_THAT_FIT(threads, blocks)                                                                  \
    GK_LESSER(GK_LESSER(blocks, GK_SM_BLOCKS), GK_SM_WARPS / (((threads) + 31) / 32))

#endif

#endif
