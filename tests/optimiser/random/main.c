// Random kernels leave the same bytes, in and around their buffers, with and without the optimiser.
#include "plain.gk.h"
#include "table.h"
#include "testing.h"
#include "tuned.gk.h"

enum { A, B, X, W, OUT, SUMS, Y, PER_ROW, CELLS, TOTALS, MARKS, KEPT, BUFFER_COUNT };
enum { MARGIN = 16, MOST_MARKS_AN_INDEX = 12 };

typedef struct {
    int64_t n, rows, cols, k, p, m, room;
} sizes;

typedef gk_status launcher(void *const *at, sizes size);

#define LAUNCHER(name)                                                                                       \
    static gk_status name(void *const *at, sizes size) {                                                     \
        return name##_launch(NULL, at[A], at[B], at[X], at[W], at[OUT], at[SUMS], at[Y], at[PER_ROW],        \
                             at[CELLS], at[TOTALS], at[MARKS], at[KEPT], size.p, size.n, size.m, size.rows,  \
                             size.cols, size.k, size.room);                                                  \
    }
#define LAUNCHERS(seed, a, b, o) LAUNCHER(plain_##seed) LAUNCHER(tuned_##seed)
EACH_KERNEL(LAUNCHERS)

typedef struct {
    int seed;
    size_t a, b, o; // the sizes of the element types
    launcher *versions[2];
} kernel;

#define ROW(seed, a, b, o) {seed, a, b, o, {plain_##seed, tuned_##seed}},
static const kernel kernels[] = {EACH_KERNEL(ROW)};

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void compare(const kernel *subject, sizes size, bool is_skewed) {
    const int64_t area = size.rows * size.cols;
    size.p = random_below(9);
    size.m = 2 * greater(size.n, greater(size.rows, size.cols)) + MARGIN;
    size.room = MOST_MARKS_AN_INDEX * greater(size.n, area);
    const int64_t counts[] = {size.n, size.m,    area,   size.cols, size.n,    size.n,
                              area,   size.rows, size.k, 4,         size.room, 1};
    const size_t units[] = {subject->a, subject->b, subject->a, subject->b, subject->o, 4,
                            subject->o, 4,          4,          8,          1,          8};
    char *whole[2][BUFFER_COUNT];
    void *at[2][BUFFER_COUNT];
    size_t bytes[BUFFER_COUNT];
    for (int i = 0; i < BUFFER_COUNT; i++) {
        bytes[i] = (counts[i] + MARGIN + MARGIN) * units[i];
        const void *contents = i < MARKS ? random_bytes(bytes[i]) : host_zeros(bytes[i]);
        const size_t skew = is_skewed ? random_below(MARGIN) * units[i] : 0;
        for (int version = 0; version < 2; version++) {
            whole[version][i] = device_copy(contents, bytes[i]);
            at[version][i] = whole[version][i] + skew;
        }
    }
    for (int version = 0; version < 2; version++)
        expect_ran(subject->versions[version](at[version], size), "seed %d, version %d", subject->seed, version);
    for (int i = OUT; i < BUFFER_COUNT; i++)
        expect_same(host_copy(whole[1][i], bytes[i]), host_copy(whole[0][i], bytes[i]), bytes[i] / units[i],
                    units[i], "seed %d, buffer %d, n %d, %d by %d", subject->seed, i, (int)size.n, (int)size.rows,
                    (int)size.cols);
    release_buffers();
}

int main(void) {
    const sizes shapes[] = {
        {.n = 0, .rows = 2, .cols = 0, .k = 1},
        {.n = 3, .rows = 0, .cols = 5, .k = 1},
        {.n = 21, .rows = 35, .cols = 3, .k = 7},
        {.n = 1024, .rows = 5, .cols = 64, .k = 300},
        {.n = 2999, .rows = 3, .cols = 1031, .k = 5000},
        {.n = test_size(20011, 3000017), .rows = test_size(11, 9001), .cols = 333, .k = 20000},
    };
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            compare(&kernels[i], shapes[shape], random_below(4) != 0);
    return test_finish();
}
