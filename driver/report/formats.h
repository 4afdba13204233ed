// What the formats for programs share. Each renders the same Diagnostic that the text format does.
#ifndef DRIVER_REPORT_FORMATS_H
#define DRIVER_REPORT_FORMATS_H

#include "base/text.h"
#include "driver/render.h"

#include <jansson.h>

// values.c
// The empty span just past another's last character.
Span span_after(Span span);
// The text with U+FFFD in place of each byte that is not part of valid UTF-8.
const char *valid_utf8(Arena *arena, const char *text);
// A path from the top of the repository around the working folder, or from that folder if there is none.
// Links are resolved, and a file that lies elsewhere gets an absolute path.
const char *repository_path(Arena *arena, const char *path);

// json.c
json_t *json_diagnostic(Arena *arena, const Diagnostic *diagnostic);

// sarif.c
// `fingerprints` is an object that counts those given out so far.
json_t *sarif_result(Arena *arena, const Diagnostic *diagnostic, json_t *fingerprints);
json_t *sarif_log(Arena *arena, json_t *results, bool is_complete);

// github.c
const char *github_annotation(Arena *arena, const Diagnostic *diagnostic);

#endif
