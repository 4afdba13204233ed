// The examples' C references. Inputs are small whole numbers where that makes the answer exact in any order.
#include "problems.h"

#include "histogram.gk.h"
#include "matmul.gk.h"
#include "saxpy.gk.h"
#include "softmax.gk.h"
#include "sum.gk.h"
#include "transpose.gk.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BINS = 256 };

// None is zero, so each one counts.
static float *whole_numbers(int64_t count) {
    const int8_t *bytes = random_bytes(count);
    float *values = host_zeros(count * sizeof *values);
    for (int64_t i = 0; i < count; i++) values[i] = (float)(bytes[i] % 16 * 2 + (bytes[i] < 0 ? -1 : 1));
    return values;
}

static const float *device_floats(const float *values, int64_t count) {
    return device_copy(values, count * sizeof *values);
}

static problem begin_problem(const char *name, problem_size size, int rank, const void *initial,
                             int64_t count) {
    problem task = {.size = size, .output = device_filled(0, count * 4), .count = count, .initial = initial};
    int length = snprintf(task.name, sizeof task.name, "%s, %lld", name, (long long)size.rows);
    const long long others[] = {size.cols, size.depth};
    for (int axis = 1; axis < rank; axis++)
        length += snprintf(task.name + length, sizeof task.name - length, " × %lld", others[axis - 1]);
    return task;
}

static problem pose_saxpy(problem_size size) {
    int64_t n = size.rows;
    float *x = whole_numbers(n), *y = whole_numbers(n), *answer = host_zeros(n * sizeof *answer);
    for (int64_t i = 0; i < n; i++) answer[i] = SAXPY_FACTOR * x[i] + y[i];
    problem task = begin_problem("saxpy", size, 1, y, n);
    task.input = device_floats(x, n);
    task.exact = answer;
    return task;
}

static problem pose_sum(problem_size size) {
    int64_t n = size.rows;
    float *x = whole_numbers(n), *start = whole_numbers(1), *answer = host_zeros(sizeof *answer);
    double total = *start;
    for (int64_t i = 0; i < n; i++) total += x[i];
    *answer = (float)total;
    problem task = begin_problem("sum", size, 1, start, 1);
    task.input = device_floats(x, n);
    task.exact = answer;
    return task;
}

static problem pose_histogram(problem_size size) {
    const uint8_t *pixels = random_bytes(size.rows);
    uint32_t *start = random_bytes(BINS * sizeof *start), *answer = host_zeros(BINS * sizeof *answer);
    memcpy(answer, start, BINS * sizeof *answer);
    for (int64_t i = 0; i < size.rows; i++) answer[pixels[i]]++;
    problem task = begin_problem("histogram", size, 1, start, BINS);
    task.input = device_copy(pixels, size.rows);
    task.exact = answer;
    return task;
}

// The inputs overflow an f32's exp unless the row's maximum is taken off first.
static problem pose_softmax(problem_size size) {
    int64_t count = size.rows * size.cols;
    float *x = random_floats(count, 90, 100);
    double *answer = host_zeros(count * sizeof *answer);
    for (int64_t start = 0; start < count; start += size.cols) {
        double total = 0;
        for (int64_t i = start; i < start + size.cols; i++) total += answer[i] = exp((double)x[i]);
        for (int64_t i = start; i < start + size.cols; i++) answer[i] /= total;
    }
    problem task = begin_problem("softmax", size, 2, x, count);
    task.input = device_floats(x, count);
    task.approximate = answer;
    return task;
}

static problem pose_transpose(problem_size size) {
    int64_t count = size.rows * size.cols;
    float *x = random_floats(count, 1, 2), *answer = host_zeros(count * sizeof *answer);
    for (int64_t row = 0; row < size.rows; row++)
        for (int64_t col = 0; col < size.cols; col++)
            answer[col * size.rows + row] = x[row * size.cols + col];
    problem task = begin_problem("transpose", size, 2, host_zeros(count * sizeof *x), count);
    task.input = device_floats(x, count);
    task.exact = answer;
    return task;
}

static problem pose_matmul(problem_size size) {
    int64_t rows = size.rows, cols = size.cols, depth = size.depth;
    float *a = whole_numbers(rows * depth), *b = whole_numbers(depth * cols);
    float *answer = host_zeros(rows * cols * sizeof *answer);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t k = 0; k < depth; k++)
            for (int64_t col = 0; col < cols; col++)
                answer[row * cols + col] += a[row * depth + k] * b[k * cols + col];
    problem task = begin_problem("matmul", size, 3, whole_numbers(rows * cols), rows * cols);
    task.input = device_floats(a, rows * depth);
    task.second_input = device_floats(b, depth * cols);
    task.exact = answer;
    return task;
}

static gk_status solve_saxpy(const problem *task) {
    return saxpy_launch(NULL, SAXPY_FACTOR, task->input, task->output, task->size.rows);
}

static gk_status solve_sum(const problem *task) {
    return sum_launch(NULL, task->input, task->output, task->size.rows);
}

static gk_status solve_histogram(const problem *task) {
    return histogram_launch(NULL, task->input, task->output, task->size.rows);
}

static gk_status solve_softmax(const problem *task) {
    return softmax_launch(NULL, task->input, task->output, task->size.rows, task->size.cols);
}

static gk_status solve_transpose(const problem *task) {
    return transpose_launch(NULL, task->input, task->output, task->size.rows, task->size.cols);
}

static gk_status solve_matmul(const problem *task) {
    problem_size size = task->size;
    return matmul_launch(NULL, task->input, task->second_input, task->output, size.rows, size.depth,
                         size.cols);
}

const example saxpy_example = {pose_saxpy, solve_saxpy};
const example sum_example = {pose_sum, solve_sum};
const example histogram_example = {pose_histogram, solve_histogram};
const example softmax_example = {pose_softmax, solve_softmax};
const example transpose_example = {pose_transpose, solve_transpose};
const example matmul_example = {pose_matmul, solve_matmul};

void expect_solved(const problem *task, problem_solver *solve, const char *solver_name) {
    require_ok(gk_upload(task->output, task->initial, task->count * 4));
    if (!expect_ran(solve(task), "%s runs %s", solver_name, task->name)) return;
    const void *output = host_copy(task->output, task->count * 4);
    if (task->exact) {
        expect_same(output, task->exact, task->count, 4, "%s solves %s", solver_name, task->name);
    } else {
        expect_close(output, task->approximate, task->count, 1e-5, 0, "%s solves %s", solver_name,
                     task->name);
    }
}
