// Settles questions about a block's threads by trying them all. That is quicker than the solver, and exact
// for swizzles and other bit tricks, on which the solver is slow.
#include "sema/prove/prover.h"

enum { MOST_POINTS = 1 << 16, MOST_CELLS = 1 << 18 };

bool for_each_point(Prover *prover, TermList first, TermList subjects, PointVisitor *visit, void *context) {
    Terms *terms = prover->terms;
    TermList variables = term_substitute_all(terms, &(Substitution){.from.count = 0}, first),
             parts = term_parts(terms, subjects);
    Wide points = 1, visitors = 1;
    VEC_EACH (part, parts)
        if (term_is_variable(*part) && (*part)->roles & (ROLE_THREAD | ROLE_ITERATION) &&
            !list_has(variables, *part))
            VEC_PUSH(terms->arena, variables, *part);
    for (uint32_t i = 0; i < variables.count && points <= MOST_POINTS; i++) {
        points *= variables.items[i]->range.high + 1;
        if (i < first.count) visitors = points;
    }
    if (points > MOST_POINTS) return false;
    Wide *values = NEW_ARRAY(terms->arena, Wide, variables.count);
    for (int point = 0; point < points; point++) {
        terms_assign(terms, variables, values);
        visit(context, point % (int)visitors);
        for (uint32_t i = 0; i < variables.count && ++values[i] > variables.items[i]->range.high; i++)
            values[i] = 0;
    }
    return true;
}

// The counters of a split loop, of constant ranges, that gives both accesses' threads their indices. Two
// threads differ in these just as they do in their ids.
static TermList owned_counters(Prover *prover, const Meeting *meeting) {
    for (const Loop *a = meeting->a->at.loop; a->depth; a = a->entry.loop)
        for (const Loop *b = meeting->b->at.loop; b->depth; b = b->entry.loop)
            if (a->member.kind == GROUP_THREAD && a->group.kind == GROUP_BLOCK && a->has_constant_ranges &&
                a->is_owned == b->is_owned)
                return a->counters;
    return model_position(prover->model, SPREAD_RANK);
}

enum { NO_THREAD, SEVERAL_THREADS = INT32_MAX };

typedef struct {
    const Terms *terms;
    TermList indices;
    const Interval *ranges;
    const Term *guard;
    int *visitors; // by cell: the first side's thread, plus one
    bool is_second, may_meet;
} Sweep;

static void visit_cell(void *context, int rank) {
    Sweep *sweep = context;
    Wide value, cell = 0;
    if (sweep->may_meet || (term_evaluate(sweep->terms, sweep->guard, &value) && !value)) return;
    for (uint32_t axis = 0; axis < sweep->indices.count; axis++) {
        Interval range = sweep->ranges[axis];
        sweep->may_meet |= !term_evaluate(sweep->terms, sweep->indices.items[axis], &value) ||
                           value < range.low || value > range.high;
        if (sweep->may_meet) return;
        cell = cell * (range.high - range.low + 1) + value - range.low;
    }
    int *visitor = &sweep->visitors[cell];
    bool has_other = *visitor != NO_THREAD && *visitor != rank + 1;
    if (sweep->is_second) sweep->may_meet = has_other;
    if (!sweep->is_second) *visitor = has_other ? SEVERAL_THREADS : rank + 1;
}

// An axis that cannot be tried is left out, which can only bring threads together.
bool never_meet(Prover *prover, const Meeting *meeting) {
    Terms *terms = prover->terms;
    const Access *accesses[] = {meeting->a, meeting->b};
    Substitution renaming = {0};
    rename_to_twins(terms, &renaming, axes_of(prover->model->thread));
    for (int side = 0; side < 2; side++)
        rename_to_twins(terms, &renaming,
                        loop_counters(terms, accesses[side]->at.loop, meeting->equal_depth));
    TermList indices[2] = {{0}};
    VEC(Interval) ranges = {0};
    Wide cells = 1;
    Role roles = 0;
    for (uint32_t axis = 0; axis < meeting->a->indices.count; axis++) {
        const Term *common[2], *varying[2];
        for (int side = 0; side < 2; side++)
            varying[side] =
                varying_part(terms, accesses[side]->indices.items[axis], &renaming, &common[side]);
        Interval range = interval_hull(varying[0]->range, varying[1]->range);
        Role used = varying[0]->roles | varying[1]->roles;
        if (common[0] != common[1] || used & ~(ROLE_THREAD | ROLE_ITERATION) ||
            range.high - range.low >= MOST_CELLS / cells)
            continue;
        cells *= range.high - range.low + 1;
        roles |= used;
        VEC_PUSH(terms->arena, ranges, range);
        for (int side = 0; side < 2; side++) VEC_PUSH(terms->arena, indices[side], varying[side]);
    }
    TermList identity =
        roles & ROLE_THREAD ? model_position(prover->model, SPREAD_RANK) : owned_counters(prover, meeting);
    if (!(roles & ROLE_THREAD) && !(identity.count && mentions_any(terms, indices[0], identity)))
        return false;
    Arena scratch = {0};
    Sweep sweep = {
        .terms = terms, .ranges = ranges.items, .visitors = NEW_ARRAY(&scratch, int, (size_t)cells)};
    for (int side = 0; side < 2 && !sweep.may_meet; side++) {
        sweep.indices = indices[side];
        sweep.guard =
            term_and(terms, point_reached(terms, &accesses[side]->at, false), accesses[side]->in_bounds);
        sweep.is_second = side;
        if (!for_each_point(prover, identity, sweep.indices, visit_cell, &sweep)) sweep.may_meet = true;
    }
    arena_release(&scratch);
    return !sweep.may_meet;
}
