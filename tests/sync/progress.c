// Tests spin-waits, sleep, sm_warp_id, resident_blocks and blocks_per_sm.
#include "per_thread.h"
#include "progress.gk.h"

static void check_spin_lock(void) {
    int64_t blocks = test_size(3, 40);
    const uint32_t expected[] = {0, (uint32_t)blocks * 64};
    uint32_t *cells = device_filled(0, sizeof expected);
    expect_ran(spin_lock_launch(NULL, cells, blocks), "spin_lock");
    expect_same(host_copy(cells, sizeof expected), expected, 2, sizeof *cells, "the lock guards the count");
}

static void check_relay_of_blocks(void) {
    uint32_t blocks = (uint32_t)test_size(100, 10000), *baton = device_filled(0, sizeof *baton);
    expect_ran(relay_of_blocks_launch(NULL, baton, device_filled(0, sizeof(uint64_t)), blocks),
               "relay_of_blocks");
    expect_same(host_copy(baton, sizeof *baton), &blocks, 1, sizeof blocks, "the baton passes every block");
}

// The kernels meet at grid.sync(), so a grid that ran was resident.
static long long reported(gk_status launched, const int64_t *blocks) {
    expect_ran(launched, "a grid of resident_blocks");
    return *(int64_t *)host_copy(blocks, sizeof *blocks);
}

static void check_residency(void) {
    int64_t *blocks = device_filled(0, sizeof *blocks);
    float *x = device_filled(0, sizeof(float[100]));
    long long light = reported(resident_with_memory_launch(NULL, blocks, 1), blocks);
    long long heavy = reported(resident_with_memory_launch(NULL, blocks, 15000), blocks);
    long long hungry = reported(resident_hungry_launch(NULL, blocks, x, 1), blocks);
    long long limited = reported(resident_limited_launch(NULL, blocks, x, 1), blocks);
    // The emulator has no registers or shared memory to run out of.
    int margin = test_on_gpu();
    expect(heavy > 0 && light >= heavy + margin, "shared memory lowers %lld resident blocks to %lld", light,
           heavy);
    expect(hungry > 0 && limited >= hungry + margin, "blocks_per_sm raises %lld resident blocks to %lld",
           hungry, limited);
}

int main(void) {
    check_spin_lock();
    check_relay_of_blocks();
    EXPECT_PER_THREAD(relay_of_lanes, r);
    EXPECT_PER_THREAD(sleep_takes_any_time, r);
    EXPECT_PER_THREAD(sm_warp_id_is_not_negative, 1);
    check_residency();
    return test_finish();
}
