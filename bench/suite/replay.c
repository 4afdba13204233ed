// A graph holds a batch of runs. The contenders' graphs are replayed in turns, with an event between each
// two.
#include "replay.h"
#include "require_cuda.h"
#include "timing.h"

enum {
    ROUNDS = 7,
    BATCH_MICROSECONDS = 1000,
    MAX_RUNS = 64,
    SLOW_MICROSECONDS = 20000 // a run this long is timed once
};

typedef struct {
    cudaGraphExec_t graph;
    int runs; // 0 for a slow contender, which has no graph
} batch;

static cudaEvent_t mark(cudaStream_t stream) {
    cudaEvent_t event;
    require_cuda(cudaEventCreate(&event));
    require_cuda(cudaEventRecord(event, stream));
    return event;
}

// Destroys `start`.
static double microseconds_since(cudaEvent_t start, cudaEvent_t stop) {
    float milliseconds = 0;
    require_cuda(cudaEventSynchronize(stop));
    require_cuda(cudaEventElapsedTime(&milliseconds, start, stop));
    require_cuda(cudaEventDestroy(start));
    return 1000.0 * milliseconds;
}

static void run(const stage *scene, const contender *player) {
    if (perform(scene, player) != LAUNCHED) require_cuda(cudaErrorLaunchFailure);
}

static double time_once(const stage *scene, const contender *player) {
    cudaEvent_t start = mark(scene->task.stream);
    run(scene, player);
    cudaEvent_t stop = mark(scene->task.stream);
    double microseconds = microseconds_since(start, stop);
    require_cuda(cudaEventDestroy(stop));
    return microseconds;
}

static batch capture(const stage *scene, const contender *player, double estimate) {
    batch made = {0};
    if (estimate > SLOW_MICROSECONDS) return made;
    made.runs =
        estimate * MAX_RUNS <= BATCH_MICROSECONDS ? MAX_RUNS : 1 + (int)(BATCH_MICROSECONDS / estimate);
    cudaGraph_t graph;
    require_cuda(cudaStreamBeginCapture(scene->task.stream, cudaStreamCaptureModeRelaxed));
    for (int i = 0; i < made.runs; i++) run(scene, player);
    require_cuda(cudaStreamEndCapture(scene->task.stream, &graph));
    require_cuda(cudaGraphInstantiate(&made.graph, graph, 0));
    require_cuda(cudaGraphDestroy(graph));
    return made;
}

void time_replays(const stage *scene, const contender *players, int count, double *microseconds) {
    cudaStream_t stream = scene->task.stream;
    batch batches[MAX_CONTENDERS] = {0};
    for (int i = 0; i < count; i++) {
        microseconds[i] = time_once(scene, &players[i]);
        batches[i] = capture(scene, &players[i], microseconds[i]);
    }

    // Round 0 warms up. All are queued before any is waited for, so the card is never idle.
    cudaEvent_t marks[(ROUNDS + 1) * MAX_CONTENDERS];
    int turns = (ROUNDS + 1) * count;
    for (int turn = 0; turn < turns; turn++) {
        if (batches[turn % count].runs) require_cuda(cudaGraphLaunch(batches[turn % count].graph, stream));
        if (turn >= count - 1) marks[turn] = mark(stream);
    }
    double samples[MAX_CONTENDERS][ROUNDS];
    for (int turn = count; turn < turns; turn++)
        samples[turn % count][turn / count - 1] = microseconds_since(marks[turn - 1], marks[turn]);
    if (count > 0) require_cuda(cudaEventDestroy(marks[turns - 1]));

    for (int i = 0; i < count; i++) {
        if (batches[i].runs == 0) continue;
        microseconds[i] = bench_median(samples[i], ROUNDS) / batches[i].runs;
        require_cuda(cudaGraphExecDestroy(batches[i].graph));
    }
}
