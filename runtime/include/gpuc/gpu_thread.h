/* Ids, shared memory, barriers and warp instructions in PTX. cpu_thread.h has the same for the emulator. */
#ifndef GK_GPU_THREAD_H
#define GK_GPU_THREAD_H

#include "gpu_memory.h"

extern __attribute__((shared)) __attribute__((aligned(16))) unsigned char gk_shared_memory[];
#define GK_SHARED(C, offset) ((C *)(gk_shared_memory + (uint32_t)(offset)))

#define GK_ASM(at, ...) asm volatile(__VA_ARGS__)

#ifdef __NVCC__
#define GK_SPECIAL_REGISTER(variable, ptx, axis) variable.axis
#else
#define GK_SPECIAL_REGISTER(variable, ptx, axis) __nvvm_read_ptx_sreg_##ptx##_##axis()
#endif

#define GK_DEFINE_ID(name, variable, ptx, axis, lowest, highest)                                             \
    GK_FUNCTION int64_t gk_##name##_##axis(void) {                                                           \
        const uint32_t id = GK_SPECIAL_REGISTER(variable, ptx, axis);                                        \
        __builtin_assume(id >= (lowest));                                                                    \
        __builtin_assume(id <= (highest));                                                                   \
        return id;                                                                                           \
    }
#define GK_DEFINE_AXIS(axis, most_threads, most_blocks)                                                      \
    GK_DEFINE_ID(thread_id, threadIdx, tid, axis, 0, (most_threads)-1)                                       \
    GK_DEFINE_ID(block_dim, blockDim, ntid, axis, 1, most_threads)                                           \
    GK_DEFINE_ID(block_id, blockIdx, ctaid, axis, 0, (most_blocks)-1)                                        \
    GK_DEFINE_ID(grid_dim, gridDim, nctaid, axis, 1, most_blocks)
GK_DEFINE_AXIS(x, 1024, 0x7fffffff)
GK_DEFINE_AXIS(y, 1024, 65535)
GK_DEFINE_AXIS(z, 64, 65535)

GK_FUNCTION uint32_t gk_lane(void) {
    uint32_t lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    __builtin_assume(lane < 32);
    return lane;
}

GK_FUNCTION int64_t gk_sm_warp_id(void) {
    uint32_t slot;
    asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot));
    return slot;
}

/* The instruction sleeps for a millisecond at most. Without it, a cycle stands for a nanosecond. */
GK_FUNCTION void gk_sleep(int64_t nanoseconds) {
    const uint32_t time = nanoseconds < 0 ? 0 : (uint32_t)GK_LESSER(nanoseconds, 1000000);
#ifdef GK_HAS_NANOSLEEP
    asm volatile("nanosleep.u32 %0;" : : "r"(time));
#else
    uint32_t start, now;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(start));
    do {
        asm volatile("mov.u32 %0, %%clock;" : "=r"(now));
    } while (now - start < time);
#endif
}

GK_FUNCTION void gk_block_sync(void) {
    asm volatile("bar.sync 0;" ::: "memory");
}

GK_FUNCTION void gk_sync_threads_unaligned(void) {
#if GK_ARCH >= 700
    asm volatile("barrier.sync 0;" ::: "memory");
#else
    /* These targets would take the barrier for an aligned one, so its use must not assemble. */
    asm volatile("sync_threads_unaligned_needs_sm_70;");
#endif
}

GK_FUNCTION void gk_sync_warp(uint32_t mask) {
    asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
}

/* Inline assembly has no predicate operands, so they pass through registers, which ptxas removes. */
#define GK_WITH_PREDICATE(text) "{ .reg .pred p; setp.ne.u32 p, %1, 0; " text " }"

#define GK_DEFINE_BLOCK_VOTE(name, op)                                                                       \
    GK_FUNCTION bool gk_block_##name(bool holds) {                                                           \
        uint32_t result;                                                                                     \
        asm volatile(GK_WITH_PREDICATE("bar.red." op ".pred p, 0, p; selp.u32 %0, 1, 0, p;")                 \
                     : "=r"(result)                                                                          \
                     : "r"((uint32_t)holds)                                                                  \
                     : "memory");                                                                            \
        return result != 0;                                                                                  \
    }
GK_DEFINE_BLOCK_VOTE(any, "or")
GK_DEFINE_BLOCK_VOTE(all, "and")

#define GK_DEFINE_VOTE(name, Result, text)                                                                   \
    GK_FUNCTION Result gk_vote_##name(bool holds, uint32_t mask) {                                           \
        uint32_t result;                                                                                     \
        asm volatile(GK_WITH_PREDICATE(text) : "=r"(result) : "r"((uint32_t)holds), "r"(mask));              \
        return (Result)result;                                                                               \
    }
GK_DEFINE_VOTE(any, bool, "vote.sync.any.pred p, p, %2; selp.u32 %0, 1, 0, p;")
GK_DEFINE_VOTE(all, bool, "vote.sync.all.pred p, p, %2; selp.u32 %0, 1, 0, p;")
GK_DEFINE_VOTE(ballot, uint32_t, "vote.sync.ballot.b32 %0, p, %2;")

#define GK_DEFINE_SHFL(mode)                                                                                 \
    GK_FUNCTION uint32_t gk_shfl_##mode##_32(uint32_t word, uint32_t lanes, uint32_t bounds,                 \
                                             uint32_t mask) {                                                \
        uint32_t result;                                                                                     \
        asm volatile("shfl.sync." #mode ".b32 %0, %1, %2, %3, %4;"                                           \
                     : "=r"(result)                                                                          \
                     : "r"(word), "r"(lanes), "r"(bounds), "r"(mask));                                       \
        return result;                                                                                       \
    }
GK_DEFINE_SHFL(idx)
GK_DEFINE_SHFL(bfly)
GK_DEFINE_SHFL(up)
GK_DEFINE_SHFL(down)

#define GK_DEFINE_WARP_INSTRUCTION(name, Result, Operand, text, kind)                                        \
    GK_FUNCTION Result name(Operand value, uint32_t mask) {                                                  \
        Result result;                                                                                       \
        asm volatile(text " %0, %1, %2;" : "=r"(result) : kind(value), "r"(mask));                           \
        return result;                                                                                       \
    }
GK_DEFINE_WARP_INSTRUCTION(gk_match_32, uint32_t, uint32_t, "match.any.sync.b32", "r")
GK_DEFINE_WARP_INSTRUCTION(gk_match_64, uint32_t, uint64_t, "match.any.sync.b64", "l")

#define GK_DEFINE_REDUX(op, T, ptx)                                                                          \
    GK_DEFINE_WARP_INSTRUCTION(gk_redux_##op##_##T, gk_type_##T, gk_type_##T, "redux.sync." ptx, "r")

/* The driver gives each cooperative launch a workspace of its own, whose second word is for this barrier. */
GK_FUNCTION uint32_t *gk_grid_barrier(void) {
    uint32_t high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return (uint32_t *)((uint64_t)high << 32 | low) + 1;
}

/* The blocks' arrivals add up to 2^31, so the last one flips the top bit and leaves the rest as they were. */
GK_FUNCTION void gk_grid_arrive_and_wait(void) {
    const uint32_t top_bit = 0x80000000;
    const uint32_t blocks = (uint32_t)(gk_grid_dim_x() * gk_grid_dim_y() * gk_grid_dim_z());
    const bool is_first = (gk_block_id_x() | gk_block_id_y() | gk_block_id_z()) == 0;
    const uint32_t share = is_first ? top_bit - (blocks - 1) : 1;
    /* The lane is 0. Adding it keeps ptxas from combining a warp's updates, when there is only one. */
    uint32_t *const barrier = gk_grid_barrier() + gk_lane();
    uint32_t before;
    GK_FENCE_BEFORE(acq_rel, device);
    GK_RAW_UPDATE(32, u32, add, "add.u32", global, acq_rel, device, barrier, share, before);
    /* Polling starts only once the arrival is through, and the last block does none: polls delay arrivals. */
    for (uint32_t now = before + share; ((before ^ now) & top_bit) == 0;) {
        GK_RAW_LOAD(32, global, acquire, device, barrier, now);
    }
    GK_FENCE_AFTER(acq_rel, device);
}

GK_FUNCTION void gk_grid_sync(void) {
    gk_block_sync();
    if ((gk_thread_id_x() | gk_thread_id_y() | gk_thread_id_z()) == 0) gk_grid_arrive_and_wait();
    gk_block_sync();
}

#endif
