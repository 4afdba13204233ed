// Runs every case of the matrix on each pair of edge values, then on random ones, against the reference.
#include "cases.h"
#include "matrix.gk.h"
#include "testing.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EDGE_ROWS = EDGE_COUNT * EDGE_COUNT, ROWS = EDGE_ROWS + 300 };

typedef gk_status launcher(gk_stream, const uint64_t *operands, uint64_t *results, int64_t rows);
static launcher *const launchers[] = {
#include "launchers.h"
};

typedef struct {
    uint64_t operands[ROWS][CASES_PER_KERNEL][MAX_OPERANDS];
    uint64_t expected[ROWS][CASES_PER_KERNEL];
} trials;

// Small magnitudes are as likely as large ones.
static uint64_t random_value(const scalar_type *type) {
    if (type->family == FLOAT) {
        int exponent = (int)(random_below(2) ? random_below(8) : random_below(140) - 70);
        return encode_float(type, ldexp(random_between(-1, 1), exponent));
    }
    uint64_t magnitude = random_bits() >> (63 - random_below(type->width));
    return wrap_integer(type, random_below(2) ? magnitude : -magnitude);
}

// Operands that would fault are drawn again. The case's own constants are the last resort.
static uint64_t choose_operands(const scalar_case *test, size_t row, uint64_t operands[MAX_OPERANDS]) {
    enum { ATTEMPTS = 4 };
    const size_t edges[MAX_OPERANDS] = {row, row / EDGE_COUNT + row, 7 * row / EDGE_COUNT};
    uint64_t expected = 0;
    for (int attempt = 0;; attempt++) {
        for (int k = 0; k < MAX_OPERANDS && k < test->operand_count; k++) {
            if (test->constant_mask >> k & 1 || (test->constant_mask && attempt == ATTEMPTS)) {
                operands[k] = test->constants[k];
            } else {
                bool at_edge = attempt == 0 && row < EDGE_ROWS;
                operands[k] = at_edge ? edge_value(test->type, edges[k]) : random_value(test->type);
            }
        }
        if (evaluate(test, operands, &expected)) return expected;
    }
}

static void check_column(const scalar_case *test, size_t column, const trials *given,
                         const uint64_t *results) {
    size_t row = 0;
    while (row < ROWS &&
           results_agree(test, results[row * CASES_PER_KERNEL + column], given->expected[row][column]))
        row++;
    if (expect(row == ROWS, "%s on %s, constant mask %u", test->expression, test->type->name,
               test->constant_mask))
        return;
    const uint64_t *operands = given->operands[row][column];
    printf("  operands %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " give %#" PRIx64 ", not %#" PRIx64 "\n",
           operands[0], operands[1], operands[2], results[row * CASES_PER_KERNEL + column],
           given->expected[row][column]);
}

static void run_kernel(launcher *launch, const scalar_case *cases, size_t count) {
    trials *given = host_zeros(sizeof *given);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t column = 0; column < count; column++)
            given->expected[row][column] = choose_operands(&cases[column], row, given->operands[row][column]);
    const uint64_t *operands = device_copy(given->operands, sizeof given->operands);
    uint64_t *output = device_filled(0x5a, sizeof given->expected);
    require_ok(launch(NULL, operands, output, ROWS));
    require_ok(gk_sync(NULL));
    const uint64_t *results = host_copy(output, sizeof given->expected);
    for (size_t column = 0; column < count; column++) check_column(&cases[column], column, given, results);
    release_buffers();
}

int main(void) {
    size_t count;
    scalar_case *cases = list_cases(&count);
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        size_t first = i * CASES_PER_KERNEL, left = count - first;
        run_kernel(launchers[i], cases + first, left < CASES_PER_KERNEL ? left : CASES_PER_KERNEL);
    }
    free(cases);
    return test_finish();
}
