/* One contended use of each kind of atomic macro, and the cases in which the emulator copies the hardware. */
#include "support.h"

GK_ATOMIC_NATIVE(fetch_add, u32, add, "add.u32", global, acq_rel, device)
GK_ATOMIC_NATIVE(fetch_inc, u32, inc, "inc.u32", global, relaxed, device)
GK_ATOMIC_NATIVE(fetch_dec, u32, dec, "dec.u32", global, relaxed, device)
GK_ATOMIC_REDUCE(lower, i64, min, "min.s64", global, release, system)
GK_ATOMIC_REDUCE(flip, f64, bit_xor, "xor.b64", global, relaxed, device)
GK_ATOMIC_LOOP(fetch_mul, u64, mul, global, seq_cst, device)
GK_ATOMIC_LOOP(fetch_max, f32, max, global, relaxed, device)
GK_ATOMIC_LOOP(fetch_maximum, f64, maximum, global, acquire, device)

enum { BLOCKS = 5, THREADS = 101, TOTAL = BLOCKS * THREADS, LIMIT = 7 };

typedef struct {
    uint64_t product, taken;
    int64_t least;
    double sign, with_nan;
    uint32_t sum, up, down;
    float zero;
    bool tickets[TOTAL], places[2 * TOTAL];
} cells;

TEST_KERNEL(contend, cells) {
    const int64_t rank = gk_block_id_x() * THREADS + gk_thread_id_x();
    data->tickets[fetch_add(&data->sum, 1)] = true;
    data->places[gk_take_global(&data->taken, 2, GK_AT(1))] = true;
    fetch_inc(&data->up, LIMIT);
    fetch_dec(&data->down, LIMIT);
    lower(&data->least, 3 - rank);
    flip(&data->sign, -0.0);
    fetch_mul(&data->product, (uint64_t)(2 * rank + 1));
    fetch_max(&data->zero, rank == 77 ? 0.0F : rank % 2 ? -0.0F : GK_NAN);
    fetch_maximum(&data->with_nan, rank == 77 ? GK_NAN : (double)rank);
}

START_TEST(no_update_is_lost) {
    static cells result;
    result.product = 1;
    result.sign = 2.5;
    result.zero = GK_NAN;
    RUN(contend, BLOCKS, THREADS, result);
    uint64_t product = 1;
    for (uint64_t rank = 0; rank < TOTAL; rank++) {
        product *= 2 * rank + 1;
        ck_assert(result.tickets[rank] && result.places[2 * rank]);
    }
    ck_assert_uint_eq(result.product, product);
    ck_assert_uint_eq(result.up, TOTAL % (LIMIT + 1));
    ck_assert_uint_eq(result.down, LIMIT + 1 - TOTAL % (LIMIT + 1));
    ck_assert_int_eq(result.least, 4 - TOTAL);
    ck_assert(result.sign == -2.5);
    ck_assert_uint_eq(gk_bits_f32(result.zero), 0);
    ck_assert(gk_is_nan_f64(result.with_nan));
}

GK_ATOMIC_CAS(compare_exchange, f32, global, acq_rel, device)

TEST_KERNEL(swap_zeros_and_nans, float) {
    compare_exchange(&data[0], 0.0F, 1);
    compare_exchange(&data[1], gk_from_bits_f32(0x7fc00001), 2);
}

START_TEST(compare_exchange_compares_bits) {
    float values[] = {-0.0F, gk_from_bits_f32(0x7fc00001)};
    RUN(swap_zeros_and_nans, 1, 1, values);
    ck_assert_uint_eq(gk_bits_f32(values[0]), 0x80000000);
    ck_assert(values[1] == 2);
}

GK_ATOMIC_REDUCE(add_global, f32, add, "add.f32", global, relaxed, device)
GK_ATOMIC_REDUCE(add_shared, f32, add, "add.f32", shared, relaxed, block)
GK_ATOMIC_STORE(store_shared, f32, shared, seq_cst, block)
GK_ATOMIC_LOAD(load_shared, f32, shared, seq_cst, block)

TEST_KERNEL(add_subnormals, float) {
    float *const cell = GK_SHARED(float, 0);
    store_shared(cell, 0);
    add_shared(cell, 0x1p-140F);
    add_global(&data[0], 0x1p-140F);
    data[1] = load_shared(cell);
}

START_TEST(only_global_additions_flush) {
    float sums[] = {0, 0};
    RUN(add_subnormals, 1, 1, sums);
    ck_assert(sums[0] == 0);
    ck_assert(sums[1] == 0x1p-140F);
}

GK_ATOMIC_LOAD(load_flag, bool, global, acquire, device)
GK_ATOMIC_LOAD(load_byte, i8, global, relaxed, block)
GK_ATOMIC_STORE(store_byte, i8, global, release, device)

TEST_KERNEL(copy_bytes, int8_t) {
    store_byte(&data[1], (int8_t)(load_byte(&data[0]) / 2));
    store_byte(&data[2], (int8_t)load_flag((bool *)&data[0]));
}

START_TEST(narrow_cells_leave_their_neighbours) {
    int8_t bytes[] = {-6, 0, 0, 9};
    const int8_t expected[] = {-6, -3, 1, 9};
    RUN(copy_bytes, 1, 1, bytes);
    ck_assert_mem_eq(bytes, expected, sizeof bytes);
}

void add_atomic_tests(TCase *tests) {
    tcase_add_test(tests, no_update_is_lost);
    tcase_add_test(tests, compare_exchange_compares_bits);
    tcase_add_test(tests, only_global_additions_flush);
    tcase_add_test(tests, narrow_cells_leave_their_neighbours);
}
