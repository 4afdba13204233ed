// `generate WHAT FIRST COUNT` prints the random kernels of those seeds, named after WHAT. If WHAT is `table`,
// it prints the list of them for main.c.
#include "tests/judge/generate.h"
#include "tests/judge/support.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int bytes;
} Element;

static const Element elements[] = {{"u8", 1},  {"i16", 2}, {"bf16", 2}, {"u32", 4},
                                   {"f32", 4}, {"f32", 4}, {"f64", 8}};

static const char signature[] =
    "<A, B, O>(a: [n]A, b: [m]B, x: [rows, cols]A, w: [cols]B, out: mut [n]O, sums: mut [n]u32,\n"
    "    y: mut [rows, cols]O, per_row: mut [rows]u32, cells: Atomic<[k]u32>, totals: Atomic<[4]u64>,\n"
    "    columns: Atomic<[cols]u32>, marks: mut [room]u8, kept: Counter, p: int)";

int main(int argc, char **argv) {
    if (argc != 4) give_up("usage: generate WHAT FIRST COUNT");
    const bool is_table = strcmp(argv[1], "table") == 0;
    const unsigned long first = strtoul(argv[2], NULL, 10), count = strtoul(argv[3], NULL, 10);
    Arena arena = {0};
    const Grammar *grammar = grammar_read(&arena, "tests/optimiser/random");
    puts(is_table ? "#define EACH_KERNEL(X) \\" : "import \"helpers.gk\";");
    for (unsigned long seed = first; seed < first + count; seed++) {
        Random random = {~seed};
        const Element a = RANDOM_ITEM(&random, elements), b = RANDOM_ITEM(&random, elements),
                      o = RANDOM_ITEM(&random, elements);
        if (is_table) {
            printf("    X(%lu, %d, %d, %d) \\\n", seed, a.bytes, b.bytes, o.bytes);
            continue;
        }
        printf("\nkernel %s_%lu = random_%lu<%s, %s, %s>;\n", argv[1], seed, seed, a.name, b.name, o.name);
        printf("kernel random_%lu%s\n%s", seed, signature, generate_kernel(&arena, grammar, "kernel", seed));
    }
    puts("");
    arena_release(&arena);
    return EXIT_SUCCESS;
}
