// The stencil, the sparse product and the n-body step, line for line.
#include "../peers/common.cuh"

namespace {

constexpr int HEIGHT = 32, WIDTH = 128;

__global__ void stencil(float rate, const float *__restrict__ heat, float *__restrict__ next, int rows,
                        int cols) {
    __shared__ float tile[HEIGHT + 2][WIDTH + 2];
    int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
#pragma unroll
    for (int first = 0; first < (HEIGHT + 2) * (WIDTH + 2); first += THREADS) {
        int i = (first + threadIdx.x) / (WIDTH + 2), j = (first + threadIdx.x) % (WIDTH + 2);
        if (first + THREADS <= (HEIGHT + 2) * (WIDTH + 2) || i < HEIGHT + 2)
            tile[i][j] =
                heat[min(max(top + i - 1, 0), rows - 1) * cols + min(max(left + j - 1, 0), cols - 1)];
    }
    __syncthreads();
#pragma unroll
    for (int first = 0; first < HEIGHT; first += THREADS / WIDTH) {
        int i = first + threadIdx.x / WIDTH, j = threadIdx.x % WIDTH;
        float here = tile[i + 1][j + 1];
        float around = tile[i][j + 1] + tile[i + 2][j + 1] + tile[i + 1][j] + tile[i + 1][j + 2];
        if (top + i < rows && left + j < cols)
            next[(top + i) * cols + left + j] = here + rate * (around - 4 * here);
    }
}

constexpr int TEAM = 8;

__global__ void spmv(const int *__restrict__ offsets, const int *__restrict__ columns,
                     const float *__restrict__ values, const float *__restrict__ x, float *__restrict__ y,
                     int rows) {
    int row = (blockIdx.x * THREADS + threadIdx.x) / TEAM, rank = threadIdx.x % TEAM;
    if (row >= rows) return;
    float sum = 0;
    for (int e = offsets[row] + rank, end = offsets[row + 1]; e < end; e += TEAM)
        sum += values[e] * x[columns[e]];
    sum = shuffle_reduce<TEAM>(sum, Add(), ((1u << TEAM) - 1) << (threadIdx.x % 32 - rank));
    if (rank == 0) y[row] = sum;
}

__global__ void nbody(float softening, const float4 *__restrict__ bodies, float4 *__restrict__ accelerations,
                      int n) {
    __shared__ float4 others[THREADS];
    int id = blockIdx.x * THREADS + threadIdx.x;
    float4 own = bodies[min(id, n - 1)], pull = {};
    for (int start = 0; start < n; start += THREADS) {
        int mine = start + threadIdx.x;
        others[threadIdx.x] = mine < n ? bodies[mine] : float4{};
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < THREADS; j++) {
            float4 other = others[j];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float nearness = rsqrtf(dx * dx + dy * dy + dz * dz + softening * softening);
            float strength = other.w * nearness * nearness * nearness;
            pull.x += dx * strength;
            pull.y += dy * strength;
            pull.z += dz * strength;
        }
        __syncthreads();
    }
    if (id < n) accelerations[id] = pull;
}

launch_outcome stencil_twin(const problem *task) {
    return launch(task, stencil, tiles_for(task->size, HEIGHT, WIDTH), THREADS, DIFFUSION_RATE, input(task),
                  output(task), task->size.rows, task->size.cols);
}

launch_outcome spmv_twin(const problem *task) {
    return launch(task, spmv, blocks_for(task->size.rows, THREADS / TEAM), THREADS, input<int>(task),
                  input<int>(task, 1), input(task, 2), input(task, 3), output(task), task->size.rows);
}

launch_outcome nbody_twin(const problem *task) {
    return launch(task, nbody, blocks_for(task->size.rows), THREADS, SOFTENING, input<float4>(task),
                  output<float4>(task), task->size.rows);
}

} // namespace

const contender science_twins[] = {
    {"stencil", "CUDA twin", stencil_twin, SELF_CONTAINED},
    {"SpMV", "CUDA twin", spmv_twin, SELF_CONTAINED},
    {"n-body", "CUDA twin", nbody_twin, SELF_CONTAINED},
    {},
};
