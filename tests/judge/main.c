// The judge: it holds gpuc's verdicts against what kernels do under the race detector.
#include "campaign.h"
#include "driver/render.h"
#include "files.h"
#include "generate.h"
#include "shortcuts.h"
#include "support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: judge [-c COMPILER] [-g FOLDER] [-r RULE] [-d] [-s] COMMAND\n"
    "  random FIRST COUNT  try the generated kernels of COUNT seeds\n"
    "  optimised FIRST COUNT  try them optimised; those of the rule `determinate` must give the same "
    "results\n"
    "  shortcuts FIRST COUNT  check them with and without the prover's shortcuts\n"
    "  kernels FILE...     try the kernels of these files\n"
    "  barriers FILE...    try their accepted kernels with each barrier deleted in turn\n"
    "  print SEED          print a generated kernel\n"
    "  translate FILE      print a file's CUDA C, without checking it\n"
    "  -c  the command that compiles C for the race detector\n"
    "  -g  the grammar's folder\n"
    "  -r  the rule that makes kernels, by default `kernel`\n"
    "  -d  also show doubtful cases: rejected with nothing found, or slow to check\n"
    "  -s  stop after the first batch with a failure";

// The shares of accepted and rejected kernels mean little in a smaller sample.
enum { FEWEST_FOR_SHARES = 100 };

typedef struct {
    Arena arena;
    Campaign campaign;
    const char *grammar_folder, *rule;
    char **words; // after the command's name
    int count;
} Command;

static uint64_t number_at(const Command *command, int index) {
    char *end = NULL;
    const uint64_t number = index < command->count ? strtoull(command->words[index], &end, 10) : 0;
    if (!end || *end || end == command->words[index]) give_up("%s", usage);
    return number;
}

static bool try_all(const Command *command, Subjects subjects, Tally *tally) {
    if (!command->campaign.compiler || !subjects.count)
        give_up("no compiler, or no kernel to try\n%s", usage);
    campaign_try(&command->campaign, subjects, tally);
    tally_print(tally);
    return !tally_has_failures(tally);
}

static bool require(bool holds, const char *otherwise) {
    if (!holds) printf("FAILED: %s\n", otherwise);
    return holds;
}

static Subjects generate_subjects(Command *command) {
    Arena *arena = &command->arena;
    const Grammar *grammar = grammar_read(arena, command->grammar_folder);
    const uint64_t first = number_at(command, 0), count = number_at(command, 1);
    Subjects subjects = {0};
    for (uint64_t seed = first; seed - first < count; seed++) {
        Arena scratch = {0};
        const char *text = arena_format(arena, "%s", generate_kernel(&scratch, grammar, command->rule, seed));
        arena_release(&scratch);
        VEC_PUSH(arena, subjects,
                 (Subject){"random.gk", text, .label = arena_format(arena, "seed %" PRIu64, seed)});
    }
    return subjects;
}

static bool try_shortcuts(Command *command) {
    return compare_shortcuts(generate_subjects(command));
}

static bool try_random(Command *command) {
    const Subjects subjects = generate_subjects(command);
    const uint64_t count = subjects.count;
    Tally tally = {0};
    if (!try_all(command, subjects, &tally)) return false;
    const uint64_t fewest = tally.accepted < tally.rejected.kernels ? tally.accepted : tally.rejected.kernels;
    return require(count < FEWEST_FOR_SHARES || (4 * fewest >= count),
                   "a quarter must be accepted, and a quarter rejected");
}

static bool try_optimised(Command *command) {
    const Subjects generated = generate_subjects(command);
    Subjects subjects = {0};
    VEC_EACH (subject, generated) {
        subject->has_reference = strcmp(command->rule, "determinate") == 0;
        if (subject->has_reference)
            VEC_PUSH(&command->arena, subjects,
                     (Subject){subject->path, subject->text, .label = subject->label});
        subject->optimises = true;
        VEC_PUSH(&command->arena, subjects, *subject);
    }
    return try_all(command, subjects, &(Tally){0});
}

static Subjects gather(Command *command, void (*add)(Arena *, const char *, Subjects *)) {
    Subjects subjects = {0};
    for (int i = 0; i < command->count; i++) add(&command->arena, command->words[i], &subjects);
    return subjects;
}

static bool try_kernels(Command *command) {
    return try_all(command, gather(command, add_kernels), &(Tally){0});
}

static bool try_barriers(Command *command) {
    Tally tally = {0};
    return try_all(command, gather(command, add_barrier_deletions), &tally) &&
           require(tally.rejected.misbehaving, "no deletion made the detector see anything");
}

static bool print(Command *command) {
    const Grammar *grammar = grammar_read(&command->arena, command->grammar_folder);
    return fputs(generate_kernel(&command->arena, grammar, command->rule, number_at(command, 0)), stdout) >=
           0;
}

static bool translate(Command *command) {
    Arena *arena = &command->arena;
    if (command->count != 1) give_up("%s", usage);
    Diagnostics diagnostics = {.arena = arena};
    IrProgram *program =
        lower_text(arena, command->words[0], read_text(arena, command->words[0]), &diagnostics);
    if (!program) give_up("%s", render_diagnostics(arena, &diagnostics, false));
    return fputs(translate_unchecked(arena, program), stdout) >= 0;
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        bool (*run)(Command *command);
    } commands[] = {{"random", try_random},   {"optimised", try_optimised}, {"shortcuts", try_shortcuts},
                    {"kernels", try_kernels}, {"barriers", try_barriers},   {"print", print},
                    {"translate", translate}};
    Command command = {.grammar_folder = "tests/judge/grammar", .rule = "kernel"};
    for (int option; (option = getopt(count, words, "c:g:r:ds")) != -1;) {
        switch (option) {
        case 'c': command.campaign.compiler = optarg; break;
        case 'g': command.grammar_folder = optarg; break;
        case 'r': command.rule = optarg; break;
        case 'd': command.campaign.shows_doubtful = true; break;
        case 's': command.campaign.stops_at_failure = true; break;
        default: give_up("%s", usage);
        }
    }
    command.words = words + optind + 1;
    command.count = count - optind - 1;
    for (size_t i = 0; optind < count && i < COUNT_OF(commands); i++) {
        if (strcmp(words[optind], commands[i].name) != 0) continue;
        const bool has_passed = commands[i].run(&command);
        arena_release(&command.arena);
        return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    give_up("%s", usage);
}
