// Division of f32 by a value that a loop does not change, with the same results in a third of the
// instructions.
//
// With r the rounded reciprocal of d, q = x r, and then q + (x - q d) r by two fused operations, is the
// correctly rounded x / d unless something overflows or underflows (Markstein's method). The sizes of a
// chunk's dividends are watched, and if one is out of bounds the chunk is computed again with real divisions.
#include "emit/opt/opt.h"

#include <math.h>

#define DIVISOR_BOUND 0x1p30
#define DIVIDEND_BOUND 0x1p90

static IrExpr *real(Builder at, double value) {
    return build_constant(at, TYPE(F32), (Constant){.real = value});
}

static IrExpr *lie_within(Builder at, IrExpr *least, IrExpr *most, double bound) {
    return build_binary(at, OP_BIT_AND, build_binary(at, OP_GE, least, real(at, 1 / bound)),
                        build_binary(at, OP_LE, most, real(at, bound)));
}

void prepare_divisions(Builder at, const Survey *survey) {
    VEC_EACH (division, survey->divisions) {
        division->divisor = build_leaf(at, "divisor", division->divisor);
        division->reciprocal =
            build_leaf(at, "reciprocal", build_binary(at, OP_DIV, real(at, 1), division->divisor));
    }
}

Watch watch_dividends(Builder at) {
    return (Watch){build_declare(at, "least", SPACE_LOCAL, TYPE(F32), (Shape){0}, real(at, INFINITY))->var,
                   build_declare(at, "most", SPACE_LOCAL, TYPE(F32), (Shape){0}, real(at, 0))->var};
}

static void note_size(Builder at, Op op, IrVar *extreme, IrExpr *dividend) {
    IrExpr *old = build_load(at, build_use(at, extreme));
    build_stmt(at, IR_STORE,
               OPERANDS(build_use(at, extreme),
                        build_binary(at, op, old, build_op(at, OP_ABS, OPERANDS(dividend)))));
}

static void multiply_instead(Builder at, const Division *division, Watch watch) {
    IrExpr *dividend = build_leaf(at, "dividend", ir_operand(division->node, 0));
    note_size(at, OP_MIN, watch.least, dividend);
    note_size(at, OP_MAX, watch.most, dividend);
    IrExpr *estimate = build_leaf(at, "estimate", build_binary(at, OP_MUL, dividend, division->reciprocal));
    IrExpr *error =
        build_op(at, OP_FMA, OPERANDS(build_op(at, OP_NEG, OPERANDS(estimate)), division->divisor, dividend));
    *division->node = *build_op(at, OP_FMA, OPERANDS(error, division->reciprocal, estimate));
}

IrBlock divide_quickly(Builder at, const Survey *survey, IrBlock body, Watch watch) {
    IrBlock out = {0};
    at.block = &out;
    VEC_EACH (stmt, body) {
        at.span = (*stmt)->span;
        VEC_EACH (division, survey->divisions)
            if (division->stmt == *stmt) multiply_instead(at, division, watch);
        VEC_PUSH(at.kernel->arena, out, *stmt);
    }
    return out;
}

IrExpr *needs_real_division(Builder at, const Survey *survey, Watch watch) {
    IrExpr *is_exact = lie_within(at, build_load(at, build_use(at, watch.least)),
                                  build_load(at, build_use(at, watch.most)), DIVIDEND_BOUND);
    VEC_EACH (division, survey->divisions) {
        IrExpr *size = build_op(at, OP_ABS, OPERANDS(division->divisor));
        is_exact =
            build_binary(at, OP_BIT_AND, is_exact, lie_within(at, size, build_copy(at, size), DIVISOR_BOUND));
    }
    return build_op(at, OP_NOT, OPERANDS(is_exact));
}
