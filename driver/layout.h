// Answers where the runtime and gpuc.mk lie. Each is found from the binary's own place, so a tree can move.
#ifndef DRIVER_LAYOUT_H
#define DRIVER_LAYOUT_H

#include "driver/options.h"

// Prints what --cflags, --libs and --makefile ask for. Returns false, having said why, if that is missing.
bool print_layout(Arena *arena, const Options *options);

#endif
