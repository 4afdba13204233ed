// SARIF 2.1.0, with all that GitHub's code scanning requires.
#include "base/checksum.h"
#include "driver/explain.h"
#include "driver/report/formats.h"
#include "driver/version.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// A brace would start a placeholder, and a bracket a link.
static const char *sarif_text(Arena *arena, const char *message) {
    Text text = {.arena = arena};
    for (message = valid_utf8(arena, message); *message; message++) {
        if (*message == '[' || *message == ']') text_add(&text, "\\");
        text_repeat(&text, *message, *message == '{' || *message == '}' ? 2 : 1);
    }
    return text_string(&text);
}

// GitHub shows a related location only if the message links to it.
static const char *message_with_notes(Arena *arena, const Diagnostic *diagnostic) {
    Text text = {.arena = arena};
    text_add(&text, sarif_text(arena, diagnostic->message));
    uint32_t related = 0;
    VEC_EACH (note, diagnostic->notes) {
        text_add(&text, "\n");
        if (note->span.source) text_format(&text, "[line %u](%u): ", span_line(note->span), ++related);
        text_format(&text, "%s: %s", note_name(note), sarif_text(arena, note->message));
    }
    return text_string(&text);
}

static const char *uri_of(Arena *arena, const Source *source) {
    const char *path = repository_path(arena, source->path);
    Text uri = {.arena = arena};
    if (*path == '/') text_add(&uri, "file://");
    for (; *path; path++)
        text_format(&uri, isalnum((unsigned char)*path) || strchr("/-._~", *path) ? "%c" : "%%%02X",
                    (unsigned char)*path);
    return text_string(&uri);
}

static json_t *location_of(Arena *arena, Span span, const char *message) {
    json_t *region =
        json_pack("{si si si si}", "startLine", span_line(span), "startColumn", span_column(span), "endLine",
                  span_line(span_after(span)), "endColumn", span_column(span_after(span)));
    return json_pack("{s{s{ss} so} so*}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(arena, span.source), "region", region, "message",
                     message ? json_pack("{ss}", "text", sarif_text(arena, message)) : NULL);
}

static json_t *related_locations(Arena *arena, const Diagnostic *diagnostic) {
    json_t *related = json_array();
    VEC_EACH (note, diagnostic->notes) {
        if (!note->span.source) continue;
        json_t *location = location_of(arena, note->span, note->message);
        json_array_append_new(related, location);
        json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
    }
    return related;
}

// The notes on divergence lead back from the collective to the cause; a flow runs the other way.
static json_t *code_flows(Arena *arena, const Diagnostic *diagnostic) {
    if (diagnostic->code != CODE_DIVERGENT_SYNC) return NULL;
    json_t *steps =
        json_pack("[{so}]", "location", location_of(arena, diagnostic->span, diagnostic->message));
    VEC_EACH (note, diagnostic->notes)
        if (note->span.source && !note->is_help)
            json_array_insert_new(
                steps, 0, json_pack("{so}", "location", location_of(arena, note->span, note->message)));
    return json_pack("[{s[{so}]}]", "threadFlows", "locations", steps);
}

// It depends on the line's text and not on its number or indentation, so an alert survives edits around it.
static const char *fingerprint(Arena *arena, const Diagnostic *diagnostic, json_t *given) {
    const Source *source = diagnostic->span.source;
    Span line = source_line(source, span_line(diagnostic->span));
    Text key = {.arena = arena};
    text_format(&key, "%s %s ", uri_of(arena, source), diagnostic_code_name(diagnostic->code));
    for (uint32_t i = line.start; i < line.end; i++)
        if (!isspace((unsigned char)source->text[i])) text_append(&key, &source->text[i], 1);
    const char *hash = arena_format(arena, "%016" PRIx64, checksum(text_string(&key)));
    json_int_t occurrence = json_integer_value(json_object_get(given, hash)) + 1;
    json_object_set_new(given, hash, json_integer(occurrence));
    return arena_format(arena, "%s:%" JSON_INTEGER_FORMAT, hash, occurrence);
}

static const char *level_of(Severity severity) {
    return severity == SEVERITY_REMARK ? "note" : severity_name(severity);
}

json_t *sarif_result(Arena *arena, const Diagnostic *diagnostic, json_t *fingerprints) {
    return json_pack(
        "{ss si ss s{ss} s[o] s{ss} so so*}", "ruleId", diagnostic_code_name(diagnostic->code), "ruleIndex",
        diagnostic->code, "level", level_of(diagnostic->severity), "message", "text",
        message_with_notes(arena, diagnostic), "locations", location_of(arena, diagnostic->span, NULL),
        "partialFingerprints", "primaryLocationLineHash", fingerprint(arena, diagnostic, fingerprints),
        "relatedLocations", related_locations(arena, diagnostic), "codeFlows", code_flows(arena, diagnostic));
}

static json_t *rule_of(Arena *arena, DiagnosticCode code) {
    Explanation explanation = explain_code(arena, code);
    return json_pack("{ss s{ss} s{ss} s{ss ss}}", "id", diagnostic_code_name(code), "shortDescription",
                     "text", explanation.summary, "fullDescription", "text", explanation.rule, "help", "text",
                     explanation.text, "markdown", explanation.markdown);
}

json_t *sarif_log(Arena *arena, json_t *results, bool is_complete) {
    json_t *rules = json_array();
#define X(name, spelling) json_array_append_new(rules, rule_of(arena, CODE_##name));
    DIAGNOSTIC_CODES(X)
#undef X
    json_t *run =
        json_pack("{s{s{ss ss so}} s[{sb}] ss so}", "tool", "driver", "name", "gpuc", "semanticVersion",
                  GPUC_VERSION, "rules", rules, "invocations", "executionSuccessful", is_complete,
                  "columnKind", "unicodeCodePoints", "results", results);
    return json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json", "version",
                     "2.1.0", "runs", run);
}
