// The launchers of the matrix, in the order of atomic_sites and group_sites. The generator writes the tables.
#ifndef TESTS_SYNC_MATRIX_LAUNCHERS_H
#define TESTS_SYNC_MATRIX_LAUNCHERS_H

#include <gpuc/host.h>

typedef gk_status atomic_launcher(int form, const void *updates, void *cells, void *olds, int blocks);
typedef gk_status group_launcher(gk_stream stream, const uint64_t *inputs, const int64_t *choices,
                                 uint64_t *counter, uint64_t *results, int64_t sets);

// Hides the type of the cells.
#define ATOMIC_LAUNCHER(name)                                                                                \
    static gk_status name(int form, const void *updates, void *cells, void *olds, int blocks) {              \
        return name##_launch(NULL, form, updates, cells, olds, blocks);                                      \
    }

extern atomic_launcher *const atomic_launchers[];
extern group_launcher *const group_launchers[];

#endif
