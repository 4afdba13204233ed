// These defaults describe the build folder. The binary that is installed has this file compiled again.
#include "driver/layout.h"

#include "base/text.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef BIN_TO_INCLUDE
#define BIN_TO_INCLUDE "include"
#define BIN_TO_LIB "lib"
#define BIN_TO_DATA "."
#endif

// Adds the flag and the path, escaped for a shell or Make as pkg-config does.
static bool add_path(Text *out, const char *home, const char *flag, const char *relative) {
    char resolved[PATH_MAX];
    const char *path = arena_format(out->arena, "%s/%s", home, relative);
    if (!realpath(path, resolved)) return complain("cannot find '%s': %s", path, strerror(errno));
    text_format(out, "%s%s", out->length ? " " : "", flag);
    for (const char *byte = resolved; *byte; byte++)
        text_format(out, strchr(" \t\"'\\`$#&|;<>()*?[]{}!", *byte) ? "\\%c" : "%c", *byte);
    return true;
}

// -Wp takes the option past the C compiler's driver, which would link ThreadSanitizer's own library.
static bool add_cflags(Text *out, const char *home, const Options *options) {
    if (!add_path(out, home, "-I", BIN_TO_INCLUDE)) return false;
    if (options->detect_races) text_add(out, " -DGK_DETECT_RACES -g -Wp,-fsanitize=thread");
    return true;
}

static bool add_libs(Text *out, const char *home, const Options *options) {
    const char *library = options->cpu ? "gpuc-cpu" : "gpuc";
    const char *path = arena_format(out->arena, "%s/%s/lib%s.a", home, BIN_TO_LIB, library);
    if (access(path, R_OK) != 0)
        return complain("there is no '%s'; %s", path,
                        options->cpu ? "run make again"
                                     : "run make again with nvcc on the PATH, or use --cpu or --standalone");
    if (!add_path(out, home, "-L", BIN_TO_LIB)) return false;
    text_format(out, "%s -l%s%s", options->detect_races ? " -Wl,-u,gk_detect_plain -lgpuc-detector" : "",
                library, options->cpu ? " -lm -pthread" : "");
    return true;
}

bool print_layout(Arena *arena, const Options *options) {
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return complain("cannot find gpuc's own folder: %s", strerror(errno));
    const char *home = dirname(self);
    Text out = {.arena = arena};
    if (options->cflags && !add_cflags(&out, home, options)) return false;
    if (options->libs && !add_libs(&out, home, options)) return false;
    if (options->makefile && !add_path(&out, home, "", BIN_TO_DATA "/gpuc.mk")) return false;
    puts(text_string(&out));
    return true;
}
