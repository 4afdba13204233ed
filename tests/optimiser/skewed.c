#include "skewed.h"

#include <string.h>

enum { MARGIN = 32, CHUNK = 16, FILLER = 0xa5 };

static char *with_margins(const void *contents, size_t bytes, size_t before) {
    char *whole = memset(host_zeros(before + bytes + MARGIN), FILLER, before + bytes + MARGIN);
    memcpy(whole + before, contents, bytes);
    return whole;
}

void *skewed_copy(const void *host, size_t count, size_t size) {
    const size_t before = MARGIN + (random_below(2) ? random_below(CHUNK) * size % CHUNK : 0);
    return (char *)device_copy(with_margins(host, count * size, before), before + count * size + MARGIN) +
           before;
}

bool expect_skewed(const void *device, const void *expected, size_t count, size_t size, const char *name) {
    const size_t bytes = MARGIN + count * size + MARGIN;
    return expect_same(host_copy((const char *)device - MARGIN, bytes),
                       with_margins(expected, count * size, MARGIN), bytes / size, size,
                       "%s, %zu elements between margins of %zu", name, count, MARGIN / size);
}
