// Prints the IR as nested lists, for `--dump-ir`. A `!` marks what is checked at run time.
#include "base/text.h"
#include "sema/ir/ir.h"

#include <inttypes.h>

static void dump_function(Text *out, const IrFunction *function, size_t depth);

static void dump_var(Text *out, const IrVar *var) {
    text_format(out, " %s.%u", var->name, var->id);
}

static const char *head_of(const IrExpr *expr) {
    static const char *const kinds[] = {
        [IR_SELECT] = "select",   [IR_CHECK] = "check", [IR_LOAD] = "load",
        [IR_ELEMENT] = "element", [IR_SLICE] = "slice", [IR_SEQUENCE] = "sequence"};
    if (expr->kind == IR_FIELD) return expr->field->name;
    if (expr->kind == IR_PURE) return ir_ops[expr->op].name;
    if (ir_is_intrinsic(expr, INTRINSIC_RUNTIME) || ir_is_intrinsic(expr, INTRINSIC_CACHE)) return expr->text;
    if (expr->kind == IR_CALL) return expr->function->name;
    if (ir_is_intrinsic(expr, INTRINSIC_ATOMIC)) return ir_atomics[expr->method].name;
    return expr->kind == IR_INTRINSIC ? ir_intrinsics[expr->intrinsic].name : kinds[expr->kind];
}

static void dump_expr(Text *out, const IrExpr *expr) {
    static const char *const ids[] = {"thread_id", "block_id",   "grid_dim",  "resident_blocks",
                                      "team_size", "team_index", "team_count"};
    if (expr->kind == IR_CONST && type_is(expr->type, FAMILY_FLOAT)) {
        text_format(out, " %g", expr->constant.real);
    } else if (expr->kind == IR_CONST) {
        text_format(out, " %" PRId64, expr->constant.integer);
    } else if (expr->kind == IR_ID) {
        text_format(out, " %s.%c", ids[expr->id], "xyz"[expr->axis]);
    } else if (ir_is_leaf(expr)) {
        dump_var(out, expr->var);
    } else {
        text_format(out, " (%s%s", head_of(expr), expr->is_checked ? "!" : "");
        if (ir_is_collective(expr)) text_format(out, " %s", group_noun(expr->group));
        VEC_EACH (operand, expr->operands) dump_expr(out, *operand);
        text_add(out, ")");
    }
}

static void start_line(Text *out, size_t depth, const char *word) {
    text_add(out, "\n");
    text_repeat(out, ' ', depth * 2);
    text_add(out, word);
}

static void dump_block(Text *out, const IrBlock *block, size_t depth) {
    static const char *const kinds[] = {
        [IR_LET] = "let",      [IR_DECLARE] = "declare",   [IR_STORE] = "store", [IR_FILL] = "fill",
        [IR_COPY] = "copy",    [IR_EVALUATE] = "evaluate", [IR_IF] = "if",       [IR_WHILE] = "while",
        [IR_FOR] = "for",      [IR_SPLIT] = "split",       [IR_BREAK] = "break", [IR_CONTINUE] = "continue",
        [IR_RETURN] = "return"};
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        start_line(out, depth, kinds[stmt->kind]);
        if (stmt->kind == IR_SPLIT)
            text_format(out, " %s/%s", group_noun(stmt->group), group_noun(stmt->member));
        if (stmt->var) dump_var(out, stmt->var);
        VEC_EACH (counter, stmt->counters) dump_var(out, *counter);
        VEC_EACH (operand, stmt->operands) dump_expr(out, *operand);
        VEC_EACH (operand, stmt->operands)
            if ((*operand)->kind == IR_CALL) dump_function(out, (*operand)->function, depth + 1);
        dump_block(out, &stmt->body, depth + 1);
        if (stmt->otherwise.count) start_line(out, depth, "else");
        dump_block(out, &stmt->otherwise, depth + 1);
    }
}

static void dump_function(Text *out, const IrFunction *function, size_t depth) {
    start_line(out, depth, depth ? "fn " : "kernel ");
    text_add(out, function->name);
    VEC_EACH (param, function->params) dump_var(out, *param);
    dump_block(out, &function->body, depth + 1);
}

const char *ir_dump(const IrKernel *kernel) {
    Text out = {.arena = kernel->arena};
    dump_function(&out, &kernel->function, 0);
    text_add(&out, "\n");
    return text_string(&out) + 1;
}
