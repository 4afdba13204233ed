// A parameter's shape may name a variable that is defined after it, so all variables are copied first.
#include "sema/ir/clone.h"

static void **slot_of(Cloner *cloner, const IrVar *var) {
    return map_slot(cloner->kernel->arena, &cloner->renamed, &var, sizeof var);
}

void clone_rename(Cloner *cloner, const IrVar *from, IrVar *to) {
    *slot_of(cloner, from) = to;
}

static IrVar *renamed(Cloner *cloner, IrVar *var) {
    IrVar *copy = var ? *slot_of(cloner, var) : NULL;
    return copy ? copy : var;
}

static void copy_vars(Cloner *cloner, IrVars vars) {
    VEC_EACH (var, vars) {
        IrVar *copy = arena_copy(cloner->kernel->arena, *var, sizeof *copy);
        if (!cloner->keeps_ids) copy->id = cloner->kernel->var_count++;
        clone_rename(cloner, *var, copy);
    }
}

static void copy_vars_of_stmt(void *context, IrStmt *stmt) {
    copy_vars(context, (IrVars){.items = &stmt->var, .count = stmt->var != NULL});
    copy_vars(context, stmt->counters);
}

static void copy_vars_of_expr(void *context, IrExpr *expr) {
    if (expr->kind >= IR_CALL && expr->function) copy_vars(context, expr->function->params);
}

static Shape clone_shape(Cloner *cloner, Shape shape) {
    Shape copy = {shape.rank, NEW_ARRAY(cloner->kernel->arena, IrExpr *, shape.rank)};
    for (uint32_t axis = 0; axis < shape.rank; axis++)
        copy.extents[axis] = clone_expr(cloner, shape.extents[axis]);
    return copy;
}

static IrVar *finish_var(Cloner *cloner, IrVar *var, IrExpr *value) {
    IrVar *copy = renamed(cloner, var);
    copy->root = renamed(cloner, var->root);
    copy->shape = clone_shape(cloner, var->shape);
    copy->value = var->value ? value : NULL;
    return copy;
}

static IrVars finish_vars(Cloner *cloner, IrVars vars, const IrExprs *values) {
    IrVars copies = {0};
    for (uint32_t i = 0; i < vars.count; i++)
        VEC_PUSH(cloner->kernel->arena, copies,
                 finish_var(cloner, vars.items[i], values && i < values->count ? values->items[i] : NULL));
    return copies;
}

static IrExprs clone_exprs(Cloner *cloner, IrExprs exprs) {
    IrExprs copies = {0};
    VEC_EACH (expr, exprs) VEC_PUSH(cloner->kernel->arena, copies, clone_expr(cloner, *expr));
    return copies;
}

static void clone_stmts(Cloner *cloner, const IrBlock *block, IrBlock *out) {
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        IrStmt *copy = arena_copy(cloner->kernel->arena, stmt, sizeof *stmt);
        if (!cloner->keeps_ids) copy->id = cloner->kernel->stmt_count++;
        copy->operands = clone_exprs(cloner, stmt->operands);
        if (stmt->var)
            copy->var = finish_var(cloner, stmt->var, copy->operands.count ? stmt_operand(copy, 0) : NULL);
        copy->counters = finish_vars(cloner, stmt->counters, NULL);
        copy->body = copy->otherwise = (IrBlock){0};
        clone_stmts(cloner, &stmt->body, &copy->body);
        clone_stmts(cloner, &stmt->otherwise, &copy->otherwise);
        VEC_PUSH(cloner->kernel->arena, *out, copy);
    }
}

static IrFunction clone_function(Cloner *cloner, const IrFunction *function, const IrExprs *arguments) {
    IrFunction copy = {function->name,
                       function->span,
                       finish_vars(cloner, function->params, arguments),
                       function->result,
                       {0}};
    clone_stmts(cloner, &function->body, &copy.body);
    return copy;
}

IrExpr *clone_expr(Cloner *cloner, const IrExpr *expr) {
    IrExpr *copy = arena_copy(cloner->kernel->arena, expr, sizeof *expr);
    copy->operands = clone_exprs(cloner, expr->operands);
    if (expr->kind == IR_NAME || ir_is_place(expr)) {
        copy->var = renamed(cloner, expr->var);
        copy->shape = clone_shape(cloner, expr->shape);
    } else if (expr->kind >= IR_CALL && expr->function) {
        IrFunction function = clone_function(cloner, expr->function, &copy->operands);
        copy->function = arena_copy(cloner->kernel->arena, &function, sizeof function);
    }
    return copy;
}

static void copy_vars_in(Cloner *cloner, const IrBlock *block) {
    ir_walk(block, &(IrVisitor){.stmt = copy_vars_of_stmt,
                                .expr = copy_vars_of_expr,
                                .context = cloner,
                                .enters_prelude = true});
}

void clone_block(Cloner *cloner, const IrBlock *block, IrBlock *out) {
    copy_vars_in(cloner, block);
    clone_stmts(cloner, block, out);
}

IrKernel *clone_kernel(const IrKernel *kernel) {
    IrKernel *copy = arena_copy(kernel->arena, kernel, sizeof *kernel);
    Cloner cloner = {.kernel = copy, .keeps_ids = true};
    copy_vars(&cloner, kernel->function.params);
    copy_vars_in(&cloner, &kernel->function.body);
    copy->function = clone_function(&cloner, &kernel->function, NULL);
    return copy;
}
