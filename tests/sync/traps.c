// Runs the kernels of atomic_traps.gk and group_traps.gk. Expected values are written out, floats as bits.
#include "atomic_traps.gk.h"
#include "group_traps.gk.h"
#include "per_thread.h"

#define F32_ONE 0x3f800000
#define F32_TWO 0x40000000
#define F32_MINUS_ONE 0xbf800000
#define F32_MINUS_ZERO 0x80000000
#define F32_MINUS_NAN 0xffc01234
#define F64_SIGNALLING_NAN 0x7ff0000000000001
#define SIGN_64 0x8000000000000000

// A cell of any size lies in the low bytes of a zeroed uint64_t.
static void *new_cell(uint64_t bits) {
    return device_copy(&bits, sizeof bits);
}

static void expect_cell(const void *cell, uint64_t bits, const char *trap, const char *role) {
    expect_same(host_copy(cell, sizeof bits), &bits, 1, sizeof bits, "%s: %s", trap, role);
}

#define ATOMIC_TRAP(name, before, result, after)                                                             \
    do {                                                                                                     \
        void *cell = new_cell(before), *old = new_cell(0);                                                   \
        expect_ran(name##_launch(NULL, cell, old), #name);                                                   \
        expect_cell(old, result, #name, "the result");                                                       \
        expect_cell(cell, after, #name, "the cell");                                                         \
    } while (0)

static void check_atomic_traps(void) {
    ATOMIC_TRAP(mul_returns_the_old_value, 6, 6, 42);
    ATOMIC_TRAP(failed_compare_exchange_returns_what_it_saw, 9, 9, 9);
    ATOMIC_TRAP(compare_exchange_tells_zeros_apart, F32_MINUS_ZERO, F32_MINUS_ZERO, F32_MINUS_ZERO);
    ATOMIC_TRAP(compare_exchange_matches_a_nan, F32_MINUS_NAN, F32_MINUS_NAN, F32_ONE);
    ATOMIC_TRAP(signed_mul_wraps, 2, 2, 0xfffffffe);
    ATOMIC_TRAP(sub_of_the_lowest_value_wraps, 1, 1, SIGN_64 + 1);
    ATOMIC_TRAP(sub_of_zero_keeps_negative_zero, F32_MINUS_ZERO, F32_MINUS_ZERO, F32_MINUS_ZERO);
    ATOMIC_TRAP(max_with_negative_zero_raises_a_negative_cell, F32_MINUS_ONE, F32_MINUS_ONE, F32_MINUS_ZERO);
    ATOMIC_TRAP(min_with_negative_zero_keeps_a_negative_cell, F32_MINUS_ONE, F32_MINUS_ONE, F32_MINUS_ONE);
    ATOMIC_TRAP(max_ignores_nan_of_either_sign, F32_MINUS_ONE, F32_MINUS_ONE, F32_TWO);
    ATOMIC_TRAP(maximum_keeps_a_negative_nan, F32_MINUS_NAN, F32_ONE, F32_TWO);
    ATOMIC_TRAP(a_nan_in_the_cell_ends_the_retry_loop, F32_MINUS_NAN, F32_ONE, F32_TWO);
    ATOMIC_TRAP(exchange_keeps_the_bits_of_a_signalling_nan, F64_SIGNALLING_NAN, F64_SIGNALLING_NAN, SIGN_64);
    ATOMIC_TRAP(inc_reaches_its_limit_before_it_wraps, 4, 5, 0);
    ATOMIC_TRAP(dec_wraps_to_its_limit, 0, 0, 5);
    ATOMIC_TRAP(xor_flips_the_bits_of_a_float, F32_ONE, F32_ONE, F32_MINUS_ONE);
    ATOMIC_TRAP(shared_add_keeps_subnormals, 1, 1, 33);
    ATOMIC_TRAP(retry_loop_tells_zeros_apart, 0, 256, 0);
}

static void check_group_traps(void) {
    EXPECT_PER_THREAD(a_whole_warp_has_a_full_mask, 0xffffffff);
    EXPECT_PER_THREAD(every_tile_of_a_warp_reduces_its_own_floats, r / 8 * 64 + 28);
    EXPECT_PER_THREAD(shuffle_up_works_inside_a_narrow_tile, r % 8 ? r - 1 : -1);
    EXPECT_PER_THREAD(shuffle_xor_never_reads_another_tile, r);
    EXPECT_PER_THREAD(a_shuffle_by_32_is_not_a_shuffle_by_0, r);
    EXPECT_PER_THREAD(a_shuffle_does_not_wrap_its_rank, r);
    EXPECT_PER_THREAD(a_shuffle_moves_all_64_bits, r);
    EXPECT_PER_THREAD(a_strided_tile_has_a_rank_an_index_and_a_mask,
                      (INT64_C(0x55) << (r & 25)) * 10000 + (r / 8 * 2 + r % 2) * 100 + r % 8 / 2);
    EXPECT_PER_THREAD(a_strided_tile_reduces_unsigned_values, r | 30);
    EXPECT_PER_THREAD(tiles_are_counted_in_a_block_of_half_warps, 3);
    EXPECT_PER_THREAD(float_min_passes_over_nan, r / 8 * 8 + 1);
    EXPECT_PER_THREAD(lanes_follow_the_rank_and_not_x, r);
    EXPECT_PER_THREAD(ranks_come_from_dimensions_and_not_from_ids, r);
}

// Only a GPU can run the grid of more than 2^32 threads.
static void check_large_grids(void) {
    int64_t blocks = test_size(3, (1 << 22) + 1);
    const int64_t expected[] = {blocks * 1024 - 1, blocks * 1024, blocks * 2048 - 1};
    int64_t *out = device_filled(0, sizeof expected);
    expect_ran(ids_pass_32_bits_launch(NULL, out, blocks, 2, 1), "ids_pass_32_bits");
    expect_same(host_copy(out, sizeof expected), expected, 3, sizeof *out, "ids_pass_32_bits");
    expect(ids_pass_32_bits_launch(NULL, out, INT32_MAX, 65535, 65535) == GK_BAD_ARGUMENT,
           "a grid whose threads cannot be counted in 64 bits is refused");
}

int main(void) {
    check_atomic_traps();
    check_group_traps();
    check_large_grids();
    return test_finish();
}
