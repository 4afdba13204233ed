// Statements, but for declarations and loops.
#include "sema/lower/lower.h"

static void lower_evaluation(Lowerer *lowerer, const AstStmt *stmt) {
    Operand result = lower_expr(lowerer, stmt->value, NULL);
    if (result.kind == OPERAND_FUNCTION) {
        Diagnostic *error =
            report(lowerer, CODE_TYPE, result.span, "this names a function, but does not call it");
        diagnostic_help(error, "write `%s()`", span_quote(lowerer->arena, result.span));
        return;
    }
    if (result.kind != OPERAND_NOTHING && !(result.kind == OPERAND_PLACE && result.expr->shape.rank))
        result = to_value(lowerer, result);
    if (result.kind == OPERAND_ERROR) return;
    if (result.kind != OPERAND_NOTHING && !ir_has_effects(result.expr))
        diagnostic_warning(lowerer->diagnostics, CODE_UNUSED, result.span, "this value is never used");
    IrExprs scalars = {0};
    append_scalars(lowerer->arena, &scalars, result.expr);
    VEC_EACH (scalar, scalars) build_stmt(builder_at(lowerer, stmt->span), IR_EVALUATE, OPERANDS(*scalar));
}

static void reject_assignment(Lowerer *lowerer, const AstStmt *stmt, Operand target) {
    const char *text = span_quote(lowerer->arena, target.span);
    Diagnostic *error = report(lowerer, CODE_TYPE, target.span, "`%s` cannot be assigned", text);
    const AstExpr *whole = stmt->target;
    while (whole->kind == AST_MEMBER || whole->kind == AST_INDEX) whole = whole->base;
    const AstDecl *decl = whole->kind == AST_NAME ? whole->reference.decl : NULL;
    if (target.kind == OPERAND_PLACE) {
        diagnostic_help(error, "a `Counter` changes only by `take`");
    } else if (decl && decl->kind == DECL_LET) {
        diagnostic_help_at(error, decl->name.span, "declare it with `var`");
    } else if (decl && decl->kind != DECL_ITEM) {
        diagnostic_help(error, "copy it into a `var`, and change that");
    }
}

// The target is evaluated once. Without effects nothing can change in between, so naming it twice is as good.
static void lower_compound_assignment(Lowerer *lowerer, const AstStmt *stmt, Operand target) {
    Builder at = builder_at(lowerer, stmt->span);
    bool is_whole = !type_is_scalar(target.expr->type);
    if (is_whole) target.expr = build_leaf(at, "target", target.expr);
    IrExpr *current = build_expr(builder_at(lowerer, target.span), IR_PLACE, target.expr->type, NULL);
    *current = *target.expr;
    Argument args[] = {{.value = operand_of(current, target.span)}, {.syntax = stmt->value}};
    Call call = {.name = token_spelling(stmt->op), .span = stmt->span, .args = args, .count = 2};
    Operand value = apply_op(lowerer, op_for_symbol(call.name, 2), &call);
    if (value.kind == OPERAND_ERROR) return;
    if (value.expr->type != target.expr->type) {
        coerce(lowerer, args[1].value, target.expr->type);
        return;
    }
    if (is_whole) {
        store_whole(at, target.expr, value.expr);
        return;
    }
    IrExpr *place = ir_has_effects(value.expr) ? build_leaf(at, "target", target.expr) : target.expr;
    *current = *build_copy(at, place);
    current->span = place->span = target.span;
    build_stmt(at, IR_STORE, OPERANDS(place, value.expr));
}

// `var sum = 0;` is an int, which is rarely what a sum of data was meant to be.
static void explain_inferred_type(Lowerer *lowerer, const AstStmt *stmt, const Type *type,
                                  Diagnostic *error) {
    const AstDecl *decl = stmt->target->kind == AST_NAME ? stmt->target->reference.decl : NULL;
    bool blames_operand =
        error->span.end == stmt->target->span.end || error->span.end == stmt->value->span.end;
    if (error->code != CODE_TYPE || !blames_operand || !decl || decl->kind != DECL_VAR || decl->type ||
        classify(lowerer, decl->value)->kind == LITERAL_NONE)
        return;
    diagnostic_help_at(error, decl->name.span,
                       "a literal alone made this an `%s`; for another type, write `var %s: T`", type->name,
                       decl->name.text);
}

static void assign_to(Lowerer *lowerer, const AstStmt *stmt, Operand target) {
    uint32_t reported = lowerer->diagnostics->list.count;
    if (stmt->op == TOKEN_ASSIGN) {
        assign_place(lowerer, target.expr, lower_expr(lowerer, stmt->value, target.expr->type), stmt->span);
    } else {
        lower_compound_assignment(lowerer, stmt, target);
    }
    if (lowerer->diagnostics->list.count > reported)
        explain_inferred_type(lowerer, stmt, target.expr->type, VEC_LAST(lowerer->diagnostics->list));
}

static void lower_assignment(Lowerer *lowerer, const AstStmt *stmt) {
    Operand target = lower_expr(lowerer, stmt->target, NULL);
    if (target.kind == OPERAND_ERROR) return;
    if (target.kind == OPERAND_WRAPPER)
        diagnostic_help(report_plain_use(lowerer, &target, "assigned"),
                        stmt->op == TOKEN_ASSIGN ? "write `%s.store(value, relaxed)`"
                                                 : "use a method, as in `%s.fetch_add(value)`",
                        span_quote(lowerer->arena, target.span));
    if (target.kind != OPERAND_PLACE || target.expr->type == TYPE(COUNTER)) {
        reject_assignment(lowerer, stmt, target);
    } else if (check_writable(lowerer, target)) {
        assign_to(lowerer, stmt, target);
    }
}

static bool lower_if(Lowerer *lowerer, const AstStmt *stmt) {
    IrExpr *condition = lower_as(lowerer, stmt->value, TYPE(BOOL));
    if (condition && condition->kind == IR_CONST) {
        const AstStmt *taken = condition->constant.integer ? stmt->body : stmt->otherwise;
        return !taken || lower_stmt(lowerer, taken);
    }
    IrStmt *branch = build_stmt(builder_at(lowerer, stmt->value->span), IR_IF, OPERANDS(condition));
    bool then_ends = lower_stmt_into(lowerer, stmt->body, &branch->body);
    bool otherwise_ends = !stmt->otherwise || lower_stmt_into(lowerer, stmt->otherwise, &branch->otherwise);
    return condition ? then_ends || otherwise_ends : then_ends && otherwise_ends;
}

static void reject_leaving(Lowerer *lowerer, const AstStmt *stmt, const Loop *split) {
    Diagnostic *error = report(lowerer, CODE_DIVERGENT_SYNC, stmt->span, "`%s` cannot leave a split loop",
                               stmt->kind == AST_BREAK ? "break" : "return");
    diagnostic_note(error, split->syntax->value->span,
                    "the indices that this member has not reached yet would be skipped");
    diagnostic_help(error, "use `continue` to skip one index");
}

static void lower_loop_jump(Lowerer *lowerer, const AstStmt *stmt) {
    Loop *loop = lowerer->frame->loop;
    bool is_break = stmt->kind == AST_BREAK;
    if (!loop) {
        report(lowerer, CODE_SYNTAX, stmt->span, "`%s` is not inside a loop",
               is_break ? "break" : "continue");
    } else if (is_break && loop->is_split) {
        reject_leaving(lowerer, stmt, loop);
    } else {
        loop->has_break |= is_break;
        build_stmt(builder_at(lowerer, stmt->span), is_break ? IR_BREAK : IR_CONTINUE, NULL);
    }
}

static void lower_return(Lowerer *lowerer, const AstStmt *stmt) {
    const Frame *frame = lowerer->frame;
    const TypeSpec *result = &frame->result;
    for (const Loop *loop = frame->loop; loop; loop = loop->outer)
        if (loop->is_split) reject_leaving(lowerer, stmt, loop);
    if (result->kind == OPERAND_ERROR) return;
    Builder at = builder_at(lowerer, stmt->span);
    IrExpr *value = NULL;
    if ((result->kind == OPERAND_NOTHING) != !stmt->value) {
        report(lowerer, CODE_TYPE, stmt->span, "`%s` returns %s", frame->item->decl->name.text,
               describe_spec(lowerer, result));
    } else if (frame->result_place) {
        assign_place(lowerer, build_use(at, frame->result_place),
                     lower_expr(lowerer, stmt->value, result->type), stmt->span);
    } else if (result->kind == OPERAND_VALUE) {
        value = lower_as(lowerer, stmt->value, result->type);
    }
    build_stmt(at, IR_RETURN, OPERANDS(value));
}

// What follows a jump is checked, and dropped.
static bool lower_block(Lowerer *lowerer, const AstStmt *block) {
    bool can_end = true;
    IrBlock unreachable = {0};
    VEC_EACH (stmt, block->statements)
        can_end &= lower_stmt_into(lowerer, *stmt, can_end ? lowerer->block : &unreachable);
    return can_end;
}

static bool lower_unsafe(Lowerer *lowerer, const AstStmt *stmt) {
    bool was_unsafe = lowerer->frame->is_unsafe;
    lowerer->frame->is_unsafe = true;
    bool can_end = lower_stmt(lowerer, stmt->body);
    lowerer->frame->is_unsafe = was_unsafe;
    return can_end;
}

static bool dispatch(Lowerer *lowerer, const AstStmt *stmt) {
    switch (stmt->kind) {
    case AST_DECLARE: lower_declaration(lowerer, stmt->decls.items[0], stmt->span); return true;
    case AST_EVALUATE: lower_evaluation(lowerer, stmt); return true;
    case AST_ASSIGN: lower_assignment(lowerer, stmt); return true;
    case AST_IF: return lower_if(lowerer, stmt);
    case AST_WHILE:
    case AST_FOR: return lower_loop(lowerer, stmt);
    case AST_BREAK:
    case AST_CONTINUE: lower_loop_jump(lowerer, stmt); return false;
    case AST_RETURN: lower_return(lowerer, stmt); return false;
    case AST_BLOCK: return lower_block(lowerer, stmt);
    case AST_UNSAFE: return lower_unsafe(lowerer, stmt);
    }
    UNREACHABLE();
}

bool lower_stmt(Lowerer *lowerer, const AstStmt *stmt) {
    if (!spend_node(lowerer, stmt->span)) return false;
    bool had_plain_use = lowerer->unit.has_plain_use;
    lowerer->unit.has_plain_use = false;
    lowerer->depth++;
    bool can_end = dispatch(lowerer, stmt);
    lowerer->unit.has_plain_use = had_plain_use;
    lowerer->depth--;
    return can_end;
}

bool lower_stmt_into(Lowerer *lowerer, const AstStmt *stmt, IrBlock *block) {
    IrBlock *outer = lowerer->block;
    lowerer->block = block;
    bool can_end = lower_stmt(lowerer, stmt);
    lowerer->block = outer;
    return can_end;
}
