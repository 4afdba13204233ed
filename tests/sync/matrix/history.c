// A serial history is a trail through all edges of the graph whose nodes are values and whose edges are
// steps. Hierholzer's algorithm finds one if there is one.
#include "history.h"

#include <stdlib.h>

typedef struct {
    const history_step *steps; // sorted by `before`
    int count;
    int *taken; // at the first step from each value, how many from that value are used
} graph;

static int by_value_before(const void *left, const void *right) {
    uint64_t a = ((const history_step *)left)->before;
    uint64_t b = ((const history_step *)right)->before;
    return (a > b) - (a < b);
}

// Uses up a step from the value, if one is left.
static const history_step *take_step(const graph *map, uint64_t value) {
    int low = 0;
    for (int high = map->count; low < high;) {
        int middle = (low + high) / 2;
        if (map->steps[middle].before < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    int next = low + map->taken[low];
    if (next == map->count || map->steps[next].before != value) return NULL;
    map->taken[low]++;
    return &map->steps[next];
}

// Walks until stuck, and then retreats. The steps are given up last first, and must join as they come.
static bool has_trail(const graph *map, history_step *path, uint64_t first, uint64_t last) {
    int placed = 0;
    for (int depth = 0;;) {
        const history_step *step = take_step(map, depth ? path[depth - 1].after : first);
        if (step) {
            path[depth++] = *step;
            continue;
        }
        if (depth == 0) return placed == map->count && last == first;
        if (path[--depth].after != last) return false;
        last = path[depth].before;
        placed++;
    }
}

bool history_is_serial(history_step *steps, int count, uint64_t first, uint64_t last) {
    qsort(steps, (size_t)count, sizeof *steps, by_value_before);
    graph map = {steps, count, calloc((size_t)count + 1, sizeof *map.taken)};
    history_step *path = calloc((size_t)count + 1, sizeof *path);
    if (!map.taken || !path) abort();
    bool found = has_trail(&map, path, first, last);
    free(map.taken);
    free(path);
    return found;
}
