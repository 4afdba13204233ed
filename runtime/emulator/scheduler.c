/* Chooses which thread runs next, from a seeded sequence. It stays with one block for a random number of
 * turns, which keeps the stacks in use few, and picks at random among that block's ready threads. */
#include "machine.h"

#include <stdio.h>

enum {
    /* A block is favoured for 2^0 to 2^12 turns: now a fine interleaving, now a long head start. */
    TURN_SCALES = 13,
    /* One atomic access in this many ends the thread's turn. */
    ACCESSES_PER_TURN = 4
};

gk_machine gk_device;
const gk_thread_state *gk_running;

/* The upper half of a linear congruential sequence, scaled to the bound. */
static uint32_t random_below(uint32_t bound) {
    gk_device.random = gk_device.random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((gk_device.random >> 32) * bound >> 32);
}

static bool favour_a_block(void) {
    uint32_t place = random_below(gk_device.block_count);
    for (uint32_t tried = 0; tried < gk_device.block_count; tried++) {
        if (gk_device.blocks[place].ready_count != 0) {
            gk_device.favoured = &gk_device.blocks[place];
            gk_device.turns = 1U << random_below(TURN_SCALES);
            return true;
        }
        if (++place == gk_device.block_count) place = 0;
    }
    return false;
}

/* Gives NULL if no thread can run. */
static inline gk_thread *take_ready_thread(void) {
    const bool is_over = gk_device.turns == 0 || gk_device.favoured->ready_count == 0;
    if (is_over && !favour_a_block()) return NULL;
    gk_device.turns--;
    gk_block *block = gk_device.favoured;
    uint16_t *chosen = &block->ready[random_below(block->ready_count)];
    gk_thread *thread = &block->threads[*chosen];
    *chosen = block->ready[--block->ready_count];
    return thread;
}

/* Runs threads on this fiber for as long as the next one has none, so those that never wait cost no switch.
 */
static gk_thread *run_new_threads(gk_fiber *self) {
    void (*const entry)(void **) = (void (*)(void **))gk_device.launch->kernel->entry;
    gk_thread *thread = gk_running_thread();
    do {
        thread->fiber = self;
        gk_running = &thread->state;
        entry(gk_device.arguments);
        thread->fiber = NULL;
        gk_watchdog_note_progress();
        gk_blocks_retire(thread);
        thread = take_ready_thread();
    } while (thread && !thread->fiber);
    return thread;
}

static void fiber_body(void) {
    gk_fiber *const self = gk_running_thread()->fiber;
    for (;;) {
        const gk_thread *next = run_new_threads(self);
        if (!next && gk_device.finished_blocks < gk_device.grid_blocks) gk_fault_deadlock();
        self->next_idle = gk_device.idle_fibers;
        gk_device.idle_fibers = self;
        gk_running = next ? &next->state : NULL;
        gk_fiber_switch(self, next ? next->fiber : &gk_device.host);
    }
}

static gk_fiber *take_idle_fiber(void) {
    gk_fiber *fiber = gk_device.idle_fibers;
    if (!fiber) return gk_fiber_create(fiber_body);
    gk_device.idle_fibers = fiber->next_idle;
    return fiber;
}

static void lack_memory(void) {
    gk_device.status = GK_DEVICE_ERROR;
    snprintf(gk_device.message, sizeof gk_device.message,
             "the emulator ran out of memory, or of memory mappings, for the threads of kernel %s",
             gk_device.launch->kernel->name);
}

static inline void resume(gk_fiber *from, gk_thread *thread) {
    if (!thread->fiber) thread->fiber = take_idle_fiber();
    if (thread->fiber) {
        gk_running = &thread->state;
        gk_fiber_switch(from, thread->fiber);
        return;
    }
    lack_memory();
    if (from != &gk_device.host) gk_fiber_switch(from, &gk_device.host);
}

void gk_schedule_launch(uint64_t seed) {
    /* Scrambled, since neighbouring seeds would begin with the same choices. */
    gk_device.random = (seed ^ seed >> 32) * UINT64_C(0x9e3779b97f4a7c15) + seed;
    gk_device.turns = 0;
    gk_watchdog_reset();
    gk_announce(GK_LAUNCH_BEGINS, NULL, 0);
    gk_thread *first = gk_blocks_load() ? take_ready_thread() : NULL;
    if (first) {
        resume(&gk_device.host, first);
    } else {
        lack_memory();
    }
    gk_announce(GK_LAUNCH_ENDS, NULL, 0);
    gk_blocks_unload();
}

void gk_schedule_next(void) {
    gk_thread *self = gk_running_thread();
    gk_thread *next = take_ready_thread();
    if (!next) gk_fault_deadlock();
    if (next != self) resume(self->fiber, next);
}

/* The fibers are abandoned as they are, since nothing runs after a fault. */
void gk_schedule_stop(void) {
    static gk_fiber abandoned;
    gk_fiber_switch(&abandoned, &gk_device.host);
    __builtin_trap();
}

GK_UNWATCHED void end_turn(void) {
    gk_make_ready(gk_running_thread());
    gk_schedule_next();
}

GK_UNWATCHED void follow_access(bool is_progress) {
    if (is_progress) {
        gk_watchdog_note_progress();
    } else {
        gk_watchdog_note_poll();
    }
    if (random_below(ACCESSES_PER_TURN) == 0) end_turn();
}

void gk_emulator_atomic(bool is_progress) {
    follow_access(is_progress);
    gk_watchdog_check();
}

void gk_emulator_yield(void) {
    end_turn();
    gk_watchdog_check();
}
