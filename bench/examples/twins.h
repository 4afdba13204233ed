// The examples' twins in plain CUDA.
#ifndef BENCH_EXAMPLES_TWINS_H
#define BENCH_EXAMPLES_TWINS_H

#include "problems.h"

GK_EXTERN problem_solver saxpy_twin;
GK_EXTERN problem_solver sum_twin;
GK_EXTERN problem_solver histogram_twin;
GK_EXTERN problem_solver softmax_twin;
GK_EXTERN problem_solver transpose_twin;
GK_EXTERN problem_solver matmul_twin;

#endif
