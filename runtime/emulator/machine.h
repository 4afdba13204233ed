/* The emulated device: its limits, the state of the running launch, and the calls between its parts. */
#ifndef GK_MACHINE_H
#define GK_MACHINE_H

#include "../host/backend.h"
#include "fiber.h"

#include <gpuc/emulator.h>

/* An sm_90 with few multiprocessors. */
enum {
    GK_MULTIPROCESSORS = 4,
    GK_WARP_LANES = 32,
    GK_WARPS_PER_SM = 64,
    GK_BLOCKS_PER_SM = 32,
    GK_SHARED_BYTES_PER_SM = 228 * 1024,
    GK_RESERVED_SHARED_BYTES = 1024,
    GK_MAX_BLOCK_THREADS = 1024,
    GK_MAX_RESIDENT_BLOCKS = GK_MULTIPROCESSORS * GK_BLOCKS_PER_SM,
    GK_MAX_RESIDENT_THREADS = GK_MULTIPROCESSORS * GK_WARPS_PER_SM * GK_WARP_LANES
};

/* A thread has a fiber from its first step to its last. The rest describes the collective that it is at. */
typedef struct gk_thread {
    gk_thread_state state;
    gk_fiber *fiber;
    uint64_t value;
    uint32_t mask;
    uint32_t source;
    uint32_t result;
    gk_collective kind;
    gk_combiner *combine;
    const char *file; /* With `line`, known only at a barrier of the block or the grid. */
    int line;
} gk_thread;

/* Sets of lanes. One that is live and in neither of the others is running or ready to. */
typedef struct gk_warp {
    uint32_t live;
    uint32_t at_warp_collective;
    uint32_t at_barrier;
} gk_warp;

/* A place for a resident block, which the grid's blocks occupy one after another. */
typedef struct gk_block {
    gk_block_state state;
    gk_thread *threads;
    uint16_t *ready; /* The ranks that can run, but for the one that is running. */
    uint32_t ready_count;
    uint32_t live_count;
    uint32_t arrival_count;
    uint32_t vote_count;
    const gk_thread *first_arrival;
    gk_warp warps[GK_MAX_BLOCK_THREADS / GK_WARP_LANES];
} gk_block;

typedef struct gk_machine {
    const gk_launch *launch;
    void **arguments;
    uint32_t block_threads;
    uint32_t block_count; /* Of the places in `blocks` that this launch uses. */
    int64_t grid_blocks;
    int64_t started_blocks;
    int64_t finished_blocks;
    int64_t grid_arrival_count;
    const gk_thread *first_grid_arrival;

    uint64_t random;
    gk_block *favoured; /* The block whose threads run for the next `turns` turns. */
    uint32_t turns;
    gk_fiber host;
    gk_fiber *idle_fibers;

    uint64_t idle_polls; /* Since an atomic last changed memory, or a thread finished. */
    uint64_t patience;   /* How many of them pass before the watchdog looks. */
    bool is_watched;

    gk_status status; /* Anything but GK_OK is final. */
    char message[GK_MESSAGE_BYTES];

    gk_block blocks[GK_MAX_RESIDENT_BLOCKS];
    gk_thread threads[GK_MAX_RESIDENT_THREADS];
    uint16_t ready[GK_MAX_RESIDENT_THREADS];
} gk_machine;

/* Kernels carry no pointer to the device, so there is one. backend.c lets one launch at a time use it. */
extern __attribute__((visibility("hidden"))) gk_machine gk_device;

static inline gk_thread *gk_running_thread(void) {
    return (gk_thread *)gk_running;
}

static inline gk_block *gk_block_of(const gk_thread *thread) {
    return (gk_block *)thread->state.block;
}

static inline gk_warp *gk_warp_of(const gk_thread *thread) {
    return &gk_block_of(thread)->warps[thread->state.rank / GK_WARP_LANES];
}

static inline uint32_t gk_lane_of(const gk_thread *thread) {
    return thread->state.rank % GK_WARP_LANES;
}

static inline uint32_t gk_lane_bit(const gk_thread *thread) {
    return UINT32_C(1) << gk_lane_of(thread);
}

#define EACH_LANE(lanes, mask) for (uint32_t lanes = (mask); (lanes) != 0; (lanes) &= (lanes)-1)

/* The thread in the lowest of `lanes`, in the warp of `peer`. */
static inline gk_thread *gk_first_of(uint32_t lanes, const gk_thread *peer) {
    return &gk_block_of(peer)->threads[peer->state.rank - gk_lane_of(peer) + (uint32_t)__builtin_ctz(lanes)];
}

static inline uint32_t gk_warp_count(uint32_t threads) {
    return (threads + GK_WARP_LANES - 1) / GK_WARP_LANES;
}

static inline void gk_make_ready(const gk_thread *thread) {
    gk_block *block = gk_block_of(thread);
    block->ready[block->ready_count++] = thread->state.rank;
}

typedef enum gk_event {
    GK_LAUNCH_BEGINS,
    GK_BLOCK_BEGINS,
    GK_WARP_MEETS,
    GK_BLOCK_MEETS,
    GK_GRID_MEETS,
    GK_LAUNCH_ENDS
} gk_event;

/* The race detector, if it is linked in. `thread` is one of the block or warp that the event is about. */
__attribute__((weak)) void gk_detector_observe(gk_event event, const gk_thread *thread, uint32_t lanes);

static inline void gk_announce(gk_event event, const gk_thread *thread, uint32_t lanes) {
    if (gk_detector_observe) gk_detector_observe(event, thread, lanes);
}

/* blocks.c */
int64_t gk_blocks_that_fit(const gk_kernel *kernel, int64_t shared_bytes);
bool gk_blocks_load(void); /* False if memory runs out. gk_blocks_unload follows either way. */
void gk_blocks_unload(void);
void gk_blocks_retire(const gk_thread *thread);

/* scheduler.c */
void gk_schedule_launch(uint64_t seed);
void gk_schedule_next(void); /* Suspends the running thread until it is ready and its turn comes. */
_Noreturn void gk_schedule_stop(void);

/* collective.c: a finished thread no longer holds up the barriers that `unsafe` code may leave early. */
void gk_collectives_excuse(const gk_thread *thread);

/* watchdog.c: ends the launch if the threads that can run are all spinning for good. */
void gk_watchdog_reset(void);
void gk_watchdog_begin(void);
void gk_watchdog_examine(const char *stack_pointer);
__attribute__((visibility("hidden"))) void gk_watchdog_observe(void); /* In switch.S. */

static inline void gk_watchdog_note_progress(void) {
    gk_device.idle_polls = 0;
    gk_device.is_watched = false;
}

static inline void gk_watchdog_note_poll(void) {
    if (++gk_device.idle_polls > gk_device.patience && !gk_device.is_watched) gk_watchdog_begin();
}

/* Ends each call from a kernel. The caller's frame counts as the thread's state, so the call's real work is
 * done in a function that is GK_UNWATCHED. */
#define GK_UNWATCHED __attribute__((noinline)) static
static inline __attribute__((always_inline)) void gk_watchdog_check(void) {
    if (gk_device.is_watched) gk_watchdog_observe();
}

/* fault.c */
typedef struct gk_phrase {
    char text[GK_QUOTED_BYTES];
} gk_phrase;

__attribute__((format(printf, 1, 2))) gk_phrase gk_say(const char *format, ...);

/* Each of these records a message and stops the launch. */
_Noreturn void gk_fault_in_thread(const gk_thread *thread, const char *problem);
_Noreturn void gk_fault_mismatch(const gk_thread *thread, const gk_thread *other);
_Noreturn void gk_fault_deadlock(void);
_Noreturn void gk_fault_endless_spin(const gk_thread *thread);

#endif
