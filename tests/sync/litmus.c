// Runs the litmus tests, 10^8 trials each on a GPU, and prints how often each outcome came. The emulator has
// no weak outcomes, so there it shows only that the harness invents none.
#include "litmus.gk.h"
#include "testing.h"

#include <stdio.h>

enum { NEITHER = 0, ONLY_Y = LITMUS_SAW_Y, ONLY_X = LITMUS_SAW_X, BOTH = ONLY_X + ONLY_Y, OUTCOMES };

typedef struct {
    const char *name;
    int test;
    int weak; // the outcome that no interleaving of the two sides gives
    bool is_control;
} litmus_test;

static const litmus_test tests[] = {
    {"MP, relaxed (control)", LITMUS_MP_RELAXED, ONLY_Y, true},
    {"MP, release and acquire", LITMUS_MP_ORDERS, ONLY_Y, false},
    {"MP, seq_cst", LITMUS_MP_SEQ_CST, ONLY_Y, false},
    {"MP, fences", LITMUS_MP_FENCES, ONLY_Y, false},
    {"MP, system scope", LITMUS_MP_SYSTEM, ONLY_Y, false},
    {"MP, block scope", LITMUS_MP_BLOCK, ONLY_Y, false},
    {"MP, fetch_max and compare_exchange", LITMUS_MP_UPDATES, ONLY_Y, false},
    {"MP, relaxed updates and fences", LITMUS_MP_UPDATES_AND_FENCES, ONLY_Y, false},
    {"MP, exchange and fetch_mul", LITMUS_MP_RETRY_LOOPS, ONLY_Y, false},
    {"MP of plain data, relaxed (control)", LITMUS_MP_PLAIN_RELAXED, ONLY_Y, true},
    {"MP of plain data, release and acquire", LITMUS_MP_PLAIN_ORDERS, ONLY_Y, false},
    {"MP of plain data, fences", LITMUS_MP_PLAIN_FENCES, ONLY_Y, false},
    {"SB, relaxed (control)", LITMUS_SB_RELAXED, NEITHER, true},
    {"SB, seq_cst", LITMUS_SB_SEQ_CST, NEITHER, false},
    {"SB, seq_cst fences", LITMUS_SB_FENCES, NEITHER, false},
    {"SB, system scope", LITMUS_SB_SYSTEM, NEITHER, false},
    {"SB, block scope", LITMUS_SB_BLOCK, NEITHER, false},
    {"SB, exchange and fetch_add", LITMUS_SB_UPDATES, NEITHER, false},
};

static const long long *count_outcomes(const litmus_test *test, int64_t trials) {
    size_t row_bytes = sizeof(uint32_t[LITMUS_MOST_PAIRS][LITMUS_SECTOR]);
    uint64_t *outcomes = device_filled(0, OUTCOMES * sizeof *outcomes);
    int64_t most_blocks = test_size(2, 2 * LITMUS_MOST_PAIRS / LITMUS_THREADS);
    require_ok(litmus_launch(NULL, test->test, trials, most_blocks, device_filled(0, 3 * row_bytes),
                             device_filled(0, row_bytes), outcomes));
    require_ok(gk_sync(NULL));
    return host_copy(outcomes, OUTCOMES * sizeof *outcomes);
}

static void run(const litmus_test *test) {
    int64_t wanted = test_size(3000, 100000000);
    const long long *seen = count_outcomes(test, wanted);
    long long trials = seen[NEITHER] + seen[ONLY_Y] + seen[ONLY_X] + seen[BOTH];
    expect(trials >= wanted, "%s: only %lld trials", test->name, trials);
    // These outcomes show that the sides overlapped.
    expect(seen[BOTH] > 0 && seen[ONLY_X] > 0, "%s: the sides never met", test->name);
    if (test->is_control && test_on_gpu()) {
        expect(seen[test->weak] > 0, "%s: no weak outcome, so the tests beside it prove little", test->name);
    } else {
        expect(seen[test->weak] == 0, "%s: %lld forbidden outcomes", test->name, seen[test->weak]);
    }
    if (test_on_gpu()) {
        printf("| %s | %lld | %lld | %lld | %lld | %lld |\n", test->name, seen[NEITHER], seen[ONLY_X],
               seen[ONLY_Y], seen[BOTH], seen[test->weak]);
    }
    release_buffers();
}

int main(void) {
    if (test_on_gpu())
        printf("\n| Test | Saw neither | Only x | Only y | Both | Weak |\n|---|--:|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < COUNT_OF(tests); i++) run(&tests[i]);
    return test_finish();
}
