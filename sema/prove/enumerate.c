// Settles questions about a block's threads by trying them all. That is quicker than the solver, and exact
// for swizzles and other bit tricks, on which the solver is slow.
#include "sema/prove/prover.h"

enum { MOST_POINTS = 1 << 16, MOST_CELLS = 1 << 18 };

bool for_each_point(Prover *prover, TermList subjects, PointVisitor *visit, void *context) {
    Terms *terms = prover->terms;
    TermList variables = model_position(prover->model, SPREAD_RANK), parts = term_parts(terms, subjects);
    Wide points = 1, threads = kernel_block_size(prover->model->check->kernel);
    VEC_EACH (part, parts)
        if (term_is_variable(*part) && (*part)->roles == ROLE_ITERATION)
            VEC_PUSH(terms->arena, variables, *part);
    VEC_EACH (variable, variables) points *= points <= MOST_POINTS ? (*variable)->range.high + 1 : 1;
    if (points > MOST_POINTS) return false;
    Wide *values = NEW_ARRAY(terms->arena, Wide, variables.count);
    for (int point = 0; point < points; point++) {
        terms_assign(terms, variables, values);
        visit(context, point % (int)threads);
        for (uint32_t i = 0; i < variables.count && ++values[i] > variables.items[i]->range.high; i++)
            values[i] = 0;
    }
    return true;
}

// Splits an index into what is the same in both threads, and the rest, which is returned.
static const Term *varying_part(Prover *prover, const Term *index, const Substitution *renaming,
                                const Term **common) {
    Terms *terms = prover->terms;
    Polynomial polynomial = polynomial_of(&index);
    *common = term_constant(terms, 0);
    for (uint32_t i = 0; i < polynomial.count; i++)
        if (term_substitute(terms, renaming, polynomial.monomials[i]) == polynomial.monomials[i])
            *common = term_add_multiple(terms, *common, polynomial.coefficients[i], polynomial.monomials[i]);
    return term_subtract(terms, index, *common);
}

enum { NO_THREAD, SEVERAL_THREADS = UINT16_MAX };

typedef struct {
    const Terms *terms;
    TermList indices;
    const Interval *ranges;
    const Term *guard;
    uint16_t *visitors; // by cell: the first side's thread, plus one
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
    uint16_t *visitor = &sweep->visitors[cell];
    bool has_other = *visitor != NO_THREAD && *visitor != rank + 1;
    if (sweep->is_second) sweep->may_meet = has_other;
    if (!sweep->is_second) *visitor = has_other ? SEVERAL_THREADS : (uint16_t)(rank + 1);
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
                varying_part(prover, accesses[side]->indices.items[axis], &renaming, &common[side]);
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
    if (!(roles & ROLE_THREAD)) return false;
    Arena scratch = {0};
    Sweep sweep = {
        .terms = terms, .ranges = ranges.items, .visitors = NEW_ARRAY(&scratch, uint16_t, (size_t)cells)};
    for (int side = 0; side < 2 && !sweep.may_meet; side++) {
        sweep.indices = indices[side];
        sweep.guard =
            term_and(terms, point_reached(terms, &accesses[side]->at, false), accesses[side]->in_bounds);
        sweep.is_second = side;
        if (!for_each_point(prover, sweep.indices, visit_cell, &sweep)) sweep.may_meet = true;
    }
    arena_release(&scratch);
    return !sweep.may_meet;
}
