// Lines and columns, computed from byte offsets when they are needed.
#include "base/source.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_QUOTE = 72 };

Source *source_new(Arena *arena, const char *path, const char *text, size_t length) {
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        length -= 3;
    }
    REQUIRE(length < UINT32_MAX);
    Source *source = NEW(arena, Source, .path = path, .text = arena_string(arena, text, length),
                         .length = (uint32_t)length);
    VEC_PUSH(arena, source->line_starts, 0);
    for (uint32_t i = 0; i < length; i++) {
        bool ends_line = text[i] == '\n' || (text[i] == '\r' && source->text[i + 1] != '\n');
        if (ends_line) VEC_PUSH(arena, source->line_starts, i + 1);
    }
    return source;
}

Span source_line(const Source *source, uint32_t line) {
    uint32_t start = source->line_starts.items[line - 1];
    uint32_t end = line < source->line_starts.count ? source->line_starts.items[line] : source->length;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r')) end--;
    return (Span){source, start, end};
}

Span span_join(Span first, Span last) {
    return (Span){first.source, first.start, last.end};
}

uint32_t span_line(Span span) {
    uint32_t low = 0, high = span.source->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (span.source->line_starts.items[middle] <= span.start) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low + 1;
}

uint32_t span_column(Span span) {
    uint32_t column = 1;
    for (uint32_t i = source_line(span.source, span_line(span)).start; i < span.start; i++)
        column += !is_continuation_byte(span.source->text[i]);
    return column;
}

const char *span_quote(Arena *arena, Span span) {
    Text quote = {.arena = arena};
    bool after_space = false;
    for (uint32_t i = span.start; i < span.end; i++) {
        char byte = span.source->text[i];
        if (quote.length >= LONGEST_QUOTE && !is_continuation_byte(byte)) {
            text_add(&quote, "...");
            break;
        }
        bool is_space = byte == ' ' || iscntrl((unsigned char)byte);
        if (!is_space || !after_space) text_append(&quote, is_space ? " " : &byte, 1);
        after_space = is_space;
    }
    return text_string(&quote);
}
