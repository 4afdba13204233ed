// Copies the runtime, which is built into gpuc, into a generated file. Its functions become weak symbols, so
// the linker keeps one copy for all such files, and they share one last error and one record of faults.
#include "driver/standalone.h"

#include "base/checksum.h"
#include "base/text.h"
#include "base/vector.h"
#include "driver/resource.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

// The preprocessor's branches around a line, each as the text of the directives that lead into it.
typedef VEC(const char *) Branches;

typedef struct {
    const char *path;
    Branches branches;
} Copy;

typedef struct {
    Arena *arena;
    Text *out;
    Text *system_headers; // if set, their `#include`s go here
    Branches branches;
    VEC(Copy) copies;
} Copier;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_within(Branches outer, Branches inner) {
    uint32_t found = 0;
    VEC_EACH (branch, inner) found += found < outer.count && strcmp(*branch, outer.items[found]) == 0;
    return found == outer.count;
}

// Whether the compiler is sure to have seen the header by now. If it only may have, the header's guard
// decides.
static bool is_copied(const Copier *copier, const char *path) {
    VEC_EACH (copy, copier->copies)
        if (strcmp(copy->path, path) == 0 && is_within(copy->branches, copier->branches)) return true;
    return false;
}

// The built-in file that the line includes, or null. The runtime's files of one target have distinct names.
static const char *included_by(Arena *arena, const char *line) {
    if (!starts_with(line, "#include \"") && !starts_with(line, "#include <gpuc/")) return NULL;
    char *name = arena_format(arena, "/%s", line + strlen("#include \""));
    name[strcspn(name, "\">")] = '\0';
    const Resource *resource = resources;
    while (resource->path && strcmp(strrchr(resource->path, '/'), strrchr(name, '/')) != 0) resource++;
    REQUIRE(resource->path);
    return resource->path;
}

// A header's guard counts as no branch, so it has no text.
static void follow_branches(Copier *copier, const char *line, bool is_guard) {
    if (starts_with(line, "#if")) VEC_PUSH(copier->arena, copier->branches, is_guard ? "" : line);
    if (!copier->branches.count) return;
    if (starts_with(line, "#el"))
        VEC_LAST(copier->branches) = arena_format(copier->arena, "%s\n%s", VEC_LAST(copier->branches), line);
    if (starts_with(line, "#endif")) copier->branches.count--;
}

// In a formatted C file, only the head of an exported function has this shape in the first column.
static bool exports_function(const char *line) {
    const char *parenthesis = strchr(line, '('), *name = parenthesis;
    if (!parenthesis || !islower((unsigned char)*line) || starts_with(line, "static ")) return false;
    while (name > line && (isalnum((unsigned char)name[-1]) || name[-1] == '_')) name--;
    return name > line && starts_with(name, "gk_");
}

static void copy_file(Copier *copier, const char *path);

static void copy_text(Copier *copier, const char *text, bool is_library) {
    for (const char *rest = text; *rest; rest = strchr(rest, '\n') + 1) {
        const char *line = arena_string(copier->arena, rest, strcspn(rest, "\n") + 1);
        const char *included = included_by(copier->arena, line);
        follow_branches(copier, line, starts_with(line, "#ifndef GK_") && strstr(line, "_H\n"));
        if (included) {
            copy_file(copier, included);
        } else if (copier->system_headers && starts_with(line, "#include")) {
            if (!strstr(text_string(copier->system_headers), line)) text_add(copier->system_headers, line);
        } else {
            if (is_library && exports_function(line)) text_add(copier->out, "__attribute__((weak)) ");
            text_add(copier->out, line);
        }
    }
}

static bool is_library_source(const char *path) {
    return strcmp(strrchr(path, '.'), ".c") == 0;
}

static void copy_file(Copier *copier, const char *path) {
    if (is_copied(copier, path)) return;
    Copy copy = {.path = path};
    VEC_EACH (branch, copier->branches)
        if (**branch) VEC_PUSH(copier->arena, copy.branches, *branch);
    VEC_PUSH(copier->arena, copier->copies, copy);
    copy_text(copier, resource_text(path), is_library_source(path));
}

// The linker keeps the first group of this name, so a file with another runtime finds its symbol undefined.
static void print_version_guard(Text *out) {
    Text all = {.arena = out->arena};
    for (const Resource *resource = resources; resource->path; resource++)
        if (starts_with(resource->path, "runtime/") && !strstr(resource->path, ".py"))
            text_add(&all, resource->text);
    text_format(out,
                "#define GK_RUNTIME \"gk_generate_all_standalone_files_with_one_gpuc_%016" PRIx64 "\"\n"
                "__asm__(\".ifndef \" GK_RUNTIME \"\\n\"\n"
                "        \".pushsection .rodata.gk_runtime, \\\"aG\\\", %%progbits, gk_runtime, comdat\\n\"\n"
                "        \".globl \" GK_RUNTIME \"\\n\" GK_RUNTIME \": .byte 0\\n.popsection\\n.endif\\n\"\n"
                "        \".pushsection .data\\n.balign 8\\n.quad \" GK_RUNTIME \"\\n.popsection\");\n",
                checksum(text_string(&all)));
}

// It comes last and in a namespace, so that its private names meet none of the user's. It is C, so
// the warnings that only C++ has are turned off.
static void print_library(Copier copier) {
    Text *out = copier.out, library = {.arena = copier.arena}, headers = {.arena = copier.arena};
    copier.out = &library;
    copier.system_headers = &headers;
    for (const Resource *resource = resources; resource->path; resource++)
        if (is_library_source(resource->path)) copy_file(&copier, resource->path);
    text_format(out,
                "\n#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)\n#line 1 \"<gpuc runtime>\"\n"
                "#pragma GCC diagnostic ignored \"-Wextra\"\n"
                "#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"\n"
                "%s\nnamespace gk_runtime {\nextern \"C\" {\n%s}\n}\n\n",
                text_string(&headers), text_string(&library));
    print_version_guard(out);
    text_add(out, "#endif\n");
}

const char *standalone_header(Arena *arena, const char *header) {
    Text out = {.arena = arena};
    copy_text(&(Copier){.arena = arena, .out = &out}, header, false);
    return text_string(&out);
}

const char *standalone_cuda(Arena *arena, const char *cuda) {
    Text out = {.arena = arena};
    Copier copier = {.arena = arena, .out = &out};
    copy_text(&copier, cuda, false);
    print_library(copier);
    return text_string(&out);
}
