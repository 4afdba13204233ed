/* Barriers and warp instructions. The last thread to arrive works out every result and wakes the others. */
#include "machine.h"

#include <string.h>

static inline __attribute__((always_inline)) uint32_t result_after_waiting(void) {
    gk_watchdog_check();
    return gk_running_thread()->result;
}

static void check_same_barrier(const gk_thread *thread, const gk_thread *other) {
    const bool is_same_place = thread->line == other->line &&
                               (thread->file == other->file || strcmp(thread->file, other->file) == 0);
    if (thread->kind != other->kind || !(is_same_place || thread->kind == GK_UNALIGNED_SYNC)) {
        gk_fault_mismatch(thread, other);
    }
}

static void release_block(gk_block *block) {
    gk_announce(GK_BLOCK_MEETS, block->threads, 0);
    for (uint32_t index = 0; index < gk_warp_count(gk_device.block_threads); index++) {
        EACH_LANE(lanes, block->warps[index].at_barrier) {
            gk_thread *thread = &block->threads[index * GK_WARP_LANES + (uint32_t)__builtin_ctz(lanes)];
            thread->result = block->vote_count;
            gk_make_ready(thread);
        }
        block->warps[index].at_barrier = 0;
    }
    block->arrival_count = block->vote_count = 0;
}

static void arrive_at_grid(const gk_thread *thread) {
    if (!(gk_device.launch->kernel->flags & GK_COOPERATIVE)) {
        gk_fault_in_thread(thread, "a grid barrier needs a cooperative launch");
    }
    if (gk_device.grid_arrival_count++ == 0) gk_device.first_grid_arrival = thread;
    check_same_barrier(thread, gk_device.first_grid_arrival);
    if (gk_device.grid_arrival_count < gk_device.grid_blocks) return;
    gk_device.grid_arrival_count = 0;
    gk_announce(GK_GRID_MEETS, NULL, 0);
    for (uint32_t place = 0; place < gk_device.block_count; place++) release_block(&gk_device.blocks[place]);
}

static void try_barrier(gk_block *block) {
    const gk_thread *first = block->first_arrival;
    const uint32_t needed = first->kind == GK_UNALIGNED_SYNC ? block->live_count : gk_device.block_threads;
    if (block->arrival_count < needed) return;
    if (first->kind == GK_GRID_SYNC) {
        arrive_at_grid(first);
    } else {
        release_block(block);
    }
}

GK_UNWATCHED void wait_at_barrier(gk_collective kind, bool vote, const char *file, int line) {
    gk_thread *self = gk_running_thread();
    gk_block *block = gk_block_of(self);
    self->kind = kind;
    self->file = file;
    self->line = line;
    if (block->arrival_count++ == 0) block->first_arrival = self;
    check_same_barrier(self, block->first_arrival);
    block->vote_count += vote;
    gk_warp_of(self)->at_barrier |= gk_lane_bit(self);
    try_barrier(block);
    gk_schedule_next();
}

uint32_t gk_emulator_barrier(gk_collective kind, bool vote, const char *file, int line) {
    wait_at_barrier(kind, vote, file, line);
    return result_after_waiting();
}

static uint32_t lanes_holding(uint64_t value, const gk_thread *member) {
    uint32_t found = 0;
    EACH_LANE(lanes, member->mask) {
        const gk_thread *peer = gk_first_of(lanes, member);
        if (peer->value == value) found |= gk_lane_bit(peer);
    }
    return found;
}

static uint32_t reduce(const gk_thread *member) {
    uint32_t total = (uint32_t)gk_first_of(member->mask, member)->value;
    EACH_LANE(lanes, member->mask & (member->mask - 1)) {
        total = member->combine(total, (uint32_t)gk_first_of(lanes, member)->value);
    }
    return total;
}

/* `common` is the result of a vote or a reduction, which is the same for all. */
static uint32_t result_for(const gk_thread *member, uint32_t common) {
    switch (member->kind) {
    case GK_SHFL_idx:
    case GK_SHFL_bfly:
    case GK_SHFL_up:
    case GK_SHFL_down: return (uint32_t)gk_first_of(1U << member->source, member)->value;
    case GK_MATCH: return lanes_holding(member->value, member);
    case GK_VOTE:
    case GK_REDUX:
    case GK_WARP_SYNC:
    case GK_GRID_SYNC:
    case GK_BLOCK_SYNC:
    case GK_BLOCK_VOTE:
    case GK_UNALIGNED_SYNC: break;
    }
    return common;
}

/* A lane that waits with another mask is at an earlier collective of another group, and may yet come. */
static bool have_all_arrived(const gk_thread *member, uint32_t members) {
    if ((gk_warp_of(member)->at_warp_collective & members) != members) return false;
    EACH_LANE(lanes, members) {
        const gk_thread *peer = gk_first_of(lanes, member);
        if (peer->mask != member->mask) return false;
        if (peer->kind != member->kind || peer->combine != member->combine) gk_fault_mismatch(member, peer);
    }
    return true;
}

static void try_warp_collective(const gk_thread *member) {
    gk_warp *warp = gk_warp_of(member);
    const uint32_t members = member->kind == GK_WARP_SYNC ? member->mask & warp->live : member->mask;
    if (!have_all_arrived(member, members)) return;
    const uint32_t common = member->kind == GK_VOTE ? lanes_holding(true, member)
                            : member->combine       ? reduce(member)
                                                    : 0;
    warp->at_warp_collective &= ~members;
    if (member->kind == GK_WARP_SYNC) gk_announce(GK_WARP_MEETS, member, members);
    EACH_LANE(lanes, members) {
        gk_thread *peer = gk_first_of(lanes, member);
        peer->result = result_for(peer, common);
        gk_make_ready(peer);
    }
}

GK_UNWATCHED void wait_in_warp(gk_collective kind, gk_combiner *combine, uint32_t mask, uint64_t value) {
    gk_thread *self = gk_running_thread();
    self->kind = kind;
    self->combine = combine;
    self->mask = mask;
    self->value = value;
    if (!(mask & gk_lane_bit(self)))
        gk_fault_in_thread(self, "the mask of a warp collective lacks the caller");
    gk_warp_of(self)->at_warp_collective |= gk_lane_bit(self);
    try_warp_collective(self);
    gk_schedule_next();
}

uint32_t gk_emulator_warp(gk_collective kind, uint32_t mask, uint64_t value) {
    wait_in_warp(kind, NULL, mask, value);
    return result_after_waiting();
}

uint32_t gk_emulator_shuffle(gk_collective kind, uint32_t mask, uint32_t value, uint32_t source) {
    gk_thread *self = gk_running_thread();
    if (!(mask >> source & 1)) gk_fault_in_thread(self, "a shuffle reads a lane outside its mask");
    self->source = source;
    wait_in_warp(kind, NULL, mask, value);
    return result_after_waiting();
}

uint32_t gk_emulator_reduce(gk_combiner *combine, uint32_t mask, uint32_t value) {
    wait_in_warp(GK_REDUX, combine, mask, value);
    return result_after_waiting();
}

void gk_collectives_excuse(const gk_thread *thread) {
    gk_block *block = gk_block_of(thread);
    const gk_warp *warp = gk_warp_of(thread);
    if (block->arrival_count != 0) try_barrier(block);
    EACH_LANE(lanes, warp->at_warp_collective) {
        const gk_thread *peer = gk_first_of(lanes, thread);
        const bool still_waits = warp->at_warp_collective & gk_lane_bit(peer);
        if (still_waits && peer->mask & gk_lane_bit(thread)) try_warp_collective(peer);
    }
}
