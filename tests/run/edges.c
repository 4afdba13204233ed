// Runs each faulty case in a child process, then the safe ones in this.
#include "edges.h"

static gk_status launch_with(const edge *test, const int64_t arguments[2]) {
    const int64_t data[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return test->launch(NULL, arguments[0], arguments[1], device_copy(data, sizeof data), COUNT_OF(data));
}

static gk_status launch_faulty(const void *test) {
    return launch_with(test, ((const edge *)test)->faulty);
}

void expect_edges(const edge *edges, size_t count) {
    for (size_t i = 0; i < count; i++)
        expect_fault(launch_faulty, &edges[i], edges[i].message, edges[i].name);
    for (size_t i = 0; i < count; i++)
        expect_ran(launch_with(&edges[i], edges[i].safe), "%s passes on its safe side", edges[i].name);
}
