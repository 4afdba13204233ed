// Lists the run-time checks that remain in a prepared kernel, for `--remarks`.
#include "emit/emit.h"

static const char *subject_of(Arena *arena, const IrExpr *expr) {
    if (expr->kind == IR_INTRINSIC) return "the count and the total of this take are";
    if (expr->kind == IR_PURE && expr->op == OP_CONVERT) return "that this fits an `int` is";
    if (expr->kind == IR_PURE && ir_ops[expr->op].flags & OP_SHIFT) return "this shift is";
    if (expr->kind == IR_PURE)
        return ir_ops[expr->op].faults == FAMILY_INT ? "overflow here is" : "this division is";
    switch (expr->check) {
    case CHECK_INDEX: return arena_format(arena, "this index of `%s` is", expr->text);
    case CHECK_RANGE: return arena_format(arena, "this range of `%s` is", expr->text);
    case CHECK_EXTENT: return arena_format(arena, "the extent of `%s` is", expr->text);
    case CHECK_STEP: return "this step is";
    case CHECK_ASSERT: return "this assertion is";
    case CHECK_TOTAL: return "this total is";
    }
    UNREACHABLE();
}

static void remark_on(void *context, IrExpr *expr) {
    Diagnostics *remarks = context;
    bool is_take = ir_is_intrinsic(expr, INTRINSIC_TAKE);
    if (!is_take && (!expr->is_checked || expr->kind == IR_INTRINSIC)) return;
    bool is_of_counter = is_take || (expr->kind == IR_CHECK && expr->check == CHECK_TOTAL);
    const char *why = expr->doubt     ? expr->doubt
                      : is_of_counter ? "a counter's contents are not known in advance"
                                      : "the ranges of its operands allow a failure";
    diagnostic_remark(remarks, CODE_RUN_TIME_CHECK, expr->span, "%s checked at run time: %s",
                      subject_of(remarks->arena, expr), why);
}

void remark_on_checks(const IrKernel *kernel, Diagnostics *remarks) {
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = remark_on, .context = remarks});
}
