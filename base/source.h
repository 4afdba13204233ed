// Source files, and spans of them.
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/vector.h"

#include <stdbool.h>

typedef struct {
    const char *path;
    const char *text; // without a byte order mark; NUL-terminated
    uint32_t length;
    VEC(uint32_t) line_starts;
    bool is_prelude; // built into gpuc, so no place to send a user to
} Source;

// The bytes from `start` up to `end`. A span with no source points nowhere.
typedef struct {
    const Source *source;
    uint32_t start, end;
} Span;

Source *source_new(Arena *arena, const char *path, const char *text, size_t length);
// The bytes of a line, counted from 1, without its ending.
Span source_line(const Source *source, uint32_t line);

Span span_join(Span first, Span last);
// Lines and columns count from 1. A column is a code point, so a tab is one.
uint32_t span_line(Span span);
uint32_t span_column(Span span);
// The span's text on one line, shortened if it is long: for quoting in a message.
const char *span_quote(Arena *arena, Span span);

static inline bool is_continuation_byte(char byte) {
    return (byte & 0xc0) == 0x80;
}

#endif
