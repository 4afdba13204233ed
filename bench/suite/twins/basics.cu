// The first examples, line for line.
#include "../peers/common.cuh"

namespace {

__global__ void saxpy(float a, const float *__restrict__ x, float *__restrict__ y, int n) {
    GRID_STRIDE(i, n) y[i] += a * x[i];
}

__global__ void sum(const float *__restrict__ x, float *total, int n) {
    float partial = 0;
    GRID_STRIDE(i, n) partial += x[i];
    partial = block_reduce(partial, Add());
    if (threadIdx.x == 0) atomicAdd(total, partial);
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

launch_outcome saxpy_twin(const problem *task) {
    int n = task->size.rows;
    return launch(task, saxpy, blocks_for(n), THREADS, SCALE_FACTOR, input(task), output(task), n);
}

launch_outcome sum_twin(const problem *task) {
    int n = task->size.rows;
    return launch(task, sum, resident_blocks_for(n), THREADS, input(task), output(task), n);
}

launch_outcome softmax_twin(const problem *task) {
    return launch(task, softmax, task->size.rows, THREADS, input(task), output(task), task->size.cols);
}

launch_outcome transpose_twin(const problem *task) {
    return launch(task, transpose<32, 8>, tiles_for(task->size, 32, 32), dim3(32, 8), input(task),
                  output(task), task->size.rows, task->size.cols);
}

} // namespace

const contender basic_twins[] = {
    {"saxpy", "CUDA twin", saxpy_twin, CLEARED_FIRST},
    {"sum", "CUDA twin", sum_twin, CLEARED_FIRST},
    {"block softmax", "CUDA twin", softmax_twin, SELF_CONTAINED},
    {"transpose", "CUDA twin", transpose_twin, SELF_CONTAINED},
    {},
};
