// Makes the output read like the source: removes proved checks, dead code and needless temporaries.
#include "emit/emit.h"

static void drop_if_proved(void *context, IrExpr *expr) {
    (void)context;
    if (expr->kind != IR_CHECK || expr->is_checked) return;
    for (uint32_t i = 1; i < expr->operands.count; i++) REQUIRE(!ir_can_fault(ir_operand(expr, i)));
    *expr = *ir_operand(expr, 0);
}

void drop_proved_checks(IrKernel *kernel) {
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = drop_if_proved});
}

typedef struct {
    Arena *arena;
    int32_t *uses;       // by variable
    IrExpr **stands_for; // by variable: the expression that replaces it
    int32_t step;
} Tidier;

static void count_use(void *context, IrExpr *expr) {
    Tidier *tidier = context;
    if (expr->kind == IR_NAME || expr->kind == IR_PLACE) tidier->uses[expr->var->id] += tidier->step;
}

static void release(Tidier *tidier, IrExpr *expr) {
    ir_walk_expr(expr, &(IrVisitor){.expr = count_use, .context = tidier});
}

static void remove_dead(Tidier *tidier, IrBlock *block);

static void remove_dead_params(Tidier *tidier, IrExpr *call) {
    IrVars *params = &call->function->params;
    remove_dead(tidier, &call->function->body);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < params->count; i++) {
        if (!tidier->uses[params->items[i]->id]) {
            release(tidier, ir_operand(call, i));
            continue;
        }
        params->items[kept] = params->items[i];
        call->operands.items[kept++] = ir_operand(call, i);
    }
    params->count = call->operands.count = kept;
}

static bool is_dead(Tidier *tidier, IrStmt *stmt) {
    bool defines_unused = (stmt->kind == IR_LET || stmt->kind == IR_DECLARE) && !tidier->uses[stmt->var->id];
    if (defines_unused && !stmt->operands.count) return true;
    if (defines_unused) {
        stmt->kind = IR_EVALUATE;
        stmt->var = NULL;
    }
    if (stmt->kind != IR_EVALUATE) return false;
    IrExpr *value = stmt_operand(stmt, 0);
    while (value->kind == IR_PURE && value->op == OP_CONVERT && !value->is_checked)
        value = stmt->operands.items[0] = ir_operand(value, 0);
    if (value->kind >= IR_CALL || ir_can_fault(value)) return false;
    release(tidier, value);
    return true;
}

// Goes backwards, so that removing a use can make its definition dead in the same pass.
static void remove_dead(Tidier *tidier, IrBlock *block) {
    uint32_t first_kept = block->count;
    for (uint32_t i = block->count; i-- > 0;) {
        IrStmt *stmt = block->items[i];
        remove_dead(tidier, &stmt->otherwise);
        remove_dead(tidier, &stmt->body);
        if (stmt->operands.count && VEC_LAST(stmt->operands)->kind == IR_CALL)
            remove_dead_params(tidier, VEC_LAST(stmt->operands));
        if (!is_dead(tidier, stmt)) block->items[--first_kept] = stmt;
    }
    if (first_kept)
        *block =
            (IrBlock){block->items + first_kept, block->count - first_kept, block->capacity - first_kept};
}

static void substitute(void *context, IrExpr *expr) {
    const Tidier *tidier = context;
    if ((expr->kind == IR_NAME || expr->kind == IR_PLACE) && tidier->stands_for[expr->var->id])
        *expr = *tidier->stands_for[expr->var->id];
}

static void choose_substitute(void *context, IrStmt *stmt) {
    Tidier *tidier = context;
    if (stmt->kind != IR_LET || !stmt->var->is_temporary) return;
    IrExpr *value = stmt_operand(stmt, 0);
    bool is_single_value = stmt->var->kind == VAR_VALUE && tidier->uses[stmt->var->id] == 1;
    if (ir_is_leaf(value) || (is_single_value && ir_is_stable(value)))
        tidier->stands_for[stmt->var->id] = value;
}

static void count_uses(Tidier *tidier, const IrKernel *kernel) {
    tidier->uses = NEW_ARRAY(tidier->arena, int32_t, kernel->var_count);
    tidier->step = 1;
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = count_use, .context = tidier});
    tidier->step = -1;
}

static void keep_unless_substituted(void *context, IrStmt *stmt, IrBlock *out) {
    const Tidier *tidier = context;
    if (stmt->kind != IR_LET || !tidier->stands_for[stmt->var->id]) VEC_PUSH(tidier->arena, *out, stmt);
}

static void count_check(void *context, IrExpr *expr) {
    *(uint32_t *)context += expr->is_checked;
}

static uint32_t count_checks(const IrKernel *kernel) {
    uint32_t checks = 0;
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = count_check, .context = &checks});
    return checks;
}

void tidy(IrKernel *kernel) {
    uint32_t checks = count_checks(kernel);
    Tidier tidier = {.arena = kernel->arena,
                     .stands_for = NEW_ARRAY(kernel->arena, IrExpr *, kernel->var_count)};
    count_uses(&tidier, kernel);
    remove_dead(&tidier, &kernel->function.body);
    ir_walk(&kernel->function.body,
            &(IrVisitor){.stmt = choose_substitute, .expr = substitute, .context = &tidier});
    ir_rewrite(&kernel->function.body, keep_unless_substituted, &tidier);
    REQUIRE(count_checks(kernel) == checks);
}
