// An accepted kernel must run clean, and a witness must come true. A rejected kernel need not misbehave, but
// the more often it does the better.
#include "trial.h"

#include "driver/render.h"
#include "run.h"

#include <stdio.h>
#include <string.h>

// A rejected kernel mostly misbehaves at once, so it can be given more chances.
enum { RUNS_IF_ACCEPTED = 16, RUNS_IF_REJECTED = 48, RUNS_OF_WITNESS = 64 };

void report_subject(Arena *arena, const Subject *subject, const char *headline, const char *detail) {
    printf("==== %s: %s\n%s\n%s%s\n", subject->label, headline, detail,
           subject->kernel_name ? "" : subject->text,
           render_diagnostics(arena, &subject->diagnostics, false));
    fflush(stdout);
}

// A kernel gets the same runs wherever it is tried.
static uint64_t first_seed(const Subject *subject) {
    uint64_t hash = 0;
    for (const char *next = subject->text; *next; next++) hash = hash * 1000003 + (unsigned char)*next;
    return hash;
}

static void fail(Arena *arena, const Subject *subject, Outcome *outcome, Failure failure,
                 const char *detail) {
    static const char *const headlines[] = {[FAILURE_UNSOUND] = "UNSOUND: accepted, yet it misbehaves",
                                            [FAILURE_FALSE_WITNESS] = "FALSE WITNESS",
                                            [FAILURE_MISCOMPILED] = "OPTIMISED, IT GIVES ANOTHER RESULT",
                                            [FAILURE_INVALID] = "INVALID"};
    outcome->failures[failure] = true;
    report_subject(arena, subject, headlines[failure], detail);
}

static void explore(Arena *arena, const Subject *subject, Outcome *outcome) {
    const bool is_overrun =
        outcome->is_rejected && strcmp(diagnostic_code_name(outcome->code), "out-of-bounds") == 0;
    const uint64_t seed = first_seed(subject),
                   runs = outcome->is_accepted ? RUNS_IF_ACCEPTED : RUNS_IF_REJECTED;
    for (uint64_t i = 0; i < runs && !outcome->misbehaves; i++) {
        Run run = run_subject(arena, subject, NULL, seed + i);
        outcome->run_count += run.kind >= RUN_CLEAN;
        outcome->misbehaves = run.kind == RUN_VIOLATION || (is_overrun && run.kind == RUN_FAILED_CHECK);
        if (outcome->misbehaves && outcome->is_accepted)
            fail(arena, subject, outcome, FAILURE_UNSOUND, run.account);
    }
}

// Where a launch is too large for one of the two, they go on to different arguments.
static void compare_results(Arena *arena, const Subject *subject, Outcome *outcome) {
    for (uint64_t i = 0; i < RUNS_IF_ACCEPTED && !outcome->failures[FAILURE_MISCOMPILED]; i++) {
        const Run plain = run_subject(arena, subject - 1, NULL, first_seed(subject) + i),
                  optimised = run_subject(arena, subject, NULL, first_seed(subject) + i);
        const bool have_ended = (plain.kind == RUN_CLEAN || plain.kind == RUN_FAILED_CHECK) &&
                                (optimised.kind == RUN_CLEAN || optimised.kind == RUN_FAILED_CHECK);
        if (!have_ended || strncmp(plain.account, optimised.account, strcspn(plain.account, ":")) != 0)
            continue;
        outcome->comparisons++;
        if (plain.kind != optimised.kind || (plain.kind == RUN_CLEAN && plain.digest != optimised.digest))
            fail(arena, subject, outcome, FAILURE_MISCOMPILED, optimised.account);
    }
}

// What the witness leaves free, the schedule above all, may decide whether it comes true.
static void replay(Arena *arena, const Subject *subject, const Witness *witness, Outcome *outcome) {
    const uint64_t seed = first_seed(subject);
    Run run = {RUN_REFUSED, "", 0};
    for (uint64_t i = 0; i < RUNS_OF_WITNESS && run.kind != RUN_CONFIRMED && run.kind != RUN_TOO_LARGE; i++)
        run = run_subject(arena, subject, witness, seed + i);
    if (run.kind == RUN_CONFIRMED) {
        outcome->confirmed_witnesses++;
        outcome->misbehaves |= outcome->is_rejected;
    } else if (run.kind == RUN_TOO_LARGE) {
        outcome->oversized_witnesses++;
    } else {
        fail(arena, subject, outcome, FAILURE_FALSE_WITNESS, run.account);
    }
}

void try_subject(Arena *arena, const Subject *subject, Outcome *outcome) {
    if (!subject->kernel) {
        fail(arena, subject, outcome, FAILURE_INVALID, "");
        return;
    }
    const Diagnostic *error = subject_error(subject);
    outcome->is_accepted = !error;
    outcome->is_rejected = error;
    if (error) outcome->code = error->code;
    VEC_EACH (diagnostic, subject->diagnostics.list) {
        const Witness *witness = witness_of(arena, *diagnostic);
        if (witness && !subject->optimises) replay(arena, subject, witness, outcome);
    }
    if (!subject->optimises || outcome->is_accepted) explore(arena, subject, outcome);
    if (subject->has_reference && outcome->is_accepted) compare_results(arena, subject, outcome);
}
