// Collecting diagnostics.
#include "base/diagnostic.h"

#include <stdlib.h>
#include <string.h>

static void add(Diagnostics *diagnostics, Diagnostic *diagnostic) {
    Span span = diagnostic->span;
    diagnostic->sequence = diagnostics->list.count;
    diagnostics->error_count += diagnostic->severity == SEVERITY_ERROR;
    uintptr_t key[] = {(uintptr_t)span.source, span.start, span.end, diagnostic->code, diagnostic->severity};
    void **first = map_slot(diagnostics->arena, &diagnostics->seen, key, sizeof key);
    if (*first || (diagnostic->severity == SEVERITY_WARNING &&
                   !diagnostics_want_warning(diagnostics, diagnostic->code)))
        return;
    *first = diagnostic;
    VEC_PUSH(diagnostics->arena, diagnostics->list, diagnostic);
}

void diagnostics_append(Diagnostics *diagnostics, const Diagnostics *more) {
    VEC_EACH (diagnostic, more->list) add(diagnostics, *diagnostic);
}

Diagnostic *diagnostic_vreport(Diagnostics *diagnostics, Severity severity, DiagnosticCode code, Span span,
                               const char *format, va_list arguments) {
    Arena *arena = diagnostics->arena;
    Diagnostic *diagnostic = NEW(arena, Diagnostic, .arena = arena, .code = code, .severity = severity,
                                 .span = span, .message = arena_vformat(arena, format, arguments));
    add(diagnostics, diagnostic);
    return diagnostic;
}

Diagnostic *diagnostic_error(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                             ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diagnostic_vreport(diagnostics, SEVERITY_ERROR, code, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *diagnostic_warning(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                               ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diagnostic_vreport(diagnostics, SEVERITY_WARNING, code, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void diagnostic_remark(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!span.source->is_prelude)
        diagnostic_vreport(diagnostics, SEVERITY_REMARK, code, span, format, arguments);
    va_end(arguments);
}

bool diagnostics_want_warning(const Diagnostics *diagnostics, DiagnosticCode code) {
    return !(diagnostics->muted >> code & 1);
}

PRINTF_LIKE(4, 0)
static void attach(Diagnostic *diagnostic, bool is_help, Span span, const char *format, va_list arguments) {
    if (span.source && span.source->is_prelude) span = (Span){0};
    VEC_PUSH(diagnostic->arena, diagnostic->notes,
             (DiagnosticNote){is_help, span, arena_vformat(diagnostic->arena, format, arguments)});
}

void diagnostic_note(Diagnostic *diagnostic, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    attach(diagnostic, false, span, format, arguments);
    va_end(arguments);
}

void diagnostic_help(Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    attach(diagnostic, true, (Span){0}, format, arguments);
    va_end(arguments);
}

void diagnostic_help_at(Diagnostic *diagnostic, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    attach(diagnostic, true, span, format, arguments);
    va_end(arguments);
}

const char *diagnostic_code_name(DiagnosticCode code) {
    static const char *const names[] = {
#define X(name, spelling) spelling,
        DIAGNOSTIC_CODES(X)
#undef X
    };
    return names[code];
}

static int compare_places(const void *left, const void *right) {
    const Diagnostic *a = *(Diagnostic *const *)left, *b = *(Diagnostic *const *)right;
    int by_file = a->span.source && b->span.source ? strcmp(a->span.source->path, b->span.source->path) : 0;
    if (by_file) return by_file;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    return a->sequence < b->sequence ? -1 : a->sequence > b->sequence;
}

void diagnostics_sort(Diagnostics *diagnostics) {
    if (diagnostics->list.count)
        qsort(diagnostics->list.items, diagnostics->list.count, sizeof(Diagnostic *), compare_places);
}
