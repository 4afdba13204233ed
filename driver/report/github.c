// Workflow commands of GitHub Actions. It shows few of them, so notes are folded into their diagnostic.
#include "driver/report/formats.h"

#include <string.h>

static void add_escaped(Text *out, const char *text, const char *special) {
    for (; *text; text++) text_format(out, strchr(special, *text) ? "%%%02X" : "%c", *text);
}

static const char *message_with_notes(Arena *arena, const Diagnostic *diagnostic) {
    Text text = {.arena = arena};
    text_add(&text, diagnostic->message);
    VEC_EACH (note, diagnostic->notes) {
        text_add(&text, "\n");
        if (note->span.source)
            text_format(&text, "%s:%u:%u: ", repository_path(arena, note->span.source->path),
                        span_line(note->span), span_column(note->span));
        text_format(&text, "%s: %s", note_name(note), note->message);
    }
    return valid_utf8(arena, text_string(&text));
}

const char *github_annotation(Arena *arena, const Diagnostic *diagnostic) {
    Span start = diagnostic->span, end = span_after(start);
    Text out = {.arena = arena};
    text_format(&out, "::%s file=",
                diagnostic->severity == SEVERITY_REMARK ? "notice" : severity_name(diagnostic->severity));
    add_escaped(&out, valid_utf8(arena, repository_path(arena, start.source->path)), "%\r\n:,");
    text_format(&out, ",line=%u,endLine=%u", span_line(start), span_line(end));
    if (span_line(start) == span_line(end))
        text_format(&out, ",col=%u,endColumn=%u", span_column(start), span_column(end));
    text_format(&out, ",title=gpuc [%s]::", diagnostic_code_name(diagnostic->code));
    add_escaped(&out, message_with_notes(arena, diagnostic), "%\r\n");
    return text_string(&out);
}
