// Prints intrinsics as calls of the runtime.
#include "emit/print/print.h"

static bool is_asm_output(const IrExpr *operand) {
    return operand->kind == IR_PLACE && !operand->shape.rank && operand->var->root->space == SPACE_LOCAL;
}

static void print_asm_operands(Printer *printer, const IrExpr *expr, bool are_outputs) {
    text_add(&printer->text, " :");
    const char *separator = " ";
    VEC_EACH (each, expr->operands) {
        const IrExpr *operand = *each;
        if (is_asm_output(operand) != are_outputs) continue;
        bool is_address = ir_is_place(operand) && !are_outputs;
        const Type *type = is_address ? TYPE(U64) : operand->type;
        int constraint = type->bytes == 2              ? 'h'
                         : type_is(type, FAMILY_FLOAT) ? (type->bytes == 4 ? 'f' : 'd')
                         : type->bytes == 4            ? 'r'
                                                       : 'l';
        text_format(&printer->text, "%s\"%s%c\"(", separator, are_outputs ? "+" : "", constraint);
        if (type_is_half(type)) text_add(&printer->text, "(");
        if (are_outputs) print_place(printer, operand);
        if (is_address || (!are_outputs && type_is_half(type))) {
            print_argument(printer, operand);
        } else if (!are_outputs) {
            print_cast(printer, type, operand);
        }
        text_add(&printer->text, type_is_half(type) ? ").bits)" : ")");
        separator = ", ";
    }
}

// C numbers the outputs before the inputs.
static size_t asm_number(const IrExpr *expr, size_t wanted) {
    bool is_output = is_asm_output(ir_operand(expr, (uint32_t)wanted));
    size_t number = 0;
    for (uint32_t i = 0; i < expr->operands.count; i++)
        number += is_asm_output(ir_operand(expr, i)) == is_output ? i < wanted : !is_output;
    return number;
}

static void print_asm(Printer *printer, const IrExpr *expr) {
    Text ptx = {.arena = printer->text.arena};
    for (const char *rest = expr->text; *rest;) {
        size_t operand, length = asm_placeholder(rest, &operand);
        if (length) text_format(&ptx, "%%%zu", asm_number(expr, operand));
        if (!length) text_append(&ptx, *rest == '%' ? "%%" : rest, *rest == '%' ? 2 : 1);
        rest += length ? length : 1;
    }
    text_add(&printer->text, "GK_ASM(");
    print_site(printer, expr->span);
    text_add(&printer->text, ", ");
    print_string(&printer->text, text_string(&ptx));
    print_asm_operands(printer, expr, true);
    print_asm_operands(printer, expr, false);
    text_add(&printer->text, " : \"memory\")");
}

static void print_printf(Printer *printer, const IrExpr *expr) {
    Text *text = &printer->text;
    printer->output->prints = true;
    text_add(text, "printf(");
    print_string(text, expr->text);
    VEC_EACH (operand, expr->operands) {
        const Type *type = (*operand)->type;
        text_format(text, ", %s(",
                    type == TYPE(BOOL)               ? "gk_bool_name"
                    : type_is(type, FAMILY_FLOAT)    ? "(double)"
                    : type_is(type, FAMILY_UNSIGNED) ? "(unsigned long long)"
                                                     : "(long long)");
        print_value(printer, *operand);
        text_add(text, ")");
    }
    text_add(text, ")");
}

static void print_tile_collective(Printer *printer, const IrExpr *expr) {
    Text *text = &printer->text;
    Intrinsic intrinsic = expr->intrinsic == INTRINSIC_BROADCAST ? INTRINSIC_SHUFFLE : expr->intrinsic;
    bool is_shuffle = intrinsic_is_shuffle(intrinsic),
         is_typed = is_shuffle || intrinsic == INTRINSIC_REDUCE || intrinsic == INTRINSIC_MATCH;
    text_format(text, "gk_%s%s",
                !is_shuffle        ? "tile_"
                : expr->is_checked ? ""
                                   : "near_",
                intrinsic == INTRINSIC_REDUCE ? ir_ops[expr->op].name : ir_intrinsics[intrinsic].name);
    if (is_typed) text_format(text, "_%s", ir_operand(expr, 0)->type->name);
    text_add(text, "(");
    print_arguments(printer, &expr->operands);
    if (is_shuffle && expr->operands.count == 2) {
        text_add(text, ", ");
        print_value(printer, ir_operand(expr, 0));
    }
    text_format(text, "%s%d, %d)", expr->operands.count ? ", " : "", expr->group.size, expr->group.stride);
}

// A reduction over a team, or over the tiles of a whole warp. The output defines those that it uses.
static void print_scheduled_reduction(Printer *printer, const IrExpr *expr) {
    Output *output = printer->output;
    bool is_team = expr->group.kind == GROUP_BLOCK;
    const char *op = ir_ops[expr->op].name;
    const char *name =
        arena_format(output->arena, "gk_%s_%s_%s", is_team ? "team" : "tiles", op, expr->type->name);
    output->is_scheduled = true;
    if (is_new_definition(output, name))
        text_format(&output->atomics, "GK_%s_REDUCTION(%s, %s, %s)\n",
                    is_team                             ? "TEAM"
                    : type_is(expr->type, FAMILY_FLOAT) ? "FLOAT_TILES"
                                                        : "TILES",
                    name, op, expr->type->name);
    text_format(&printer->text, "%s(", name);
    print_arguments(printer, &expr->operands);
    text_add(&printer->text,
             is_team ? ")" : arena_format(output->arena, ", %d, %d)", expr->group.size, expr->group.stride));
}

void print_intrinsic(Printer *printer, const IrExpr *expr, bool is_result_used) {
    Text *text = &printer->text;
    if (expr->intrinsic == INTRINSIC_ATOMIC) {
        print_atomic(printer, expr, is_result_used);
    } else if (expr->intrinsic == INTRINSIC_ASM) {
        print_asm(printer, expr);
    } else if (expr->intrinsic == INTRINSIC_CACHE) {
        print_cache_operation(printer, expr);
    } else if (expr->intrinsic == INTRINSIC_REDUCE &&
               (expr->group.kind == GROUP_BLOCK || expr->has_whole_warp)) {
        print_scheduled_reduction(printer, expr);
    } else if (expr->intrinsic == INTRINSIC_PRINT) {
        print_printf(printer, expr);
    } else if (expr->intrinsic == INTRINSIC_FENCE) {
        text_format(text, "GK_FENCE(%s, %s)", ir_order_names[expr->order], ir_scope_names[expr->scope]);
    } else if (expr->group.kind == GROUP_TILE) {
        print_tile_collective(printer, expr);
    } else {
        bool is_take = expr->intrinsic == INTRINSIC_TAKE;
        text_add(text, "gk_");
        if (expr->group.kind) text_format(text, "%s_", group_noun(expr->group));
        text_add(text,
                 expr->intrinsic == INTRINSIC_RUNTIME ? expr->text : ir_intrinsics[expr->intrinsic].name);
        printer->output->is_scheduled |= expr->intrinsic == INTRINSIC_RUNTIME;
        if (is_take) text_format(text, "_%s", space_names[ir_operand(expr, 0)->var->root->space]);
        text_add(text, "(");
        print_arguments(printer, &expr->operands);
        if (is_take || expr->is_checked) {
            text_add(text, ", ");
            print_site(printer, expr->span);
        }
        text_add(text, ")");
    }
}
