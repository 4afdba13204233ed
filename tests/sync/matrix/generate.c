// Prints a source of the conformance matrix: `generate TYPE` the kernels for that type, `generate table` the
// C table of their launchers, and `generate ptx` the cases whose PTX is checked.
#include "generate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Values travel as u64, so that all launchers of a kind have one signature.
static void print_coding(const scalar *type) {
    const char *name = type->name;
    printf("fn decode(raw: u64) -> %s { return ", name);
    if (type->kind == KIND_FLOAT) printf("%s.from_bits(u%d(raw))", name, 8 * type->bytes);
    if (type->kind & FIXED_KINDS) printf("%s(raw)", name);
    if (type->kind == KIND_INT) printf("int(i64(raw))");
    if (type->kind == KIND_BOOL) printf("raw != 0");
    printf("; }\nfn encode(v: %s) -> u64 { return u64(%s); }\n", name,
           type->kind == KIND_FLOAT ? "bits(v)" : "v");
}

static void print_kernels(const scalar *type) {
    atomic_site atomics[MOST_SITES];
    group_site groups[MOST_GROUP_SITES];
    print_coding(type);
    print_group_helpers(type);
    for (int i = 0, count = atomic_sites(atomics); i < count; i++) {
        if (atomics[i].type == type) print_atomic_kernel(atomics[i]);
    }
    for (int i = 0, count = group_sites(groups); i < count; i++) {
        if (groups[i].type == type) print_group_kernel(&groups[i]);
    }
}

static void print_table(void) {
    atomic_site atomics[MOST_SITES];
    group_site groups[MOST_GROUP_SITES];
    int atomic_count = atomic_sites(atomics);
    printf("#include \"launchers.h\"\n");
    for (int t = 0; t < SCALAR_COUNT; t++) printf("#include \"%s.gk.h\"\n", scalars[t].name);
    for (int i = 0; i < atomic_count; i++) printf("ATOMIC_LAUNCHER(%s)\n", atomic_site_name(atomics[i]).text);
    printf("atomic_launcher *const atomic_launchers[] = {\n");
    for (int i = 0; i < atomic_count; i++) printf("    %s,\n", atomic_site_name(atomics[i]).text);
    printf("};\ngroup_launcher *const group_launchers[] = {\n");
    for (int i = 0, count = group_sites(groups); i < count; i++) {
        printf("    %s_launch,\n", group_site_name(&groups[i]).text);
    }
    printf("};\n");
}

static bool print_source(const char *name) {
    if (strcmp(name, "table") == 0) return print_table(), true;
    if (strcmp(name, "ptx") == 0) return print_ptx_cases(), true;
    for (int t = 0; t < SCALAR_COUNT; t++) {
        if (strcmp(name, scalars[t].name) == 0) return print_kernels(&scalars[t]), true;
    }
    return false;
}

int main(int argc, char **argv) {
    printf("// Written by tests/sync/matrix/generate.c.\n");
    if (argc != 2 || !print_source(argv[1])) {
        fprintf(stderr, "usage: generate TYPE|table|ptx\n");
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
