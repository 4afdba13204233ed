// Each case written with libcu++ and cooperative_groups, in a kernel shaped like the one that generate.c
// prints.
#include "settings.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

namespace {

using i32 = int32_t;
using i64 = int64_t;
using u32 = uint32_t;
using u64 = uint64_t;
using f32 = float;
using f64 = double;

constexpr auto relaxed = cuda::memory_order_relaxed;
constexpr auto acquire = cuda::memory_order_acquire;
constexpr auto release = cuda::memory_order_release;
constexpr auto acq_rel = cuda::memory_order_acq_rel;
constexpr auto seq_cst = cuda::memory_order_seq_cst;

__device__ void fence(cuda::memory_order order, cuda::thread_scope scope) {
    cuda::atomic_thread_fence(order, scope);
}

template <typename Cell, typename T = typename Cell::value_type>
__device__ T compare_exchange(Cell cell, typename Cell::value_type expected, T desired) {
    cell.compare_exchange_strong(expected, desired, relaxed);
    return expected;
}

// libcu++ has no multiply, so this is the loop that its users write.
template <typename Cell> __device__ auto fetch_mul(Cell cell, typename Cell::value_type factor) {
    auto old = cell.load(relaxed);
    while (!cell.compare_exchange_weak(old, old * factor, relaxed)) continue;
    return old;
}

// A counter's take, which stops the kernel if the total passes 2^62.
template <typename Cell> __device__ u64 checked_take(Cell cell) {
    u64 start = cell.fetch_add(1, relaxed);
    if (start >= u64(1) << 62) __trap();
    return start;
}

template <typename Group, typename Cell> __device__ u64 take(const Group &g, Cell cell, u64 amount) {
    return cg::invoke_one_broadcast(g, [&] { return cell.fetch_add(amount, relaxed); });
}

// Associative and commutative, and no built-in operator.
struct combine {
    __device__ u32 operator()(u32 a, u32 b) const {
        return a + b + 2 * a * b;
    }
};

struct larger_size {
    __device__ f32 operator()(f32 a, f32 b) const {
        return fmaxf(fabsf(a), fabsf(b));
    }
};

// Only tiles of several warps need the scratch memory.
template <int GROUP_SIZE> __device__ cg::thread_block this_block() {
    if constexpr (GROUP_SIZE > 32) {
        __shared__ cg::block_tile_memory<THREADS> scratch;
        return cg::this_thread_block(scratch);
    } else {
        return cg::this_thread_block();
    }
}

// What a case's statement may use.
template <typename T, setting SETTING> struct operands {
    static constexpr auto scope = IS_SHARED(SETTING) ? cuda::thread_scope_block : cuda::thread_scope_device;
    cuda::atomic_ref<T, scope> cell, first;
    cuda::atomic_ref<T, cuda::thread_scope_system> system_cell;
    T *address, key, value;
    u32 lane;
};

template <typename T, setting SETTING, int GROUP_SIZE, typename Statement>
__global__ __launch_bounds__(THREADS) void peer(T *cells, T *out, u32 mask, u32 base, i64 batches,
                                                i64 blocks) {
    T sure = 0, sink = 0;
    u32 state = (blockIdx.x * THREADS + threadIdx.x) * SEED_FACTOR;
    auto block = this_block<GROUP_SIZE>();
    auto g = cg::tiled_partition<GROUP_SIZE>(block);
    T value = SETTING >= GROUP ? cells[threadIdx.x] : 0;
    if constexpr (IS_SHARED(SETTING)) {
        __shared__ T local[THREADS];
        local[threadIdx.x] = cells[threadIdx.x];
        __syncthreads();
        cells = local;
    }
#pragma unroll 1
    for (i64 batch = 0; batch < batches; batch++) {
#pragma unroll
        for (int round = 0; round < BATCH; round++) {
            state = state * STEP_FACTOR + STEP_OFFSET;
            u32 at = state >> (32 - (IS_SHARED(SETTING) ? SHARED_CELL_BITS : CELL_BITS)) & mask;
            value = SETTING >= GROUP ? value + 1 : T(base + (state >> 4 & 255));
            using names = operands<T, SETTING>;
            using cell = decltype(names::cell);
            names given = {cell(cells[at]), cell(cells[0]), decltype(names::system_cell)(cells[at]),
                           &cells[at],      T(at),          value,
                           state >> 27};
            Statement::run(given, block, g, sure, sink);
        }
    }
    if constexpr (IS_SHARED(SETTING)) {
        __syncthreads();
        sure += cells[threadIdx.x];
    }
    out[i64(blockIdx.x) * THREADS + threadIdx.x] = sure;
    out[(blocks + blockIdx.x) * THREADS + threadIdx.x] = sink;
}

// The benchmark's timer and its checks pick up a failure to launch.
void launch(const void *kernel, setting kind, workload work) {
    void *arguments[] = {&work.cells, &work.out, &work.mask, &work.base, &work.batches, &work.blocks};
    if (kind == GRID) {
        cudaLaunchCooperativeKernel(kernel, work.blocks, THREADS, arguments);
    } else {
        cudaLaunchKernel(kernel, work.blocks, THREADS, arguments);
    }
}

} // namespace

#define CASE(name, SETTING, type, group_size, rounds, ours, theirs)                                          \
    struct name##_statement {                                                                                \
        template <typename T, typename Group>                                                                \
        static __device__ void                                                                               \
        run(operands<T, SETTING> given, [[maybe_unused]] const cg::thread_block &block,                      \
            [[maybe_unused]] const Group &g, [[maybe_unused]] T &sure, [[maybe_unused]] T &sink) {           \
            [[maybe_unused]] auto [cell, first, system_cell, address, key, value, lane] = given;             \
            theirs;                                                                                          \
        }                                                                                                    \
    };                                                                                                       \
    extern "C" void name##_peer(const workload *work) {                                                      \
        launch((const void *)peer<type, SETTING, group_size, name##_statement>, SETTING, *work);             \
    }
#include "cases.h"
