// Finds the arrays that a kernel writes plainly, and those that it writes in `unsafe`.
#include "sema/ir/ir.h"

enum { WRITTEN = 1, WRITTEN_UNSAFELY = 2 };

static void note_write(unsigned char *writes, const IrExpr *place, bool is_unsafe) {
    writes[place->var->root->id] |= WRITTEN | (is_unsafe ? WRITTEN_UNSAFELY : 0);
}

static void find_writes_in_stmt(void *context, IrStmt *stmt) {
    if (stmt_is_assignment(stmt)) note_write(context, stmt_operand(stmt, 0), stmt->is_unsafe);
}

static void find_writes_in_expr(void *context, IrExpr *expr) {
    if (!ir_is_intrinsic(expr, INTRINSIC_ASM)) return;
    VEC_EACH (operand, expr->operands)
        if (ir_is_place(*operand) && (*operand)->var->root->is_writable) note_write(context, *operand, true);
}

const unsigned char *ir_find_writes(Arena *arena, const IrKernel *kernel) {
    unsigned char *writes = NEW_ARRAY(arena, unsigned char, kernel->var_count);
    ir_walk(&kernel->function.body,
            &(IrVisitor){.stmt = find_writes_in_stmt, .expr = find_writes_in_expr, .context = writes});
    return writes;
}

bool load_may_race(const unsigned char *writes, const IrVar *root, bool is_unsafe) {
    return writes[root->id] & (is_unsafe ? WRITTEN : WRITTEN_UNSAFELY);
}
