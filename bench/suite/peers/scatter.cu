// Peers that add or maximise into the cells that keys name.
#include "common.cuh"

#include <cuda/atomic>

namespace {

struct AtomicAdd {
    static constexpr float IDENTITY = 0;
    static __device__ void update(float *cell, float value) {
        atomicAdd(cell, value);
    }
};

// Floats without a sign order as ints do, and those with one in the reverse of the unsigned order.
struct IntegerMax {
    static constexpr float IDENTITY = -INFINITY;
    static __device__ void update(float *cell, float value) {
        if (signbit(value)) {
            atomicMin(reinterpret_cast<unsigned *>(cell), __float_as_uint(value));
        } else {
            atomicMax(reinterpret_cast<int *>(cell), __float_as_int(value));
        }
    }
};

using library_cell = cuda::atomic_ref<float, cuda::thread_scope_device>;

struct LibraryAdd {
    static __device__ void update(float *cell, float value) {
        library_cell(*cell).fetch_add(value, cuda::memory_order_relaxed);
    }
};

struct LibraryMax {
    static __device__ void update(float *cell, float value) {
        library_cell(*cell).fetch_max(value, cuda::memory_order_relaxed);
    }
};

template <typename Kind>
__global__ void scatter(const int *__restrict__ keys, const float *__restrict__ values, float *out, int n) {
    GRID_STRIDE(i, n) Kind::update(&out[keys[i]], values[i]);
}

template <typename Kind> launch_outcome directly(const problem *task) {
    int n = task->size.rows;
    return launch(task, scatter<Kind>, stride_blocks_for(n), THREADS, input<int>(task), input(task, 1),
                  output(task), n);
}

template <typename Kind>
__global__ void scatter_in_shared(const int *__restrict__ keys, const float *__restrict__ values, float *out,
                                  int n, int cells) {
    extern __shared__ float local[];
    for (int i = threadIdx.x; i < cells; i += blockDim.x) local[i] = Kind::IDENTITY;
    __syncthreads();
    GRID_STRIDE(i, n) Kind::update(&local[keys[i]], values[i]);
    __syncthreads();
    for (int i = threadIdx.x; i < cells; i += blockDim.x) {
        if (local[i] != Kind::IDENTITY) Kind::update(&out[i], local[i]);
    }
}

template <typename Kind> launch_outcome through_shared(const problem *task) {
    constexpr int BLOCK = 1024;
    int n = task->size.rows, cells = task->size.cols;
    if (cells * sizeof(float) > 48 * 1024) return UNSUITED;
    return launch_with_shared(task, scatter_in_shared<Kind>, resident_blocks_for(n, BLOCK), BLOCK,
                              cells * sizeof(float), input<int>(task), input(task, 1), output(task), n,
                              cells);
}

__global__ void embedding_backward(const int *__restrict__ ids, const float *__restrict__ gradient,
                                   float *table, int width) {
    float *sums = table + ids[blockIdx.x] * width;
    for (int c = threadIdx.x; c < width; c += THREADS) atomicAdd(&sums[c], gradient[blockIdx.x * width + c]);
}

launch_outcome embedding_by_hand(const problem *task) {
    return launch(task, embedding_backward, task->size.rows, THREADS, input<int>(task), input(task, 1),
                  output(task), task->size.depth);
}

} // namespace

const contender scatter_peers[] = {
    {"scatter-add", "CUDA", directly<AtomicAdd>, CLEARED_FIRST},
    {"scatter-add", "CUDA, shared cells", through_shared<AtomicAdd>, CLEARED_FIRST},
    {"scatter-add", "libcu++", directly<LibraryAdd>, CLEARED_FIRST},
    {"scatter-max", "CUDA", directly<IntegerMax>, CLEARED_FIRST},
    {"scatter-max", "CUDA, shared cells", through_shared<IntegerMax>, CLEARED_FIRST},
    {"scatter-max", "libcu++", directly<LibraryMax>, CLEARED_FIRST},
    {"embedding backward", "CUDA", embedding_by_hand, CLEARED_FIRST},
    {},
};
