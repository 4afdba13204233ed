// Holds the prover's shortcuts against its solver.
#ifndef TESTS_JUDGE_SHORTCUTS_H
#define TESTS_JUDGE_SHORTCUTS_H

#include "subject.h"

// Checks each subject with and without them, prints a tally, and returns whether the two agree.
bool compare_shortcuts(Subjects subjects);

#endif
