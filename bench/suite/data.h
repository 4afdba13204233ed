// Makes inputs and inspects outputs, on the device.
#ifndef BENCH_SUITE_DATA_H
#define BENCH_SUITE_DATA_H

#include "suite.h"

// Bytes of POISON lie on both sides of each array. As a float it is NaN.
enum { GUARD_BYTES = 256, POISON = 0xff };

typedef struct {
    unsigned long long wrong, sample; // how many elements are wrong, and one of them
    double actual, expected;          // at the sample
    unsigned long long strays;        // guard bytes that were overwritten
    unsigned long long digest;        // of a packed output, as compaction_reference makes it
} findings;

GK_EXTERN void generate_input(void *array, array_plan form, int seed);
// Queues the work of giving the output and the counters their starting values.
GK_EXTERN void clear_output(const problem *task, const plan *layout);
GK_EXTERN void clear_answers(answer *expected, const plan *layout);
// `found` is on the device, and starts as zeros.
GK_EXTERN void inspect_output(const problem *task, const plan *layout, const answer *expected,
                              findings *found);

#endif
