// Peers for softmax and layernorm: a warp to a row by cooperative_groups, or a block to a row by CUB.
#include "common.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cuda_bf16.h>

namespace cg = cooperative_groups;

namespace {

using bf16 = __nv_bfloat16;

struct WarpTeam {
    static constexpr int SIZE = 32, BLOCK = THREADS;
    template <typename Operator> static __device__ float reduce(float value, Operator combine) {
        return cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), value, combine);
    }
};

template <int COUNT> struct BlockTeam {
    static constexpr int SIZE = COUNT, BLOCK = COUNT;
    template <typename Operator> static __device__ float reduce(float value, Operator combine) {
        using Reducer = cub::BlockReduce<float, SIZE>;
        __shared__ typename Reducer::TempStorage storage;
        __shared__ float result;
        value = Reducer(storage).Reduce(value, combine);
        if (threadIdx.x == 0) result = value;
        __syncthreads();
        return result;
    }
};

#define EACH_COLUMN(c) _Pragma("unroll 4") for (int c = threadIdx.x % Team::SIZE; c < cols; c += Team::SIZE)

template <typename Team> __device__ int own_row() {
    return blockIdx.x * (Team::BLOCK / Team::SIZE) + threadIdx.x / Team::SIZE;
}

template <typename Team, typename T>
__global__ __launch_bounds__(Team::BLOCK) void softmax(const T *__restrict__ x, T *__restrict__ out, int rows,
                                                       int cols) {
    int row = own_row<Team>();
    if (row >= rows) return;
    x += row * cols;
    out += row * cols;
    float top = -INFINITY, total = 0;
    EACH_COLUMN(c) top = fmaxf(top, x[c]);
    top = Team::reduce(top, Max());
    EACH_COLUMN(c) total += expf(float(x[c]) - top);
    float scale = 1 / Team::reduce(total, Add());
    EACH_COLUMN(c) out[c] = expf(float(x[c]) - top) * scale;
}

template <typename Team, typename T>
__global__ __launch_bounds__(Team::BLOCK) void layernorm(const T *__restrict__ x,
                                                         const T *__restrict__ weight,
                                                         const T *__restrict__ bias, T *__restrict__ out,
                                                         int rows, int cols) {
    int row = own_row<Team>();
    if (row >= rows) return;
    x += row * cols;
    out += row * cols;
    float total = 0, squares = 0;
    EACH_COLUMN(c) total += float(x[c]);
    float mean = Team::reduce(total, Add()) / cols;
    EACH_COLUMN(c) squares += (float(x[c]) - mean) * (float(x[c]) - mean);
    float scale = rsqrtf(Team::reduce(squares, Add()) / cols + VARIANCE_FLOOR);
    EACH_COLUMN(c) out[c] = (float(x[c]) - mean) * scale * float(weight[c]) + float(bias[c]);
}

struct Softmax {
    template <typename Team, typename T> static launch_outcome run(const problem *task, int blocks) {
        return launch(task, softmax<Team, T>, blocks, Team::BLOCK, input<T>(task), output<T>(task),
                      task->size.rows, task->size.cols);
    }
};

struct Layernorm {
    template <typename Team, typename T> static launch_outcome run(const problem *task, int blocks) {
        return launch(task, layernorm<Team, T>, blocks, Team::BLOCK, input<T>(task), input<T>(task, 1),
                      input<T>(task, 2), output<T>(task), task->size.rows, task->size.cols);
    }
};

template <typename Job, typename Team> launch_outcome by_team(const problem *task) {
    int blocks = blocks_for(task->size.rows, Team::BLOCK / Team::SIZE);
    return task->type == BF16 ? Job::template run<Team, bf16>(task, blocks)
                              : Job::template run<Team, float>(task, blocks);
}

template <typename Job> launch_outcome by_warps(const problem *task) {
    return task->size.cols > 2048 ? UNSUITED : by_team<Job, WarpTeam>(task);
}

template <typename Job> launch_outcome by_blocks(const problem *task) {
    if (task->size.cols <= 2048) return by_team<Job, BlockTeam<128>>(task);
    return task->size.cols <= 8192 ? by_team<Job, BlockTeam<256>>(task) : by_team<Job, BlockTeam<1024>>(task);
}

} // namespace

const contender normalisation_peers[] = {
    {"softmax", "cooperative_groups", by_warps<Softmax>, SELF_CONTAINED},
    {"softmax", "CUB", by_blocks<Softmax>, SELF_CONTAINED},
    {"layernorm", "cooperative_groups", by_warps<Layernorm>, SELF_CONTAINED},
    {"layernorm", "CUB", by_blocks<Layernorm>, SELF_CONTAINED},
    {},
};
