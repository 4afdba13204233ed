// When each thread holds all of its indices of a row in registers, a later loop over the row need not load or
// compute again what an earlier one did.
#include "emit/opt/opt.h"

// How far back a loop looks. Older values would take too many registers, and the search too much time.
enum { MOST_EARLIER_LOOPS = 4 };

static bool has_tests(const Survey *survey) {
    VEC_EACH (stream, survey->streams)
        if ((*stream)->is_valid) return true;
    return false;
}

// Whether the first loop has run whenever the second does, and with the same chunks.
static bool are_alike(const Survey *first, const Survey *second) {
    for (uint32_t i = 0; i < 2; i++)
        if (!ir_equal(ir_origin(stmt_operand(first->loop, i)), ir_origin(stmt_operand(second->loop, i))))
            return false;
    return first->owner == second->owner && !has_tests(first) && !has_tests(second);
}

static bool is_same_at_each_index(const Survey *first, const IrExpr *earlier, const Survey *second,
                                  const IrExpr *later) {
    Cloner cloner = {.kernel = first->kernel};
    clone_rename(&cloner, second->loop->counters.items[0], first->loop->counters.items[0]);
    return ir_equal(earlier, clone_expr(&cloner, later));
}

typedef struct {
    const IrExpr *value;
    bool is_changed;
} Watcher;

static bool reads(const IrExpr *expr, const IrVar *root) {
    VEC_EACH (operand, expr->operands)
        if (reads(*operand, root)) return true;
    return expr->kind == IR_PLACE && expr->var->root == root;
}

static void watch_place(Watcher *watch, const IrExpr *place) {
    watch->is_changed |=
        ir_is_place(place) && place->var->root->space == SPACE_LOCAL && reads(watch->value, place->var->root);
}

static void watch_stmt(void *context, IrStmt *stmt) {
    if (stmt_is_assignment(stmt)) watch_place(context, stmt_operand(stmt, 0));
}

static void watch_expr(void *context, IrExpr *expr) {
    if (expr->kind == IR_INTRINSIC)
        VEC_EACH (operand, expr->operands) watch_place(context, *operand);
}

// Whether a variable that the value reads is assigned in either loop, or between them.
static bool changes_between(const Survey *first, const Survey *second, const IrExpr *value) {
    Watcher watch = {.value = value};
    IrStmt *const *stmt = first->owner->items;
    while (*stmt != first->loop) stmt++;
    do {
        ir_walk_stmt(*stmt, &(IrVisitor){.stmt = watch_stmt, .expr = watch_expr, .context = &watch});
    } while (*stmt++ != second->loop);
    return watch.is_changed;
}

static bool link_streams(const Survey *first, const Survey *second) {
    bool has_link = false;
    VEC_EACH (later, second->streams) {
        VEC_EACH (earlier, first->streams) {
            if ((*later)->same_as || (*earlier)->place->var->root->is_writable || (*earlier)->is_hot ||
                (*later)->is_hot || !(*earlier)->base ||
                !is_same_at_each_index(first, (*earlier)->place, second, (*later)->place))
                continue;
            (*later)->same_as = *earlier;
            has_link = true;
        }
    }
    return has_link;
}

// One value is kept for a loop, the last that it repeats, since that has the others inside it.
static void link_costly(const Survey *first, const Survey *second) {
    VEC_EACH (later, second->costly)
        if ((*later)->same_as) return;
    for (uint32_t i = second->costly.count; i-- > 0;) {
        Costly *later = second->costly.items[i];
        VEC_EACH (earlier, first->costly) {
            if ((*earlier)->same_as ||
                !is_same_at_each_index(first, (*earlier)->closed, second, later->closed) ||
                changes_between(first, second, (*earlier)->closed))
                continue;
            later->same_as = *earlier;
            (*earlier)->is_kept = true;
            return;
        }
    }
}

bool link_repeats(Schedule *schedule) {
    bool has_link = false;
    Survey *const *loops = schedule->loops.items;
    for (uint32_t second = 1; second < schedule->loops.count; second++) {
        for (uint32_t first = second > MOST_EARLIER_LOOPS ? second - MOST_EARLIER_LOOPS : 0; first < second;
             first++) {
            if (!are_alike(loops[first], loops[second])) continue;
            has_link |= link_streams(loops[first], loops[second]);
            link_costly(loops[first], loops[second]);
        }
    }
    return has_link;
}
