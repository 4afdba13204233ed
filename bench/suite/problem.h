// What a gk kernel and its peers are given. The peers include nothing else of the project's, so a change to
// gpuc does not rebuild them.
#ifndef BENCH_SUITE_PROBLEM_H
#define BENCH_SUITE_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_INPUTS = 4, COLLECTIVE_ROUNDS = 16, ATTENTION_WIDTH = 64 };

#define SCALE_FACTOR (-2.5f) // saxpy's a and SGEMM's alpha
#define DIFFUSION_RATE 0.125f
#define SOFTENING 0.5f
#define VARIANCE_FLOOR 1e-5f

typedef enum { U8, U32, U64, F32, BF16 } element_type;

// A job's plan says what each stands for. Those that it does not use are 0.
typedef struct {
    int64_t rows, cols, depth;
} extents;

// All of its pointers are to device memory.
typedef struct {
    extents size;
    element_type type; // of the output
    const void *in[MAX_INPUTS];
    void *out;
    uint64_t *counters;
    void *scratch; // for CUB
    size_t scratch_bytes;
    struct CUstream_st *stream;
} problem;

typedef enum { LAUNCHED, REFUSED, UNSUITED } launch_outcome;

// Queues one run on the problem's stream. UNSUITED is for a peer that nobody would use at this size.
typedef launch_outcome solver(const problem *task);

typedef enum {
    CLEARED_FIRST, // each run starts by clearing the counters, and an output that the job accumulates in
    SELF_CONTAINED
} preparation;

typedef struct {
    const char *job, *name;
    solver *solve;
    preparation start;
} contender;

#endif
