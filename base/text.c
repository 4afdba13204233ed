// A doubling buffer. Arena memory is zeroed, so the text is always terminated.
#include "base/text.h"

#include <string.h>

static char *extend(Text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = (text->length + length) * 2 + 32;
        char *grown = arena_allocate(text->arena, text->capacity, 1);
        if (text->length) memcpy(grown, text->bytes, text->length);
        text->bytes = grown;
    }
    text->length += length;
    return text->bytes + text->length - length;
}

void text_append(Text *text, const char *bytes, size_t length) {
    memcpy(extend(text, length), bytes, length);
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_repeat(Text *text, char byte, size_t count) {
    memset(extend(text, count), byte, count);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_vformat(text->arena, format, arguments));
    va_end(arguments);
}

void text_add_alternative(Text *text, const char *item, size_t index, size_t count) {
    if (index > 0) text_add(text, index + 1 == count ? " or " : ", ");
    text_add(text, item);
}

const char *text_alternatives(Arena *arena, const char *const *names, size_t count) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        text_add_alternative(&text, arena_format(arena, "`%s`", names[i]), i, count);
    return text_string(&text);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}
