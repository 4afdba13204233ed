// One launch of a subject under the race detector.
#ifndef TESTS_JUDGE_RUN_H
#define TESTS_JUDGE_RUN_H

#include "subject.h"
#include "witness.h"

typedef enum {
    RUN_REFUSED,      // the launcher refused all the arguments that were tried
    RUN_TOO_LARGE,    // or the launch was too large, or went on for too long
    RUN_CLEAN,        // it ran to its end
    RUN_FAILED_CHECK, // some thread failed a run-time check, and the others found nothing
    RUN_VIOLATION,    // it did what an accepted kernel never does
    RUN_CONFIRMED,    // it did what the witness says
} RunKind;

typedef struct {
    RunKind kind;
    const char *account; // the arguments, and what happened
    uint64_t digest;     // of the buffers afterwards; of one named `bag`, whatever the order of its elements
} Run;

// The seed chooses the schedule, and whatever arguments, grid and data the witness leaves free. With a
// witness, which may be null, the run looks for nothing else.
Run run_subject(Arena *arena, const Subject *subject, const Witness *witness, uint64_t seed);

#endif
