/* Faults on the emulator: when they are heard, what they say, and the hangs that it turns into reports. */
#include "support.h"

GK_ATOMIC_LOAD(load, u64, global, acquire, device)
GK_ATOMIC_STORE(store, u64, global, release, device)

TEST_KERNEL(overrun, int64_t) {
    const bool is_culprit = gk_thread_id_x() == 44 && gk_block_id_x() == 1;
    gk_checked_index(is_culprit ? 300 : 0, 256, "x", GK_AT_FILE("scale.gk", 9));
    gk_block_sync();
    if (gk_block_id_x() == 1) ++*data;
}

static gk_status launch_overrun(int64_t *survivors) {
    static gk_kernel kernel = DESCRIBE(overrun, 64, 0);
    gk_launch launch;
    gk_context gk = gk_launch_begin(&launch, &kernel, NULL);
    gk_launch_grid(&launch, 2, 1, 1);
    void *arguments[] = {&gk, &survivors};
    return gk_launch_run(&launch, arguments);
}

START_TEST(a_fault_is_heard_at_the_next_wait_and_stays) {
    int64_t survivors = 0;
    ck_assert_int_eq(launch_overrun(&survivors), GK_OK);
    ck_assert_int_eq(launch_overrun(&survivors), GK_OK);
    ck_assert_int_eq(gk_sync(NULL), GK_FAULT);
    ck_assert_str_eq(gk_last_error(), "scale.gk:9: index 300 is out of bounds for `x`, whose extent is 256, "
                                      "in thread (44, 0, 0) of block (1, 0, 0) of kernel overrun");
    ck_assert_int_eq(survivors, 0);
    ck_assert_int_eq(gk_sync(NULL), GK_FAULT);
    ck_assert_int_eq(launch_overrun(&survivors), GK_FAULT);
    ck_assert_int_eq(gk_fill(NULL, &survivors, 0, 1), GK_FAULT);
    ck_assert_ptr_null(gk_alloc(1));
}

TEST_KERNEL(use_asm, uint64_t) {
    GK_ASM(GK_AT_FILE("test.gk", 5), "mov.u64 %0, %%clock64;" : "=l"(*data) : : "memory");
}

TEST_KERNEL(take_too_many, uint64_t) {
    gk_take_global(data, (INT64_C(1) << 31) + gk_block_id_x(), GK_AT(1));
}

TEST_KERNEL(take_past_the_limit, uint64_t) {
    uint64_t *const counter = GK_SHARED(uint64_t, 0);
    if (gk_thread_id_x() != 0) return;
    *counter = (UINT64_C(1) << 62) - 1;
    gk_take_shared(counter, 1, GK_AT(1));
    gk_take_shared(counter, 2, GK_AT(1));
}

TEST_KERNEL(skip_barrier, uint64_t) {
    if (gk_thread_id_x() != 5) gk_block_sync();
}

TEST_KERNEL(two_barriers, uint64_t) {
    if (gk_thread_id_x() < 32) gk_block_sync();
    if (gk_thread_id_x() >= 32) gk_block_sync();
}

TEST_KERNEL(skip_shuffle, uint64_t) {
    if (gk_thread_id_x() != 9) gk_shuffle_u32(1, 0, 0, 8, 1);
}

TEST_KERNEL(vote_or_shuffle, uint64_t) {
    if (gk_thread_id_x() == 9) gk_tile_any(true, 32, 1);
    if (gk_thread_id_x() != 9) gk_shuffle_u32(1, 0, 0, 32, 1);
}

TEST_KERNEL(barrier_or_vote, uint64_t) {
    if (gk_thread_id_x() != 0) gk_tile_any(true, 32, 1);
    gk_block_sync();
}

TEST_KERNEL(foreign_mask, uint64_t) {
    gk_sync_warp(1);
}

TEST_KERNEL(skip_grid_barrier, uint64_t) {
    if (gk_block_id_x() != 1) gk_grid_sync();
}

TEST_KERNEL(wait_for_the_last_block, uint64_t) {
    if (gk_block_id_x() == gk_grid_dim_x() - 1) store(data, 1);
    while (gk_thread_id_x() == 0 && load(data) == 0) gk_sleep(100);
    gk_block_sync();
}

TEST_KERNEL(poll_together, uint64_t) {
    while (!gk_block_any(gk_thread_id_x() < 32 && load(data) != 0)) GK_KEEP_LOOP();
}

static struct {
    gk_kernel kernel;
    int64_t blocks;
    const char *message;
} mistakes[] = {
    {DESCRIBE(use_asm, 1, 0), 1, "test.gk:5: `asm` cannot run on the emulator"},
    {DESCRIBE(take_too_many, 1, 0), 2, "take(2147483649) is outside 0..2^31"},
    {DESCRIBE(take_past_the_limit, 1, 0), 1, "take(2) from a counter at 4611686018427387904"},
    {DESCRIBE(skip_barrier, 64, 0), 1, "waits for thread (5, 0, 0) of block (0, 0, 0), which has finished"},
    {DESCRIBE(two_barriers, 64, 0), 1, "mismatched collectives: a block barrier at "},
    {DESCRIBE(skip_shuffle, 64, 0), 1, "deadlock: a shuffle of lanes 0x0000ff00 waits for thread (9, 0, 0)"},
    {DESCRIBE(skip_shuffle, 7, 0), 1, "waits for a lane that the block lacks"},
    {DESCRIBE(vote_or_shuffle, 64, 0), 1, "mismatched collectives"},
    {DESCRIBE(barrier_or_vote, 64, 0), 1, "which waits at a vote of lanes 0xffffffff"},
    {DESCRIBE(foreign_mask, 2, 0), 1, "lacks the caller, in thread (1, 0, 0)"},
    {DESCRIBE(skip_grid_barrier, 64, GK_COOPERATIVE), 3, "waits for a block that has finished"},
    {DESCRIBE(skip_grid_barrier, 64, 0), 1, "needs a cooperative launch"},
    {DESCRIBE(wait_for_the_last_block, 64, 0), 130,
     "2 of the grid's blocks cannot start until others finish"},
    {DESCRIBE(poll_together, 64, 0), 2, "deadlock: a spin-wait can never end"},
};

START_TEST(a_mistake_is_reported) {
    uint64_t cell = 0;
    ck_assert_int_eq(run_kernel(&mistakes[_i].kernel, mistakes[_i].blocks, &cell, sizeof cell), GK_FAULT);
    expect_message(mistakes[_i].message);
}

/* More polls than the watchdog needs to condemn a loop. */
enum { POLLS = 5000000 };

TEST_KERNEL(count_in_a_register, uint64_t) {
    uint64_t polls = 0;
    while (load(&data[0]) == 0 && polls < POLLS) polls++;
    data[1] = polls;
}

/* Kept out of line, so that no register of the polling loop shows the count. */
__attribute__((noinline)) static bool count_poll(uint64_t *polls) {
    return ++*polls < POLLS;
}

TEST_KERNEL(count_in_memory, uint64_t) {
    while (load(&data[0]) == 0 && count_poll(&data[1])) GK_KEEP_LOOP();
}

START_TEST(long_polling_that_ends_is_no_deadlock) {
    uint64_t cells[2] = {0};
    if (_i == 0) RUN(count_in_a_register, 1, 1, cells);
    if (_i == 1) RUN(count_in_memory, 1, 1, cells);
    ck_assert_uint_eq(cells[1], POLLS);
}

void add_fault_tests(TCase *tests) {
    tcase_add_test(tests, a_fault_is_heard_at_the_next_wait_and_stays);
    tcase_add_loop_test(tests, a_mistake_is_reported, 0, COUNT(mistakes));
    tcase_add_loop_test(tests, long_polling_that_ends_is_no_deadlock, 0, 2);
}
