// Tests that the takes from a counter are disjoint, leave no gaps and add up to its total.
#include "counters.gk.h"
#include "matrix/history.h"
#include "testing.h"

enum { BUCKETS = COUNTERS_BUCKETS, THREADS = COUNTERS_THREADS };

typedef struct {
    const int64_t *amounts, *starts;
    int count;
} takes;

// A tenth of them are the largest allowed, so that totals pass 32 bits.
static int64_t *random_amounts(int count) {
    int64_t *amounts = host_zeros(sizeof *amounts * count);
    for (int i = 0; i < count; i++) amounts[i] = random_below(10) ? random_below(8) - 2 : INT64_C(1) << 31;
    return amounts;
}

// Looks at every `stride`th take, from the one at `offset`.
static void expect_no_gaps(takes all, int offset, int stride, uint64_t first, uint64_t last,
                           const char *name) {
    history_step *steps = host_zeros(sizeof *steps * all.count);
    int count = 0;
    for (int i = offset; i < all.count; i += stride) {
        uint64_t start = (uint64_t)all.starts[i];
        if (all.amounts[i] >= 0) steps[count++] = (history_step){start, start + (uint64_t)all.amounts[i]};
    }
    expect(history_is_serial(steps, count, first, last), "%s", name);
}

static void check_global(gk_status (*launch)(gk_stream, const int64_t *, int64_t *, uint64_t *, int64_t),
                         int counters, const char *name) {
    const uint64_t first[BUCKETS] = {UINT32_MAX, 0, UINT64_C(1) << 61};
    int n = (int)test_size(2001, 1000003);
    size_t bytes = sizeof(int64_t) * n;
    int64_t *amounts = random_amounts(n), *starts = device_filled(0xa5, bytes);
    uint64_t *totals = device_copy(first, sizeof first);
    expect_ran(launch(NULL, device_copy(amounts, bytes), starts, totals, n), "%s", name);
    takes all = {amounts, host_copy(starts, bytes), n};
    const uint64_t *last = host_copy(totals, sizeof first);
    for (int c = 0; c < counters; c++) expect_no_gaps(all, c, counters, first[c], last[c], name);
}

static void check_shared(void) {
    enum { ROWS = 7 };
    size_t bytes = sizeof(int64_t[ROWS][THREADS]), total_bytes = sizeof(int64_t[ROWS][BUCKETS + 1]);
    int64_t *amounts = random_amounts(ROWS * THREADS);
    int64_t *device_starts = device_filled(0xa5, 2 * bytes),
            *device_totals = device_filled(0xa5, total_bytes);
    expect_ran(take_in_shared_launch(NULL, device_copy(amounts, bytes), device_starts, device_totals, ROWS),
               "take_in_shared");
    int64_t(*starts)[ROWS][THREADS] = host_copy(device_starts, 2 * bytes);
    uint64_t(*totals)[BUCKETS + 1] = host_copy(device_totals, total_bytes);
    for (int row = 0; row < ROWS; row++, amounts += THREADS) {
        takes buckets = {amounts, starts[0][row], THREADS}, single = {amounts, starts[1][row], THREADS};
        for (int b = 0; b < BUCKETS; b++)
            expect_no_gaps(buckets, b, BUCKETS, 0, totals[row][b], "a shared array");
        expect_no_gaps(single, 0, 1, 0, totals[row][BUCKETS], "a shared counter");
    }
}

static void check_the_last_number_can_be_taken(void) {
    const int64_t limit = INT64_C(1) << 62, first = limit - 1;
    int64_t *start = device_filled(0, sizeof *start);
    uint64_t *counter = device_copy(&first, sizeof first);
    expect_ran(take_each_launch(NULL, device_copy(&(int64_t){1}, sizeof first), start, counter, 1),
               "a full counter");
    expect_same(host_copy(start, sizeof first), &first, 1, sizeof first, "the last number");
    expect_same(host_copy(counter, sizeof limit), &limit, 1, sizeof limit, "the largest total");
}

static void check_compaction(void) {
    uint32_t n = (uint32_t)test_size(3001, 2000003), *x = host_zeros(n * sizeof *x);
    for (uint32_t i = 0; i < n; i++) x[i] = 2 * i + (uint32_t)random_below(2);
    uint32_t *device_out = device_filled(0xa5, n * sizeof *x);
    uint64_t *kept = device_filled(0, sizeof *kept);
    expect_ran(keep_odd_launch(NULL, device_copy(x, n * sizeof *x), device_out, kept, n), "keep_odd");
    const uint32_t *out = host_copy(device_out, n * sizeof *x);
    uint64_t total = *(uint64_t *)host_copy(kept, sizeof *kept), wrong = 0;
    for (uint32_t i = 0; i < n; i++) {
        bool is_new = out[i] % 2 && out[i] / 2 < n && x[out[i] / 2] == out[i];
        if (is_new) x[out[i] / 2] = 0;
        wrong += i < total ? !is_new : out[i] != 0;
    }
    for (uint32_t i = 0; i < n; i++) wrong += x[i] % 2;
    expect(wrong == 0, "keep_odd keeps each odd value once, and clears the rest");
}

static void check_work_queue(void) {
    int64_t jobs = test_size(50, 20000);
    size_t count = (size_t)jobs * 10 * 8;
    uint32_t *once = host_zeros(count * sizeof *once), *visits = device_filled(0, count * sizeof *once);
    for (size_t i = 0; i < count; i++) once[i] = 1;
    expect_ran(work_queue_launch(NULL, visits, device_filled(0, sizeof(uint64_t)), jobs), "work_queue");
    expect_same(host_copy(visits, count * sizeof *once), once, count, sizeof *once, "each part is done once");
}

int main(void) {
    check_global(take_each_launch, 1, "a global counter");
    check_global(take_from_buckets_launch, BUCKETS, "an array of global counters");
    check_shared();
    check_the_last_number_can_be_taken();
    check_compaction();
    check_work_queue();
    return test_finish();
}
