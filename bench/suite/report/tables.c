// A Markdown table for each set.
#include "report.h"

enum { MAX_SHAPES = 4 };

// The columns after the speed-up at the large size.
typedef struct {
    char set;
    bool has_bandwidth;
    const char *shapes[MAX_SHAPES + 1];
} table;

static const table tables[] = {
    {'A', false, {"small", "odd", "unaligned"}},
    {'B', true, {"small", "odd", "unaligned"}},
    {'C', false, {"small", "odd", "unaligned", "tiny"}},
    {'D', false, {NULL}},
};

static void print_time(const entry *result) {
    if (!is_right(result)) {
        printf("%s", result ? result->outcome : "–");
    } else if (result->microseconds >= 1e5) {
        printf("%.2f s", result->microseconds / 1e6);
    } else {
        printf("%.*f",
               result->microseconds < 10    ? 2
               : result->microseconds < 100 ? 1
                                            : 0,
               result->microseconds);
    }
}

static void print_ratio(const contest *trial, const char *emphasis) {
    double ratio = trial ? speed_up(trial, false) : 0;
    if (ratio > 0) {
        printf(" %s%.2f%s |", emphasis, ratio, emphasis);
    } else {
        printf(" – |");
    }
}

static void print_peers(const contest *trial) {
    const char *separator = "";
    for (const entry *result = trial->entries; result < trial->entries + trial->count; result++) {
        if (result == gk_entry(trial)) continue;
        printf("%s%s ", separator, result->name);
        print_time(result);
        separator = "; ";
    }
}

static void print_head(const table *form) {
    printf("\n### %c. %s\n\n| Row | Size | gk, µs | Peers, µs | Speed-up |", form->set, set_title(form->set));
    if (form->has_bandwidth) printf(" Of copy |");
    for (const char *const *shape = form->shapes; *shape; shape++) printf(" At %s |", *shape);
    printf("\n|---|---|--:|---|--:|%s", form->has_bandwidth ? "--:|" : "");
    for (const char *const *shape = form->shapes; *shape; shape++) printf("--:|");
    printf("\n");
}

static void print_row(const results *all, const table *form, const contest *trial) {
    printf("| %s | %s | ", trial->row, trial->size);
    print_time(gk_entry(trial));
    printf(" | ");
    print_peers(trial);
    printf(" |");
    print_ratio(trial, "**");
    double share = share_of_copy(all, trial);
    if (form->has_bandwidth) printf(share > 0 ? " %.0f%% |" : " – |", 100 * share);
    for (const char *const *shape = form->shapes; *shape; shape++)
        print_ratio(find_contest(all, trial->set, trial->row, *shape), "");
    printf("\n");
}

void print_tables(const results *all) {
    for (const table *form = tables; form < tables + sizeof tables / sizeof *tables; form++) {
        bool has_head = false;
        EACH_CONTEST(trial, all) {
            if (trial->set != form->set || !is_headline(trial)) continue;
            if (!has_head) print_head(form);
            has_head = true;
            print_row(all, form, trial);
        }
        double libraries = mean_speed_up(all, form->set, true);
        if (libraries > 0 && form->set != 'D') {
            printf("\nGeometric mean: %.2f against the fastest peer, and %.2f against the fastest library.\n",
                   mean_speed_up(all, form->set, false), libraries);
        }
    }
}
