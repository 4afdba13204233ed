/* The calls that a kernel makes into the emulator. Each may let other threads run before it returns. */
#ifndef GK_EMULATOR_H
#define GK_EMULATOR_H

#include "report.h"

typedef struct gk_block_state {
    uint32_t id[3];
    uint32_t grid[3];
    uint32_t size[3];
    uint32_t first_warp_slot;
    unsigned char *shared;
} gk_block_state;

typedef struct gk_thread_state {
    const gk_block_state *block;
    uint16_t id[3];
    uint16_t rank;
} gk_thread_state;

/* The emulator runs one thread of one kernel at a time, whatever the host's threads do. */
GK_EXTERN const gk_thread_state *gk_running;

/* Rows are X(enumerator, what a message calls it). The barriers come first. */
#define GK_EACH_COLLECTIVE(X)                                                                                \
    X(GK_GRID_SYNC, "a grid barrier")                                                                        \
    X(GK_BLOCK_SYNC, "a block barrier")                                                                      \
    X(GK_BLOCK_VOTE, "a block vote")                                                                         \
    X(GK_UNALIGNED_SYNC, "an unaligned block barrier")                                                       \
    X(GK_WARP_SYNC, "a warp barrier")                                                                        \
    X(GK_VOTE, "a vote")                                                                                     \
    X(GK_MATCH, "a match")                                                                                   \
    X(GK_SHFL_idx, "a shuffle")                                                                              \
    X(GK_SHFL_bfly, "a shuffle by xor")                                                                      \
    X(GK_SHFL_up, "a shuffle up")                                                                            \
    X(GK_SHFL_down, "a shuffle down")                                                                        \
    X(GK_REDUX, "a reduction")

#define GK_ENUMERATE_COLLECTIVE(enumerator, description) enumerator,
typedef enum gk_collective { GK_EACH_COLLECTIVE(GK_ENUMERATE_COLLECTIVE) } gk_collective;

/* Waits for the block or the grid. Returns how many of the block's threads voted true. */
GK_EXTERN uint32_t gk_emulator_barrier(gk_collective kind, bool vote, const char *file, int line);

/* These wait for the lanes of `mask`, and return this one's result. `source` is the lane to read. */
GK_EXTERN uint32_t gk_emulator_warp(gk_collective kind, uint32_t mask, uint64_t value);
GK_EXTERN uint32_t gk_emulator_shuffle(gk_collective kind, uint32_t mask, uint32_t value, uint32_t source);

typedef uint32_t gk_combiner(uint32_t a, uint32_t b);
GK_EXTERN uint32_t gk_emulator_reduce(gk_combiner *combine, uint32_t mask, uint32_t value);

/* Follows each atomic access. `is_progress` is false if it can have ended no other thread's wait. */
GK_EXTERN void gk_emulator_atomic(bool is_progress);
GK_EXTERN void gk_emulator_yield(void);

/* Stops the kernel. The arguments are those of gk_report_begin. */
GK_EXTERN __attribute__((cold, noreturn)) void gk_emulator_fault(gk_site at, const char *format,
                                                                 const char *name, int64_t first,
                                                                 int64_t second, int64_t third);

#endif
