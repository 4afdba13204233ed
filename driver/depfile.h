// Make rules that list what an output was made from, as GCC writes them.
#ifndef DRIVER_DEPFILE_H
#define DRIVER_DEPFILE_H

#include "driver/options.h"

// -MF, or the first output's path with the suffix .d.
const char *depfile_path(Arena *arena, const Options *options);
// `inputs` are the source and then its imports. Returns null, having said why, if Make cannot spell a path.
const char *print_depfile(Arena *arena, const Options *options, Strings inputs);

#endif
