// Each kind of fault, with its message, and the nearest arguments that pass.
#include "edges.h"
#include "faults.gk.h"
#include "places.gk.h"

#define HIGHEST "9223372036854775807"
#define LOWEST "-9223372036854775808"

static const edge edges[] = {
    {KERNEL(one_thread),
     {64, 0},
     {61, 11},
     "places.gk:4: index 8 is out of bounds for `data`, whose extent is 8, "
     "in thread (5, 3, 1) of block (2, 1, 1) of kernel one_thread"},
    {KERNEL(in_function), {7, 1}, {8, 1}, "places.gk:9: index 8|kernel in_function"},
    {KERNEL(in_function), {7, 1}, {7, 0}, "places.gk:1|division of 3 by zero"},
    {KERNEL(before_barrier), {128, 0}, {77, 0}, "places.gk:19: |thread (77, 0, 0)"},
    {KERNEL(every_thread), {5, 1}, {5, 0}, "places.gk:25: division of 5 by zero"},

    {KERNEL(load), {0, 0}, {-1, 0}, "index -1|`data`|extent is 8"},
    {KERNEL(store), {7, 0}, {8, 0}, "index 8|`data`|extent is 8"},
    {KERNEL(store), {1, 0}, {0x100000001, 0}, "index 4294967297"},
    {KERNEL(unsigned_index), {7, 0}, {-1, 0}, "18446744073709551615"},
    {KERNEL(unused_load), {7, 0}, {8, 0}, "index 8"},
    {KERNEL(each_axis), {2, 3}, {0, 4}, "index 4|`table`|extent is 4"},
    {KERNEL(each_axis), {2, 3}, {3, 0}, "index 3|`table`|extent is 3"},
    {KERNEL(shared_index), {5, 0}, {6, 0}, "index 6|`staged`|extent is 6"},
    {KERNEL(atomic_index), {3, 0}, {4, 0}, "index 4|`cells`|extent is 4"},
    {KERNEL(row_view), {2, 0}, {3, 0}, "index 3|`table`"},
    {KERNEL(slice), {8, 8}, {8, 9}, "range 8..9|`data`|extent is 8"},
    {KERNEL(slice), {3, 3}, {3, 2}, "range 3..2"},
    {KERNEL(slice), {0, 2}, {-1, 2}, "range -1..2"},
    {KERNEL(within_slice), {5, 2}, {5, 3}, "index 3|extent is 3"},
    {KERNEL(copy), {5, 0}, {6, 0}, "range 6..9"},
    {KERNEL(named_extent), {3, 3}, {3, 4}, "extent 4 where 3 is needed"},
    {KERNEL(derived_extent), {3, 4}, {3, 3}, "extent 3 where 4 is needed"},
    {KERNEL(constant_extent), {4, 0}, {5, 0}, "extent 5 where 4 is needed"},

    {KERNEL(sum), {INT64_MAX, 0}, {INT64_MAX, 1}, HIGHEST " + 1 overflows"},
    {KERNEL(difference), {-1, INT64_MIN}, {0, INT64_MIN}, "0 - " LOWEST " overflows"},
    {KERNEL(product),
     {-0x100000000LL, 0x80000000},
     {0x100000000, 0x80000000},
     "4294967296 * 2147483648 overflows"},
    {KERNEL(negation), {INT64_MIN + 1, 0}, {INT64_MIN, 0}, LOWEST "|overflows"},
    {KERNEL(magnitude), {INT64_MIN + 1, 0}, {INT64_MIN, 0}, "abs(" LOWEST ") overflows"},
    {KERNEL(quotient), {INT64_MIN, 1}, {INT64_MIN, -1}, LOWEST " / -1 overflows"},
    {KERNEL(remainder), {INT64_MIN, -1}, {9, 0}, "division of 9 by zero"},
    {KERNEL(ceiling), {INT64_MAX, 2}, {9, 0}, "division of 9 by zero"},
    {KERNEL(byte_quotient), {9, 255}, {9, 256}, "division of 9 by zero"},
    {KERNEL(left_shift), {-1, 63}, {1, 63}, "1 << 63 overflows"},
    {KERNEL(left_shift), {0, 63}, {0, 64}, "shift count 64"},
    {KERNEL(right_shift), {1, 15}, {1, 16}, "shift count 16|`i16`"},
    {KERNEL(right_shift), {1, 0}, {1, -1}, "shift count -1"},
    {KERNEL(unsigned_count), {1, 31}, {1, 0x100000000}, "shift count 4294967296"},
    {KERNEL(compound), {INT64_MAX - 7, 0}, {INT64_MAX, 0}, "7 + " HIGHEST " overflows"},
    {KERNEL(from_u64), {INT64_MAX, 0}, {INT64_MIN, 0}, "9223372036854775808 does not fit"},
    {KERNEL(from_f64), {INT64_MIN, 1}, {INT64_MIN, -1}, "9.22337e18 does not fit"},
    {KERNEL(from_f32), {0, 1}, {0, 0}, "nan does not fit"},

    {KERNEL(loop_step), {8, 1}, {8, 0}, "step 0 is not positive"},
    {KERNEL(loop_step), {0, 1}, {0, -1}, "step -1 is not positive"},
    {KERNEL(assertion), {3, 1}, {3, 0}, "assertion `x %2 == y` failed"},
    {KERNEL(first_of_two), {7, 1}, {8, 0}, "index 8"},
};

int main(void) {
    expect_edges(edges, COUNT_OF(edges));
    return test_finish();
}
