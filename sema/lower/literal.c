// Literals, and expressions made of them, which take their type from their context.
#include "sema/lower/lower.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Literal typed = {.kind = LITERAL_NONE};

// Literal if all are. With an operation and exact operands, exact too.
static Literal combine(Lowerer *lowerer, AstExpr *const *operands, uint32_t count, Op op) {
    Literal whole = {.is_exact = op != OP_COUNT && count == ir_ops[op].arity};
    Wide values[OP_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Literal *part = classify(lowerer, operands[i]);
        bool is_count = i == 1 && op != OP_COUNT && ir_ops[op].flags & OP_SHIFT;
        if (part->kind == LITERAL_NONE && !is_count) return typed;
        if (part->kind > whole.kind && !is_count) whole.kind = part->kind;
        if (!whole.inexact_division && !is_count) whole.inexact_division = part->inexact_division;
        whole.is_exact &= part->is_exact;
        if (whole.is_exact) values[i] = part->value;
    }
    whole.is_exact = whole.is_exact && op_fold_exact(op, values, &whole.value);
    return whole;
}

static Literal classify_operator(Lowerer *lowerer, const AstExpr *expr) {
    Op op = op_for_symbol(token_spelling(expr->op), expr->operands.count);
    if (op == OP_COUNT || op == OP_NOT || op_is_comparison(op)) return typed;
    Literal literal = combine(lowerer, expr->operands.items, expr->operands.count, op);
    if (op == OP_DIV && literal.kind == LITERAL_INTEGER) {
        Wide dividend = expr->operands.items[0]->literal->value,
             divisor = expr->operands.items[1]->literal->value;
        if (!literal.is_exact || literal.value * divisor != dividend) literal.inexact_division = expr;
    }
    return literal;
}

// A generic function's result follows its context if only literals bind its type.
static Literal classify_generic_call(Lowerer *lowerer, const AstItem *function, AstExprs args) {
    const AstDecl *result = function->result ? generic_named_by(function->result) : NULL;
    if (function->kind != ITEM_FUNCTION || !result || args.count != function->params.count) return typed;
    AstExprs binding = {0};
    for (uint32_t i = 0; i < args.count; i++) {
        const AstType *type = function->params.items[i]->type;
        while (type->kind == AST_TYPE_ARRAY || type->kind == AST_TYPE_WRAPPER) type = type->inner;
        if (generic_named_by(type) == result) VEC_PUSH(lowerer->arena, binding, args.items[i]);
    }
    return combine(lowerer, binding.items, binding.count, OP_COUNT);
}

static Literal classify_call(Lowerer *lowerer, const AstExpr *expr) {
    const AstExpr *callee = expr->base;
    AstExprs args = expr->operands;
    if (callee->kind == AST_MEMBER && collective_follows_first(callee->member.text, args.count))
        return combine(lowerer, args.items, 1, OP_COUNT);
    if (callee->kind != AST_NAME) return typed;
    const AstDecl *decl = callee->reference.decl;
    if (decl) return decl->kind == DECL_ITEM ? classify_generic_call(lowerer, decl->item, args) : typed;
    Op op = op_named(callee->reference.name.text);
    if (op == OP_COUNT || ir_ops[op].flags & (OP_GIVES_BOOL | OP_GIVES_INT)) return typed;
    Literal literal = combine(lowerer, args.items, args.count, op);
    if (literal.kind && ir_ops[op].takes == FAMILY_FLOAT) literal.kind = LITERAL_FLOAT;
    return literal;
}

static Literal classify_name(Lowerer *lowerer, const AstExpr *expr) {
    const AstDecl *decl = expr->reference.decl;
    const char *name = expr->reference.name.text;
    if (!decl) return !strcmp(name, "inf") || !strcmp(name, "nan") ? (Literal){.kind = LITERAL_FLOAT} : typed;
    if (decl->kind != DECL_ITEM || decl->item->kind != ITEM_CONST || decl->type) return typed;
    return can_descend(lowerer, expr->span) ? *classify(lowerer, decl->value) : typed;
}

static Literal classify_afresh(Lowerer *lowerer, const AstExpr *expr) {
    switch (expr->kind) {
    case AST_INTEGER: return (Literal){.kind = LITERAL_INTEGER, .is_exact = true, .value = expr->integer};
    case AST_FLOAT: return (Literal){.kind = LITERAL_FLOAT};
    case AST_NAME: return classify_name(lowerer, expr);
    case AST_UNARY:
    case AST_BINARY: return classify_operator(lowerer, expr);
    case AST_SELECT: return combine(lowerer, expr->operands.items + 1, 2, OP_COUNT);
    case AST_ARRAY: return combine(lowerer, expr->operands.items, expr->operands.count, OP_COUNT);
    case AST_CALL: return classify_call(lowerer, expr);
    case AST_INDEX: return (Literal){.kind = classify(lowerer, expr->base)->kind};
    case AST_BOOL:
    case AST_STRING:
    case AST_TILE:
    case AST_RANGE:
    case AST_MEMBER:
    case AST_WRAP:
    case AST_ASM: return typed;
    }
    UNREACHABLE();
}

const Literal *classify(Lowerer *lowerer, AstExpr *expr) {
    if (expr->literal) return expr->literal;
    expr->literal = &typed; // ends a cycle of constants, which lowering then reports
    lowerer->depth++;
    Literal literal = classify_afresh(lowerer, expr);
    lowerer->depth--;
    if (literal.kind != LITERAL_NONE) expr->literal = arena_copy(lowerer->arena, &literal, sizeof literal);
    return expr->literal;
}

LiteralKind argument_literal(Lowerer *lowerer, const Argument *arg) {
    return arg->syntax ? classify(lowerer, arg->syntax)->kind : LITERAL_NONE;
}

const Type *literal_type(LiteralKind kind, const Type *hint) {
    if (hint && type_is(type_lane(hint), kind == LITERAL_FLOAT ? FAMILY_FLOAT : FAMILY_NUMBER)) return hint;
    return kind == LITERAL_FLOAT ? TYPE(F32) : TYPE(INT);
}

static Diagnostic *does_not_fit(Lowerer *lowerer, const AstExpr *expr, const Type *type) {
    return report(lowerer, CODE_TYPE, expr->span, "`%s` does not fit in `%s`",
                  span_quote(lowerer->arena, expr->span), type->name);
}

Operand lower_exact_integer(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    const Type *type = literal_type(LITERAL_INTEGER, hint);
    Wide value = expr->literal->value;
    Constant constant;
    if (type_is(type, FAMILY_FLOAT)) {
        constant.real = real_of_integer(type, value);
        if (isinf(constant.real)) return does_not_fit(lowerer, expr, type), failure(lowerer);
    } else if (type_holds(type, value)) {
        constant = constant_wrap(type, value);
    } else {
        diagnostic_note(does_not_fit(lowerer, expr, type), (Span){0}, "`%s` holds %lld to %llu", type->name,
                        (long long)type_lowest(type), (unsigned long long)type_highest(type));
        return failure(lowerer);
    }
    IrExpr *result = build_constant(builder_at(lowerer, expr->span), type, constant);
    if (expr->kind == AST_NAME) result->text = expr->reference.name.text;
    return operand_of(result, expr->span);
}

Operand lower_float(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    const Type *type = literal_type(LITERAL_FLOAT, hint);
    double real = type == TYPE(F32) ? strtof(expr->text, NULL) : real_round(type, strtod(expr->text, NULL));
    bool is_written_as_zero = strcspn(expr->text, "123456789") >= strcspn(expr->text, "eE");
    if (isinf(real) || (real == 0 && !is_written_as_zero)) {
        does_not_fit(lowerer, expr, type);
        return failure(lowerer);
    }
    return operand_of(build_constant(builder_at(lowerer, expr->span), type, (Constant){.real = real}),
                      expr->span);
}
