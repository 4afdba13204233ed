// Decides whether updates to one cell could have happened one after another.
#ifndef TESTS_SYNC_MATRIX_HISTORY_H
#define TESTS_SYNC_MATRIX_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

// An update found `before` in the cell, and so must have left `after`.
typedef struct {
    uint64_t before, after;
} history_step;

// Whether the steps, each used once, can be chained from `first` to `last`. It reorders them.
bool history_is_serial(history_step *steps, int count, uint64_t first, uint64_t last);

#endif
