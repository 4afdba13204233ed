// Trying every thread proves some kernels that are too hard for the solver, so the two may differ in that one
// way. The solver must never find a counterexample in a kernel that the shortcuts pass, nor pass one that
// they reject.
#include "shortcuts.h"

#include "trial.h"
#include "witness.h"

#include <stdio.h>

// Of the kernels that the shortcuts pass, the solver alone must pass all but one in so many.
enum { PASSED_FOR_EACH_UNPROVED = 20 };

bool compare_shortcuts(Subjects subjects) {
    uint32_t agreed = 0, passed = 0, unproved = 0, contradicted = 0;
    VEC_EACH (subject, subjects) {
        Arena arena = {0};
        Subject usual = *subject, alone = *subject;
        subject_check(&arena, &usual, (CheckOptions){0});
        subject_check(&arena, &alone, (CheckOptions){.uses_solver_only = true});
        const Diagnostic *error = subject_error(&usual), *solvers = subject_error(&alone);
        passed += !error;
        if (!error == !solvers) {
            agreed++;
        } else if (solvers && !witness_of(&arena, solvers)) {
            unproved++;
        } else {
            contradicted++;
            report_subject(&arena, error ? &usual : &alone, "THE SHORTCUTS AND THE SOLVER DISAGREE",
                           error ? "only the shortcuts reject it" : "only the solver rejects it");
        }
        arena_release(&arena);
    }
    printf("%7u verdicts agree\n%7u kernels are proved only with the shortcuts\n%7u verdicts contradict each "
           "other\n",
           agreed, unproved, contradicted);
    return !contradicted && unproved * PASSED_FOR_EACH_UNPROVED <= passed;
}
