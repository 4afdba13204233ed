// A persistent map from small integers to pointers. Flow analyses keep their states in it: a copy is free,
// and a merge costs only as much as the two sides differ. The null trie is empty.
#ifndef BASE_TRIE_H
#define BASE_TRIE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct Trie Trie;

// Gives the value for a key that has different values, neither null, on the two sides of a merge.
typedef const void *TrieMerge(void *context, uint32_t key, const void *left, const void *right);

const void *trie_get(const Trie *trie, uint32_t key);
const Trie *trie_set(Arena *arena, const Trie *trie, uint32_t key, const void *value);
// The union of two tries. Returns `left` itself if the merge changes nothing in it.
const Trie *trie_merge(Arena *arena, const Trie *left, const Trie *right, TrieMerge *merge, void *context);

#endif
