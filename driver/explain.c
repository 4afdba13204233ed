// The manual's page is built into gpuc, so the examples that --explain shows are the ones that are tested.
#include "driver/explain.h"

#include "base/spelling.h"
#include "base/text.h"
#include "driver/options.h"
#include "driver/resource.h"

#include <stdio.h>
#include <string.h>

static const char *find_section(Arena *arena, DiagnosticCode code) {
    const char *heading = arena_format(arena, "\n## `%s`\n\n", diagnostic_code_name(code));
    const char *start = strstr(resource_text("docs/diagnostics.md"), heading);
    REQUIRE(start);
    start += strlen(heading);
    const char *end = strstr(start, "\n## ");
    return arena_string(arena, start, end ? (size_t)(end - start) : strlen(start));
}

// `[text](target)` becomes `text`.
static const char *drop_links(Arena *arena, const char *line) {
    Text plain = {.arena = arena};
    for (bool is_code = false; *line; line++) {
        is_code ^= *line == '`';
        const char *close = *line == '[' && !is_code ? strchr(line, ']') : NULL;
        const char *end = close && close[1] == '(' ? strchr(close, ')') : NULL;
        text_append(&plain, end ? line + 1 : line, end ? (size_t)(close - line - 1) : 1);
        if (end) line = end;
    }
    return text_string(&plain);
}

Explanation explain_code(Arena *arena, DiagnosticCode code) {
    Text markdown = {.arena = arena}, text = {.arena = arena}, rule = {.arena = arena};
    bool in_program = false, in_rule = true;
    for (const char *rest = find_section(arena, code); *rest; rest = strchr(rest, '\n') + 1) {
        const char *line = arena_string(arena, rest, strcspn(rest, "\n"));
        bool is_fence = strncmp(line, "```", 3) == 0;
        if (!in_program) line = drop_links(arena, line);
        in_program ^= is_fence;
        in_rule &= *line != '\0';
        text_format(&markdown, "%s\n", line);
        if (!is_fence) text_format(&text, "%s%s\n", in_program && *line ? "    " : "", line);
        if (in_rule) text_format(&rule, "%s%s", rule.length ? " " : "", line);
    }
    const char *first = text_string(&rule), *stop = strstr(first, ". ");
    return (Explanation){text_string(&markdown), text_string(&text), first,
                         stop ? arena_string(arena, first, (size_t)(stop - first) + 1) : first};
}

bool print_explanation(Arena *arena, const char *name) {
    static const char *const names[] = {
#define X(id, spelling) spelling,
        DIAGNOSTIC_CODES(X)
#undef X
    };
    Suggestion suggestion = {.wanted = name};
    Text all = {.arena = arena};
    for (size_t code = 0; code < COUNT_OF(names); code++) {
        if (strcmp(name, names[code]) == 0) {
            printf("[%s]\n\n%s", name, explain_code(arena, (DiagnosticCode)code).text);
            return true;
        }
        suggestion_offer(&suggestion, names[code]);
        text_add_alternative(&all, names[code], code, COUNT_OF(names));
    }
    if (suggestion.best) return complain("unknown code '%s'; did you mean '%s'?", name, suggestion.best);
    return complain("unknown code '%s'; --explain takes %s", name, text_string(&all));
}
