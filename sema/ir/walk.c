// Walking and rewriting the IR.
#include "sema/ir/ir.h"

void ir_walk_expr(IrExpr *expr, const IrVisitor *visitor) {
    if (expr->block) ir_walk(expr->block, visitor);
    VEC_EACH (operand, expr->operands) ir_walk_expr(*operand, visitor);
    bool enters =
        expr->kind == IR_CALL ? !visitor->skips_calls : expr->kind == IR_INTRINSIC && visitor->enters_prelude;
    if (enters && expr->function) ir_walk(&expr->function->body, visitor);
    if (visitor->expr) visitor->expr(visitor->context, expr);
}

void ir_walk_stmt(IrStmt *stmt, const IrVisitor *visitor) {
    if (visitor->stmt) visitor->stmt(visitor->context, stmt);
    VEC_EACH (operand, stmt->operands) ir_walk_expr(*operand, visitor);
    ir_walk(&stmt->body, visitor);
    ir_walk(&stmt->otherwise, visitor);
}

void ir_walk(const IrBlock *block, const IrVisitor *visitor) {
    VEC_EACH (stmt, *block) ir_walk_stmt(*stmt, visitor);
}

void ir_each_block(IrBlock *block, void (*visit)(void *context, IrBlock *block), void *context) {
    VEC_EACH (stmt, *block) {
        VEC_EACH (operand, (*stmt)->operands)
            if ((*operand)->kind == IR_CALL) ir_each_block(&(*operand)->function->body, visit, context);
        ir_each_block(&(*stmt)->body, visit, context);
        ir_each_block(&(*stmt)->otherwise, visit, context);
    }
    visit(context, block);
}

typedef struct {
    IrRewrite *rewrite;
    void *context;
} Rewriter;

static void rewrite_block(void *context, IrBlock *block) {
    const Rewriter *rewriter = context;
    IrBlock out = {0};
    VEC_EACH (stmt, *block) rewriter->rewrite(rewriter->context, *stmt, &out);
    *block = out;
}

void ir_rewrite(IrBlock *block, IrRewrite *rewrite, void *context) {
    ir_each_block(block, rewrite_block, &(Rewriter){rewrite, context});
}

void ir_clear_checks(IrExpr *expr) {
    expr->is_checked = false;
    VEC_EACH (operand, expr->operands) ir_clear_checks(*operand);
}
