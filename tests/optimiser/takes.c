// Takes by a whole block hand out distinct numbers, with no gaps, to exactly the indices that take.
#include "skewed.h"
#include "takes.gk.h"

typedef gk_status launcher(gk_stream, const uint8_t *x, int32_t *singles, int32_t *pairs, uint64_t *single,
                           uint64_t *paired, int64_t n, int64_t room);

enum { START = 5 }; // what the counters hold beforehand

// Each index whose kind is among the bits of `kinds` is listed once, in `each` places together.
static bool is_listed(const uint8_t *x, int64_t n, unsigned kinds, int each, const int32_t *list,
                      int64_t end) {
    bool *is_seen = HOST_ARRAY(n, bool);
    int64_t wanted = START;
    for (int64_t i = 0; i < n; i++) wanted += kinds >> (x[i] & 3) & 1 ? each : 0;
    if (end != wanted) return false;
    for (int64_t at = START; at < end; at += each) {
        const int32_t i = list[at];
        if (i < 0 || i >= n || is_seen[i] || !(kinds >> (x[i] & 3) & 1) || list[at + each - 1] != i)
            return false;
        is_seen[i] = true;
    }
    return true;
}

// Only the bits of `mask` are random, so that all indices may be of one kind.
static void check(const char *name, launcher *launch, int64_t n, uint8_t mask, uint8_t fixed) {
    const int64_t room = START + 2 * n;
    uint8_t *x = random_bytes(n);
    for (int64_t i = 0; i < n; i++) x[i] = (x[i] & mask) | fixed;
    int32_t *singles = DEVICE_ARRAY(room, int32_t), *pairs = DEVICE_ARRAY(room, int32_t);
    uint64_t *counters = device_copy((const uint64_t[]){START, START}, 2 * sizeof *counters);
    expect_ran(launch(NULL, SKEWED(x, n), singles, pairs, counters, counters + 1, n, room), "%s", name);
    const uint64_t *totals = TO_HOST(counters, 2);
    expect(is_listed(x, n, 1, 1, TO_HOST(singles, room), (int64_t)totals[0]), "%s: singles of %d", name,
           (int)n);
    expect(is_listed(x, n, 6, 2, TO_HOST(pairs, room), (int64_t)totals[1]), "%s: pairs of %d", name, (int)n);
    release_buffers();
}

static void check_kernel(const char *name, launcher *launch) {
    const int64_t lengths[] = {0, 1, 17, 1024, 4099, test_size(20011, 5000011)};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) check(name, launch, lengths[i], UINT8_MAX, 0);
    for (uint8_t kind = 0; kind < 4; kind++) check(name, launch, 2051, 0, kind);
}

int main(void) {
    check_kernel("nested", nested_launch);
    check_kernel("skipping", skipping_launch);
    check_kernel("two_loops", two_loops_launch);
    check_kernel("after_waiting", after_waiting_launch);
    return test_finish();
}
