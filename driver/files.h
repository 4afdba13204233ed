// Reading sources and writing outputs. Each function says what went wrong before it fails.
#ifndef DRIVER_FILES_H
#define DRIVER_FILES_H

#include "base/source.h"

typedef struct {
    const char *path, *text;
} OutputFile;

// Whether the path, which may be null, is `-`.
bool is_standard_stream(const char *path);
const Source *read_source(Arena *arena, const char *path);
// Whether two paths, which need not exist yet, name one regular file.
bool is_same_file(Arena *arena, const char *first, const char *second);
// Replaces the files only once all of them have been written in full.
bool write_outputs(Arena *arena, const OutputFile *files, size_t count);

#endif
