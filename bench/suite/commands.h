// What the benchmark's program can do. Each returns an exit status.
#ifndef BENCH_SUITE_COMMANDS_H
#define BENCH_SUITE_COMMANDS_H

#include "suite.h"

// Checks and times gk and the C++ peers, and writes the records that report/results.h describes.
int measure_trials(trial_list trials, const char *results_path);
// Prints a line of JSON for each trial, for torch_peers.py. It needs no GPU.
int list_trials(trial_list trials);

#endif
