// Reads results files, and derives ratios from them.
#include "results.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const contest *find_contest(const results *all, char set, const char *row, const char *shape) {
    for (const contest *trial = all->contests; trial < all->contests + all->count; trial++)
        if (trial->set == set && strcmp(trial->row, row) == 0 && strcmp(trial->shape, shape) == 0)
            return trial;
    return NULL;
}

static int by_time(const void *left, const void *right) {
    double a = ((const entry *)left)->microseconds, b = ((const entry *)right)->microseconds;
    return (a > b) - (a < b);
}

static bool add_entry(contest *trial, const entry *result) {
    int i = 0;
    while (i < trial->count && strcmp(trial->entries[i].name, result->name) != 0) i++;
    if (i == MAX_ENTRIES) return false;
    trial->count += i == trial->count;
    trial->entries[i] = *result;
    qsort(trial->entries, (size_t)trial->count, sizeof *result, by_time);
    return true;
}

static bool add_machine(results *all, const field machine) {
    for (int i = 0; i < all->machine_count; i++)
        if (strcmp(all->machines[i], machine) == 0) return true;
    if (all->machine_count == MAX_MACHINES) return false;
    memcpy(all->machines[all->machine_count++], machine, sizeof(field));
    return true;
}

static bool add_record(results *all, const char *line) {
#define TEXT "%127[^\t\n]\t"
    contest read = {0};
    entry result;
    if (sscanf(line, "%c\t" TEXT TEXT TEXT "%lf\t" TEXT "%lf\t" TEXT TEXT, &read.set, read.row, read.shape,
               read.size, &read.bytes, result.name, &result.microseconds, result.outcome, read.machine) != 9)
        return false;
    if (is_right(&result) && !(result.microseconds > 0)) return false;
    const contest *known = find_contest(all, read.set, read.row, read.shape);
    if (!known && all->count == MAX_CONTESTS) return false;
    contest *trial = &all->contests[known ? known - all->contests : all->count++];
    if (!known) *trial = read;
    // Times for another size are from another version of the benchmark.
    return strcmp(trial->size, read.size) == 0 && add_entry(trial, &result) && add_machine(all, read.machine);
}

bool read_results(results *all, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return false;
    }
    char line[10 * FIELD_BYTES];
    bool is_sound = true;
    for (int number = 1; is_sound && fgets(line, sizeof line, file); number++) {
        is_sound = add_record(all, line);
        if (!is_sound)
            fprintf(stderr, "%s:%d: this record is malformed or does not fit the others\n", path, number);
    }
    fclose(file);
    return is_sound;
}

bool is_right(const entry *result) {
    return result && strcmp(result->outcome, "right") == 0;
}

bool is_headline(const contest *trial) {
    return trial->set == 'D' || strcmp(trial->shape, "large") == 0;
}

const entry *gk_entry(const contest *trial) {
    for (const entry *result = trial->entries; result < trial->entries + trial->count; result++)
        if (strcmp(result->name, "gk") == 0) return result;
    return NULL;
}

const entry *fastest_peer(const contest *trial, bool libraries_only) {
    for (const entry *result = trial->entries; result < trial->entries + trial->count; result++) {
        if (libraries_only && strncmp(result->name, "CUDA", strlen("CUDA")) == 0) continue;
        if (result != gk_entry(trial) && is_right(result)) return result;
    }
    return NULL;
}

double speed_up(const contest *trial, bool libraries_only) {
    const entry *ours = gk_entry(trial), *peer = fastest_peer(trial, libraries_only);
    return is_right(ours) && peer ? peer->microseconds / ours->microseconds : 0;
}

double copy_bytes_a_microsecond(const results *all) {
    const contest *copy = find_contest(all, '-', "copy", "large");
    return copy && is_right(copy->entries) ? copy->bytes / copy->entries->microseconds : 0;
}

double share_of_copy(const results *all, const contest *trial) {
    const entry *ours = gk_entry(trial);
    double copy = copy_bytes_a_microsecond(all);
    return is_right(ours) && copy > 0 ? trial->bytes / ours->microseconds / copy : 0;
}
