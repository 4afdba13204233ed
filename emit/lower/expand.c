// Collectives that the prelude implements become calls, and the shared memory of functions moves up.
#include "emit/emit.h"

#include "sema/ir/build.h"

static void expand(void *context, IrExpr *expr) {
    (void)context;
    if (expr->kind == IR_INTRINSIC && expr->function) expr->kind = IR_CALL;
    if (ir_is_intrinsic(expr, INTRINSIC_ASSUME_UNIFORM)) *expr = *ir_operand(expr, 0);
}

void expand_collectives(IrKernel *kernel) {
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = expand, .enters_prelude = true});
}

typedef struct {
    Builder caller;
    IrExpr *call;
} Hoist;

// The callee's variable becomes a parameter, and the caller declares another name for the same root. A
// declaration that can run again stays too, to mark for the race detector where the contents are lost.
static void lift_declarations(const Hoist *hoist, IrBlock *block) {
    Arena *arena = hoist->caller.kernel->arena;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        IrStmt *stmt = block->items[i];
        lift_declarations(hoist, &stmt->body);
        lift_declarations(hoist, &stmt->otherwise);
        if (stmt->kind != IR_DECLARE || stmt->var->space != SPACE_SHARED) {
            block->items[kept++] = stmt;
            continue;
        }
        IrVar *inner = stmt->var, *outer = build_declare(hoist->caller, inner->name, SPACE_SHARED,
                                                         inner->type, inner->shape, NULL)
                                               ->var;
        outer->root = inner->root;
        inner->is_param = true;
        if (stmt->can_repeat) block->items[kept++] = stmt;
        VEC_PUSH(arena, hoist->call->function->params, inner);
        VEC_PUSH(arena, hoist->call->operands, build_use(hoist->caller, outer));
    }
    block->count = kept;
}

static void hoist_from_call(void *context, IrStmt *stmt, IrBlock *out) {
    IrKernel *kernel = context;
    IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
    if (last && last->kind == IR_CALL)
        lift_declarations(&(Hoist){{.kernel = kernel, .block = out, .span = stmt->span}, last},
                          &last->function->body);
    VEC_PUSH(kernel->arena, *out, stmt);
}

// Otherwise each copy of a function would hold an offset of its own, and no two would print alike.
void hoist_shared(IrKernel *kernel) {
    ir_rewrite(&kernel->function.body, hoist_from_call, kernel);
}
