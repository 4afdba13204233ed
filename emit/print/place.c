// Prints places, and the loads and stores of them.
#include "emit/print/print.h"

// Any other variable with a place is a pointer or an array in C.
static bool is_c_object(const IrVar *var) {
    return var->kind == VAR_STORAGE && var->space == SPACE_LOCAL && !var->shape.rank;
}

static const char *name_of(Printer *printer, const IrVar *var) {
    return var->table ? define_table(printer->output, var) : printer->facts->names[var->id];
}

static void print_field(Printer *printer, const IrExpr *place) {
    const IrExpr *whole = ir_operand(place, 0);
    if (whole->kind == IR_PLACE) {
        text_format(&printer->text, "%s%s", name_of(printer, whole->var),
                    is_c_object(whole->var) ? "." : "->");
    } else {
        print_place(printer, whole);
        text_add(&printer->text, ".");
    }
    text_add(&printer->text, c_field_name(printer->output, place->field));
}

// A variable or field, as a pointer to its first element.
static void print_start(Printer *printer, const IrExpr *place) {
    if (place->kind == IR_PLACE) {
        text_format(&printer->text, "%s%s", is_c_object(place->var) ? "&" : "", name_of(printer, place->var));
        return;
    }
    uint32_t rank = place->field->rank;
    if (rank > 1) text_format(&printer->text, "((%s *)", place->type->c_name);
    if (!rank) text_add(&printer->text, "&");
    print_field(printer, place);
    if (rank > 1) text_add(&printer->text, ")");
}

void print_place(Printer *printer, const IrExpr *place) {
    if (place->kind == IR_PLACE) {
        text_format(&printer->text, "%s%s", is_c_object(place->var) ? "" : "*", name_of(printer, place->var));
    } else if (place->kind == IR_FIELD) {
        print_field(printer, place);
    } else {
        print_start(printer, ir_operand(place, 0));
        text_add(&printer->text, "[");
        print_value(printer, ir_operand(place, 1));
        text_add(&printer->text, "]");
    }
}

void print_argument(Printer *printer, const IrExpr *expr) {
    if (!ir_is_place(expr)) {
        print_value(printer, expr);
    } else if (expr->kind == IR_PLACE || expr->kind == IR_FIELD) {
        print_start(printer, expr);
    } else {
        text_add(&printer->text, "&");
        print_place(printer, expr);
    }
}

static bool is_streamed(const IrExpr *place) {
    return (place->is_streamed || place->var->root->is_streaming) && place->type != TYPE(BOOL) &&
           place->type != TYPE(COUNTER);
}

void print_load(Printer *printer, const IrExpr *place) {
    if (is_streamed(place)) {
        text_format(&printer->text, "GK_READ_ONCE(%s, ", place->type->name);
    } else if (place->type == TYPE(BOOL) && place->var->root->space == SPACE_GLOBAL) {
        text_add(&printer->text, "gk_load_bool(");
    } else {
        print_place(printer, place);
        return;
    }
    print_argument(printer, place);
    text_add(&printer->text, ")");
}

// clang hides the read of a compound assignment from the race detector, which needs those of shared memory.
void print_store(Printer *printer, const IrStmt *store) {
    const IrExpr *target = stmt_operand(store, 0), *value = stmt_operand(store, 1);
    if (is_streamed(target)) {
        text_format(&printer->text, "GK_WRITE_ONCE(%s, ", target->type->name);
        print_arguments(printer, &store->operands);
        text_add(&printer->text, ")");
        return;
    }
    const char *symbol = value->operands.count == 2 && value->type->bytes >= 4 ? c_operator(value) : NULL;
    bool is_compound = symbol && target->var->root->space != SPACE_SHARED &&
                       ir_operand(value, 0)->kind == IR_LOAD &&
                       ir_equal(ir_operand(ir_operand(value, 0), 0), target);
    print_place(printer, target);
    text_format(&printer->text, " %s= ", is_compound ? symbol : "");
    print_value(printer, is_compound ? ir_operand(value, 1) : value);
}

void print_move(Printer *printer, const IrStmt *move) {
    bool is_load = stmt_operand(move, 0)->var->root->space == SPACE_LOCAL;
    const IrVar *memory = stmt_operand(move, is_load)->var->root;
    printer->output->is_scheduled |= move->may_be_skewed;
    text_format(&printer->text, "GK_%s%s%s(%d, ",
                memory->space == SPACE_LOCAL ? "UNPACK"
                : is_load                    ? "LOAD"
                                             : "STORE",
                move->may_be_skewed ? "_ANY" : "", is_streamed(stmt_operand(move, is_load)) ? "_ONCE" : "",
                move->bytes);
    print_arguments(printer, &move->operands);
    text_add(&printer->text, ")");
}
