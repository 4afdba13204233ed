// Growth of vectors.
#include "base/vector.h"

#include <string.h>

void *vector_reserve(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size) {
    if (count < *capacity) return items;
    REQUIRE(count < UINT32_MAX / 2);
    *capacity = count ? count * 2 : 2;
    void *grown = arena_allocate(arena, *capacity, size);
    if (count) memcpy(grown, items, count * size);
    return grown;
}
