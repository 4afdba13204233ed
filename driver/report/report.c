// Chooses which diagnostics to show, and hands them to a format.
#include "driver/report.h"

#include "driver/report/formats.h"

struct Report {
    Arena *arena;
    const Options *options;
    Map shown; // by place and message, since several inputs may import one file
    json_t *results, *fingerprints;
};

Report *report_open(Arena *arena, const Options *options) {
    return NEW(arena, Report, .arena = arena, .options = options, .results = json_array(),
               .fingerprints = json_object());
}

static bool is_new(Report *report, Arena *arena, const Diagnostic *diagnostic) {
    const char *key = arena_format(report->arena, "%u %s %s", diagnostic->span.start, diagnostic->message,
                                   repository_path(arena, diagnostic->span.source->path));
    void **seen = map_string_slot(report->arena, &report->shown, key);
    bool is_first = !*seen;
    *seen = report;
    return is_first;
}

static void show(Report *report, const Diagnostics *chosen) {
    Arena *arena = chosen->arena;
    switch (report->options->format) {
    case FORMAT_TEXT: fputs(render_diagnostics(arena, chosen, report->options->colour), stderr); break;
    case FORMAT_JSON:
        VEC_EACH (each, chosen->list) json_array_append_new(report->results, json_diagnostic(arena, *each));
        break;
    case FORMAT_SARIF:
        VEC_EACH (each, chosen->list)
            json_array_append_new(report->results, sarif_result(arena, *each, report->fingerprints));
        break;
    case FORMAT_GITHUB:
        VEC_EACH (each, chosen->list) puts(github_annotation(arena, *each));
        break;
    }
}

bool report_add(Report *report, Diagnostics *diagnostics) {
    const Options *options = report->options;
    Arena *arena = diagnostics->arena;
    Diagnostics chosen = {.arena = arena};
    uint32_t counted = 0;
    bool is_accepted = !diagnostics->error_count;
    diagnostics_sort(diagnostics);
    VEC_EACH (each, diagnostics->list) {
        Diagnostic *diagnostic = *each;
        // Beside errors, a warning is often only their echo.
        if (diagnostic->severity == SEVERITY_WARNING && diagnostics->error_count) continue;
        if (diagnostic->severity == SEVERITY_WARNING && options->promoted >> diagnostic->code & 1) {
            diagnostic->severity = SEVERITY_ERROR;
            diagnostic->message = arena_format(arena, "%s [-Werror]", diagnostic->message);
            is_accepted = false;
        }
        if (options->inputs.count > 1 && !is_new(report, arena, diagnostic)) continue;
        bool is_limited = options->error_limit && diagnostic->severity != SEVERITY_REMARK;
        if (!is_limited || ++counted <= options->error_limit) VEC_PUSH(arena, chosen.list, diagnostic);
    }
    show(report, &chosen);
    if (counted > options->error_limit)
        fprintf(stderr, "\ngpuc: %u more not shown; --error-limit 0 shows all\n",
                counted - options->error_limit);
    return is_accepted;
}

void report_close(Report *report, bool is_complete) {
    DiagnosticsFormat format = report->options->format;
    json_t *document =
        format == FORMAT_SARIF ? sarif_log(report->arena, report->results, is_complete) : report->results;
    if (format == FORMAT_JSON || format == FORMAT_SARIF) {
        json_dumpf(document, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    json_decref(document);
    json_decref(report->fingerprints);
}
