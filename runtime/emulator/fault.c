/* The messages with which the emulator stops a kernel. */
#include "machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define DESCRIPTION(enumerator, description) description,
static const char *const collective_names[] = {GK_EACH_COLLECTIVE(DESCRIPTION)};

gk_phrase gk_say(const char *format, ...) {
    gk_phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static _Noreturn void stop(void) {
    gk_device.status = GK_FAULT;
    gk_schedule_stop();
}

void gk_emulator_fault(gk_site at, const char *format, const char *name, int64_t first, int64_t second,
                       int64_t third) {
    gk_report report;
    gk_report_begin(&report, at, format, name, first, second, third);
    for (int axis = 0; axis < 3; axis++) {
        report.values[GK_REPORT_THREAD + axis] = gk_running->id[axis];
        report.values[GK_REPORT_BLOCK + axis] = gk_running->block->id[axis];
    }
    gk_report_finish(&report);
    snprintf(gk_device.message, sizeof gk_device.message, "%s", report.text);
    stop();
}

static bool is_at_barrier(const gk_thread *thread) {
    return gk_warp_of(thread)->at_barrier & gk_lane_bit(thread);
}

static bool is_at_warp_collective(const gk_thread *thread) {
    return gk_warp_of(thread)->at_warp_collective & gk_lane_bit(thread);
}

static gk_phrase name_of(const gk_thread *thread) {
    const uint16_t *id = thread->state.id;
    const uint32_t *block = thread->state.block->id;
    return gk_say("thread (%d, %d, %d) of block (%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", id[0], id[1], id[2],
                  block[0], block[1], block[2]);
}

static gk_phrase collective_of(const gk_thread *thread) {
    const char *name = collective_names[thread->kind];
    if (is_at_warp_collective(thread)) return gk_say("%s of lanes 0x%08" PRIx32, name, thread->mask);
    return gk_say("%s at %s:%d", name, thread->file, thread->line);
}

void gk_fault_in_thread(const gk_thread *thread, const char *problem) {
    const gk_kernel *kernel = gk_device.launch->kernel;
    const gk_phrase place =
        is_at_barrier(thread) ? gk_say("%s:%d", thread->file, thread->line) : gk_say("%s", kernel->file);
    snprintf(gk_device.message, sizeof gk_device.message, "%s: %s, in %s of kernel %s", place.text, problem,
             name_of(thread).text, kernel->name);
    stop();
}

void gk_fault_mismatch(const gk_thread *thread, const gk_thread *other) {
    gk_fault_in_thread(thread, gk_say("mismatched collectives: %s meets %s by %s", collective_of(thread).text,
                                      collective_of(other).text, name_of(other).text)
                                   .text);
}

void gk_fault_endless_spin(const gk_thread *thread) {
    const int64_t waiting = gk_device.grid_blocks - gk_device.started_blocks;
    const gk_phrase blocks =
        gk_say(" (%" PRId64 " of the grid's blocks cannot start until others finish)", waiting);
    gk_fault_in_thread(
        thread, gk_say("deadlock: a spin-wait can never end, as no thread that can run changes memory%s",
                       waiting ? blocks.text : "")
                    .text);
}

static bool is_awaited_by(const gk_thread *other, const gk_thread *waiter) {
    if (is_at_barrier(waiter)) return !is_at_barrier(other);
    if (gk_warp_of(other) != gk_warp_of(waiter) || !(waiter->mask & gk_lane_bit(other))) return false;
    if (is_at_warp_collective(other)) return other->mask != waiter->mask;
    return waiter->kind != GK_WARP_SYNC || is_at_barrier(other);
}

static const gk_thread *find_awaited(const gk_thread *waiter) {
    const gk_thread *threads = gk_block_of(waiter)->threads;
    for (uint32_t rank = 0; rank < gk_device.block_threads; rank++) {
        if (is_awaited_by(&threads[rank], waiter)) return &threads[rank];
    }
    return NULL;
}

static gk_phrase describe_awaited(const gk_thread *waiter) {
    const gk_thread *other = find_awaited(waiter);
    if (!other)
        return gk_say("%s",
                      is_at_barrier(waiter) ? "a block that has finished" : "a lane that the block lacks");
    if (!is_at_barrier(other) && !is_at_warp_collective(other)) {
        return gk_say("%s, which has finished", name_of(other).text);
    }
    return gk_say("%s, which waits at %s", name_of(other).text, collective_of(other).text);
}

/* A block that is whole at the grid's barrier is to blame only if no other is stuck. */
static const gk_thread *find_waiter(void) {
    for (uint32_t index = 0; index < gk_device.block_count * gk_device.block_threads; index++) {
        const gk_thread *thread = &gk_device.threads[index];
        const bool is_whole = gk_block_of(thread)->arrival_count == gk_device.block_threads;
        if (!is_whole && (is_at_barrier(thread) || is_at_warp_collective(thread))) return thread;
    }
    return gk_device.first_grid_arrival;
}

void gk_fault_deadlock(void) {
    const gk_thread *waiter = find_waiter();
    gk_fault_in_thread(
        waiter,
        gk_say("deadlock: %s waits for %s", collective_of(waiter).text, describe_awaited(waiter).text).text);
}
