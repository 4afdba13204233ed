// The variables of a launch, and questions about the points and loops of a trace.
#include "sema/prove/trace.h"

#include "base/limits.h"

// The size of the grid along an axis, as far as the clause alone bounds it.
static Interval grid_range(const IrKernel *kernel, uint32_t axis) {
    Interval range = {1, axis ? UINT16_MAX : INT32_MAX};
    if (axis >= kernel->grid.count)
        return axis == 0 && kernel->launch.has_grid_loops ? range : (Interval){1, 1};
    const IrExpr *blocks = kernel->grid.items[axis];
    if (blocks->kind == IR_CONST)
        range.low = range.high = wide_max(1, wide_min(blocks->constant.integer, range.high));
    return range;
}

static const Term *id_variable(Terms *terms, Role role, Interval range) {
    return range.low == range.high ? term_constant(terms, range.low)
                                   : term_variable(terms, role, range, NULL);
}

// Narrows a parameter's range by a requirement that compares it with a constant.
static Interval required_range(const IrExpr *condition, const IrVar *param, Interval range) {
    if (condition->kind == IR_SELECT && ir_is_integer(ir_operand(condition, 2), false))
        return required_range(ir_operand(condition, 1), param,
                              required_range(ir_operand(condition, 0), param, range));
    if (condition->kind != IR_PURE || !op_is_comparison(condition->op) || condition->op == OP_NE)
        return range;
    for (uint32_t side = 0; side < 2; side++) {
        const IrExpr *name = ir_operand(condition, side), *other = ir_operand(condition, !side);
        if (name->kind != IR_NAME || name->var != param || other->kind != IR_CONST) continue;
        Op op = condition->op;
        Wide bound = constant_widen(other->type, other->constant), gap = op == OP_LT || op == OP_GT;
        bool is_below = (op == OP_LT || op == OP_LE) != side;
        if (op == OP_EQ || is_below) range.high = wide_min(range.high, bound - gap);
        if (op == OP_EQ || !is_below) range.low = wide_max(range.low, bound + gap);
    }
    return range;
}

static const Term *parameter_variable(Terms *terms, const IrKernel *kernel, const IrVar *param) {
    Interval range =
        param->is_extent ? (Interval){0, (Wide)1 << LIMIT_EXTENT_BITS} : interval_of_type(param->type);
    VEC_EACH (requirement, kernel->launch.requirements) {
        Interval narrower = required_range(*requirement, param, range);
        if (type_is(param->type, FAMILY_INTEGER) && narrower.low <= narrower.high) range = narrower;
    }
    const Term *variable = term_variable(terms, ROLE_LAUNCH, range, param->name);
    variable->unknown->type = param->type;
    return variable;
}

Model *model_new(const Check *check, LoopIntervals *intervals) {
    Arena *arena = check->scratch;
    const IrKernel *kernel = check->kernel;
    Terms *terms = NEW(arena, Terms, .arena = arena);
    Model *model = NEW(arena, Model, .check = check, .terms = terms, .intervals = intervals,
                       .writes = ir_find_writes(arena, kernel));
    VEC_EACH (param, kernel->function.params)
        VEC_PUSH(arena, model->parameters,
                 (*param)->kind == VAR_VALUE ? parameter_variable(terms, kernel, *param) : NULL);
    for (uint32_t axis = 0; axis < 3; axis++) {
        Interval blocks = grid_range(kernel, axis);
        model->grid[axis] = id_variable(terms, ROLE_LAUNCH, blocks);
        model->block[axis] = id_variable(terms, ROLE_BLOCK, (Interval){0, blocks.high - 1});
        model->thread[axis] = id_variable(terms, ROLE_THREAD, (Interval){0, kernel->block_dim[axis] - 1});
    }
    find_steering_variables(model);
    return model;
}

bool model_has_several_blocks(const Model *model) {
    return !term_is_constant(model->block[0]) || !term_is_constant(model->block[1]) ||
           !term_is_constant(model->block[2]);
}

const Term *model_rank(const Model *model) {
    const int *dim = model->check->kernel->block_dim;
    const Term *in_plane = term_add_multiple(model->terms, model->thread[0], dim[0], model->thread[1]);
    return term_add_multiple(model->terms, in_plane, (Wide)dim[0] * dim[1], model->thread[2]);
}

int model_group_size(const Model *model, Group group) {
    return group.kind == GROUP_TILE ? group.size : kernel_block_size(model->check->kernel);
}

const Term *model_group_rank(const Model *model, Group group) {
    Terms *terms = model->terms;
    if (group.kind != GROUP_TILE) return model_rank(model);
    return term_modulo(terms, term_divide(terms, model_rank(model), term_constant(terms, group.stride)),
                       term_constant(terms, group.size));
}

Substitution model_member(const Model *model, Group group, const Term *rank) {
    Terms *terms = model->terms;
    const int *dim = model->check->kernel->block_dim;
    if (group.kind == GROUP_TILE) {
        const Term *others = term_constant(terms, ~((Wide)(group.size - 1) * group.stride));
        rank = term_add_multiple(terms, term_bit_and(terms, model_rank(model), others), group.stride, rank);
    }
    Substitution ids = {0};
    for (int axis = 0; axis < 3; axis++) {
        const Term *extent = term_constant(terms, dim[axis]);
        if (dim[axis] > 1)
            substitution_add(terms, &ids, model->thread[axis], term_modulo(terms, rank, extent));
        rank = term_divide(terms, rank, extent);
    }
    return ids;
}

static void add_variables(Terms *terms, TermList *list, const Term *const *ids) {
    for (int axis = 0; axis < 3; axis++)
        if (!term_is_constant(ids[axis])) VEC_PUSH(terms->arena, *list, ids[axis]);
}

TermList model_position(const Model *model, Spread bits) {
    Terms *terms = model->terms;
    Spread ranks = group_spread(model->check->kernel, (Group){.kind = GROUP_BLOCK});
    TermList position = {0};
    if (bits & SPREAD_BLOCKS) add_variables(terms, &position, model->block);
    if ((bits & ranks) == ranks) {
        add_variables(terms, &position, model->thread);
    } else if (bits & ranks) {
        VEC_PUSH(terms->arena, position,
                 term_bit_and(terms, model_rank(model),
                              term_constant(terms, (Wide)(bits & ranks) | ~(Wide)ranks)));
    }
    return position;
}

TermList model_group(const Model *model, Group group) {
    return model_position(model, SPREAD_ALL & ~group_spread(model->check->kernel, group));
}

static bool depends_only_on(const Term *term, TermList position, int *budget) {
    if (!(term->roles & ROLE_THREAD) || list_has(position, term)) return true;
    if (!term->count || --*budget < 0) return false;
    for (uint32_t i = 0; i < term->count; i++)
        if (!depends_only_on(term->operands[i], position, budget)) return false;
    return true;
}

bool is_uniform_in(const Model *model, const Term *term, Group group) {
    enum { MOST_PARTS = 1000 };
    TermList position = model_group(model, group);
    if (position.count && VEC_LAST(position)->kind == TERM_SUM && VEC_LAST(position)->count == 1)
        VEC_LAST(position) = VEC_LAST(position)->operands[0];
    return depends_only_on(term, position, &(int){MOST_PARTS});
}

const Term *point_reached(Terms *terms, const Point *point, bool counts_ownership) {
    const Loop *loop = point->loop;
    if (!loop->depth) return point->guard;
    const Term *begins =
        term_and(terms, term_and(terms, point_reached(terms, &loop->entry, counts_ownership), loop->in_range),
                 loop->is_alive);
    return term_and(terms, counts_ownership ? term_and(terms, begins, loop->is_owned) : begins, point->guard);
}

bool loop_encloses(const Loop *outer, const Loop *inner) {
    return common_loop(outer, inner) == outer;
}

const Loop *common_loop(const Loop *a, const Loop *b) {
    while (a != b) {
        if (a->depth >= b->depth) {
            a = a->entry.loop;
        } else {
            b = b->entry.loop;
        }
    }
    return a;
}

TermList loop_counters(Terms *terms, const Loop *loop, uint32_t depth) {
    if (loop->depth <= depth) return (TermList){0};
    TermList counters = loop_counters(terms, loop->entry.loop, depth);
    VEC_EACH (counter, loop->counters) VEC_PUSH(terms->arena, counters, *counter);
    return counters;
}
