// Structs, vectors, tables, wide copies and `print`.
#include "aggregates.gk.h"
#include "outputs.h"

#include <stdio.h>
#include <string.h>

static int print_in_kernel(const void *argument) {
    (void)argument;
    require_ok(printing_launch(NULL, 7));
    require_ok(gk_sync(NULL));
    return fflush(stdout);
}

static void test_structs_in_memory(void) {
    enum { COUNT = 301 };
    Mixed *from = HOST_ARRAY(COUNT, Mixed);
    for (int i = 0; i < COUNT; i++) {
        from[i] = (Mixed){.wide = i, .small = (uint8_t)i, .lanes = {{1, 2, 3, (int16_t)i}}, .inner = {i, -i}};
        memset(&from[i].flag, i % 3, 1);
    }
    const Mixed by = {.flag = true, .wide = 0.5, .lanes = {{10, 20, 30, 40}}, .inner = {1000, 0}};
    const Grid grid = {{{1, 2, 3}, {4, 5, 6}}, 0};
    Mixed *source = TO_DEVICE(from, COUNT), *target = DEVICE_ARRAY(COUNT, Mixed);
    if (!expect_ran(move_structs_launch(NULL, source, by, grid, target, COUNT), "move_structs")) return;
    const Mixed *to = TO_HOST(target, COUNT);
    bool is_right = true;
    for (int i = 0; i < COUNT; i++)
        is_right &= to[i].flag == (i % 3 != 0) && to[i].wide == i * 0.5 && to[i].small == (uint8_t)i &&
                    to[i].lanes.y == 22 && to[i].lanes.w == 40 + i && to[i].inner.a == 1000 - i &&
                    to[i].inner.b == grid.cells[i % 2][i % 3];
    expect(is_right, "structs are read, changed and written");
    expect(move_structs_launch(NULL, source, (Mixed){.inner.a = -1}, grid, target, 1) == GK_BAD_ARGUMENT,
           "`requires` sees a field");
    expect(move_structs_launch(NULL, (Mixed *)((char *)source + 4), by, grid, target, 1) == GK_BAD_ARGUMENT,
           "a misaligned struct");
    expect_ran(move_structs_launch(NULL, (Mixed *)((char *)source + 8), by, grid, target, 0),
               "a struct needs only its own alignment");
}

static void test_fields(void) {
    Cell *cells = DEVICE_ZEROS(32, Cell), expected[32];
    for (int i = 0; i < 32; i++) expected[i] = (Cell){1, 2, i < 4 ? 16 : 0};
    if (expect_ran(by_field_launch(NULL, cells), "by_field"))
        expect_same(TO_HOST(cells, 32), expected, 32, sizeof *cells, "by_field");
}

static void test_vectors_in_memory(void) {
    enum { COUNT = 1000, FLOATS = 4 * COUNT };
    const gk_f32x4 by = {{1, 2, -4, 0.5F}};
    const float *x = random_floats(FLOATS, -1, 1);
    float *y = random_floats(FLOATS, -1, 1), *on_device = TO_DEVICE(y, FLOATS);
    if (!expect_ran(scale_vectors_launch(NULL, TO_DEVICE(x, FLOATS), by, (gk_f32x4 *)on_device, COUNT),
                    "scale_vectors"))
        return;
    for (int i = 0; i < FLOATS; i++) y[i] += x[i] * by.v[i % 4];
    expect_same(TO_HOST(on_device, FLOATS), y, FLOATS, sizeof *y, "scale_vectors");
}

static bool is_best(Best best, const int32_t *x, int first, int count) {
    int winner = first;
    for (int i = first; i < first + count; i++)
        if (x[i] > x[winner]) winner = i;
    return best.index == winner && best.value == (float)x[winner];
}

static void test_collectives(gk_status (*launch)(gk_stream, const int32_t *, Results *), int threads) {
    int32_t *x = HOST_ARRAY(threads, int32_t), sum = 0;
    for (int i = 0; i < threads; i++) sum += x[i] = (int32_t)random_below(50);
    Results *on_device = DEVICE_ARRAY(threads, Results);
    if (!expect_ran(launch(NULL, TO_DEVICE(x, threads), on_device), "collect, %d threads", threads)) return;
    const Results *out = TO_HOST(on_device, threads);
    Affine prefix = {1, 0};
    bool reduces = true, scans = true, moves = true;
    for (int i = 0, before = 0; i < threads; before += x[i++]) {
        const int first = i / 8 * 8, source = i % 8 < 5 ? i + 3 : 5;
        const uint32_t a = (uint32_t)x[i] | 1;
        uint32_t equal = 0;
        for (int k = 0; k < 8; k++) equal |= (uint32_t)(!((x[first + k] ^ x[i]) & 1) && !((k ^ i) & 1)) << k;
        prefix = (Affine){a * prefix.a, a * prefix.b + (uint32_t)i};
        reduces &= is_best(out[i].best, x, 0, threads) && is_best(out[i].tile_best, x, first, 8) &&
                   out[i].sums.x == sum && out[i].sums.z == 2 * threads &&
                   out[i].sums.w == threads * (threads - 1) / 2;
        scans &= out[i].prefix.a == prefix.a && out[i].prefix.b == prefix.b &&
                 out[i].whole.b == out[threads - 1].prefix.b && out[i].before.x == (float)before &&
                 out[i].before.y == (float)i;
        moves &= is_best(out[i].moved, x, source, 1) && out[i].equal == equal;
    }
    expect(reduces, "reductions of aggregates, %d threads", threads);
    expect(scans, "scans of aggregates, %d threads", threads);
    expect(moves, "shuffles, broadcasts and matches of aggregates, %d threads", threads);
}

#define TEST_COPIES(kernel, Type, run)                                                                       \
    for (int offsets = 0; offsets < 17 * 17; offsets += 7) {                                                 \
        const int from = offsets / 17, to = offsets % 17, count = 4 * (run) + 17;                            \
        const char *x = random_bytes(count * sizeof(Type));                                                  \
        char *expected = host_zeros(count * sizeof(Type));                                                   \
        void *out = DEVICE_ZEROS(count, Type);                                                               \
        for (int me = 0; me < 4; me++)                                                                       \
            memcpy(expected + (to + me * (run)) * sizeof(Type),                                              \
                   x + (from + (3 - me) * (run)) * sizeof(Type), (run) * sizeof(Type));                      \
        if (expect_ran(kernel##_launch(NULL, device_copy(x, count * sizeof(Type)), from, to, out, count),    \
                       #kernel))                                                                             \
            expect_same(host_copy(out, count * sizeof(Type)), expected, count, sizeof(Type),                 \
                        #kernel " from %d to %d", from, to);                                                 \
    }

static void test_copies(void) {
    TEST_COPIES(copy_bytes, uint8_t, 37)
    TEST_COPIES(copy_halves, gk_f16, 8)
    TEST_COPIES(copy_floats, float, 5)
    TEST_COPIES(copy_vectors, gk_u16x2, 6)
}

int main(void) {
    expect_text(run_in_child(print_in_kernel, NULL).output,
                "{7} is 100% \"true\", 18446744073709551615 1.75\n1.5 (-1, 2) Grid([1, 1, 1, 1, 1, 1], 2)\n",
                "print");
    EXPECT_OUTPUT(struct_values, 7, 407, 7, 714, 122, 34, 1, 54, 3, 49, -27);
    EXPECT_OUTPUT(struct_values, 2, 402, 2, 214, 340, 12, 6, 24, 2, 44, -12);
    EXPECT_OUTPUT(vector_values, 7, 4, 52, (250 + 49) % 256, 15, 3, 9, 0x07030201, 7, 1, 256, 7, -13);
    EXPECT_OUTPUT(tables, 7, 5 + 3 + 5, 17, -4, 3, 9, -6, 147);
    EXPECT_OUTPUT(tables, 4, 11 + 3 + 5, 22, -2, 1, 3, 1, 147);
    test_structs_in_memory();
    test_fields();
    test_vectors_in_memory();
    test_collectives(collect_96_launch, 96);
    test_collectives(collect_512_launch, 512);
    test_copies();
    return test_finish();
}
