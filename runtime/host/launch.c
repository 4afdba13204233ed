/* Validates a launch, in the same way for both back ends. */
#include "backend.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Generated code leaves out overflow checks on the strength of this bound on extents, bytes and threads. */
#define MAX_COUNT (INT64_C(1) << 56)

enum { SHARED_ALIGNMENT = 16 };

static const int64_t max_grid[3] = {INT32_MAX, 65535, 65535};

static bool is_valid(const gk_launch *launch) {
    return launch->status == GK_OK;
}

__attribute__((format(printf, 2, 3))) static void refuse(gk_launch *launch, const char *format, ...) {
    if (!is_valid(launch)) return;
    char reason[GK_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    launch->status =
        gk_set_error(GK_BAD_ARGUMENT, "cannot launch kernel %s: %s", launch->kernel->name, reason);
}

gk_context gk_launch_begin(gk_launch *launch, gk_kernel *kernel, gk_stream stream) {
    *launch = (gk_launch){.kernel = kernel, .stream = stream, .shared_bytes = kernel->shared_bytes};
    return (gk_context){.launch = launch, .kernel = kernel->name};
}

void gk_launch_fail(gk_site at, const char *format, const char *name, int64_t first, int64_t second,
                    int64_t third) {
    gk_launch *launch = at.context.launch;
    if (launch->is_sealed) {
        launch->is_work_unknown = true;
        return;
    }
    /* In a launcher __FILE__ may be the generated file, while the line is always of the source. */
    const char *suffix = strrchr(at.file, '.');
    if (!suffix || strcmp(suffix, ".gk") != 0) at.file = launch->kernel->file;
    gk_report report;
    gk_report_begin(&report, at, format, name, first, second, third);
    gk_report_finish(&report);
    refuse(launch, "%s", report.text);
}

void gk_launch_require(gk_launch *launch, bool holds, const char *text, int line) {
    if (!holds) refuse(launch, "%s:%d: `requires(%s)` does not hold", launch->kernel->file, line, text);
}

/* Writes a list such as "2, 3". */
static const char *show_numbers(char text[GK_QUOTED_BYTES], const int64_t *numbers, int count) {
    int length = 0;
    text[0] = '\0';
    for (int index = 0; index < count && length < GK_QUOTED_BYTES; index++) {
        length += snprintf(text + length, (size_t)(GK_QUOTED_BYTES - length), "%s%" PRId64, index ? ", " : "",
                           numbers[index]);
    }
    return text;
}

/* An extent of zero does not excuse the others, since the strides are still computed. */
static const char *shape_problem(const gk_buffer *array) {
    int64_t bytes = array->element_bytes;
    for (int axis = 0; axis < array->rank; axis++) {
        const int64_t extent = array->shape[axis];
        if (extent < 0) return "an extent is negative";
        if (extent > 0 && (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > MAX_COUNT)) {
            return "its extents come to more than 2^56 bytes";
        }
    }
    return NULL;
}

static void check_shape(gk_launch *launch, const char *kind, const gk_buffer *array) {
    const char *problem = shape_problem(array);
    if (!problem) return;
    char shape[GK_QUOTED_BYTES];
    refuse(launch, "%s `%s` has the shape [%s]: %s", kind, array->name,
           show_numbers(shape, array->shape, array->rank), problem);
}

int64_t gk_buffer_bytes(const gk_buffer *buffer) {
    int64_t bytes = buffer->element_bytes;
    for (int axis = 0; axis < buffer->rank; axis++) bytes *= buffer->shape[axis];
    return bytes;
}

static void check_pointer(gk_launch *launch, const gk_buffer *buffer) {
    const int64_t bytes = gk_buffer_bytes(buffer);
    if (bytes == 0) return;
    if (!buffer->data) {
        refuse(launch, "buffer `%s` is null, but should hold %" PRId64 " bytes", buffer->name, bytes);
    } else if ((uintptr_t)buffer->data % (uintptr_t)buffer->alignment != 0) {
        refuse(launch, "buffer `%s` at %p is not aligned to the %d bytes that its elements need",
               buffer->name, buffer->data, buffer->alignment);
    }
}

static bool starts_within(const gk_buffer *inner, const gk_buffer *outer) {
    const uintptr_t distance = (uintptr_t)inner->data - (uintptr_t)outer->data;
    return distance < (uint64_t)gk_buffer_bytes(outer) && gk_buffer_bytes(inner) > 0;
}

static void check_apart(gk_launch *launch, const gk_buffer *a, const gk_buffer *b) {
    if ((a->is_written || b->is_written) && (starts_within(a, b) || starts_within(b, a))) {
        refuse(launch,
               "buffer `%s` (%" PRId64 " bytes at %p) overlaps buffer `%s` (%" PRId64
               " bytes at %p), and the kernel writes `%s`",
               a->name, gk_buffer_bytes(a), a->data, b->name, gk_buffer_bytes(b), b->data,
               a->is_written ? a->name : b->name);
    }
}

static __thread const int64_t *actual_shapes;

void gk_launch_actual_shapes(const int64_t *shapes) {
    actual_shapes = shapes;
}

static void check_actual_shapes(gk_launch *launch, const gk_buffer *buffers, int count) {
    const int64_t *actual = actual_shapes;
    for (const gk_buffer *buffer = buffers; actual && buffer < buffers + count; buffer++) {
        if (buffer->rank && memcmp(actual, buffer->shape, (size_t)buffer->rank * sizeof *actual) != 0) {
            char given[GK_QUOTED_BYTES], wanted[GK_QUOTED_BYTES];
            refuse(launch, "buffer `%s` has the shape [%s], but should have [%s]", buffer->name,
                   show_numbers(given, actual, buffer->rank),
                   show_numbers(wanted, buffer->shape, buffer->rank));
        }
        actual += buffer->rank;
    }
}

void gk_launch_buffers(gk_launch *launch, const gk_buffer *buffers, int count) {
    check_actual_shapes(launch, buffers, count);
    for (int index = 0; index < count; index++) check_shape(launch, "buffer", &buffers[index]);
    for (int index = 0; index < count && is_valid(launch); index++) {
        check_pointer(launch, &buffers[index]);
        for (int earlier = 0; earlier < index; earlier++)
            check_apart(launch, &buffers[earlier], &buffers[index]);
    }
    launch->buffers = buffers;
    launch->buffer_count = count;
}

/* `last` names the array that was added last, if any. */
static void check_shared_size(gk_launch *launch, const char *last) {
    if (!is_valid(launch) || launch->shared_bytes <= GK_DEFAULT_SHARED_BYTES) return;
    int64_t limit = 0;
    launch->status = gk_backend_shared_limit(launch->kernel, &limit);
    if (launch->shared_bytes <= limit) return;
    refuse(launch, "a block needs %" PRId64 " bytes of shared memory%s%s%s, but the device allows %" PRId64,
           launch->shared_bytes, last ? " up to the end of `" : "", last ? last : "", last ? "`" : "", limit);
}

int64_t gk_launch_shared(gk_launch *launch, const char *name, int64_t element_bytes, int rank,
                         const int64_t *shape) {
    const gk_buffer array = {name, NULL, element_bytes, rank, shape, true, SHARED_ALIGNMENT};
    check_shape(launch, "shared array", &array);
    if (!is_valid(launch)) return 0;
    const int64_t offset =
        (launch->shared_bytes + SHARED_ALIGNMENT - 1) / SHARED_ALIGNMENT * SHARED_ALIGNMENT;
    launch->shared_bytes = offset + gk_buffer_bytes(&array);
    check_shared_size(launch, name);
    return offset;
}

int64_t gk_launch_resident_blocks(gk_launch *launch) {
    int64_t blocks = 0;
    check_shared_size(launch, NULL);
    if (is_valid(launch))
        launch->status = gk_backend_resident_blocks(launch->kernel, launch->shared_bytes, &blocks);
    if (blocks == 0) refuse(launch, "not even one block fits a multiprocessor");
    return is_valid(launch) ? blocks : 1;
}

void gk_launch_grid(gk_launch *launch, int64_t x, int64_t y, int64_t z) {
    const int64_t wanted[3] = {x, y, z};
    const bool is_raised = launch->kernel->flags & GK_GRID_LOOPS;
    for (int axis = 0; axis < 3; axis++)
        launch->grid[axis] = is_raised && wanted[axis] < 1 ? 1 : wanted[axis];
    launch->has_grid = true;
}

void gk_launch_seal(gk_launch *launch) {
    launch->is_sealed = true;
}

static bool is_empty(const gk_launch *launch) {
    return launch->grid[0] == 0 || launch->grid[1] == 0 || launch->grid[2] == 0;
}

static const char *grid_problem(const gk_launch *launch) {
    const int64_t *grid = launch->grid;
    if (grid[0] < 0 || grid[1] < 0 || grid[2] < 0) return "has a negative dimension";
    if (is_empty(launch)) return NULL;
    for (int axis = 0; axis < 3; axis++) {
        if (grid[axis] > max_grid[axis]) return "is beyond the device's limit of (2147483647, 65535, 65535)";
    }
    const int64_t blocks = grid[0] * grid[1] * grid[2];
    return blocks > MAX_COUNT / gk_block_threads(launch->kernel) ? "has more than 2^56 threads" : NULL;
}

static void check_grid(gk_launch *launch) {
    const char *problem = grid_problem(launch);
    if (!problem) return;
    char grid[GK_QUOTED_BYTES];
    refuse(launch, "the grid (%s) %s", show_numbers(grid, launch->grid, 3), problem);
}

static void check_resident(gk_launch *launch) {
    const int64_t blocks = launch->grid[0] * launch->grid[1] * launch->grid[2];
    const int64_t resident = gk_launch_resident_blocks(launch);
    if (blocks <= resident) return;
    refuse(launch,
           "grid.sync() needs the grid's %" PRId64 " blocks resident at once, but the device holds %" PRId64,
           blocks, resident);
}

gk_status gk_launch_run(gk_launch *launch, void **arguments) {
    memcpy(launch->block, launch->kernel->block, sizeof launch->block);
    if (!launch->has_grid) gk_launch_grid(launch, gk_choose_blocks(launch), 1, 1);
    check_grid(launch);
    check_shared_size(launch, NULL);
    if (!is_valid(launch) || is_empty(launch)) return launch->status;
    if (launch->kernel->flags & GK_COOPERATIVE) check_resident(launch);
    return is_valid(launch) ? gk_backend_launch(launch, arguments) : launch->status;
}
