// From checked IR to CUDA C: the passes that prepare a kernel, and the printers.
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "base/diagnostic.h"
#include "sema/ir/ir.h"

// Reschedules a checked kernel, and may give it a `fast` variant. Says in `remarks` what it did, or why not.
void optimise(IrKernel *kernel, Diagnostics *remarks);
// Computes a fast variant's `int`s in 32 bits where they fit.
void narrow_integers(IrKernel *kernel);

// Turns collectives that the prelude implements into calls of it.
void expand_collectives(IrKernel *kernel);
// Turns fills and copies of arrays into loops.
void lower_arrays(IrKernel *kernel);
// The bytes to which the place is aligned in every launch.
int known_alignment(const IrExpr *place);
// Makes one access of the loads or stores of a vector's lanes.
void join_lanes(IrKernel *kernel);
// Turns split loops into ordinary ones, and binds the bounds of every loop.
void lower_loops(IrKernel *kernel);
// Leaves each array in a place with at most one index, which counts elements. Shapes mean nothing afterwards.
void lower_addresses(IrKernel *kernel);
void lower_address(IrKernel *kernel, IrExpr *place);
// Declares all shared memory in the kernel itself, and passes it to the functions that use it.
void hoist_shared(IrKernel *kernel);

// Removes the checks that are not needed.
void drop_proved_checks(IrKernel *kernel);
// Removes what is unused, and folds the compiler's own temporaries back into their expressions.
void tidy(IrKernel *kernel);

// Adds a remark for each run-time check in a kernel that is ready for printing.
void remark_on_checks(const IrKernel *kernel, Diagnostics *remarks);

const char *print_cuda(Arena *arena, const IrProgram *program);
const char *print_header(Arena *arena, const IrProgram *program);

#endif
