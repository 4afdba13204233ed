// Outputs that need nothing of gpuc to build.
#ifndef DRIVER_STANDALONE_H
#define DRIVER_STANDALONE_H

#include "base/arena.h"

// The generated header, with the runtime's headers in place of their `#include`s.
const char *standalone_header(Arena *arena, const char *header);
// The same for generated CUDA, which also gets the runtime's library.
const char *standalone_cuda(Arena *arena, const char *cuda);

#endif
