// The meanings of `const` and `struct` items, each worked out when it is first needed.
#include "sema/lower/lower.h"

Operand reject_variable_constant(Lowerer *lowerer, const AstDecl *decl, Span span) {
    Diagnostic *error =
        report(lowerer, CODE_TYPE, span, "the value of `%s` is not a constant", decl->name.text);
    diagnostic_note(error, (Span){0},
                    "a constant is arithmetic and maths on literals and constants that does not fault");
    return failure(lowerer);
}

static Operand evaluate_constant(Lowerer *lowerer, const AstDecl *decl, const Type *hint) {
    TypeSpec spec = decl->type ? lower_type(lowerer, decl->type) : (TypeSpec){.type = hint};
    if (spec.kind == OPERAND_ERROR) return failure(lowerer);
    if (spec.kind == OPERAND_PLACE || (!decl->type && decl->value->kind == AST_ARRAY))
        return lower_table(lowerer, decl, &spec);
    Operand value = lower_expr(lowerer, decl->value, spec.type);
    if (spec.kind == OPERAND_VALUE) {
        IrExpr *expr = coerce(lowerer, value, spec.type);
        value = expr ? operand_of(expr, value.span) : failure(lowerer);
    } else if (decl->type && !(value.kind == OPERAND_GROUP && group_equal(value.group, spec.group))) {
        return mismatch(lowerer, value, describe_spec(lowerer, &spec));
    }
    bool is_table = value.kind == OPERAND_PLACE && value.expr->kind == IR_PLACE && value.expr->var->table;
    if (is_table || value.kind < OPERAND_NOTHING || value.kind > OPERAND_WRAPPER) return value;
    if (value.kind == OPERAND_PLACE && !value.expr->shape.rank) value = to_value(lowerer, value);
    return value.kind == OPERAND_ERROR || ir_is_constant(value.expr)
               ? value
               : reject_variable_constant(lowerer, decl, value.span);
}

// Variables are numbered by kernel, so each kernel has its own for a table.
static Operand for_this_kernel(Lowerer *lowerer, ItemState *state, TypeId id) {
    Operand *value = &state->values[id];
    if (value->kind == OPERAND_PLACE && state->users[id] != lowerer->unit.kernel) {
        IrVar *var = arena_copy(lowerer->arena, value->expr->var, sizeof *var);
        var->id = lowerer->unit.kernel->var_count++;
        var->root = var;
        value->expr = build_use(builder_at(lowerer, var->span), var);
        state->users[id] = lowerer->unit.kernel;
    }
    return *value;
}

Operand lower_constant_item(Lowerer *lowerer, const AstItem *item, Span use, const Type *hint) {
    ItemState *state = item_state(lowerer, item);
    LiteralKind literal = item->decl->type || item->kind == ITEM_STRUCT
                              ? LITERAL_NONE
                              : classify(lowerer, item->decl->value)->kind;
    const Type *type = literal_type(literal, literal ? type_lane(hint) : NULL);
    Operand *value = &state->values[type->id];
    if (value->kind != OPERAND_UNBOUND) return for_this_kernel(lowerer, state, type->id);
    if (state->is_being_evaluated) {
        report(lowerer, item->kind == ITEM_STRUCT ? CODE_TYPE : CODE_NAME, use, "`%s` %s itself",
               item->decl->name.text, item->kind == ITEM_STRUCT ? "would contain" : "is defined in terms of");
        return failure(lowerer);
    }
    if (!can_descend(lowerer, use)) return failure(lowerer);
    // An item means the same in every kernel, so it is evaluated outside the one that first uses it.
    Lowerer outside = *lowerer;
    IrBlock discarded = {0};
    lowerer->frame = new_frame(lowerer, item, use);
    lowerer->block = &discarded;
    lowerer->unit.knows_block = lowerer->unit.is_probe = lowerer->unit.is_in_grid_clause = false;
    state->is_being_evaluated = true;
    *value = item->kind == ITEM_STRUCT ? define_struct(lowerer, item)
                                       : evaluate_constant(lowerer, item->decl, type);
    state->is_being_evaluated = false;
    outside.unit.has_failed = lowerer->unit.has_failed;
    outside.unit.is_exhausted = lowerer->unit.is_exhausted;
    lowerer->unit = outside.unit;
    lowerer->frame = outside.frame;
    lowerer->block = outside.block;
    return for_this_kernel(lowerer, state, type->id);
}
