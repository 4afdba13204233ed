// The measurements, gathered by trial.
//
// A results file has a record on each line, with tabs between its fields: set, row, shape, size, bytes moved,
// contender, microseconds, `right`, `wrong` or `failed`, and machine. A later record replaces an earlier one
// of the same trial and contender. The set `-` holds the copy that bandwidths are compared with.
#ifndef BENCH_SUITE_REPORT_RESULTS_H
#define BENCH_SUITE_REPORT_RESULTS_H

#include <stdbool.h>

enum { FIELD_BYTES = 128, MAX_ENTRIES = 16, MAX_CONTESTS = 1024, MAX_MACHINES = 16 };

typedef char field[FIELD_BYTES];

typedef struct {
    field name, outcome;
    double microseconds;
} entry;

typedef struct {
    char set;
    field row, shape, size, machine;
    double bytes;
    entry entries[MAX_ENTRIES]; // the fastest first
    int count;
} contest;

typedef struct {
    contest contests[MAX_CONTESTS];
    int count;
    field machines[MAX_MACHINES];
    int machine_count;
} results;

// Adds a file's records, or says what is wrong with it and returns false.
bool read_results(results *all, const char *path);

// These give NULL if there is none.
const contest *find_contest(const results *all, char set, const char *row, const char *shape);
const entry *gk_entry(const contest *trial);
// Among those whose answer was right. Peers named "CUDA..." are hand-written, and the rest are libraries.
const entry *fastest_peer(const contest *trial, bool libraries_only);

bool is_right(const entry *result);
// Whether the trial is its row's main one: the large size, or an overhead.
bool is_headline(const contest *trial);

// These give 0 if something was not measured or gk's answer was wrong.
double speed_up(const contest *trial, bool libraries_only);
double copy_bytes_a_microsecond(const results *all);
double share_of_copy(const results *all, const contest *trial);

#endif
