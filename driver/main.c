// The gpuc command.
#include "driver/explain.h"
#include "driver/layout.h"
#include "driver/translate.h"
#include "driver/version.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

// The passes recurse over trees as deep as LIMIT_NESTING allows, whatever stack the caller's shell has.
enum { STACK_BYTES = 128 << 20 };

typedef struct {
    Arena arena;
    Options options;
    sigset_t blocked; // the signals that were blocked at the start
    ExitStatus status;
} Command;

static ExitStatus translate_each(Arena *command_arena, const Options *options) {
    Report *report = report_open(command_arena, options);
    ExitStatus worst = EXIT_OK;
    VEC_EACH (input, options->inputs) {
        Arena arena = {0};
        ExitStatus status = translate(&arena, options, *input, report);
        if (status > worst) worst = status;
        arena_release(&arena);
    }
    report_close(report, worst != EXIT_TROUBLE);
    return worst;
}

static ExitStatus obey(Arena *arena, const Options *options) {
    if (options->help || options->version) {
        fputs(options->help ? options_help(arena) : "gpuc " GPUC_VERSION "\n", stdout);
        return EXIT_OK;
    }
    if (options->inputs.count) return translate_each(arena, options);
    bool is_answered =
        options->explain ? print_explanation(arena, options->explain) : print_layout(arena, options);
    return is_answered ? EXIT_OK : EXIT_TROUBLE;
}

static void *run(void *context) {
    Command *command = context;
    pthread_sigmask(SIG_SETMASK, &command->blocked, NULL);
    command->status = obey(&command->arena, &command->options);
    return NULL;
}

// Signals go to the new thread alone, so that it can put them off while it replaces files.
static int run_on_large_stack(Command *command) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &command->blocked);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&thread, &attributes, run, command);
    if (!error) error = pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &command->blocked, NULL);
    return error;
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); // a write past the limit on file size then fails like any other
    Command command = {.status = EXIT_TROUBLE};
    int error =
        options_parse(&command.arena, count, words, &command.options) ? run_on_large_stack(&command) : 0;
    if (error) complain("cannot start: %s", strerror(error));
    bool is_flushed = fflush(stdout) == 0 && !ferror(stdout);
    if (!is_flushed) complain("cannot write to standard output: %s", strerror(errno));
    arena_release(&command.arena);
    return is_flushed ? (int)command.status : EXIT_TROUBLE;
}
