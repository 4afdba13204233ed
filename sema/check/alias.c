// `atomic-alias`: between two barriers, an array is used plainly or atomically, never both; in an array of
// structs, each field is. Shared memory and global memory have different barriers, so each gets its own pass.
#include "sema/check/check.h"

typedef struct {
    Span span;
    const char *verb;
    const IrStmt *stmt;
    const CallPath *path;
    uint32_t order; // in the text, with calls expanded
} Access;

typedef struct {
    Space space;
    GroupKind barrier;
    bool *is_atomic;   // by root: somewhere in the kernel
    bool *is_reported; // by root
    uint32_t *order;   // by statement
    uint32_t statements;
    Map fields; // (root, the field's first scalar) -> a number for it
} Phases;

static bool is_atomic_access(const IrExpr *expr) {
    return ir_is_intrinsic(expr, INTRINSIC_ATOMIC) || ir_is_intrinsic(expr, INTRINSIC_TAKE) ||
           ir_is_intrinsic(expr, INTRINSIC_GROUP_TAKE);
}

static void suggest_barrier(const Flow *flow, Diagnostic *error, const IrVar *root, const Access *earlier,
                            const Access *later) {
    const Phases *phases = flow->context;
    const char *barrier = phases->space == SPACE_SHARED ? "sync_threads()" : "grid.sync()";
    bool crosses_iterations = earlier->order > later->order;
    bool is_uniform = !(cause_spread(flow->check->uniformity[later->stmt->id].control) & flow->concurrent);
    if (earlier->stmt == later->stmt) {
        diagnostic_help(error, "read it into a `let` first, and put `%s` between the two", barrier);
    } else if (crosses_iterations) {
        diagnostic_help_at(error, earlier->stmt->span,
                           "put `%s` after this, before the loop comes round again", barrier);
    } else {
        diagnostic_help_at(error, later->stmt->span, "put `%s` before this%s", barrier,
                           is_uniform ? "" : ", at a point that all threads reach");
    }
    if (phases->space == SPACE_GLOBAL && root->type != TYPE(COUNTER))
        diagnostic_help(error, "or make every access atomic, with `load` and `store`; `sync_threads()` does "
                               "not order other blocks");
}

static void report_mix(const Flow *flow, const IrVar *root, const Access *earlier, const Access *later) {
    const Phases *phases = flow->context;
    Diagnostic *error =
        diagnostic_error(flow->check->diagnostics, CODE_ATOMIC_ALIAS, later->span,
                         "`%s` is used both plainly and atomically, with no %s barrier between", root->name,
                         phases->space == SPACE_SHARED ? "block" : "grid");
    diagnostic_note(error, (Span){0}, "here it is %s", later->verb);
    note_call_path(error, later->path);
    diagnostic_note(error, earlier->span, "and here it is %s%s", earlier->verb,
                    earlier->order > later->order ? ", in the iteration before" : "");
    if (earlier->path != later->path) note_call_path(error, earlier->path);
    suggest_barrier(flow, error, root, earlier, later);
}

static void access_fields(Flow *flow, const IrVar *root, const Type *type, int offset, const Access *here,
                          bool is_atomic) {
    Phases *phases = flow->context;
    Arena *scratch = flow->check->scratch;
    for (int i = 0; i < type->field_count; i++)
        access_fields(flow, root, type->fields[i].type, offset + type->fields[i].first_scalar, here,
                      is_atomic);
    if (!type_is_scalar(type) || phases->is_reported[root->id]) return;
    void **number =
        map_slot(scratch, &phases->fields, (uint32_t[]){root->id, (uint32_t)offset}, 2 * sizeof(uint32_t));
    if (!*number) *number = NEW(scratch, uint32_t, (uint32_t)phases->fields.count);
    uint32_t key = *(uint32_t *)*number * 2;
    const Access *other = trie_get(flow->facts, key + !is_atomic);
    if (other) {
        phases->is_reported[root->id] = true;
        report_mix(flow, root, other, here);
    }
    flow->facts = trie_set(scratch, flow->facts, key + is_atomic, here);
}

static void access(Flow *flow, const IrStmt *stmt, const IrExpr *place, Span span, bool is_atomic,
                   const char *verb) {
    Phases *phases = flow->context;
    const IrVar *root = place->var->root;
    if (root->space != phases->space || !phases->is_atomic[root->id]) return;
    Access *here = NEW(flow->check->scratch, Access, span, verb, stmt, flow->path, phases->order[stmt->id]);
    access_fields(flow, root, place->type, field_offset(place), here, is_atomic);
}

static void on_expr(Flow *flow, const IrStmt *stmt, const IrExpr *expr) {
    const Phases *phases = flow->context;
    if (expr->kind == IR_LOAD) access(flow, stmt, ir_operand(expr, 0), expr->span, false, "read plainly");
    if (is_atomic_access(expr))
        access(flow, stmt, ir_operand(expr, 0), expr->span, true, "accessed atomically");
    if (ir_is_barrier(expr, phases->barrier)) flow->facts = NULL;
}

static void on_stmt(Flow *flow, const IrStmt *stmt) {
    const Phases *phases = flow->context;
    if (stmt->kind == IR_COPY)
        access(flow, stmt, stmt_operand(stmt, 1), stmt_operand(stmt, 1)->span, false, "read plainly");
    if (stmt_is_assignment(stmt))
        access(flow, stmt, stmt_operand(stmt, 0), stmt_operand(stmt, 0)->span, false, "written plainly");
    // A fill lies between barriers of its own, or is the first that touches the array.
    if (stmt_fills_shared(stmt) && phases->space == SPACE_SHARED) flow->facts = NULL;
}

static void number_stmt(void *context, IrStmt *stmt) {
    Phases *phases = context;
    phases->order[stmt->id] = phases->statements++;
}

static void find_atomics(void *context, IrExpr *expr) {
    if (is_atomic_access(expr)) ((Phases *)context)->is_atomic[ir_operand(expr, 0)->var->root->id] = true;
}

void check_atomic_alias(const Check *check) {
    const IrKernel *kernel = check->kernel;
    diagnostics_append(check->diagnostics, kernel->plain_uses);
    if (kernel->plain_uses->error_count) return;
    Phases phases = {.is_atomic = NEW_ARRAY(check->scratch, bool, kernel->var_count),
                     .is_reported = NEW_ARRAY(check->scratch, bool, kernel->var_count),
                     .order = NEW_ARRAY(check->scratch, uint32_t, kernel->stmt_count)};
    ir_walk(&kernel->function.body,
            &(IrVisitor){.stmt = number_stmt, .expr = find_atomics, .context = &phases});
    for (phases.space = SPACE_SHARED; phases.space <= SPACE_GLOBAL; phases.space++) {
        phases.barrier = phases.space == SPACE_SHARED ? GROUP_BLOCK : GROUP_GRID;
        flow_run(&(Flow){.check = check,
                         .concurrent = group_spread(kernel, (Group){.kind = phases.barrier}),
                         .on_expr = on_expr,
                         .on_stmt = on_stmt,
                         .context = &phases});
    }
}
