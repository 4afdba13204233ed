// Set C: the examples, each beside a twin in CUDA that checks nothing.
#include "flash_attention.gk.h"
#include "histogram.gk.h"
#include "matmul.gk.h"
#include "naive_sgemm.gk.h"
#include "nbody.gk.h"
#include "reference.h"
#include "saxpy.gk.h"
#include "scan.gk.h"
#include "sgemm.gk.h"
#include "softmax.gk.h"
#include "spmv.gk.h"
#include "stencil.gk.h"
#include "sum.gk.h"
#include "transpose.gk.h"

_Static_assert(FLASH_ATTENTION_DIM == ATTENTION_WIDTH, "the twin has the example's width");

static plan saxpy_plan(const row *entry, extents size) {
    plan layout = map_plan(entry, size);
    layout.use = UPDATED;
    return layout;
}

static launch_outcome saxpy(const problem *task) {
    return launched(saxpy_launch(task->stream, SCALE_FACTOR, task->in[0], task->out, task->size.rows));
}

static plan sum_plan(const row *entry, extents size) {
    return (plan){{{F32, size.rows, .values = entry->values}}, {F32, .rows = 1}, .use = SUMMED};
}

static launch_outcome sum(const problem *task) {
    return launched(sum_launch(task->stream, task->in[0], task->out, task->size.rows));
}

static launch_outcome histogram(const problem *task) {
    return launched(histogram_launch(task->stream, task->in[0], task->out, task->size.rows));
}

static launch_outcome softmax(const problem *task) {
    return launched(softmax_launch(task->stream, task->in[0], task->out, task->size.rows, task->size.cols));
}

static launch_outcome transpose(const problem *task) {
    return launched(transpose_launch(task->stream, task->in[0], task->out, task->size.rows, task->size.cols));
}

static plan product_plan(const row *entry, extents size) {
    return (plan){{{F32, size.rows, size.depth, .values = entry->values},
                   {F32, size.depth, size.cols, .values = entry->values}},
                  .output = {F32, size.rows, .cols = size.cols}};
}

static launch_outcome naive_sgemm(const problem *task) {
    return launched(naive_sgemm_launch(task->stream, task->in[0], task->in[1], task->out, task->size.rows,
                                       task->size.depth, task->size.cols));
}

static launch_outcome matmul(const problem *task) {
    return launched(matmul_launch(task->stream, task->in[0], task->in[1], task->out, task->size.rows,
                                  task->size.depth, task->size.cols));
}

static launch_outcome sgemm(const problem *task) {
    return launched(sgemm_launch(task->stream, SCALE_FACTOR, task->in[0], task->in[1], 0, task->out,
                                 task->size.rows, task->size.depth, task->size.cols));
}

static launch_outcome stencil(const problem *task) {
    return launched(stencil_launch(task->stream, DIFFUSION_RATE, task->in[0], task->out, task->size.rows,
                                   task->size.cols));
}

// A row has `depth` entries on average, in random columns.
static plan spmv_plan(const row *entry, extents size) {
    int64_t entries = size.rows * size.depth;
    return (plan){{{U32, size.rows + 1, .values = BOUNDARIES, .limit = entries},
                   {U32, entries, .values = UNIFORM, .limit = size.cols},
                   {F32, entries, .values = entry->values},
                   {F32, size.cols, .values = entry->values}},
                  .output = {F32, .rows = size.rows}};
}

static launch_outcome spmv(const problem *task) {
    extents size = task->size;
    return launched(spmv_launch(task->stream, task->in[0], task->in[1], task->in[2], task->in[3], task->out,
                                size.rows, size.rows * size.depth, size.cols));
}

static plan nbody_plan(const row *entry, extents size) {
    array_plan bodies = {F32, size.rows, 4, .values = entry->values};
    return (plan){
        {bodies}, bodies, .has_vectors = true, .tolerance = 1e-4, .floor = 4 + (double)size.rows / 64};
}

static launch_outcome nbody(const problem *task) {
    return launched(nbody_launch(task->stream, SOFTENING, task->in[0], task->out, task->size.rows));
}

// The first counter numbers the tiles, and the others hold their states.
static plan scan_plan(const row *entry, extents size) {
    plan layout = map_plan(entry, size);
    layout.counters = 1 + (size.rows + SCAN_TILE - 1) / SCAN_TILE;
    return layout;
}

static launch_outcome scan(const problem *task) {
    return launched(scan_launch(task->stream, task->in[0], task->out, task->counters + 1, task->counters,
                                task->size.rows));
}

// There are `rows` heads, and `cols` positions in each.
static plan attention_plan(const row *entry, extents size) {
    array_plan x = {F32, size.rows * size.cols, ATTENTION_WIDTH, .values = entry->values};
    return (plan){{x, x, x}, x, .tolerance = 2e-4, .floor = 1};
}

static launch_outcome attention(const problem *task) {
    return launched(flash_attention_launch(task->stream, task->in[0], task->in[1], task->in[2], task->out,
                                           task->size.rows, task->size.cols));
}

static const job naive_job = {"naive SGEMM", product_plan, naive_sgemm, product_reference},
                 matmul_job = {"matmul", product_plan, matmul, product_reference},
                 sgemm_job = {"SGEMM", product_plan, sgemm, sgemm_reference},
                 transpose_job = {"transpose", map_plan, transpose, transpose_reference},
                 stencil_job = {"stencil", map_plan, stencil, stencil_reference},
                 spmv_job = {"SpMV", spmv_plan, spmv, spmv_reference},
                 nbody_job = {"n-body", nbody_plan, nbody, nbody_reference},
                 scan_job = {"scan", scan_plan, scan, scan_reference},
                 attention_job = {"attention", attention_plan, attention, attention_reference},
                 saxpy_job = {"saxpy", saxpy_plan, saxpy, saxpy_reference},
                 sum_job = {"sum", sum_plan, sum, sum_reference},
                 histogram_job = {"staged histogram", histogram_plan, histogram, histogram_reference},
                 softmax_job = {"block softmax", map_plan, softmax, softmax_reference};

const row safety_rows[] = {
    {"naive SGEMM", &naive_job, F32, FRACTIONS, {2048, 2048, 2048}, {256, 256, 512}, {16, 32, 20}},
    {"matmul in shared tiles",
     &matmul_job,
     F32,
     FRACTIONS,
     {2048, 2048, 2048},
     {256, 256, 512},
     {16, 32, 20}},
    {"SGEMM in register tiles",
     &sgemm_job,
     F32,
     FRACTIONS,
     {4096, 4096, 4096},
     {512, 512, 512},
     {16, 128, 20}},
    {"transpose", &transpose_job, F32, REALS, {8192, 8192, 0}, {1504, 1504, 0}, {32, 64, 0}},
    {"stencil", &stencil_job, F32, FRACTIONS, {8192, 8192, 0}, {1024, 1024, 0}, {32, 128, 0}},
    {"SpMV", &spmv_job, F32, FRACTIONS, {1 << 20, 1 << 20, 32}, {8192, 8192, 32}, {60, 100, 12}},
    {"n-body", &nbody_job, F32, REALS, LENGTHS(1 << 16, 2048, 256)},
    {"look-back scan", &scan_job, U32, BITS, LENGTHS(1 << 26, 1 << 20, 18000)},
    {"flash attention", &attention_job, F32, REALS, {32, 2048, 0}, {8, 256, 0}, {1, 64, 0}},
    {"saxpy", &saxpy_job, F32, FRACTIONS, LENGTHS(1 << 26, 1 << 21, 1000)},
    {"sum", &sum_job, F32, FRACTIONS, LENGTHS(1 << 27, 1 << 21, 1000)},
    {"histogram", &histogram_job, U8, BITS, LENGTHS(1 << 28, 1 << 23, 1000)},
    {"softmax", &softmax_job, F32, REALS, {1 << 16, 1024, 0}, {2000, 1000, 0}, {6, 100, 0}},
    {"softmax, rows of 50257", &softmax_job, F32, REALS, {2048, 50257, 0}, {8, 50257, 0}, {1, 50257, 0}},
    {0},
};

// Set D's launches. The kernels end sooner than the host can launch them.
const row launch_rows[] = {
    {"launch of saxpy", &saxpy_job, F32, FRACTIONS, .tiny = {1000, 0, 0}},
    {"launch of matmul", &matmul_job, F32, FRACTIONS, .tiny = {16, 16, 16}},
    {0},
};
