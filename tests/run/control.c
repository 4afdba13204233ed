// Evaluation order and control flow. A trace is a number with a digit for each step taken.
#include "control.gk.h"
#include "outputs.h"

int main(void) {
    EXPECT_OUTPUT(operands_in_order, 0, -5, 456, 8, 2, 12345697812);
    EXPECT_OUTPUT(reads_in_order, 3, 3 + 1 + 31, 300 + 20 + 32, 60, 65, 103, 32);
    EXPECT_OUTPUT(target_first, 0, 123124, 7, 1, -1, 213);
    EXPECT_OUTPUT(short_circuits, 1, 1, 1, 6, 1, 1235689);
    EXPECT_OUTPUT(short_circuits, 0, 0, 0, 7, 0, 1345789);
    EXPECT_OUTPUT(skipped_faults, 0, 0, 1, -1, 0);
    EXPECT_OUTPUT(skipped_faults, 1, 1, 0, 1, 1);
    EXPECT_OUTPUT(compound, 7, 12, 10, 70, 23, 11, 176, 183, 53, 60, 15, 253, 13);
    EXPECT_OUTPUT(conditions_rerun, 3, 121121, 128);
    EXPECT_OUTPUT(conditions_rerun, 0, 1, 1239);
    EXPECT_OUTPUT(bounds_once, 4, 172135, 123);
    EXPECT_OUTPUT(leaving_loops, 7, 919129123, 16, 2);
    EXPECT_OUTPUT(unrolled, 6, 14701345654);
    EXPECT_OUTPUT(unrolled, 0, 147);
    EXPECT_OUTPUT(ends_of_int, 0, 3, 2, 2, 3, 3, 4, 0, 1, 5, 2, INT64_MAX - 2, INT64_C(1) << 32);
    EXPECT_OUTPUT(scopes, 4, 51, 5, 5, 4, 12);
    return test_finish();
}
