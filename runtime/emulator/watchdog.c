/* Finds spin-waits that can never end. After many polls that changed nothing, it looks at the registers and
 * stack of each thread that runs. If every such thread has come back to a state that it was in before, and
 * memory then stays the same for a long while, nothing new can happen. A loop that counts is left alone. */
#include "machine.h"

#include <string.h>

enum {
    FIRST_PATIENCE = 1 << 20,
    /* A thread that passes through this many states without repeating one is taken to be at work. */
    LONGEST_CYCLE = 1 << 9,
    /* How many steps of cycling threads must leave memory as it was. */
    QUIET_STEPS = 1 << 20
};

/* `mark` is the state at the last step whose number was a power of two, as in Brent's search for a cycle. */
typedef struct history {
    uint64_t mark;
    uint32_t steps;
    bool is_cycling;
} history;

static struct {
    history histories[GK_MAX_RESIDENT_THREADS];
    uint64_t quiet_steps;
    uint64_t memory_hash;
    bool has_memory_hash;
} watch;

/* Stacks hold a sanitizer's red zones, and the atomics of a host thread may be writing a buffer. */
__attribute__((no_sanitize("address", "thread"))) static uint64_t hash(uint64_t sum, const void *data,
                                                                       size_t bytes) {
    const unsigned char *next = data;
    for (size_t index = 0; index < bytes; index++) sum = (sum ^ next[index]) * UINT64_C(0x100000001b3);
    return sum;
}

__attribute__((noinline)) static uint64_t hash_frames_above(void) {
    const char *bottom = __builtin_frame_address(0);
    return hash(1, bottom, (size_t)((const char *)gk_running_thread()->fiber - bottom));
}

/* The registers are hashed by having them saved in this frame, which the empty statement keeps in place. */
__attribute__((noinline)) static uint64_t hash_thread(void) {
    __builtin_unwind_init();
    uint64_t sum = hash_frames_above();
    __asm__ __volatile__("" : "+r"(sum));
    return sum;
}

static uint64_t hash_memory(void) {
    const gk_launch *launch = gk_device.launch;
    uint64_t sum = 1;
    for (int index = 0; index < launch->buffer_count; index++) {
        const gk_buffer *buffer = &launch->buffers[index];
        if (buffer->is_written) sum = hash(sum, buffer->data, (size_t)gk_buffer_bytes(buffer));
    }
    for (uint32_t place = 0; place < gk_device.block_count; place++) {
        sum = hash(sum, gk_device.blocks[place].state.shared, (size_t)launch->shared_bytes);
    }
    return sum;
}

static history *history_of(const gk_thread *thread) {
    return &watch.histories[thread - gk_device.threads];
}

static bool are_ready_threads_cycling(void) {
    for (uint32_t place = 0; place < gk_device.block_count; place++) {
        const gk_block *block = &gk_device.blocks[place];
        for (uint32_t index = 0; index < block->ready_count; index++) {
            if (!history_of(&block->threads[block->ready[index]])->is_cycling) return false;
        }
    }
    return true;
}

/* Each look costs time, so the next comes later. */
static void look_away(void) {
    gk_device.idle_polls = 0;
    gk_device.patience *= 2;
}

static void step_cycling_thread(void) {
    if (++watch.quiet_steps % QUIET_STEPS != 0 || !are_ready_threads_cycling()) return;
    const uint64_t memory = hash_memory();
    if (watch.has_memory_hash && memory == watch.memory_hash) gk_fault_endless_spin(gk_running_thread());
    if (watch.has_memory_hash) look_away();
    watch.memory_hash = memory;
    watch.has_memory_hash = true;
}

static void step_thread(uint64_t state) {
    /* Any progress restarts the count of polls, so a look always begins at this count. */
    if (gk_device.idle_polls == gk_device.patience + 1) {
        memset(&watch, 0, sizeof watch);
        gk_device.idle_polls++;
    }
    history *own = history_of(gk_running_thread());
    if (own->is_cycling) {
        step_cycling_thread();
        return;
    }
    watch.has_memory_hash = false;
    own->is_cycling = own->steps != 0 && state == own->mark;
    if ((own->steps & (own->steps - 1)) == 0) own->mark = state;
    if (++own->steps > 2 * LONGEST_CYCLE) look_away();
}

void gk_watchdog_observe(void) {
    const bool is_known =
        gk_device.idle_polls > gk_device.patience + 1 && history_of(gk_running_thread())->is_cycling;
    step_thread(is_known ? 0 : hash_thread());
}

void gk_watchdog_reset(void) {
    gk_device.idle_polls = 0;
    gk_device.patience = FIRST_PATIENCE;
}
