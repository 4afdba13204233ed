// A check that is moved still fails a wrong run, with its own message, and never a right one.
#include "checks.gk.h"
#include "testing.h"

enum { N = 1000, M = 2000 };

#define DEFINE_RUN(name, ...)                                                                                \
    static gk_status name(int64_t p) {                                                                       \
        return name##_launch(NULL, DEVICE_ZEROS(N, uint32_t), DEVICE_ZEROS(M, uint32_t), __VA_ARGS__);       \
    }
DEFINE_RUN(past_end, p, N, M)
DEFINE_RUN(before_start, p, N, M)
DEFINE_RUN(in_either_arm, p, N, M)
DEFINE_RUN(guarded, p, N, M)
DEFINE_RUN(after_continue, p, N, M)
DEFINE_RUN(after_assert, p, N, M)
DEFINE_RUN(two_slices, p, M)
DEFINE_RUN(one_row, p, M)
DEFINE_RUN(stored_row, p, N)
DEFINE_RUN(empty_loop, p, M)
DEFINE_RUN(taken, TO_DEVICE(&p, 1), N, M)

typedef struct {
    const char *name;
    gk_status (*run)(int64_t p);
    int64_t right, wrong;
    const char *message;
} edge;

#define NAMED(kernel) #kernel, kernel
static const edge edges[] = {
    {NAMED(past_end), N - 2, N - 1, "index 1000 is out of bounds for `x`"},
    {NAMED(past_end), INT64_MIN, INT64_MAX - 2, "is out of bounds"},
    {NAMED(before_start), 3, 2, "index -1 is out of bounds for `x`"},
    {NAMED(in_either_arm), M, M + 1, "index 2000 is out of bounds for `out`"},
    {NAMED(guarded), N, N + 1, "index 1000 is out of bounds for `x`"},
    {NAMED(after_continue), N, N + 1, "index 1000 is out of bounds for `x`"},
    {NAMED(after_assert), 0, 1, "j < n"},
    {NAMED(two_slices), 500, 600, "whose extent is 500"},
    {NAMED(one_row), 3, 4, "index 4 is out of bounds for `x`"},
    {NAMED(one_row), 0, -1, "index -1 is out of bounds for `x`"},
    {NAMED(stored_row), 7, 8, "index 8 is out of bounds for `out`"},
    {NAMED(empty_loop), 0, 1, "index 2000 is out of bounds for `x`"},
    {NAMED(taken), M - N, M - N + 1, "index 2000 is out of bounds for `out`"},
    {NAMED(taken), 0, (INT64_C(1) << 62) + 1, "beyond 2^62"},
};

static gk_status run_wrongly(const void *argument) {
    const edge *subject = argument;
    return subject->run(subject->wrong);
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        expect_fault(run_wrongly, &edges[i], edges[i].message, edges[i].name);
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        expect_ran(edges[i].run(edges[i].right), "%s", edges[i].name);
    return test_finish();
}
