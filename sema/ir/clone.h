// Deep copies of flat IR, in which each variable that the copied part defines is a new one.
#ifndef SEMA_IR_CLONE_H
#define SEMA_IR_CLONE_H

#include "base/map.h"
#include "sema/ir/ir.h"

typedef struct {
    IrKernel *kernel;
    Map renamed; // IrVar address -> its copy
    bool keeps_ids;
} Cloner;

// Makes the copies use `to` where the originals use `from`.
void clone_rename(Cloner *cloner, const IrVar *from, IrVar *to);
IrExpr *clone_expr(Cloner *cloner, const IrExpr *expr);
// Appends the copy to `out`.
void clone_block(Cloner *cloner, const IrBlock *block, IrBlock *out);
// The copy numbers its variables and statements alike, so the one launch plan serves both.
IrKernel *clone_kernel(const IrKernel *kernel);

#endif
