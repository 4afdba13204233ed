// What is allowed only inside `unsafe`, and taken on trust there.
#include "sema/lower/lower.h"

static bool check_unsafe(Lowerer *lowerer, const Call *call, uint32_t least, uint32_t most) {
    if (lowerer->frame->is_unsafe) return expect_arguments(lowerer, call, least, most);
    Diagnostic *error = report(lowerer, CODE_UNSAFE, call->span,
                               "`%s` is taken on trust, so it must be written inside `unsafe`", call->name);
    diagnostic_help(error, "wrap it in `unsafe { ... }`");
    return false;
}

static Operand trusted(Lowerer *lowerer, const Call *call, Intrinsic intrinsic, IrExpr *operand) {
    return operand_of(
        build_intrinsic(builder_at(lowerer, call->span), intrinsic, (Group){0}, NULL, OPERANDS(operand)),
        call->span);
}

// A view or wrapper stays a place, whose address is passed. So does a `var`, which is read and written.
static IrExpr *asm_operand(Lowerer *lowerer, Operand operand) {
    if (operand.kind == OPERAND_WRAPPER) return operand.expr;
    bool is_place = operand.kind == OPERAND_PLACE && operand.expr->type != TYPE(COUNTER);
    if (is_place && operand.expr->shape.rank) return operand.expr;
    if (!is_place || !is_variable(operand.expr)) operand = to_value(lowerer, operand);
    if (operand.kind == OPERAND_ERROR) return NULL;
    if (operand.expr->type->bytes > 1 && type_is_scalar(operand.expr->type)) return operand.expr;
    Diagnostic *error =
        report(lowerer, CODE_TYPE, operand.span, "`asm` has no register for `%s`", operand.expr->type->name);
    diagnostic_help(error, type_is_scalar(operand.expr->type) ? "pass it as a `u16` or `u32`"
                                                              : "pass its scalars, or its `bits`");
    return NULL;
}

Operand lower_asm(Lowerer *lowerer, const Call *call) {
    enum { MOST_OPERANDS = 256 };
    if (!check_unsafe(lowerer, call, 1, MOST_OPERANDS + 1)) return failure(lowerer);
    const AstExpr *text = call->args[0].syntax;
    if (text->kind != AST_STRING)
        return mismatch(lowerer, lower_argument(lowerer, &call->args[0], NULL), "PTX in quotes");
    for (const char *rest = text->text; *rest; rest++) {
        size_t operand, length = asm_placeholder(rest, &operand);
        if (!length || operand < call->count - 1) continue;
        report(lowerer, CODE_TYPE, text->span, "`%.*s` names no operand; there are %u, counted from 0",
               (int)length, rest, call->count - 1);
        return failure(lowerer);
    }
    Operand result = trusted(lowerer, call, INTRINSIC_ASM, NULL);
    result.expr->text = text->text;
    for (uint32_t i = 1; i < call->count; i++) {
        VEC_PUSH(lowerer->arena, result.expr->operands,
                 asm_operand(lowerer, lower_argument(lowerer, &call->args[i], NULL)));
        if (!VEC_LAST(result.expr->operands)) return failure(lowerer);
    }
    return result;
}

static IrExpr *assumed_uniform(Builder at, IrExpr *const *scalars, const void *group) {
    return build_intrinsic(at, INTRINSIC_ASSUME_UNIFORM, *(const Group *)group, scalars[0]->type, scalars);
}

Operand lower_assume_uniform(Lowerer *lowerer, const Call *call) {
    if (!check_unsafe(lowerer, call, 2, 2)) return failure(lowerer);
    Operand group = lower_argument(lowerer, &call->args[0], NULL);
    if (group.kind != OPERAND_GROUP) return mismatch(lowerer, group, "`grid`, `block` or a tile");
    const Type *type = unify_arguments(lowerer, call->args + 1, 1, call->hint);
    if (!type) return failure(lowerer);
    Builder at = builder_at(lowerer, call->span);
    return operand_of(
        map_scalars(at, type, OPERANDS(call->args[1].value.expr), assumed_uniform, &group.group), call->span);
}

Operand lower_sync_warp(Lowerer *lowerer, const Call *call) {
    IrExpr *mask = check_unsafe(lowerer, call, 1, 1) ? argument_as(lowerer, call, 0, TYPE(U32)) : NULL;
    return mask ? trusted(lowerer, call, INTRINSIC_SYNC_WARP, mask) : failure(lowerer);
}

Operand lower_sync_unaligned(Lowerer *lowerer, const Call *call) {
    return check_unsafe(lowerer, call, 0, 0) ? trusted(lowerer, call, INTRINSIC_SYNC_UNALIGNED, NULL)
                                             : failure(lowerer);
}
