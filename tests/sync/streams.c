// Cooperative launches that share a GPU, from several streams and from a graph, must not share a barrier.
#include "require_cuda.h"
#include "roll_call.h"

enum { STREAMS = 8, LAUNCHES = 4, ROUNDS = 2000 };

// The grids differ in size, so that no launch could pass on another's count.
static void launch_all(cudaStream_t streams[STREAMS], uint64_t *tallies[STREAMS]) {
    for (int i = 0; i < STREAMS; i++)
        require_ok(roll_call_launch(streams[i], tallies[i], ROUNDS, 3 + i, 2, 1, 0));
}

static void expect_all_complete(uint64_t *tallies[STREAMS], const char *name) {
    require_cuda(cudaDeviceSynchronize());
    for (int i = 0; i < STREAMS; i++) {
        expect_all_present(tallies[i], (int64_t)(3 + i) * 2 * ROLL_CALL_THREADS * ROUNDS, name);
        require_cuda(cudaMemset(tallies[i], 0, 2 * sizeof *tallies[i]));
    }
    require_cuda(cudaDeviceSynchronize());
}

static void make_wait(cudaStream_t waiter, cudaStream_t other) {
    cudaEvent_t event;
    require_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    require_cuda(cudaEventRecord(event, other));
    require_cuda(cudaStreamWaitEvent(waiter, event, 0));
    require_cuda(cudaEventDestroy(event));
}

// A graph with a branch for each stream.
static cudaGraphExec_t capture(cudaStream_t streams[STREAMS], uint64_t *tallies[STREAMS]) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    require_cuda(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    for (int i = 1; i < STREAMS; i++) make_wait(streams[i], streams[0]);
    launch_all(streams, tallies);
    for (int i = 1; i < STREAMS; i++) make_wait(streams[0], streams[i]);
    require_cuda(cudaStreamEndCapture(streams[0], &graph));
    require_cuda(cudaGraphInstantiate(&runnable, graph, 0));
    require_cuda(cudaGraphDestroy(graph));
    return runnable;
}

int main(void) {
    cudaStream_t streams[STREAMS];
    uint64_t *tallies[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        require_cuda(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
        tallies[i] = new_tally();
    }
    cudaGraphExec_t graph = capture(streams, tallies);
    for (int launch = 0; launch < LAUNCHES; launch++) {
        launch_all(streams, tallies);
        expect_all_complete(tallies, "a launch on a stream");
        require_cuda(cudaGraphLaunch(graph, streams[0]));
        expect_all_complete(tallies, "a launch in a graph");
    }
    require_cuda(cudaGraphExecDestroy(graph));
    return test_finish();
}
