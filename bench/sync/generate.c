// Prints a gk kernel for each case. Its shape is that of the kernel in peers.cu, line for line.
#include "settings.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *type, *statement;
    setting setting;
    int group_size;
} bench_case;

static const bench_case cases[] = {
#define CASE(name, setting, type, group_size, rounds, ours, peer) {#name, #type, #ours, setting, group_size},
#include "cases.h"
};

static bool uses(const bench_case *row, const char *name) {
    return strstr(row->statement, name) != NULL;
}

static void print_head(const bench_case *row) {
    printf("\nkernel %s(cells: ", row->name);
    if (row->setting <= GLOBAL_ONCE) {
        printf("Atomic<[%d]%s>", 1 << CELL_BITS, row->type);
    } else {
        printf("[%d]%s", 1 << CELL_BITS, row->setting == COUNTERS ? "Counter" : row->type);
    }
    printf(", out: mut [2, blocks, %d]%s, _mask: u32, _base: u32, batches: int)\n", THREADS, row->type);
    printf("        block(%d) grid(blocks) {\n", THREADS);
    printf("    %s sure: %s = 0;\n", IS_SHARED(row->setting) || uses(row, "sure") ? "var" : "let", row->type);
    printf("    %s sink: %s = 0;\n", uses(row, "sink") ? "var" : "let", row->type);
    printf("    var state = u32(global_id.x) * %u;\n", SEED_FACTOR);
    if (row->group_size > 1 && row->group_size < THREADS)
        printf("    let g = WarpTile<%d>;\n", row->group_size);
    if (row->setting >= GROUP) printf("    var value = cells[block.rank];\n");
    if (row->setting == SHARED) {
        printf("    shared local: [%d]%s;\n    local[block.rank] = cells[block.rank];\n", THREADS, row->type);
    } else if (row->setting == SHARED_COUNTERS) {
        printf("    shared local: [%d]Counter = 0;\n    local[block.rank].take(int(cells[block.rank]));\n",
               THREADS);
    }
    if (IS_SHARED(row->setting)) printf("    sync_threads();\n");
}

static void print_operands(const bench_case *row) {
    const char *cells = row->setting == SHARED    ? "SharedAtomic(local)"
                        : IS_SHARED(row->setting) ? "local"
                                                  : "cells";
    int bits = IS_SHARED(row->setting) ? SHARED_CELL_BITS : CELL_BITS;
    if (uses(row, "cell"))
        printf("        let at = state >> %d & _mask;\n        let cell = %s[at];\n", 32 - bits, cells);
    if (uses(row, "first")) printf("        let first = cells[0];\n");
    if (uses(row, "key")) printf("        let key = %s(at);\n", row->type);
    if (uses(row, "lane")) printf("        let lane = state >> 27;\n");
    if (!uses(row, "value")) return;
    if (row->setting >= GROUP) printf("        value += 1;\n");
    if (row->setting < GROUP) printf("        let value = %s(_base + (state >> 4 & 255));\n", row->type);
}

static void print_kernel(const bench_case *row) {
    print_head(row);
    printf("    #[unroll(1)] for _batch in 0..batches { #[unroll] for _round in 0..%d {\n", BATCH);
    printf("        state = state * %u + %u;\n", STEP_FACTOR, STEP_OFFSET);
    print_operands(row);
    printf("        %s;\n    } }\n", row->statement);
    if (row->setting == SHARED) printf("    sync_threads();\n    sure += local[block.rank];\n");
    if (row->setting == SHARED_COUNTERS)
        printf("    sync_threads();\n    sure += u64(local[block.rank].total());\n");
    printf("    out[0, block_id.x, block.rank] = sure;\n    out[1, block_id.x, block.rank] = sink;\n}\n");
}

int main(void) {
    printf("// Written by bench/sync/generate.c.\n"
           "fn combine(a: u32, b: u32) -> u32 { return a + b + 2 * a * b; }\n"
           "fn larger_size(a: f32, b: f32) -> f32 { return max(abs(a), abs(b)); }\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) print_kernel(&cases[i]);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
