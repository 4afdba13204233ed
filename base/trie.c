// Each node holds one value and four children. A key's path is its digits in bijective base 4, lowest
// first, so small keys lie near the root and no height needs to be stored.
#include "base/trie.h"

#include <string.h>

enum { FAN_OUT = 4 };

struct Trie {
    const void *value;
    const Trie *children[FAN_OUT];
};

const void *trie_get(const Trie *trie, uint32_t key) {
    for (; trie && key; key = (key - 1) / FAN_OUT) trie = trie->children[(key - 1) % FAN_OUT];
    return trie ? trie->value : NULL;
}

const Trie *trie_set(Arena *arena, const Trie *trie, uint32_t key, const void *value) {
    Trie *copy = trie ? arena_copy(arena, trie, sizeof *trie) : NEW(arena, Trie, 0);
    if (key == 0) {
        copy->value = value;
    } else {
        const Trie **child = &copy->children[(key - 1) % FAN_OUT];
        *child = trie_set(arena, *child, (key - 1) / FAN_OUT, value);
    }
    return copy;
}

typedef struct {
    Arena *arena;
    TrieMerge *merge;
    void *context;
} Merger;

static const Trie *merge_at(const Merger *merger, const Trie *left, const Trie *right, uint64_t key,
                            uint64_t weight) {
    if (!left) return right;
    if (!right || left == right) return left;
    Trie merged = {.value = left->value ? left->value : right->value};
    if (right->value && merged.value != right->value)
        merged.value = merger->merge(merger->context, (uint32_t)key, left->value, right->value);
    for (int i = 0; i < FAN_OUT; i++)
        merged.children[i] =
            merge_at(merger, left->children[i], right->children[i], key + (i + 1) * weight, weight * FAN_OUT);
    return memcmp(&merged, left, sizeof merged) == 0 ? left
                                                     : arena_copy(merger->arena, &merged, sizeof merged);
}

const Trie *trie_merge(Arena *arena, const Trie *left, const Trie *right, TrieMerge *merge, void *context) {
    return merge_at(&(Merger){arena, merge, context}, left, right, 0, 1);
}
