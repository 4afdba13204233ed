// gpuc's own JSON, which docs/ci.md describes.
#include "driver/report/formats.h"

static json_t *with_place(Arena *arena, json_t *object, Span span) {
    if (!span.source) return object;
    json_object_update_new(object, json_pack("{ss si si si si}", "file", valid_utf8(arena, span.source->path),
                                             "line", span_line(span), "column", span_column(span), "end_line",
                                             span_line(span_after(span)), "end_column",
                                             span_column(span_after(span))));
    return object;
}

json_t *json_diagnostic(Arena *arena, const Diagnostic *diagnostic) {
    json_t *notes = json_array();
    VEC_EACH (note, diagnostic->notes) {
        json_t *object =
            json_pack("{ss ss}", "kind", note_name(note), "message", valid_utf8(arena, note->message));
        json_array_append_new(notes, with_place(arena, object, note->span));
    }
    json_t *object =
        json_pack("{ss ss ss}", "severity", severity_name(diagnostic->severity), "code",
                  diagnostic_code_name(diagnostic->code), "message", valid_utf8(arena, diagnostic->message));
    json_object_set_new(with_place(arena, object, diagnostic->span), "notes", notes);
    return object;
}
