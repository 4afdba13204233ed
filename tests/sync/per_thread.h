// For kernels whose only parameter is `out: mut [64]int`.
#ifndef TESTS_SYNC_PER_THREAD_H
#define TESTS_SYNC_PER_THREAD_H

#include "testing.h"

// Runs the kernel, and expects the value of the formula, a function of `r`, in each out[r].
#define EXPECT_PER_THREAD(kernel, formula)                                                                   \
    do {                                                                                                     \
        int64_t expected[64], *out = device_filled(0xa5, sizeof expected);                                   \
        for (int64_t r = 0; r < 64; r++) expected[r] = (formula);                                            \
        expect_ran(kernel##_launch(NULL, out), #kernel);                                                     \
        expect_same(host_copy(out, sizeof expected), expected, 64, sizeof *out, #kernel);                    \
    } while (0)

#endif
