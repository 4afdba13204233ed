// Growable arrays of any type, in an arena. A zeroed vector is empty.
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include "base/arena.h"

#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): these take types and names.
#define VEC(Type)                                                                                            \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

// Evaluates the item first, so computing it may push to the same vector.
#define VEC_PUSH(arena, vector, ...)                                                                         \
    do {                                                                                                     \
        __typeof__(*(vector).items) pushed_ = __VA_ARGS__;                                                   \
        (vector).items =                                                                                     \
            vector_reserve(arena, (vector).items, (vector).count, &(vector).capacity, sizeof pushed_);       \
        (vector).items[(vector).count++] = pushed_;                                                          \
    } while (0)

// Loops with `item` pointing at each element. The vector must not grow meanwhile.
#define VEC_EACH(item, vector)                                                                               \
    for (__typeof__(*(vector).items) *item = (vector).items; item && item < (vector).items + (vector).count; \
         item++)
// NOLINTEND(bugprone-macro-parentheses)

#define VEC_LAST(vector) ((vector).items[(vector).count - 1])

// Returns storage that holds the `count` items and has room for one more.
void *vector_reserve(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#endif
