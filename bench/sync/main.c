// Checks that each case computes what its peer does, and then times the two in turns.
#include "../../tests/sync/matrix/reference.h"
#include "cases.gk.h"
#include "require_cuda.h"
#include "settings.h"
#include "timing.h"

#include <string.h>

#define LIMIT 1.05
enum { CELLS = 1 << CELL_BITS, FEW_CELLS = 4096, FEW_SHARED_CELLS = 8, OURS = 0, PEER = 1 };

#define CASE(name, setting, type, group_size, rounds_each, ours, peer)                                       \
    void name##_peer(const workload *work);                                                                  \
    static void name##_ours(const workload *work) {                                                          \
        require_ok(name##_launch(NULL, work->cells, work->out, work->mask, work->base, work->batches,        \
                                 work->blocks));                                                             \
    }
#include "cases.h"
#undef CASE

typedef struct {
    const char *name, *type;
    setting setting;
    int rounds;
    void (*launch[2])(const workload *work);
} bench_case;

static const bench_case cases[] = {
#define CASE(name, setting, type, group_size, rounds, ours, peer)                                            \
    {#name, #type, setting, rounds, {name##_ours, name##_peer}},
#include "cases.h"
};

typedef struct {
    const bench_case *row;
    workload work[2];
    uint32_t rise;
} contest;

// The values rise from run to run, or a maximum would soon stop changing.
static void run_side(contest *both, int side) {
    both->row->launch[side](&both->work[side]);
    both->work[OURS].base = both->work[PEER].base += both->rise;
}

static void run_ours(void *both) {
    run_side(both, OURS);
}

static void run_peer(void *both) {
    run_side(both, PEER);
}

static const scalar *find_type(const char *name) {
    const scalar *type = scalars;
    while (strcmp(type->name, name) != 0) type++;
    return type;
}

static unsigned char *small_numbers(const scalar *type) {
    unsigned char *cells = host_zeros((size_t)CELLS * type->bytes);
    for (size_t i = 0; i < CELLS; i++) {
        uint64_t bits = scalar_from_number(type, (double)(1 + random_below(15)));
        memcpy(cells + i * type->bytes, &bits, (size_t)type->bytes);
    }
    return cells;
}

static void expect_agreement(contest *both, const void *first_cells, size_t size) {
    const char *name = both->row->name;
    size_t threads = (size_t)both->work[OURS].blocks * THREADS;
    const void *cells[2], *sure[2];
    for (int side = OURS; side <= PEER; side++) {
        run_side(both, side);
        require_ok(gk_sync(NULL));
        cells[side] = host_copy(both->work[side].cells, CELLS * size);
        sure[side] = host_copy(both->work[side].out, threads * size);
    }
    expect_same(cells[OURS], cells[PEER], CELLS, size, "%s leaves the same cells as its peer", name);
    expect_same(sure[OURS], sure[PEER], threads, size, "%s gives the same results as its peer", name);
    expect(memcmp(cells[OURS], first_cells, CELLS * size) != 0 ||
               memcmp(sure[OURS], host_zeros(threads * size), threads * size) != 0,
           "%s has an effect", name);
}

static void measure(const bench_case *row, int64_t blocks, uint32_t cells, const char *note) {
    const scalar *type = find_type(row->type);
    size_t size = (size_t)type->bytes;
    const void *first_cells = small_numbers(type);
    contest both = {.row = row};
    for (int side = OURS; side <= PEER; side++) {
        both.work[side] = (workload){device_copy(first_cells, CELLS * size),
                                     device_filled(0xa5, 2 * size * blocks * THREADS),
                                     cells - 1,
                                     0,
                                     row->rounds / BATCH,
                                     blocks};
    }
    expect_agreement(&both, first_cells, size);
    // Where a buffer lies decides which cache slices serve it, so both are timed on the same one.
    both.work[PEER].cells = both.work[OURS].cells;
    both.rise = 256;
    bench_row(bench_compare(run_ours, run_peer, &both), LIMIT, "%s%s", row->name, note);
    release_buffers();
}

// An argument selects the cases whose names contain it.
int main(int argc, char **argv) {
    int processors = 0;
    require_cuda(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    bench_table("Atomics and collectives", "libcu++ or cooperative_groups");
    for (const bench_case *row = cases; row < cases + COUNT_OF(cases); row++) {
        if (argc > 1 && !strstr(row->name, argv[1])) continue;
        int64_t blocks = (int64_t)processors * (row->setting == GRID ? 2 : 8);
        measure(row, blocks, CELLS, "");
        if (row->setting == GLOBAL) measure(row, blocks, FEW_CELLS, ", contended");
        if (IS_SHARED(row->setting)) measure(row, blocks, FEW_SHARED_CELLS, ", contended");
    }
    return test_finish();
}
