// With and without the optimiser, random kernels leave the same bytes in and around their buffers, and fault
// on the same arguments.
#include "plain.gk.h"
#include "table.h"
#include "testing.h"
#include "tuned.gk.h"

enum { A, B, X, W, OUT, SUMS, Y, PER_ROW, CELLS, TOTALS, COLUMNS, MARKS, KEPT, BUFFER_COUNT };
enum { MARGIN = 16, MOST_MARKS_AN_INDEX = 12 };

typedef struct {
    int64_t n, rows, cols, k, p, m, room;
} sizes;

typedef gk_status launcher(void *const *at, sizes size);

#define LAUNCHER(name)                                                                                       \
    static gk_status name(void *const *at, sizes size) {                                                     \
        return name##_launch(NULL, at[A], at[B], at[X], at[W], at[OUT], at[SUMS], at[Y], at[PER_ROW],        \
                             at[CELLS], at[TOTALS], at[COLUMNS], at[MARKS], at[KEPT], size.p, size.n,        \
                             size.m, size.rows, size.cols, size.k, size.room);                               \
    }
#define LAUNCHERS(seed, a, b, o) LAUNCHER(plain_##seed) LAUNCHER(tuned_##seed)
EACH_KERNEL(LAUNCHERS)

typedef struct {
    int seed;
    size_t a, b, o; // the sizes of the element types
    launcher *plain, *tuned;
} kernel;

#define ROW(seed, a, b, o) {seed, a, b, o, plain_##seed, tuned_##seed},
static const kernel kernels[] = {EACH_KERNEL(ROW)};

// A buffer with its margins, on the host.
typedef struct {
    const void *contents;
    size_t count, unit, skew;
} buffer;

typedef struct {
    launcher *launch;
    sizes size;
    buffer buffers[BUFFER_COUNT];
} trial;

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// A size of `m` that is given may be too small.
static trial make_trial(const kernel *subject, sizes size) {
    const int64_t area = size.rows * size.cols;
    size.p = random_below(9);
    if (!size.m) size.m = 2 * greater(size.n, greater(size.rows, size.cols)) + MARGIN;
    size.room = MOST_MARKS_AN_INDEX * greater(size.n, area);
    const int64_t counts[] = {size.n,    size.m, area, size.cols, size.n,    size.n, area,
                              size.rows, size.k, 4,    size.cols, size.room, 1};
    const size_t units[] = {subject->a, subject->b, subject->a, subject->b, subject->o, 4, subject->o,
                            4,          4,          8,          4,          1,          8};
    const bool is_skewed = random_below(4);
    trial made = {.size = size};
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const size_t count = counts[i] + MARGIN + MARGIN;
        made.buffers[i] = (buffer){i < MARKS ? random_bytes(count * units[i]) : host_zeros(count * units[i]),
                                   count, units[i], is_skewed ? random_below(MARGIN) : 0};
    }
    return made;
}

// Sets `whole` to the device's copies of the buffers.
static gk_status start(const trial *run, char **whole) {
    void *at[BUFFER_COUNT];
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const buffer *own = &run->buffers[i];
        whole[i] = device_copy(own->contents, own->count * own->unit);
        at[i] = whole[i] + own->skew * own->unit;
    }
    return run->launch(at, run->size);
}

static void compare_results(const kernel *subject, sizes size) {
    trial run = make_trial(subject, size);
    char *plain[BUFFER_COUNT], *tuned[BUFFER_COUNT];
    run.launch = subject->plain;
    expect_ran(start(&run, plain), "seed %d at -O0", subject->seed);
    run.launch = subject->tuned;
    expect_ran(start(&run, tuned), "seed %d", subject->seed);
    for (int i = OUT; i < BUFFER_COUNT; i++) {
        const buffer *own = &run.buffers[i];
        const size_t bytes = own->count * own->unit;
        expect_same(host_copy(tuned[i], bytes), host_copy(plain[i], bytes), own->count, own->unit,
                    "seed %d, buffer %d, n %d, %d by %d", subject->seed, i, (int)size.n, (int)size.rows,
                    (int)size.cols);
    }
    release_buffers();
}

static int run_to_end(const void *run) {
    char *whole[BUFFER_COUNT];
    const gk_status launched = start(run, whole);
    return (int)(launched == GK_OK ? gk_sync(NULL) : launched);
}

static void compare_faults(const kernel *subject, int64_t m) {
    trial run = make_trial(subject, (sizes){.n = 70, .rows = 3, .cols = 70, .k = 5, .m = m});
    run.launch = subject->plain;
    const int plain = run_in_child(run_to_end, &run).status;
    run.launch = subject->tuned;
    const int tuned = run_in_child(run_to_end, &run).status;
    expect(plain == tuned && (plain == GK_OK || plain == GK_FAULT), "seed %d, m %d: status %d, and %d at -O0",
           subject->seed, (int)m, tuned, plain);
    release_buffers();
}

int main(void) {
    const int64_t short_extents[] = {10, 69, 70, 72, 78};
    // A process for each would take minutes on a GPU.
    for (size_t i = 0; i < COUNT_OF(kernels) && !test_on_gpu(); i++)
        for (size_t m = 0; m < COUNT_OF(short_extents); m++) compare_faults(&kernels[i], short_extents[m]);
    const sizes shapes[] = {
        {.n = 0, .rows = 2, .cols = 0, .k = 1},
        {.n = 3, .rows = 0, .cols = 5, .k = 1},
        {.n = 21, .rows = 35, .cols = 3, .k = 7},
        {.n = 1024, .rows = 5, .cols = 64, .k = 300},
        {.n = 2999, .rows = 3, .cols = 1031, .k = 5000},
        {.n = test_size(20011, 1000003), .rows = test_size(1, 45), .cols = 16411, .k = 20000},
    };
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) compare_results(&kernels[i], shapes[shape]);
    return test_finish();
}
