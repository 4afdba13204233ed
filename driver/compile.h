// The passes of the compiler, in order.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "driver/imports.h"
#include "sema/sema.h"

#include <stdio.h>

typedef struct {
    Strings folders;     // -I
    Strings definitions; // -D, as NAME=VALUE
    Sources imported;    // filled in: the other files that were read, also if the program is rejected
} Inputs;

// Parses, types and checks a file. Returns null if it is rejected.
IrProgram *compile_source(Arena *arena, const Source *source, Inputs *inputs, CheckOptions options,
                          Diagnostics *diagnostics);

typedef struct {
    bool optimises;
    FILE *dump;           // gets the IR after each pass, unless it is null
    Diagnostics *remarks; // gets what the optimiser did and the checks that remain, unless it is null
} Preparation;

// Readies a checked program for printing.
void compile_for_printing(IrProgram *program, Preparation preparation);

#endif
