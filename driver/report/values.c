// Places and text in the forms that other programs need.
#include "driver/report/formats.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Span span_after(Span span) {
    return (Span){span.source, span.end, span.end};
}

// The length of the character that starts here, or 0 if Jansson would refuse it.
static size_t character_length(const char *text) {
    unsigned char first = (unsigned char)*text;
    if (first < 0x80) return 1;
    size_t length = strnlen(text, first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4);
    json_t *character = json_stringn(text, length);
    bool is_valid = character;
    json_decref(character);
    return is_valid ? length : 0;
}

const char *valid_utf8(Arena *arena, const char *text) {
    Text valid = {.arena = arena};
    while (*text) {
        size_t length = character_length(text);
        text_append(&valid, length ? text : "\xef\xbf\xbd", length ? length : 3);
        text += length ? length : 1;
    }
    return text_string(&valid);
}

// Without a final slash, so the root folder is empty.
static const char *repository_top(Arena *arena) {
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here) || !here[1]) return "";
    for (char *folder = arena_format(arena, "%s", here); *folder; *strrchr(folder, '/') = '\0')
        if (access(arena_format(arena, "%s/.git", folder), F_OK) == 0) return folder;
    return arena_format(arena, "%s", here);
}

const char *repository_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) return path;
    const char *top = repository_top(arena);
    size_t length = strlen(top);
    bool is_inside = strncmp(resolved, top, length) == 0 && resolved[length] == '/';
    return arena_format(arena, "%s", is_inside ? resolved + length + 1 : resolved);
}
