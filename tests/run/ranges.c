// Faults that only a wrong proof would lose.
#include "edges.h"
#include "ranges.gk.h"

static const edge edges[] = {
    {KERNEL(assigned), {0, 7}, {0, 8}, "index 8 "},
    {KERNEL(assigned_by_call), {7, 0}, {7, 1}, "index 8 "},
    {KERNEL(assigned_in_condition), {7, 0}, {7, 1}, "index 8 "},
    {KERNEL(bound_assigned), {7, 9}, {8, 9}, "index 8 "},
    {KERNEL(loop_bound_assigned), {8, 0}, {9, 0}, "index 8 "},
    {KERNEL(memory_assigned), {2, 8}, {1, 8}, "index 8 "},
    {KERNEL(element_assigned), {1, 8}, {0, 8}, "index 8 "},
    {KERNEL(view_of_old_length), {3, 2}, {3, 3}, "index 3 "},

    {KERNEL(one_arm), {4, 0}, {4, 1}, "index 4 "},
    {KERNEL(checked_in_one_arm), {7, 0}, {8, 0}, "index 8 "},
    {KERNEL(checked_in_skipped_operand), {7, 0}, {8, 0}, "index 8 "},
    {KERNEL(upper_bound_only), {0, 0}, {-1, 0}, "index -1 "},
    {KERNEL(inclusive_bound), {9, 0}, {8, 0}, "index 8 "},
    {KERNEL(either), {8, 0}, {8, 1}, "index 8 "},
    {KERNEL(else_of_both), {8, 0}, {8, 1}, "index 8 "},
    {KERNEL(negated), {9, 0}, {8, 0}, "index 8 "},
    {KERNEL(nested_return), {8, 0}, {8, 1}, "index 8 "},
    {KERNEL(return_of_callee), {7, 0}, {8, 0}, "index 8 "},
    {KERNEL(early_result), {4, 0}, {4, 1}, "index 4 "},
    {KERNEL(mut_at_early_return), {4, 0}, {4, 1}, "index 4 "},
    {KERNEL(second_call), {4, 3}, {4, 4}, "index 4 "},

    {KERNEL(carried), {4, 0}, {5, 0}, "index 4 "},
    {KERNEL(carried_in_chain), {3, 4}, {4, 4}, "index 4 "},
    {KERNEL(carried_by_continue), {4, 1}, {4, 0}, "index 4 "},
    {KERNEL(carried_by_break), {4, 2}, {4, 1}, "index 4 "},
    {KERNEL(carried_by_call), {4, 0}, {5, 0}, "index 4 "},
    {KERNEL(condition_after_break), {8, 0}, {8, 1}, "index 8 "},
    {KERNEL(no_trips), {8, 1}, {8, 0}, "index 8 "},
    {KERNEL(stepped_before_use), {7, 0}, {8, 0}, "index 8 "},
    {KERNEL(negative_start), {0, 0}, {-1, 0}, "index -1 "},
    {KERNEL(neighbour), {7, 0}, {8, 0}, "index 8 "},
    {KERNEL(another_extent), {8, 0}, {7, 0}, "index 7 "},
    {KERNEL(doubling), {62, 0}, {63, 0}, "4611686018427387904 * 2 overflows"},
    {KERNEL(ragged_grid), {6, 0}, {8, 0}, "index 8 |thread (2, 0, 0) of block (2, 0, 0)"},

    {KERNEL(negative_remainder), {-8, 0}, {-9, 0}, "index -1 "},
    {KERNEL(negative_mask), {8, 7}, {8, -1}, "index 8 "},
    {KERNEL(merged_bits), {4, 2}, {4, 3}, "index 7 "},
    {KERNEL(negative_factors), {-2, -1}, {-2, -2}, "index 4 "},
    {KERNEL(negative_divisor), {1, -2}, {1, -1}, "index -1 "},
    {KERNEL(crossed_clamp), {3, 0}, {3, -1}, "index -1 "},
    {KERNEL(signed_byte), {127, 0}, {128, 0}, "index -128 "},
    {KERNEL(wrapped_conversion), {127, 0}, {128, 0}, "index -128 "},
    {KERNEL(wrapped_guard), {7, 0}, {0x100000000, 0}, "index 4294967296 "},
    {KERNEL(wrapped_sum), {254, 0}, {255, 0}, "index 255 "},
    {KERNEL(wrapped_magnitude), {-127, 0}, {-128, 0}, "index -128 "},
    {KERNEL(all_bits_counted), {1, 0}, {0, 0}, "index 32 "},
    {KERNEL(product_of_words), {-1, 0x80000000}, {-1, -1}, "4294967295 * 4294967295 overflows"},
    {KERNEL(cancelling), {INT64_MAX, -1}, {INT64_MAX, 1}, "+ 1 overflows"},
    {KERNEL(times_zero), {1, 1}, {1, 0}, "by zero"},
    {KERNEL(least_modulo), {INT64_MIN, -1}, {-1, 2}, "index -1 "},
};

int main(void) {
    expect_edges(edges, COUNT_OF(edges));
    return test_finish();
}
