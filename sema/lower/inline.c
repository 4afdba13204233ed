// The launcher runs no gk function, but computes clauses and extents. Where those call functions that only
// do arithmetic, the calls are replaced by that arithmetic.
#include "sema/lower/lower.h"

enum { MOST_INLINED_NODES = 1000 };

typedef struct {
    Builder at;
    uint32_t first_var; // those from here on belong to the functions called
    int budget;
} Inliner;

static IrExpr *inline_expr(Inliner *inliner, const IrExpr *expr);

// The value that the statements from `first` on return, or null if they do more than `let`, `if` and
// `return`.
static IrExpr *inline_block(Inliner *inliner, const IrBlock *block, uint32_t first) {
    while (first < block->count && block->items[first]->kind == IR_LET &&
           !ir_has_effects(stmt_operand(block->items[first], 0)))
        first++;
    if (first == block->count) return NULL;
    const IrStmt *stmt = block->items[first];
    if (!stmt->operands.count) return NULL;
    IrExpr *value = inline_expr(inliner, stmt_operand(stmt, 0));
    if (!value || stmt->kind == IR_RETURN) return value;
    if (stmt->kind == IR_LET) return inline_block(inliner, block, first + 1);
    IrExpr *then = stmt->kind == IR_IF ? inline_block(inliner, &stmt->body, 0) : NULL;
    if (!then) return NULL;
    IrExpr *otherwise = stmt->otherwise.count ? inline_block(inliner, &stmt->otherwise, 0)
                                              : inline_block(inliner, block, first + 1);
    return otherwise ? build_select(inliner->at, value, then, otherwise) : NULL;
}

static IrExpr *inline_expr(Inliner *inliner, const IrExpr *expr) {
    if (inliner->budget-- <= 0 || ir_is_place(expr)) return NULL;
    if (expr->kind == IR_NAME && expr->var->id >= inliner->first_var)
        return expr->var->value ? inline_expr(inliner, expr->var->value) : NULL;
    if (ir_is_leaf(expr)) return build_copy(inliner->at, expr);
    if (expr->kind == IR_CALL) {
        VEC_EACH (operand, expr->operands)
            if (ir_has_effects(*operand) && !inline_expr(inliner, *operand)) return NULL;
        return inline_block(inliner, &expr->function->body, 0);
    }
    if (expr->kind != IR_PURE && expr->kind != IR_SELECT) return NULL;
    IrExpr *operands[OP_MAX_ARITY + 1] = {0};
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        operands[i] = inline_expr(inliner, ir_operand(expr, i));
        if (!operands[i]) return NULL;
    }
    if (expr->kind == IR_SELECT) return build_select(inliner->at, operands[0], operands[1], operands[2]);
    return ir_ops[expr->op].flags & OP_CONVERTS
               ? build_conversion(inliner->at, expr->op, expr->type, operands[0])
               : build_op(inliner->at, expr->op, operands);
}

IrExpr *lower_for_launcher(Lowerer *lowerer, AstExpr *syntax, const Type *type) {
    Inliner inliner = {builder_at(lowerer, syntax->span), lowerer->unit.kernel->var_count,
                       MOST_INLINED_NODES};
    IrExpr *expr = lower_as(lowerer, syntax, type);
    IrExpr *inlined =
        expr && !lowerer->unit.has_failed && ir_has_effects(expr) ? inline_expr(&inliner, expr) : NULL;
    return inlined ? inlined : expr;
}
