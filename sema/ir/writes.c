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

// With `requires(n % 32 == 0)`, whole warps agree on `global_id.x < n`.
static void learn_multiples(unsigned char *writes, const IrExpr *holds) {
    if (holds->kind == IR_SELECT && ir_is_integer(ir_operand(holds, 2), false)) {
        learn_multiples(analysis, ir_operand(holds, 0));
        learn_multiples(analysis, ir_operand(holds, 1));
    }
    if (holds->kind != IR_PURE || holds->op != OP_EQ || !ir_is_integer(ir_operand(holds, 1), 0)) return;
    const IrExpr *remainder = ir_operand(holds, 0);
    if (remainder->kind != IR_PURE || remainder->op != OP_REM || remainder->type == TYPE(U64)) return;
    const IrExpr *name = ir_operand(remainder, 0), *divisor = ir_operand(remainder, 1);
    if (name->kind != IR_NAME || divisor->kind != IR_CONST) return;
    int64_t *modulus = &analysis->values[name->var->id].modulus;
    if (divisor->constant.integer > *modulus) *modulus = divisor->constant.integer;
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
