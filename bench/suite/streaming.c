// Set B: kernels whose cost is in moving their data.
#include "elementwise.gk.h"
#include "normalise.gk.h"
#include "reference.h"
#include "sums.gk.h"

plan map_plan(const row *entry, extents size) {
    array_plan x = {entry->type, size.rows, size.cols, .values = entry->values};
    // Rounding to bf16 costs up to 2^-8.
    return (plan){{x}, x, .tolerance = entry->type == BF16 ? 0.004 : 5e-5};
}

static plan add_plan(const row *entry, extents size) {
    plan layout = map_plan(entry, size);
    layout.inputs[1] = layout.inputs[0];
    return layout;
}

static launch_outcome add(const problem *task) {
    return launched(add_bf16_launch(task->stream, task->in[0], task->in[1], task->out, task->size.rows));
}

static plan gelu_plan(const row *entry, extents size) {
    plan layout = map_plan(entry, size);
    layout.floor = 0.05;
    return layout;
}

#define LAUNCH_BY_TYPE(kernel, task, ...)                                                                    \
    launched((task)->type == BF16 ? kernel##_bf16_launch((task)->stream, __VA_ARGS__)                        \
                                  : kernel##_f32_launch((task)->stream, __VA_ARGS__))

static launch_outcome gelu(const problem *task) {
    return LAUNCH_BY_TYPE(gelu, task, task->in[0], task->out, task->size.rows);
}

static launch_outcome softmax(const problem *task) {
    return LAUNCH_BY_TYPE(softmax, task, task->in[0], task->out, task->size.rows, task->size.cols);
}

static plan layernorm_plan(const row *entry, extents size) {
    plan layout = map_plan(entry, size);
    layout.inputs[1] = layout.inputs[2] = (array_plan){entry->type, size.cols, .values = REALS};
    layout.floor = 0.25;
    return layout;
}

static launch_outcome layernorm(const problem *task) {
    return LAUNCH_BY_TYPE(layernorm, task, task->in[0], task->in[1], task->in[2], task->out, task->size.rows,
                          task->size.cols);
}

static plan row_sums_plan(const row *entry, extents size) {
    return (plan){{{F32, size.rows, size.cols, .values = entry->values}}, .output = {F32, .rows = size.rows}};
}

static launch_outcome row_sums(const problem *task) {
    return launched(row_sums_launch(task->stream, task->in[0], task->out, task->size.rows, task->size.cols));
}

static plan column_sums_plan(const row *entry, extents size) {
    return (plan){
        {{F32, size.rows, size.cols, .values = entry->values}}, {F32, .rows = size.cols}, .use = SUMMED};
}

static launch_outcome column_sums(const problem *task) {
    return launched(
        column_sums_launch(task->stream, task->in[0], task->out, task->size.rows, task->size.cols));
}

static const job add_job = {"add", add_plan, add, add_reference},
                 gelu_job = {"GELU", gelu_plan, gelu, gelu_reference},
                 softmax_job = {"softmax", map_plan, softmax, softmax_reference},
                 layernorm_job = {"layernorm", layernorm_plan, layernorm, layernorm_reference},
                 row_sums_job = {"row sums", row_sums_plan, row_sums, row_sums_reference},
                 column_sums_job = {"column sums", column_sums_plan, column_sums, column_sums_reference};

// clang-format off
#define WIDTH_ROW(name, job, type, cols, large, small, tiny)                                                 \
    {name ", rows of " #cols, job, type, REALS, {large, cols, 0}, {small, cols, 0}, {tiny, cols, 0}}
// `scale` gives both types the same size in bytes.
#define WIDTH_ROWS(name, job, type, scale)                                                                   \
    WIDTH_ROW(name, job, type, 128, (scale) << 19, 512, 10),                                                 \
    WIDTH_ROW(name, job, type, 1024, (scale) << 16, 64, 4),                                                  \
    WIDTH_ROW(name, job, type, 4096, (scale) << 14, 32, 2),                                                  \
    WIDTH_ROW(name, job, type, 50257, (scale) << 11, 8, 2)

const row streaming_rows[] = {
    {"add, bf16", &add_job, BF16, REALS, LENGTHS(1 << 28, 1 << 16, 10000)},
    {"GELU, f32", &gelu_job, F32, REALS, LENGTHS(1 << 26, 1 << 16, 6000)},
    {"GELU, bf16", &gelu_job, BF16, REALS, LENGTHS(1 << 27, 1 << 16, 10000)},
    WIDTH_ROWS("softmax, f32", &softmax_job, F32, 1),
    WIDTH_ROWS("softmax, bf16", &softmax_job, BF16, 2),
    WIDTH_ROWS("layernorm, f32", &layernorm_job, F32, 1),
    WIDTH_ROWS("layernorm, bf16", &layernorm_job, BF16, 2),
    {"row sums", &row_sums_job, F32, FRACTIONS, {16384, 4096, 0}, {256, 256, 0}, {6, 1200, 0}},
    {"column sums", &column_sums_job, F32, FRACTIONS, {16384, 4096, 0}, {256, 256, 0}, {40, 300, 0}},
    {0},
};
// clang-format on
