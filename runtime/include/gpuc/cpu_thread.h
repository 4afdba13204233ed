/* What gpu_thread.h and gpu_fault.h provide, on the emulator. Instructions follow the PTX definitions. */
#ifndef GK_CPU_THREAD_H
#define GK_CPU_THREAD_H

#include "emulator.h"
#include "integer.h"
#include "launch.h"

GK_FUNCTION void gk_fail(gk_site at, const char *format, const char *name, int64_t first, int64_t second,
                         int64_t third) {
    if (!at.context.launch) gk_emulator_fault(at, format, name, first, second, third);
    gk_launch_fail(at, format, name, first, second, third);
}

#define GK_SHARED(C, offset) ((C *)(void *)(gk_running->block->shared + (offset)))

#define GK_ASM(at, ...) gk_emulator_fault(at, "`asm` cannot run on the emulator", "", 0, 0, 0)

#define GK_DEFINE_AXIS(axis, index)                                                                          \
    GK_FUNCTION int64_t gk_thread_id_##axis(void) {                                                          \
        return gk_running->id[index];                                                                        \
    }                                                                                                        \
    GK_FUNCTION int64_t gk_block_dim_##axis(void) {                                                          \
        return gk_running->block->size[index];                                                               \
    }                                                                                                        \
    GK_FUNCTION int64_t gk_block_id_##axis(void) {                                                           \
        return gk_running->block->id[index];                                                                 \
    }                                                                                                        \
    GK_FUNCTION int64_t gk_grid_dim_##axis(void) {                                                           \
        return gk_running->block->grid[index];                                                               \
    }
GK_DEFINE_AXIS(x, 0)
GK_DEFINE_AXIS(y, 1)
GK_DEFINE_AXIS(z, 2)

GK_FUNCTION uint32_t gk_lane(void) {
    return gk_running->rank % 32U;
}

GK_FUNCTION int64_t gk_sm_warp_id(void) {
    return gk_running->block->first_warp_slot + gk_running->rank / 32U;
}

GK_FUNCTION void gk_sleep(int64_t nanoseconds) {
    (void)nanoseconds;
    gk_emulator_yield();
}

/* These are macros so that the emulator can tell one barrier from another, and name its line. */
#define gk_grid_sync() ((void)gk_emulator_barrier(GK_GRID_SYNC, false, __FILE__, __LINE__))
#define gk_block_sync() ((void)gk_emulator_barrier(GK_BLOCK_SYNC, false, __FILE__, __LINE__))
#define gk_block_any(holds) (gk_emulator_barrier(GK_BLOCK_VOTE, holds, __FILE__, __LINE__) != 0)
#define gk_block_all(holds) (gk_emulator_barrier(GK_BLOCK_VOTE, !(holds), __FILE__, __LINE__) == 0)
#define gk_sync_threads_unaligned() ((void)gk_emulator_barrier(GK_UNALIGNED_SYNC, false, __FILE__, __LINE__))

GK_FUNCTION void gk_sync_warp(uint32_t mask) {
    gk_emulator_warp(GK_WARP_SYNC, mask, 0);
}

GK_FUNCTION uint32_t gk_vote_ballot(bool holds, uint32_t mask) {
    return gk_emulator_warp(GK_VOTE, mask, holds);
}

GK_FUNCTION bool gk_vote_any(bool holds, uint32_t mask) {
    return gk_vote_ballot(holds, mask) != 0;
}

GK_FUNCTION bool gk_vote_all(bool holds, uint32_t mask) {
    return gk_vote_ballot(holds, mask) == mask;
}

/* `bounds` has a clamp in bits 0 to 4, and in bits 8 to 12 the lane bits that stay fixed. A source past the
 * limit that these give is replaced by the thread's own lane. */
#define GK_DEFINE_SHFL(mode, source_lane, is_valid)                                                          \
    GK_FUNCTION uint32_t gk_shfl_##mode##_32(uint32_t word, uint32_t lanes, uint32_t bounds,                 \
                                             uint32_t mask) {                                                \
        const int lane = (int)gk_lane();                                                                     \
        const int operand = (int)(lanes & 31);                                                               \
        const int fixed = (int)(bounds >> 8 & 31);                                                           \
        const int limit = (lane & fixed) | ((int)(bounds & 31) & ~fixed);                                    \
        const int source = source_lane;                                                                      \
        return gk_emulator_shuffle(GK_SHFL_##mode, mask, word, (uint32_t)((is_valid) ? source : lane));      \
    }
GK_DEFINE_SHFL(idx, (lane & fixed) | (operand & ~fixed), source <= limit)
GK_DEFINE_SHFL(bfly, lane ^ operand, source <= limit)
GK_DEFINE_SHFL(up, lane - operand, source >= limit)
GK_DEFINE_SHFL(down, lane + operand, source <= limit)

GK_FUNCTION uint32_t gk_match_64(uint64_t word, uint32_t mask) {
    return gk_emulator_warp(GK_MATCH, mask, word);
}

GK_FUNCTION uint32_t gk_match_32(uint32_t word, uint32_t mask) {
    return gk_match_64(word, mask);
}

#define GK_DEFINE_REDUX(op, T, ptx)                                                                          \
    GK_FUNCTION uint32_t gk_combine_##op##_##T(uint32_t a, uint32_t b) {                                     \
        return gk_bits_##T(gk_##op##_##T(gk_from_bits_##T(a), gk_from_bits_##T(b)));                         \
    }                                                                                                        \
    GK_FUNCTION gk_type_##T gk_redux_##op##_##T(gk_type_##T value, uint32_t mask) {                          \
        return gk_from_bits_##T(gk_emulator_reduce(gk_combine_##op##_##T, mask, gk_bits_##T(value)));        \
    }

#endif
