// Finds the loops in which a thread may wait for another, as for a lock or a flag.
#include "emit/opt/opt.h"

static void note_unsafe(void *context, IrExpr *expr) {
    *(bool *)context |= expr->is_unsafe;
}

static void note_atomic_result(void *context, IrStmt *stmt) {
    const IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
    *(bool *)context |= last && stmt->kind != IR_EVALUATE && last->kind == IR_INTRINSIC &&
                        (last->intrinsic == INTRINSIC_ATOMIC || last->intrinsic == INTRINSIC_TAKE ||
                         last->intrinsic == INTRINSIC_GROUP_TAKE);
}

// Only these can show a loop what another thread has done meanwhile.
static void note_loop(void *context, IrStmt *stmt) {
    if (stmt->kind == IR_WHILE || stmt->kind == IR_FOR)
        ir_walk_stmt(stmt, &(IrVisitor){.stmt = note_atomic_result, .expr = note_unsafe, .context = context});
}

bool may_spin(const IrKernel *kernel) {
    bool spins = false;
    ir_walk(&kernel->function.body, &(IrVisitor){.stmt = note_loop, .context = &spins});
    return spins;
}
