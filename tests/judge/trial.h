// Compares what gpuc says of a kernel with what the kernel does.
#ifndef TESTS_JUDGE_TRIAL_H
#define TESTS_JUDGE_TRIAL_H

#include "subject.h"

// Rows are X(name, what a report calls it).
#define FAILURES(X)                                                                                          \
    X(UNSOUND, "unsound verdicts")                                                                           \
    X(FALSE_WITNESS, "false witnesses")                                                                      \
    X(MISCOMPILED, "results that the optimiser changed")                                                     \
    X(CRASH, "crashes and time-outs")                                                                        \
    X(INVALID, "kernels that are not valid gk")

typedef enum {
#define X(name, plural) FAILURE_##name,
    FAILURES(X)
#undef X
        FAILURE_COUNT
} Failure;

// Plain data, since it passes between processes.
typedef struct {
    bool is_final;
    bool is_accepted, is_rejected;
    DiagnosticCode code; // of the first error
    bool misbehaves;     // some run showed what the kernel is rejected for, or worse
    uint32_t run_count, comparisons, confirmed_witnesses, oversized_witnesses;
    double check_seconds;
    bool failures[FAILURE_COUNT];
} Outcome;

// Prints each failure as it is found.
void try_subject(Arena *arena, const Subject *subject, Outcome *outcome);
void report_subject(Arena *arena, const Subject *subject, const char *headline, const char *detail);

#endif
