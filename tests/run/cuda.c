// Launchers among CUDA's own calls: its memory, streams and graphs, and faults seen without gk_sync.
#include "launch.gk.h"
#include "places.gk.h"
#include "require_cuda.h"
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>

// The buffer is in host memory, so that it can be read once the context is lost.
static int fault_under_cuda(const void *unused) {
    (void)unused;
    int64_t *data;
    require_cuda(cudaHostAlloc((void **)&data, sizeof *data, cudaHostAllocMapped));
    *data = 0;
    require_ok(before_barrier_launch(NULL, 77, 0, data, 1));
    cudaError_t error = cudaDeviceSynchronize();
    printf("CUDA %s; the barrier %s\n", error == cudaSuccess ? "succeeded" : "failed",
           *data ? "opened" : "held");
    return EXIT_SUCCESS;
}

static void check_fault(void) {
    child_result result = run_in_child(fault_under_cuda, NULL);
    expect_text(result.output, "CUDA failed; the barrier held", "a fault under cudaDeviceSynchronize");
    expect_text(result.output, "places.gk:19: |thread_id.x != x|thread (77, 0, 0)", "its message on stderr");
}

// The process's first launch is the captured one, and it has to ask for more than 48 KiB of shared memory.
static void check_graph(void) {
    enum { COUNT = 15000, REPLAYS = 3 };
    static int32_t x[COUNT], expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = i;
        expected[COUNT - 1 - i] = i * REPLAYS;
    }
    int32_t *device;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    require_cuda(cudaMalloc((void **)&device, 2 * sizeof x));
    require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    require_cuda(cudaMemcpyAsync(device, x, sizeof x, cudaMemcpyHostToDevice, stream));
    require_cuda(cudaMemsetAsync(device + COUNT, 0, sizeof x, stream));

    require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    expect(add_reversed_launch(stream, device, device + COUNT, COUNT) == GK_OK, "a launch is captured");
    expect(add_reversed_launch(stream, device, device, COUNT) == GK_BAD_ARGUMENT, "a refusal during capture");
    require_cuda(cudaStreamEndCapture(stream, &graph));
    require_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int i = 0; i < REPLAYS; i++) require_cuda(cudaGraphLaunch(executable, stream));

    require_ok(gk_sync(stream));
    expect_same(host_copy(device + COUNT, sizeof x), expected, COUNT, sizeof *x, "the graph's replays");
    require_cuda(cudaGraphExecDestroy(executable));
    require_cuda(cudaGraphDestroy(graph));
    require_cuda(cudaStreamDestroy(stream));
    require_cuda(cudaFree(device));
}

int main(void) {
    check_fault();
    check_graph();
    return test_finish();
}
