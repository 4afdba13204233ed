// Expressions: names, operators and members, and the dispatch to the rest.
#include "sema/lower/lower.h"

#include <string.h>

Operand lower_reference(Lowerer *lowerer, const AstReference *reference, const Type *hint) {
    const AstDecl *decl = reference->decl;
    Span span = reference->name.span;
    if (!decl) return lower_builtin_name(lowerer, reference, hint);
    Operand operand = {.kind = OPERAND_ERROR};
    if (decl->kind != DECL_ITEM) {
        operand = lowerer->frame->slots[decl->slot];
    } else if (decl->item->kind == ITEM_CONST || decl->item->kind == ITEM_STRUCT) {
        operand = lower_constant_item(lowerer, decl->item, span, hint);
    } else if (decl->item->kind == ITEM_FUNCTION) {
        operand =
            (Operand){.kind = OPERAND_FUNCTION, .callee = NEW(lowerer->arena, Callee, .item = decl->item)};
    } else {
        Diagnostic *error = report(lowerer, CODE_TYPE, span,
                                   "`%s` is a kernel, which only the host can start", decl->name.text);
        diagnostic_help(error, "move the code that both need into a `fn`");
    }
    if (operand.kind == OPERAND_UNBOUND)
        report(lowerer, CODE_TYPE, span, "`%s` is not known yet at this point", decl->name.text);
    if (operand.kind <= OPERAND_ERROR) return failure(lowerer);
    operand.span = span;
    if (operand.kind >= OPERAND_VALUE && operand.kind <= OPERAND_WRAPPER) {
        operand.expr = build_copy(builder_at(lowerer, span), operand.expr);
        operand.expr->span = span;
        operand.expr->text = decl->name.text;
    }
    return operand;
}

static bool check_operand_type(Lowerer *lowerer, Op op, const Call *call, const Type *type) {
    if (op_takes(op, type)) return true;
    Diagnostic *error =
        report(lowerer, CODE_TYPE, call->span, "`%s` does not work on `%s`", call->name, type->name);
    if (!type_is_scalar(type)) {
        diagnostic_help(error, "apply it to each %s", type->lane ? "lane" : "field");
    } else if (op == OP_NOT) {
        diagnostic_help(error, "compare with `== 0`, or flip the bits with `~`");
    } else if (ir_ops[op].takes == FAMILY_FLOAT || type == TYPE(BOOL)) {
        diagnostic_help(error, "convert it first, with `%s(...)`",
                        ir_ops[op].takes == FAMILY_FLOAT ? "f32" : "int");
    }
    return false;
}

static bool is_zero_divisor(Op op, const Call *call) {
    if (op != OP_DIV && op != OP_REM && op != OP_CEIL_DIV) return false;
    const AstExpr *divisor = call->args[1].syntax;
    return divisor && divisor->kind == AST_INTEGER && ir_is_integer(call->args[1].value.expr, 0) &&
           call->args[0].value.expr->kind == IR_CONST;
}

static IrExpr *apply_to_scalars(Builder at, IrExpr *const *scalars, const void *context) {
    Op op = *(const Op *)context;
    if (!(ir_ops[op].flags & OP_SHIFT)) return build_op(at, op, scalars);
    return build_binary(at, op, scalars[0], build_conversion(at, OP_CONVERT, TYPE(INT), scalars[1]));
}

// A vector may be shifted by a vector of its type.
static IrExpr *lower_shift_count(Lowerer *lowerer, Argument *arg, const Type *shifted) {
    Operand count = lower_argument(lowerer, arg, TYPE(INT));
    bool is_vector = shifted && shifted->lane && count.kind >= OPERAND_VALUE && count.kind <= OPERAND_PLACE &&
                     count.expr->type->lane;
    return is_vector ? coerce(lowerer, count, shifted) : coerce_index(lowerer, count);
}

Operand apply_op(Lowerer *lowerer, Op op, const Call *call) {
    const OpInfo *info = &ir_ops[op];
    if (!expect_arguments(lowerer, call, info->arity, info->arity)) return failure(lowerer);
    const Type *hint = info->flags & (OP_GIVES_BOOL | OP_GIVES_INT) ? NULL : call->hint;
    if (info->takes == FAMILY_FLOAT) hint = literal_type(LITERAL_FLOAT, hint);
    uint32_t alike = info->flags & OP_SHIFT ? 1 : info->arity;
    const Type *type = unify_arguments(lowerer, call->args, alike, hint);
    IrExpr *operands[OP_MAX_ARITY + 1] = {0};
    if (alike < info->arity) operands[1] = lower_shift_count(lowerer, &call->args[1], type);
    if (!type || !check_operand_type(lowerer, op, call, type) || (alike < info->arity && !operands[1]))
        return failure(lowerer);
    if (is_zero_divisor(op, call)) {
        report(lowerer, CODE_TYPE, call->span, "this divides a constant by zero");
        return failure(lowerer);
    }
    for (uint32_t i = 0; i < alike; i++) operands[i] = call->args[i].value.expr;
    Operand result = operand_of(
        map_scalars(builder_at(lowerer, call->span), type, operands, apply_to_scalars, &op), call->span);
    if (info->flags & OP_WRAPS && type_is(type_lane(type), FAMILY_FIXED))
        result.wrapped_at = arena_copy(lowerer->arena, &call->span, sizeof call->span);
    return result;
}

static Operand lower_logical(Lowerer *lowerer, const AstExpr *expr) {
    IrExpr *left = lower_as(lowerer, expr->operands.items[0], TYPE(BOOL));
    IrExpr *right = lower_as(lowerer, expr->operands.items[1], TYPE(BOOL));
    if (!left || !right) return failure(lowerer);
    Builder at = builder_at(lowerer, expr->span);
    IrExpr *decided = build_bool(at, expr->op == TOKEN_OR);
    return operand_of(expr->op == TOKEN_OR ? build_select(at, left, decided, right)
                                           : build_select(at, left, right, decided),
                      expr->span);
}

static Operand lower_operator(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    if (expr->op == TOKEN_AND || expr->op == TOKEN_OR) return lower_logical(lowerer, expr);
    Call call = make_call(lowerer, token_spelling(expr->op), expr->span, expr->operands, hint);
    return apply_op(lowerer, op_for_symbol(call.name, call.count), &call);
}

// Where an int is needed each arm becomes one by itself, so `c ? byte : -1` works as an index.
static bool prepare_arm(Lowerer *lowerer, Argument *arm, const Type *hint) {
    if (argument_literal(lowerer, arm)) return true;
    Operand value = lower_argument(lowerer, arm, hint);
    bool is_place = value.kind == OPERAND_PLACE || value.kind == OPERAND_WRAPPER;
    if (is_place && value.expr->shape.rank) {
        Diagnostic *error = report(lowerer, CODE_TYPE, value.span, "`?:` cannot choose between arrays");
        diagnostic_help(error, "choose an index instead, or choose between elements");
        return false;
    }
    if (hint != TYPE(INT) || !(is_place || value.kind == OPERAND_VALUE) || value.wrapped_at ||
        !becomes_int(value.expr->type))
        return true;
    IrExpr *widened = coerce(lowerer, value, hint);
    if (widened) arm->value = operand_of(widened, value.span);
    return widened;
}

static Operand lower_select(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    IrExpr *condition = lower_as(lowerer, expr->operands.items[0], TYPE(BOOL));
    Argument arms[] = {{.syntax = expr->operands.items[1]}, {.syntax = expr->operands.items[2]}};
    if (!prepare_arm(lowerer, &arms[0], hint) || !prepare_arm(lowerer, &arms[1], hint) ||
        !unify_arguments(lowerer, arms, 2, hint) || !condition)
        return failure(lowerer);
    Builder at = builder_at(lowerer, expr->span);
    Operand result =
        operand_of(select_whole(at, condition, arms[0].value.expr, arms[1].value.expr), expr->span);
    result.wrapped_at = arms[0].value.wrapped_at ? arms[0].value.wrapped_at : arms[1].value.wrapped_at;
    return result;
}

static Operand lower_member(Lowerer *lowerer, const AstExpr *expr) {
    Operand base = lower_expr(lowerer, expr->base, NULL);
    if (base.kind == OPERAND_ERROR) return base;
    if (base.kind == OPERAND_AXES) return lower_axis(lowerer, base.axes, expr);
    if (base.kind == OPERAND_GROUP) return lower_group_member(lowerer, base.group, expr);
    if (base.kind == OPERAND_TYPE) return lower_type_member(lowerer, base.type, expr);
    if (is_aggregate(base)) return lower_field(lowerer, base, expr);
    const char *name = expr->member.text;
    Diagnostic *error =
        report(lowerer, CODE_TYPE, expr->member.span, "%s has no member `%s`", describe(lowerer, base), name);
    if (base.kind == OPERAND_PLACE &&
        (!strcmp(name, "len") || !strcmp(name, "size") || !strcmp(name, "length")))
        diagnostic_help(error, "write `len(%s)`", span_quote(lowerer->arena, base.span));
    return failure(lowerer);
}

static Operand reject_integer_division(Lowerer *lowerer, const AstExpr *expr) {
    const AstExpr *division = expr->literal->inexact_division;
    Diagnostic *error =
        report(lowerer, CODE_TYPE, expr->span, "this divides integers, but a float is needed here");
    if (division->span.start < expr->span.start || division->span.end > expr->span.end)
        diagnostic_note(error, division->span, "this division truncates");
    diagnostic_help(error, "make one side a float, as in `1.0 / 2`; or to truncate, write `f32(%s)`",
                    span_quote(lowerer->arena, expr->span));
    return failure(lowerer);
}

static Operand dispatch(Lowerer *lowerer, AstExpr *expr, const Type *hint) {
    const Literal *literal = classify(lowerer, expr);
    if (literal->inexact_division && hint && type_is(hint, FAMILY_FLOAT))
        return reject_integer_division(lowerer, expr);
    if (literal->is_exact) return lower_exact_integer(lowerer, expr, hint);
    if (literal->kind == LITERAL_FLOAT) hint = literal_type(LITERAL_FLOAT, hint);
    switch (expr->kind) {
    case AST_FLOAT: return lower_float(lowerer, expr, hint);
    case AST_BOOL: return operand_of(build_bool(builder_at(lowerer, expr->span), expr->integer), expr->span);
    case AST_STRING: return (Operand){.kind = OPERAND_STRING};
    case AST_NAME: return lower_reference(lowerer, &expr->reference, hint);
    case AST_TILE: return lower_tile(lowerer, expr->operands, expr->span);
    case AST_ARRAY: return lower_array_literal(lowerer, expr, hint);
    case AST_UNARY:
    case AST_BINARY: return lower_operator(lowerer, expr, hint);
    case AST_SELECT: return lower_select(lowerer, expr, hint);
    case AST_CALL: return lower_call(lowerer, expr, hint);
    case AST_INDEX: return lower_index(lowerer, expr, literal->kind ? hint : NULL);
    case AST_MEMBER: return lower_member(lowerer, expr);
    case AST_WRAP: return lower_wrap(lowerer, expr);
    case AST_ASM: {
        Call call = make_call(lowerer, "asm", expr->span, expr->operands, NULL);
        return lower_asm(lowerer, &call);
    }
    case AST_RANGE:
        report(lowerer, CODE_TYPE, expr->span,
               "a range can only be the last index of an array, or what a loop runs over");
        return failure(lowerer);
    case AST_INTEGER: break;
    }
    UNREACHABLE();
}

Operand lower_expr(Lowerer *lowerer, AstExpr *expr, const Type *hint) {
    if (!spend_node(lowerer, expr->span)) return failure(lowerer);
    lowerer->depth++;
    bool fills_vector = hint && hint->lane && expr->kind != AST_ARRAY && classify(lowerer, expr)->kind;
    Operand operand = dispatch(lowerer, expr, fills_vector ? hint->lane : hint);
    if (fills_vector && is_readable(operand) && operand.expr->type == hint->lane)
        operand = operand_of(
            fill_vector(builder_at(lowerer, expr->span), hint, to_value(lowerer, operand).expr), expr->span);
    for (int i = 1;
         is_aggregate(operand) && operand.kind == OPERAND_VALUE && i < operand.expr->type->scalar_count; i++)
        if (!spend_node(lowerer, expr->span)) operand = failure(lowerer);
    lowerer->depth--;
    operand.span = expr->span;
    bool is_in_kernel = lowerer->unit.knows_block;
    if (operand.kind == OPERAND_GROUP && is_in_kernel && !check_group(lowerer, operand.group, expr->span))
        return failure(lowerer);
    return operand;
}

IrExpr *lower_as(Lowerer *lowerer, AstExpr *expr, const Type *type) {
    return coerce(lowerer, lower_expr(lowerer, expr, type), type);
}
