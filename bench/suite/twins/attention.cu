// Flash attention, line for line.
#include "../peers/common.cuh"

namespace {

constexpr int DIM = ATTENTION_WIDTH, TILE = 64, TEAM = 16;

struct alignas(16) Tiles {
    float queries[TILE][DIM + 4], keys[DIM][TILE + 4], values[TILE][DIM], weights[TILE][TILE + 4];
};

template <int ROWS, int PITCH, int DEPTH, int COLS>
__device__ __forceinline__ void add_product(float (&sums)[4][4], const float (&a)[ROWS][PITCH], int row,
                                            const float (&b)[DEPTH][COLS], int col) {
#pragma unroll 8
    for (int k = 0; k < DEPTH; k++) {
        float4 four = *reinterpret_cast<const float4 *>(&b[k][col]);
        float across[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
        for (int i = 0; i < 4; i++) {
#pragma unroll
            for (int j = 0; j < 4; j++) sums[i][j] += a[row + i][k] * across[j];
        }
    }
}

__global__ __launch_bounds__(THREADS, 2) void flash_attention(const float *__restrict__ q,
                                                              const float *__restrict__ k,
                                                              const float *__restrict__ v,
                                                              float *__restrict__ out, int length) {
    extern __shared__ Tiles memory[];
    auto &[queries, keys, values, weights] = memory[0];
    int row = threadIdx.x / TEAM * 4, col = threadIdx.x % TEAM * 4;
    int head = blockIdx.x, first = (gridDim.y - 1 - blockIdx.y) * TILE;
    int d = threadIdx.x % DIM;

    for (int i = threadIdx.x / DIM; i < TILE; i += THREADS / DIM)
        queries[i][d] = first + i < length ? q[(head * length + first + i) * DIM + d] * rsqrtf(DIM) : 0;
    float top[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}, total[4] = {}, sums[4][4] = {};
    for (int start = 0; start < first + TILE; start += TILE) {
#pragma unroll
        for (int band = 0; band < TILE; band += THREADS / DIM) {
            int j = band + threadIdx.x / DIM;
            keys[d][j] = start + j < length ? k[(head * length + start + j) * DIM + d] : 0;
            values[j][d] = start + j < length ? v[(head * length + start + j) * DIM + d] : 0;
        }
        __syncthreads();

        float scores[4][4] = {};
        add_product(scores, queries, row, keys, col);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float highest = top[i];
#pragma unroll
            for (int j = 0; j < 4; j++) {
                if (start + col + j > first + row + i) scores[i][j] = -INFINITY;
                highest = fmaxf(highest, scores[i][j]);
            }
            highest = shuffle_reduce<TEAM>(highest, Max());
            float shrink = __expf(top[i] - highest);
            top[i] = highest;
            total[i] *= shrink;
#pragma unroll
            for (int j = 0; j < 4; j++) {
                float weight = __expf(scores[i][j] - highest);
                weights[row + i][col + j] = weight;
                total[i] += weight;
                sums[i][j] *= shrink;
            }
        }
        __syncwarp();
        add_product(sums, weights, row, values, col);
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < 4; i++) {
        float scale = 1 / shuffle_reduce<TEAM>(total[i], Add());
        if (first + row + i >= length) continue;
#pragma unroll
        for (int j = 0; j < 4; j++)
            out[(head * length + first + row + i) * DIM + col + j] = sums[i][j] * scale;
    }
}

launch_outcome attention_twin(const problem *task) {
    static const cudaError_t allowed =
        cudaFuncSetAttribute(flash_attention, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Tiles));
    if (allowed != cudaSuccess) return REFUSED;
    int length = task->size.cols;
    return launch_with_shared(task, flash_attention, dim3(task->size.rows, blocks_for(length, TILE)), THREADS,
                              sizeof(Tiles), input(task), input(task, 1), input(task, 2), output(task),
                              length);
}

} // namespace

const contender attention_twins[] = {{"attention", "CUDA twin", attention_twin, SELF_CONTAINED}, {}};
