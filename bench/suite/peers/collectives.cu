// Peers for the reductions in a warp or a tile.
#include "common.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/warp/warp_reduce.cuh>

namespace cg = cooperative_groups;

namespace {

// Floats are reduced by maximum and integers by sum. Each way gives the result at least to rank 0.
template <typename T> constexpr bool is_float = std::is_same_v<T, float>;

struct Shuffles {
    template <int SIZE, typename T> static __device__ T reduce(T value) {
        return shuffle_reduce<SIZE>(value, std::conditional_t<is_float<T>, Max, Add>());
    }
};

struct Groups {
    template <int SIZE, typename T> static __device__ T reduce(T value) {
        auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
        return cg::reduce(tile, value, std::conditional_t<is_float<T>, cg::greater<T>, cg::plus<T>>());
    }
};

struct Cub {
    template <int SIZE, typename T> static __device__ T reduce(T value) {
        using Reducer = cub::WarpReduce<T, SIZE>;
        __shared__ typename Reducer::TempStorage storage[THREADS / SIZE];
        Reducer reducer(storage[threadIdx.x / SIZE]);
        if constexpr (is_float<T>) {
            return reducer.Reduce(value, cuda::maximum<>());
        } else {
            return reducer.Sum(value);
        }
    }
};

// Whole warps go round the loop together, so that shuffles can name every lane.
template <typename Way, typename T, int SIZE>
__global__ void reduce_groups(const T *__restrict__ x, T *__restrict__ out, int n) {
    GRID_STRIDE(i, (n + 31) / 32 * 32) {
        T value = i < n ? x[i] : 0, total = 0;
#pragma unroll
        for (int round = 0; round < COLLECTIVE_ROUNDS; round++) {
            if constexpr (is_float<T>) {
                total += Way::template reduce<SIZE>(value * T(2 * round - COLLECTIVE_ROUNDS + 1));
            } else {
                total ^= Way::template reduce<SIZE>(value * T(2 * round + 1));
            }
        }
        if (i < n && threadIdx.x % SIZE == 0) out[i / SIZE] = total;
    }
}

template <typename Way, typename T, int SIZE> launch_outcome by(const problem *task) {
    int n = task->size.rows * SIZE;
    return launch(task, reduce_groups<Way, T, SIZE>, stride_blocks_for(n), THREADS, input<T>(task),
                  output<T>(task), n);
}

} // namespace

const contender collective_peers[] = {
    {"warp max", "CUDA", by<Shuffles, float, 32>, SELF_CONTAINED},
    {"warp max", "cooperative_groups", by<Groups, float, 32>, SELF_CONTAINED},
    {"warp max", "CUB", by<Cub, float, 32>, SELF_CONTAINED},
    {"warp sum", "CUDA", by<Shuffles, unsigned long long, 32>, SELF_CONTAINED},
    {"warp sum", "cooperative_groups", by<Groups, unsigned long long, 32>, SELF_CONTAINED},
    {"warp sum", "CUB", by<Cub, unsigned long long, 32>, SELF_CONTAINED},
    {"quad sum", "CUDA", by<Shuffles, unsigned, 4>, SELF_CONTAINED},
    {"quad sum", "cooperative_groups", by<Groups, unsigned, 4>, SELF_CONTAINED},
    {"quad sum", "CUB", by<Cub, unsigned, 4>, SELF_CONTAINED},
    {},
};
