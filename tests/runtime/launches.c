/* What a launcher refuses, the grid that it chooses, and the host's memory functions. */
#include "support.h"

#include <stdlib.h>

/* The emulator runs this many blocks of 256 threads at once. */
enum { RESIDENT = 32, MAX_SHARED_BYTES = 227 * 1024 };

static gk_kernel kernel;
static gk_launch launch;
static gk_context gk;
static int64_t blocks_run;

TEST_KERNEL(count_blocks, int64_t) {
    if (gk_thread_id_x() == 0) ++*data;
}

static void begin(unsigned flags) {
    kernel = (gk_kernel)DESCRIBE(count_blocks, 256, flags);
    gk = gk_launch_begin(&launch, &kernel, NULL);
}

static gk_status run(void) {
    int64_t *counter = &blocks_run;
    void *arguments[] = {&gk, &counter};
    blocks_run = 0;
    return gk_launch_run(&launch, arguments);
}

static void expect_blocks(int64_t count) {
    ck_assert_msg(run() == GK_OK, "%s", gk_last_error());
    ck_assert_int_eq(blocks_run, count);
}

static void expect_refusal(const char *reason) {
    ck_assert_int_eq(run(), GK_BAD_ARGUMENT);
    ck_assert_int_eq(blocks_run, 0);
    expect_message("cannot launch kernel count_blocks: ");
    expect_message(reason);
}

/* A null reason means that the launch runs. */
static void expect_outcome(const char *reason, int64_t blocks) {
    if (reason) expect_refusal(reason);
    if (!reason) expect_blocks(blocks);
}

static _Alignas(8) char memory[64];

#define POWER(exponent) (INT64_C(1) << (exponent))

static const struct {
    const void *data;
    int64_t shape[2];
    const char *reason;
} single_buffers[] = {
    {memory, {2, -1}, "buffer `x` has the shape [2, -1]: an extent is negative"},
    {memory, {POWER(27), POWER(27)}, NULL},
    {memory, {POWER(27), POWER(27) + 1}, "more than 2^56 bytes"},
    {memory, {POWER(32), POWER(32)}, "more than 2^56 bytes"},
    {memory, {0, POWER(54) + 1}, "more than 2^56 bytes"},
    {NULL, {3, 0}, NULL},
    {NULL, {3, 1}, "buffer `x` is null, but should hold 12 bytes"},
    {memory + 4, {1, 1}, NULL},
    {memory + 2, {1, 1}, "is not aligned to the 4 bytes that its elements need"},
    {memory + 2, {0, 1}, NULL},
};

START_TEST(one_buffer) {
    const gk_buffer buffer = {"x", single_buffers[_i].data, 4, 2, single_buffers[_i].shape, false, 4};
    begin(0);
    gk_launch_buffers(&launch, &buffer, 1);
    expect_outcome(single_buffers[_i].reason, 1);
}

/* Each is set beside a buffer of the bytes 16..32 that is only read. */
static const struct {
    int64_t offset;
    int64_t bytes;
    bool is_written;
    bool is_refused;
} neighbours[] = {{0, 16, true, false}, {0, 17, true, true}, {32, 8, true, false}, {31, 8, true, true},
                  {20, 1, true, true},  {0, 64, true, true}, {20, 0, true, false}, {16, 16, false, false}};

START_TEST(two_buffers) {
    const int64_t sixteen = 16;
    const gk_buffer input = {"input", memory + 16, 1, 1, &sixteen, false, 1};
    const gk_buffer other = {
        "other", memory + neighbours[_i].offset, 1, 1, &neighbours[_i].bytes, neighbours[_i].is_written, 1};
    const gk_buffer both_orders[] = {input, other, input};
    for (int first = 0; first < 2; first++) {
        begin(0);
        gk_launch_buffers(&launch, &both_orders[first], 2);
        expect_outcome(neighbours[_i].is_refused ? "the kernel writes `other`" : NULL, 1);
    }
}

static const struct {
    unsigned flags;
    int64_t x, y, z;
    int64_t blocks;
    const char *reason;
} grids[] = {
    {0, 2, 3, 4, 24, NULL},
    {0, 0, POWER(40), 1, 0, NULL},
    {0, 0, -1, 1, 0, "the grid (0, -1, 1) has a negative dimension"},
    {GK_GRID_LOOPS, 0, -1, 3, 3, NULL},
    {0, POWER(31), 1, 1, 0, "beyond the device's limit"},
    {0, 1, 65536, 1, 0, "beyond the device's limit"},
    {0, 1, 1, 65536, 0, "beyond the device's limit"},
    {0, POWER(30) + 1, 512, 512, 0, "more than 2^56 threads"},
    {GK_COOPERATIVE, RESIDENT, 1, 1, RESIDENT, NULL},
    {GK_COOPERATIVE, 11, 3, 1, 0, "the grid's 33 blocks resident at once, but the device holds 32"},
};

START_TEST(given_grid) {
    begin(grids[_i].flags);
    gk_launch_grid(&launch, grids[_i].x, grids[_i].y, grids[_i].z);
    expect_outcome(grids[_i].reason, grids[_i].blocks);
}

static const struct {
    unsigned flags;
    int64_t indices;
    int64_t blocks;
} amounts_of_work[] = {
    {GK_GRID_LOOPS, 0, 1},
    {GK_GRID_LOOPS, 256, 1},
    {GK_GRID_LOOPS, 257, 2},
    {GK_GRID_LOOPS, 25600, 100},
    {GK_GRID_LOOPS, INT64_MAX, INT64_C(32) * RESIDENT},
    {GK_GRID_LOOPS, -1, RESIDENT},
    {GK_GRID_LOOPS | GK_LONG_LIVED, 25600, RESIDENT},
    {GK_GRID_LOOPS | GK_COOPERATIVE, 25600, RESIDENT},
    {GK_GRID_LOOPS | GK_COOPERATIVE, 257, 2},
    {0, 25600, 1},
};

START_TEST(chosen_grid) {
    begin(amounts_of_work[_i].flags);
    gk_launch_seal(&launch);
    gk_launch_work(&launch, amounts_of_work[_i].indices, 256, 1);
    gk_launch_work(&launch, 0, 1, 1);
    expect_blocks(amounts_of_work[_i].blocks);
}

START_TEST(a_failed_check_after_sealing_makes_the_work_unknown) {
    begin(GK_GRID_LOOPS);
    gk_launch_seal(&launch);
    gk_launch_work(&launch, gk_checked_div_int(1, 0, GK_AT(1)), 1, 1);
    expect_blocks(RESIDENT);
}

static int64_t add_shared(int64_t bytes) {
    return gk_launch_shared(&launch, "row", 1, 1, &bytes);
}

START_TEST(shared_arrays_are_aligned_and_limited) {
    begin(0);
    ck_assert_int_eq(add_shared(1), TEST_SHARED_BYTES);
    ck_assert_int_eq(add_shared(MAX_SHARED_BYTES - TEST_SHARED_BYTES - 16), TEST_SHARED_BYTES + 16);
    ck_assert_int_eq(gk_launch_resident_blocks(&launch), 4);
    expect_blocks(1);
    add_shared(1);
    expect_refusal("232449 bytes of shared memory up to the end of `row`, but the device allows 232448");

    begin(0);
    add_shared(-1);
    expect_refusal("shared array `row` has the shape [-1]");
}

START_TEST(the_first_problem_is_reported) {
    begin(0);
    gk_launch_require(&launch, true, "n > 0", 3);
    gk_launch_require(&launch, false, "n %s 2 == 0", 4);
    add_shared(INT64_MAX);
    gk_launch_grid(&launch, gk_div_int(gk_launch_resident_blocks(&launch), 0), INT64_MAX, INT64_MAX);
    expect_refusal("test.gk:4: `requires(n %s 2 == 0)` does not hold");
}

START_TEST(a_seed_must_be_a_number) {
    setenv("GK_SEED", "12x", 1);
    begin(0);
    ck_assert_int_eq(run(), GK_DEVICE_ERROR);
    expect_message("GK_SEED is `12x`");
}

START_TEST(memory_functions) {
    char text[] = "abcd";
    char *device = gk_alloc(sizeof text);
    ck_assert_uint_eq((uintptr_t)device % 256, 0);
    ck_assert_int_eq(gk_upload(device, text, sizeof text), GK_OK);
    ck_assert_int_eq(gk_fill(NULL, device + 1, 'x', 2), GK_OK);
    ck_assert_int_eq(gk_download(text, device, sizeof text), GK_OK);
    ck_assert_str_eq(text, "axxd");
    ck_assert_str_eq(gk_last_error(), "");
    ck_assert_int_eq(gk_upload(NULL, NULL, 0), GK_OK);
    ck_assert_int_eq(gk_download(text, NULL, 1), GK_BAD_ARGUMENT);
    ck_assert_int_eq(gk_fill(NULL, NULL, 0, 1), GK_BAD_ARGUMENT);
    gk_free(device);

    device = gk_alloc(0);
    ck_assert_ptr_nonnull(device);
    gk_free(device);
}

void add_launch_tests(TCase *tests) {
    tcase_add_loop_test(tests, one_buffer, 0, COUNT(single_buffers));
    tcase_add_loop_test(tests, two_buffers, 0, COUNT(neighbours));
    tcase_add_loop_test(tests, given_grid, 0, COUNT(grids));
    tcase_add_loop_test(tests, chosen_grid, 0, COUNT(amounts_of_work));
    tcase_add_test(tests, a_failed_check_after_sealing_makes_the_work_unknown);
    tcase_add_test(tests, shared_arrays_are_aligned_and_limited);
    tcase_add_test(tests, the_first_problem_is_reported);
    tcase_add_test(tests, a_seed_must_be_a_number);
    tcase_add_test(tests, memory_functions);
}
