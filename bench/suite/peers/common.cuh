// What the peers and twins share: launch arithmetic, and reductions by shuffles.
#ifndef BENCH_SUITE_PEERS_COMMON_CUH
#define BENCH_SUITE_PEERS_COMMON_CUH

#include "peers.h"

#include <algorithm>
#include <math.h>

constexpr int THREADS = 256, WARPS = THREADS / 32;

#define GRID_STRIDE(i, count)                                                                                \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += gridDim.x * blockDim.x)

struct Add {
    template <typename T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};

struct Max {
    __device__ float operator()(float a, float b) const {
        return fmaxf(a, b);
    }
};

// Every lane gets its tile's result.
template <int SIZE = 32, typename T, typename Operator>
__device__ T shuffle_reduce(T value, Operator combine, unsigned lanes = ~0u) {
#pragma unroll
    for (int mask = SIZE / 2; mask > 0; mask /= 2)
        value = combine(value, __shfl_xor_sync(lanes, value, mask));
    return value;
}

// Every thread gets the result. Each operator has its own scratch, so that one barrier is enough.
template <typename Operator> __device__ float block_reduce(float value, Operator combine) {
    __shared__ float partial[WARPS];
    value = shuffle_reduce(value, combine);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    value = partial[0];
    for (int warp = 1; warp < WARPS; warp++) value = combine(value, partial[warp]);
    return value;
}

inline int blocks_for(int64_t items, int per_block = THREADS) {
    return (items + per_block - 1) / per_block;
}

// For kernels with work to do once a block: no more blocks than the card runs at once.
inline int resident_blocks_for(int64_t items, int threads = THREADS) {
    static const cudaDeviceProp card = [] {
        cudaDeviceProp found;
        cudaGetDeviceProperties(&found, 0);
        return found;
    }();
    return std::min(blocks_for(items, threads),
                    card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / threads));
}

// For other grid-stride loops: enough rounds of blocks that the last one costs little.
inline int stride_blocks_for(int64_t items) {
    return std::min(blocks_for(items), 16 * resident_blocks_for(items));
}

inline dim3 tiles_for(extents size, int height, int width) {
    return dim3(blocks_for(size.cols, width), blocks_for(size.rows, height));
}

template <typename T = float> const T *input(const problem *task, int index = 0) {
    return static_cast<const T *>(task->in[index]);
}

template <typename T = float> T *output(const problem *task) {
    return static_cast<T *>(task->out);
}

inline launch_outcome outcome_of(cudaError_t error) {
    return error == cudaSuccess ? LAUNCHED : REFUSED;
}

template <typename... Parameters, typename... Arguments>
launch_outcome launch_with_shared(const problem *task, void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                  size_t shared_bytes, Arguments... arguments) {
    kernel<<<grid, block, shared_bytes, task->stream>>>(arguments...);
    return outcome_of(cudaGetLastError());
}

template <typename Kernel, typename... Arguments>
launch_outcome launch(const problem *task, Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
    return launch_with_shared(task, kernel, grid, block, 0, arguments...);
}

template <solver *FOR_F32, solver *FOR_BF16> launch_outcome by_type(const problem *task) {
    return task->type == BF16 ? FOR_BF16(task) : FOR_F32(task);
}

#endif
