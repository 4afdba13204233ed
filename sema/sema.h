// Semantic analysis: from a syntax tree to checked IR.
#ifndef SEMA_SEMA_H
#define SEMA_SEMA_H

#include "parser/ast.h"
#include "sema/ir/ir.h"

// Binds each name to its declaration. Unknown names are left for lowering, which skips untaken branches.
void resolve_names(Arena *arena, AstFile *root, Diagnostics *diagnostics);
bool is_builtin_name(const char *name);
void warn_of_unused_names(const AstFile *file, Diagnostics *diagnostics);

// Types the file and its imports, and returns those of its kernels that have no errors, as flat IR with their
// launches planned.
IrProgram *lower_program(Arena *arena, const AstFile *file, Diagnostics *diagnostics);
// If the kernel is an instance of a generic one, says so in each diagnostic from number `first` on.
void note_instance(const IrKernel *kernel, Diagnostics *diagnostics, uint32_t first);

// Fills in the kernel's `launch`, and reports what the launcher would need but cannot compute.
void plan_launch(IrKernel *kernel, Diagnostics *diagnostics);

typedef struct {
    bool drops_checks;     // also prove what can be of the run-time checks, which only generated code needs
    bool uses_solver_only; // take no shortcut past the solver; tests compare the two
} CheckOptions;

// Runs the safety checks on each kernel. In one kernel, the first that fails hides the rest.
void check_kernels(IrKernel *const *kernels, size_t count, CheckOptions options, Diagnostics *diagnostics);

#endif
