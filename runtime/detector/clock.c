/* Sparse vector clocks. */
#include "detector.h"

#include <stdlib.h>

static int compare_threads(const void *first, const void *second) {
    const gk_stamp *a = first, *b = second;
    if (a->block != b->block) return a->block < b->block ? -1 : 1;
    return a->rank - b->rank;
}

void gk_clock_join(gk_clock *clock, const gk_clock *other) {
    if (other->count == 0) return;
    gk_clock joined = {gk_detector_resize(NULL, clock->count + other->count, sizeof(gk_stamp)), 0};
    for (size_t ours = 0, theirs = 0; ours < clock->count || theirs < other->count;) {
        const int side = ours == clock->count ? 1
                         : theirs == other->count
                             ? -1
                             : compare_threads(&clock->stamps[ours], &other->stamps[theirs]);
        const bool is_ours = side < 0 || (side == 0 && clock->stamps[ours].time > other->stamps[theirs].time);
        joined.stamps[joined.count++] = is_ours ? clock->stamps[ours] : other->stamps[theirs];
        ours += side <= 0;
        theirs += side >= 0;
    }
    free(clock->stamps);
    *clock = joined;
}

uint64_t gk_clock_read(const gk_clock *clock, int64_t block, uint16_t rank) {
    const gk_stamp wanted = {.block = block, .rank = rank};
    const gk_stamp *found = bsearch(&wanted, clock->stamps, clock->count, sizeof wanted, compare_threads);
    return found ? found->time : 0;
}

void gk_clock_clear(gk_clock *clock) {
    if (clock->count == 0) return;
    free(clock->stamps);
    *clock = (gk_clock){0};
}
