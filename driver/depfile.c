// Escapes paths by the rules of GNU Make, which Ninja and CMake read too.
#include "driver/depfile.h"

#include "base/text.h"
#include "driver/files.h"

#include <string.h>

const char *depfile_path(Arena *arena, const Options *options) {
    if (options->depfile) return options->depfile;
    const char *output = options->output ? options->output : options->header, *dot = strrchr(output, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - output) : strlen(output);
    return arena_format(arena, "%.*s.d", (int)stem, output);
}

typedef struct {
    Text text;
    const char *unspellable;
} Rules;

// `special` holds the characters that take a backslash here. Those before such a character are doubled.
static void add_path(Rules *rules, const char *path, const char *special) {
    if (strpbrk(path, "\r\n;") || path[strlen(path) - 1] == '\\') rules->unspellable = path;
    for (size_t backslashes = 0; *path; path++) {
        if (strchr(special, *path)) text_repeat(&rules->text, '\\', backslashes + 1);
        backslashes = *path == '\\' ? backslashes + 1 : 0;
        if (*path == '=') {
            text_add(&rules->text, "$(strip =)"); // no escape keeps it from making an assignment
        } else {
            text_repeat(&rules->text, *path, *path == '$' ? 2 : 1);
        }
    }
}

static void add_target(Rules *rules, const char *path) {
    if (!path || is_standard_stream(path)) return;
    if (rules->text.length && rules->text.bytes[rules->text.length - 1] != '\n') text_add(&rules->text, " ");
    add_path(rules, path, " \t#:%");
}

const char *print_depfile(Arena *arena, const Options *options, Strings inputs) {
    Rules rules = {.text.arena = arena};
    VEC_EACH (target, options->verbatim_targets)
        text_format(&rules.text, "%s%s", rules.text.length ? " " : "", *target);
    VEC_EACH (target, options->quoted_targets) add_target(&rules, *target);
    if (!rules.text.length) {
        add_target(&rules, options->output);
        add_target(&rules, options->header);
        add_target(&rules, options->python);
    }
    text_add(&rules.text, ":");
    VEC_EACH (input, inputs) {
        if (is_standard_stream(*input)) continue;
        text_add(&rules.text, input == inputs.items ? " " : " \\\n ");
        add_path(&rules, *input, " \t#:|");
    }
    text_add(&rules.text, "\n");
    for (uint32_t i = 1; options->has_phony_targets && i < inputs.count; i++) {
        add_target(&rules, inputs.items[i]);
        text_add(&rules.text, ":\n");
    }
    if (!rules.unspellable) return text_string(&rules.text);
    complain("a Make rule cannot name '%s', which has a line break, a semicolon or a final backslash",
             rules.unspellable);
    return NULL;
}
