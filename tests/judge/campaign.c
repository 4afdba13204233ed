// Each batch is tried by a process of its own, so that a crash or a hang costs one subject and names it.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS.
#include "campaign.h"

#include "support.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A batch is even, so a subject and its reference stay together.
enum { BATCH_SIZE = 200, MOST_SECONDS_A_STEP = 60, SLOW_CHECK_SECONDS = 1, NO_SUBJECT = -1 };

// Shared between a worker and the process that watches it.
typedef struct {
    int subject;
    const char *step;
    Outcome outcomes[BATCH_SIZE];
} Progress;

// The limit is on processor time, so a busy machine does not trip it.
static void begin_step(Progress *progress, int subject, const char *step) {
    progress->subject = subject;
    progress->step = step;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS_A_STEP}, NULL);
}

static void show_if_doubtful(Arena *arena, const Subject *subject, const Outcome *outcome) {
    if (outcome->is_rejected && !outcome->misbehaves)
        report_subject(arena, subject, "rejected, but nothing found", "");
    if (outcome->oversized_witnesses) report_subject(arena, subject, "a witness too large to run", "");
    if (outcome->check_seconds > SLOW_CHECK_SECONDS)
        report_subject(arena, subject, "slow", arena_format(arena, "%.1f s", outcome->check_seconds));
}

static void work(const Campaign *campaign, Subjects batch, Progress *progress) {
    Arena arena = {0};
    for (int i = 0; i < (int)batch.count; i++) {
        if (progress->outcomes[i].is_final) continue;
        begin_step(progress, i, "checking");
        const clock_t start = clock();
        subject_check(&arena, &batch.items[i], (CheckOptions){.drops_checks = true});
        progress->outcomes[i] = (Outcome){.check_seconds = (double)(clock() - start) / CLOCKS_PER_SEC};
    }
    begin_step(progress, NO_SUBJECT, "translating");
    subjects_load(&arena, batch, campaign->compiler);
    for (int i = 0; i < (int)batch.count; i++) {
        Outcome *outcome = &progress->outcomes[i];
        if (outcome->is_final) continue;
        begin_step(progress, i, "running");
        try_subject(&arena, &batch.items[i], outcome);
        outcome->is_final = true;
        if (campaign->shows_doubtful) show_if_doubtful(&arena, &batch.items[i], outcome);
    }
}

// Returns whether the worker finished the batch. If not, the subject that it died on is settled.
static bool watch_worker(const Campaign *campaign, Subjects batch, Progress *progress) {
    fflush(NULL);
    const pid_t worker = fork();
    if (worker == 0) {
        work(campaign, batch, progress);
        _exit(0);
    }
    int status;
    if (worker < 0 || waitpid(worker, &status, 0) < 0) give_up("cannot run a worker");
    if (status == 0) return true;
    if (progress->subject == NO_SUBJECT)
        give_up("%s failed between %s and %s", progress->step, batch.items[0].label, VEC_LAST(batch).label);
    Arena arena = {0};
    const char *cause = !WIFSIGNALED(status)            ? "an error"
                        : WTERMSIG(status) == SIGVTALRM ? "no end"
                                                        : strsignal(WTERMSIG(status));
    report_subject(&arena, &batch.items[progress->subject], "CRASH",
                   arena_format(&arena, "%s while %s", cause, progress->step));
    arena_release(&arena);
    progress->outcomes[progress->subject] = (Outcome){.is_final = true, .failures[FAILURE_CRASH] = true};
    return false;
}

static void count_rejection(Count *count, const Outcome *outcome) {
    count->kernels++;
    count->misbehaving += outcome->misbehaves;
}

static void tally_add(Tally *tally, const Outcome *outcome) {
    tally->kernels++;
    tally->accepted += outcome->is_accepted;
    tally->never_run += outcome->is_accepted && !outcome->run_count;
    if (outcome->is_rejected) {
        count_rejection(&tally->rejected, outcome);
        count_rejection(&tally->by_code[outcome->code], outcome);
    }
    tally->comparisons += outcome->comparisons;
    tally->runs += outcome->run_count;
    tally->confirmed_witnesses += outcome->confirmed_witnesses;
    tally->oversized_witnesses += outcome->oversized_witnesses;
    for (int failure = 0; failure < FAILURE_COUNT; failure++)
        tally->failures[failure] += outcome->failures[failure];
    tally->check_seconds += outcome->check_seconds;
    if (outcome->check_seconds > tally->slowest_check_seconds)
        tally->slowest_check_seconds = outcome->check_seconds;
}

void campaign_try(const Campaign *campaign, Subjects subjects, Tally *tally) {
    Progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED) give_up("cannot map memory"); // NOLINT(performance-no-int-to-ptr)
    for (uint32_t first = 0; first < subjects.count; first += BATCH_SIZE) {
        const uint32_t left = subjects.count - first;
        const Subjects batch = {subjects.items + first, left < BATCH_SIZE ? left : BATCH_SIZE, 0};
        memset(progress, 0, sizeof *progress);
        while (!watch_worker(campaign, batch, progress)) continue;
        for (uint32_t i = 0; i < batch.count; i++) tally_add(tally, &progress->outcomes[i]);
        if (campaign->stops_at_failure && tally_has_failures(tally)) break;
    }
    munmap(progress, sizeof *progress);
}

static void print_rejections(const char *name, Count count) {
    const uint32_t quiet = count.kernels - count.misbehaving;
    if (count.kernels)
        printf("%7u %s; nothing found in %u (%.1f%%)\n", count.kernels, name, quiet,
               100.0 * quiet / count.kernels);
}

void tally_print(const Tally *tally) {
#define X(name, plural) plural,
    static const char *const failure_names[] = {FAILURES(X)};
#undef X
    printf("%7u kernels, checked in %.1f s (the slowest in %.2f s), and run %u times\n", tally->kernels,
           tally->check_seconds, tally->slowest_check_seconds, tally->runs);
    printf("%7u accepted, of which %u could not be run\n", tally->accepted, tally->never_run);
    print_rejections("rejected", tally->rejected);
    for (int code = 0; code < MOST_CODES; code++)
        if (tally->by_code[code].kernels) {
            printf("    ");
            print_rejections(diagnostic_code_name((DiagnosticCode)code), tally->by_code[code]);
        }
    printf("%7u witnesses came true; %u were too large to run\n", tally->confirmed_witnesses,
           tally->oversized_witnesses);
    if (tally->comparisons)
        printf("%7u runs were compared with and without the optimiser\n", tally->comparisons);
    for (int failure = 0; failure < FAILURE_COUNT; failure++)
        printf("%7u %s\n", tally->failures[failure], failure_names[failure]);
}

bool tally_has_failures(const Tally *tally) {
    for (int failure = 0; failure < FAILURE_COUNT; failure++)
        if (tally->failures[failure]) return true;
    return false;
}
