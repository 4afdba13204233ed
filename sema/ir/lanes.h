// Values that are known exactly for each thread of a block, because they come from thread ids and constants.
#ifndef SEMA_IR_LANES_H
#define SEMA_IR_LANES_H

#include "base/map.h"
#include "sema/ir/ir.h"

// The bits of a thread's position on which something may depend: those of its rank in the block, and one
// that stands for its block. Two threads that agree in these bits agree on the thing.
typedef unsigned Spread;

enum { SPREAD_RANK = 0x3ff, SPREAD_BLOCKS = 0x400, SPREAD_ALL = SPREAD_RANK | SPREAD_BLOCKS };

// The bits in which two members of one group can differ.
Spread group_spread(const IrKernel *kernel, Group group);

typedef struct {
    const Constant *by_rank; // null if all threads have `common`
    Constant common;
    Spread spread;
} Lanes;

typedef struct {
    Arena *arena;
    const IrKernel *kernel;
    Map results;
    size_t bytes;
    bool has_failed; // an operation would fault in some thread, or there are too many tables
} LaneSpace;

Lanes lanes_of_integer(int64_t value);
Lanes lanes_of_thread_id(LaneSpace *space, int axis);
// As `op_fold`, with OP_COUNT for a select. `operands` has OP_MAX_ARITY entries.
Lanes lanes_apply(LaneSpace *space, Op op, const Type *from, const Type *to, const Lanes *operands);
// An operation on two ints.
Lanes lanes_binary(LaneSpace *space, Op op, Lanes left, Lanes right);
// Division that rounds down, by a positive divisor, and its remainder.
Lanes lanes_floor_divide(LaneSpace *space, Lanes dividend, int64_t divisor);
Lanes lanes_modulo(LaneSpace *space, Lanes dividend, int64_t divisor);
bool lanes_are_nonnegative(const LaneSpace *space, Lanes lanes);

#endif
