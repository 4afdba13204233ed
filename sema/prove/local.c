// A thread's own variables. An array or aggregate is one term, over a stand-in for each of its indices.
#include "sema/prove/run.h"

enum { DEEPEST_ARRAY = 80 };

static TermList stand_ins(Run *run, const IrVar *root) {
    TermList axes = {0};
    for (uint32_t axis = 0; axis < root->shape.rank + !type_is_scalar(root->type); axis++) {
        Unknown *unknown =
            shared_unknown(run, &axis, sizeof axis, 0, interval_of_type(TYPE(INT)), NULL, root->span);
        VEC_PUSH(run->terms->arena, axes, term_apply(run->terms, unknown, (TermList){0}));
    }
    return axes;
}

Interval range_of_local(const IrVar *root) {
    const Type *type = type_lane(root->type);
    return type_is_scalar(type) ? interval_of_type(type) : (Interval){INT64_MIN, UINT64_MAX};
}

const Term *unknown_local(Run *run, const IrVar *root, Unknown *unknown, Spread spread, TermList further) {
    TermList arguments = stand_ins(run, root);
    VEC_EACH (argument, further) VEC_PUSH(run->terms->arena, arguments, *argument);
    return apply_here(run, unknown, spread, arguments);
}

static const Term *any_contents(Run *run, const IrVar *root, Span span) {
    const char *name = arena_format(run->terms->arena, "what `%s` holds", root->name);
    const Term *value =
        unknown_local(run, root, unknown_new(run->terms, ROLE_OPAQUE, range_of_local(root), name, span),
                      SPREAD_ALL, (TermList){0});
    return ir_is_scalar_variable(root) ? as_type(run, value, root->type) : value;
}

void begin_local(Run *run, const IrVar *root, const Term *value) {
    set_local(run, root, value ? value : any_contents(run, root, root->span));
}

const Term *read_local(Run *run, View view) {
    const Term *whole = trie_get(run->state.locals, view.root->id);
    if (!whole) whole = any_contents(run, view.root, view.root->span);
    if (!view.indices.count) return whole;
    return term_substitute(run->terms, &(Substitution){stand_ins(run, view.root), view.indices}, whole);
}

View copied_element(Run *run, View target, View source, uint32_t open_axes) {
    TermList axes = stand_ins(run, target.root);
    for (uint32_t i = 0; i < open_axes; i++) {
        const Term *axis = axes.items[target.indices.count + i];
        source = narrowed(run, source, i ? axis : term_subtract(run->terms, axis, target.start));
    }
    return source;
}

void write_local(Run *run, View view, TermList lengths, const Term *value, Span span) {
    Terms *terms = run->terms;
    const IrVar *root = view.root;
    TermList axes = stand_ins(run, root);
    const Term *is_inside = term_all_equal(terms, view.indices, axes),
               *old = trie_get(run->state.locals, root->id);
    uint32_t axis = view.indices.count;
    Wide extent =
        axis < root->shape.rank ? root->shape.extents[axis]->constant.integer : root->type->scalar_count;
    if (lengths.count && axis < axes.count &&
        !(term_is(view.start, 0) && term_is(lengths.items[0], extent))) {
        const Term *offset = term_subtract(terms, axes.items[axis], view.start);
        is_inside = term_and(terms, is_inside, term_at_most(terms, term_constant(terms, 0), offset));
        is_inside = term_and(terms, is_inside, term_less(terms, offset, lengths.items[0]));
    }
    if (!value) value = any_contents(run, root, span);
    value = term_choose(terms, is_inside, value, old ? old : any_contents(run, root, span));
    set_local(run, root, axes.count && value->depth > DEEPEST_ARRAY ? any_contents(run, root, span) : value);
}
