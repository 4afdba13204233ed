// Proves run-time checks needless with intervals and guards alone, with no solver.
#ifndef SEMA_IR_INTERVALS_H
#define SEMA_IR_INTERVALS_H

#include "base/map.h"
#include "sema/ir/ir.h"

// The values that each scalar takes while a loop that changes it runs.
typedef struct {
    Arena *arena;
    Map intervals;
    bool notes_values; // also find what each expression can give
    Map values;
} LoopIntervals;

// Clears `is_checked` where a check cannot fail. Fills in `found`, unless that is null.
void analyse_intervals(IrKernel *kernel, LoopIntervals *found);
Interval interval_in_loop(LoopIntervals *found, const IrStmt *loop, const IrVar *var);
Interval interval_of_value(LoopIntervals *found, const IrExpr *expr);

#endif
