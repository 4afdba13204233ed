// `let`, `var` and `shared`.
#include "sema/lower/lower.h"

void bind_var(Lowerer *lowerer, const AstDecl *decl, IrVar *var, OperandKind kind) {
    var->span = decl->name.span;
    lowerer->frame->slots[decl->slot] =
        (Operand){.kind = kind, .expr = build_use(builder_at(lowerer, var->span), var)};
}

bool is_variable(const IrExpr *place) {
    if (place->kind == IR_SEQUENCE) return is_variable(ir_operand(place, 0));
    return place->kind == IR_PLACE && !place->shape.rank && place->var->root->space == SPACE_LOCAL;
}

Operand match_group(Lowerer *lowerer, const TypeSpec *spec, Operand operand) {
    if (operand.kind == OPERAND_GROUP && spec->kind == OPERAND_GROUP &&
        group_equal(operand.group, spec->group))
        return operand;
    return mismatch(lowerer, operand, describe_spec(lowerer, spec));
}

// An array that was just made, as a literal or a function's result, becomes the variable without a copy.
static IrVar *adopt_array(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec, Operand value) {
    if (value.kind != OPERAND_PLACE || value.expr->kind != IR_SEQUENCE) return NULL;
    IrVar *array = value.expr->var;
    if (array->type != spec->type || array->shape.rank != spec->shape.rank) return NULL;
    for (uint32_t axis = 0; axis < array->shape.rank; axis++)
        if (!ir_equal(array->shape.extents[axis], spec->shape.extents[axis])) return NULL;
    VEC_EACH (stmt, *value.expr->block) VEC_PUSH(lowerer->arena, *lowerer->block, *stmt);
    array->name = decl->name.text;
    array->is_temporary = false;
    return array;
}

void declare_local(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec, Operand value, Span span) {
    Builder at = builder_at(lowerer, span);
    IrVar *var = adopt_array(lowerer, decl, spec, value);
    if (!spec->shape.rank && !type_is_scalar(spec->type)) {
        IrExpr *initial = coerce(lowerer, value, spec->type);
        if (!initial || (spec->type->has_arrays && !reserve_local(lowerer, spec->type, spec->shape, span)))
            return;
        initial = make_tuple(at, spec->type, (IrBlock){0}, take_apart(at, initial));
        var = build_declare(at, decl->name.text, SPACE_LOCAL, spec->type, spec->shape, NULL)->var;
        store_whole(at, build_use(at, var), initial);
    } else if (!spec->shape.rank) {
        IrExpr *initial = coerce(lowerer, value, spec->type);
        var = build_declare(at, decl->name.text, SPACE_LOCAL, spec->type, spec->shape, initial)->var;
    } else if (!var) {
        if (!reserve_local(lowerer, spec->type, spec->shape, decl->type ? decl->type->span : value.span))
            return;
        var = build_declare(at, decl->name.text, SPACE_LOCAL, spec->type, spec->shape, NULL)->var;
        assign_place(lowerer, build_use(at, var), value, span);
    }
    var->is_writable = decl->kind == DECL_VAR;
    bind_var(lowerer, decl, var, OPERAND_PLACE);
}

static void lower_var(Lowerer *lowerer, const AstDecl *decl, TypeSpec spec, Operand value, Span span) {
    if (!decl->type) {
        if (value.kind != OPERAND_PLACE || !value.expr->shape.rank) value = to_value(lowerer, value);
        if (value.kind == OPERAND_ERROR) return;
        spec = (TypeSpec){.kind = value.kind, .type = value.expr->type};
        if (value.kind == OPERAND_PLACE) spec.shape = value.expr->shape;
    }
    if ((spec.kind == OPERAND_VALUE || spec.kind == OPERAND_PLACE) && spec.type != TYPE(COUNTER)) {
        declare_local(lowerer, decl, &spec, value, span);
    } else {
        report(lowerer, CODE_TYPE, decl->name.span, "a `var` cannot hold %s", describe_spec(lowerer, &spec));
    }
}

static void bind_view(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec, Operand view, Span span) {
    if (decl->type && !match_place(lowerer, spec, view)) return;
    Builder at = builder_at(lowerer, span);
    IrVar *var = build_let(at, decl->name.text, view.expr);
    for (uint32_t axis = 0; axis < spec->shape.rank; axis++) {
        IrExpr *actual = var->shape.extents[axis], *wanted = spec->shape.extents[axis];
        if (!match_extent(lowerer, actual, wanted, view.span)) return;
        build_stmt(at, IR_EVALUATE,
                   OPERANDS(build_check(at, CHECK_EXTENT, var->name, OPERANDS(actual, wanted))));
    }
    if (decl->type) var->shape = spec->shape;
    bind_var(lowerer, decl, var, view.kind);
}

// A `let` of a constant is a constant, and needs no variable.
static void bind_scalar(Lowerer *lowerer, const AstDecl *decl, const Type *type, Operand value, Span span) {
    if (!type) value = to_value(lowerer, value);
    IrExpr *expr = type ? coerce(lowerer, value, type) : value.kind == OPERAND_ERROR ? NULL : value.expr;
    if (!expr) return;
    Operand *slot = &lowerer->frame->slots[decl->slot];
    if (expr->kind == IR_TUPLE) {
        bind_tuple(lowerer, decl, expr->type, take_apart(builder_at(lowerer, span), expr));
    } else if (expr->kind == IR_CONST) {
        *slot = operand_of(expr, span);
    } else {
        bind_var(lowerer, decl, build_let(builder_at(lowerer, span), decl->name.text, expr), OPERAND_VALUE);
    }
    slot->wrapped_at = value.wrapped_at;
}

static void lower_let(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec, Operand value, Span span) {
    Operand *slot = &lowerer->frame->slots[decl->slot];
    bool is_view =
        value.kind == OPERAND_WRAPPER ||
        (value.kind == OPERAND_PLACE && (value.expr->shape.rank || value.expr->type == TYPE(COUNTER)));
    bool is_scalar = !is_view && value.kind <= OPERAND_PLACE;
    if (spec->kind == OPERAND_VALUE || (!decl->type && is_scalar)) {
        bind_scalar(lowerer, decl, spec->type, value, span);
    } else if (spec->kind == OPERAND_PLACE && is_scalar && spec->type != TYPE(COUNTER)) {
        declare_local(lowerer, decl, spec, value, span);
    } else if (is_view && spec->kind != OPERAND_GROUP && spec->kind != OPERAND_FUNCTION) {
        bind_view(lowerer, decl, spec, value, span);
    } else if (value.kind == OPERAND_STRING) {
        mismatch(lowerer, value, "a value");
    } else {
        *slot = !decl->type || (spec->kind == OPERAND_FUNCTION && value.kind == spec->kind)
                    ? value
                    : match_group(lowerer, spec, value);
    }
}

// The help for `uninit` is always `= 0`, so that fills a struct too.
static IrExpr *lower_filler(Lowerer *lowerer, AstExpr *syntax, const Type *type) {
    if (!type_is(type, FAMILY_STRUCT) || syntax->kind != AST_INTEGER || syntax->integer)
        return lower_as(lowerer, syntax, type);
    Builder at = builder_at(lowerer, syntax->span);
    IrExprs zeros = {0};
    for (int i = 0; i < type->scalar_count; i++)
        VEC_PUSH(lowerer->arena, zeros, build_constant(at, type_scalar(type, i).type, (Constant){0}));
    return make_tuple(at, type, (IrBlock){0}, zeros);
}

static void lower_shared(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec, Span span) {
    REQUIRE(decl->type);
    if (spec->kind != OPERAND_VALUE && spec->kind != OPERAND_PLACE) {
        Diagnostic *error = report(lowerer, CODE_TYPE, decl->type->span, "shared memory cannot hold %s",
                                   describe_spec(lowerer, spec));
        if (spec->kind == OPERAND_WRAPPER)
            diagnostic_help(error, "declare it plainly, and wrap it where it is used: `SharedAtomic(%s)`",
                            decl->name.text);
        return;
    }
    const Type *fill_type = spec->type == TYPE(COUNTER) ? TYPE(INT) : spec->type;
    IrExpr *fill = decl->value ? lower_filler(lowerer, decl->value, fill_type) : NULL;
    IrStmt *stmt = build_declare(builder_at(lowerer, span), decl->name.text, SPACE_SHARED, spec->type,
                                 spec->shape, NULL);
    if (fill) append_scalars(lowerer->arena, &stmt->operands, fill);
    stmt->can_repeat = lowerer->frame->can_repeat;
    bind_var(lowerer, decl, stmt->var, OPERAND_PLACE);
}

void lower_declaration(Lowerer *lowerer, const AstDecl *decl, Span span) {
    lowerer->frame->slots[decl->slot].kind = OPERAND_ERROR;
    TypeSpec spec = decl->type ? lower_type(lowerer, decl->type) : (TypeSpec){0};
    if (spec.kind == OPERAND_ERROR) return;
    if (decl->kind == DECL_SHARED) {
        lower_shared(lowerer, decl, &spec, span);
        return;
    }
    Operand value = lower_expr(lowerer, decl->value, spec.type);
    if (decl->kind == DECL_VAR) {
        lower_var(lowerer, decl, spec, value, span);
    } else if (value.kind != OPERAND_ERROR) {
        lower_let(lowerer, decl, &spec, value, span);
    }
}
