/* How the emulator runs threads: ids, barriers, progress, seeds, stacks, and launches from several threads.
 */
#include "support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

GK_ATOMIC_NATIVE(fetch_add, u32, add, "add.u32", global, relaxed, device)
GK_ATOMIC_LOAD(load, u32, global, acquire, device)
GK_ATOMIC_STORE(store, u32, global, release, device)

GK_FUNCTION int64_t global_rank(int64_t threads) {
    return gk_block_id_x() * threads + gk_thread_id_x();
}

typedef struct {
    uint8_t visits[2][3][7][2][3][5];
} census;

TEST_KERNEL(visit, census) {
    const int64_t rank = gk_thread_id_x() + 5 * (gk_thread_id_y() + 3 * gk_thread_id_z());
    const bool is_right =
        gk_grid_dim_x() == 7 && gk_grid_dim_y() == 3 && gk_grid_dim_z() == 2 && gk_lane() == rank;
    data->visits[gk_block_id_z()][gk_block_id_y()][gk_block_id_x()][gk_thread_id_z()][gk_thread_id_y()]
                [gk_thread_id_x()] += is_right;
}

START_TEST(every_thread_runs_once) {
    gk_kernel kernel = GK_DESCRIBE("visit", "test.gk", GK_ENTRY(visit, visit_thunk), 5, 3, 2, 0, 0);
    census *device = (census *)gk_alloc(sizeof *device);
    gk_fill(NULL, device, 0, sizeof *device);
    gk_launch launch;
    gk_context gk = gk_launch_begin(&launch, &kernel, NULL);
    gk_launch_grid(&launch, 7, 3, 2);
    void *arguments[] = {&gk, &device};
    ck_assert_int_eq(gk_launch_run(&launch, arguments), GK_OK);
    uint8_t visits[sizeof *device];
    ck_assert_int_eq(gk_download(visits, device, sizeof visits), GK_OK);
    for (int index = 0; index < COUNT(visits); index++) ck_assert_int_eq(visits[index], 1);
    gk_free(device);
}

enum { RING = 100, RING_BLOCKS = 150, ROUNDS = 7 };

/* Each round moves every value one place round the block. */
TEST_KERNEL(rotate, int32_t) {
    int32_t *const ring = GK_SHARED(int32_t, 0);
    int32_t value = (int32_t)global_rank(RING);
    for (int round = 0; round < ROUNDS; round++) {
        ring[gk_thread_id_x()] = value;
        gk_block_sync();
        value = ring[(gk_thread_id_x() + 1) % RING];
        const bool is_last = gk_thread_id_x() == RING - 1;
        if (!gk_block_any(is_last) || gk_block_any(false) || gk_block_all(!is_last) || !gk_block_all(true))
            value = -1;
    }
    data[global_rank(RING)] = value;
}

static bool rotates(void) {
    gk_kernel kernel = DESCRIBE(rotate, RING, 0);
    int32_t values[RING_BLOCKS * RING] = {0};
    bool is_right = run_kernel(&kernel, RING_BLOCKS, values, sizeof values) == GK_OK;
    for (int index = 0; index < COUNT(values); index++) {
        is_right &= values[index] == index - index % RING + (index + ROUNDS) % RING;
    }
    return is_right;
}

START_TEST(barriers_and_votes_hold_a_block_together) {
    ck_assert(rotates());
}

static void *rotate_on_a_thread(void *verdict) {
    *(bool *)verdict = rotates();
    return NULL;
}

START_TEST(host_threads_launch_together) {
    pthread_t threads[4];
    bool verdicts[COUNT(threads)];
    for (int index = 0; index < COUNT(threads); index++) {
        ck_assert_int_eq(pthread_create(&threads[index], NULL, rotate_on_a_thread, &verdicts[index]), 0);
    }
    for (int index = 0; index < COUNT(threads); index++) {
        ck_assert_int_eq(pthread_join(threads[index], NULL), 0);
        ck_assert(verdicts[index]);
    }
}

enum { WIDE = 1024, WIDE_BLOCKS = 8, WIDE_GRID = WIDE * WIDE_BLOCKS };

TEST_KERNEL(rotate_grid, int32_t) {
    int32_t value = (int32_t)global_rank(WIDE);
    for (int round = 0; round < ROUNDS; round++) {
        data[global_rank(WIDE)] = value;
        gk_grid_sync();
        value = data[(global_rank(WIDE) + WIDE) % WIDE_GRID];
        gk_grid_sync();
    }
    data[global_rank(WIDE)] = value;
}

START_TEST(a_grid_barrier_holds_all_resident_blocks) {
    static int32_t values[WIDE_GRID];
    EXPECT_STATUS(GK_OK, rotate_grid, WIDE_BLOCKS, WIDE, GK_COOPERATIVE, values);
    for (int index = 0; index < WIDE_GRID; index++)
        ck_assert_int_eq(values[index], (index + ROUNDS * WIDE) % WIDE_GRID);
}

enum { RELAY = 40, RELAY_BLOCKS = 3, RUNNERS = RELAY * RELAY_BLOCKS };

/* The last thread goes first, so lanes wait for lanes, warps for warps and blocks for blocks. */
TEST_KERNEL(relay, uint32_t) {
    const uint32_t turn = (uint32_t)(RUNNERS - 1 - global_rank(RELAY));
    while (load(data) != turn) GK_KEEP_LOOP();
    store(data, turn + 1);
}

START_TEST(spin_waits_end) {
    uint32_t turn = 0;
    RUN(relay, RELAY_BLOCKS, RELAY, turn);
    ck_assert_uint_eq(turn, RUNNERS);
}

TEST_KERNEL(leave_early, int32_t) {
    int32_t *const slots = GK_SHARED(int32_t, 0);
    const int64_t rank = gk_thread_id_x();
    if (rank % 3 == 2) return;
    slots[rank] = (int32_t)rank;
    gk_sync_warp(UINT32_MAX);
    if (rank % 3 == 0) gk_sync_threads_unaligned();
    if (rank % 3 == 1) gk_sync_threads_unaligned();
    if (rank == 0) *data = slots[1] + slots[RELAY - 1];
}

START_TEST(unsafe_barriers_do_not_wait_for_finished_threads) {
    int32_t sum = 0;
    RUN(leave_early, 1, RELAY, sum);
    ck_assert_int_eq(sum, RELAY);
}

#ifdef GK_EMULATOR

TEST_KERNEL(draw_tickets, uint32_t) {
    data[1 + global_rank(RELAY)] = fetch_add(data, 1);
}

START_TEST(a_seed_fixes_the_interleaving) {
    const char *const seeds[] = {"1", "2", "1"};
    static uint32_t tickets[COUNT(seeds)][1 + RUNNERS];
    for (int index = 0; index < COUNT(seeds); index++) {
        setenv("GK_SEED", seeds[index], 1);
        RUN(draw_tickets, RELAY_BLOCKS, RELAY, tickets[index]);
    }
    ck_assert_mem_eq(tickets[0], tickets[2], sizeof tickets[0]);
    ck_assert_mem_ne(tickets[0], tickets[1], sizeof tickets[0]);
}

TEST_KERNEL(count_carelessly, uint32_t) {
    store(data, load(data) + 1);
}

START_TEST(threads_interleave_at_atomics) {
    uint32_t count = 0;
    RUN(count_carelessly, RELAY_BLOCKS, RELAY, count);
    ck_assert_uint_lt(count, RUNNERS);
}

TEST_KERNEL(read_then_clear, float) {
    float *const last = GK_SHARED(float, TEST_SHARED_BYTES - sizeof(float));
    data[gk_block_id_x()] = *last;
    *last = 0;
}

START_TEST(shared_memory_starts_poisoned_in_every_block) {
    static float seen[500];
    RUN(read_then_clear, COUNT(seen), 1, seen);
    for (int index = 0; index < COUNT(seen); index++) ck_assert(gk_is_nan_f32(seen[index]));
}

TEST_KERNEL(fill_the_stack, int32_t) {
    volatile int32_t array[128 * 1024];
    for (int index = 0; index < COUNT(array); index++) array[index] = (int32_t)gk_thread_id_x();
    gk_block_sync();
    for (int index = 0; index < COUNT(array); index++) data[gk_thread_id_x()] += array[index];
}

START_TEST(a_stack_holds_the_largest_arrays) {
    int32_t sums[8] = {0};
    RUN(fill_the_stack, 1, COUNT(sums), sums);
    for (int index = 0; index < COUNT(sums); index++)
        ck_assert_int_eq(sums[index], (int64_t)index * 128 * 1024);
}

#endif

void add_scheduler_tests(TCase *tests) {
    tcase_add_test(tests, every_thread_runs_once);
    tcase_add_test(tests, barriers_and_votes_hold_a_block_together);
    tcase_add_test(tests, host_threads_launch_together);
    tcase_add_test(tests, a_grid_barrier_holds_all_resident_blocks);
    tcase_add_test(tests, spin_waits_end);
    tcase_add_test(tests, unsafe_barriers_do_not_wait_for_finished_threads);
#ifdef GK_EMULATOR
    tcase_add_test(tests, a_seed_fixes_the_interleaving);
    tcase_add_test(tests, threads_interleave_at_atomics);
    tcase_add_test(tests, shared_memory_starts_poisoned_in_every_block);
    tcase_add_test(tests, a_stack_holds_the_largest_arrays);
#endif
}
