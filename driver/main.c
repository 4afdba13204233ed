// The gpuc command.
#include "driver/compile.h"
#include "driver/files.h"
#include "driver/options.h"
#include "driver/render.h"
#include "emit/emit.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GPUC_VERSION "0.1.0"

// The passes recurse over trees as deep as LIMIT_NESTING allows, whatever stack the caller's shell has.
enum { STACK_BYTES = 128 << 20 };

typedef struct {
    Arena arena;
    Options options;
    ExitStatus status;
} Command;

// -Wp takes the option past the C compiler's driver, which would link ThreadSanitizer's own library.
static const char detector_cflags[] = " -DGK_DETECT_RACES -g -Wp,-fsanitize=thread",
                  detector_libs[] = " -Wl,-u,gk_detect_plain -lgpuc-detector";

// The runtime lies beside the binary.
static ExitStatus print_flags(Arena *arena, const Options *options) {
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self)) {
        complain("cannot find gpuc's own folder: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    const char *home = dirname(self), *library = options->cpu ? "gpuc-cpu" : "gpuc";
    if (options->libs && access(arena_format(arena, "%s/lib/lib%s.a", home, library), R_OK) != 0) {
        complain("there is no lib%s.a in '%s/lib'; run make again%s", library, home,
                 options->cpu ? "" : " with nvcc on the PATH, or use --cpu");
        return EXIT_TROUBLE;
    }
    if (options->cflags)
        printf("-I%s/include%s%s", home, options->detect_races ? detector_cflags : "",
               options->libs ? " " : "\n");
    if (options->libs)
        printf("-L%s/lib%s -l%s%s\n", home, options->detect_races ? detector_libs : "", library,
               options->cpu ? " -lm -pthread" : "");
    return EXIT_OK;
}

static bool outputs_are_distinct(Arena *arena, const Options *options, const char *input) {
    if (is_same_file(arena, input, options->output) || is_same_file(arena, input, options->header)) {
        complain("'%s' is the input, so it cannot be an output too", input);
        return false;
    }
    if (!is_same_file(arena, options->output, options->header)) return true;
    complain("-o and --header name the same file, '%s'", options->output);
    return false;
}

static ExitStatus translate(Arena *arena, const Options *options, const char *path) {
    const Source *source = outputs_are_distinct(arena, options, path) ? read_source(arena, path) : NULL;
    if (!source) return EXIT_TROUBLE;
    Diagnostics diagnostics = {.arena = arena, .muted = options->muted};
    bool needs_code = options->output || options->dump_ir || options->remarks;
    IrProgram *program =
        compile_check(arena, source, (CheckOptions){.drops_checks = needs_code}, &diagnostics);
    if (program && needs_code) compile_prepare(program, options->dump_ir ? stdout : NULL);
    if (program && options->remarks)
        VEC_EACH (kernel, program->kernels) remark_on_checks(*kernel, &diagnostics);
    diagnostics_sort(&diagnostics);
    fputs(render_diagnostics(arena, &diagnostics, options->colour), stderr);
    if (!program) return EXIT_REJECTED;
    OutputFile outputs[2];
    size_t count = 0;
    if (options->header) outputs[count++] = (OutputFile){options->header, print_header(arena, program)};
    if (options->output) outputs[count++] = (OutputFile){options->output, print_cuda(arena, program)};
    return write_outputs(arena, outputs, count) ? EXIT_OK : EXIT_TROUBLE;
}

static void *run(void *context) {
    Command *command = context;
    const Options *options = &command->options;
    if (options->help || options->version) {
        fputs(options->help ? options_help : "gpuc " GPUC_VERSION "\n", stdout);
    } else if (options->cflags || options->libs) {
        command->status = print_flags(&command->arena, options);
    } else {
        VEC_EACH (input, options->inputs) {
            Arena arena = {0};
            ExitStatus status = translate(&arena, options, *input);
            if (status > command->status) command->status = status;
            arena_release(&arena);
        }
    }
    return NULL;
}

static int run_on_large_stack(Command *command) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&thread, &attributes, run, command);
    pthread_attr_destroy(&attributes);
    return error ? error : pthread_join(thread, NULL);
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); // a write past the limit on file size then fails like any other
    Command command = {0};
    int error = 0;
    if (options_parse(&command.arena, count, words, &command.options)) {
        error = run_on_large_stack(&command);
    } else {
        command.status = EXIT_TROUBLE;
    }
    if (error) complain("cannot start: %s", strerror(error));
    bool is_flushed = fflush(stdout) == 0 && !ferror(stdout);
    if (!is_flushed) complain("cannot write to standard output: %s", strerror(errno));
    arena_release(&command.arena);
    return error || !is_flushed ? EXIT_TROUBLE : (int)command.status;
}
