// Rejects assigning a whole array or row while a `let` view of it is still to be read, as in a swap of rows
// through a `let`: its author expects a copy, and the view would show the new contents.
#include "sema/check/check.h"

typedef struct {
    IrVars *views_of;  // by root
    bool *is_reported; // by view
} Views;

static const IrVar *parent_view(const IrVar *view) {
    return view->kind == VAR_ALIAS ? view->value->var : NULL;
}

static void read_through(Flow *flow, const IrExpr *place) {
    Views *views = flow->context;
    for (const IrVar *view = place->var; view; view = parent_view(view)) {
        const IrStmt *assignment = trie_get(flow->facts, view->id);
        // A `let` made after the assignment is meant to see it, whatever it was made from.
        if (!assignment && !view->is_param && !view->is_temporary) return;
        if (!assignment || views->is_reported[view->id]) continue;
        views->is_reported[view->id] = true;
        Diagnostic *error =
            diagnostic_error(flow->check->diagnostics, CODE_TYPE, assignment->span,
                             "this overwrites `%s` while `%s`, a view of it, is still to be read",
                             view->root->name, view->name);
        diagnostic_note(error, place->span, "this would read the new contents");
        diagnostic_help_at(error, view->span,
                           "`let` never copies an array; to keep the old contents, declare `%s` with `var`",
                           view->name);
    }
}

static void on_expr(Flow *flow, const IrStmt *stmt, const IrExpr *expr) {
    (void)stmt;
    if (expr->kind == IR_LOAD) read_through(flow, ir_operand(expr, 0));
}

static bool is_reached_through(const IrExpr *place, const IrVar *view) {
    const IrVar *var = place->var;
    while (var && var != view) var = parent_view(var);
    return var;
}

static bool is_field_of(const IrExpr *place, const Type *whole) {
    if (place->kind == IR_PLACE)
        return place->var->kind == VAR_ALIAS && is_field_of(place->var->value, whole);
    return (place->kind == IR_FIELD && ir_operand(place, 0)->type == whole) ||
           is_field_of(ir_operand(place, 0), whole);
}

// Assigning a struct counts for the arrays in it, but not for an array of which it is one element.
static bool overwrites(const IrStmt *assignment, const IrVar *view) {
    const IrExpr *target = stmt_operand(assignment, 0);
    int written = field_offset(target), seen = field_offset(view->value);
    return written < seen + view->type->scalar_count && seen < written + target->type->scalar_count &&
           (!assignment->whole || is_field_of(view->value, assignment->whole)) &&
           !is_reached_through(target, view);
}

static void on_stmt(Flow *flow, const IrStmt *stmt) {
    Views *views = flow->context;
    Arena *arena = flow->check->scratch;
    if (stmt->kind == IR_LET && stmt->var->kind == VAR_ALIAS)
        flow->facts = trie_set(arena, flow->facts, stmt->var->id, NULL);
    if (stmt->kind == IR_COPY) read_through(flow, stmt_operand(stmt, 1));
    if (stmt->kind != IR_COPY && stmt->kind != IR_FILL && !stmt->whole) return;
    VEC_EACH (view, views->views_of[stmt_operand(stmt, 0)->var->root->id])
        if (!trie_get(flow->facts, (*view)->id) && overwrites(stmt, *view))
            flow->facts = trie_set(arena, flow->facts, (*view)->id, stmt);
}

static void find_view(void *context, IrStmt *stmt) {
    Flow *flow = context;
    IrVar *var = stmt->var;
    if (stmt->kind == IR_LET && var->shape.rank && !var->is_temporary)
        VEC_PUSH(flow->check->scratch, ((Views *)flow->context)->views_of[var->root->id], var);
}

void check_stale_views(const Check *check) {
    uint32_t count = check->kernel->var_count;
    Views views = {NEW_ARRAY(check->scratch, IrVars, count), NEW_ARRAY(check->scratch, bool, count)};
    Flow flow = {.check = check, .on_expr = on_expr, .on_stmt = on_stmt, .context = &views};
    ir_walk(&check->kernel->function.body, &(IrVisitor){.stmt = find_view, .context = &flow});
    flow_run(&flow);
}
