// The passes of the compiler, in order.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "sema/sema.h"

#include <stdio.h>

// Parses, types and checks a file. Returns null if it is rejected.
IrProgram *compile_check(Arena *arena, const Source *source, CheckOptions options, Diagnostics *diagnostics);
// Readies a checked program for printing. Writes the IR after each pass to `dump`, unless that is null.
void compile_prepare(IrProgram *program, FILE *dump);

#endif
