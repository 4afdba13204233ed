// Prints the matrix's kernels or, given the argument "launchers", a C table of their launchers.
#include "cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_literal(const scalar_type *type, uint64_t bits) {
    if (type->family == BOOLEAN) {
        printf("%s", bits ? "true" : "false");
    } else if (type->family == FLOAT) {
        printf("%.*e", type->width == 32 ? 8 : 16, decode_float(type, bits));
    } else if (type->family == UNSIGNED) {
        printf("%" PRIu64, bits);
    } else {
        printf("%" PRId64, (int64_t)bits);
    }
}

static void print_load(const scalar_type *type, size_t column, int operand) {
    char cell[40];
    snprintf(cell, sizeof cell, "operands[i, %zu, %d]", column, operand);
    if (type->family == BOOLEAN) {
        printf("%s != 0", cell);
    } else if (type->family == FLOAT) {
        printf("%s.from_bits(u%d(%s))", type->name, type->width, cell);
    } else if (type->family == EXACT) {
        printf("int(i64(%s))", cell);
    } else {
        printf("%s(%s)", type->name, cell);
    }
}

static void print_case(const scalar_case *test, size_t column) {
    printf("        { ");
    for (int k = 0; k < test->operand_count; k++) {
        printf("let %c: %s = ", 'a' + k, test->type->name);
        if (test->constant_mask >> k & 1) {
            print_literal(test->type, test->constants[k]);
        } else {
            print_load(test->type, column, k);
        }
        printf("; ");
    }
    printf("let r: %s = %s; results[i, %zu] = u64(%s); }\n", test->result_type->name, test->expression,
           column, test->result_type->family == FLOAT ? "bits(r)" : "r");
}

static void print_kernel(const scalar_case *cases, size_t first, size_t count) {
    printf("kernel cases_from_%zu(operands: [n, %d, %d]u64, results: mut [n, %d]u64) {\n", first,
           CASES_PER_KERNEL, MAX_OPERANDS, CASES_PER_KERNEL);
    printf("    for i in grid.threads(n) {\n");
    for (size_t i = first; i < count && i < first + CASES_PER_KERNEL; i++) print_case(&cases[i], i - first);
    printf("    }\n}\n");
}

int main(int argc, char **argv) {
    bool launchers = argc > 1 && strcmp(argv[1], "launchers") == 0;
    size_t count;
    scalar_case *cases = list_cases(&count);
    for (size_t first = 0; first < count; first += CASES_PER_KERNEL) {
        if (launchers) {
            printf("cases_from_%zu_launch,\n", first);
        } else {
            print_kernel(cases, first, count);
        }
    }
    free(cases);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
