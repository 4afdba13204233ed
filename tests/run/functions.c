// Generics, function parameters, mut scalars and arrays through calls.
#include "functions.gk.h"
#include "outputs.h"

int main(void) {
    EXPECT_OUTPUT(generics, 200, 200, 3, 25, 144, 800, INT16_MAX, INT8_MAX, 600 % 256, 1000, 203);
    EXPECT_OUTPUT(function_parameters, 3, 327, 327327, 7, 12, 42, 2, 2, 15, 6, 23);
    EXPECT_OUTPUT(mut_scalars, 7, 47, 4, 104, 1, 3, 0, 6);
    EXPECT_OUTPUT(mut_scalars, 0, 4, 0, 100, 0, 0, 1, -1);
    EXPECT_OUTPUT(array_results, 1, 321, 3, 456, 321, 30, 3, 2, 1);
    EXPECT_OUTPUT(array_results, 2, 432, 4, 567, 789, 40, 4, 3, 2);
    EXPECT_OUTPUT(extents_and_returns, 2, 2, -1, 25, 7, 36, 10);
    return test_finish();
}
