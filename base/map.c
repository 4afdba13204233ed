// Open addressing with linear probing, at most half full.
#include "base/map.h"

#include <stdint.h>
#include <string.h>

struct MapEntry {
    const void *key;
    size_t length;
    uint64_t hash;
    void *value;
};

// FNV-1a, with the high half folded down because only low bits pick the entry.
static uint64_t hash_bytes(const unsigned char *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) hash = (hash ^ bytes[i]) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

static MapEntry *probe(const Map *map, const void *key, size_t length, uint64_t hash) {
    for (size_t i = hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key) return entry;
        if (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0)
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        MapEntry entry = old.entries[i];
        if (entry.key) *probe(map, entry.key, entry.length, entry.hash) = entry;
    }
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t length) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    uint64_t hash = hash_bytes(key, length);
    MapEntry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (MapEntry){arena_copy(arena, key, length), length, hash, NULL};
        map->count++;
    }
    return &entry->value;
}

void **map_string_slot(Arena *arena, Map *map, const char *key) {
    return map_slot(arena, map, key, strlen(key));
}

void *map_string_get(const Map *map, const char *key) {
    if (!map->capacity) return NULL;
    size_t length = strlen(key);
    return probe(map, key, length, hash_bytes((const unsigned char *)key, length))->value;
}
