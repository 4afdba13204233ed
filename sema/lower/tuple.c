// Values of vectors and structs, as lists of scalars. Nothing after lowering sees such a value whole.
#include "sema/lower/lower.h"

// Names the temporaries made here, which a `let` may take for its own.
static const char part_name[] = "part";

IrExpr *make_tuple(Builder at, const Type *type, IrBlock setup, IrExprs scalars) {
    REQUIRE(scalars.items && scalars.count == (uint32_t)type->scalar_count);
    scalars.items[0] = build_sequence(at, setup, scalars.items[0]);
    if (type_is_scalar(type)) return scalars.items[0];
    IrExpr *tuple = build_expr(at, IR_TUPLE, type, NULL);
    tuple->operands = scalars;
    return tuple;
}

void append_scalars(Arena *arena, IrExprs *list, IrExpr *value) {
    if (value->kind != IR_TUPLE) {
        VEC_PUSH(arena, *list, value);
        return;
    }
    VEC_EACH (scalar, value->operands) VEC_PUSH(arena, *list, *scalar);
}

IrExprs take_apart(Builder at, IrExpr *value) {
    IrExprs scalars = {0};
    append_scalars(at.kernel->arena, &scalars, value);
    VEC_EACH (scalar, scalars) {
        for (; (*scalar)->kind == IR_SEQUENCE; *scalar = ir_operand(*scalar, 0))
            VEC_EACH (stmt, *(*scalar)->block) VEC_PUSH(at.kernel->arena, *at.block, *stmt);
        *scalar = build_leaf(at, part_name, *scalar);
    }
    return scalars;
}

IrExpr *pick_part(Builder at, IrExpr *value, int first, const Type *type) {
    IrBlock setup = {0};
    at.block = &setup;
    IrExprs all = ir_has_effects(value) || ir_can_fault(value) ? take_apart(at, value) : value->operands,
            part = {0};
    for (int i = 0; i < type->scalar_count; i++) VEC_PUSH(at.kernel->arena, part, all.items[first + i]);
    return make_tuple(at, type, setup, part);
}

static bool has_constant_path(const IrExpr *place) {
    if (place->kind == IR_PLACE) return true;
    return (place->kind == IR_FIELD ||
            (place->kind == IR_ELEMENT && ir_operand(place, 1)->kind == IR_CONST)) &&
           has_constant_path(ir_operand(place, 0));
}

// Evaluates the place's indices now, so that it can be named once for each scalar.
static IrExpr *settle(Builder at, const char *name, IrExpr *place) {
    return type_is_scalar(place->type) || has_constant_path(place) ? place : build_leaf(at, name, place);
}

static IrExpr *place_of_scalar(Builder at, IrExpr *place, int scalar) {
    at.span = place->span;
    return type_is_scalar(place->type) ? place : build_scalar_place(at, build_copy(at, place), scalar);
}

// The loads of a vector from memory are statements in a row, which the emitter joins into one access.
IrExpr *load_whole(Builder at, IrExpr *place) {
    IrBlock setup = {0};
    IrExprs scalars = {0};
    at.block = &setup;
    place = settle(at, "source", place);
    bool is_in_memory = !type_is_scalar(place->type) && place->var->root->space != SPACE_LOCAL;
    for (int i = 0; i < place->type->scalar_count; i++) {
        IrExpr *cell = place_of_scalar(at, place, i), *value = constant_in_table(at, cell);
        if (!value) value = build_load(at, cell);
        VEC_PUSH(at.kernel->arena, scalars, is_in_memory ? build_leaf(at, part_name, value) : value);
    }
    return make_tuple(at, place->type, setup, scalars);
}

void store_whole(Builder at, IrExpr *place, IrExpr *value) {
    if (type_is_scalar(place->type)) {
        build_stmt(at, IR_STORE, OPERANDS(place, value));
        return;
    }
    place = settle(at, "target", place);
    IrExprs leaves = take_apart(at, value);
    for (uint32_t i = 0; i < leaves.count; i++)
        build_stmt(at, IR_STORE,
                   OPERANDS(place_of_scalar(at, place, (int)i), build_copy(at, leaves.items[i])))
            ->whole = place->type;
}

IrExpr *select_whole(Builder at, IrExpr *condition, IrExpr *then, IrExpr *otherwise) {
    if (then->kind != IR_TUPLE || condition->kind == IR_CONST)
        return build_select(at, condition, then, otherwise);
    IrBlock setup = {0};
    at.block = &setup;
    if (!ir_has_effects(then) && !ir_has_effects(otherwise)) {
        IrExprs scalars = {0};
        condition = build_leaf(at, "condition", condition);
        for (uint32_t i = 0; i < then->operands.count; i++)
            VEC_PUSH(
                at.kernel->arena, scalars,
                build_select(at, build_copy(at, condition), ir_operand(then, i), ir_operand(otherwise, i)));
        return make_tuple(at, then->type, setup, scalars);
    }
    IrVar *chosen = build_temporary(at, "chosen", then->type, (Shape){0});
    IrStmt *branch = build_stmt(at, IR_IF, OPERANDS(condition));
    branch->span = condition->span;
    at.block = &branch->body;
    store_whole(at, build_use(at, chosen), then);
    at.block = &branch->otherwise;
    store_whole(at, build_use(at, chosen), otherwise);
    return make_tuple(at, then->type, setup, load_whole(at, build_use(at, chosen))->operands);
}

IrExpr *map_scalars(Builder at, const Type *result, IrExpr *const *operands, ScalarRule *rule,
                    const void *context) {
    if (type_is_scalar(result)) return rule(at, operands, context);
    IrBlock setup = {0};
    IrExprs leaves[OP_MAX_ARITY], results = {0};
    size_t count = 0;
    at.block = &setup;
    for (; operands[count]; count++) {
        leaves[count] = take_apart(at, operands[count]);
        REQUIRE(leaves[count].items);
    }
    for (int scalar = 0; scalar < result->scalar_count; scalar++) {
        IrExpr *scalars[OP_MAX_ARITY + 1] = {0};
        for (size_t i = 0; i < count; i++)
            scalars[i] = build_copy(at, leaves[i].items[leaves[i].count > 1 ? scalar : 0]);
        VEC_PUSH(at.kernel->arena, results, rule(at, scalars, context));
    }
    return make_tuple(at, result, setup, results);
}

// An array in a struct is indexed at run time, so such a struct is given a place.
void bind_tuple(Lowerer *lowerer, const AstDecl *decl, const Type *type, IrExprs leaves) {
    Builder at = builder_at(lowerer, decl->name.span);
    Operand value = operand_of(make_tuple(at, type, (IrBlock){0}, leaves), at.span);
    if (type->has_arrays) {
        declare_local(lowerer, decl, &(TypeSpec){.kind = OPERAND_VALUE, .type = type}, value, at.span);
        return;
    }
    for (uint32_t i = 0; i < leaves.count; i++) {
        IrVar *var = leaves.items[i]->kind == IR_NAME ? leaves.items[i]->var : NULL;
        if (!var || var->name != part_name) continue;
        var->name = scalar_name(lowerer->arena, decl->name.text, type, (int)i);
        var->span = at.span;
        var->is_temporary = false;
    }
    lowerer->frame->slots[decl->slot] = value;
}
