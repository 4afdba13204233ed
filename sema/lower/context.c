// The state of lowering: frames, limits and the reporting of errors.
#include "sema/lower/lower.h"

#include "base/limits.h"
#include "base/text.h"

enum { MOST_CALL_NOTES = 4 };

Builder builder_at(const Lowerer *lowerer, Span span) {
    return (Builder){lowerer->unit.kernel, lowerer->block, span, lowerer->frame->is_unsafe};
}

Span user_span(const Lowerer *lowerer, Span span) {
    for (const Frame *frame = lowerer->frame; frame && frame->caller && span.source->is_prelude;
         frame = frame->caller)
        span = frame->call;
    return span;
}

static void describe_constant(Text *text, const IrExpr *value) {
    if (type_is(value->type, FAMILY_FLOAT)) {
        text_format(text, "%g", value->constant.real);
    } else if (value->type == TYPE(BOOL)) {
        text_add(text, value->constant.integer ? "true" : "false");
    } else {
        text_format(text, "%lld", (long long)value->constant.integer);
    }
}

const char *describe_instance(const Lowerer *lowerer, const Frame *frame) {
    Text text = {.arena = lowerer->arena};
    VEC_EACH (generic, frame->item->generics) {
        Operand bound = frame->slots[(*generic)->slot];
        if (bound.kind == OPERAND_UNBOUND || bound.kind == OPERAND_ERROR) continue;
        text_format(&text, "%s `%s` is ", text.length ? " and" : ", where", (*generic)->name.text);
        if (bound.kind == OPERAND_VALUE) describe_constant(&text, bound.expr);
        if (bound.kind == OPERAND_TYPE) text_format(&text, "`%s`", bound.type->name);
        if (bound.kind == OPERAND_GROUP) text_add(&text, describe(lowerer, bound));
    }
    return text_string(&text);
}

static void note_calls(const Lowerer *lowerer, Diagnostic *error) {
    int notes = 0;
    for (const Frame *frame = lowerer->frame; frame->caller && notes < MOST_CALL_NOTES;
         frame = frame->caller) {
        if (frame->item->span.source->is_prelude || frame->item->kind != ITEM_FUNCTION) continue;
        diagnostic_note(error, user_span(lowerer, frame->call), "in this call of `%s`%s",
                        frame->item->decl->name.text, describe_instance(lowerer, frame));
        notes++;
    }
}

Diagnostic *report(Lowerer *lowerer, DiagnosticCode code, Span span, const char *format, ...) {
    Diagnostics echoes = {.arena = lowerer->arena};
    bool is_echo = code == CODE_TYPE && lowerer->unit.has_plain_use;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *error = diagnostic_vreport(is_echo ? &echoes : lowerer->diagnostics, SEVERITY_ERROR, code,
                                           user_span(lowerer, span), format, arguments);
    va_end(arguments);
    if (code != CODE_NAME) note_calls(lowerer, error);
    lowerer->unit.has_failed = true;
    lowerer->unit.has_reported_divergence |= code == CODE_DIVERGENT_SYNC;
    return error;
}

Diagnostic *report_plain_use(Lowerer *lowerer, Operand *wrapper, const char *how) {
    Diagnostic *error = diagnostic_error(lowerer->unit.kernel->plain_uses, CODE_ATOMIC_ALIAS, wrapper->span,
                                         "`%s` is atomic, so it cannot be %s plainly",
                                         span_quote(lowerer->arena, wrapper->span), how);
    note_calls(lowerer, error);
    lowerer->unit.has_plain_use = true;
    wrapper->kind = OPERAND_PLACE;
    return error;
}

Operand failure(Lowerer *lowerer) {
    lowerer->unit.has_failed = true;
    return (Operand){.kind = OPERAND_ERROR};
}

ItemState *item_state(Lowerer *lowerer, const AstItem *item) {
    void **state = map_slot(lowerer->arena, &lowerer->items, &item, sizeof item);
    if (!*state) *state = NEW_ARRAY(lowerer->arena, ItemState, 1);
    return *state;
}

Frame *new_frame(Lowerer *lowerer, const AstItem *item, Span call) {
    Frame *caller = lowerer->frame;
    return NEW(lowerer->arena, Frame, .item = item,
               .slots = NEW_ARRAY(lowerer->arena, Operand, item->slot_count), .caller = caller, .call = call,
               .result.kind = OPERAND_NOTHING, .can_repeat = caller && caller->can_repeat);
}

bool spend_node(Lowerer *lowerer, Span span) {
    Unit *unit = &lowerer->unit;
    if (unit->is_exhausted) return false;
    bool kernel_is_full = ++unit->nodes > LIMIT_KERNEL_NODES;
    if (!kernel_is_full && !(lowerer->frame->caller && ++lowerer->copied_nodes > LIMIT_COPIED_NODES))
        return true;
    unit->is_exhausted = true;
    Diagnostic *error =
        report(lowerer, CODE_LIMIT, span, "this %s has more than %d expressions and statements",
               kernel_is_full ? "kernel" : "file", kernel_is_full ? LIMIT_KERNEL_NODES : LIMIT_COPIED_NODES);
    diagnostic_note(error, (Span){0}, "a function counts once for each call of it");
    return false;
}

bool can_descend(Lowerer *lowerer, Span span) {
    if (lowerer->depth <= LIMIT_NESTING) return true;
    if (!lowerer->unit.is_exhausted)
        report(lowerer, CODE_LIMIT, span, "this is nested more than %d deep, counting calls and constants",
               LIMIT_NESTING);
    lowerer->unit.is_exhausted = true;
    return false;
}
