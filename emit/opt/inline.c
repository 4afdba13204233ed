// The passes work within one function, so calls that they need to see into are replaced by their bodies.
#include "emit/opt/opt.h"

typedef struct {
    int returns;
    bool has_split_loop;
} Contents;

static void note_stmt(void *context, IrStmt *stmt) {
    Contents *contents = context;
    contents->returns += stmt->kind == IR_RETURN;
    contents->has_split_loop |= stmt->kind == IR_SPLIT;
}

static bool reaches_memory(const IrExpr *call) {
    VEC_EACH (operand, call->operands)
        if (ir_is_place(*operand) && (*operand)->var->root->space != SPACE_LOCAL) return true;
    return false;
}

// The IR has no jump by which an early `return` could leave an inlined body.
static bool should_inline(const IrExpr *call, bool is_in_thread_loop) {
    const IrBlock *body = &call->function->body;
    Contents contents = {0};
    ir_walk(body, &(IrVisitor){.stmt = note_stmt, .context = &contents, .skips_calls = true});
    if (contents.returns != (body->count && VEC_LAST(*body)->kind == IR_RETURN)) return false;
    return (contents.returns || !call->type) &&
           (contents.has_split_loop || (is_in_thread_loop && reaches_memory(call)));
}

// Returns whether `stmt`, whose last operand was the call, still has something to do.
static bool expand_call(IrKernel *kernel, IrStmt *stmt, IrBlock *out) {
    IrExpr *call = VEC_LAST(stmt->operands);
    const IrFunction *function = call->function;
    Builder at = {kernel, out, stmt->span, stmt->is_unsafe};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        IrVar *param = build_stmt(at, IR_LET, OPERANDS(ir_operand(call, i)))->var = function->params.items[i];
        param->is_param = false;
        param->is_temporary = true;
    }
    VEC_EACH (inner, function->body)
        if ((*inner)->kind != IR_RETURN) VEC_PUSH(kernel->arena, *out, *inner);
    if (call->type) VEC_LAST(stmt->operands) = stmt_operand(VEC_LAST(function->body), 0);
    if (stmt->kind == IR_LET) stmt->var->value = stmt_operand(stmt, 0);
    return call->type;
}

static void inline_in_block(IrKernel *kernel, IrBlock *block, bool is_in_thread_loop) {
    IrBlock out = {0};
    VEC_EACH (each, *block) {
        IrStmt *stmt = *each;
        inline_in_block(kernel, &stmt->body,
                        is_in_thread_loop || (stmt->kind == IR_SPLIT && stmt->member.kind == GROUP_THREAD));
        inline_in_block(kernel, &stmt->otherwise, is_in_thread_loop);
        IrExpr *call = stmt->operands.count && VEC_LAST(stmt->operands)->kind == IR_CALL
                           ? VEC_LAST(stmt->operands)
                           : NULL;
        if (call) inline_in_block(kernel, &call->function->body, is_in_thread_loop);
        if (!call || !should_inline(call, is_in_thread_loop) || expand_call(kernel, stmt, &out))
            VEC_PUSH(kernel->arena, out, stmt);
    }
    *block = out;
}

void inline_calls(IrKernel *kernel) {
    inline_in_block(kernel, &kernel->function.body, false);
}
