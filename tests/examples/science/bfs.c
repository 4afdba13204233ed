// Random graphs have wide frontiers and unreachable vertices; a path has as many levels as vertices.
#include "bfs.gk.h"
#include "testing.h"

#include <string.h>

typedef struct {
    int64_t vertices;
    int32_t *offsets, *targets;
} graph;

static graph random_graph(int64_t vertices, int64_t highest_degree) {
    int32_t *offsets = HOST_ARRAY(vertices + 1, int32_t);
    for (int64_t v = 0; v < vertices; v++)
        offsets[v + 1] = offsets[v] + (int32_t)random_below(highest_degree + 1);
    offsets[vertices] += (int32_t)highest_degree; // The last vertex is the source.
    int32_t *targets = HOST_ARRAY(offsets[vertices], int32_t);
    for (int64_t edge = 0; edge < offsets[vertices]; edge++) targets[edge] = (int32_t)random_below(vertices);
    return (graph){vertices, offsets, targets};
}

static graph path(int32_t vertices) {
    graph g = {vertices, HOST_ARRAY(vertices + 1, int32_t), HOST_ARRAY(vertices, int32_t)};
    for (int32_t v = 1; v < vertices; v++) {
        g.offsets[v + 1] = v;
        g.targets[v - 1] = v - 1;
    }
    return g;
}

static int32_t *search(graph g, int32_t source) {
    int32_t *distances = HOST_ARRAY(g.vertices, int32_t), *queue = HOST_ARRAY(g.vertices, int32_t);
    memset(distances, -1, g.vertices * sizeof *distances);
    distances[source] = 0;
    queue[0] = source;
    for (int64_t head = 0, tail = 1; head < tail; head++) {
        int32_t v = queue[head];
        for (int32_t edge = g.offsets[v]; edge < g.offsets[v + 1]; edge++) {
            if (distances[g.targets[edge]] >= 0) continue;
            distances[g.targets[edge]] = distances[v] + 1;
            queue[tail++] = g.targets[edge];
        }
    }
    return distances;
}

static void check(graph g) {
    int64_t n = g.vertices, edges = g.offsets[n];
    int32_t source = (int32_t)n - 1, *distances = DEVICE_ZEROS(n, int32_t);
    require_ok(bfs_launch(NULL, TO_DEVICE(g.offsets, n + 1), TO_DEVICE(g.targets, edges), source, distances,
                          DEVICE_ARRAY(n, int32_t), DEVICE_ZEROS(1, uint64_t), n, edges));
    expect_same(TO_HOST(distances, n), search(g, source), n, sizeof *distances, "%ld vertices, %ld edges", n,
                edges);
}

int main(void) {
    check(path(1));
    check(path(2));
    check(path((int32_t)test_size(7, 501)));
    check(random_graph(9, 0));
    check(random_graph(101, 70));
    check(random_graph(test_size(701, 1000003), 6));
    return test_finish();
}
