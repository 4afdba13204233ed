// Runs each example at empty, odd and large sizes.
#include "problems.h"

static void run(const example *subject, int64_t rows, int64_t cols, int64_t depth) {
    problem task = subject->pose((problem_size){rows, cols, depth});
    expect_solved(&task, subject->solve, "gk");
    release_buffers();
}

static void run_on_vectors(const example *subject, int64_t large) {
    const int64_t lengths[] = {0, 1, 31, 255, 256, 257, 1000, 4099, test_size(100003, large)};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) run(subject, lengths[i], 0, 0);
}

static void run_on_matrices(const example *subject) {
    const problem_size sizes[] = {{0, 0, 0},   {0, 5, 3},    {5, 0, 3},    {5, 3, 0},    {1, 1, 1},
                                  {1, 300, 2}, {100, 1, 17}, {32, 64, 16}, {33, 31, 47}, {7, 1025, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) run(subject, sizes[i].rows, sizes[i].cols, sizes[i].depth);
}

int main(void) {
    run_on_vectors(&saxpy_example, (1 << 26) + 3);
    run_on_vectors(&sum_example, (1 << 26) + 3);
    run_on_vectors(&histogram_example, (INT64_C(1) << 31) + 3); // beyond a 32-bit index
    run_on_matrices(&softmax_example);
    run(&softmax_example, test_size(50, 1001), test_size(3001, 50257), 0);
    run(&softmax_example, test_size(300, 300007), 10, 0);
    run_on_matrices(&transpose_example);
    run(&transpose_example, test_size(301, 8191), test_size(517, 8195), 0);
    run_on_matrices(&matmul_example);
    run(&matmul_example, test_size(97, 1023), test_size(129, 1031), test_size(70, 1100));
    return test_finish();
}
