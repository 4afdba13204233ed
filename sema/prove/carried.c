// What can be told from a loop's text: the variables that it changes, and whether indices depend on them.
#include "sema/prove/run.h"

typedef struct {
    Arena *arena;
    const IrStmt *loop;
    LoopScan *scan;
    Map seen; // the roots in `changed`
} Scanner;

static void note_write(Scanner *scanner, const IrExpr *place) {
    IrVar *root = place->var->root;
    if (root->space != SPACE_LOCAL) return;
    void **seen = map_slot(scanner->arena, &scanner->seen, &root->id, sizeof root->id);
    if (!*seen) VEC_PUSH(scanner->arena, scanner->scan->changed, root);
    *seen = root;
}

static void scan_stmt(void *context, IrStmt *stmt) {
    Scanner *scanner = context;
    if (stmt->kind == IR_DECLARE) VEC_PUSH(scanner->arena, scanner->scan->declared, stmt->var);
    if (stmt_is_assignment(stmt)) note_write(scanner, stmt_operand(stmt, 0));
}

static bool uses_counter(const IrExpr *expr, const IrStmt *loop, int depth) {
    if (expr->kind == IR_NAME && expr->var->value)
        return depth < 4 && uses_counter(expr->var->value, loop, depth + 1);
    if (expr->kind == IR_NAME) return loop->counters.count && expr->var == loop->counters.items[0];
    VEC_EACH (operand, expr->operands)
        if (uses_counter(*operand, loop, depth)) return true;
    return false;
}

static void scan_expr(void *context, IrExpr *expr) {
    Scanner *scanner = context;
    if (expr->kind == IR_PURE && ir_ops[expr->op].flags & OP_SHIFT &&
        (expr->type == TYPE(INT) || ir_operand(expr, 0)->kind == IR_CONST))
        scanner->scan->shifts_by_counter |= uses_counter(ir_operand(expr, 1), scanner->loop, 0);
    if (expr->kind != IR_INTRINSIC) return;
    VEC_EACH (operand, expr->operands)
        if (ir_is_place(*operand)) note_write(scanner, *operand);
}

const LoopScan *scan_loop(Model *model, const IrStmt *loop) {
    Arena *arena = model->terms->arena;
    void **slot = map_slot(arena, &model->loop_scans, &loop, sizeof loop);
    if (*slot) return *slot;
    Scanner scanner = {.arena = arena, .loop = loop, .scan = *slot = NEW_ARRAY(arena, LoopScan, 1)};
    ir_walk(&loop->body, &(IrVisitor){.stmt = scan_stmt, .expr = scan_expr, .context = &scanner});
    return scanner.scan;
}

// Follows values back from the indices of memory that can be written, and from the counts that are claimed.
typedef struct {
    Model *model;
    IrExprs *sources; // by variable: all that is assigned to it
    IrExprs pending;
} Steering;

static void add_pending(Steering *steering, IrExpr *expr) {
    VEC_PUSH(steering->model->terms->arena, steering->pending, expr);
}

static void note_sources(void *context, IrStmt *stmt) {
    Steering *steering = context;
    const IrVar *target = stmt_is_assignment(stmt) ? stmt_operand(stmt, 0)->var->root : stmt->var;
    Arena *arena = steering->model->terms->arena;
    VEC_EACH (operand, stmt->operands) {
        if (target) VEC_PUSH(arena, steering->sources[target->id], *operand);
        VEC_EACH (counter, stmt->counters) VEC_PUSH(arena, steering->sources[(*counter)->id], *operand);
    }
}

static void note_seeds(void *context, IrExpr *expr) {
    Steering *steering = context;
    bool is_take = ir_is_intrinsic(expr, INTRINSIC_TAKE) || ir_is_intrinsic(expr, INTRINSIC_GROUP_TAKE);
    bool is_scan = expr->type == TYPE(INT) &&
                   (ir_is_intrinsic(expr, INTRINSIC_SCAN) || ir_is_intrinsic(expr, INTRINSIC_EXCLUSIVE_SUM));
    bool is_index = (expr->kind == IR_ELEMENT || expr->kind == IR_SLICE) &&
                    expr->var->root->space != SPACE_LOCAL && expr->var->root->is_writable;
    steering->model->has_claims |= is_take || is_scan;
    if (is_take || is_scan || is_index) add_pending(steering, ir_operand(expr, !is_scan));
}

static void follow_result(void *context, IrStmt *stmt) {
    if (stmt->kind == IR_RETURN && stmt->operands.count) add_pending(context, stmt_operand(stmt, 0));
}

static void follow_back(void *context, IrExpr *expr) {
    Steering *steering = context;
    if (expr->kind == IR_CALL)
        ir_walk(&expr->function->body,
                &(IrVisitor){.stmt = follow_result, .context = steering, .skips_calls = true});
    if (expr->kind != IR_NAME && expr->kind != IR_PLACE) return;
    const IrVar *var = expr->kind == IR_NAME ? expr->var : expr->var->root;
    if (steering->model->steers[var->id] || (expr->kind == IR_PLACE && var->space != SPACE_LOCAL)) return;
    steering->model->steers[var->id] = true;
    if (var->value) add_pending(steering, var->value);
    VEC_EACH (source, steering->sources[var->id]) add_pending(steering, *source);
}

void find_steering_variables(Model *model) {
    const IrKernel *kernel = model->check->kernel;
    Steering steering = {model, NEW_ARRAY(model->terms->arena, IrExprs, kernel->var_count), {0}};
    model->steers = NEW_ARRAY(model->terms->arena, bool, kernel->var_count);
    ir_walk(&kernel->function.body,
            &(IrVisitor){.stmt = note_sources, .expr = note_seeds, .context = &steering});
    while (steering.pending.count)
        ir_walk_expr(steering.pending.items[--steering.pending.count],
                     &(IrVisitor){.expr = follow_back, .context = &steering, .skips_calls = true});
}
