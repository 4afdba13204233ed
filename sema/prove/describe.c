// Witnesses in words.
#include "sema/prove/prover.h"

#include "base/text.h"
#include "sema/ir/build.h"

#include <string.h>

const char *describe_number(Arena *arena, Wide value) {
    if (value < 0) return arena_format(arena, "-%s", describe_number(arena, -value));
    return arena_format(arena, "%s%d", value >= 10 ? describe_number(arena, value / 10) : "",
                        (int)(value % 10));
}

static const char *describe_list(Prover *prover, TermList constants) {
    Text text = {.arena = prover->terms->arena};
    VEC_EACH (constant, constants)
        text_format(&text, "%s%s", text.length ? ", " : "",
                    describe_number(text.arena, (*constant)->constant));
    return text_string(&text);
}

static const char *describe_ids(Prover *prover, const Witness *witness, const Substitution *renaming,
                                const Term *const *ids) {
    TermList own = renaming ? term_substitute_all(prover->terms, renaming, axes_of(ids)) : axes_of(ids);
    return describe_list(prover, term_substitute_all(prover->terms, &witness->values, own));
}

const char *describe_thread(Prover *prover, const Witness *witness, const Substitution *renaming) {
    const char *thread = describe_ids(prover, witness, renaming, prover->model->thread);
    return arena_format(prover->terms->arena, "thread (%s) of block (%s)", thread,
                        describe_ids(prover, witness, renaming, prover->model->block));
}

static const char *describe_indexed(Prover *prover, const char *name, const Type *element, TermList indices) {
    Arena *arena = prover->terms->arena;
    Wide scalar = type_is_scalar(element) ? 0 : indices.items[--indices.count]->constant;
    if (indices.count) name = arena_format(arena, "%s[%s]", name, describe_list(prover, indices));
    return scalar >= 0 && scalar < element->scalar_count ? scalar_name(arena, name, element, (int)scalar)
                                                         : name;
}

const char *describe_element(Prover *prover, const Access *access) {
    return describe_indexed(prover, access->array->root->name, access->array->root->type, access->indices);
}

static void add_binding(Text *text, const char *name, const Term *value, const Type *type) {
    const char *number = type == TYPE(BOOL) ? (value->constant ? "true" : "false")
                                            : describe_number(text->arena, value->constant);
    if (term_is_constant(value)) text_format(text, "%s%s = %s", text->length ? ", " : "", name, number);
}

static void add_loop_values(Text *text, const LoopValue *value) {
    if (!value) return;
    add_loop_values(text, value->outer);
    add_binding(text, value->name, value->value, TYPE(INT));
}

static void note_loop_values(Diagnostic *diagnostic, const Point *first, const Point *second) {
    Text texts[] = {{.arena = diagnostic->arena}, {.arena = diagnostic->arena}};
    add_loop_values(&texts[0], first->loop_values);
    if (second) add_loop_values(&texts[1], second->loop_values);
    if (!texts[0].length && !texts[1].length) return;
    const char *a = text_string(&texts[0]), *b = text_string(&texts[1]);
    if (!second || strcmp(a, b) == 0) {
        diagnostic_note(diagnostic, (Span){0}, "and loop values: %s", a);
    } else {
        diagnostic_note(diagnostic, (Span){0}, "and loop values: %s%s%s%s%s", a, *a ? " in the first" : "",
                        *a && *b ? "; " : "", b, *b ? " in the second" : "");
    }
}

void note_witness(Prover *prover, Diagnostic *diagnostic, const Witness *witness, const Point *first,
                  const Point *second) {
    const Model *model = prover->model;
    Text launch = {.arena = diagnostic->arena}, data = launch;
    VEC_EACH (parameter, model->parameters) {
        const Unknown *unknown = *parameter ? (*parameter)->unknown : NULL;
        if (unknown)
            add_binding(&launch, unknown->name, term_substitute(prover->terms, &witness->values, *parameter),
                        unknown->type);
    }
    bool is_grid_chosen = !model->check->kernel->grid.count && model_has_several_blocks(model);
    for (uint32_t i = 0; i < witness->values.from.count; i++) {
        const Term *from = witness->values.from.items[i];
        const Unknown *unknown = from->unknown;
        is_grid_chosen |= unknown->role == ROLE_LAUNCH && unknown->name && !unknown->type;
        if (unknown->role != ROLE_INPUT) continue;
        add_binding(&data, describe_indexed(prover, unknown->name, unknown->element, term_operands(from)),
                    witness->values.to.items[i], unknown->type);
    }
    if (launch.length) diagnostic_note(diagnostic, (Span){0}, "when %s", launch.bytes);
    if (is_grid_chosen)
        diagnostic_note(diagnostic, (Span){0}, "with a grid of (%s)",
                        describe_ids(prover, witness, NULL, model->grid));
    note_loop_values(diagnostic, first, second);
    if (data.length) diagnostic_note(diagnostic, (Span){0}, "given the data: %s", data.bytes);
}
