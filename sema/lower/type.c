// Written types.
#include "sema/lower/lower.h"

#include "base/limits.h"

static TypeSpec failed_type(Lowerer *lowerer) {
    return (TypeSpec){.kind = failure(lowerer).kind};
}

static TypeSpec spec_of(Lowerer *lowerer, Operand named, Span span) {
    if (named.kind == OPERAND_GROUP) return (TypeSpec){.kind = OPERAND_GROUP, .group = named.group};
    if (named.kind == OPERAND_TYPE)
        return (TypeSpec){.kind = named.type == TYPE(COUNTER) ? OPERAND_PLACE : OPERAND_VALUE,
                          .type = named.type};
    if (named.kind != OPERAND_ERROR)
        report(lowerer, CODE_TYPE, span, "`%s` is not a type", span_quote(lowerer->arena, span));
    return failed_type(lowerer);
}

static IrExpr *lower_extent(Lowerer *lowerer, AstExpr *syntax) {
    IrExpr *extent = lower_for_launcher(lowerer, syntax, TYPE(INT));
    if (!extent) return NULL;
    if (extent->kind == IR_CONST && extent->constant.integer < 0) {
        report(lowerer, CODE_TYPE, syntax->span, "an extent cannot be negative, and this is %lld",
               (long long)extent->constant.integer);
        return NULL;
    }
    return build_extent(builder_at(lowerer, syntax->span), "extent", extent);
}

static bool check_holds_scalars(Lowerer *lowerer, const AstType *type, const TypeSpec *inner,
                                const char *container) {
    if (inner->kind == OPERAND_VALUE || inner->kind == OPERAND_PLACE) return true;
    if (inner->kind == OPERAND_ERROR) return false;
    Diagnostic *error = report(lowerer, CODE_TYPE, type->inner->span, "%s cannot hold %s", container,
                               describe_spec(lowerer, inner));
    if (inner->kind == OPERAND_WRAPPER)
        diagnostic_help(error, "the wrapper goes outside, as in `Atomic<[n]u32>`");
    return false;
}

static TypeSpec lower_array_type(Lowerer *lowerer, const AstType *type) {
    Shape shape = {type->args.count, NEW_ARRAY(lowerer->arena, IrExpr *, type->args.count)};
    bool has_extents = true;
    for (uint32_t i = 0; i < shape.rank; i++)
        has_extents &= (shape.extents[i] = lower_extent(lowerer, type->args.items[i])) != NULL;
    TypeSpec inner = lower_type(lowerer, type->inner);
    if (!check_holds_scalars(lowerer, type, &inner, "an array") || !has_extents) return failed_type(lowerer);
    shape = shape_join(lowerer->arena, shape, inner.shape);
    if (shape.rank <= LIMIT_RANK)
        return (TypeSpec){.kind = OPERAND_PLACE, .type = inner.type, .shape = shape};
    report(lowerer, CODE_LIMIT, type->span, "an array may have at most %d axes", LIMIT_RANK);
    return failed_type(lowerer);
}

static TypeSpec lower_wrapper_type(Lowerer *lowerer, const AstType *type) {
    TypeSpec spec = lower_type(lowerer, type->inner);
    if (!check_holds_scalars(lowerer, type, &spec, "a wrapper") ||
        !check_cell_type(lowerer, spec.type, type->inner->span))
        return failed_type(lowerer);
    spec.kind = OPERAND_WRAPPER;
    spec.space = type->wrapper == TOKEN_ATOMIC ? SPACE_GLOBAL : SPACE_SHARED;
    return spec;
}

static TypeSpec lower_function_type(Lowerer *lowerer, const AstType *type) {
    TypeSpec spec = {.kind = OPERAND_FUNCTION};
    TypeSpec result = type->inner ? lower_type(lowerer, type->inner) : (TypeSpec){.kind = OPERAND_NOTHING};
    bool has_failed = result.kind == OPERAND_ERROR;
    VEC_EACH (param, type->params) {
        VEC_PUSH(lowerer->arena, spec.params, lower_type(lowerer, *param));
        has_failed |= VEC_LAST(spec.params).kind == OPERAND_ERROR;
    }
    spec.result = arena_copy(lowerer->arena, &result, sizeof result);
    return has_failed ? failed_type(lowerer) : spec;
}

TypeSpec lower_type(Lowerer *lowerer, const AstType *type) {
    switch (type->kind) {
    case AST_TYPE_NAMED:
        return spec_of(lowerer, lower_reference(lowerer, &type->reference, NULL), type->span);
    case AST_TYPE_ARRAY: return lower_array_type(lowerer, type);
    case AST_TYPE_WRAPPER: return lower_wrapper_type(lowerer, type);
    case AST_TYPE_TILE: return spec_of(lowerer, lower_tile(lowerer, type->args, type->span), type->span);
    case AST_TYPE_FUNCTION: return lower_function_type(lowerer, type);
    }
    UNREACHABLE();
}
