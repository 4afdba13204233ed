// The C function through which Python launches a kernel.
#ifndef EMIT_PYTHON_ENTRY_H
#define EMIT_PYTHON_ENTRY_H

#include "base/text.h"
#include "sema/ir/ir.h"

// It takes packed bytes: 64-bit words for the stream, each buffer's address and each buffer's extents, and
// then the parameters that are passed by value.
void print_entry(Text *out, const IrKernel *kernel, const char *name);

#endif
