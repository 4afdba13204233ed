/* Follows the emulator's events, and hands each access to the array that it falls in. */
#include "detector.h"

#include <stdio.h>
#include <stdlib.h>

const gk_listener *gk_detector_listener;

/* Instrumented host code runs too, perhaps on other threads during a launch. */
static _Thread_local bool is_in_launch;

/* The buffers come first, and then the shared arrays of each resident block in turn. */
static struct {
    gk_region *regions;
    size_t buffer_count, shared_count;
    bool has_seen_access;
} memory;

static void *require_memory(void *allocation) {
    if (allocation) return allocation;
    fputs("gpuc's race detector ran out of memory\n", stderr);
    abort();
}

void *gk_detector_allocate(size_t count, size_t size) {
    return require_memory(calloc(count + 1, size));
}

void *gk_detector_resize(void *allocation, size_t count, size_t size) {
    return require_memory(realloc(allocation, count * size));
}

static gk_region make_region(const gk_buffer *array, const void *start) {
    gk_region region = {
        .array = array, .start = (uintptr_t)start, .bytes = (uintptr_t)gk_buffer_bytes(array)};
    if (array->is_written)
        region.histories = gk_detector_allocate(region.bytes / GK_WORD_BYTES, sizeof *region.histories);
    return region;
}

static gk_region *shared_regions_of(const gk_block *block) {
    return &memory.regions[memory.buffer_count + (size_t)(block - gk_device.blocks) * memory.shared_count];
}

static void begin_launch(void) {
    const gk_launch *launch = gk_device.launch;
    memory.buffer_count = (size_t)launch->buffer_count;
    memory.shared_count = 0;
    memory.has_seen_access = false;
    for (const gk_shared_array *each = launch->shared_arrays; each; each = each->next) memory.shared_count++;
    memory.regions = gk_detector_allocate(memory.buffer_count + memory.shared_count * GK_MAX_RESIDENT_BLOCKS,
                                          sizeof *memory.regions);
    for (size_t index = 0; index < memory.buffer_count; index++)
        memory.regions[index] = make_region(&launch->buffers[index], launch->buffers[index].data);
    gk_order_begin();
    is_in_launch = true;
}

static void free_region(const gk_region *region) {
    free(region->histories);
    free(region->last_writes);
    free(region->declarations);
}

static void start_block(const gk_block *block) {
    gk_order_start_block(block);
    gk_region *region = shared_regions_of(block);
    for (const gk_shared_array *each = gk_device.launch->shared_arrays; each; each = each->next, region++) {
        if (region->histories) gk_history_forget(region);
        free_region(region);
        *region = make_region(&each->array, block->state.shared + each->offset);
        region->last_writes = gk_detector_allocate(region->bytes, sizeof *region->last_writes);
        region->declarations = gk_detector_allocate(gk_device.block_threads, sizeof *region->declarations);
    }
}

/* Every thread reads its arguments, so a launch with no access at all was not instrumented. */
static void end_launch(void) {
    is_in_launch = false;
    const gk_region *end = shared_regions_of(&gk_device.blocks[gk_device.block_count]);
    for (const gk_region *region = memory.regions; region < end; region++) free_region(region);
    free(memory.regions);
    gk_history_end();
    gk_release_end();
    gk_order_end();
    if (memory.has_seen_access || gk_device.status != GK_OK) return;
    gk_device.status = GK_DEVICE_ERROR;
    snprintf(gk_device.message, sizeof gk_device.message,
             "the race detector cannot see into kernel %s: compile it with the flags of "
             "`gpuc --cpu --detect-races --cflags`, and without -save-temps or a compiler cache",
             gk_device.launch->kernel->name);
}

void gk_detector_observe(gk_event event, const gk_thread *thread, uint32_t lanes) {
    switch (event) {
    case GK_LAUNCH_BEGINS: begin_launch(); break;
    case GK_BLOCK_BEGINS: start_block(gk_block_of(thread)); break;
    case GK_WARP_MEETS: gk_order_warp_barrier(thread, lanes); break;
    case GK_BLOCK_MEETS: gk_order_block_barrier(gk_block_of(thread)); break;
    case GK_GRID_MEETS: gk_order_grid_barrier(); break;
    case GK_LAUNCH_ENDS: end_launch(); break;
    }
}

void gk_detector_find(gk_finding_kind kind, const gk_region *region, uintptr_t offset,
                      const gk_access *access, const gk_access *earlier) {
    gk_finding finding = {kind, region->array, (int64_t)offset / region->array->element_bytes,
                          .access = *access};
    if (earlier) finding.earlier = *earlier;
    if (gk_detector_listener) {
        gk_detector_listener->on_finding(&finding);
        return;
    }
    gk_describe_finding(&finding);
    gk_device.status = GK_FAULT;
    gk_schedule_stop();
}

static const gk_region *find_among(const gk_region *regions, size_t count, const void *address) {
    for (const gk_region *region = regions; region < regions + count; region++) {
        if ((uintptr_t)address - region->start < region->bytes) return region;
    }
    return NULL;
}

static const gk_region *find_region(const void *address) {
    const gk_block *block = gk_block_of(gk_running_thread());
    const gk_region *shared = find_among(shared_regions_of(block), memory.shared_count, address);
    return shared ? shared : find_among(memory.regions, memory.buffer_count, address);
}

static void check_access(const void *address, size_t bytes, unsigned traits, const void *return_address) {
    const gk_region *region = find_region(address);
    if (!region) {
        if (gk_detector_listener) gk_detector_listener->on_other_memory(address);
        return;
    }
    const gk_access access = {gk_order_stamp(), return_address, traits};
    const uintptr_t offset = (uintptr_t)address - region->start;
    if (bytes > region->bytes - offset) bytes = region->bytes - offset;
    const bool is_admitted = !gk_detector_listener || gk_detector_listener->admits(&access);
    if (is_admitted && region->histories) gk_history_check(region, offset, bytes, &access);
    if (region->last_writes) gk_unwritten_check(region, offset, bytes, &access);
}

static bool lies_in(const void *address, const void *start, size_t bytes) {
    return (uintptr_t)address - (uintptr_t)start < bytes;
}

void gk_detect_plain(const void *address, size_t bytes, unsigned traits, const void *return_address) {
    if (!is_in_launch) return;
    memory.has_seen_access = true;
    const gk_fiber *fiber = gk_running_thread()->fiber;
    if (lies_in(address, fiber->stack, fiber->stack_bytes) || address == &gk_running ||
        lies_in(address, &gk_device, sizeof gk_device))
        return;
    check_access(address, bytes, traits, return_address);
}

void gk_detect_atomic(const void *cell, size_t bytes, unsigned traits, const void *return_address) {
    if (traits & GK_READS) gk_release_read(cell, traits);
    check_access(cell, bytes, (traits & ~(unsigned)(GK_ACQUIRES | GK_RELEASES)) | GK_IS_ATOMIC,
                 return_address);
    if (traits & GK_WRITES) gk_release_write(cell, traits);
}

void gk_detect_declaration(const void *array) {
    const gk_region *region = find_region(array);
    if (region && region->declarations) gk_unwritten_declare(region);
}
