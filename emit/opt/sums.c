// A thread that walks down a column of chunks adds up in registers what goes to that column's cells.
#include "emit/opt/opt.h"

void declare_totals(Builder at, const Round *round) {
    VEC_EACH (sum, round->survey->sums) {
        const Type *type = sum->cell->type;
        Constant nothing = type_is(type, FAMILY_FLOAT) ? (Constant){.real = -0.0} : (Constant){0};
        sum->totals = build_temporary(at, "totals", type, build_row_shape(at, round->schedule->width));
        build_stmt(at, IR_FILL, OPERANDS(build_use(at, sum->totals), build_constant(at, type, nothing)));
    }
}

static IrExpr *total_of(Builder at, const Sum *sum, IrExpr *lane) {
    return build_element(at, build_use(at, sum->totals), lane);
}

void add_to_totals(Builder at, const Survey *survey, IrExpr *lane) {
    VEC_EACH (sum, survey->sums) {
        IrBlock replacement = {0};
        at.block = &replacement;
        at.span = sum->stmt->span;
        IrExpr *total = build_binary(at, OP_ADD, build_load(at, total_of(at, sum, lane)),
                                     VEC_LAST(sum->update->operands));
        *sum->stmt = *build_stmt(at, IR_STORE, OPERANDS(total_of(at, sum, lane), total));
    }
}

void deposit_totals(Builder at, const Round *round) {
    VEC_EACH (sum, round->survey->sums) {
        IrStmt *lanes = build_element_loop(at, round->schedule->width, 1);
        Builder inside = {at.kernel, &lanes->body, sum->update->span, false};
        IrExpr *lane = build_use(inside, lanes->counters.items[0]);
        sum->update->operands.items[0] = build_element(inside, ir_operand(sum->cell, 0),
                                                       build_unchecked(inside, OP_ADD, round->start, lane));
        VEC_LAST(sum->update->operands) = build_load(inside, total_of(inside, sum, lane));
        build_stmt(inside, IR_EVALUATE, OPERANDS(sum->update));
    }
}
