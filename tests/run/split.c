// Split loops give each index to exactly one member, over empty, odd and extreme ranges.
#include "split.gk.h"
#include "testing.h"

typedef gk_status box_launcher(gk_stream, const int64_t *box, uint32_t *hits, int64_t p, int64_t q,
                               int64_t r);

#define KERNEL(name)                                                                                         \
    { #name, name##_launch }
static const struct {
    const char *name;
    box_launcher *launch;
} kernels[] = {
    KERNEL(loaded_ranges), KERNEL(odd_grid),           KERNEL(resident_grid),       KERNEL(raised_grid),
    KERNEL(counts),        KERNEL(count_and_range),    KERNEL(blocks_then_threads), KERNEL(block_pairs),
    KERNEL(grid_warps),    KERNEL(grid_strided_tiles), KERNEL(three_levels),        KERNEL(one_block),
    KERNEL(skipping),
};

static const int64_t boxes[][6] = {
    {0, 1, 0, 1, 0, 1},
    {0, 3, 0, 5, 0, 7},
    {-2, 3, 10, 43, -70, -5},
    {0, 301, 0, 1, 0, 2},
    {0, 1, 0, 130, 0, 3},
    {0, 2, 0, 1, 0, 1025},
    {0, 0, 0, 4, 0, 4},
    {0, 4, 3, 3, 0, 4},
    {0, 4, 0, 4, 9, 2},
    {5, 1, 7, 2, 0, 4}, // two negative lengths, whose product is positive
    {INT64_MAX, INT64_MIN, 0, 2, 0, 2},
    {INT32_MAX - 2, INT32_MAX + INT64_C(3), UINT32_MAX - 1, UINT32_MAX + INT64_C(2), INT32_MIN - INT64_C(20),
     INT32_MIN + 20},
    {INT64_MAX - 3, INT64_MAX, INT64_MAX - 40, INT64_MAX, INT64_MAX - 9, INT64_MAX},
    {INT64_MIN, INT64_MIN + 3, INT64_MIN, INT64_MIN + 9, INT64_MIN, INT64_MIN + 40},
};

static int64_t length(const int64_t range[2]) {
    return range[1] > range[0] ? range[1] - range[0] : 0;
}

static bool all_equal(const uint32_t *device, int64_t count, uint32_t value) {
    const uint32_t *hits = host_copy(device, count * sizeof *hits);
    while (count > 0 && hits[count - 1] == value) count--;
    return count == 0;
}

static void check_box(const char *name, box_launcher *launch, size_t index) {
    const int64_t *box = boxes[index], p = length(box), q = length(box + 2), r = length(box + 4);
    uint32_t *hits = device_filled(0, p * q * r * sizeof *hits);
    if (expect_ran(launch(NULL, device_copy(box, sizeof *boxes), hits, p, q, r), "%s runs on box %zu", name,
                   index))
        expect(all_equal(hits, p * q * r, 1), "%s visits each cell of box %zu once", name, index);
    release_buffers();
}

static void check_constant_ranges(void) {
    enum { WIDTH = 130 };
    const int lengths[] = {63, 64, 65, 128, 130, 65, 70};
    uint32_t *hits = device_filled(0, COUNT_OF(lengths) * WIDTH * sizeof *hits);
    expect_ran(constant_ranges_launch(NULL, hits), "constant_ranges runs");
    for (size_t i = 0; i < COUNT_OF(lengths); i++, hits += WIDTH)
        expect(all_equal(hits, lengths[i], 1) && all_equal(hits + lengths[i], WIDTH - lengths[i], 0),
               "constant range %zu", i);
}

static void check_owners(int64_t n) {
    int64_t *device = device_filled(0xff, 4 * n * sizeof *device);
    expect_ran(same_owner_launch(NULL, 0, n, device, n), "same_owner runs");
    const int64_t *owners = host_copy(device, 4 * n * sizeof *owners);
    expect(owners[n - 1] >= 0 && owners[3 * n - 1] >= 0, "the last index has an owner");
    expect_same(owners + n, owners, n, sizeof *owners, "owning threads");
    expect_same(owners + 3 * n, owners + 2 * n, n, sizeof *owners, "owning blocks");
}

static void check_several_loops(int64_t m, int64_t n) {
    uint32_t *first = device_filled(0, m * sizeof *first), *second = device_filled(0, n * sizeof *second);
    expect_ran(several_loops_launch(NULL, first, second, m, n), "several_loops runs");
    expect(all_equal(first, m, 2) && all_equal(second, n, 1), "several loops over %d and %d", (int)m, (int)n);
}

static void check_last_indices(int64_t rows, int64_t cols) {
    uint32_t *hits = device_filled(0, 2 * sizeof *hits);
    bool empty = rows <= 0 || cols <= 0;
    expect_ran(last_indices_launch(NULL, rows, cols, hits), "last_indices runs");
    expect(all_equal(hits, 1, empty ? 0 : cols) && all_equal(hits + 1, 1, empty ? 0 : rows),
           "last indices of %lld by %lld", (long long)rows, (long long)cols);
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        for (size_t j = 0; j < COUNT_OF(boxes); j++) check_box(kernels[i].name, kernels[i].launch, j);
    check_constant_ranges();
    check_owners(1000);
    check_several_loops(3, 5000);
    check_several_loops(40, 0);
    check_last_indices(test_size(301, 70001), test_size(97, 70003));
    check_last_indices(-3, -4);
    check_last_indices(INT64_MAX, 0);
    return test_finish();
}
