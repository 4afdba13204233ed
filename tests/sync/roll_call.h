// Launches and judges the kernel `roll_call`, for the tests of grid.sync().
#ifndef TESTS_SYNC_ROLL_CALL_H
#define TESTS_SYNC_ROLL_CALL_H

#include "grid_sync.gk.h"
#include "testing.h"

enum { ROLL_CALL_THREADS = 45 };

static inline uint64_t *new_tally(void) {
    return device_filled(0, 2 * sizeof(uint64_t));
}

// Zero `arrivals` stands for any number of them.
static inline void expect_all_present(const uint64_t *device_tally, int64_t arrivals, const char *name) {
    const int64_t *tally = host_copy(device_tally, 2 * sizeof *tally);
    expect(tally[0] > 0 && (arrivals == 0 || tally[0] == arrivals) && tally[1] == tally[0],
           "%s: %lld of %lld arrivals found the grid complete", name, (long long)tally[1],
           (long long)tally[0]);
}

#endif
