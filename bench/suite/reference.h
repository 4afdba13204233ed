// Each job's answer, in double precision or exact integers.
#ifndef BENCH_SUITE_REFERENCE_H
#define BENCH_SUITE_REFERENCE_H

#include "suite.h"

GK_EXTERN reference sum_of_squares_reference;
GK_EXTERN reference histogram_reference;
GK_EXTERN reference compaction_reference;
GK_EXTERN reference scatter_add_reference;
GK_EXTERN reference scatter_max_reference;
GK_EXTERN reference warp_max_reference;
GK_EXTERN reference tile_sum_reference;
GK_EXTERN reference add_reference;
GK_EXTERN reference gelu_reference;
GK_EXTERN reference softmax_reference;
GK_EXTERN reference layernorm_reference;
GK_EXTERN reference row_sums_reference;
GK_EXTERN reference column_sums_reference;
GK_EXTERN reference saxpy_reference;
GK_EXTERN reference sum_reference;
GK_EXTERN reference transpose_reference;
GK_EXTERN reference product_reference;
GK_EXTERN reference sgemm_reference;
GK_EXTERN reference stencil_reference;
GK_EXTERN reference spmv_reference;
GK_EXTERN reference nbody_reference;
GK_EXTERN reference scan_reference;
GK_EXTERN reference attention_reference;

#endif
