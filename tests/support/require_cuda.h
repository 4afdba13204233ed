// For programs that run only on a GPU and call CUDA themselves.
#ifndef TESTS_SUPPORT_REQUIRE_CUDA_H
#define TESTS_SUPPORT_REQUIRE_CUDA_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

// Ends the program, with CUDA's message, unless the call succeeded.
static inline void require_cuda(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("FAILED: %s\n", cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

#endif
