// Peers that keep the positive elements.
#include "common.cuh"

#include <cub/device/device_select.cuh>

namespace {

// nvcc turns this into one atomic a warp, as cooperative_groups' coalesced_threads would.
__global__ void keep_positive(const float *__restrict__ x, float *__restrict__ out, unsigned *kept, int n) {
    GRID_STRIDE(i, n) {
        if (x[i] > 0) out[atomicAdd(kept, 1)] = x[i];
    }
}

launch_outcome by_hand(const problem *task) {
    int n = task->size.rows;
    return launch(task, keep_positive, stride_blocks_for(n), THREADS, input(task), output(task),
                  reinterpret_cast<unsigned *>(task->counters), n);
}

struct IsPositive {
    __device__ bool operator()(float x) const {
        return x > 0;
    }
};

launch_outcome by_cub(const problem *task) {
    size_t bytes = task->scratch_bytes;
    return outcome_of(cub::DeviceSelect::If(task->scratch, bytes, input(task), output(task), task->counters,
                                            task->size.rows, IsPositive(), task->stream));
}

} // namespace

const contender compaction_peers[] = {
    {"compaction", "CUDA", by_hand, CLEARED_FIRST},
    {"compaction", "CUB", by_cub, SELF_CONTAINED},
    {},
};
