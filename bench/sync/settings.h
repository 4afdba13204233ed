// What the gk kernels, their peers and the host program agree on.
#ifndef BENCH_SYNC_SETTINGS_H
#define BENCH_SYNC_SETTINGS_H

#include <stdint.h>

// GLOBAL and SHARED cases run both on many cells and on few.
typedef enum { GLOBAL, GLOBAL_ONCE, COUNTERS, SHARED, SHARED_COUNTERS, GROUP, GRID } setting;
#define IS_SHARED(kind) ((kind) == SHARED || (kind) == SHARED_COUNTERS)

// Rounds run in unrolled batches, so that both compilers make the same loop.
enum { BATCH = 4, THREADS = 256, CELL_BITS = 20, SHARED_CELL_BITS = 8 };

// The steps of the random numbers that choose cells and values.
#define SEED_FACTOR 2654435761u
#define STEP_FACTOR 1664525u
#define STEP_OFFSET 1013904223u

typedef struct {
    void *cells;
    void *out;     // `sure` for each thread, and then `sink`
    uint32_t mask; // of the cells in use
    uint32_t base; // of the values
    int64_t batches, blocks;
} workload;

#endif
