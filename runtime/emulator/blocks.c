/* Keeps as many of the grid's blocks resident as a device would, starting each as another finishes. */
#include "machine.h"

#include <stdlib.h>
#include <string.h>

/* As a float this is a NaN, and as an index it is out of bounds. */
enum { POISON_BYTE = 0xff };

int64_t gk_blocks_that_fit(const gk_kernel *kernel, int64_t shared_bytes) {
    const int64_t by_warps = GK_WARPS_PER_SM / gk_warp_count((uint32_t)gk_block_threads(kernel));
    const int64_t by_shared = GK_SHARED_BYTES_PER_SM / (shared_bytes + GK_RESERVED_SHARED_BYTES);
    const int64_t each = by_warps < by_shared ? by_warps : by_shared;
    return GK_MULTIPROCESSORS * (each < GK_BLOCKS_PER_SM ? each : GK_BLOCKS_PER_SM);
}

static void start_next_block(gk_block *block) {
    const uint32_t threads = gk_device.block_threads;
    int64_t index = gk_device.started_blocks++;
    for (int axis = 0; axis < 3; axis++) {
        block->state.id[axis] = (uint32_t)(index % block->state.grid[axis]);
        index /= block->state.grid[axis];
    }
    if (block->state.shared) memset(block->state.shared, POISON_BYTE, (size_t)gk_device.launch->shared_bytes);
    for (uint32_t rank = 0; rank < threads; rank++) block->ready[rank] = (uint16_t)rank;
    for (uint32_t first = 0; first < threads; first += GK_WARP_LANES) {
        const uint32_t lanes = threads - first;
        block->warps[first / GK_WARP_LANES].live = lanes < GK_WARP_LANES ? (1U << lanes) - 1 : UINT32_MAX;
    }
    block->ready_count = block->live_count = threads;
    gk_announce(GK_BLOCK_BEGINS, block->threads, 0);
}

static void number_threads(gk_block *block) {
    const int *size = gk_device.launch->block;
    uint16_t rank = 0;
    for (int z = 0; z < size[2]; z++) {
        for (int y = 0; y < size[1]; y++) {
            for (int x = 0; x < size[0]; x++, rank++) {
                const gk_thread_state state = {&block->state, {(uint16_t)x, (uint16_t)y, (uint16_t)z}, rank};
                block->threads[rank] = (gk_thread){.state = state};
            }
        }
    }
}

/* Shared memory is an allocation of its exact size, so that a sanitizer sees an overrun. */
static bool prepare_place(uint32_t place) {
    const gk_launch *launch = gk_device.launch;
    const size_t first = (size_t)place * gk_device.block_threads;
    gk_block *block = &gk_device.blocks[place];
    *block = (gk_block){.threads = &gk_device.threads[first], .ready = &gk_device.ready[first]};
    for (int axis = 0; axis < 3; axis++) {
        block->state.grid[axis] = (uint32_t)launch->grid[axis];
        block->state.size[axis] = (uint32_t)launch->block[axis];
    }
    block->state.first_warp_slot = place / GK_MULTIPROCESSORS * gk_warp_count(gk_device.block_threads);
    number_threads(block);
    return posix_memalign((void **)&block->state.shared, 16, (size_t)launch->shared_bytes) == 0;
}

bool gk_blocks_load(void) {
    const gk_launch *launch = gk_device.launch;
    const int64_t resident = gk_blocks_that_fit(launch->kernel, launch->shared_bytes);
    gk_device.block_threads = (uint32_t)(launch->block[0] * launch->block[1] * launch->block[2]);
    gk_device.grid_blocks = launch->grid[0] * launch->grid[1] * launch->grid[2];
    gk_device.started_blocks = gk_device.finished_blocks = 0;
    gk_device.block_count = 0;
    while (gk_device.block_count < resident && gk_device.block_count < gk_device.grid_blocks) {
        if (!prepare_place(gk_device.block_count)) return false;
        start_next_block(&gk_device.blocks[gk_device.block_count++]);
    }
    return true;
}

void gk_blocks_unload(void) {
    for (uint32_t place = 0; place < gk_device.block_count; place++)
        free(gk_device.blocks[place].state.shared);
}

void gk_blocks_retire(const gk_thread *thread) {
    gk_block *block = gk_block_of(thread);
    gk_warp *warp = gk_warp_of(thread);
    warp->live &= ~gk_lane_bit(thread);
    block->live_count--;
    if (block->arrival_count != 0 || warp->at_warp_collective != 0) gk_collectives_excuse(thread);
    if (block->live_count != 0) return;
    gk_device.finished_blocks++;
    if (gk_device.started_blocks < gk_device.grid_blocks) start_next_block(block);
}
