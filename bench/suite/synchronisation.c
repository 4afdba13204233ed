// Set A: kernels whose cost is in their atomics or collectives.
#include "collectives.gk.h"
#include "compact.gk.h"
#include "count_bytes.gk.h"
#include "reference.h"
#include "scatter.gk.h"
#include "sum_of_squares.gk.h"

_Static_assert(COLLECTIVES_ROUNDS == COLLECTIVE_ROUNDS, "the peers run as many rounds as the gk kernels");

static plan sum_of_squares_plan(const row *entry, extents size) {
    return (plan){{{F32, size.rows, .values = entry->values}}, {F32, .rows = 1}, SUMMED, .tolerance = 1e-4};
}

static launch_outcome sum_of_squares(const problem *task) {
    return launched(sum_of_squares_launch(task->stream, task->in[0], task->out, task->size.rows));
}

plan histogram_plan(const row *entry, extents size) {
    return (plan){{{U8, size.rows, .values = entry->values}}, {U32, .rows = 256}, .use = SUMMED};
}

static launch_outcome count_bytes(const problem *task) {
    return launched(count_bytes_launch(task->stream, task->in[0], task->out, task->size.rows));
}

static plan compaction_plan(const row *entry, extents size) {
    array_plan x = {F32, size.rows, .values = entry->values};
    return (plan){{x}, x, PACKED, .counters = 1};
}

static launch_outcome compact(const problem *task) {
    return launched(
        keep_positive_launch(task->stream, task->in[0], task->out, task->counters, task->size.rows));
}

// There are `rows` keys below `cols`. Each has a value, or `depth` of them.
static plan scatter_add_plan(const row *entry, extents size) {
    return (plan){{{U32, size.rows, .values = entry->values, .limit = size.cols},
                   {F32, size.rows, size.depth, .values = FRACTIONS}},
                  {F32, size.cols, .cols = size.depth},
                  .use = SUMMED};
}

static plan scatter_max_plan(const row *entry, extents size) {
    plan layout = scatter_add_plan(entry, size);
    layout.inputs[1].values = REALS;
    layout.use = MAXIMISED;
    return layout;
}

static launch_outcome scatter_add(const problem *task) {
    return launched(scatter_add_launch(task->stream, task->in[0], task->in[1], task->out, task->size.rows,
                                       task->size.cols));
}

static launch_outcome scatter_max(const problem *task) {
    return launched(scatter_max_launch(task->stream, task->in[0], task->in[1], task->out, task->size.rows,
                                       task->size.cols));
}

static launch_outcome embedding_backward(const problem *task) {
    return launched(embedding_backward_launch(task->stream, task->in[0], task->in[1], task->out,
                                              task->size.rows, task->size.depth, task->size.cols));
}

// There are `rows` groups: tiles of four for u32, and otherwise warps.
static plan collective_plan(const row *entry, extents size) {
    return (plan){{{entry->type, size.rows, entry->type == U32 ? 4 : 32, .values = entry->values}},
                  {entry->type, .rows = size.rows},
                  .tolerance = 1e-5};
}

static launch_outcome warp_max(const problem *task) {
    return launched(warp_max_launch(task->stream, task->in[0], task->out, task->size.rows));
}

static launch_outcome warp_sum(const problem *task) {
    return launched(warp_sum_launch(task->stream, task->in[0], task->out, task->size.rows));
}

static launch_outcome quad_sum(const problem *task) {
    return launched(quad_sum_launch(task->stream, task->in[0], task->out, task->size.rows));
}

static const job squares_job = {"sum of squares", sum_of_squares_plan, sum_of_squares,
                                sum_of_squares_reference},
                 histogram_job = {"histogram", histogram_plan, count_bytes, histogram_reference},
                 compaction_job = {"compaction", compaction_plan, compact, compaction_reference},
                 add_job = {"scatter-add", scatter_add_plan, scatter_add, scatter_add_reference},
                 max_job = {"scatter-max", scatter_max_plan, scatter_max, scatter_max_reference},
                 embedding_job = {"embedding backward", scatter_add_plan, embedding_backward,
                                  scatter_add_reference},
                 warp_max_job = {"warp max", collective_plan, warp_max, warp_max_reference},
                 warp_sum_job = {"warp sum", collective_plan, warp_sum, tile_sum_reference},
                 quad_sum_job = {"quad sum", collective_plan, quad_sum, tile_sum_reference};

// clang-format off
#define SCATTER_SIZES(bits, tiny_cells) {1 << 24, 1 << (bits), 0}, {1 << 16, 1 << (bits), 0}, {6000, tiny_cells, 0}
#define SCATTER_ROWS(name, job, bits, tiny_cells)                                                            \
    {name ", uniform keys, 2^" #bits " cells", job, F32, UNIFORM, SCATTER_SIZES(bits, tiny_cells)},          \
    {name ", Zipf keys, 2^" #bits " cells", job, F32, ZIPF, SCATTER_SIZES(bits, tiny_cells)},                \
    {name ", sorted keys, 2^" #bits " cells", job, F32, SORTED, SCATTER_SIZES(bits, tiny_cells)}

const row synchronisation_rows[] = {
    {"sum of squares", &squares_job, F32, REALS, LENGTHS(1 << 28, 1 << 16, 6000)},
    {"histogram, random bytes", &histogram_job, U8, BITS, LENGTHS(1 << 30, 1 << 18, 20000)},
    {"histogram, constant bytes", &histogram_job, U8, CONSTANT, LENGTHS(1 << 30, 1 << 18, 20000)},
    {"compaction", &compaction_job, F32, REALS, LENGTHS(1 << 28, 1 << 16, 10000)},
    SCATTER_ROWS("scatter-add", &add_job, 10, 100),
    SCATTER_ROWS("scatter-add", &add_job, 20, 1 << 16),
    SCATTER_ROWS("scatter-max", &max_job, 10, 100),
    SCATTER_ROWS("scatter-max", &max_job, 20, 1 << 16),
    {"embedding backward", &embedding_job, F32, ZIPF, {1 << 17, 50257, 768}, {512, 1000, 128}, {60, 50, 96}},
    {"warp max, f32", &warp_max_job, F32, REALS, LENGTHS(1 << 21, 1 << 11, 20)},
    {"warp sum, u64", &warp_sum_job, U64, BITS, LENGTHS(1 << 20, 1 << 11, 20)},
    {"tile-of-4 sum, u32", &quad_sum_job, U32, BITS, LENGTHS(1 << 24, 1 << 14, 150)},
    {0},
};
// clang-format on
