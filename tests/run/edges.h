// Checks kernels of the form `kernel name(x: int, y: int, data: mut [n]int)` on both sides of a fault's edge.
// `data` has 8 elements, which count up from 0.
#ifndef TESTS_RUN_EDGES_H
#define TESTS_RUN_EDGES_H

#include "testing.h"

typedef gk_status edge_launcher(gk_stream stream, int64_t x, int64_t y, int64_t *data, int64_t n);

typedef struct {
    const char *name;
    edge_launcher *launch;
    int64_t safe[2], faulty[2]; // x and y
    const char *message;        // fragments, as for expect_text
} edge;

#define KERNEL(name) #name, name##_launch

// Call this before the program's first use of the device.
void expect_edges(const edge *edges, size_t count);

#endif
