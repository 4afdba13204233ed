// `const` tables, and the lists of scalars that they and the arrays in structs are made from.
#include "sema/lower/lower.h"

#include "base/limits.h"

// The shape that the literal's first elements show.
static Shape shape_of_literal(Builder at, const AstExpr *literal) {
    IrExprs extents = {0};
    for (; literal->kind == AST_ARRAY; literal = literal->operands.items[0])
        VEC_PUSH(at.kernel->arena, extents, build_int(at, literal->operands.count));
    return (Shape){extents.count, extents.items};
}

static bool list_elements(Lowerer *lowerer, AstExpr *literal, Shape shape, AstExprs *elements) {
    if (!shape.rank) {
        VEC_PUSH(lowerer->arena, *elements, literal);
        return true;
    }
    if (literal->kind != AST_ARRAY || literal->operands.count != shape.extents[0]->constant.integer) {
        report(lowerer, CODE_TYPE, literal->span, "expected a list of %lld, in brackets",
               (long long)shape.extents[0]->constant.integer);
        return false;
    }
    VEC_EACH (row, literal->operands)
        if (!list_elements(lowerer, *row, (Shape){shape.rank - 1, shape.extents + 1}, elements)) return false;
    return true;
}

static bool gather_listed(Lowerer *lowerer, AstExpr *literal, TypeSpec *spec, IrExprs *scalars) {
    bool is_open = spec->kind != OPERAND_PLACE;
    if (is_open) spec->shape = shape_of_literal(builder_at(lowerer, literal->span), literal);
    AstExprs elements = {0};
    if (!list_elements(lowerer, literal, spec->shape, &elements)) return false;
    Call list = make_call(lowerer, NULL, literal->span, elements, NULL);
    if (is_open) spec->type = unify_arguments(lowerer, list.args, list.count, spec->type);
    for (uint32_t i = 0; spec->type && i < list.count; i++) {
        IrExpr *element = argument_as(lowerer, &list, i, spec->type);
        if (!element) return false;
        append_scalars(lowerer->arena, scalars, element);
    }
    return spec->type;
}

bool gather_elements(Lowerer *lowerer, Argument *literal, TypeSpec *spec, IrExprs *scalars) {
    bool wants_array = spec->shape.rank || spec->kind != OPERAND_PLACE;
    if (wants_array && literal->syntax && literal->syntax->kind == AST_ARRAY)
        return gather_listed(lowerer, literal->syntax, spec, scalars);
    Operand given = lower_argument(lowerer, literal, spec->type);
    bool is_copy = wants_array && given.kind == OPERAND_PLACE && given.expr->shape.rank;
    if (is_copy ? !match_copy(lowerer, spec, given) : !(given.expr = coerce(lowerer, given, spec->type)))
        return false;
    IrBlock setup = {0};
    Builder at = builder_at(lowerer, given.span);
    at.block = &setup;
    uint32_t first = scalars->count;
    int64_t count = shape_constant_size(spec->shape);
    if (is_copy) {
        IrExpr *array = build_leaf(at, "source", given.expr);
        for (int64_t i = 0; i < count; i++)
            append_scalars(lowerer->arena, scalars,
                           load_whole(at, build_nth_element(at, build_copy(at, array), i)));
    } else if (count == 1) {
        append_scalars(lowerer->arena, scalars, given.expr);
    } else {
        IrExprs leaves = take_apart(at, given.expr);
        for (int64_t i = 0; i < count; i++)
            VEC_EACH (leaf, leaves) VEC_PUSH(lowerer->arena, *scalars, build_copy(at, *leaf));
    }
    if (scalars->count > first) scalars->items[first] = build_sequence(at, setup, scalars->items[first]);
    return true;
}

static bool check_table_size(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec) {
    if (spec->type == TYPE(COUNTER)) {
        report(lowerer, CODE_TYPE, decl->name.span, "a `const` cannot hold %s", describe_spec(lowerer, spec));
        return false;
    }
    if (!check_constant_shape(lowerer, spec->shape, decl->name.span, "a table")) return false;
    if (spec->shape.rank <= LIMIT_RANK &&
        (Wide)shape_constant_size(spec->shape) * spec->type->scalar_count <= LIMIT_TABLE_SCALARS)
        return true;
    report(lowerer, CODE_LIMIT, decl->name.span, "a table may hold at most %d scalars, on %d axes",
           LIMIT_TABLE_SCALARS, LIMIT_RANK);
    return false;
}

Operand lower_table(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *written) {
    TypeSpec spec = *written;
    IrTable *table = NEW(lowerer->arena, IrTable, .name = decl->name.text);
    if ((decl->type && !check_table_size(lowerer, decl, &spec)) ||
        !gather_elements(lowerer, &(Argument){.syntax = decl->value}, &spec, &table->scalars) ||
        !check_table_size(lowerer, decl, &spec))
        return failure(lowerer);
    VEC_EACH (scalar, table->scalars) {
        if ((*scalar)->kind != IR_CONST) return reject_variable_constant(lowerer, decl, (*scalar)->span);
        Wide value = constant_widen((*scalar)->type, (*scalar)->constant);
        Interval own = {value, value};
        table->values = scalar == table->scalars.items ? own : interval_hull(table->values, own);
    }
    Builder at = builder_at(lowerer, decl->name.span);
    IrVar *var = build_var(at, VAR_STORAGE, decl->name.text, spec.type);
    var->space = SPACE_GLOBAL;
    var->shape = spec.shape;
    var->table = table;
    return operand_of(build_use(at, var), at.span);
}

// The number of the place's first scalar in its table, or -1.
static int64_t position_in_table(const IrExpr *place) {
    if (place->kind == IR_PLACE) return place->var->table ? 0 : -1;
    bool is_constant =
        place->kind == IR_FIELD || (place->kind == IR_ELEMENT && ir_operand(place, 1)->kind == IR_CONST);
    int64_t outer = is_constant ? position_in_table(ir_operand(place, 0)) : -1;
    if (outer < 0 || place->kind == IR_FIELD) return outer < 0 ? outer : outer + place->field->first_scalar;
    return outer + ir_operand(place, 1)->constant.integer * shape_constant_size(place->shape) *
                       place->type->scalar_count;
}

IrExpr *constant_in_table(Builder at, const IrExpr *place) {
    int64_t position = position_in_table(place);
    return position < 0
               ? NULL
               : build_constant(at, place->type, place->var->table->scalars.items[position]->constant);
}
