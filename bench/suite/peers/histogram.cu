// Peers for the histogram of bytes.
#include "common.cuh"

#include <cub/device/device_histogram.cuh>

namespace {

__global__ void histogram(const uint8_t *__restrict__ pixels, unsigned *bins, int n) {
    __shared__ unsigned counts[THREADS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    GRID_STRIDE(i, n) atomicAdd(&counts[pixels[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

launch_outcome by_hand(const problem *task) {
    int n = task->size.rows;
    return launch(task, histogram, resident_blocks_for(n), THREADS, input<uint8_t>(task),
                  output<unsigned>(task), n);
}

launch_outcome by_cub(const problem *task) {
    size_t bytes = task->scratch_bytes;
    return outcome_of(cub::DeviceHistogram::HistogramEven(task->scratch, bytes, input<uint8_t>(task),
                                                          output<unsigned>(task), 257, 0, 256,
                                                          int(task->size.rows), task->stream));
}

} // namespace

const contender histogram_peers[] = {
    {"histogram", "CUDA, shared bins", by_hand, CLEARED_FIRST},
    {"histogram", "CUB", by_cub, SELF_CONTAINED},
    {"staged histogram", "CUDA twin", by_hand, CLEARED_FIRST}, // examples/histogram.gk is the same kernel
    {},
};
