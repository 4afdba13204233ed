/* Finds reads of shared memory that nothing has written since its declaration ran.
 *
 * Each thread runs a declaration in its own time, so there is no moment at which to wipe the array. Instead a
 * write is stale if it is ordered before the reader's run of the declaration, or if the writer ran the
 * declaration again and that is ordered before the read. */
#include "detector.h"

static uint64_t pack(const gk_stamp *stamp) {
    return stamp->time * GK_MAX_BLOCK_THREADS + stamp->rank;
}

static gk_stamp unpack(uint64_t packed, int64_t block) {
    return (gk_stamp){block, packed / GK_MAX_BLOCK_THREADS, (uint16_t)(packed % GK_MAX_BLOCK_THREADS)};
}

void gk_unwritten_declare(const gk_region *region) {
    gk_declaration *own = &region->declarations[gk_running->rank];
    *own = (gk_declaration){gk_order_tick(), own->time, gk_block_order_of(gk_running_thread())->last_barrier};
}

static bool precedes_readers_declaration(const gk_region *region, const gk_stamp *write) {
    const gk_thread *self = gk_running_thread();
    const gk_declaration *own = &region->declarations[self->state.rank];
    if (write->time < own->last_barrier) return true;
    const bool has_learnt_nothing_since = gk_block_order_of(self)->last_barrier < own->time &&
                                          gk_thread_order_of(self)->last_meeting < own->time;
    return has_learnt_nothing_since && write->time < own->time && gk_is_ordered(write);
}

static bool was_dropped_by_writer(const gk_region *region, const gk_stamp *write) {
    const gk_declaration *theirs = &region->declarations[write->rank];
    const uint64_t time = theirs->previous_time > write->time ? theirs->previous_time : theirs->time;
    return time > write->time && gk_is_ordered(&(gk_stamp){write->block, time, write->rank});
}

static bool is_written(const gk_region *region, uint64_t last_write, int64_t block) {
    const gk_stamp write = unpack(last_write, block);
    return last_write != 0 && !precedes_readers_declaration(region, &write) &&
           !was_dropped_by_writer(region, &write);
}

/* An atomic update of unwritten memory leaves it unwritten. */
void gk_unwritten_check(const gk_region *region, uintptr_t offset, size_t bytes, const gk_access *access) {
    uint64_t *last_writes = &region->last_writes[offset];
    for (size_t byte = 0; access->traits & GK_READS && byte < bytes; byte++) {
        const bool is_like_previous = byte != 0 && last_writes[byte] == last_writes[byte - 1];
        if (is_like_previous || is_written(region, last_writes[byte], access->stamp.block)) continue;
        gk_detector_find(GK_UNWRITTEN_READ, region, offset + byte, access, NULL);
        return;
    }
    for (size_t byte = 0; access->traits & GK_WRITES && byte < bytes; byte++)
        last_writes[byte] = pack(&access->stamp);
}
