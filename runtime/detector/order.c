/* The order that barriers give. A grid or block barrier is one time for all; warp barriers, whose groups may
 * overlap, keep a vector of times in each thread. */
#include "detector.h"

#include <string.h>

static struct {
    uint64_t now;
    uint64_t last_grid_barrier;
    gk_block_order blocks[GK_MAX_RESIDENT_BLOCKS];
    gk_thread_order threads[GK_MAX_RESIDENT_THREADS];
} order;

gk_thread_order *gk_thread_order_of(const gk_thread *thread) {
    return &order.threads[thread - gk_device.threads];
}

static gk_block_order *order_of(const gk_block *block) {
    return &order.blocks[block - gk_device.blocks];
}

const gk_block_order *gk_block_order_of(const gk_thread *thread) {
    return order_of(gk_block_of(thread));
}

uint64_t gk_order_tick(void) {
    return ++order.now;
}

gk_stamp gk_order_stamp(void) {
    return (gk_stamp){gk_block_order_of(gk_running_thread())->index, order.now, gk_running->rank};
}

static void clear_block(const gk_block *block) {
    gk_clock_clear(&order_of(block)->learnt);
    for (uint32_t rank = 0; rank < gk_device.block_threads; rank++) {
        gk_thread_order *thread = gk_thread_order_of(&block->threads[rank]);
        gk_clock_clear(&thread->learnt);
        for (int reach = 0; reach < GK_REACHES; reach++) {
            gk_clock_clear(&thread->fenced[reach]);
            gk_clock_clear(&thread->pending[reach]);
        }
    }
}

/* Time never goes back, so the times that earlier blocks and launches have left order nothing. */
void gk_order_begin(void) {
    order.last_grid_barrier = gk_order_tick();
}

void gk_order_end(void) {
    for (uint32_t place = 0; place < gk_device.block_count; place++) clear_block(&gk_device.blocks[place]);
}

void gk_order_start_block(const gk_block *block) {
    const uint32_t *id = block->state.id, *grid = block->state.grid;
    clear_block(block);
    order_of(block)->index = ((int64_t)id[2] * grid[1] + id[1]) * grid[0] + id[0];
    order_of(block)->last_barrier = gk_order_tick();
}

void gk_order_block_barrier(const gk_block *block) {
    order_of(block)->last_barrier = gk_order_tick();
    for (uint32_t rank = 0; rank < gk_device.block_threads; rank++) {
        gk_clock *learnt = &gk_thread_order_of(&block->threads[rank])->learnt;
        gk_clock_join(&order_of(block)->learnt, learnt);
        gk_clock_clear(learnt);
    }
}

void gk_order_grid_barrier(void) {
    order.last_grid_barrier = gk_order_tick();
}

void gk_order_warp_barrier(const gk_thread *member, uint32_t lanes) {
    uint64_t known[GK_WARP_LANES] = {0};
    gk_clock learnt = {0};
    const uint64_t now = gk_order_tick();
    EACH_LANE(rest, lanes) {
        const gk_thread_order *peer = gk_thread_order_of(gk_first_of(rest, member));
        for (int lane = 0; lane < GK_WARP_LANES; lane++) {
            if (peer->lanes[lane] > known[lane]) known[lane] = peer->lanes[lane];
        }
        known[__builtin_ctz(rest)] = now;
        gk_clock_join(&learnt, &peer->learnt);
    }
    EACH_LANE(rest, lanes) {
        gk_thread_order *peer = gk_thread_order_of(gk_first_of(rest, member));
        memcpy(peer->lanes, known, sizeof known);
        peer->last_meeting = now;
        gk_clock_join(&peer->learnt, &learnt);
    }
    gk_clock_clear(&learnt);
}

static bool clock_covers(const gk_clock *clock, const gk_stamp *stamp) {
    return clock->count != 0 && (stamp->time < gk_clock_read(clock, stamp->block, stamp->rank) ||
                                 stamp->time < gk_clock_read(clock, stamp->block, GK_WHOLE_BLOCK));
}

bool gk_is_ordered(const gk_stamp *earlier) {
    const gk_thread *self = gk_running_thread();
    const gk_block_order *block = gk_block_order_of(self);
    const gk_thread_order *thread = gk_thread_order_of(self);
    if (earlier->time < order.last_grid_barrier) return true;
    if (earlier->block == block->index) {
        if (earlier->rank == self->state.rank || earlier->time < block->last_barrier) return true;
        const bool is_in_warp = earlier->rank / GK_WARP_LANES == self->state.rank / GK_WARP_LANES;
        if (is_in_warp && earlier->time < thread->lanes[earlier->rank % GK_WARP_LANES]) return true;
    }
    return clock_covers(&thread->learnt, earlier) || clock_covers(&block->learnt, earlier);
}

void gk_order_export(gk_clock *clock) {
    const gk_thread *self = gk_running_thread();
    const gk_block_order *block = gk_block_order_of(self);
    const gk_thread_order *thread = gk_thread_order_of(self);
    gk_stamp stamps[GK_WARP_LANES + 1];
    gk_clock near = {stamps, 0};
    for (uint32_t lane = 0; lane < GK_WARP_LANES; lane++) {
        const uint64_t time = lane == gk_lane_of(self) ? gk_order_tick() : thread->lanes[lane];
        const uint16_t rank = (uint16_t)(self->state.rank - gk_lane_of(self) + lane);
        if (time > block->last_barrier) stamps[near.count++] = (gk_stamp){block->index, time, rank};
    }
    stamps[near.count++] = (gk_stamp){block->index, block->last_barrier, GK_WHOLE_BLOCK};
    gk_clock_join(clock, &near);
    gk_clock_join(clock, &thread->learnt);
    gk_clock_join(clock, &block->learnt);
}
