// An output is written beside its destination and renamed into place, so a failure leaves the old one whole.
#include "driver/files.h"

#include "base/limits.h"
#include "base/text.h"
#include "driver/options.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_stream(const char *path) {
    return path && strcmp(path, "-") == 0;
}

// Reads a little past the limit, and no further: the parser refuses such a file.
const Source *read_source(Arena *arena, const char *path) {
    FILE *file = is_standard_stream(path) ? stdin : fopen(path, "rb");
    if (file == stdin) path = "<stdin>";
    Text text = {.arena = arena};
    char chunk[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && text.length <= LIMIT_SOURCE_BYTES + sizeof chunk)
        text_append(&text, chunk, fread(chunk, 1, sizeof chunk, file));
    bool has_failed = !file || ferror(file);
    if (has_failed) complain("cannot read '%s': %s", path, strerror(errno));
    if (file && file != stdin) fclose(file);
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
    return !is_standard_stream(first) && !is_standard_stream(second) && !is_special(first) &&
           strcmp(resolve(arena, first), resolve(arena, second)) == 0;
}

// As with `-o /dev/stdout >> log`, where replacing the file would lose what it holds.
static bool is_standard_output(const char *path) {
    if (is_standard_stream(path)) return true;
    struct stat named, output;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 && named.st_dev == output.st_dev &&
           named.st_ino == output.st_ino;
}

static bool write_and_close(FILE *file, const char *text) {
    if (!file) return false;
    bool is_written = fputs(text, file) != EOF;
    return fclose(file) == 0 && is_written;
}

static bool write_through(OutputFile file) {
    if (!is_standard_output(file.path)) return write_and_close(fopen(file.path, "w"), file.text);
    bool is_written = fputs(file.text, stdout) != EOF && fflush(stdout) == 0;
    clearerr(stdout); // the failure is reported once, as this file's
    return is_written;
}

typedef struct {
    OutputFile file;
    const char *destination;
    char *temporary; // null unless it exists
} Staged;

static bool stage(Arena *arena, Staged *staged) {
    staged->destination = resolve(arena, staged->file.path);
    char *temporary =
        arena_format(arena, "%s/.gpuc-XXXXXX", dirname(arena_format(arena, "%s", staged->destination)));
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return false;
    staged->temporary = temporary;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    return write_and_close(fdopen(descriptor, "w"), staged->file.text);
}

static bool commit(Staged *staged) {
    if (rename(staged->temporary, staged->destination) != 0) return false;
    staged->temporary = NULL;
    return true;
}

static bool fail_to_write(OutputFile file) {
    return complain("cannot write '%s': %s", file.path, strerror(errno));
}

// Signals wait meanwhile, so that an interrupted build is left with no temporary file and no mixed set.
static bool replace_files(Arena *arena, Staged *files, size_t count) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool is_fine = true;
    for (size_t i = 0; i < count && is_fine; i++)
        is_fine = stage(arena, &files[i]) || fail_to_write(files[i].file);
    for (size_t i = 0; i < count && is_fine; i++) is_fine = commit(&files[i]) || fail_to_write(files[i].file);
    for (size_t i = 0; i < count; i++)
        if (files[i].temporary) unlink(files[i].temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_fine;
}

bool write_outputs(Arena *arena, const OutputFile *files, size_t count) {
    VEC(Staged) regular = {0};
    for (size_t i = 0; i < count; i++) {
        if (!is_standard_output(files[i].path) && !is_special(files[i].path)) {
            VEC_PUSH(arena, regular, (Staged){.file = files[i]});
        } else if (!write_through(files[i])) {
            return fail_to_write(files[i]);
        }
    }
    return replace_files(arena, regular.items, regular.count);
}
