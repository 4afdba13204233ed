// Tries many subjects, in batches, and sums up.
#ifndef TESTS_JUDGE_CAMPAIGN_H
#define TESTS_JUDGE_CAMPAIGN_H

#include "trial.h"

typedef struct {
    const char *compiler;  // a shell command that compiles C for the detector
    bool shows_doubtful;   // print the rejected kernels in which nothing is found, and the slow ones
    bool stops_at_failure; // at the end of its batch
} Campaign;

typedef struct {
    uint32_t kernels, misbehaving;
} Count;

enum { MOST_CODES = 32 };

typedef struct {
    uint32_t kernels, accepted, never_run;
    Count rejected, by_code[MOST_CODES];
    uint32_t runs, comparisons, confirmed_witnesses, oversized_witnesses;
    uint32_t failures[FAILURE_COUNT];
    double check_seconds, slowest_check_seconds;
} Tally;

// Prints each failure, and adds to the tally.
void campaign_try(const Campaign *campaign, Subjects subjects, Tally *tally);
void tally_print(const Tally *tally);
bool tally_has_failures(const Tally *tally);

#endif
