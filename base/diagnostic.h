// Diagnostics as data. The passes collect them here; the driver renders them.
#ifndef BASE_DIAGNOSTIC_H
#define BASE_DIAGNOSTIC_H

#include "base/map.h"
#include "base/source.h"

#define DIAGNOSTIC_CODES(X)                                                                                  \
    X(SYNTAX, "syntax")                                                                                      \
    X(NAME, "name")                                                                                          \
    X(TYPE, "type")                                                                                          \
    X(ORDERING, "ordering")                                                                                  \
    X(TILE_SHAPE, "tile-shape")                                                                              \
    X(LAUNCH, "launch")                                                                                      \
    X(UNSAFE, "unsafe")                                                                                      \
    X(LIMIT, "limit")                                                                                        \
    X(IMPORT, "import")                                                                                      \
    X(DIVERGENT_SYNC, "divergent-sync")                                                                      \
    X(ATOMIC_ALIAS, "atomic-alias")                                                                          \
    X(OUT_OF_BOUNDS, "out-of-bounds")                                                                        \
    X(RACE, "race")                                                                                          \
    X(UNINIT, "uninit")                                                                                      \
    X(UNUSED, "unused")                                                                                      \
    X(OPTIMISATION, "optimisation")                                                                          \
    X(RUN_TIME_CHECK, "run-time-check")

typedef enum {
#define X(name, spelling) CODE_##name,
    DIAGNOSTIC_CODES(X)
#undef X
} DiagnosticCode;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_REMARK } Severity;

// A note gives a cause and help gives a fix. Either may have a span.
typedef struct {
    bool is_help;
    Span span;
    const char *message;
} DiagnosticNote;

typedef struct {
    Arena *arena;
    DiagnosticCode code;
    Severity severity;
    Span span;
    const char *message;
    VEC(DiagnosticNote) notes;
    uint32_t sequence;
} Diagnostic;

typedef struct Diagnostics {
    Arena *arena;
    VEC(Diagnostic *) list;
    Map seen;
    uint32_t muted;       // a bit for each code whose warnings are not wanted
    uint32_t error_count; // counts repeats too, so a pass can tell whether a step of it failed
} Diagnostics;

// A repeat of a code at a span, as from a function that is called twice, is not listed again.
Diagnostic *diagnostic_vreport(Diagnostics *diagnostics, Severity severity, DiagnosticCode code, Span span,
                               const char *format, va_list arguments) PRINTF_LIKE(5, 0);
Diagnostic *diagnostic_error(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                             ...) PRINTF_LIKE(4, 5);
Diagnostic *diagnostic_warning(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                               ...) PRINTF_LIKE(4, 5);
void diagnostic_remark(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diagnostic_note(Diagnostic *diagnostic, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostic_help(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3);
void diagnostic_help_at(Diagnostic *diagnostic, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

const char *diagnostic_code_name(DiagnosticCode code);
// Adds those that were collected on the side.
void diagnostics_append(Diagnostics *diagnostics, const Diagnostics *more);
bool diagnostics_want_warning(const Diagnostics *diagnostics, DiagnosticCode code);
// Puts the list in source order.
void diagnostics_sort(Diagnostics *diagnostics);

#endif
