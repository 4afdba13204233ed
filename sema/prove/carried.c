// The variables that a loop changes, and formulas for those that count or cycle.
#include "sema/prove/run.h"

enum { LONGEST_CYCLE = 8 };

typedef struct {
    Arena *arena;
    const IrStmt *loop;
    LoopScan *scan;
    Map places; // root -> its index in `carried`, plus one
} Scanner;

static Carried *note_change(Scanner *scanner, const IrVar *root, bool *is_first) {
    void **place = map_slot(scanner->arena, &scanner->places, &root, sizeof root);
    *is_first = !*place;
    if (*is_first) {
        VEC_PUSH(scanner->arena, scanner->scan->carried, (Carried){.root = root});
        *place = arena_copy(scanner->arena, &scanner->scan->carried.count, sizeof(uint32_t));
    }
    return &scanner->scan->carried.items[*(uint32_t *)*place - 1];
}

static void note_write(Scanner *scanner, const IrExpr *place, const IrExpr *update) {
    bool is_first;
    if (!ir_is_scalar_variable(place->var->root)) return;
    Carried *carried = note_change(scanner, place->var->root, &is_first);
    carried->update = is_first ? update : NULL;
}

static void scan_stmt(void *context, IrStmt *stmt) {
    Scanner *scanner = context;
    if (stmt->var) VEC_PUSH(scanner->arena, scanner->scan->defined, stmt->var);
    VEC_EACH (counter, stmt->counters) VEC_PUSH(scanner->arena, scanner->scan->defined, *counter);
    if (stmt_is_assignment(stmt)) note_write(scanner, stmt_operand(stmt, 0), NULL);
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
    if (expr->kind == IR_PURE && ir_ops[expr->op].flags & OP_SHIFT)
        scanner->scan->shifts_by_counter |= uses_counter(ir_operand(expr, 1), scanner->loop, 0);
    if (expr->kind == IR_CALL)
        VEC_EACH (param, expr->function->params) VEC_PUSH(scanner->arena, scanner->scan->defined, *param);
    if (expr->kind != IR_INTRINSIC) return;
    VEC_EACH (operand, expr->operands)
        if (ir_is_place(*operand)) note_write(scanner, *operand, NULL);
}

// Whether a jump of this kind in the statement would leave it.
static bool jumps_out(const IrStmt *stmt, IrStmtKind kind) {
    if (stmt->kind == kind) return true;
    if (stmt_is_loop(stmt) && kind != IR_RETURN) return false;
    VEC_EACH (inner, stmt->body)
        if (jumps_out(*inner, kind)) return true;
    VEC_EACH (inner, stmt->otherwise)
        if (jumps_out(*inner, kind)) return true;
    return false;
}

const LoopScan *scan_loop(Run *run, const IrStmt *loop) {
    Arena *arena = run->terms->arena;
    void **slot = map_slot(arena, &run->model->loop_scans, &loop, sizeof loop);
    if (*slot) return *slot;
    Scanner scanner = {.arena = arena, .loop = loop, .scan = *slot = NEW_ARRAY(arena, LoopScan, 1)};
    VEC_EACH (counter, loop->counters) VEC_PUSH(arena, scanner.scan->defined, *counter);
    bool may_be_skipped = false;
    VEC_EACH (each, loop->body) {
        IrStmt *stmt = *each;
        if (stmt->kind == IR_STORE && !may_be_skipped && !ir_has_effects(stmt_operand(stmt, 1))) {
            note_write(&scanner, stmt_operand(stmt, 0), stmt_operand(stmt, 1));
            VEC_EACH (operand, stmt->operands)
                ir_walk_expr(*operand, &(IrVisitor){.expr = scan_expr, .context = &scanner});
        } else {
            ir_walk_stmt(stmt, &(IrVisitor){.stmt = scan_stmt, .expr = scan_expr, .context = &scanner});
        }
        may_be_skipped |= jumps_out(stmt, IR_CONTINUE);
        scanner.scan->breaks |= jumps_out(stmt, IR_BREAK);
        scanner.scan->returns |= jumps_out(stmt, IR_RETURN);
    }
    return scanner.scan;
}

// Whether all that it reads, but for `own`, is the same in every iteration. The loop's own names have no
// values at this point.
static bool is_invariant(const Run *run, const LoopScan *scan, const IrExpr *expr, const IrVar *own) {
    if (expr->kind == IR_NAME) return run->values[expr->var->id];
    if (expr->kind == IR_LOAD) {
        const IrVar *root = ir_operand(expr, 0)->var->root;
        VEC_EACH (carried, scan->carried)
            if (carried->root == root) return root == own;
        return ir_is_scalar_variable(root) && trie_get(run->state.locals, root->id);
    }
    VEC_EACH (operand, expr->operands)
        if (!is_invariant(run, scan, *operand, own)) return false;
    return true;
}

static const Term *next_value(Run *run, Carried carried, const Term *value) {
    Run aside = *run;
    aside.is_quiet = true;
    set_local(&aside, carried.root, value);
    return value_of(&aside, carried.update);
}

static const Term *value_in_cycle(Run *run, Carried carried, const Term *first, const Term *iterations) {
    Terms *terms = run->terms;
    const Term *cycle[LONGEST_CYCLE + 1] = {first};
    int length = 1;
    while ((cycle[length] = next_value(run, carried, cycle[length - 1])) != first)
        if (++length > (term_is_constant(first) ? LONGEST_CYCLE : 2)) return NULL;
    const Term *phase = term_modulo(terms, iterations, term_constant(terms, length)), *value = first;
    for (int i = 1; i < length; i++)
        value = term_choose(terms, term_equal(terms, phase, term_constant(terms, i)), cycle[i], value);
    return value;
}

const Term *value_after(Run *run, const LoopScan *scan, Carried carried, const Term *iterations) {
    Terms *terms = run->terms;
    const Type *type = carried.root->type;
    const Term *first = trie_get(run->state.locals, carried.root->id);
    if (!first || !carried.update || type_is(type, FAMILY_FLOAT) ||
        !is_invariant(run, scan, carried.update, carried.root))
        return NULL;
    if (type != TYPE(BOOL)) {
        const Term *any = term_variable(terms, ROLE_OPAQUE, interval_of_type(type), NULL);
        const Term *step = term_subtract(terms, next_value(run, carried, any), any);
        if (!term_mentions(terms, step, any))
            return term_add(terms, first, term_multiply(terms, iterations, step));
    }
    return value_in_cycle(run, carried, first, iterations);
}
