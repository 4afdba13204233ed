/* Runs the runtime's unit tests, each in a process of its own, since a fault ends the use of the device. */
#include "support.h"

#include <stdlib.h>

int main(void) {
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } groups[] = {{"integers", add_integer_tests},    {"floats", add_float_tests},
                  {"checks", add_check_tests},        {"launches", add_launch_tests},
                  {"atomics", add_atomic_tests},      {"tiles", add_tile_tests},
                  {"scheduler", add_scheduler_tests}, {"faults", add_fault_tests}};
    Suite *suite = suite_create("runtime");
    for (int index = 0; index < COUNT(groups); index++) {
        TCase *tests = tcase_create(groups[index].name);
        /* Only a hang should reach this. */
        tcase_set_timeout(tests, 300);
        groups[index].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
