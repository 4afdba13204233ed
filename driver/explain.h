// What each diagnostic code means, from docs/diagnostics.md.
#ifndef DRIVER_EXPLAIN_H
#define DRIVER_EXPLAIN_H

#include "base/diagnostic.h"

typedef struct {
    const char *markdown; // the code's section, without its heading and with its links reduced to their text
    const char *text;     // the same, with programs indented in place of fences
    const char *rule;     // its first paragraph, on one line
    const char *summary;  // its first sentence
} Explanation;

Explanation explain_code(Arena *arena, DiagnosticCode code);
// Answers --explain. Returns false, having said why, if there is no such code.
bool print_explanation(Arena *arena, const char *name);

#endif
