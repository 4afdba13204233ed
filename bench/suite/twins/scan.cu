// The look-back scan, line for line.
#include "../peers/common.cuh"

#include <cuda/atomic>

namespace {

constexpr int ITEMS = 15, TILE = THREADS * ITEMS;
constexpr uint64_t OWN_SUM = 1ull << 32, WHOLE_PREFIX = 2ull << 32;
constexpr auto relaxed = cuda::memory_order_relaxed;
using state_cell = cuda::atomic_ref<uint64_t, cuda::thread_scope_device>;

__device__ unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0u, value);
#else
    return shuffle_reduce(value, Add());
#endif
}

__device__ unsigned look_back(uint64_t *states, int tile, unsigned own) {
    int lane = threadIdx.x % 32;
    if (lane == 0) state_cell(states[tile]).store(OWN_SUM | own, relaxed);
    unsigned before = 0;
    for (int earlier = tile - 1 - lane;; earlier -= 32) {
        uint64_t state = earlier < 0 ? WHOLE_PREFIX : 0;
        while (state == 0) state = state_cell(states[earlier]).load(relaxed);
        int nearest = __clz(__brev(__ballot_sync(~0u, state >= WHOLE_PREFIX)));
        before += warp_sum(lane <= nearest ? unsigned(state) : 0);
        if (nearest < 32) break;
    }
    if (lane == 0) state_cell(states[tile]).store(WHOLE_PREFIX | (before + own), relaxed);
    return before;
}

template <typename T> __device__ T from_first_thread(T value) {
    __shared__ T slot;
    if (threadIdx.x == 0) slot = value;
    __syncthreads();
    return slot;
}

__device__ unsigned block_exclusive_sum(unsigned value, unsigned &total) {
    __shared__ unsigned partial[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    unsigned prefix = value;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned earlier = __shfl_up_sync(~0u, prefix, distance);
        if (lane >= distance) prefix += earlier;
    }
    if (lane == 31) partial[warp] = prefix;
    __syncthreads();
    total = 0;
#pragma unroll
    for (int w = 0; w < WARPS; w++) {
        if (w == warp) prefix += total;
        total += partial[w];
    }
    return prefix - value;
}

__global__ void scan(const unsigned *__restrict__ x, unsigned *__restrict__ out, uint64_t *states,
                     int *started, int n) {
    int tile = from_first_thread<int>(threadIdx.x == 0 ? atomicAdd(started, 1) : 0);
    int first = tile * TILE;
    __shared__ unsigned items[TILE];
#pragma unroll
    for (int item = 0; item < ITEMS; item++) {
        int i = item * THREADS + threadIdx.x;
        items[i] = first + i < n ? x[first + i] : 0;
    }
    __syncthreads();

    unsigned *mine = items + threadIdx.x * ITEMS;
    unsigned sum = 0, own;
#pragma unroll
    for (int i = 0; i < ITEMS; i++) sum += mine[i];
    unsigned running = block_exclusive_sum(sum, own);
    running += from_first_thread<unsigned>(threadIdx.x < 32 ? look_back(states, tile, own) : 0);
#pragma unroll
    for (int i = 0; i < ITEMS; i++) mine[i] = running += mine[i];
    __syncthreads();

#pragma unroll
    for (int item = 0; item < ITEMS; item++) {
        int i = item * THREADS + threadIdx.x;
        if (first + i < n) out[first + i] = items[i];
    }
}

launch_outcome scan_twin(const problem *task) {
    int n = task->size.rows;
    return launch(task, scan, blocks_for(n, TILE), THREADS, input<unsigned>(task), output<unsigned>(task),
                  task->counters + 1, reinterpret_cast<int *>(task->counters), n);
}

} // namespace

const contender scan_twins[] = {{"scan", "CUDA twin", scan_twin, CLEARED_FIRST}, {}};
