// Parses the command line. One table gives the parser and `--help`, from which the man page and the shell's
// completion take their options.
#include "driver/options.h"

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "base/text.h"
#include "driver/files.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_ERROR_LIMIT = 100, FIRST_LONG_OPTION = 256 };

typedef enum {
    OPTION_HEADING,
    OPTION_FORM, // another form of the option above, for the help
    OPTION_FLAG,
    OPTION_WORD,
    OPTION_LIST,
    OPTION_WARNING,
    OPTION_LEVEL,
    OPTION_COLOUR,
    OPTION_FORMAT,
    OPTION_LIMIT,
} OptionKind;

typedef struct {
    const char *spelling, *value, *help;
    OptionKind kind;
    size_t field; // an offset in Options
} Option;

#define HEADING(text)                                                                                        \
    { .help = (text), .kind = OPTION_HEADING }
#define INTO(kind, field) OPTION_##kind, offsetof(Options, field)

static const Option table[] = {
    HEADING("Translating"),
    {"-o", "FILE", "write the CUDA C to FILE", INTO(WORD, output)},
    {"--header", "FILE", "write the launchers' C header to FILE", INTO(WORD, header)},
    {"--python", "FILE", "write a Python module that calls the launchers", INTO(WORD, python)},
    {"--standalone", NULL, "put the runtime into the outputs, for plain nvcc", INTO(FLAG, standalone)},
    {"--check", NULL, "only report diagnostics, for any number of files", INTO(FLAG, check)},
    {"-I", "FOLDER", "look for imports in FOLDER too", INTO(LIST, folders)},
    {"-D", "NAME=VALUE", "replace the value of a top-level const", INTO(LIST, definitions)},
    {"-O0", NULL, "turn the optimiser off; any other level is the default", INTO(LEVEL, optimises)},
    {"--dump-ir", NULL, "print each kernel's IR after every pass", INTO(FLAG, dump_ir)},
    HEADING("Dependencies"),
    {"-MD", NULL, "also write a Make rule that lists the files read", INTO(FLAG, writes_depfile)},
    {"-MF", "FILE", "write it to FILE, not to the output's name with .d", INTO(WORD, depfile)},
    {"-MT", "TARGET", "name its target, in place of the outputs", INTO(LIST, verbatim_targets)},
    {"-MQ", "TARGET", "the same, quoting what is special to Make", INTO(LIST, quoted_targets)},
    {"-MP", NULL, "add an empty rule for each import", INTO(FLAG, has_phony_targets)},
    HEADING("Diagnostics"),
    {"-Werror", NULL, "make warnings errors", INTO(WARNING, promoted)},
    {"-Werror=NAME", NULL, "make one warning an error", OPTION_FORM, 0},
    {"-Wno-error=NAME", NULL, "keep one a warning", OPTION_FORM, 0},
    {"-Wno-NAME", NULL, "leave one out: unused or out-of-bounds", OPTION_FORM, 0},
    {"--remarks", NULL, "list what was optimised, and the checks that remain", INTO(FLAG, remarks)},
    {"--error-limit", "N", "show at most N for each file: 100, or 0 for all", INTO(LIMIT, error_limit)},
    {"--diagnostics-format", "FORMAT", "text, json, sarif or github", INTO(FORMAT, format)},
    {"--color", "WHEN", "auto, always or never", INTO(COLOUR, colour)},
    {"--explain", "CODE", "print a rule, with a wrong and a right program", INTO(WORD, explain)},
    HEADING("Building"),
    {"--cflags", NULL, "print the compiler flags for generated code", INTO(FLAG, cflags)},
    {"--libs", NULL, "print the linker flags for generated code", INTO(FLAG, libs)},
    {"--cpu", NULL, "with those two: for the emulator, not the GPU", INTO(FLAG, cpu)},
    {"--detect-races", NULL, "with --cpu: look for races as kernels run", INTO(FLAG, detect_races)},
    {"--makefile", NULL, "print the path of gpuc.mk", INTO(FLAG, makefile)},
    HEADING("Other"),
    {"--help", NULL, "print a summary of the options", INTO(FLAG, help)},
    {"--version", NULL, "print the version", INTO(FLAG, version)},
};

const char *options_help(Arena *arena) {
    Text help = {.arena = arena};
    text_add(&help, "Usage: gpuc KERNEL.gk -o KERNEL.cu [--header KERNEL.h] [OPTION]...\n"
                    "       gpuc --check [OPTION]... FILE.gk...\n"
                    "       gpuc [--cpu [--detect-races]] --cflags | --libs\n"
                    "Translates gk kernels to CUDA C, with a checked launcher for each.\n"
                    "The file - is standard input or output.\n");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (option->kind == OPTION_HEADING) {
            text_format(&help, "\n%s:\n", option->help);
        } else {
            const char *usage =
                arena_format(arena, "%s %s", option->spelling, option->value ? option->value : "");
            text_format(&help, "  %-23s  %s\n", usage, option->help);
        }
    }
    text_add(&help, "\nExit status: 0; 1 if the source is rejected; 2 for usage or I/O.\n");
    return text_string(&help);
}

bool complain(const char *format, ...) {
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "gpuc: error: %s\n", arena_vformat(&arena, format, arguments));
    va_end(arguments);
    arena_release(&arena);
    return false;
}

static bool refuse_unknown(const char *word, const Suggestion *suggestion, const char *prefix) {
    if (!suggestion->best) return complain("unknown option '%s'; see 'gpuc --help'", word);
    return complain("unknown option '%s'; did you mean '%s%s'?", word, prefix, suggestion->best);
}

static bool refuse_option(Arena *arena, const char *word) {
    const char *name = arena_string(arena, word, strcspn(word, "="));
    Suggestion suggestion = {.wanted = name};
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (option->kind <= OPTION_FORM) continue;
        if (strcmp(option->spelling, name) == 0) return complain("'%s' takes no value", name);
        suggestion_offer(&suggestion, option->spelling);
    }
    if (strlen(name) <= 2) suggestion.best = NULL;
    return refuse_unknown(word, &suggestion, "");
}

static bool set_warnings(Arena *arena, Options *options, const char *word) {
    static const DiagnosticCode warnings[] = {CODE_UNUSED, CODE_OUT_OF_BOUNDS};
    static const struct {
        const char *prefix;
        bool promotes, is_on;
    } forms[] = {
        {"no-", false, true}, {"", false, false}, {"error=", true, true}, {"no-error=", true, false}};
    if (strcmp(word, "error") == 0 || strcmp(word, "no-error") == 0) {
        options->promoted = *word == 'e' ? UINT32_MAX : 0;
        return true;
    }
    Suggestion suggestion = {.wanted = word};
    suggestion_offer(&suggestion, "error");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        for (size_t j = 0; j < COUNT_OF(warnings); j++) {
            const char *known =
                arena_format(arena, "%s%s", forms[i].prefix, diagnostic_code_name(warnings[j]));
            suggestion_offer(&suggestion, known);
            if (strcmp(word, known) != 0) continue;
            uint32_t *set = forms[i].promotes ? &options->promoted : &options->muted, bit = 1U << warnings[j];
            *set = forms[i].is_on ? *set | bit : *set & ~bit;
            return true;
        }
    }
    return refuse_unknown(arena_format(arena, "-W%s", word), &suggestion, "-W");
}

// Returns the word's place among the choices, or -1.
static int choose(const Option *option, const char *word, const char *const *choices, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, choices[i]) == 0) return i;
    complain("%s takes %s, not '%s'", option->spelling, option->help, word);
    return -1;
}

static bool terminal_wants_colour(void) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(no_colour && *no_colour);
}

static bool set_colour(Options *options, const Option *option, const char *word) {
    int choice = choose(option, word, (const char *[]){"auto", "always", "never"}, 3);
    options->colour = choice == 0 ? terminal_wants_colour() : choice == 1;
    return choice >= 0;
}

static bool set_format(Options *options, const Option *option, const char *word) {
    int choice = choose(option, word, (const char *[]){"text", "json", "sarif", "github"}, 4);
    if (choice >= 0) options->format = (DiagnosticsFormat)choice;
    return choice >= 0;
}

static bool set_limit(Options *options, const Option *option, const char *word) {
    unsigned long long limit = strtoull(word, NULL, 10);
    options->error_limit = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
    return !word[strspn(word, "0123456789")] ||
           complain("%s takes a number, not '%s'", option->spelling, word);
}

static bool set_level(Options *options, const char *word) {
    options->optimises = *word != '0';
    return (strlen(word) <= 1 && !word[strspn(word, "0123")]) ||
           complain("-O takes 0, 1, 2 or 3, not '%s'", word);
}

static bool apply(Arena *arena, Options *options, const Option *option, const char *value) {
    void *field = (char *)options + option->field;
    if (option->value && !*value) return complain("'%s' needs a value", option->spelling);
    switch (option->kind) {
    case OPTION_FLAG: *(bool *)field = true; return true;
    case OPTION_WORD: *(const char **)field = value; return true;
    case OPTION_LIST: VEC_PUSH(arena, *(Strings *)field, value); return true;
    case OPTION_WARNING: return set_warnings(arena, options, value);
    case OPTION_LEVEL: return set_level(options, value);
    case OPTION_COLOUR: return set_colour(options, option, value);
    case OPTION_FORMAT: return set_format(options, option, value);
    case OPTION_LIMIT: return set_limit(options, option, value);
    case OPTION_HEADING:
    case OPTION_FORM: break;
    }
    UNREACHABLE();
}

static bool is_long(const Option *option) {
    return option->kind > OPTION_FORM && option->spelling[1] == '-';
}

// To getopt, -MF and -Werror are the letters M and W with a value. `rest` becomes what follows the option.
static const Option *find_short(int letter, const char **rest) {
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (option->kind <= OPTION_FORM || option->spelling[1] != letter) continue;
        bool is_family = option->kind == OPTION_WARNING || option->kind == OPTION_LEVEL;
        bool takes_rest = option->value || is_family;
        const char *tail = is_family ? "" : option->spelling + 2;
        if (strncmp(*rest, tail, strlen(tail) + !takes_rest) != 0) continue;
        *rest += strlen(tail);
        return option;
    }
    return NULL;
}

static bool read_words(Arena *arena, int count, char **words, Options *options) {
    struct option long_options[COUNT_OF(table)] = {{0}}, *next = long_options;
    Text letters = {.arena = arena};
    text_add(&letters, "-:h");
    for (int i = 0; i < (int)COUNT_OF(table); i++) {
        if (is_long(&table[i])) {
            *next++ = (struct option){table[i].spelling + 2, table[i].value ? required_argument : no_argument,
                                      NULL, FIRST_LONG_OPTION + i};
        } else if (table[i].kind > OPTION_FORM) {
            text_format(&letters, "%c::", table[i].spelling[1]);
        }
    }
    for (int at = optind, code; (code = getopt_long(count, words, letters.bytes, long_options, NULL)) != -1;
         at = optind) {
        const char *value = optarg ? optarg : "";
        if (code == 1) {
            VEC_PUSH(arena, options->inputs, value);
        } else if (code == 'h') {
            options->help = true;
        } else if (code == ':') {
            return complain("'%s' needs a value", words[at]);
        } else {
            const Option *option =
                code >= FIRST_LONG_OPTION ? &table[code - FIRST_LONG_OPTION] : find_short(code, &value);
            if (!option) return refuse_option(arena, words[at]);
            if (option->value && !is_long(option) && !*value && optind < count) value = words[optind++];
            if (!apply(arena, options, option, value)) return false;
        }
    }
    while (optind < count) VEC_PUSH(arena, options->inputs, words[optind++]);
    return true;
}

static const char *find_depfile_conflict(const Options *options) {
    bool names_target = options->verbatim_targets.count || options->quoted_targets.count;
    const char *output = options->output ? options->output : options->header;
    if (!options->writes_depfile)
        return options->depfile || names_target || options->has_phony_targets
                   ? "-MF, -MT, -MQ and -MP go with -MD"
                   : NULL;
    if (options->inputs.count > 1) return "-MD takes one input file";
    if (output && !is_standard_stream(output)) return NULL;
    return options->depfile && names_target ? NULL
                                            : "with no output file to name them after, -MD needs -MF and -MT";
}

static const char *find_conflict(const Options *options) {
    bool writes = options->output || options->header || options->python,
         has_inputs = options->inputs.count > 0;
    if (options->help || options->version) return NULL;
    if (options->detect_races && !options->cpu)
        return "--detect-races goes with --cpu, and --cflags or --libs";
    if (options->cpu && !options->cflags && !options->libs)
        return "--cpu goes with --cflags or --libs; one .cu file serves both the GPU and the emulator";
    if (options->cflags || options->libs || options->makefile || options->explain)
        return has_inputs || writes || options->check
                   ? "--cflags, --libs, --makefile and --explain take no files"
                   : NULL;
    if (!has_inputs) return "no input file; see 'gpuc --help'";
    if (options->check && (writes || options->standalone))
        return "--check writes no output, so it takes none of -o, --header, --python and --standalone";
    if (!options->check && options->inputs.count > 1)
        return "one file is translated at a time; only --check takes several";
    if (options->python && !options->output)
        return "--python goes with -o, whose file gets the functions that the module calls";
    if (!writes && !options->check && !options->dump_ir && !options->remarks)
        return "no output file; give -o FILE, or --check for diagnostics alone";
    VEC_EACH (definition, options->definitions)
        if (!strchr(*definition, '=')) return "-D takes NAME=VALUE";
    int printers = options->dump_ir + (options->format != FORMAT_TEXT) + is_standard_stream(options->output) +
                   is_standard_stream(options->header) + is_standard_stream(options->python) +
                   is_standard_stream(options->depfile);
    if (printers > 1)
        return "only one of the file -, --dump-ir and --diagnostics-format can have standard output";
    return find_depfile_conflict(options);
}

bool options_parse(Arena *arena, int count, char **words, Options *options) {
    *options =
        (Options){.optimises = true, .colour = terminal_wants_colour(), .error_limit = DEFAULT_ERROR_LIMIT};
    if (!read_words(arena, count, words, options)) return false;
    const char *conflict = find_conflict(options);
    return !conflict || complain("%s", conflict);
}
