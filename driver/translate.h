// Takes one input from its file to its diagnostics and outputs.
#ifndef DRIVER_TRANSLATE_H
#define DRIVER_TRANSLATE_H

#include "driver/report.h"

ExitStatus translate(Arena *arena, const Options *options, const char *path, Report *report);

#endif
