// Peers for the sum of squares, and the sums of rows and columns.
#include "common.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

__global__ void sum_of_squares(const float *__restrict__ x, float *total, int n) {
    float partial = 0;
#pragma unroll 4
    GRID_STRIDE(i, n) partial += x[i] * x[i];
    partial = block_reduce(partial, Add());
    if (threadIdx.x == 0) atomicAdd(total, partial);
}

launch_outcome squares_by_hand(const problem *task) {
    int n = task->size.rows;
    return launch(task, sum_of_squares, resident_blocks_for(n), THREADS, input(task), output(task), n);
}

struct Square {
    __device__ float operator()(float x) const {
        return x * x;
    }
};

launch_outcome squares_by_cub(const problem *task) {
    size_t bytes = task->scratch_bytes;
    return outcome_of(cub::DeviceReduce::TransformReduce(task->scratch, bytes, input(task), output(task),
                                                         int(task->size.rows), cuda::std::plus<>(), Square(),
                                                         0.0f, task->stream));
}

__global__ void row_sums(const float *__restrict__ x, float *__restrict__ sums, int cols) {
    float partial = 0;
#pragma unroll 4
    for (int c = threadIdx.x; c < cols; c += THREADS) partial += x[blockIdx.x * cols + c];
    partial = block_reduce(partial, Add());
    if (threadIdx.x == 0) sums[blockIdx.x] = partial;
}

launch_outcome rows_by_hand(const problem *task) {
    return launch(task, row_sums, task->size.rows, THREADS, input(task), output(task), task->size.cols);
}

struct RowStart {
    int cols;
    __host__ __device__ int operator()(int row) const {
        return row * cols;
    }
};

launch_outcome rows_by_cub(const problem *task) {
    size_t bytes = task->scratch_bytes;
    auto starts =
        thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RowStart{int(task->size.cols)});
    return outcome_of(cub::DeviceSegmentedReduce::Sum(task->scratch, bytes, input(task), output(task),
                                                      task->size.rows, starts, starts + 1, task->stream));
}

constexpr int BAND = 64;

// A thread sums a band of one column.
__global__ void column_sums(const float *__restrict__ x, float *sums, int rows, int cols) {
    int c = blockIdx.x * THREADS + threadIdx.x, top = blockIdx.y * BAND;
    if (c >= cols) return;
    float partial = 0;
#pragma unroll 8
    for (int r = top; r < min(top + BAND, rows); r++) partial += x[r * cols + c];
    atomicAdd(&sums[c], partial);
}

launch_outcome columns_by_hand(const problem *task) {
    return launch(task, column_sums, tiles_for(task->size, BAND, THREADS), THREADS, input(task), output(task),
                  task->size.rows, task->size.cols);
}

} // namespace

const contender sum_peers[] = {
    {"sum of squares", "CUDA", squares_by_hand, CLEARED_FIRST},
    {"sum of squares", "CUB", squares_by_cub, SELF_CONTAINED},
    {"row sums", "CUDA", rows_by_hand, SELF_CONTAINED},
    {"row sums", "CUB", rows_by_cub, SELF_CONTAINED},
    {"column sums", "CUDA", columns_by_hand, CLEARED_FIRST},
    {},
};
