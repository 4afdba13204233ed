// Finds, for each statement of flat IR, in which groups it is reached uniformly.
#ifndef SEMA_IR_UNIFORMITY_H
#define SEMA_IR_UNIFORMITY_H

#include "base/trie.h"
#include "sema/ir/variance.h"

// A null cause means uniform in the grid.
typedef struct {
    const Cause *control; // which threads reach the statement together
    // What it branches on, splits, or fills shared memory with; or its collective's rank or count.
    const Cause *operand;
    const Trie *at_head, *at_exit; // of a loop: the thread's variables, for `spread_of_local`
} Uniformity;

// Returns a table indexed by statement id, allocated in `arena`.
const Uniformity *analyse_uniformity(Arena *arena, const IrKernel *kernel);
// How a variable can differ between threads that are at the same point in the same iterations.
Spread spread_of_local(const Trie *locals, const IrVar *var);

#endif
