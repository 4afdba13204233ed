// A file is known by its real path, so it is read once however many others import it, by whatever name.
#include "driver/imports.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "driver/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uint32_t number;
    const AstItem *loading; // its import that is being followed, until all are done
} File;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Strings folders;
    Sources *imported;
    Map known; // real path -> File
    VEC(File *) stack;
    AstFiles files;
} Loader;

static File **known_file(Loader *loader, const char *path) {
    char real[PATH_MAX];
    return (File **)map_string_slot(loader->arena, &loader->known, realpath(path, real) ? real : path);
}

static Diagnostic *cannot_import(const Loader *loader, const AstItem *import, const char *reason) {
    return diagnostic_error(loader->diagnostics, CODE_IMPORT, import->span, "cannot import %s: %s",
                            span_quote(loader->arena, import->decl->name.span), reason);
}

static Strings places_to_look(const Loader *loader, const AstItem *import) {
    const char *name = import->decl->name.text, *importer = import->span.source->path;
    const char *slash = *name == '/' ? NULL : strrchr(importer, '/');
    Strings paths = {0};
    VEC_PUSH(loader->arena, paths,
             arena_format(loader->arena, "%.*s%s", slash ? (int)(slash + 1 - importer) : 0, importer, name));
    VEC_EACH (folder, loader->folders) {
        if (*name == '/' || !**folder) continue;
        bool ends_in_slash = (*folder)[strlen(*folder) - 1] == '/';
        VEC_PUSH(loader->arena, paths,
                 arena_format(loader->arena, "%s%s%s", *folder, ends_in_slash ? "" : "/", name));
    }
    return paths;
}

static const char *find_import(const Loader *loader, const AstItem *import) {
    Strings paths = places_to_look(loader, import);
    VEC_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR)) continue;
        const char *problem = access(*path, R_OK) != 0   ? strerror(errno)
                              : S_ISDIR(status.st_mode)  ? "it is a folder"
                              : !S_ISREG(status.st_mode) ? "it is not a regular file"
                                                         : NULL;
        if (problem) cannot_import(loader, import, problem);
        return problem ? NULL : *path;
    }
    Diagnostic *error = cannot_import(loader, import, "there is no such file");
    VEC_EACH (path, paths) diagnostic_note(error, (Span){0}, "it is not at '%s'", *path);
    diagnostic_help(error, "put it beside this file, or name its folder with `-I`");
    return NULL;
}

static void report_cycle(const Loader *loader, const AstItem *import, const File *first) {
    Diagnostic *error = cannot_import(loader, import, "the imports form a cycle");
    bool is_in_cycle = false;
    VEC_EACH (file, loader->stack) {
        is_in_cycle |= *file == first;
        if (is_in_cycle && (*file)->loading != import)
            diagnostic_note(error, (*file)->loading->span, "the cycle passes through this import");
    }
    diagnostic_help(error, "move what the files need of each other into one that imports neither");
}

static File *load(Loader *loader, const Source *source);

static void follow_import(Loader *loader, AstItem *import) {
    const char *path = find_import(loader, import);
    if (!path) return;
    File *file = *known_file(loader, path);
    if (file && file->loading) {
        report_cycle(loader, import, file);
    } else if (!file && loader->imported->count == LIMIT_IMPORTED_FILES) {
        diagnostic_error(loader->diagnostics, CODE_LIMIT, import->span,
                         "a program may import at most %d files", LIMIT_IMPORTED_FILES);
    } else if (!file) {
        const Source *source = read_source(loader->arena, path);
        if (!source) {
            cannot_import(loader, import, "it cannot be read");
            return;
        }
        VEC_PUSH(loader->arena, *loader->imported, source);
        file = load(loader, source);
    }
    if (file) import->file = file->number;
}

static File *load(Loader *loader, const Source *source) {
    File *file = *known_file(loader, source->path) = NEW_ARRAY(loader->arena, File, 1);
    AstFile *syntax = parse_file(loader->arena, source, loader->diagnostics);
    if (!syntax) return file;
    VEC_PUSH(loader->arena, loader->stack, file);
    VEC_EACH (item, syntax->items) {
        file->loading = *item;
        if ((*item)->kind == ITEM_IMPORT) follow_import(loader, *item);
    }
    loader->stack.count--;
    *file = (File){.number = loader->files.count};
    VEC_EACH (item, syntax->items)
        if ((*item)->kind != ITEM_IMPORT) (*item)->file = file->number;
    VEC_PUSH(loader->arena, loader->files, syntax);
    return file;
}

AstFile *load_files(Arena *arena, const Source *source, Strings folders, Sources *imported,
                    Diagnostics *diagnostics) {
    Loader loader = {.arena = arena, .diagnostics = diagnostics, .folders = folders, .imported = imported};
    uint32_t errors = diagnostics->error_count;
    load(&loader, source);
    if (diagnostics->error_count > errors) return NULL;
    VEC_LAST(loader.files)->program = loader.files;
    return VEC_LAST(loader.files);
}

static void replace_constant(AstFiles files, const AstDecl *definition, Diagnostics *diagnostics) {
    Suggestion suggestion = {.wanted = definition->name.text};
    VEC_EACH (file, files) {
        VEC_EACH (item, (*file)->items) {
            if ((*item)->kind != ITEM_CONST) continue;
            suggestion_offer(&suggestion, (*item)->decl->name.text);
            if (strcmp((*item)->decl->name.text, definition->name.text) != 0) continue;
            (*item)->decl->value = definition->value;
            return;
        }
    }
    Diagnostic *warning = diagnostic_warning(diagnostics, CODE_UNUSED, definition->name.span,
                                             "'%s' has no constant `%s` to replace",
                                             VEC_LAST(files)->source->path, definition->name.text);
    if (suggestion.best) diagnostic_help(warning, "did you mean `%s`?", suggestion.best);
}

void apply_definitions(Arena *arena, AstFiles files, Strings definitions, Diagnostics *diagnostics) {
    VEC_EACH (definition, definitions) {
        const char *text = arena_format(arena, "const %s;", *definition);
        const AstFile *parsed =
            parse_file(arena, source_new(arena, "<command line>", text, strlen(text)), diagnostics);
        if (!parsed) continue;
        const AstItem *item = parsed->items.items[0];
        if (item->decl->type || item->span.end != parsed->source->length) {
            diagnostic_error(diagnostics, CODE_SYNTAX, item->span,
                             "`-D` takes a name, `=` and one expression");
        } else {
            replace_constant(files, item->decl, diagnostics);
        }
    }
}
