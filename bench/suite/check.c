// Holds the benchmark's gk kernels against their references, at sizes that suit the emulator.
#include "stage.h"
#include "testing.h"

#include <stdio.h>

// An argument selects trials, as for the benchmark.
int main(int argc, char **argv) {
    trial_list trials = select_trials(TO_TEST, argc > 1 ? argv[1] : ".");
    for (const trial *current = trials.items; current < trials.items + trials.count; current++) {
        char name[LABEL_BYTES];
        stage scene = set_stage(current);
        contender ours = gk_contender(current);
        expect(audition(&scene, &ours) == RIGHT, "%s", trial_name(current, name));
        release_buffers();
    }
    return test_finish();
}
