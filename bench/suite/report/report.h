// Turns results files into Markdown and a chart.
#ifndef BENCH_SUITE_REPORT_REPORT_H
#define BENCH_SUITE_REPORT_REPORT_H

#include "results.h"

#include <stdio.h>

#define EACH_CONTEST(trial, all)                                                                             \
    for (const contest *(trial) = (all)->contests; (trial) < (all)->contests + (all)->count; (trial)++)

// Prints the Markdown and writes the chart. The exit status is 0 if every result is right and every target
// that was measured is met, 1 if not, and 2 if a file could not be read or written.
int report(const char *chart_path, char *const *paths, int count);

const char *set_title(char set);
// Of the set's large trials that have a ratio; 0 if none has.
double mean_speed_up(const results *all, char set, bool libraries_only);

void print_tables(const results *all);
// Returns whether all are met.
bool print_targets(const results *all);
void write_chart(const results *all, FILE *file);

#endif
