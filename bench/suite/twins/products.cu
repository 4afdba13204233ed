// The three matrix products, line for line.
#include "../peers/common.cuh"

namespace {

__global__ void naive_sgemm(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ out,
                            int rows, int depth, int cols) {
    int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
    if (row >= rows || col >= cols) return;
    float total = 0;
    for (int k = 0; k < depth; k++) total += a[row * depth + k] * b[k * cols + col];
    out[row * cols + col] = total;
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

__device__ float element_or_zero(const float *__restrict__ x, int rows, int cols, int row, int col) {
    return row < rows && col < cols ? x[row * cols + col] : 0;
}

template <int TILE> __device__ int place(int thread, int i) {
    return i / 4 * (TILE / 2) + thread * 4 + i % 4;
}

template <int TILE, int STEP>
__global__ __launch_bounds__(THREADS, 2) void sgemm(float alpha, const float *__restrict__ a,
                                                    const float *__restrict__ b, float beta,
                                                    float *__restrict__ c, int rows, int depth, int cols) {
    __shared__ __align__(16) float a_tile[STEP][TILE + 4];
    __shared__ __align__(16) float b_tile[STEP][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    unsigned rank = threadIdx.y * 16 + threadIdx.x;

    float sums[8][8] = {};
    for (int start = 0; start < depth; start += STEP) {
#pragma unroll
        for (int first = 0; first < TILE; first += THREADS / STEP) {
            int i = first + rank / STEP, k = rank % STEP;
            a_tile[k][i] = element_or_zero(a, rows, depth, top + i, start + k);
        }
#pragma unroll
        for (int first = 0; first < STEP; first += THREADS / TILE) {
            int k = first + rank / TILE, j = rank % TILE;
            b_tile[k][j] = element_or_zero(b, depth, cols, start + k, left + j);
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < STEP; k++) {
#pragma unroll
            for (int i = 0; i < 8; i++) {
#pragma unroll
                for (int j = 0; j < 8; j++)
                    sums[i][j] +=
                        a_tile[k][place<TILE>(threadIdx.y, i)] * b_tile[k][place<TILE>(threadIdx.x, j)];
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < 8; i++) {
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int row = top + place<TILE>(threadIdx.y, i), col = left + place<TILE>(threadIdx.x, j);
            if (row < rows && col < cols)
                c[row * cols + col] = alpha * sums[i][j] + (beta == 0 ? 0 : beta * c[row * cols + col]);
        }
    }
}

launch_outcome naive_twin(const problem *task) {
    extents size = task->size;
    return launch(task, naive_sgemm, tiles_for(size, 8, 32), dim3(32, 8), input(task), input(task, 1),
                  output(task), size.rows, size.depth, size.cols);
}

launch_outcome matmul_twin(const problem *task) {
    extents size = task->size;
    return launch(task, matmul<16>, tiles_for(size, 16, 16), dim3(16, 16), input(task), input(task, 1),
                  output(task), size.rows, size.depth, size.cols);
}

launch_outcome sgemm_twin(const problem *task) {
    extents size = task->size;
    return launch(task, sgemm<128, 16>, tiles_for(size, 128, 128), dim3(16, 16), SCALE_FACTOR, input(task),
                  input(task, 1), 0.0f, output(task), size.rows, size.depth, size.cols);
}

} // namespace

const contender product_twins[] = {
    {"naive SGEMM", "CUDA twin", naive_twin, SELF_CONTAINED},
    {"matmul", "CUDA twin", matmul_twin, SELF_CONTAINED},
    {"SGEMM", "CUDA twin", sgemm_twin, SELF_CONTAINED},
    {},
};
