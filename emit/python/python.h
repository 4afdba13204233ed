// The Python binding: a module with a function for each kernel, and the C functions that it calls.
#ifndef EMIT_PYTHON_PYTHON_H
#define EMIT_PYTHON_PYTHON_H

#include "sema/ir/ir.h"

typedef struct {
    const char *module;
    const char *entries; // C, to follow the program's CUDA
} PythonBinding;

// `support` is the text of runtime/python/binding.py.
PythonBinding print_python(Arena *arena, const IrProgram *program, const char *support);

#endif
