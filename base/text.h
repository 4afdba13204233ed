// Text that is built piece by piece, in an arena.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_repeat(Text *text, char byte, size_t count);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds `item`, the `index`th of `count`, to a list in prose: "a, b or c".
void text_add_alternative(Text *text, const char *item, size_t index, size_t count);
// Names in backquotes, as such a list.
const char *text_alternatives(Arena *arena, const char *const *names, size_t count);
// The text so far, NUL-terminated.
const char *text_string(const Text *text);

#endif
