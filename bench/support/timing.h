// Times gk kernels against their peers on a GPU, and prints the rows of a Markdown table.
#ifndef BENCH_SUPPORT_TIMING_H
#define BENCH_SUPPORT_TIMING_H

#include "testing.h"

#ifdef __cplusplus
extern "C" {
#endif

// Queues one run on the default stream, without waiting for it.
typedef void bench_launch(void *argument);

typedef struct {
    double ours, peer; // microseconds a run
} bench_times;

// Takes the median of 21 batches of each, in turns, after a warm-up. A batch is as many runs, back to back,
// as last about 2 ms, so for a kernel of a few microseconds this measures the cost of launching it.
bench_times bench_compare(bench_launch *ours, bench_launch *peer, void *argument);

// Sorts the samples.
double bench_median(double *samples, size_t count);

// The card's name and CUDA's version.
const char *bench_machine(void);
// Prints the card's name and the table's head.
void bench_table(const char *title, const char *peer_name);
// Prints a row. With a limit above 0, it also expects ours / peer to be within it.
void bench_row(bench_times times, double limit, const char *format, ...) FORMAT_AT(3);

#ifdef __cplusplus
}
#endif
#endif
