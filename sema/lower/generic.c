// Instances of generic kernels: `kernel softmax_f32 = softmax<f32>;`.
#include "sema/lower/lower.h"

static const AstItem *find_generic_kernel(Lowerer *lowerer, const AstReference *reference) {
    const AstItem *item = reference->decl ? reference->decl->item : NULL;
    if (item && item->kind == ITEM_KERNEL && item->generics.count) return item;
    if (!item && lower_builtin_name(lowerer, reference, NULL).kind == OPERAND_ERROR) return NULL;
    Diagnostic *error = report(lowerer, CODE_TYPE, reference->name.span, "`%s` is not a generic kernel",
                               reference->name.text);
    if (item) diagnostic_note(error, item->decl->name.span, "it is declared here");
    return NULL;
}

static Operand lower_generic_argument(Lowerer *lowerer, const AstDecl *generic, AstExpr *syntax) {
    Operand given = lower_expr(lowerer, syntax, NULL);
    bool wants_type = generic->kind == DECL_GENERIC_TYPE;
    bool fits = wants_type ? given.kind == OPERAND_TYPE || given.kind == OPERAND_GROUP
                           : given.kind == OPERAND_VALUE && given.expr->kind == IR_CONST;
    if (fits) return given;
    return mismatch(
        lowerer, given,
        arena_format(lowerer->arena, "a %s for `%s`", wants_type ? "type" : "constant", generic->name.text));
}

bool enter_generic_kernel(Lowerer *lowerer, const AstItem *instance) {
    const AstItem *item = find_generic_kernel(lowerer, &instance->generic);
    if (!item) return false;
    Call call = make_call(lowerer, item->decl->name.text, instance->span, instance->args, NULL);
    if (!expect_arguments(lowerer, &call, item->generics.count, item->generics.count)) return false;
    Frame *frame = new_frame(lowerer, item, instance->span);
    for (uint32_t i = 0; i < call.count; i++) {
        const AstDecl *generic = item->generics.items[i];
        frame->slots[generic->slot] = lower_generic_argument(lowerer, generic, call.args[i].syntax);
    }
    lowerer->frame = frame;
    IrKernel *kernel = lowerer->unit.kernel;
    kernel->function.span = item->decl->name.span;
    kernel->instance = instance->decl->name.span;
    kernel->arguments = describe_instance(lowerer, frame);
    return !lowerer->unit.has_failed;
}
