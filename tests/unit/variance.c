// The domain of the uniformity analysis, against evaluating random expressions in every thread. Of the
// unknowns, `a` is a parameter, `b` differs between blocks and is not negative, and `c` differs between
// warps.
#include "sema/ir/variance.h"
#include "unit.h"

enum { BLOCKS = 2, POSITIONS = BLOCKS * SPREAD_BLOCKS, SPREAD_WARPS = SPREAD_ALL & ~(WARP_SIZE - 1) };

// By a thread's position, in the bits of a Spread.
typedef struct {
    Point points[POSITIONS];
    Wide values[POSITIONS];
    bool has_value[POSITIONS];
} Launch;

static const Cause *differing_in(Spread spread) {
    return spread ? NEW(&arena, Cause, .kind = CAUSE_ID, .spread = spread) : NULL;
}

static Variance analyse(LaneSpace *space, const IrExpr *expr) {
    if (expr->kind == IR_CONST) return variance_exact(space, (Lanes){.common = expr->constant}, NULL);
    if (expr->kind == IR_ID) {
        Lanes lanes = lanes_of_thread_id(space, expr->axis);
        return variance_exact(space, lanes, differing_in(lanes.spread));
    }
    if (expr->kind == IR_NAME) {
        Variance unknown =
            variance_opaque(differing_in((Spread[]){0, SPREAD_BLOCKS, SPREAD_WARPS}[expr->var->id]));
        unknown.is_nonnegative = expr->var->id == 1;
        return unknown;
    }
    Variance operands[OP_MAX_ARITY];
    for (uint32_t i = 0; i < expr->operands.count; i++) operands[i] = analyse(space, ir_operand(expr, i));
    return variance_apply(space, expr, operands);
}

static int next_position(const World *world, int position) {
    bool ends_block = (position & SPREAD_RANK) + 1 == kernel_block_size(&world->kernel);
    return (ends_block ? position | SPREAD_RANK : position) + 1;
}

static void choose_unknowns(const World *world, Launch *launch) {
    Point point = {.unknowns[0] = random_integer()};
    for (int position = 0; position < POSITIONS; position = next_position(world, position)) {
        point.rank = position & SPREAD_RANK;
        if (point.rank == 0) point.unknowns[1] = random_integer() & INT64_MAX;
        if (point.rank % WARP_SIZE == 0) point.unknowns[2] = random_integer();
        launch->points[position] = point;
    }
}

// Whether any two threads that agree in the bits of `spread` have one value.
static bool respects(const World *world, const Launch *launch, Spread spread) {
    const Wide *seen[POSITIONS] = {0};
    for (int position = 0; position < POSITIONS; position = next_position(world, position)) {
        const Wide **first = &seen[position & spread];
        if (!launch->has_value[position]) continue;
        if (*first && **first != launch->values[position]) return false;
        *first = &launch->values[position];
    }
    return true;
}

static bool has_form(Variance variance, const Type *type, int rank, Wide value) {
    Wide rest = value - constant_widen(type, variance.lanes.by_rank ? variance.lanes.by_rank[rank]
                                                                    : variance.lanes.common);
    if (variance.is_nonnegative && value < 0 && type != TYPE(U64)) return false;
    return (variance.modulus ? rest % variance.modulus : rest) == 0;
}

START_TEST(values_vary_no_more_than_it_says) {
    static Launch launch;
    int uniform_in_warps_only = 0;
    for (int round = 0; round < 20000; round++, arena_release(&arena)) {
        World *world = random_world();
        LaneSpace space = {.arena = &arena, .kernel = &world->kernel};
        IrExpr *expr = random_expr(world, round % 2 ? TYPE(BOOL) : TYPE(INT), 3);
        Variance variance = analyse(&space, expr);
        Spread spread = cause_spread(variance_cause(&space, variance));
        choose_unknowns(world, &launch);
        for (int at = 0; at < POSITIONS; at = next_position(world, at)) {
            launch.has_value[at] = value_at(world, expr, &launch.points[at], &launch.values[at]);
            EXPECT(!launch.has_value[at] ||
                       has_form(variance, expr->type, at & SPREAD_RANK, launch.values[at]),
                   "wrong form for %s", show_expr(world, expr));
        }
        EXPECT(respects(world, &launch, spread), "wrong spread for %s", show_expr(world, expr));
        uniform_in_warps_only += spread && !(spread & ~SPREAD_WARPS);
    }
    ck_assert_int_gt(uniform_in_warps_only, 1000);
}

static bool count_trips(const World *world, IrExpr *const *bounds, const Point *point, Wide *trips) {
    Wide values[3];
    for (int i = 0; i < 3; i++)
        if (!value_at(world, bounds[i], point, &values[i])) return false;
    if (values[2] <= 0) return false;
    *trips = wide_max(0, (values[1] - values[0] + values[2] - 1) / values[2]);
    return true;
}

START_TEST(trip_counts_vary_no_more_than_it_says) {
    static Launch launch;
    for (int round = 0; round < 10000; round++, arena_release(&arena)) {
        World *world = random_world();
        LaneSpace space = {.arena = &arena, .kernel = &world->kernel};
        IrExpr *bounds[3];
        Variance known[3];
        for (int i = 0; i < 3; i++) {
            bounds[i] = random_expr(world, TYPE(INT), i < 2 && random_below(2));
            known[i] = analyse(&space, bounds[i]);
        }
        choose_unknowns(world, &launch);
        for (int at = 0; at < POSITIONS; at = next_position(world, at))
            launch.has_value[at] = count_trips(world, bounds, &launch.points[at], &launch.values[at]);
        EXPECT(
            respects(world, &launch, cause_spread(variance_of_trips(&space, known[0], known[1], known[2]))),
            "wrong trips for %s",
            show_expr(world, build_expr((Builder){.kernel = &world->kernel}, IR_SELECT, NULL,
                                        OPERANDS(bounds[0], bounds[1], bounds[2]))));
    }
}

void add_variance_tests(TCase *tests) {
    tcase_add_test(tests, values_vary_no_more_than_it_says);
    tcase_add_test(tests, trip_counts_vary_no_more_than_it_says);
}
