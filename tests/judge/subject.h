// A kernel on trial: what gpuc says of it, and its code, which is made whatever gpuc says.
#ifndef TESTS_JUDGE_SUBJECT_H
#define TESTS_JUDGE_SUBJECT_H

#include "base/diagnostic.h"
#include "sema/sema.h"

#include <gpuc/host.h>

// Calls a launcher. Each parameter of the signature takes the buffer at its position, or the value in it.
typedef gk_status Launcher(void *const *buffers);

typedef struct {
    const char *path, *text;
    const char *kernel_name; // null for the file's first
    const char *label;       // what a report calls it
    Span deleted;            // of a barrier to leave out, if it has a source
    bool optimises;          // if it is accepted
    bool has_reference; // the subject before it is the same kernel, unoptimised, and has the right results
    // Set by subject_check.
    IrKernel *kernel; // null if the file has an error that leaves nothing to run
    const IrProgram *program;
    Diagnostics diagnostics;
    // Set by subjects_load.
    Launcher *launcher;
} Subject;

typedef VEC(Subject) Subjects;

// The file name under which a check that gpuc proved needless reports that it failed.
#define PROVED_CHECK_FILE "a proved check"

// Parses and types a file, without the safety checks. Gives null if that finds an error.
IrProgram *lower_text(Arena *arena, const char *path, const char *text, Diagnostics *diagnostics);
// The call, if the statement is a barrier and nothing else; otherwise null.
const IrExpr *barrier_of(const IrStmt *stmt);
// For spans from two readings of the same files.
bool is_same_place(Span a, Span b);
// Runs the safety checks, and marks the run-time checks that they prove needless.
void subject_check(Arena *arena, Subject *subject, CheckOptions options);
// The first error, or null if the kernel is accepted.
const Diagnostic *subject_error(const Subject *subject);

// The CUDA C of a program that has not been checked.
const char *translate_unchecked(Arena *arena, IrProgram *program);
// Compiles the kernels of all the subjects together, by the shell command `compiler`, and loads them.
void subjects_load(Arena *arena, Subjects subjects, const char *compiler);

#endif
