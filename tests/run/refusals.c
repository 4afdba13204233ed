// Each reason for which a launcher refuses, beside the nearest call that it accepts.
#include "launch.gk.h"
#include "testing.h"

static uint32_t *ran;

// Returns how many blocks have run since the last call.
static uint32_t collect_runs(void) {
    require_ok(gk_sync(NULL));
    uint32_t count = *(uint32_t *)host_copy(ran, sizeof *ran);
    require_ok(gk_fill(NULL, ran, 0, sizeof *ran));
    return count;
}

static void accepted(gk_status status, uint32_t blocks, const char *name) {
    if (expect_ran(status, "%s is accepted", name))
        expect(collect_runs() == blocks, "%s runs %u", name, blocks);
}

static void refused(gk_status status, const char *fragments, const char *name) {
    if (expect(status == GK_BAD_ARGUMENT, "%s is refused", name))
        expect_text(gk_last_error(), fragments, "%s", name);
    expect(collect_runs() == 0, "%s runs nothing", name);
}

static void check_pointers(char *memory) {
    void *a = memory, *b = memory + 64, *out = memory + 128;
    accepted(buffers_launch(NULL, ran, a, b, out, 16, 8), 1, "buffers that touch");
    accepted(buffers_launch(NULL, ran, a, a, out, 16, 8), 1, "one buffer read twice");
    accepted(buffers_launch(NULL, ran, NULL, NULL, NULL, 0, 0), 1, "null empty buffers");
    accepted(buffers_launch(NULL, ran, a, b, (void *)(memory + 9), 16, 0), 1,
             "a misaligned empty buffer within another");
    accepted(buffers_launch(NULL, ran, (void *)(memory + 4), b, (void *)(memory + 136), 3, 1), 1,
             "the elements' own alignment");
    refused(buffers_launch(NULL, ran, a, NULL, out, 16, 8), "buffers|`_b`|null", "a null buffer");
    refused(buffers_launch(NULL, NULL, a, b, out, 16, 8), "`ran`|null", "a null cell");
    refused(buffers_launch(NULL, ran, (void *)(memory + 2), b, out, 4, 8), "`_a`|align", "a misaligned f32");
    refused(buffers_launch(NULL, ran, a, b, (void *)(memory + 132), 4, 1), "`_out`|align",
            "a misaligned f64");
    refused(buffers_launch(NULL, ran, a, b, out, 17, 8), "`_b`|`_out`|overlap", "an overlap of one element");
    refused(buffers_launch(NULL, ran, b, out, a, 1, 9), "`_a`|`_out`|overlap",
            "a buffer within a written one");
    refused(buffers_launch(NULL, ran, (void *)ran, b, out, 1, 1), "`ran`|`_a`|overlap",
            "an overlap with an Atomic");
    accepted(counted_launch(NULL, ran, b, a, 8), 1, "a Counter after a buffer");
    refused(counted_launch(NULL, ran, b, a, 9), "`_taken`|`_x`|overlap", "an overlap with a Counter");
}

static void check_extents(void *memory) {
    const int64_t huge = INT64_C(1) << 32;
    accepted(matrix_launch(NULL, ran, NULL, huge, 0), 1, "an empty matrix");
    refused(matrix_launch(NULL, ran, memory, -1, 4), "matrix|`_x`|-1", "a negative extent");
    refused(matrix_launch(NULL, ran, memory, -2, -2), "`_x`|-2", "two negative extents");
    refused(matrix_launch(NULL, ran, memory, 0, -3), "`_x`|-3", "a negative extent of an empty matrix");
    refused(matrix_launch(NULL, ran, memory, huge, huge), "`_x`", "a count that wraps to 0");
    refused(matrix_launch(NULL, ran, memory, INT64_C(1) << 61, 1), "`_x`", "a size in bytes that wraps to 0");
    accepted(derived_launch(NULL, ran, memory, 1), 1, "a derived extent");
    refused(derived_launch(NULL, ran, memory, 0), "`_x`|-1", "a negative derived extent");
    refused(derived_launch(NULL, ran, memory, INT64_MAX), "launch.gk:|overflows",
            "an overflowing derived extent");
}

static void check_clauses(const uint8_t *memory) {
    accepted(required_launch(NULL, ran, memory, 4, 0.75f, 12), 1, "conditions that hold");
    refused(required_launch(NULL, ran, memory, 5, 0.75f, 12), "required|n % width == 0",
            "the first condition");
    refused(required_launch(NULL, ran, memory, 4, 0.5f, 12), "scale > 0.5", "the second condition");
    refused(required_launch(NULL, ran, memory, 0, 0.75f, 12), "division of 12 by zero",
            "a condition that faults");
    accepted(divided_launch(NULL, ran, 5, 3), 4, "a computed grid");
    refused(divided_launch(NULL, ran, 5, 0), "division of 10 by zero", "a grid that divides by zero");
    refused(divided_launch(NULL, ran, INT64_MAX, 1), "overflows", "a grid that overflows");
    accepted(guarded_loop_launch(NULL, ran, 1000, 2), 500, "a loop that is reached");
    accepted(guarded_loop_launch(NULL, ran, 1000, 0), 0, "a loop that is not");
}

static void check_limits(void) {
    accepted(gridded_launch(NULL, ran, 3, 2, 4), 24, "a grid of three axes");
    accepted(gridded_launch(NULL, ran, 1, 65535, 1), 65535, "the tallest grid");
    accepted(gridded_launch(NULL, ran, 0, 2, 4), 0, "a grid of no width");
    accepted(gridded_launch(NULL, ran, 3, 2, 0), 0, "a grid of no depth");
    refused(gridded_launch(NULL, ran, -1, 1, 1), "gridded|-1", "a negative grid");
    refused(gridded_launch(NULL, ran, 1, 65536, 1), "65536", "too tall a grid");
    refused(gridded_launch(NULL, ran, 1, 1, 65536), "65536", "too deep a grid");
    refused(gridded_launch(NULL, ran, INT64_C(1) << 31, 1, 1), "2147483648", "too wide a grid");
    refused(gridded_launch(NULL, ran, (INT64_C(1) << 32) + 1, 1, 1), "4294967297", "a grid that wraps to 1");
    accepted(sized_launch(NULL, ran, 0, 5), 1, "an empty shared array");
    accepted(sized_launch(NULL, ran, 64, 256), 1, "64 KiB of shared memory");
    if (!test_on_gpu()) accepted(sized_launch(NULL, ran, 227, 256), 1, "all the shared memory of sm_90");
    refused(sized_launch(NULL, ran, 228, 256), "sized|shared", "too much shared memory");
    refused(sized_launch(NULL, ran, -1, 5), "`_scratch`|-1", "a negative shared extent");
    refused(sized_launch(NULL, ran, INT64_C(1) << 31, INT64_C(1) << 31), "`_scratch`",
            "a shared size that wraps to 0");
}

int main(void) {
    ran = device_filled(0, sizeof *ran);
    void *memory = device_filled(0, 256);
    check_pointers(memory);
    check_extents(memory);
    check_clauses(memory);
    check_limits();
    return test_finish();
}
