// The command line.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "driver/imports.h"

#include <stdbool.h>

typedef enum { EXIT_OK, EXIT_REJECTED, EXIT_TROUBLE } ExitStatus;

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_GITHUB } DiagnosticsFormat;

typedef struct {
    Strings inputs, folders, definitions;
    const char *output, *header, *python;
    bool check, standalone, optimises, remarks, dump_ir;

    bool writes_depfile, has_phony_targets;
    const char *depfile;
    Strings verbatim_targets, quoted_targets;

    DiagnosticsFormat format;
    bool colour;
    uint32_t error_limit;     // for each input; 0 for none
    uint32_t muted, promoted; // a bit for each code whose warnings are left out, or are errors

    // Questions, which take no input.
    bool cflags, libs, cpu, detect_races, makefile, help, version;
    const char *explain;
} Options;

// Returns false, having said why, if the words are no valid command.
bool options_parse(Arena *arena, int count, char **words, Options *options);
const char *options_help(Arena *arena);

// Prints `gpuc: error: ...`, for trouble that lies in no source file. Returns false.
bool complain(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
