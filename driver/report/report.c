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

// Applies -Werror, and leaves out what would only repeat something else. Counts the errors that it left out
// too.
static Diagnostics worth_showing(Report *report, const Diagnostics *all) {
    Diagnostics kept = {.arena = all->arena, .error_count = all->error_count};
    VEC_EACH (each, all->list) {
        Diagnostic *diagnostic = *each;
        // Beside errors, a warning is often only their echo.
        if (diagnostic->severity == SEVERITY_WARNING && all->error_count) continue;
        if (diagnostic->severity == SEVERITY_WARNING && report->options->promoted >> diagnostic->code & 1) {
            diagnostic->severity = SEVERITY_ERROR;
            diagnostic->message = arena_format(all->arena, "%s [-Werror]", diagnostic->message);
            kept.error_count++;
        }
        if (report->options->inputs.count == 1 || is_new(report, all->arena, diagnostic))
            VEC_PUSH(all->arena, kept.list, diagnostic);
    }
    return kept;
}

// Errors have the first claim on the limit, and remarks are exempt.
static Diagnostics within_limit(const Diagnostics *all, uint32_t limit) {
    uint32_t room[] = {[SEVERITY_ERROR] = limit, [SEVERITY_WARNING] = limit, [SEVERITY_REMARK] = UINT32_MAX};
    VEC_EACH (each, all->list)
        if ((*each)->severity == SEVERITY_ERROR && room[SEVERITY_WARNING]) room[SEVERITY_WARNING]--;
    Diagnostics kept = {.arena = all->arena};
    VEC_EACH (each, all->list) {
        if (!room[(*each)->severity]) continue;
        room[(*each)->severity]--;
        VEC_PUSH(all->arena, kept.list, *each);
    }
    return kept;
}

bool report_add(Report *report, Diagnostics *diagnostics) {
    uint32_t limit = report->options->error_limit;
    diagnostics_sort(diagnostics);
    Diagnostics worthy = worth_showing(report, diagnostics),
                shown = limit ? within_limit(&worthy, limit) : worthy;
    show(report, &shown);
    if (shown.list.count < worthy.list.count)
        fprintf(stderr, "\ngpuc: %u more not shown; --error-limit 0 shows all\n",
                worthy.list.count - shown.list.count);
    return !worthy.error_count;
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
