// Infers a call's generic arguments. Arguments with a type of their own go first, and literals follow them.
// A conflict is not reported here: it shows when the argument meets its parameter.
#include "sema/lower/lower.h"

const AstDecl *generic_named_by(const AstType *type) {
    const AstDecl *decl = type->kind == AST_TYPE_NAMED ? type->reference.decl : NULL;
    return decl && decl->kind == DECL_GENERIC_TYPE ? decl : NULL;
}

static const AstType *element_of(const AstType *type) {
    while (type->kind == AST_TYPE_ARRAY || type->kind == AST_TYPE_WRAPPER) type = type->inner;
    return type;
}

// The scalar type that a written type has, or has for elements, as far as is known yet. `frame` may be null.
static const Type *known_scalar(const Frame *frame, const AstType *type) {
    type = element_of(type);
    const AstDecl *generic = generic_named_by(type);
    if (generic)
        return frame && frame->slots[generic->slot].kind == OPERAND_TYPE ? frame->slots[generic->slot].type
                                                                         : NULL;
    return type->kind == AST_TYPE_NAMED && !type->reference.decl ? type_named(type->reference.name.text)
                                                                 : NULL;
}

static void bind_type(Frame *frame, const AstType *syntax, const Type *type) {
    const AstDecl *generic = syntax ? generic_named_by(element_of(syntax)) : NULL;
    if (!generic || !type) return;
    Operand *slot = &frame->slots[generic->slot];
    bool widens = slot->kind == OPERAND_TYPE && type == TYPE(INT) && becomes_int(slot->type);
    if (slot->kind == OPERAND_UNBOUND || widens) *slot = (Operand){.kind = OPERAND_TYPE, .type = type};
}

static void bind_constant(Frame *frame, const AstExpr *syntax, IrExpr *value) {
    const AstDecl *generic = syntax->kind == AST_NAME ? syntax->reference.decl : NULL;
    if (!generic || generic->kind != DECL_GENERIC_CONST || value->kind != IR_CONST) return;
    if (frame->slots[generic->slot].kind == OPERAND_UNBOUND)
        frame->slots[generic->slot] = operand_of(value, syntax->span);
}

static void infer_from_group(Lowerer *lowerer, Frame *frame, const AstType *type, Operand group) {
    const AstDecl *generic = generic_named_by(type);
    if (generic && frame->slots[generic->slot].kind == OPERAND_UNBOUND) frame->slots[generic->slot] = group;
    if (type->kind != AST_TYPE_TILE || group.group.kind != GROUP_TILE) return;
    for (uint32_t i = 0; i < type->args.count; i++)
        bind_constant(frame, type->args.items[i],
                      build_int(builder_at(lowerer, group.span), i ? group.group.stride : group.group.size));
}

static void infer_from(Lowerer *lowerer, Frame *frame, const AstType *type, Operand arg) {
    if (arg.kind == OPERAND_GROUP) infer_from_group(lowerer, frame, type, arg);
    if (arg.kind < OPERAND_VALUE || arg.kind > OPERAND_WRAPPER) return;
    bind_type(frame, type, arg.expr->type);
    if (arg.kind == OPERAND_VALUE) return;
    AstExprs extents = written_extents(lowerer, type);
    for (uint32_t axis = 0; axis < extents.count && axis < arg.expr->shape.rank; axis++)
        bind_constant(frame, extents.items[axis], arg.expr->shape.extents[axis]);
}

AstExprs written_extents(Lowerer *lowerer, const AstType *type) {
    AstExprs extents = {0};
    for (; type != element_of(type); type = type->inner)
        VEC_EACH (extent, type->args) VEC_PUSH(lowerer->arena, extents, *extent);
    return extents;
}

static void infer_from_signature(Frame *frame, const AstType *type, const AstItem *function) {
    for (uint32_t i = 0; i < type->params.count && i < function->params.count; i++)
        if (!known_scalar(frame, type->params.items[i]))
            bind_type(frame, type->params.items[i], known_scalar(NULL, function->params.items[i]->type));
    if (type->inner && function->result && !known_scalar(frame, type->inner))
        bind_type(frame, type->inner, known_scalar(NULL, function->result));
}

// A built-in or generic function mostly returns what it is given.
static void guess_result(Frame *frame, const AstType *type, const Callee *callee) {
    if (!type->inner || !type->params.count || known_scalar(frame, type->inner)) return;
    OpFlags flags = callee->item || callee->builtin ? 0 : ir_ops[callee->op].flags;
    bind_type(frame, type->inner,
              flags & OP_GIVES_BOOL  ? TYPE(BOOL)
              : flags & OP_GIVES_INT ? TYPE(INT)
                                     : known_scalar(frame, type->params.items[0]));
}

static void lower_arguments(Lowerer *lowerer, Frame *frame, const Call *call, LiteralKind kind) {
    for (uint32_t i = 0; i < call->count; i++) {
        if (argument_literal(lowerer, &call->args[i]) != kind) continue;
        const AstType *type = frame->item->params.items[i]->type;
        const Type *hint = known_scalar(frame, type);
        const AstDecl *generic = generic_named_by(element_of(type));
        if (!hint && generic && frame->item->result &&
            generic == generic_named_by(element_of(frame->item->result)))
            hint = call->hint;
        infer_from(lowerer, frame, type, lower_argument(lowerer, &call->args[i], hint));
    }
}

static bool check_inferred(Lowerer *lowerer, const Frame *frame, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++)
        if (call->args[i].value.kind == OPERAND_ERROR) return false;
    VEC_EACH (generic, frame->item->generics) {
        if (frame->slots[(*generic)->slot].kind != OPERAND_UNBOUND) continue;
        if (lowerer->unit.is_probe) return false;
        Diagnostic *error =
            report(lowerer, CODE_TYPE, call->span, "the arguments of this call do not show what `%s` is",
                   (*generic)->name.text);
        diagnostic_note(error, (*generic)->name.span, "%s",
                        (*generic)->kind == DECL_GENERIC_CONST
                            ? "it must match a constant extent or a tile's shape"
                            : "it is declared here");
        return false;
    }
    return true;
}

bool infer_generics(Lowerer *lowerer, Frame *frame, const Call *call) {
    AstDecl *const *params = frame->item->params.items;
    lower_arguments(lowerer, frame, call, LITERAL_NONE);
    for (uint32_t i = 0; i < call->count; i++) {
        Operand arg = call->args[i].value;
        if (arg.kind == OPERAND_FUNCTION && arg.callee->item)
            infer_from_signature(frame, params[i]->type, arg.callee->item);
    }
    lower_arguments(lowerer, frame, call, LITERAL_FLOAT);
    lower_arguments(lowerer, frame, call, LITERAL_INTEGER);
    for (uint32_t i = 0; i < call->count; i++)
        if (call->args[i].value.kind == OPERAND_FUNCTION)
            guess_result(frame, params[i]->type, call->args[i].value.callee);
    if (frame->item->result && !known_scalar(frame, frame->item->result))
        bind_type(frame, frame->item->result, call->hint);
    return check_inferred(lowerer, frame, call);
}
