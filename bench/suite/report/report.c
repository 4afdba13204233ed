// The report's order of parts.
#include "report.h"

#include <stdlib.h>
#include <string.h>

const char *set_title(char set) {
    static const char *const titles[] = {"Synchronisation", "Streaming", "The price of safety", "Overheads"};
    return titles[set - 'A'];
}

static void print_setting(const results *all) {
    printf("Measured on: ");
    for (int i = 0; i < all->machine_count; i++) printf("%s%s", i ? "; " : "", all->machines[i]);
    printf(".\n");
    double copy = copy_bytes_a_microsecond(all);
    if (copy > 0)
        printf("A copy within the card moves %.2f TB/s, counting bytes read and written.\n", copy / 1e6);
}

static bool print_failures(const results *all) {
    bool are_right = true;
    EACH_CONTEST(trial, all) {
        for (const entry *result = trial->entries; result < trial->entries + trial->count; result++) {
            if (is_right(result)) continue;
            if (are_right) printf("\n### Failures\n\n");
            printf("- %c %s: %s, %s: %s\n", trial->set, trial->row, trial->shape, result->name,
                   result->outcome);
            are_right = false;
        }
    }
    return are_right;
}

static bool save_chart(const results *all, const char *path) {
    FILE *file = fopen(path, "w");
    if (file) write_chart(all, file);
    bool is_saved = file && fclose(file) == 0;
    if (!is_saved) perror(path);
    return is_saved;
}

// So that one full run of PyTorch can be merged with runs of a few rows.
static void keep_trials_of_gk(results *all) {
    int kept = 0;
    EACH_CONTEST(trial, all) {
        if (trial->set == '-' || gk_entry(trial)) memmove(&all->contests[kept++], trial, sizeof *trial);
    }
    all->count = kept;
}

static int publish(results *all, const char *chart_path) {
    keep_trials_of_gk(all);
    print_setting(all);
    print_tables(all);
    bool are_met = print_targets(all), are_right = print_failures(all);
    return !save_chart(all, chart_path) ? 2 : !(are_met && are_right);
}

int report(const char *chart_path, char *const *paths, int count) {
    results *all = calloc(1, sizeof *all);
    bool is_read = all;
    for (int i = 0; i < count && is_read; i++) is_read = read_results(all, paths[i]);
    int status = is_read ? publish(all, chart_path) : 2;
    free(all);
    return status;
}
