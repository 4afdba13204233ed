// Moves parts of expressions out into statements, so that their order is explicit: first the effects, for
// the analyses, and at the very end the run-time checks, because C evaluates operands in any order.
// Nodes are rewritten in place, so pointers to them stay good.
#include "sema/ir/build.h"

typedef struct {
    Builder at;
    bool moves_checks;
} Flattener;

static void flatten_block(Flattener flattener, IrBlock *block);
static void flatten_expr(Flattener flattener, IrExpr *expr, bool is_root);

static bool must_move(Flattener flattener, const IrExpr *expr) {
    return ir_has_effects(expr) || (flattener.moves_checks && ir_can_fault(expr));
}

static Builder beside(Flattener flattener, const IrExpr *expr) {
    return (Builder){flattener.at.kernel, flattener.at.block, expr->span, expr->is_unsafe};
}

static const char *name_for(const IrExpr *expr) {
    if (expr->kind == IR_CALL || expr->kind == IR_INTRINSIC) return "result";
    return expr->kind == IR_CHECK && expr->check == CHECK_INDEX ? "index" : "value";
}

// Evaluates a value, or a place's indices, now, and leaves names in their stead.
static void spill(Flattener flattener, IrExpr *expr) {
    if (ir_is_place(expr) || ir_is_leaf(expr)) {
        VEC_EACH (operand, expr->operands) spill(flattener, *operand);
        return;
    }
    IrExpr *moved = arena_copy(flattener.at.kernel->arena, expr, sizeof *expr);
    if (expr->kind == IR_CHECK && expr->check != CHECK_TOTAL && ir_is_leaf(ir_operand(expr, 0))) {
        build_stmt(beside(flattener, expr), IR_EVALUATE, OPERANDS(moved));
        *expr = *ir_operand(moved, 0);
    } else {
        *expr = *build_leaf(beside(flattener, expr), name_for(expr), moved);
    }
}

// An operand is evaluated ahead if a later one has effects, which could change what it reads. A later check
// changes nothing, and the checks of the earlier operand have moved already.
static void flatten_operands(Flattener flattener, IrExprs operands, bool last_is_root) {
    uint32_t last_effect = 0;
    for (uint32_t i = 0; i < operands.count && !flattener.moves_checks; i++)
        if (ir_has_effects(operands.items[i])) last_effect = i;
    for (uint32_t i = 0; i < operands.count; i++) {
        flatten_expr(flattener, operands.items[i], last_is_root && i + 1 == operands.count);
        if (i < last_effect) spill(flattener, operands.items[i]);
    }
}

static void flatten_select(Flattener flattener, IrExpr *select) {
    flatten_expr(flattener, ir_operand(select, 0), false);
    if (!must_move(flattener, select)) return;
    Builder at = beside(flattener, select);
    IrVar *chosen = build_temporary(at, "chosen", select->type, (Shape){0});
    IrStmt *branch = build_stmt(at, IR_IF, OPERANDS(ir_operand(select, 0)));
    branch->span = ir_operand(select, 0)->span;
    for (uint32_t arm = 1; arm <= 2; arm++) {
        at.block = arm == 1 ? &branch->body : &branch->otherwise;
        build_stmt(at, IR_STORE, OPERANDS(build_use(at, chosen), ir_operand(select, arm)));
        flatten_block(flattener, at.block);
    }
    *select = *build_load(at, build_use(at, chosen));
}

static void flatten_expr(Flattener flattener, IrExpr *expr, bool is_root) {
    if (expr->kind == IR_SELECT) {
        flatten_select(flattener, expr);
        return;
    }
    if (expr->kind == IR_SEQUENCE) {
        flatten_block(flattener, expr->block);
        VEC_EACH (stmt, *expr->block) VEC_PUSH(flattener.at.kernel->arena, *flattener.at.block, *stmt);
        flatten_expr(flattener, ir_operand(expr, 0), is_root);
        *expr = *ir_operand(expr, 0);
        return;
    }
    flatten_operands(flattener, expr->operands, false);
    bool is_effect = expr->kind >= IR_CALL;
    if (is_effect && expr->function) flatten_block(flattener, &expr->function->body);
    if (!is_root && (is_effect || (flattener.moves_checks && expr->is_checked))) spill(flattener, expr);
}

// A condition that needs statements is tested inside the loop.
static void move_condition_inside(Flattener flattener, IrStmt *loop) {
    IrBlock body = {0};
    Builder at = {flattener.at.kernel, &body, loop->span, loop->is_unsafe};
    IrStmt *test = build_stmt(at, IR_IF, OPERANDS(build_op(at, OP_NOT, OPERANDS(stmt_operand(loop, 0)))));
    VEC_EACH (stmt, loop->body) VEC_PUSH(at.kernel->arena, body, *stmt);
    at.block = &test->body;
    build_stmt(at, IR_BREAK, NULL);
    loop->operands.items[0] = build_bool(at, true);
    loop->body = body;
}

// Whether the statement's last operand may be an effect or check itself.
static bool has_root(const IrStmt *stmt) {
    if (stmt->kind == IR_STORE) return stmt_operand(stmt, 0)->kind == IR_PLACE;
    if (stmt->kind == IR_DECLARE) return stmt->var->space == SPACE_LOCAL;
    return stmt->kind == IR_LET || stmt->kind == IR_EVALUATE || stmt->kind == IR_RETURN;
}

static void flatten_block(Flattener flattener, IrBlock *block) {
    IrBlock out = {0};
    flattener.at.block = &out;
    VEC_EACH (each, *block) {
        IrStmt *stmt = *each;
        if (stmt->kind == IR_WHILE && must_move(flattener, stmt_operand(stmt, 0)))
            move_condition_inside(flattener, stmt);
        flatten_operands(flattener, stmt->operands, has_root(stmt));
        flatten_block(flattener, &stmt->body);
        flatten_block(flattener, &stmt->otherwise);
        VEC_PUSH(flattener.at.kernel->arena, out, stmt);
    }
    *block = out;
}

void ir_flatten(IrKernel *kernel) {
    flatten_block((Flattener){.at.kernel = kernel}, &kernel->function.body);
}

void ir_flatten_checks(IrKernel *kernel) {
    flatten_block((Flattener){.at.kernel = kernel, .moves_checks = true}, &kernel->function.body);
}
