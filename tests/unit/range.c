// The domain that drops run-time checks, against evaluating random expressions at one point. Whatever it
// concludes from facts that hold at the point must hold there too.
#include "sema/ir/range.h"
#include "unit.h"

enum { MOST_SEEN = 400 };

typedef struct {
    World *world;
    Point point;
    Ranges ranges;
    Symbol unknowns[UNKNOWN_COUNT];
    Symbol symbols[MOST_SEEN]; // each with its value at the point
    Wide values[MOST_SEEN];
    int seen;
} Path;

static int checks_dropped;

static Symbol evaluate(Path *path, IrExpr *expr, bool *has_faulted);

// Only the arm that is taken has a value, so the other counts as unknown.
static Symbol evaluate_select(Path *path, IrExpr *select, bool *has_faulted) {
    Symbol any = range_fresh(&path->ranges, interval_of_type(select->type)), operands[3];
    operands[0] = evaluate(path, ir_operand(select, 0), has_faulted);
    Wide condition;
    if (!value_at(path->world, ir_operand(select, 0), &path->point, &condition)) return any;
    for (uint32_t arm = 1; arm <= 2; arm++) {
        IrExpr *value = ir_operand(select, arm);
        bool is_known = value->kind == IR_CONST || (arm == 1) == (condition != 0);
        operands[arm] = is_known ? evaluate(path, value, has_faulted) : any;
    }
    return range_select(&path->ranges, select->type, operands,
                        interval_hull(range_interval(&path->ranges, operands[1]),
                                      range_interval(&path->ranges, operands[2])));
}

static Symbol evaluate_pure(Path *path, IrExpr *expr, bool *has_faulted) {
    Symbol operands[OP_MAX_ARITY] = {{0}};
    for (uint32_t i = 0; i < expr->operands.count; i++)
        operands[i] = evaluate(path, ir_operand(expr, i), has_faulted);
    if (*has_faulted) return operands[0];
    bool can_fault;
    Wide value;
    Symbol result = range_apply(&path->ranges, expr, operands, &can_fault);
    *has_faulted = !value_at(path->world, expr, &path->point, &value);
    EXPECT(can_fault || !*has_faulted, "a needed check is dropped from %s", show_expr(path->world, expr));
    checks_dropped += expr->is_checked && !can_fault;
    return result;
}

static Symbol evaluate(Path *path, IrExpr *expr, bool *has_faulted) {
    if (expr->kind == IR_CONST) return (Symbol){.offset = constant_widen(expr->type, expr->constant)};
    Symbol result = expr->kind == IR_NAME ? path->unknowns[expr->var->id]
                    : expr->kind == IR_ID
                        ? range_of_id(&path->ranges, &path->world->kernel, expr->id, expr->axis)
                    : expr->kind == IR_SELECT ? evaluate_select(path, expr, has_faulted)
                                              : evaluate_pure(path, expr, has_faulted);
    if (!*has_faulted && path->seen < MOST_SEEN &&
        value_at(path->world, expr, &path->point, &path->values[path->seen]))
        path->symbols[path->seen++] = result;
    return result;
}

static void start_path(Path *path) {
    path->world = random_world();
    path->ranges = (Ranges){.arena = &arena};
    path->point.rank = (int)random_below(kernel_block_size(&path->world->kernel));
    path->seen = 0;
    for (int i = 0; i < UNKNOWN_COUNT; i++) {
        Wide value = path->point.unknowns[i] = random_integer();
        Interval interval = interval_of_type(TYPE(INT));
        if (random_below(4)) interval.low = wide_max(interval.low, value - random_below(9));
        if (random_below(4)) interval.high = wide_min(interval.high, value + random_below(9));
        path->unknowns[i] = range_fresh(&path->ranges, interval);
    }
}

static void check_conclusions(const Path *path, int round) {
    for (int i = 0; i < path->seen; i++) {
        Interval interval = range_interval(&path->ranges, path->symbols[i]);
        EXPECT(interval.low <= path->values[i] && path->values[i] <= interval.high,
               "wrong interval in round %d", round);
        for (int j = 0; j < path->seen; j++)
            EXPECT(!range_proves(&path->ranges, path->symbols[i], path->values[j] - path->values[i] + 1,
                                 path->symbols[j]),
                   "wrong difference in round %d", round);
    }
}

START_TEST(conclusions_hold) {
    static Path path;
    for (int round = 0; round < 30000; round++, arena_release(&arena)) {
        start_path(&path);
        bool has_faulted = false;
        for (int guard = 0; guard < 4 && !has_faulted; guard++) {
            IrExpr *condition = random_expr(path.world, TYPE(BOOL), guard);
            Symbol symbol = evaluate(&path, condition, &has_faulted);
            Wide holds;
            if (value_at(path.world, condition, &path.point, &holds))
                range_assume(&path.ranges, symbol, holds != 0);
        }
        if (!has_faulted) check_conclusions(&path, round);
    }
    ck_assert_int_gt(checks_dropped, 10000);
}

START_TEST(differences_chain_and_end_with_their_branch) {
    Ranges ranges = {.arena = &arena};
    Interval any = interval_of_type(TYPE(INT));
    Symbol i = range_fresh(&ranges, any), n = range_fresh(&ranges, any), m = range_fresh(&ranges, any);
    range_learn(&ranges, i, 1, n);
    const Trie *outside = ranges.knowledge;
    range_learn(&ranges, n, 0, m);
    ck_assert(range_proves(&ranges, i, 1, m));
    ck_assert(!range_proves(&ranges, i, 2, m));
    ranges.knowledge = outside;
    ck_assert(!range_proves(&ranges, i, 1, m));
}

void add_range_tests(TCase *tests) {
    tcase_add_test(tests, conclusions_hold);
    tcase_add_test(tests, differences_chain_and_end_with_their_branch);
}
