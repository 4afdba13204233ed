// An output is written beside its destination and renamed into place, so a failure leaves the old one whole.
#include "driver/files.h"

#include "base/limits.h"
#include "base/text.h"
#include "driver/options.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Reads a little past the limit, and no further: the parser refuses such a file.
const Source *read_source(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    Text text = {.arena = arena};
    char chunk[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && text.length <= LIMIT_SOURCE_BYTES + sizeof chunk)
        text_append(&text, chunk, fread(chunk, 1, sizeof chunk, file));
    bool has_failed = !file || ferror(file);
    if (has_failed) complain("cannot read '%s': %s", path, strerror(errno));
    if (file) fclose(file);
    return has_failed ? NULL : source_new(arena, path, text_string(&text), text.length);
}

// Follows links, so that an output behind one is replaced and the link stays.
static const char *resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved)) return arena_format(arena, "%s", resolved);
    if (!realpath(dirname(arena_format(arena, "%s", path)), resolved)) return path;
    return arena_format(arena, "%s/%s", resolved, basename(arena_format(arena, "%s", path)));
}

// A device or pipe, which can only be written through.
static bool is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool is_same_file(Arena *arena, const char *first, const char *second) {
    return first && second && !is_special(first) &&
           strcmp(resolve(arena, first), resolve(arena, second)) == 0;
}

// As with `-o /dev/stdout >> log`, where replacing the file would lose what it holds.
static bool is_standard_output(const char *path) {
    struct stat named, output;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 && named.st_dev == output.st_dev &&
           named.st_ino == output.st_ino;
}

static bool write_and_close(FILE *file, const char *text) {
    if (!file) return false;
    bool is_written = fputs(text, file) != EOF;
    return fclose(file) == 0 && is_written;
}

typedef struct {
    const char *destination;
    char *temporary; // null until it exists
} Staged;

static bool stage(Arena *arena, OutputFile file, Staged *staged) {
    if (is_standard_output(file.path)) return fputs(file.text, stdout) != EOF;
    if (is_special(file.path)) return write_and_close(fopen(file.path, "w"), file.text);
    staged->destination = resolve(arena, file.path);
    char *temporary =
        arena_format(arena, "%s/.gpuc-XXXXXX", dirname(arena_format(arena, "%s", staged->destination)));
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return false;
    staged->temporary = temporary;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    return write_and_close(fdopen(descriptor, "w"), file.text);
}

bool write_outputs(Arena *arena, const OutputFile *files, size_t count) {
    Staged *staged = NEW_ARRAY(arena, Staged, count);
    const char *failed = NULL;
    for (size_t i = 0; i < count && !failed; i++)
        if (!stage(arena, files[i], &staged[i])) failed = files[i].path;
    for (size_t i = 0; i < count && !failed; i++) {
        if (staged[i].temporary && rename(staged[i].temporary, staged[i].destination) != 0) {
            failed = files[i].path;
        } else {
            staged[i].temporary = NULL;
        }
    }
    if (failed) complain("cannot write '%s': %s", failed, strerror(errno));
    for (size_t i = 0; i < count; i++)
        if (staged[i].temporary) unlink(staged[i].temporary);
    return !failed;
}
