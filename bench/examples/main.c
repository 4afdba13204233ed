// Times each example beside its twin in plain CUDA, once both have given the right answer.
#include "timing.h"
#include "twins.h"

#define LIMIT 1.10

typedef struct {
    const example *ours;
    problem_solver *twin;
    double limit; // on the ratio of the times, or 0 for none
    problem_size sizes[4];
} contest;

// The sizes are large, large and odd, within the L2 cache, and so small that the launch is the cost.
static const contest contests[] = {
    {&saxpy_example,
     saxpy_twin,
     LIMIT,
     {{.rows = 1 << 26}, {.rows = 50000017}, {.rows = 2000003}, {.rows = 1001}}},
    {&sum_example,
     sum_twin,
     LIMIT,
     {{.rows = 1 << 27}, {.rows = 50000017}, {.rows = 2000003}, {.rows = 1001}}},
    {&histogram_example,
     histogram_twin,
     LIMIT,
     {{.rows = 1 << 28}, {.rows = 200000033}, {.rows = 8000009}, {.rows = 1001}}},
    {&transpose_example,
     transpose_twin,
     LIMIT,
     {{8192, 8192, 0}, {5003, 9001, 0}, {1501, 1499, 0}, {33, 65, 0}}},
    {&softmax_example, softmax_twin, 0, {{65536, 1024, 0}, {1001, 50257, 0}, {2001, 1001, 0}, {7, 100, 0}}},
    {&matmul_example,
     matmul_twin,
     0,
     {{2048, 2048, 2048}, {1501, 1499, 1001}, {255, 257, 511}, {17, 33, 20}}},
};

typedef struct {
    const contest *entry;
    problem task;
} heat;

static void launch_ours(void *argument) {
    const heat *current = argument;
    require_ok(current->entry->ours->solve(&current->task));
}

static void launch_twin(void *argument) {
    const heat *current = argument;
    require_ok(current->entry->twin(&current->task));
}

static void run_heat(const contest *entry, problem_size size) {
    heat current = {entry, entry->ours->pose(size)};
    expect_solved(&current.task, entry->ours->solve, "gk");
    expect_solved(&current.task, entry->twin, "the twin");
    bench_row(bench_compare(launch_ours, launch_twin, &current), entry->limit, "%s", current.task.name);
    release_buffers();
}

int main(void) {
    bench_table("The examples", "CUDA twin");
    for (size_t i = 0; i < COUNT_OF(contests); i++)
        for (size_t j = 0; j < COUNT_OF(contests[i].sizes); j++) run_heat(&contests[i], contests[i].sizes[j]);
    return test_finish();
}
