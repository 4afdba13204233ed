// `while`, `for`, and split loops.
#include "sema/lower/lower.h"

#include "base/limits.h"

#include <string.h>

static int lower_unroll(Lowerer *lowerer, AstTags attributes) {
    enum { MOST_UNROLLED = 1024 };
    int64_t unroll = 0;
    VEC_EACH (attribute, attributes) {
        if (strcmp(attribute->name.text, "unroll") != 0) {
            report(lowerer, CODE_NAME, attribute->name.span, "a loop has no attribute `%s`; it has `unroll`",
                   attribute->name.text);
        } else if (!attribute->args.count) {
            unroll = UNROLL_FULLY;
        } else if (coerce_constant(lowerer, lower_expr(lowerer, attribute->args.items[0], TYPE(INT)),
                                   "an unroll count", &unroll) &&
                   (unroll < 1 || unroll > MOST_UNROLLED)) {
            report(lowerer, unroll < 1 ? CODE_TYPE : CODE_LIMIT, attribute->args.items[0]->span,
                   "an unroll count must be 1 to %d", MOST_UNROLLED);
        }
    }
    return (int)unroll;
}

static void add_bound(Lowerer *lowerer, IrStmt *loop, AstExpr *bound) {
    VEC_PUSH(lowerer->arena, loop->operands, lower_as(lowerer, bound, TYPE(INT)));
}

static IrVar *declare_counter(Lowerer *lowerer, const AstDecl *decl) {
    IrVar *counter = build_var(builder_at(lowerer, decl->name.span), VAR_VALUE, decl->name.text, TYPE(INT));
    bind_var(lowerer, decl, counter, OPERAND_VALUE);
    return counter;
}

static void check_counter_count(Lowerer *lowerer, const AstStmt *stmt, uint32_t ranges) {
    Span counters = span_join(stmt->decls.items[0]->name.span, VEC_LAST(stmt->decls)->name.span);
    if (stmt->decls.count != ranges) {
        report(lowerer, CODE_TYPE, counters, "this loop has %u counter%s for %u range%s", stmt->decls.count,
               stmt->decls.count == 1 ? "" : "s", ranges, ranges == 1 ? "" : "s");
    } else if (ranges > LIMIT_RANK) {
        report(lowerer, CODE_LIMIT, counters, "a loop may have at most %d counters", LIMIT_RANK);
    }
}

static void lower_range_head(Lowerer *lowerer, const AstStmt *stmt, IrStmt *loop) {
    VEC_EACH (bound, stmt->value->operands) add_bound(lowerer, loop, *bound);
    Builder at = builder_at(lowerer, stmt->step ? stmt->step->span : stmt->value->span);
    IrExpr *step = stmt->step ? lower_as(lowerer, stmt->step, TYPE(INT)) : build_int(at, 1);
    if (step && step->kind == IR_CONST && step->constant.integer <= 0)
        diagnostic_help(diagnostic_warning(lowerer->diagnostics, CODE_OUT_OF_BOUNDS, at.span,
                                           "this step is not positive, so the loop always faults"),
                        "to count down, write `for j in 0..n { let i = n - 1 - j; ... }`");
    if (step) VEC_PUSH(lowerer->arena, loop->operands, build_check(at, CHECK_STEP, NULL, OPERANDS(step)));
    check_counter_count(lowerer, stmt, 1);
    loop->is_checked = true;
}

// Finds the loop's group and member, and returns how many arguments that took, or -1.
static int lower_split_kind(Lowerer *lowerer, const AstExpr *call, IrStmt *loop) {
    bool is_method = call->kind == AST_CALL && call->base->kind == AST_MEMBER;
    Operand group = is_method ? lower_expr(lowerer, call->base->base, NULL) : (Operand){0};
    if (group.kind == OPERAND_ERROR) return -1;
    const char *name = group.kind == OPERAND_GROUP ? call->base->member.text : "";
    loop->group = group.group;
    loop->member.kind = !strcmp(name, "threads")  ? GROUP_THREAD
                        : !strcmp(name, "tiles")  ? GROUP_TILE
                        : !strcmp(name, "blocks") ? GROUP_BLOCK
                                                  : 0;
    if (!loop->member.kind || loop->member.kind >= loop->group.kind || !call->operands.count) {
        Diagnostic *error =
            report(lowerer, CODE_TYPE, call->span, "a loop runs over a range, or over a group's members");
        diagnostic_help(
            error,
            "write `0..n`, `grid.threads(n)`, `grid.tiles(t, n)`, `grid.blocks(n)`, `block.threads(n)`, "
            "`block.tiles(t, n)` or `t.threads(n)`");
        return -1;
    }
    if (loop->member.kind != GROUP_TILE) return 0;
    Operand tile = lower_expr(lowerer, call->operands.items[0], NULL);
    if (tile.kind != OPERAND_GROUP || tile.group.kind != GROUP_TILE)
        return mismatch(lowerer, tile, "a tile, such as `warp`"), -1;
    loop->member = tile.group;
    return 1;
}

static void lower_split_head(Lowerer *lowerer, const AstStmt *stmt, IrStmt *loop) {
    int first = lower_split_kind(lowerer, stmt->value, loop);
    if (first < 0) return;
    AstExprs args = stmt->value->operands;
    for (AstExpr **arg = args.items + first; arg < args.items + args.count; arg++) {
        if ((*arg)->kind == AST_RANGE) {
            VEC_EACH (bound, (*arg)->operands) add_bound(lowerer, loop, *bound);
        } else {
            VEC_PUSH(lowerer->arena, loop->operands, build_int(builder_at(lowerer, (*arg)->span), 0));
            add_bound(lowerer, loop, *arg);
        }
    }
    check_counter_count(lowerer, stmt, loop->operands.count / 2);
}

bool lower_loop(Lowerer *lowerer, const AstStmt *stmt) {
    Frame *frame = lowerer->frame;
    IrStmtKind kind = stmt->kind == AST_WHILE ? IR_WHILE : stmt->value->kind == AST_RANGE ? IR_FOR : IR_SPLIT;
    IrStmt *loop = build_stmt(builder_at(lowerer, stmt->value->span), kind, NULL);
    loop->unroll = lower_unroll(lowerer, stmt->attributes);
    if (kind == IR_FOR) lower_range_head(lowerer, stmt, loop);
    if (kind == IR_SPLIT) lower_split_head(lowerer, stmt, loop);
    VEC_EACH (decl, stmt->decls) VEC_PUSH(lowerer->arena, loop->counters, declare_counter(lowerer, *decl));
    bool could_repeat = frame->can_repeat;
    frame->can_repeat = true;
    IrExpr *condition = kind == IR_WHILE ? lower_as(lowerer, stmt->value, TYPE(BOOL)) : NULL;
    if (condition) VEC_PUSH(lowerer->arena, loop->operands, condition);
    Loop scope = {.outer = frame->loop, .syntax = stmt, .is_split = kind == IR_SPLIT};
    frame->loop = &scope;
    lower_stmt_into(lowerer, stmt->body, &loop->body);
    frame->loop = scope.outer;
    frame->can_repeat = could_repeat;
    return scope.has_break || !condition || !ir_is_integer(condition, true);
}
