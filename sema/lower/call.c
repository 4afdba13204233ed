// Calls: finds what is called, and holds a function passed as an argument to its parameter's type.
#include "sema/lower/lower.h"

#include <string.h>

static Operand lower_method(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    const AstExpr *member = expr->base;
    Call call = make_call(lowerer, member->member.text, expr->span, expr->operands, hint);
    Operand receiver = call.receiver = lower_expr(lowerer, member->base, NULL);
    if (receiver.kind == OPERAND_ERROR) return receiver;
    if (receiver.kind == OPERAND_GROUP) return lower_collective(lowerer, &call);
    if (receiver.kind == OPERAND_WRAPPER) return lower_atomic_method(lowerer, &call);
    if (receiver.kind == OPERAND_PLACE && receiver.expr->type == TYPE(COUNTER))
        return lower_counter_method(lowerer, &call);
    if (receiver.kind == OPERAND_TYPE && strcmp(call.name, "from_bits") == 0)
        return lower_from_bits(lowerer, &call);
    Diagnostic *error = report(lowerer, CODE_TYPE, member->member.span, "%s has no method `%s`",
                               describe(lowerer, receiver), call.name);
    const char *text = span_quote(lowerer->arena, receiver.span);
    Space space = receiver.kind == OPERAND_PLACE ? receiver.expr->var->root->space : SPACE_LOCAL;
    if (is_builtin_name(call.name)) {
        diagnostic_help(error, "it is a function: `%s(%s%s)`", call.name, text, call.count ? ", ..." : "");
    } else if (space != SPACE_LOCAL) {
        diagnostic_help(error, "for an atomic operation, wrap it: `%sAtomic(%s).%s(...)`",
                        space == SPACE_SHARED ? "Shared" : "", text, call.name);
    }
    return failure(lowerer);
}

Operand lower_call(Lowerer *lowerer, AstExpr *expr, const Type *hint) {
    if (expr->base->kind == AST_MEMBER) return lower_method(lowerer, expr, hint);
    Operand callee = lower_expr(lowerer, expr->base, NULL);
    Call call =
        make_call(lowerer, span_quote(lowerer->arena, expr->base->span), expr->span, expr->operands, hint);
    if (callee.kind == OPERAND_TYPE) return lower_conversion(lowerer, callee.type, &call);
    if (callee.kind == OPERAND_FUNCTION) return call_callee(lowerer, callee.callee, &call);
    return mismatch(lowerer, callee, "a function");
}

typedef struct {
    const char *what;
    Span span;
} Impurity;

static void find_impure_stmt(void *context, IrStmt *stmt) {
    if (stmt->kind == IR_SPLIT) *(Impurity *)context = (Impurity){"a split loop", stmt->span};
    if (stmt->kind == IR_DECLARE && stmt->var->space == SPACE_SHARED)
        *(Impurity *)context = (Impurity){"shared memory", stmt->span};
}

static void find_impure_expr(void *context, IrExpr *expr) {
    if (expr->kind == IR_ID) *(Impurity *)context = (Impurity){"an id", expr->span};
    if (expr->kind == IR_INTRINSIC) *(Impurity *)context = (Impurity){"this operation", expr->span};
}

static void check_pure(Lowerer *lowerer, const AstItem *item, IrFunction *function, Span call) {
    Impurity impurity = {0};
    ir_walk(&function->body,
            &(IrVisitor){.stmt = find_impure_stmt, .expr = find_impure_expr, .context = &impurity});
    if (!impurity.what) return;
    Diagnostic *error =
        report(lowerer, CODE_TYPE, call, "`%s` must compute from its arguments alone to be used here",
               item->decl->name.text);
    diagnostic_note(error, impurity.span, "it uses %s", impurity.what);
}

static Operand call_directly(Lowerer *lowerer, const Callee *callee, const Call *call) {
    if (callee->builtin) return callee->builtin(lowerer, call);
    Call named = *call;
    named.name = callee->item ? callee->item->decl->name.text : ir_ops[callee->op].name;
    if (!callee->item) {
        named.span = user_span(lowerer, call->span);
        return apply_op(lowerer, callee->op, &named);
    }
    IrExpr *made = NULL;
    Operand result = instantiate(lowerer, callee->item, &named, &made);
    if (callee->must_be_pure && made) check_pure(lowerer, callee->item, made->function, call->span);
    return result;
}

// Scalars are brought to the signature's types. The function itself checks the rest.
static Operand call_through(Lowerer *lowerer, const Callee *callee, const Call *call) {
    const TypeSpec *signature = callee->signature, *wanted = signature->result;
    if (!expect_arguments(lowerer, call, signature->params.count, signature->params.count))
        return failure(lowerer);
    for (uint32_t i = 0; i < call->count; i++) {
        const TypeSpec *param = &signature->params.items[i];
        if (param->kind != OPERAND_VALUE) continue;
        IrExpr *value = argument_as(lowerer, call, i, param->type);
        if (!value) return failure(lowerer);
        call->args[i] = (Argument){.value = operand_of(value, call->args[i].value.span)};
    }
    Operand result = call_directly(lowerer, callee, call);
    if (result.kind == OPERAND_ERROR) return result;
    result.span = call->span;
    bool matches =
        result.kind == wanted->kind && (result.kind == OPERAND_NOTHING || result.expr->type == wanted->type);
    if (matches) return result;
    report(lowerer, CODE_TYPE, call->span, "the function passed here returns %s, but must return %s",
           describe(lowerer, result), describe_spec(lowerer, wanted));
    return failure(lowerer);
}

Operand call_callee(Lowerer *lowerer, const Callee *callee, const Call *call) {
    return callee->signature ? call_through(lowerer, callee, call) : call_directly(lowerer, callee, call);
}
