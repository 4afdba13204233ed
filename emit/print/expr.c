// Prints values and places. An operation is a C operator where that means exactly the same, and otherwise a
// call of the runtime's `gk_<operation>_<type>`.
#include "emit/print/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    LEVEL_SELECT,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARISON,
    LEVEL_BITS, // C's order among these surprises readers, so their operands get parentheses
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_POSTFIX,
} Level;

static void print_at(Printer *printer, const IrExpr *expr, Level least);

static void add(Printer *printer, const char *text) {
    text_add(&printer->text, text);
}

const char *c_operator(const IrExpr *expr) {
    if (expr->kind != IR_PURE || expr->is_checked || type_is_half(ir_operand(expr, 0)->type)) return NULL;
    const IrExpr *first = ir_operand(expr, 0);
    bool is_wide = first->type->bytes >= 4, wraps_alike = is_wide && !type_is(first->type, FAMILY_SIGNED),
         is_exact = true;
    switch (expr->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM: is_exact = wraps_alike; break;
    case OP_NEG: is_exact = type_is(first->type, FAMILY_INT | FAMILY_FLOAT); break;
    case OP_SHL: is_exact = is_wide && type_is(first->type, FAMILY_UNSIGNED); break;
    case OP_SHR: is_exact = is_wide && first->kind != IR_CONST; break;
    case OP_BIT_NOT: is_exact = is_wide; break;
    default: break;
    }
    return is_exact ? ir_ops[expr->op].symbol : NULL;
}

static bool is_and(const IrExpr *select) {
    return select->type == TYPE(BOOL) && ir_is_integer(ir_operand(select, 2), false);
}

static bool is_or(const IrExpr *select) {
    return select->type == TYPE(BOOL) && ir_is_integer(ir_operand(select, 1), true);
}

static Level level_of(const IrExpr *expr) {
    if (expr->kind == IR_SELECT) return is_and(expr) ? LEVEL_AND : is_or(expr) ? LEVEL_OR : LEVEL_SELECT;
    if (expr->kind == IR_CONST || expr->kind == IR_LOAD) return LEVEL_UNARY;
    if (expr->kind != IR_PURE) return LEVEL_POSTFIX;
    if (expr->op == OP_CONVERT && expr->type == TYPE(BOOL)) return LEVEL_COMPARISON;
    if (!c_operator(expr) || expr->operands.count == 1) return LEVEL_UNARY;
    if (op_is_comparison(expr->op)) return LEVEL_COMPARISON;
    return expr->op <= OP_SUB ? LEVEL_SUM : expr->op <= OP_REM ? LEVEL_PRODUCT : LEVEL_BITS;
}

// The fewest digits that read back as the same number.
static void print_real(Printer *printer, const Type *type, double real) {
    bool is_single = type != TYPE(F64);
    if (!isfinite(real)) {
        text_format(&printer->text, "%s%sGK_%s", signbit(real) ? "-" : "", is_single ? "" : "(double)",
                    isnan(real) ? "NAN" : "INF");
        return;
    }
    const char *digits = NULL;
    for (int precision = 6; !digits || (is_single ? strtof(digits, NULL) : strtod(digits, NULL)) != real;
         precision++)
        digits = arena_format(printer->text.arena, "%.*g", precision, real);
    text_format(&printer->text, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_single ? "f" : "");
}

static void print_constant(Printer *printer, const IrExpr *expr) {
    const Type *type = expr->type;
    int64_t value = expr->constant.integer;
    if (type_is_half(type)) {
        text_format(&printer->text, "gk_from_bits_%s(0x%04x /* %g */)", type->name,
                    half_bits(type, expr->constant.real), expr->constant.real);
    } else if (type_is(type, FAMILY_FLOAT)) {
        print_real(printer, type, expr->constant.real);
    } else if (type == TYPE(BOOL)) {
        add(printer, value ? "true" : "false");
    } else if (type_lowest(type) == 0 && type->bytes >= 4) {
        text_format(&printer->text, "%" PRIu64 "%s", (uint64_t)value, type->bytes == 4 ? "u" : "ull");
    } else if (value == INT64_MIN || value == INT32_MIN) {
        add(printer, value == INT64_MIN ? "INT64_MIN" : "INT32_MIN");
    } else {
        text_format(&printer->text, "%" PRId64, value);
    }
    if (expr->text) text_format(&printer->text, " /* %s */", expr->text);
}

void print_site(Printer *printer, Span span) {
    printer->uses_context = true;
    if (span.source == printer->source) {
        add(printer, "GK_AT(");
    } else {
        add(printer, "GK_AT_FILE(");
        print_string(&printer->text, span.source->path);
        add(printer, ", ");
    }
    text_format(&printer->text, "%u)", span_line(span));
}

void print_arguments(Printer *printer, const IrExprs *operands) {
    VEC_EACH (operand, *operands) {
        if (operand != operands->items) add(printer, ", ");
        print_argument(printer, *operand);
    }
}

static void finish_runtime_call(Printer *printer, const IrExpr *expr) {
    add(printer, "(");
    print_arguments(printer, &expr->operands);
    if (expr->kind == IR_CHECK && expr->text) {
        add(printer, ", ");
        print_string(&printer->text, expr->text);
    }
    if (expr->is_checked) {
        add(printer, ", ");
        print_site(printer, expr->span);
    }
    add(printer, ")");
}

void print_comparand(Printer *printer, const IrExpr *expr) {
    print_at(printer, expr, LEVEL_SUM);
}

void print_cast(Printer *printer, const Type *type, const IrExpr *expr) {
    text_format(&printer->text, "(%s)", type->c_name);
    print_at(printer, expr, LEVEL_UNARY);
}

static void print_conversion(Printer *printer, const IrExpr *expr) {
    const IrExpr *value = ir_operand(expr, 0);
    const Type *from = value->type, *to = expr->type;
    bool from_float = type_is(from, FAMILY_FLOAT), to_float = type_is(to, FAMILY_FLOAT);
    if (to == TYPE(BOOL)) {
        print_at(printer, value, LEVEL_SUM);
        add(printer, " != 0");
    } else if (expr->op == OP_REINTERPRET && (from_float || to_float)) {
        if (from_float && !type_is(to, FAMILY_UNSIGNED)) text_format(&printer->text, "(%s)", to->c_name);
        text_format(&printer->text, "gk_%sbits_%s", to_float ? "from_" : "",
                    to_float ? to->name : from->name);
        finish_runtime_call(printer, expr);
    } else if (expr->is_checked || type_is_half(to) || (from_float && to != TYPE(F64))) {
        text_format(&printer->text, "gk_%sconvert_%s_%s", expr->is_checked ? "checked_" : "", to->name,
                    from->name);
        finish_runtime_call(printer, expr);
    } else {
        print_cast(printer, to, value);
    }
}

// A small constant is a C `int`, so arithmetic on two of them, or on a choice of two, would have 32 bits.
static void print_first_of_two(Printer *printer, const IrExpr *first, const IrExpr *second, Level least) {
    if (first->kind == IR_CONST && second->kind == IR_CONST && first->type->bytes == 8 &&
        type_is(first->type, FAMILY_INT | FAMILY_SIGNED)) {
        print_cast(printer, first->type, first);
    } else {
        print_at(printer, first, least);
    }
}

static void print_pure(Printer *printer, const IrExpr *expr) {
    const char *symbol = c_operator(expr);
    const IrExpr *first = ir_operand(expr, 0);
    Level level = level_of(expr);
    if (ir_ops[expr->op].flags & OP_CONVERTS) {
        print_conversion(printer, expr);
    } else if (!symbol) {
        text_format(&printer->text, "gk_%s%s_%s", expr->is_checked ? "checked_" : "", ir_ops[expr->op].name,
                    first->type->name);
        finish_runtime_call(printer, expr);
    } else if (expr->operands.count == 1) {
        add(printer, symbol);
        print_at(printer, first, first->kind == IR_LOAD ? LEVEL_UNARY : LEVEL_POSTFIX);
    } else {
        // `!a == b` and `!a & b` look like slips, and compilers say so.
        bool is_negation = first->kind == IR_PURE && first->op == OP_NOT;
        Level right = level == LEVEL_BITS ? LEVEL_UNARY : level == LEVEL_COMPARISON ? LEVEL_SUM : level + 1;
        print_first_of_two(printer, first, ir_operand(expr, 1),
                           is_negation          ? LEVEL_POSTFIX
                           : level >= LEVEL_SUM ? level
                                                : right);
        text_format(&printer->text, " %s ", symbol);
        print_at(printer, ir_operand(expr, 1), right);
    }
}

static void print_select(Printer *printer, const IrExpr *select) {
    Level level = level_of(select);
    const IrExpr *condition = ir_operand(select, 0);
    print_at(printer, condition,
             level_of(condition) == level && level != LEVEL_SELECT ? level
             : level_of(condition) > LEVEL_COMPARISON              ? LEVEL_UNARY
             : level == LEVEL_SELECT                               ? LEVEL_OR
                                                                   : LEVEL_COMPARISON);
    add(printer, level == LEVEL_AND ? " && " : level == LEVEL_OR ? " || " : " ? ");
    if (level == LEVEL_SELECT) {
        print_first_of_two(printer, ir_operand(select, 1), ir_operand(select, 2), LEVEL_OR);
        add(printer, " : ");
    }
    print_at(printer, ir_operand(select, level == LEVEL_AND ? 1 : 2),
             level == LEVEL_SELECT ? level : LEVEL_COMPARISON);
}

static void print_id(Printer *printer, const IrExpr *expr) {
    static const char *const ids[] = {
        [ID_THREAD] = "thread_id",    [ID_BLOCK] = "block_id",        [ID_GRID_DIM] = "grid_dim",
        [ID_TEAM_SIZE] = "team_size", [ID_TEAM_INDEX] = "team_index", [ID_TEAM_COUNT] = "team_count"};
    if (expr->id == ID_RESIDENT_BLOCKS) {
        add(printer, "gk_launch_resident_blocks(&gk_call)");
    } else if (expr->id >= ID_TEAM_SIZE) {
        printer->output->is_scheduled = true;
        text_format(&printer->text, "gk_%s()", ids[expr->id]);
    } else {
        text_format(&printer->text, "gk_%s_%c()", ids[expr->id], "xyz"[expr->axis]);
    }
}

void print_value(Printer *printer, const IrExpr *expr) {
    static const char *const checks[] = {
        [CHECK_INDEX] = "index",   [CHECK_RANGE] = "range",   [CHECK_STEP] = "step",
        [CHECK_EXTENT] = "extent", [CHECK_ASSERT] = "assert", [CHECK_TOTAL] = "total"};
    printer->output->uses_halves |= type_is_half(expr->type);
    switch (expr->kind) {
    case IR_CONST: print_constant(printer, expr); return;
    case IR_NAME: add(printer, printer->facts->names[expr->var->id]); return;
    case IR_ID: print_id(printer, expr); return;
    case IR_PURE: print_pure(printer, expr); return;
    case IR_SELECT: print_select(printer, expr); return;
    case IR_CHECK:
        text_format(&printer->text, "gk_checked_%s%s", checks[expr->check],
                    expr->type->bytes == 4 ? "_32" : "");
        finish_runtime_call(printer, expr);
        return;
    case IR_LOAD: print_load(printer, ir_operand(expr, 0)); return;
    case IR_CALL: print_call(printer, expr); return;
    case IR_INTRINSIC: print_intrinsic(printer, expr, true); return;
    case IR_PLACE:
    case IR_ELEMENT:
    case IR_SLICE:
    case IR_FIELD:
    case IR_TUPLE:
    case IR_SEQUENCE: break;
    }
    UNREACHABLE();
}

static void print_at(Printer *printer, const IrExpr *expr, Level least) {
    bool needs_parentheses = level_of(expr) < least;
    if (needs_parentheses) add(printer, "(");
    print_value(printer, expr);
    if (needs_parentheses) add(printer, ")");
}
