// A checksum for values that outlive a run, and so must not change when the hash of base/map.c does.
#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include <stdint.h>

static inline uint64_t checksum(const char *text) {
    uint64_t sum = 0;
    for (; *text; text++) sum = (sum + (unsigned char)*text) * 0x9e3779b97f4a7c15U;
    return sum;
}

#endif
