// The command line.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "base/vector.h"

#include <stdbool.h>

typedef enum { EXIT_OK, EXIT_REJECTED, EXIT_TROUBLE } ExitStatus;

typedef struct {
    VEC(const char *) inputs;
    const char *output, *header;
    bool check, cflags, libs, cpu, detect_races, dump_ir, remarks, help, version, colour;
    uint32_t muted; // as in Diagnostics
} Options;

// Returns false, having said why, if the words are no valid command.
bool options_parse(Arena *arena, int count, char **words, Options *options);
extern const char options_help[];

// Prints `gpuc: error: ...`, for trouble that lies in no source file.
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
