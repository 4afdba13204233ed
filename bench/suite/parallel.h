// Lets a file named *.device.c be CUDA in a GPU build and plain C on the emulator, so that data is made and
// checked where it lies, by code that gpuc had no part in.
#ifndef BENCH_SUITE_PARALLEL_H
#define BENCH_SUITE_PARALLEL_H

#include "suite.h"

#include <math.h>
#include <string.h>

#ifdef __CUDACC__

enum { WORKERS_A_BLOCK = 256, MAX_WORKERS = 1 << 19 };

#define KERNEL static __global__
#define HELPER static inline __device__
#define EACH(i, count)                                                                                       \
    for (int64_t i = blockIdx.x * WORKERS_A_BLOCK + threadIdx.x; i < (count);                                \
         i += gridDim.x * WORKERS_A_BLOCK)
#define RUN(kernel, workers, stream, ...)                                                                    \
    kernel<<<min((int64_t)(workers), (int64_t)MAX_WORKERS) / WORKERS_A_BLOCK + 1, WORKERS_A_BLOCK, 0,        \
             stream>>>(__VA_ARGS__)
#define ADD_TO(cell, amount) atomicAdd(&(cell), amount)
#define SWAP_IF(cell, old, next) atomicCAS(&(cell), old, next)

#else

#define KERNEL static
#define HELPER static inline
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here
#define EACH(i, count) for (int64_t i = 0; i < (count); i++)
#define RUN(kernel, workers, stream, ...) ((void)(workers), (void)gk_sync(stream), kernel(__VA_ARGS__))
#define ADD_TO(cell, amount) ((cell) += (amount))
#define SWAP_IF(cell, old, next) __sync_val_compare_and_swap(&(cell), old, next)

#endif

// The finaliser of SplitMix64.
HELPER unsigned long long mix_bits(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

HELPER double real_at(const void *array, element_type type, int64_t i) {
    if (type == F32) return ((const float *)array)[i];
    uint32_t bits = (uint32_t)((const uint16_t *)array)[i] << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

HELPER uint64_t whole_at(const void *array, element_type type, int64_t i) {
    if (type == U8) return ((const uint8_t *)array)[i];
    return type == U64 ? ((const uint64_t *)array)[i] : ((const uint32_t *)array)[i];
}

#endif
