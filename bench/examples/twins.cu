// Each example line for line in plain CUDA: 32-bit indices, __restrict__, no checks, and a grid that suits
// it.
#include "twins.h"

#include <algorithm>
#include <math.h>

namespace {

constexpr int THREADS = 256, WARPS = THREADS / 32;

struct Add {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
};

struct Max {
    __device__ float operator()(float a, float b) const {
        return fmaxf(a, b);
    }
};

// Every thread gets the result. Each operator has its own scratch, so that one barrier is enough.
template <typename Operator> __device__ float block_reduce(float value, Operator combine) {
    __shared__ float partial[WARPS];
    for (int mask = 16; mask > 0; mask /= 2) value = combine(value, __shfl_xor_sync(~0u, value, mask));
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    value = partial[0];
    for (int warp = 1; warp < WARPS; warp++) value = combine(value, partial[warp]);
    return value;
}

__global__ void saxpy(float a, const float *__restrict__ x, float *__restrict__ y, int n) {
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) y[i] += a * x[i];
}

__global__ void sum(const float *__restrict__ x, float *total, int n) {
    float partial = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) partial += x[i];
    partial = block_reduce(partial, Add());
    if (threadIdx.x == 0) atomicAdd(total, partial);
}

__global__ void histogram(const uint8_t *__restrict__ pixels, unsigned *bins, int n) {
    __shared__ unsigned counts[THREADS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        atomicAdd(&counts[pixels[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

__global__ void softmax(const float *__restrict__ x, float *__restrict__ out, int cols) {
    int row = blockIdx.x;
    float top = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += THREADS) top = fmaxf(top, x[row * cols + c]);
    top = block_reduce(top, Max());

    float total = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) total += expf(x[row * cols + c] - top);
    total = block_reduce(total, Add());

    for (int c = threadIdx.x; c < cols; c += THREADS)
        out[row * cols + c] = expf(x[row * cols + c] - top) / total;
}

template <int TILE, int BAND>
__global__ void transpose(const float *__restrict__ x, float *__restrict__ out, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, i = threadIdx.x;
#pragma unroll
    for (int band = 0; band < TILE; band += BAND) {
        int j = band + threadIdx.y;
        if (top + j < rows && left + i < cols) tile[j][i] = x[(top + j) * cols + left + i];
    }
    __syncthreads();
#pragma unroll
    for (int band = 0; band < TILE; band += BAND) {
        int j = band + threadIdx.y;
        if (left + j < cols && top + i < rows) out[(left + j) * rows + top + i] = tile[i][j];
    }
}

template <int TILE>
__global__ void matmul(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ out,
                       int rows, int depth, int cols) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int y = threadIdx.y, x = threadIdx.x;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float total = 0;
    for (int start = 0; start < depth; start += TILE) {
        a_tile[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
        b_tile[y][x] = start + y < depth && col < cols ? b[(start + y) * cols + col] : 0;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++) total += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < rows && col < cols) out[row * cols + col] = total;
}

int blocks_for(int64_t items, int per_block) {
    return (items + per_block - 1) / per_block;
}

// For kernels that end in an atomic a block: no more blocks than the card runs at once.
int resident_blocks_for(int64_t items) {
    static const int resident = [] {
        cudaDeviceProp card;
        cudaGetDeviceProperties(&card, 0);
        return card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / THREADS);
    }();
    return std::min(blocks_for(items, THREADS), resident);
}

dim3 tiles_for(problem_size size, int tile) {
    return dim3(blocks_for(size.cols, tile), blocks_for(size.rows, tile));
}

const float *floats(const void *input) {
    return static_cast<const float *>(input);
}

float *float_output(const problem *task) {
    return static_cast<float *>(task->output);
}

gk_status launch_status() {
    return cudaGetLastError() == cudaSuccess ? GK_OK : GK_BAD_ARGUMENT;
}

} // namespace

gk_status saxpy_twin(const problem *task) {
    int n = task->size.rows;
    saxpy<<<blocks_for(n, THREADS), THREADS>>>(SAXPY_FACTOR, floats(task->input), float_output(task), n);
    return launch_status();
}

gk_status sum_twin(const problem *task) {
    int n = task->size.rows;
    sum<<<resident_blocks_for(n), THREADS>>>(floats(task->input), float_output(task), n);
    return launch_status();
}

gk_status histogram_twin(const problem *task) {
    int n = task->size.rows;
    histogram<<<resident_blocks_for(n), THREADS>>>(static_cast<const uint8_t *>(task->input),
                                                   static_cast<unsigned *>(task->output), n);
    return launch_status();
}

gk_status softmax_twin(const problem *task) {
    softmax<<<task->size.rows, THREADS>>>(floats(task->input), float_output(task), task->size.cols);
    return launch_status();
}

gk_status transpose_twin(const problem *task) {
    problem_size size = task->size;
    transpose<32, 8>
        <<<tiles_for(size, 32), dim3(32, 8)>>>(floats(task->input), float_output(task), size.rows, size.cols);
    return launch_status();
}

gk_status matmul_twin(const problem *task) {
    problem_size size = task->size;
    matmul<16><<<tiles_for(size, 16), dim3(16, 16)>>>(floats(task->input), floats(task->second_input),
                                                      float_output(task), size.rows, size.depth, size.cols);
    return launch_status();
}
