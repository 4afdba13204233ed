// Checks the invariants of flat IR, so that a faulty pass stops the compiler and emits nothing.
#include "sema/ir/ir.h"

typedef struct {
    const IrFunction **owners; // by variable: the function in which it is in scope, or null
    const IrFunction *function;
    bool is_in_loop;
} Verifier;

static void verify_function(Verifier verifier, const IrFunction *function);

static void verify_expr(Verifier verifier, const IrExpr *expr, bool is_root) {
    REQUIRE(expr->kind != IR_SEQUENCE && (is_root || expr->kind < IR_CALL));
    REQUIRE(ir_is_place(expr) || !expr->type || type_is_scalar(expr->type));
    VEC_EACH (operand, expr->operands) verify_expr(verifier, *operand, false);
    if (expr->kind == IR_NAME || expr->kind == IR_PLACE) {
        REQUIRE(expr->var->table || verifier.owners[expr->var->id] == verifier.function);
        REQUIRE((expr->kind == IR_NAME) == (expr->var->kind == VAR_VALUE));
    } else if (expr->kind == IR_PURE) {
        REQUIRE(expr->operands.count == ir_ops[expr->op].arity);
        REQUIRE(type_is(ir_operand(expr, 0)->type, ir_ops[expr->op].takes));
        const Type *others = ir_ops[expr->op].flags & OP_SHIFT ? TYPE(INT) : ir_operand(expr, 0)->type;
        for (uint32_t i = 1; i < expr->operands.count; i++) REQUIRE(ir_operand(expr, i)->type == others);
    } else if (expr->kind == IR_LOAD) {
        REQUIRE(ir_is_place(ir_operand(expr, 0)) && ir_operand(expr, 0)->shape.rank == 0);
    } else if (expr->kind == IR_ELEMENT || expr->kind == IR_SLICE) {
        REQUIRE(ir_operand(expr, 0)->shape.rank > 0 && type_is(ir_operand(expr, 1)->type, FAMILY_INT));
    } else if (expr->kind >= IR_CALL && expr->function) {
        REQUIRE(expr->operands.count == expr->function->params.count);
        for (uint32_t i = 0; i < expr->operands.count; i++)
            REQUIRE(ir_operand(expr, i)->type == expr->function->params.items[i]->type);
        verify_function(verifier, expr->function);
    }
}

static void set_owner(Verifier verifier, const IrStmt *stmt, const IrFunction *owner) {
    if (stmt->var) verifier.owners[stmt->var->id] = owner;
    VEC_EACH (counter, stmt->counters) verifier.owners[(*counter)->id] = owner;
}

static void verify_block(Verifier verifier, const IrBlock *block) {
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        VEC_EACH (operand, stmt->operands)
            verify_expr(verifier, *operand, operand == &VEC_LAST(stmt->operands));
        if (stmt_is_assignment(stmt))
            REQUIRE(ir_is_place(stmt_operand(stmt, 0)) &&
                    (stmt->bytes || stmt_operand(stmt, 0)->type == stmt_operand(stmt, 1)->type));
        if (stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE) REQUIRE(verifier.is_in_loop);
        Verifier inner = verifier;
        inner.is_in_loop |= stmt_is_loop(stmt);
        set_owner(verifier, stmt, verifier.function);
        verify_block(inner, &stmt->body);
        verify_block(inner, &stmt->otherwise);
        if (stmt_is_loop(stmt)) set_owner(verifier, stmt, NULL);
    }
    VEC_EACH (stmt, *block) set_owner(verifier, *stmt, NULL);
}

static void verify_function(Verifier verifier, const IrFunction *function) {
    VEC_EACH (param, function->params) verifier.owners[(*param)->id] = function;
    verify_block((Verifier){.owners = verifier.owners, .function = function}, &function->body);
}

void ir_verify(const IrKernel *kernel) {
    Arena scratch = {0};
    verify_function((Verifier){.owners = NEW_ARRAY(&scratch, const IrFunction *, kernel->var_count)},
                    &kernel->function);
    arena_release(&scratch);
}
