// Parses the command line.
#include "driver/options.h"

#include "base/diagnostic.h"
#include "base/spelling.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char options_help[] = "Usage: gpuc KERNEL.gk -o KERNEL.cu [--header KERNEL.h]\n"
                            "       gpuc --check FILE.gk...\n"
                            "       gpuc [--cpu [--detect-races]] --cflags | --libs\n"
                            "Translates gk kernels to CUDA C, with a checked launcher for each.\n\n"
                            "  -o FILE        write the CUDA C to FILE\n"
                            "  --header FILE  write the launchers' C header to FILE\n"
                            "  --check        only report diagnostics\n"
                            "  --cflags       print the compiler flags for generated code\n"
                            "  --libs         print the linker flags for generated code\n"
                            "  --cpu          with those two: for the emulator, in place of the GPU\n"
                            "  --detect-races with --cpu: let the emulator look for races as it runs\n"
                            "  --remarks      list the run-time checks that remain, and why\n"
                            "  -Wno-NAME      leave out the warnings unused or out-of-bounds\n"
                            "  --color WHEN   colour diagnostics: auto, always or never\n"
                            "  --dump-ir      print each kernel's IR after every pass\n"
                            "  --help         print this\n"
                            "  --version      print the version\n\n"
                            "Exit status: 0; 1 if the source is rejected; 2 for usage or I/O.\n";

enum { OPTION_HEADER = 256, OPTION_COLOUR, OPTION_FLAG };

void complain(const char *format, ...) {
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "gpuc: error: %s\n", arena_vformat(&arena, format, arguments));
    va_end(arguments);
    arena_release(&arena);
}

static bool terminal_wants_colour(void) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(no_colour && *no_colour);
}

static bool set_colour(Options *options, const char *when) {
    options->colour = strcmp(when, "auto") == 0 ? terminal_wants_colour() : strcmp(when, "always") == 0;
    if (options->colour || !strcmp(when, "auto") || !strcmp(when, "never")) return true;
    complain("--color takes auto, always or never, not '%s'", when);
    return false;
}

static bool mute_warning(Options *options, const char *word) {
    static const DiagnosticCode warnings[] = {CODE_UNUSED, CODE_OUT_OF_BOUNDS};
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        if (strncmp(word, "no-", 3) != 0 || strcmp(word + 3, diagnostic_code_name(warnings[i])) != 0)
            continue;
        options->muted |= 1U << warnings[i];
        return true;
    }
    complain("unknown option '-W%s'; there are -Wno-unused and -Wno-out-of-bounds", word);
    return false;
}

static void complain_of_option(const char *word, const struct option *known) {
    Suggestion suggestion = {.wanted = word + strspn(word, "-")};
    for (; known->name; known++) suggestion_offer(&suggestion, known->name);
    if (suggestion.best) {
        complain("unknown option '%s'; did you mean '--%s'?", word, suggestion.best);
    } else {
        complain("unknown option '%s'; see 'gpuc --help'", word);
    }
}

static const char *find_conflict(const Options *options) {
    bool writes = options->output || options->header, has_inputs = options->inputs.count > 0;
    if (options->help || options->version) return NULL;
    if (options->detect_races && !options->cpu)
        return "--detect-races goes with --cpu, and --cflags or --libs";
    if (options->cflags || options->libs)
        return has_inputs || writes || options->check ? "--cflags and --libs take no files" : NULL;
    if (options->cpu)
        return "--cpu goes with --cflags or --libs; one .cu file serves both the GPU and the emulator";
    if (!has_inputs) return "no input file; see 'gpuc --help'";
    if (options->check)
        return writes ? "--check writes no output, so it takes neither -o nor --header" : NULL;
    if (options->inputs.count > 1) return "one file is translated at a time; only --check takes several";
    return writes || options->dump_ir || options->remarks
               ? NULL
               : "no output file; give -o FILE, or --check for diagnostics alone";
}

bool options_parse(Arena *arena, int count, char **words, Options *options) {
    *options = (Options){.colour = terminal_wants_colour()};
    bool *const flags[] = {&options->check,   &options->cflags,       &options->libs,
                           &options->cpu,     &options->dump_ir,      &options->help,
                           &options->version, &options->detect_races, &options->remarks};
    static const struct option known[] = {{"check", no_argument, NULL, OPTION_FLAG},
                                          {"cflags", no_argument, NULL, OPTION_FLAG + 1},
                                          {"libs", no_argument, NULL, OPTION_FLAG + 2},
                                          {"cpu", no_argument, NULL, OPTION_FLAG + 3},
                                          {"dump-ir", no_argument, NULL, OPTION_FLAG + 4},
                                          {"help", no_argument, NULL, OPTION_FLAG + 5},
                                          {"version", no_argument, NULL, OPTION_FLAG + 6},
                                          {"header", required_argument, NULL, OPTION_HEADER},
                                          {"color", required_argument, NULL, OPTION_COLOUR},
                                          {"detect-races", no_argument, NULL, OPTION_FLAG + 7},
                                          {"remarks", no_argument, NULL, OPTION_FLAG + 8},
                                          {NULL, 0, NULL, 0}};
    for (int option; (option = getopt_long(count, words, "-:ho:W:", known, NULL)) != -1;) {
        switch (option) {
        case 1: VEC_PUSH(arena, options->inputs, optarg); break;
        case 'h': options->help = true; break;
        case 'o': options->output = optarg; break;
        case OPTION_HEADER: options->header = optarg; break;
        case OPTION_COLOUR:
            if (!set_colour(options, optarg)) return false;
            break;
        case 'W':
            if (!mute_warning(options, optarg)) return false;
            break;
        case ':': complain("'%s' needs a value", words[optind - 1]); return false;
        case '?':
            complain_of_option(optopt > 0 && optopt < OPTION_HEADER ? arena_format(arena, "-%c", optopt)
                                                                    : words[optind - 1],
                               known);
            return false;
        default: *flags[option - OPTION_FLAG] = true;
        }
    }
    while (optind < count) VEC_PUSH(arena, options->inputs, words[optind++]);
    const char *conflict = find_conflict(options);
    if (conflict) complain("%s", conflict);
    return !conflict;
}
