// Prints intrinsics as calls of the runtime.
#include "emit/print/print.h"

#include <string.h>

static const char *const space_names[] = {[SPACE_SHARED] = "shared", [SPACE_GLOBAL] = "global"};

// The table's instruction, with the type filled in: "add.+" on i64 is "add.u64".
static const char *instruction_for(Arena *arena, const char *pattern, const Type *type) {
    int stem = (int)strlen(pattern) - 1;
    int letter = (unsigned char)pattern[stem];
    if (letter == '?' || letter == '+')
        letter = type_is(type, FAMILY_FLOAT)                     ? 'f'
                 : type_is(type, FAMILY_SIGNED) && letter == '?' ? 's'
                                                                 : 'u';
    return arena_format(arena, "%.*s%c%d", stem, pattern, letter, type->bytes * 8);
}

// `red` returns nothing and so is cheaper, but it is not a read on which an acquiring fence can build.
static bool can_skip_result(const Printer *printer, const IrExpr *atomic) {
    return atomic_is_fetch(atomic->method) &&
           (atomic->order == ORDER_RELAXED || atomic->order == ORDER_RELEASE) &&
           !printer->facts->has_acquiring_fence;
}

// Returns the name of a function for exactly this operation, and has the output define it once.
static const char *define_atomic(Printer *printer, const IrExpr *atomic, bool is_result_used) {
    Output *output = printer->output;
    output->uses_halves |= type_is_half(ir_operand(atomic, 0)->type);
    const AtomicInfo *info = &ir_atomics[atomic->method == ATOMIC_SUB ? ATOMIC_ADD : atomic->method];
    const IrExpr *cell = ir_operand(atomic, 0);
    bool is_native = info->native_cells >> cell->type->id & 1,
         is_reduction = is_native && !is_result_used && can_skip_result(printer, atomic);
    const char *space = space_names[cell->var->root->space], *order = ir_order_names[atomic->order],
               *scope = ir_scope_names[atomic->scope];
    const char *name =
        arena_format(output->arena, "gk_%s_%s_%s_%s_%s",
                     is_reduction ? arena_format(output->arena, "atomic_%s", info->computes) : info->name,
                     cell->type->name, space, order, scope);
    void **defined = map_string_slot(output->arena, &output->atomic_names, name);
    if (*defined) return name;
    *defined = output;
    if (type_is_half(cell->type) && info->computes) {
        text_format(&output->atomics, "GK_ATOMIC_ADD_HALF(%s, %s, %s, %s, %s)\n", name, cell->type->name,
                    space, order, scope);
        return name;
    }
    const char *form = atomic->method == ATOMIC_LOAD    ? "LOAD"
                       : atomic->method == ATOMIC_STORE ? "STORE"
                       : atomic->method == ATOMIC_CAS   ? "CAS"
                       : is_reduction                   ? "REDUCE"
                       : is_native                      ? "NATIVE"
                                                        : "LOOP";
    text_format(&output->atomics, "GK_ATOMIC_%s(%s, %s, ", form, name, cell->type->name);
    if (info->computes) text_format(&output->atomics, "%s, ", info->computes);
    if (info->computes && is_native)
        text_format(&output->atomics, "\"%s\", ",
                    instruction_for(output->arena, info->instruction, cell->type));
    text_format(&output->atomics, "%s, %s, %s)\n", space, order, scope);
    return name;
}

static void print_atomic(Printer *printer, const IrExpr *atomic, bool is_result_used) {
    text_format(&printer->text, "%s(", define_atomic(printer, atomic, is_result_used));
    if (atomic->method == ATOMIC_SUB) {
        print_argument(printer, ir_operand(atomic, 0));
        text_format(&printer->text, ", gk_neg_%s(", atomic->type->name);
        print_value(printer, ir_operand(atomic, 1));
        text_add(&printer->text, ")");
    } else {
        print_arguments(printer, &atomic->operands);
    }
    text_add(&printer->text, ")");
}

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

void print_intrinsic(Printer *printer, const IrExpr *expr, bool is_result_used) {
    Text *text = &printer->text;
    if (expr->intrinsic == INTRINSIC_ATOMIC) {
        print_atomic(printer, expr, is_result_used);
    } else if (expr->intrinsic == INTRINSIC_ASM) {
        print_asm(printer, expr);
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
        text_add(text, ir_intrinsics[expr->intrinsic].name);
        if (is_take) text_format(text, "_%s", space_names[ir_operand(expr, 0)->var->root->space]);
        text_add(text, "(");
        print_arguments(printer, &expr->operands);
        if (is_take) {
            text_add(text, ", ");
            print_site(printer, expr->span);
        }
        text_add(text, ")");
    }
}
