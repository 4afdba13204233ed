// A hash map from byte strings to pointers, in an arena. A zeroed map is empty.
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

typedef struct MapEntry MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

// Returns where the key's value is kept, adding the key with a null value if it is new.
// The place is good until the next call for this map.
void **map_slot(Arena *arena, Map *map, const void *key, size_t length);
void **map_string_slot(Arena *arena, Map *map, const char *key);
// Returns the key's value, or null.
void *map_string_get(const Map *map, const char *key);

#endif
