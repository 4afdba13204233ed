// Interleaved timing with CUDA events.
#include "timing.h"
#include "require_cuda.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 21, BATCH_MICROSECONDS = 2000, WARM_UP_RUNS = 3 };

// Returns microseconds a run. An untimed run comes first, so that the GPU is busy when the clock starts.
static double time_batch(bench_launch *launch, void *argument, int runs) {
    cudaEvent_t start, stop;
    require_cuda(cudaEventCreate(&start));
    require_cuda(cudaEventCreate(&stop));
    launch(argument);
    require_cuda(cudaEventRecord(start, NULL));
    for (int run = 0; run < runs; run++) launch(argument);
    require_cuda(cudaEventRecord(stop, NULL));
    require_cuda(cudaEventSynchronize(stop));
    require_cuda(cudaGetLastError());
    float milliseconds = 0;
    require_cuda(cudaEventElapsedTime(&milliseconds, start, stop));
    require_cuda(cudaEventDestroy(start));
    require_cuda(cudaEventDestroy(stop));
    return 1000.0 * milliseconds / runs;
}

static int batch_size(bench_launch *launch, void *argument) {
    return 1 + (int)(BATCH_MICROSECONDS / (1 + time_batch(launch, argument, WARM_UP_RUNS)));
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    return samples[count / 2];
}

bench_times bench_compare(bench_launch *ours, bench_launch *peer, void *argument) {
    int our_runs = batch_size(ours, argument), peer_runs = batch_size(peer, argument);
    double our_samples[ROUNDS], peer_samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        our_samples[round] = time_batch(ours, argument, our_runs);
        peer_samples[round] = time_batch(peer, argument, peer_runs);
    }
    return (bench_times){bench_median(our_samples, ROUNDS), bench_median(peer_samples, ROUNDS)};
}

const char *bench_machine(void) {
    static char text[300];
    if (*text) return text;
    struct cudaDeviceProp card;
    require_cuda(cudaGetDeviceProperties(&card, 0));
    snprintf(text, sizeof text, "%s with CUDA %d.%d", card.name, CUDART_VERSION / 1000,
             CUDART_VERSION % 1000 / 10);
    return text;
}

void bench_table(const char *title, const char *peer_name) {
    printf("\n%s, on %s\n\n", title, bench_machine());
    printf("| Case | gk, µs | %s, µs | Ratio |\n|---|--:|--:|--:|\n", peer_name);
}

void bench_row(bench_times times, double limit, const char *format, ...) {
    char name[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    double ratio = times.ours / times.peer;
    printf("| %s | %.1f | %.1f | %.2f |\n", name, times.ours, times.peer, ratio);
    if (limit > 0) expect(ratio <= limit, "%s is over its limit of %.2f", name, limit);
    fflush(stdout);
}
