// What is known of integers along one path: an interval for each value, and bounds on differences.
#ifndef SEMA_IR_RANGE_H
#define SEMA_IR_RANGE_H

#include "base/map.h"
#include "base/trie.h"
#include "sema/ir/ir.h"

typedef struct Quantity Quantity;

// An unknown plus a constant. Equal computations on equal values share one term. A constant has none.
typedef struct {
    const Quantity *term;
    Wide offset;
} Symbol;

typedef struct {
    Arena *arena;
    Map terms;
    uint32_t term_count;
    const Trie *knowledge; // true on the current path; put an earlier value back to leave a branch
} Ranges;

Symbol range_fresh(Ranges *ranges, Interval interval);
Symbol range_of_id(Ranges *ranges, const IrKernel *kernel, IdKind id, int axis);
// An IR_PURE node on these operands. Sets `can_fault` to whether they might make it fault.
Symbol range_apply(Ranges *ranges, const IrExpr *expr, const Symbol *operands, bool *can_fault);
Symbol range_select(Ranges *ranges, const Type *type, const Symbol *operands, Interval interval);

Interval range_interval(const Ranges *ranges, Symbol value);
// These are about `a + gap <= b`.
bool range_proves(const Ranges *ranges, Symbol a, Wide gap, Symbol b);
void range_learn(Ranges *ranges, Symbol a, Wide gap, Symbol b);
void range_assume(Ranges *ranges, Symbol condition, bool holds);

#endif
