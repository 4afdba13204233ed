// How gk spells the names that authors bring from CUDA and C.
#include "sema/lower/lower.h"

#include <string.h>

const char *gk_spelling(Arena *arena, const char *name) {
    static const char *const habits[][2] = {
        {"threadIdx", "thread_id"},
        {"blockIdx", "block_id"},
        {"blockDim", "block_dim"},
        {"gridDim", "grid_dim"},
        {"warpSize", "warp.size"},
        {"__syncthreads", "sync_threads()"},
        {"__syncwarp", "warp.sync()"},
        {"__threadfence", "fence(seq_cst, device)"},
        {"__threadfence_block", "fence(seq_cst, block)"},
        {"__shfl_sync", "warp.shuffle(v, rank)"},
        {"__shfl_xor_sync", "warp.shuffle_xor(v, mask)"},
        {"__shfl_up_sync", "warp.shuffle_up(v, delta)"},
        {"__shfl_down_sync", "warp.shuffle_down(v, delta)"},
        {"__ballot_sync", "warp.ballot(b)"},
        {"__any_sync", "warp.any(b)"},
        {"__all_sync", "warp.all(b)"},
        {"atomicAdd", "Atomic(a)[i].fetch_add(v)"},
        {"atomicSub", "Atomic(a)[i].fetch_sub(v)"},
        {"atomicMin", "Atomic(a)[i].fetch_min(v)"},
        {"atomicMax", "Atomic(a)[i].fetch_max(v)"},
        {"atomicExch", "Atomic(a)[i].exchange(v, relaxed)"},
        {"atomicCAS", "Atomic(a)[i].compare_exchange(expected, desired, relaxed)"},
        {"__popc", "popcount"},
        {"__clz", "leading_zeros"},
        {"__expf", "fast_exp"},
        {"__logf", "fast_log"},
        {"fmaxf", "max"},
        {"fminf", "min"},
        {"fabsf", "abs"},
        {"INFINITY", "inf"},
        {"NAN", "nan"},
        {"float", "f32"},
        {"double", "f64"},
        {"half", "f16"},
        {"__half", "f16"},
        {"half2", "f16x2"},
        {"__half2", "f16x2"},
        {"__nv_bfloat16", "bf16"},
        {"nv_bfloat16", "bf16"},
        {"__nv_bfloat162", "bf16x2"},
        {"__half2float", "f32"},
        {"__float2half", "f16"},
        {"__bfloat162float", "f32"},
        {"__float2bfloat16", "bf16"},
        {"__float_as_uint", "bits"},
        {"__float_as_int", "i32.from_bits"},
        {"__uint_as_float", "f32.from_bits"},
        {"__int_as_float", "f32.from_bits"},
        {"float2", "f32x2"},
        {"float4", "f32x4"},
        {"double2", "f64x2"},
        {"int2", "i32x2"},
        {"int4", "i32x4"},
        {"uint2", "u32x2"},
        {"uint4", "u32x4"},
        {"uchar4", "u8x4"},
        {"printf", "print(\"x = {}\", x)"},
        {"__ldg", "a[i]"},
        {"__ldcs", "#[streaming]"},
        {"__umulhi", "mul_high"},
        {"__brev", "reverse_bits"},
        {"__fdividef", "fast_div"},
        {"__nanosleep", "sleep"},
        {"FLT_MAX", "f32.highest"},
        {"INT_MAX", "i32.highest"},
        {"unsigned", "u32"},
        {"size_t", "int"},
        {"usize", "int"},
    };
    const char *made = strncmp(name, "make_", strlen("make_")) ? name : name + strlen("make_");
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (strcmp(habits[i][0], made) == 0) return habits[i][1];
    for (const Type *type = TYPE(I8); type < TYPE(COUNTER); type++)
        if (strcmp(type->c_name, name) == 0) return type->name;
    size_t last = strlen(name) - 1;
    const char *stem = arena_string(arena, name, last);
    return name[last] == 'f' && op_named(stem) != OP_COUNT ? stem : NULL;
}
