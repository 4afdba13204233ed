// A trial's buffers and answers, on the device. They last until release_buffers.
#ifndef BENCH_SUITE_STAGE_H
#define BENCH_SUITE_STAGE_H

#include "data.h"

typedef struct {
    const trial *trial;
    problem task;
    answer *expected;
    findings *found;
} stage;

stage set_stage(const trial *current);
contender gk_contender(const trial *current);
// Queues one run, as it is timed.
launch_outcome perform(const stage *scene, const contender *player);

typedef enum { RIGHT, WRONG, NOT_LAUNCHED, NOT_ENTERED } verdict;

// Poisons the output, runs the contender and compares. It prints what is wrong.
verdict audition(const stage *scene, const contender *player);

#endif
