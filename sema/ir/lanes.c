// Computes with a table of one value for each thread. Results are remembered, as analyses revisit loops.
#include "sema/ir/lanes.h"

#include "base/limits.h"

enum { MOST_TABLE_BYTES = 256 << 20 };

Spread group_spread(const IrKernel *kernel, Group group) {
    Spread ranks = 0;
    while ((int)ranks < kernel_block_size(kernel) - 1) ranks = ranks * 2 + 1;
    switch (group.kind) {
    case GROUP_THREAD: return 0;
    case GROUP_TILE: return (Spread)((group.size - 1) * group.stride);
    case GROUP_BLOCK: return ranks;
    case GROUP_GRID: return ranks | SPREAD_BLOCKS;
    }
    UNREACHABLE();
}

Lanes lanes_of_integer(int64_t value) {
    return (Lanes){.common.integer = value};
}

static Constant lane(Lanes lanes, int rank) {
    return lanes.by_rank ? lanes.by_rank[rank] : lanes.common;
}

// Clearing a bit of a rank gives another rank, so these steps join any two threads that agree on the rest.
static Lanes keep_table(LaneSpace *space, const Constant *values) {
    int count = kernel_block_size(space->kernel);
    Lanes lanes = {0};
    for (int rank = 1; rank < count; rank++)
        for (int bits = rank & ~(int)lanes.spread; bits; bits &= bits - 1)
            if (values[rank].integer != values[rank ^ (bits & -bits)].integer)
                lanes.spread |= (Spread)(bits & -bits);
    if (!lanes.spread) return (Lanes){.common = values[0]};
    space->bytes += count * sizeof *values;
    lanes.by_rank = arena_copy(space->arena, values, count * sizeof *values);
    return lanes;
}

Lanes lanes_of_thread_id(LaneSpace *space, int axis) {
    void **known = map_slot(space->arena, &space->results, &axis, sizeof axis);
    if (*known) return *(Lanes *)*known;
    const int *dim = space->kernel->block_dim;
    int below = axis == 0 ? 1 : axis == 1 ? dim[0] : dim[0] * dim[1];
    Constant values[LIMIT_BLOCK_THREADS] = {{0}};
    for (int rank = 0; rank < kernel_block_size(space->kernel); rank++)
        values[rank].integer = rank / below % dim[axis];
    Lanes lanes = keep_table(space, values);
    *known = arena_copy(space->arena, &lanes, sizeof lanes);
    return lanes;
}

static bool fold_lane(Op op, const Type *from, const Type *to, const Lanes *operands, int rank,
                      Constant *result) {
    Constant values[] = {lane(operands[0], rank), lane(operands[1], rank), lane(operands[2], rank)};
    if (op != OP_COUNT) return op_fold(op, from, to, values, result);
    *result = values[0].integer ? values[1] : values[2];
    return true;
}

Lanes lanes_apply(LaneSpace *space, Op op, const Type *from, const Type *to, const Lanes *operands) {
    Lanes lanes = {0};
    if (!operands[0].by_rank && !operands[1].by_rank && !operands[2].by_rank) {
        space->has_failed |= !fold_lane(op, from, to, operands, 0, &lanes.common);
        return lanes;
    }
    uint64_t key[1 + 2 * OP_MAX_ARITY] = {(uint64_t)op << 16 | from->id << 8 | to->id};
    for (int i = 0; i < OP_MAX_ARITY; i++) {
        key[1 + 2 * i] = (uintptr_t)operands[i].by_rank;
        key[2 + 2 * i] = (uint64_t)operands[i].common.integer;
    }
    void **known = map_slot(space->arena, &space->results, key, sizeof key);
    if (*known) return *(Lanes *)*known;
    Constant values[LIMIT_BLOCK_THREADS];
    bool is_known = space->bytes < MOST_TABLE_BYTES;
    for (int rank = 0; is_known && rank < kernel_block_size(space->kernel); rank++)
        is_known = fold_lane(op, from, to, operands, rank, &values[rank]);
    space->has_failed |= !is_known;
    if (!is_known) return lanes;
    lanes = keep_table(space, values);
    *known = arena_copy(space->arena, &lanes, sizeof lanes);
    return lanes;
}

Lanes lanes_binary(LaneSpace *space, Op op, Lanes left, Lanes right) {
    const Type *to = op_is_comparison(op) ? TYPE(BOOL) : TYPE(INT);
    return lanes_apply(space, op, TYPE(INT), to, (Lanes[OP_MAX_ARITY]){left, right});
}

Lanes lanes_floor_divide(LaneSpace *space, Lanes dividend, int64_t divisor) {
    return lanes_binary(space, OP_CEIL_DIV,
                        lanes_binary(space, OP_SUB, dividend, lanes_of_integer(divisor - 1)),
                        lanes_of_integer(divisor));
}

Lanes lanes_modulo(LaneSpace *space, Lanes dividend, int64_t divisor) {
    Lanes rounded =
        lanes_binary(space, OP_MUL, lanes_floor_divide(space, dividend, divisor), lanes_of_integer(divisor));
    return lanes_binary(space, OP_SUB, dividend, rounded);
}

bool lanes_are_nonnegative(const LaneSpace *space, Lanes lanes) {
    for (int rank = 0; rank < (lanes.by_rank ? kernel_block_size(space->kernel) : 1); rank++)
        if (lane(lanes, rank).integer < 0) return false;
    return true;
}
