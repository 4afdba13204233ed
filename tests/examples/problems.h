// Random problems for the examples, with answers from plain C. The tests and the benchmarks share them.
#ifndef TESTS_EXAMPLES_PROBLEMS_H
#define TESTS_EXAMPLES_PROBLEMS_H

#include "testing.h"

// An example on vectors uses only `rows`, and only the matrix product uses `depth`.
typedef struct {
    int64_t rows, cols, depth;
} problem_size;

typedef struct {
    char name[80];
    problem_size size;
    const void *input, *second_input; // on the device
    void *output;                     // on the device: `count` elements of 4 bytes
    size_t count;
    const void *initial;       // what the output holds before a launch
    const void *exact;         // the answer's bits, or else
    const double *approximate; // its value
} problem;

typedef gk_status problem_solver(const problem *);

typedef struct {
    problem (*pose)(problem_size);
    problem_solver *solve; // launches the gk kernel
} example;

#define SAXPY_FACTOR (-2.5f)

extern const example saxpy_example, sum_example, histogram_example, softmax_example, transpose_example,
    matmul_example;

// Resets the output, runs the solver and compares.
void expect_solved(const problem *task, problem_solver *solve, const char *solver_name);

#endif
