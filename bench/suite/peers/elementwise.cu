// Peers for the sum of two arrays, and for GELU.
#include "common.cuh"

#include <cub/device/device_transform.cuh>
#include <cuda_bf16.h>

namespace {

using bf16 = __nv_bfloat16;

struct Gelu {
    template <typename T> __device__ T operator()(T x) const {
        float v = x;
        return 0.5f * v * (1 + erff(v * 0.70710678f));
    }
};

template <typename Operator, typename T, typename... Inputs>
__global__ void transform(T *__restrict__ out, int n, const Inputs *...in) {
#pragma unroll 4
    GRID_STRIDE(i, n) out[i] = Operator()(in[i]...);
}

launch_outcome add_by_hand(const problem *task) {
    int n = task->size.rows;
    return launch(task, transform<Add, bf16, bf16, bf16>, stride_blocks_for(n), THREADS, output<bf16>(task),
                  n, input<bf16>(task), input<bf16>(task, 1));
}

template <typename T> launch_outcome gelu_by_hand(const problem *task) {
    int n = task->size.rows;
    return launch(task, transform<Gelu, T, T>, stride_blocks_for(n), THREADS, output<T>(task), n,
                  input<T>(task));
}

launch_outcome add_by_cub(const problem *task) {
    auto inputs = cuda::std::make_tuple(input<bf16>(task), input<bf16>(task, 1));
    return outcome_of(cub::DeviceTransform::Transform(inputs, output<bf16>(task), int(task->size.rows), Add(),
                                                      task->stream));
}

template <typename T> launch_outcome gelu_by_cub(const problem *task) {
    return outcome_of(cub::DeviceTransform::Transform(input<T>(task), output<T>(task), int(task->size.rows),
                                                      Gelu(), task->stream));
}

} // namespace

const contender elementwise_peers[] = {
    {"add", "CUDA", add_by_hand, SELF_CONTAINED},
    {"add", "CUB", add_by_cub, SELF_CONTAINED},
    {"GELU", "CUDA", by_type<gelu_by_hand<float>, gelu_by_hand<bf16>>, SELF_CONTAINED},
    {"GELU", "CUB", by_type<gelu_by_cub<float>, gelu_by_cub<bf16>>, SELF_CONTAINED},
    {},
};
