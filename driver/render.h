// Diagnostics as text for people.
#ifndef DRIVER_RENDER_H
#define DRIVER_RENDER_H

#include "base/diagnostic.h"

const char *severity_name(Severity severity);
const char *note_name(const DiagnosticNote *note);
const char *render_diagnostics(Arena *arena, const Diagnostics *diagnostics, bool in_colour);

#endif
