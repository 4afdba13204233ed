// `print("{} of {}", i, n)`.
#include "sema/lower/lower.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    Lowerer *lowerer;
    IrExpr *print;
    Text format; // for C's printf
} Line;

static const char *conversion_for(const Type *type) {
    if (type == TYPE(BOOL)) return "%s";
    if (type_is(type, FAMILY_FLOAT)) return type->bytes == 8 ? "%.15g" : type->bytes == 4 ? "%.7g" : "%g";
    return type_is(type, FAMILY_UNSIGNED) ? "%llu" : "%lld";
}

static void add_conversions(Text *format, const Type *type) {
    if (type_is_scalar(type)) {
        text_add(format, conversion_for(type));
        return;
    }
    text_format(format, "%s(", type->lane ? "" : type->name);
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        bool has_brackets = field->rank && !type->lane;
        text_format(format, "%s%s", field == type->fields ? "" : ", ", has_brackets ? "[" : "");
        for (int i = 0; i < field->count; i++) {
            if (i) text_add(format, ", ");
            add_conversions(format, field->type);
        }
        if (has_brackets) text_add(format, "]");
    }
    text_add(format, ")");
}

static bool add_value(Line *line, Argument *arg) {
    Lowerer *lowerer = line->lowerer;
    const Type *type = unify_arguments(lowerer, arg, 1, NULL);
    if (!type) return false;
    add_conversions(&line->format, type);
    IrExprs scalars = {0};
    append_scalars(lowerer->arena, &scalars, arg->value.expr);
    VEC_EACH (scalar, scalars)
        VEC_PUSH(lowerer->arena, line->print->operands,
                 type_is_half((*scalar)->type)
                     ? build_conversion(builder_at(lowerer, arg->value.span), OP_CONVERT, TYPE(F32), *scalar)
                     : *scalar);
    return true;
}

static uint32_t count_placeholders(const char *text, bool *has_stray_brace) {
    uint32_t count = 0;
    for (text = strpbrk(text, "{}"); text; text = strpbrk(text + 2, "{}")) {
        bool is_placeholder = text[0] == '{' && text[1] == '}';
        *has_stray_brace = !is_placeholder && text[1] != text[0];
        if (*has_stray_brace) break;
        count += is_placeholder;
    }
    return count;
}

static bool check_format(Lowerer *lowerer, const Call *call) {
    const AstExpr *format = call->args[0].syntax;
    if (!format || format->kind != AST_STRING) {
        mismatch(lowerer, lower_argument(lowerer, &call->args[0], NULL),
                 "a text in quotes, such as \"x = {}\"");
        return false;
    }
    bool has_stray_brace = false;
    uint32_t count = count_placeholders(format->text, &has_stray_brace), given = call->count - 1;
    if (has_stray_brace) {
        diagnostic_help(
            report(lowerer, CODE_TYPE, format->span, "this text has a brace that is not part of `{}`"),
            "write `{}` for a value, and `{{` or `}}` for a brace itself");
    } else if (count != given) {
        Diagnostic *error =
            report(lowerer, CODE_TYPE, call->span, "this text has %u `{}`, but is given %u value%s", count,
                   given, given == 1 ? "" : "s");
        if (strchr(format->text, '%')) diagnostic_help(error, "write `{}` in place of `%%d` or `%%f`");
    }
    return !has_stray_brace && count == given;
}

Operand lower_print(Lowerer *lowerer, const Call *call) {
    if (!call->count) expect_arguments(lowerer, call, 1, LIMIT_PRINTED_SCALARS + 1);
    if (!call->count || !check_format(lowerer, call)) return failure(lowerer);
    Line line = {lowerer,
                 build_intrinsic(builder_at(lowerer, call->span), INTRINSIC_PRINT, (Group){0}, NULL, NULL),
                 {.arena = lowerer->arena}};
    Argument *next = call->args + 1;
    for (const char *rest = call->args[0].syntax->text; *rest; rest++) {
        if (rest[0] == '{' && rest[1] == '}') {
            if (!add_value(&line, next++)) return failure(lowerer);
        } else {
            text_repeat(&line.format, *rest, *rest == '%' ? 2 : 1);
        }
        rest += *rest == '{' || *rest == '}';
    }
    if (line.print->operands.count > LIMIT_PRINTED_SCALARS) {
        report(lowerer, CODE_LIMIT, call->span, "one `print` may show at most %d scalars",
               LIMIT_PRINTED_SCALARS);
        return failure(lowerer);
    }
    text_add(&line.format, "\n");
    line.print->text = text_string(&line.format);
    return operand_of(line.print, call->span);
}
