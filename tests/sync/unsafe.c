// Runs the kernels of unsafe.gk. `asm` runs on a GPU, and is a fault on the emulator.
#include "per_thread.h"
#include "unsafe.gk.h"

static gk_status launch_asm(const void *unused) {
    (void)unused;
    return asm_reads_a_special_register_launch(NULL, device_filled(0, sizeof(int64_t[64])));
}

static void check_asm(void) {
    EXPECT_PER_THREAD(asm_reads_a_special_register, r % 32);
    EXPECT_PER_THREAD(asm_reads_and_writes_each_size, (r - 3) + 2 * r + 3 * r + 4 * r);
    EXPECT_PER_THREAD(asm_takes_the_address_of_a_view, r * 7);
}

int main(void) {
    if (test_on_gpu()) {
        check_asm();
    } else {
        expect_fault(launch_asm, NULL, "unsafe.gk:5:|asm|emulator", "asm on the emulator");
    }
    EXPECT_PER_THREAD(assume_uniform_allows_a_collective, INT64_C(3) * 64 + r);
    EXPECT_PER_THREAD(sync_warp_orders_the_lanes_of_its_mask, r / 32 * 32 + (r % 32 % 3 ? 31 : 30 - r % 32));
    EXPECT_PER_THREAD(unaligned_barrier_joins_two_branches, r % 2 ? r - 63 : (63 - r) * 100);
    return test_finish();
}
