// Runs the unit tests of the compiler. CK_RUN_CASE selects a group.
#include "unit.h"

#include <stdlib.h>
#include <string.h>

Arena arena;
Diagnostics diagnostics;
static uint64_t random_state;

const Source *source_of(const char *text) {
    return source_new(&arena, "test.gk", text, strlen(text));
}

int64_t random_below(int64_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(random_state >> 24) % limit;
}

static void set_up(void) {
    diagnostics = (Diagnostics){.arena = &arena};
    random_state = 1;
}

static void tear_down(void) {
    arena_release(&arena);
}

int main(void) {
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } groups[] = {{"base", add_base_tests},         {"lexer", add_lexer_tests},
                  {"parser", add_parser_tests},     {"folding", add_folding_tests},
                  {"variance", add_variance_tests}, {"range", add_range_tests},
                  {"atomics", add_atomic_tests}};
    Suite *suite = suite_create("compiler");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        TCase *tests = tcase_create(groups[i].name);
        tcase_add_checked_fixture(tests, set_up, tear_down);
        tcase_set_timeout(tests, 0);
        groups[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool has_passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
