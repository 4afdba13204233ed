// Shows the diagnostics of a run in the format that the user chose: text on stderr, any other on stdout.
#ifndef DRIVER_REPORT_H
#define DRIVER_REPORT_H

#include "base/diagnostic.h"
#include "driver/options.h"

typedef struct Report Report;

Report *report_open(Arena *arena, const Options *options);
// Adds those of one input. Returns false if any of them is an error, as a warning can be by -Werror.
bool report_add(Report *report, Diagnostics *diagnostics);
// `is_complete` tells whether every input could be read and every output written.
void report_close(Report *report, bool is_complete);

#endif
