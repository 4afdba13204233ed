// Runs a subject, standing between its code and the runtime to choose the grid, fill the buffers and see
// failed checks. A thread that fails one never goes on, but the others do, as on a GPU.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr.
#include "run.h"

#include "base/text.h"
#include "inputs.h"
#include "runtime/detector/detector.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PARAMETERS = 32,
    BUFFER_BYTES = 4 << 20,
    LAUNCHER_FRAME_BYTES = 1 << 16,
    ATTEMPTS = 400,
    // A launch must be this small, unless half of the attempts have failed or it is a witness's.
    USUAL_THREADS = 768,
    USUAL_ELEMENTS = 3000,
    USUAL_ACCESSES = 100000,
    LARGE_FACTOR = 64
};

// The run in progress. The functions that generated code calls have no other way to it.
static struct {
    Arena *arena;
    const Subject *subject;
    const Witness *witness;
    Random random;
    int64_t block_count; // where the launcher or the device would choose
    int64_t allowance, accesses_left;
    RunKind kind;
    const char *event;
    uint64_t digest;
    void *buffers[MOST_PARAMETERS];
} current;

static _Noreturn void stop(RunKind kind, const char *event) {
    current.kind = kind;
    current.event = arena_format(current.arena, "%s", event);
    gk_schedule_stop();
}

static bool is_witness_thread(void) {
    for (int i = 0; i < current.witness->thread_count; i++) {
        const ThreadIds *ids = &current.witness->threads[i];
        int axis = 0;
        while (axis < 3 && ids->thread[axis] == gk_running->id[axis] &&
               ids->block[axis] == gk_running->block->id[axis])
            axis++;
        if (axis == 3) return true;
    }
    return false;
}

static bool admits(const gk_access *access) {
    (void)access;
    if (--current.accesses_left < 0) stop(RUN_TOO_LARGE, "it went on for too long");
    return !current.witness || is_witness_thread();
}

static void on_finding(const gk_finding *finding) {
    static const char *const names[] = {[GK_RACE] = "a race",
                                        [GK_NARROW_SCOPE] = "too narrow a scope",
                                        [GK_MIXED_ACCESS] = "mixed access",
                                        [GK_UNWRITTEN_READ] = "an unwritten read"};
    const Witness *witness = current.witness;
    const bool is_race = finding->kind != GK_UNWRITTEN_READ;
    if (!witness) {
        const gk_stamp *own = &finding->access.stamp, *other = &finding->earlier.stamp;
        const gk_phrase with = gk_say(", with rank %d of block %" PRId64, other->rank, other->block);
        stop(RUN_VIOLATION, gk_say("%s on element %" PRId64 " of `%s` by rank %d of block %" PRId64 "%s",
                                   names[finding->kind], finding->element, finding->array->name, own->rank,
                                   own->block, is_race ? with.text : "")
                                .text);
    }
    if (witness->claim == (is_race ? CLAIM_COLLISION : CLAIM_UNWRITTEN_READ) && is_witness_thread() &&
        element_position(&witness->element, finding->array) == finding->element)
        stop(RUN_CONFIRMED, names[finding->kind]);
}

// Beside arrays and its own stack, a thread reads only its arguments and the program's constants.
static void on_other_memory(const void *address) {
    Dl_info module;
    const uintptr_t frame = (uintptr_t)gk_device.arguments - LAUNCHER_FRAME_BYTES / 2;
    if ((uintptr_t)address - frame >= LAUNCHER_FRAME_BYTES && !dladdr(address, &module))
        stop(RUN_VIOLATION, "an access outside every array");
}

static bool is_claimed_overrun(gk_site at, int64_t index) {
    const Witness *witness = current.witness;
    return witness->claim == CLAIM_OVERRUN && is_witness_thread() && (uint32_t)at.line == witness->line &&
           (!witness->has_index || index == witness->index);
}

// The thread waits at a collective of no lanes, so the launch ends as a deadlock.
static _Noreturn void park(void) {
    gk_thread *self = gk_running_thread();
    self->kind = GK_VOTE;
    self->mask = 0;
    gk_warp_of(self)->at_warp_collective |= gk_lane_bit(self);
    gk_schedule_next();
    UNREACHABLE();
}

// Generated code calls these three in place of the runtime's.
__typeof__(gk_emulator_fault) run_fail;
__typeof__(gk_launch_resident_blocks) run_resident_blocks;
__typeof__(gk_launch_run) run_launch;

void run_fail(gk_site at, const char *format, const char *name, int64_t first, int64_t second,
              int64_t third) {
    gk_report report;
    gk_report_begin(&report, at, format, name, first, second, third);
    report.formats[2] = "";
    gk_report_finish(&report);
    const gk_phrase event = gk_say("%s, in rank %d", report.text, gk_running->rank);
    if (current.witness && is_claimed_overrun(at, first)) stop(RUN_CONFIRMED, event.text);
    if (!current.witness && strcmp(at.file, PROVED_CHECK_FILE) == 0) stop(RUN_VIOLATION, event.text);
    if (current.kind == RUN_CLEAN) current.event = arena_format(current.arena, "%s", event.text);
    current.kind = RUN_FAILED_CHECK;
    park();
}

int64_t run_resident_blocks(gk_launch *launch) {
    (void)launch;
    return current.block_count;
}

static bool is_too_large(const gk_launch *launch) {
    Wide threads = gk_block_threads(launch->kernel);
    const int64_t most_threads = USUAL_THREADS * current.allowance;
    for (int axis = 0; axis < 3 && threads <= most_threads; axis++) threads *= launch->grid[axis];
    for (int i = 0; i < launch->buffer_count; i++) {
        const gk_buffer *buffer = &launch->buffers[i];
        if (gk_buffer_bytes(buffer) > USUAL_ELEMENTS * current.allowance * buffer->element_bytes) return true;
    }
    return threads > most_threads;
}

static void fill_buffers(const gk_launch *launch) {
    VEC_EACH (param, current.subject->kernel->function.params)
        for (int i = 0; i < launch->buffer_count; i++)
            if (strcmp(launch->buffers[i].name, (*param)->name) == 0)
                fill_buffer(current.arena, &current.random, *param, &launch->buffers[i], current.witness);
}

// A stopped launch leaves the emulator unusable, as a fault does a GPU. A new process would cost far more.
static void recover(void) {
    for (uint32_t i = 0; i < gk_device.block_count * gk_device.block_threads; i++) {
        gk_fiber *fiber = gk_device.threads[i].fiber;
        if (!fiber) continue;
        gk_fiber_rewind(fiber);
        fiber->next_idle = gk_device.idle_fibers;
        gk_device.idle_fibers = fiber;
    }
    gk_device.block_count = 0;
    gk_device.grid_arrival_count = 0;
    gk_device.status = GK_OK;
}

// A thread that has failed a check holds the others up, so a deadlock then means nothing.
static void hear_emulator(void) {
    if (gk_device.status == GK_DEVICE_ERROR) give_up("%s", gk_device.message);
    if (gk_device.status == GK_OK ||
        (current.kind == RUN_FAILED_CHECK && strstr(gk_device.message, "deadlock")))
        return;
    current.kind = RUN_VIOLATION;
    current.event = arena_format(current.arena, "%s", gk_device.message);
}

static uint64_t digest_buffers(const gk_launch *launch) {
    uint64_t digest = 0;
    for (const gk_buffer *buffer = launch->buffers; buffer < launch->buffers + launch->buffer_count;
         buffer++) {
        const bool is_bag = strcmp(buffer->name, "bag") == 0;
        const unsigned char *bytes = buffer->data;
        for (int64_t first = 0; buffer->is_written && first < gk_buffer_bytes(buffer);
             first += buffer->element_bytes) {
            Random mixer = {is_bag ? 0 : (uint64_t)first};
            for (int i = 0; i < buffer->element_bytes; i++)
                mixer.state = random_draw(&mixer, UINT64_MAX) + bytes[first + i];
            digest += random_draw(&mixer, UINT64_MAX);
        }
    }
    return digest;
}

gk_status run_launch(gk_launch *launch, void **arguments) {
    // The optimiser may leave the size of the blocks to the runtime, with the grid.
    if (!launch->has_grid && !current.subject->optimises)
        gk_launch_grid(launch, launch->kernel->flags & GK_GRID_LOOPS ? current.block_count : 1, 1, 1);
    // Buffers that are larger than those on offer are refused for overlapping.
    if ((launch->status == GK_OK || strstr(gk_last_error(), "overlaps")) && is_too_large(launch)) {
        current.kind = RUN_TOO_LARGE;
        return GK_BAD_ARGUMENT;
    }
    if (launch->status != GK_OK) return launch->status;
    fill_buffers(launch);
    current.kind = RUN_CLEAN;
    current.accesses_left = USUAL_ACCESSES * current.allowance;
    const gk_status status = gk_launch_run(launch, arguments);
    if (status != GK_OK) current.kind = RUN_REFUSED;
    hear_emulator();
    current.digest = digest_buffers(launch);
    recover();
    return status;
}

static int64_t choose_block_count(void) {
    const Witness *witness = current.witness;
    if (!witness) return 1 + (int64_t)random_draw(&current.random, 3);
    const Setting *resident = witness_setting(witness, "resident_blocks");
    return resident ? resident->value : witness->grid[0] ? witness->grid[0] : 1;
}

// Returns false if the launch did not start.
static bool attempt(Text *account) {
    const IrVars *params = &current.subject->kernel->function.params;
    const IrVars *signature = &current.subject->kernel->signature;
    if (signature->count > MOST_PARAMETERS) give_up("%s has too many parameters", current.subject->label);
    for (uint32_t i = 0; i < signature->count; i++) {
        const IrVar *whole = signature->items[i];
        if (!current.buffers[i]) current.buffers[i] = gk_alloc(BUFFER_BYTES);
        VEC_EACH (each, *params) {
            const IrVar *param = *each;
            if (param->kind != VAR_VALUE || (param != whole && param->whole != whole)) continue;
            const int64_t value =
                choose_value(&current.random, current.subject->kernel, param, current.witness);
            store_scalar(current.buffers[i], whole->type, param->part, value);
            text_format(account, "%s = %" PRId64 ", ", param->name, value);
        }
    }
    current.block_count = choose_block_count();
    text_format(account, "%" PRId64 " blocks if free to choose: ", current.block_count);
    return current.subject->launcher(current.buffers) == GK_OK;
}

Run run_subject(Arena *arena, const Subject *subject, const Witness *witness, uint64_t seed) {
    static const gk_listener listener = {admits, on_finding, on_other_memory};
    gk_detector_listener = &listener;
    setenv("GK_SEED", arena_format(arena, "%" PRIu64, seed), true);
    current.arena = arena;
    current.subject = subject;
    current.witness = witness;
    current.random = (Random){seed};
    current.kind = RUN_REFUSED;
    current.event = "nothing was found";
    for (int count = 0; count < ATTEMPTS; count++) {
        Text account = {.arena = arena};
        current.allowance = witness || count >= ATTEMPTS / 2 ? LARGE_FACTOR : 1;
        if (!attempt(&account)) continue;
        text_add(&account, current.event);
        return (Run){current.kind, text_string(&account), current.digest};
    }
    return (Run){current.kind,
                 current.kind == RUN_REFUSED ? arena_format(arena, "%s", gk_last_error()) : "too large", 0};
}
