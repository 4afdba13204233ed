// Prints the kernel for a shape of tile or block. It makes every call on each set of inputs.
#include "generate.h"

#include <stdio.h>
#include <string.h>

static void print_functions(const scalar *type) {
    const char *name = type->name;
    printf("fn lopsided(a: %s, b: %s) -> %s { return %s; }\n", name, name, name,
           type->kind == KIND_BOOL ? "a && !b" : "a / 2 - b / 4");
    printf("fn twist(a: %s, b: %s) -> %s { return ", name, name, name);
    if (type->kind == KIND_BOOL) printf("a != b");
    if (type->kind & INTEGER_KINDS) printf("a & 1 == 0 ? a + b : a - b");
    if (type->kind == KIND_FLOAT) {
        printf("%s.from_bits(bits(a) & 1 == 0 ? bits(a) + bits(b) : bits(a) - bits(b))", name);
    }
    printf("; }\n");
}

void print_group_helpers(const scalar *type) {
    print_functions(type);
    printf("fn pass_round<T, const SIZE, const STRIDE>(g: WarpTile<SIZE, STRIDE>, v: T) -> T {\n"
           "    shared slots: [g.count, SIZE]T;\n"
           "    slots[g.index, g.rank] = v;\n"
           "    g.sync();\n"
           "    return slots[g.index, (g.rank + 1) %% SIZE];\n"
           "}\n"
           "fn split_loop<const SIZE, const STRIDE>(g: WarpTile<SIZE, STRIDE>) -> u64 {\n"
           "    var given: u64 = 0;\n"
           "    for i in g.threads(%d) { given += u64(1) << i; }\n"
           "    return given;\n"
           "}\n",
           SPLIT_INDICES);
}

static void print_naming_group(const char *text, const char *group) {
    for (const char *dot; (dot = strstr(text, "g.")); text = dot + 1)
        printf("%.*s%s", (int)(dot - text), text, group);
    printf("%s", text);
}

static void print_call(const group_call *call, int index, const char *group) {
    printf("        ");
    if (call->gives_total) printf("{ var total = decode(0); ");
    printf("result[%d, 0] = %s(", index, call->gives_integer ? "u64" : "encode");
    print_naming_group(call->text, group);
    printf(");");
    if (call->gives_total) printf(" result[%d, 1] = encode(total); }", index);
    printf("\n");
}

static void print_input(const char *indent, const char *name, int column) {
    printf("%slet %s = decode(inputs[set, block.rank, %d]);\n", indent, name, column);
}

static void print_tile_body(const group_site *site, const group_call *calls, int count) {
    printf("    let g = WarpTile<%d, %d>;\n", site->size, site->stride);
    printf("    let set = block_id.x;\n"
           "    let result = results[set, block.rank];\n"
           "    let choice = choices[set, g.index];\n"
           "    let k = int(i64(inputs[set, block.rank, 2]));\n");
    print_input("    ", "v", 0);
    print_input("    ", "w", 1);
    printf(site->diverges ? "    for turn in 0..sets { if choice[0] == turn {\n" : "    {\n");
    for (int i = 0; i < count; i++) print_call(&calls[i], i, "g");
    printf(site->diverges ? "    } }\n" : "    }\n");
}

// Each call has a loop to itself, so that no other call's barrier protects its scratch memory.
static void print_block_call(const group_call *call, int index) {
    printf("    for set in grid.blocks(sets) {\n"
           "        let result = results[set, block.rank];\n");
    if (strstr(call->text, "(v")) print_input("        ", "v", 0);
    if (strstr(call->text, " w)")) print_input("        ", "w", 1);
    if (strstr(call->text, "choice")) printf("        let choice = choices[set, 0];\n");
    print_call(call, index, "block");
    printf("    }\n");
}

void print_group_kernel(const group_site *site) {
    group_call calls[MOST_CALLS];
    int count = group_calls(site, calls);
    int threads = group_site_threads(site);
    printf("\nkernel %s(inputs: [sets, %d, 3]u64, choices: [sets, %d, 3]int, counter: Counter,\n",
           group_site_name(site).text, threads, threads / site->size);
    printf("        results: mut [sets, %d, %d, 2]u64) block(%d, %d, %d) grid(%s) {\n", threads, count,
           site->block[0], site->block[1], site->block[2], site->is_tile ? "sets" : "2");
    if (site->is_tile) print_tile_body(site, calls, count);
    for (int i = 0; i < count && !site->is_tile; i++) print_block_call(&calls[i], i);
    printf("}\n");
}
