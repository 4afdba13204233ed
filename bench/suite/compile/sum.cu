// examples/sum.gk with CUB, to be compiled and not run. It includes only the header that it needs.
#include <cub/block/block_reduce.cuh>

constexpr int THREADS = 256;

__global__ void sum(const float *x, float *total, int n) {
    using Reducer = cub::BlockReduce<float, THREADS>;
    __shared__ Reducer::TempStorage storage;
    float partial = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) partial += x[i];
    partial = Reducer(storage).Sum(partial);
    if (threadIdx.x == 0) atomicAdd(total, partial);
}

void sum_launch(cudaStream_t stream, int blocks, const float *x, float *total, int n) {
    sum<<<blocks, THREADS, 0, stream>>>(x, total, n);
}
