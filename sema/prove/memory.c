// Places, and accesses to them. The scalars of a vector or struct lie along one more axis, after the array's.
#include "sema/prove/run.h"

void declare_array(Run *run, const IrVar *root, const Term *filler, Span span) {
    uint32_t runs = run->memory[root->id].runs;
    run->memory[root->id] = (Memory){.array = NEW(run->terms->arena, Array, .at = next_point(run, span),
                                                  .root = root, .filler = filler, .run = runs),
                                     .runs = runs + !run->is_quiet};
}

View narrowed(Run *run, View view, const Term *index) {
    TermList indices = {0};
    VEC_EACH (earlier, view.indices) VEC_PUSH(run->terms->arena, indices, *earlier);
    VEC_PUSH(run->terms->arena, indices, term_add(run->terms, view.start, index));
    return (View){view.root, indices, term_constant(run->terms, 0)};
}

static bool is_in_element(View view) {
    return view.indices.count == view.root->shape.rank;
}

// How many scalars one step along the first axis of a field covers.
static Wide scalars_in_row(const IrExpr *place) {
    return (Wide)shape_constant_size((Shape){place->shape.rank - 1, place->shape.extents + 1}) *
           place->type->scalar_count;
}

View view_of(Run *run, const IrExpr *place) {
    if (place->kind == IR_PLACE)
        return place->var->kind == VAR_ALIAS
                   ? run->views[place->var->id]
                   : (View){.root = place->var, .start = term_constant(run->terms, 0)};
    const IrExpr *outer = ir_operand(place, 0);
    View view = view_of(run, outer);
    if (place->kind == IR_FIELD) {
        view.start = term_offset(run->terms, view.start, place->field->first_scalar);
        return view;
    }
    const Term *index = value_of(run, ir_operand(place, 1));
    if (place->kind == IR_ELEMENT && !is_in_element(view)) return narrowed(run, view, index);
    view.start =
        term_add_multiple(run->terms, view.start, is_in_element(view) ? scalars_in_row(outer) : 1, index);
    return view;
}

View scalar_of(Run *run, const IrExpr *place) {
    View view = view_of(run, place);
    return type_is_scalar(view.root->type) ? view : narrowed(run, view, term_constant(run->terms, 0));
}

// A buffer's extents are defined at the top of the kernel, and a shared array's just before it.
static const Term *extent_of(Run *run, const IrVar *root, uint32_t axis) {
    return axis < root->shape.rank ? value_of(run, root->shape.extents[axis])
                                   : term_constant(run->terms, root->type->scalar_count);
}

void record_access(Run *run, View view, Span span, Access how) {
    Terms *terms = run->terms;
    if (view.root->space == SPACE_LOCAL || !view.root->is_writable || !run_is_live(run)) return;
    if (how.writes) run->memory[view.root->id].version = 0;
    if (how.writes) run->memory[view.root->id].stored.access = NULL;
    if (run->is_quiet) return;
    Access *access = arena_copy(terms->arena, &how, sizeof how);
    access->at = next_point(run, span);
    access->array = run->memory[view.root->id].array;
    access->indices = view.indices;
    access->in_bounds = term_constant(terms, true);
    for (uint32_t axis = 0; axis < view.indices.count; axis++) {
        const Term *index = view.indices.items[axis], *extent = extent_of(run, view.root, axis);
        access->in_bounds = term_and(
            terms, term_and(terms, access->in_bounds, term_at_most(terms, term_constant(terms, 0), index)),
            term_less(terms, index, extent));
    }
    VEC_PUSH(terms->arena, access->array->accesses, access);
    VEC_PUSH(terms->arena, run->trace->accesses, access);
}

static const Term *table_entry(Run *run, View view, Span span) {
    Terms *terms = run->terms;
    const IrTable *table = view.root->table;
    Unknown *entries = shared_unknown(run, &table, sizeof table, 0, (Interval){0}, NULL, span);
    if (!entries->entries.count) {
        VEC_EACH (scalar, table->scalars)
            VEC_PUSH(terms->arena, entries->entries,
                     term_of_constant(terms, (*scalar)->type, (*scalar)->constant));
        entries->range = entries->entries.items[0]->range;
        VEC_EACH (entry, entries->entries) entries->range = interval_hull(entries->range, (*entry)->range);
    }
    const Term *position = term_constant(terms, 0);
    for (uint32_t axis = 0; axis < view.indices.count; axis++)
        position = term_add(terms, term_multiply(terms, position, extent_of(run, view.root, axis)),
                            view.indices.items[axis]);
    return term_apply(terms, entries, TERM_LIST(position));
}

// With no race, threads that read one element in one iteration, with no barrier or write between, agree.
const Term *contents(Run *run, View view, const Type *type, Span span, bool is_unsafe) {
    const IrVar *root = view.root;
    Interval range = type == TYPE(COUNTER) ? COUNTER_RANGE : interval_of_type(type);
    if (root->table && root->table->scalars.count) return table_entry(run, view, span);
    if (!root->is_writable && root->space == SPACE_GLOBAL) {
        Unknown *input = shared_unknown(run, (const void *[]){root, type}, 2 * sizeof(void *), ROLE_INPUT,
                                        range, root->name, span);
        input->type = type;
        input->element = root->type;
        return known(run, term_apply(run->terms, input, view.indices));
    }
    if (root->space == SPACE_LOCAL) return read_local(run, view);
    if (load_may_race(run->model->writes, root, is_unsafe))
        return apply_here(
            run, unknown_new(run->terms, ROLE_OPAQUE, range, "a value that `unsafe` code may change", span),
            SPREAD_ALL, view.indices);
    Memory *memory = &run->memory[root->id];
    if (!memory->version || memory->epoch != run->epoch) memory->version = ++run->model->versions;
    memory->epoch = run->epoch;
    Unknown *unknown = shared_unknown(run, (uint32_t[]){memory->version, type->id, 0}, 3 * sizeof(uint32_t),
                                      ROLE_OPAQUE, range, NULL, span);
    if (!unknown->name)
        unknown->name = arena_format(run->terms->arena,
                                     type == TYPE(COUNTER) ? "the total of `%s`" : "a value loaded from `%s`",
                                     root->name);
    return apply_here(run, unknown, root->space == SPACE_SHARED ? SPREAD_BLOCKS : 0, view.indices);
}

// What the block's first thread has stored in this iteration, with no write since, is what all now load.
static void receive_from_leader(Run *run, View view, const IrExpr *load, const Term *value) {
    Terms *terms = run->terms;
    const Memory *memory = &run->memory[view.root->id];
    const Access *store = memory->stored.access;
    if (!store || store->at.loop != run->here.loop || store->at.loop->trips & SPREAD_RANK ||
        load_may_race(run->model->writes, view.root, load->is_unsafe))
        return;
    Substitution leader = model_member(run->model, (Group){.kind = GROUP_BLOCK}, term_constant(terms, 0));
    const Term *is_stored =
        term_all_equal(terms, view.indices, term_substitute_all(terms, &leader, store->indices));
    is_stored = term_and(terms, is_stored, term_substitute(terms, &leader, store->at.guard));
    if (!(is_stored->roles & ROLE_THREAD)) receive(run, value, memory->stored.value, is_stored, &leader);
}

const Term *load(Run *run, const IrExpr *expr) {
    View view = scalar_of(run, ir_operand(expr, 0));
    record_access(run, view, expr->span, (Access){.reads = true, .is_unsafe = expr->is_unsafe});
    const Term *value =
        as_type(run, contents(run, view, expr->type, expr->span, expr->is_unsafe), expr->type);
    if (view.root->space == SPACE_SHARED) receive_from_leader(run, view, expr, value);
    return value;
}

// How far a place reaches along each of the axes that its view leaves open.
static TermList lengths_of(Run *run, View view, const IrExpr *place) {
    Terms *terms = run->terms;
    TermList lengths = {0};
    const Term *scalars = term_constant(terms, place->type->scalar_count);
    for (uint32_t axis = 0; axis < place->shape.rank; axis++) {
        const Term *extent = value_of(run, place->shape.extents[axis]);
        if (is_in_element(view)) {
            scalars = term_multiply(terms, scalars, extent);
        } else {
            VEC_PUSH(terms->arena, lengths, extent);
        }
    }
    if (!type_is_scalar(view.root->type)) VEC_PUSH(terms->arena, lengths, scalars);
    return lengths;
}

static void touch_all(Run *run, View view, TermList lengths, Span span, Access how) {
    if (!lengths.count) {
        record_access(run, view, span, how);
        return;
    }
    const Term *length = lengths.items[0];
    TermList row = {.items = lengths.items + 1, .count = lengths.count - 1};
    if (term_is(length, 1) || (run->replayed && term_is_constant(length))) {
        for (Wide i = 0; i < length->constant && run_is_live(run); i++) {
            run_block(run, &(IrBlock){0});
            touch_all(run, narrowed(run, view, term_constant(run->terms, i)), row, span, how);
        }
        return;
    }
    State before = run->state;
    Loop *loop = open_loop(run, TERM_LIST(length), span);
    touch_all(run, narrowed(run, view, loop->counters.items[0]), row, span, how);
    close_loop(run, loop);
    run->state = before;
}

static void touch_place(Run *run, View view, const IrExpr *place, Access how) {
    if (view.root->space != SPACE_LOCAL && view.root->is_writable)
        touch_all(run, view, lengths_of(run, view, place), place->span, how);
}

void write_place(Run *run, View view, const IrExpr *place, const Term *value, bool is_unsafe) {
    if (view.root->space == SPACE_LOCAL)
        write_local(run, view, lengths_of(run, view, place), value, place->span);
    touch_place(run, view, place, (Access){.writes = true, .is_unsafe = is_unsafe});
}

void run_assignment(Run *run, const IrStmt *stmt) {
    const IrExpr *place = stmt_operand(stmt, 0), *source = stmt_operand(stmt, 1);
    View target = view_of(run, place);
    if (stmt->kind != IR_COPY) {
        const Term *value = value_of(run, source);
        write_place(run, target, place, value, stmt->is_unsafe);
        if (stmt->kind == IR_STORE && target.root->space == SPACE_SHARED && source->type == TYPE(INT) &&
            !run->is_quiet && run_is_live(run)) {
            run->memory[target.root->id].stored.access = VEC_LAST(run->trace->accesses);
            run->memory[target.root->id].stored.value = value;
        }
        return;
    }
    View from = view_of(run, source);
    touch_place(run, from, source, (Access){.reads = true, .is_unsafe = stmt->is_unsafe});
    const Term *value = NULL;
    if (target.root->space == SPACE_LOCAL && type_is_scalar(target.root->type) &&
        type_is_scalar(from.root->type))
        value = contents(run, copied_element(run, target, from, place->shape.rank), source->type,
                         source->span, stmt->is_unsafe);
    write_place(run, target, place, value, stmt->is_unsafe);
}
