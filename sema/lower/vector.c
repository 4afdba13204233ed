// Vectors: building them, choosing a lane, and seeing the bytes of one type as another.
#include "sema/lower/lower.h"

static IrExpr *as_it_is(Builder at, IrExpr *const *scalars, const void *context) {
    (void)at, (void)context;
    return scalars[0];
}

IrExpr *fill_vector(Builder at, const Type *type, IrExpr *lane) {
    return map_scalars(at, type, OPERANDS(lane), as_it_is, NULL);
}

static IrExpr *converted(Builder at, IrExpr *const *scalars, const void *type) {
    return build_conversion(at, OP_CONVERT, type, scalars[0]);
}

static Operand convert_to_vector(Lowerer *lowerer, const Type *type, const Call *call) {
    Operand given =
        to_value(lowerer, lower_argument(lowerer, &call->args[0],
                                         argument_literal(lowerer, call->args) ? type->lane : NULL));
    if (given.kind == OPERAND_ERROR) return given;
    const Type *from = given.expr->type;
    Builder at = builder_at(lowerer, call->span);
    if (type_is_scalar(from))
        return operand_of(fill_vector(at, type, converted(at, &given.expr, type->lane)), call->span);
    if (!from->lane || from->scalar_count != type->scalar_count)
        return mismatch(lowerer, given,
                        arena_format(lowerer->arena, "a scalar or a vector of %d", type->scalar_count));
    return operand_of(map_scalars(at, type, OPERANDS(given.expr), converted, type->lane), call->span);
}

Operand construct_vector(Lowerer *lowerer, const Type *type, const Call *call) {
    if (call->count == 1) return convert_to_vector(lowerer, type, call);
    if (call->count != (uint32_t)type->scalar_count) {
        report(lowerer, CODE_TYPE, call->span,
               "`%s` is built from %d elements, one scalar or one vector, but is given %u", type->name,
               type->scalar_count, call->count);
        return failure(lowerer);
    }
    IrExprs lanes = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        VEC_PUSH(lowerer->arena, lanes, argument_as(lowerer, call, i, type->lane));
        if (!VEC_LAST(lanes)) return failure(lowerer);
    }
    return operand_of(make_tuple(builder_at(lowerer, call->span), type, (IrBlock){0}, lanes), call->span);
}

// A chain of choices keeps the vector in registers.
static IrExpr *choose_lane(Builder at, IrExpr *vector, IrExpr *index) {
    if (index->kind == IR_CONST)
        return pick_part(at, vector, (int)index->constant.integer, vector->type->lane);
    IrBlock setup = {0};
    at.block = &setup;
    IrExprs lanes = take_apart(at, vector);
    index = build_leaf(at, "lane", index);
    IrExpr *chosen = build_copy(at, VEC_LAST(lanes));
    for (uint32_t lane = lanes.count - 1; lane-- > 0;)
        chosen = build_select(at, build_binary(at, OP_EQ, build_copy(at, index), build_int(at, lane)),
                              build_copy(at, lanes.items[lane]), chosen);
    return build_sequence(at, setup, chosen);
}

Operand pick_lane(Lowerer *lowerer, Operand vector, IrExpr *index, Span span) {
    const Type *type = vector.expr->type;
    Builder at = builder_at(lowerer, index->span);
    index = build_check(at, CHECK_INDEX, span_quote(lowerer->arena, vector.span),
                        OPERANDS(index, build_int(at, type->scalar_count)));
    at.span = span;
    vector.expr = vector.kind == OPERAND_VALUE
                      ? choose_lane(at, vector.expr, index)
                      : build_element(at, build_field(at, vector.expr, type->fields), index);
    return vector;
}

// The bytes of `source` that lie within `target`, at their place in an unsigned integer of its size.
static IrExpr *overlap(Builder at, IrExpr *leaf, Scalar source, Scalar target) {
    IrExpr *bits =
        build_conversion(at, OP_REINTERPRET, type_unsigned(source.type->bytes), build_copy(at, leaf));
    int shift = (source.offset - target.offset) * 8;
    if (shift < 0) bits = build_unchecked(at, OP_SHR, bits, build_int(at, -shift));
    bits = build_conversion(at, OP_CONVERT, type_unsigned(target.type->bytes), bits);
    return shift > 0 ? build_unchecked(at, OP_SHL, bits, build_int(at, shift)) : bits;
}

static IrExpr *reinterpret_scalar(Builder at, const Type *to, IrExpr *value) {
    if (to != TYPE(BOOL)) return build_conversion(at, OP_REINTERPRET, to, value);
    return build_conversion(at, OP_CONVERT, to, value);
}

IrExpr *reinterpret_whole(Builder at, const Type *to, IrExpr *value) {
    const Type *from = value->type;
    if (type_is_scalar(from) && type_is_scalar(to)) return reinterpret_scalar(at, to, value);
    IrBlock setup = {0};
    at.block = &setup;
    IrExprs leaves = take_apart(at, value), scalars = {0};
    for (int i = 0, first = 0; i < to->scalar_count; i++) {
        Scalar target = type_scalar(to, i);
        IrExpr *bits = NULL;
        for (int k = first; k < from->scalar_count; k++) {
            Scalar source = type_scalar(from, k);
            if (source.offset >= target.offset + target.type->bytes) break;
            if (source.offset + source.type->bytes <= target.offset) {
                first = k + 1;
                continue;
            }
            IrExpr *piece = overlap(at, leaves.items[k], source, target);
            bits = bits ? build_binary(at, OP_BIT_OR, bits, piece) : piece;
        }
        if (!bits) bits = build_constant(at, type_unsigned(target.type->bytes), (Constant){0});
        VEC_PUSH(at.kernel->arena, scalars, reinterpret_scalar(at, target.type, bits));
    }
    return make_tuple(at, to, setup, scalars);
}
