// Gathers a program's files, and applies the definitions of the command line to them.
#ifndef DRIVER_IMPORTS_H
#define DRIVER_IMPORTS_H

#include "parser/ast.h"

typedef VEC(const char *) Strings;
typedef VEC(const Source *) Sources;

// Parses `source` and all that it imports. Returns null if any has errors. Adds each file that was read
// for an `import` to `imported`.
AstFile *load_files(Arena *arena, const Source *source, Strings folders, Sources *imported,
                    Diagnostics *diagnostics);
// Each definition is NAME=VALUE, and replaces the value of the top-level constant of that name.
void apply_definitions(Arena *arena, AstFiles files, Strings definitions, Diagnostics *diagnostics);

#endif
