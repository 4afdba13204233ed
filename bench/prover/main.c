// Times whole runs of gpuc: on the files given, and on kernels of more and more phases. Fails past the
// limits.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for wait4.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUNS = 11,
    MOST_FILES = 256,
    FEWEST_PHASES = 10,
    MOST_PHASES = 1000,
    PHASE_FACTOR = 10,
    PATH_BYTES = 4096
};

static const double median_limit_ms = 50, slowest_limit_ms = 500, memory_limit_mb = 150, growth_limit = 15;

typedef struct {
    const char *gpuc;
    char phases[PATH_BYTES], output[PATH_BYTES];
} Bench;

typedef struct {
    double milliseconds, megabytes;
} Cost;

static _Noreturn void give_up(const char *problem, const char *path) {
    fprintf(stderr, "%s %s\n", problem, path);
    exit(EXIT_FAILURE);
}

static double in_milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

// The time is the processor's, in gpuc and in the system for it, so other work on the machine matters little.
static Cost translate(const Bench *bench, const char *path) {
    const pid_t child = fork();
    if (child == 0) {
        execl(bench->gpuc, bench->gpuc, path, "-o", bench->output, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        give_up("gpuc did not translate", path);
    return (Cost){in_milliseconds(usage.ru_utime) + in_milliseconds(usage.ru_stime),
                  (double)usage.ru_maxrss * 1024 / 1e6};
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Sorts the numbers.
static double median_of(double *numbers, int count) {
    qsort(numbers, (size_t)count, sizeof *numbers, compare_numbers);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

// The median time and the peak memory of several runs.
static Cost measure(const Bench *bench, const char *path, const char *name) {
    double times[RUNS], peak = 0;
    for (int run = 0; run < RUNS; run++) {
        const Cost cost = translate(bench, path);
        times[run] = cost.milliseconds;
        if (cost.megabytes > peak) peak = cost.megabytes;
    }
    const Cost cost = {median_of(times, RUNS), peak};
    printf("| %s | %.1f | %.0f |\n", name, cost.milliseconds, cost.megabytes);
    fflush(stdout);
    return cost;
}

static bool is_within(const char *what, double figure, double limit) {
    printf("%s: %.1f, %s the limit of %.0f\n", what, figure, figure <= limit ? "within" : "PAST", limit);
    return figure <= limit;
}

static bool measure_files(const Bench *bench, char **paths, int count) {
    double times[MOST_FILES], peak = 0;
    puts("| File | ms | MB |\n|---|--:|--:|");
    for (int i = 0; i < count; i++) {
        const Cost cost = measure(bench, paths[i], paths[i]);
        times[i] = cost.milliseconds;
        if (cost.megabytes > peak) peak = cost.megabytes;
    }
    bool holds = is_within("\nmedian ms", median_of(times, count), median_limit_ms);
    holds &= is_within("slowest ms", times[count - 1], slowest_limit_ms);
    return is_within("peak MB", peak, memory_limit_mb) && holds;
}

// All phases use the same arrays, and no two have the same indices, so none is proved by another's proof.
static void print_phase(FILE *file, int phase) {
    const int own = phase + 1;
    switch (phase % 4) {
    case 0: fprintf(file, "    s[(t + %d) %% 1024] = total;\n", own); break;
    case 1: fprintf(file, "    total += s[t ^ %d];\n", own); break;
    case 2: fprintf(file, "    if t < %d { s[t] += s[1023 - t]; }\n", own / 2); break;
    default:
        fprintf(file, "    for i in t..n step 1024 { out[block_id.x, i] += s[(i + %d) %% 1024]; }\n", own);
        break;
    }
    fputs("    sync_threads();\n", file);
}

static void write_phases(const char *path, int count) {
    FILE *file = fopen(path, "w");
    if (!file) give_up("cannot write", path);
    fputs("kernel phases(out: mut [rows, n]f32) block(1024) grid(rows) {\n    shared s: [1024]f32;\n"
          "    let t = thread_id.x;\n    var total: f32 = 0;\n    s[t] = 1;\n    sync_threads();\n",
          file);
    for (int phase = 0; phase < count; phase++) print_phase(file, phase);
    fputs("}\n", file);
    if (fclose(file) != 0) give_up("cannot write", path);
}

static bool measure_growth(const Bench *bench) {
    double previous = 0, growth = 0;
    puts("\n| Phases | ms | MB |\n|---|--:|--:|");
    for (int count = FEWEST_PHASES; count <= MOST_PHASES; count *= PHASE_FACTOR) {
        char name[16];
        snprintf(name, sizeof name, "%d", count);
        write_phases(bench->phases, count);
        const double time = measure(bench, bench->phases, name).milliseconds;
        if (previous > 0 && time / previous > growth) growth = time / previous;
        previous = time;
    }
    return is_within("\ngreatest growth for ten times the phases", growth, growth_limit);
}

int main(int count, char **words) {
    if (count < 4 || count > MOST_FILES) give_up("usage:", "bench GPUC SCRATCH-FOLDER FILE.gk...");
    Bench bench = {.gpuc = words[1]};
    snprintf(bench.phases, sizeof bench.phases, "%s/phases.gk", words[2]);
    snprintf(bench.output, sizeof bench.output, "%s/output.cu", words[2]);
    const bool holds = measure_files(&bench, words + 3, count - 3);
    return measure_growth(&bench) && holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
