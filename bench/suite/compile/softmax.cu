// examples/softmax.gk with cooperative_groups, to be compiled and not run.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 256;

__global__ void softmax(const float *x, float *out, int cols) {
    __shared__ cg::block_tile_memory<THREADS> scratch;
    auto block = cg::tiled_partition<THREADS>(cg::this_thread_block(scratch));
    int row = blockIdx.x;
    float top = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += THREADS) top = fmaxf(top, x[row * cols + c]);
    top = cg::reduce(block, top, cg::greater<float>());

    float total = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) total += expf(x[row * cols + c] - top);
    total = cg::reduce(block, total, cg::plus<float>());

    for (int c = threadIdx.x; c < cols; c += THREADS)
        out[row * cols + c] = expf(x[row * cols + c] - top) / total;
}

void softmax_launch(cudaStream_t stream, const float *x, float *out, int rows, int cols) {
    softmax<<<rows, THREADS, 0, stream>>>(x, out, cols);
}
