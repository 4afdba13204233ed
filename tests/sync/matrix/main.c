// Runs the conformance matrix, after making sure that its judge of histories can say no.
#include "checks.h"
#include "history.h"
#include "testing.h"

static void check_the_judge(void) {
    expect(history_is_serial((history_step[]){{1, 2}, {1, 5}, {0, 1}, {5, 1}}, 4, 0, 2),
           "a history that returns to a value is serial");
    expect(!history_is_serial((history_step[]){{0, 1}, {0, 1}}, 2, 0, 1), "a lost update is not serial");
    expect(!history_is_serial((history_step[]){{0, 1}, {1, 2}}, 2, 0, 1), "a wrong last value is not serial");
    expect(!history_is_serial((history_step[]){{0, 1}, {7, 7}}, 2, 0, 1), "an invented value is not serial");
    expect(!history_is_serial(&(history_step){0}, 0, 0, 1), "a change with no update is not serial");
}

int main(void) {
    check_the_judge();
    check_atomics();
    check_groups();
    return test_finish();
}
