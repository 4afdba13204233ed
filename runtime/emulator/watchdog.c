/* Finds spin-waits that can never end. After many polls that changed nothing, it looks at the registers and
 * stack of each thread that runs. If every such thread has come back to a state that it was in before, and
 * memory then stays the same for a long while, nothing new can happen. A loop that counts is left alone. */
#include "machine.h"

#include <string.h>

enum {
    FIRST_PATIENCE = 1 << 20,
    /* A thread that takes this many steps without repeating a state is held to be at work. */
    MOST_STEPS = 1 << 10,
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

/* A stack holds a sanitizer's red zones. */
__attribute__((no_sanitize_address)) static uint64_t hash(uint64_t sum, const void *data, size_t bytes) {
    const unsigned char *next = data;
    for (size_t index = 0; index < bytes; index++) sum = (sum ^ next[index]) * UINT64_C(0x100000001b3);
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

static void step_cycling_thread(void) {
    if (++watch.quiet_steps % QUIET_STEPS != 0 || !are_ready_threads_cycling()) return;
    const uint64_t memory = hash_memory();
    if (watch.has_memory_hash && memory == watch.memory_hash) gk_fault_endless_spin(gk_running_thread());
    if (watch.has_memory_hash) gk_watchdog_note_progress();
    watch.memory_hash = memory;
    watch.has_memory_hash = true;
}

void gk_watchdog_examine(const char *stack_pointer) {
    const gk_thread *thread = gk_running_thread();
    history *own = history_of(thread);
    if (own->is_cycling) {
        step_cycling_thread();
        return;
    }
    const uint64_t state = hash(1, stack_pointer, (size_t)((const char *)thread->fiber - stack_pointer));
    watch.has_memory_hash = false;
    own->is_cycling = own->steps != 0 && state == own->mark;
    if ((own->steps & (own->steps - 1)) == 0) own->mark = state;
    if (++own->steps > MOST_STEPS) gk_watchdog_note_progress();
}

/* Each look costs time, so the next comes later. */
void gk_watchdog_begin(void) {
    memset(&watch, 0, sizeof watch);
    gk_device.is_watched = true;
    gk_device.patience *= 2;
}

void gk_watchdog_reset(void) {
    gk_watchdog_note_progress();
    gk_device.patience = FIRST_PATIENCE;
}
