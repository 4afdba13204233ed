// Device buffers that start at any element of an aligned chunk, between margins that no kernel may change.
#ifndef TESTS_OPTIMISER_SKEWED_H
#define TESTS_OPTIMISER_SKEWED_H

#include "testing.h"

// Copies `count` elements of `size` bytes to a random alignment, which half of the time is the best one.
void *skewed_copy(const void *host, size_t count, size_t size);
// The copy now has these bits, and its margins are intact.
bool expect_skewed(const void *device, const void *expected, size_t count, size_t size, const char *name);

#define SKEWED(array, count) skewed_copy(array, count, sizeof *(array))
#define EXPECT_SKEWED(device, expected, count, name)                                                         \
    expect_skewed(device, expected, count, sizeof *(expected), name)

#endif
