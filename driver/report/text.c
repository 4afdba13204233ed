// Each diagnostic has GCC's first line, an excerpt with carets, and then its notes and help.
#include "driver/render.h"

#include "base/text.h"

#include <string.h>

enum { TAB_WIDTH = 4, CONTEXT_BEFORE = 100, LONGEST_EXCERPT = 200 };

typedef struct {
    Text text;
    bool in_colour;
} Renderer;

static const char bold[] = "1", red[] = "1;31", magenta[] = "1;35", cyan[] = "1;36", green[] = "1;32",
                  blue[] = "1;34";

const char *severity_name(Severity severity) {
    static const char *const names[] = {"error", "warning", "remark"};
    return names[severity];
}

const char *note_name(const DiagnosticNote *note) {
    return note->is_help ? "help" : "note";
}

static void paint(Renderer *renderer, const char *colour, const char *text) {
    text_format(&renderer->text, renderer->in_colour ? "\033[%sm%s\033[0m" : "%.0s%s", colour, text);
}

// The part of a long line that lies around the span.
static Span window(Span line, Span span) {
    const char *text = line.source->text;
    if (span.start > line.start + CONTEXT_BEFORE && line.end > line.start + LONGEST_EXCERPT)
        line.start = span.start - CONTEXT_BEFORE;
    if (line.end > line.start + LONGEST_EXCERPT) line.end = line.start + LONGEST_EXCERPT;
    while (line.start < span.start && is_continuation_byte(text[line.start])) line.start++;
    while (line.end > span.start && is_continuation_byte(text[line.end])) line.end--;
    return line;
}

// Tabs become spaces, so that the carets line up; other control characters must not reach the terminal.
static void render_excerpt(Renderer *renderer, Span span, const char *colour) {
    Arena *arena = renderer->text.arena;
    uint32_t number = span_line(span);
    Span line = source_line(span.source, number), shown = window(line, span);
    Text excerpt = {.arena = arena}, margin = {.arena = arena}, carets = {.arena = arena};
    if (shown.start > line.start) {
        text_add(&excerpt, "...");
        text_add(&margin, "   ");
    }
    for (uint32_t i = shown.start; i < shown.end; i++) {
        char byte = span.source->text[i];
        size_t width = byte == '\t' ? TAB_WIDTH : !is_continuation_byte(byte);
        bool is_control = (unsigned char)byte < ' ' || byte == '\177';
        text_repeat(&excerpt, (char)(is_control ? ' ' : byte), byte == '\t' ? width : 1);
        if (i < span.start) text_repeat(&margin, ' ', width);
        if (i >= span.start && i < span.end) text_repeat(&carets, '^', width);
    }
    paint(renderer, blue, arena_format(arena, "%5u | ", number));
    text_format(&renderer->text, "%s%s\n", text_string(&excerpt), shown.end < line.end ? "..." : "");
    paint(renderer, blue, arena_format(arena, "%*s | ", (int)strlen(arena_format(arena, "%5u", number)), ""));
    text_add(&renderer->text, text_string(&margin));
    paint(renderer, colour, carets.length ? carets.bytes : "^");
    text_add(&renderer->text, "\n");
}

static void render_entry(Renderer *renderer, Span span, const char *label, const char *colour,
                         const char *message) {
    Arena *arena = renderer->text.arena;
    if (span.source) {
        paint(renderer, bold,
              arena_format(arena, "%s:%u:%u: ", span.source->path, span_line(span), span_column(span)));
    } else {
        paint(renderer, blue, "      = ");
    }
    paint(renderer, colour, arena_format(arena, "%s:", label));
    text_add(&renderer->text, " ");
    paint(renderer, colour == red || colour == magenta ? bold : "0", message);
    text_add(&renderer->text, "\n");
    if (span.source) render_excerpt(renderer, span, colour);
}

static void render_diagnostic(Renderer *renderer, const Diagnostic *diagnostic) {
    static const char *const colours[] = {red, magenta, blue};
    render_entry(renderer, diagnostic->span, severity_name(diagnostic->severity),
                 colours[diagnostic->severity],
                 arena_format(renderer->text.arena, "%s [%s]", diagnostic->message,
                              diagnostic_code_name(diagnostic->code)));
    VEC_EACH (note, diagnostic->notes)
        render_entry(renderer, note->span, note_name(note), note->is_help ? green : cyan, note->message);
}

const char *render_diagnostics(Arena *arena, const Diagnostics *diagnostics, bool in_colour) {
    Renderer renderer = {.text.arena = arena, .in_colour = in_colour};
    VEC_EACH (each, diagnostics->list) {
        if (renderer.text.length) text_add(&renderer.text, "\n");
        render_diagnostic(&renderer, *each);
    }
    return text_string(&renderer.text);
}
