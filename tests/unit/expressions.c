// Random integer expressions, and their values by brute force.
#include "unit.h"

World *random_world(void) {
    static const int shapes[][3] = {{128, 1, 1}, {96, 1, 1}, {48, 1, 1}, {32, 3, 1}, {12, 8, 1}, {8, 4, 2}};
    static const char *const names[UNKNOWN_COUNT] = {"a", "b", "c"};
    const int *shape = RANDOM_ITEM(shapes);
    World *world =
        NEW(&arena, World,
            .kernel = {.arena = &arena, .function.name = "", .block_dim = {shape[0], shape[1], shape[2]}});
    for (int i = 0; i < UNKNOWN_COUNT; i++)
        world->unknowns[i] = build_var((Builder){.kernel = &world->kernel}, VAR_VALUE, names[i], TYPE(INT));
    return world;
}

int64_t random_integer(void) {
    static const int64_t round[] = {0, 1, 2, 3, 4, 5, 8, 16, 31, 32, 32, 48, 64, 96, 128, 256, -1, -16, -32};
    static const int64_t ends[] = {INT8_MAX,   INT32_MAX,     INT32_MIN + 2,
                                   UINT32_MAX, INT64_MAX - 2, INT64_MIN + 2};
    int64_t kind = random_below(10);
    if (kind == 0) return RANDOM_ITEM(ends) + (random_below(5) - 2);
    return kind < 3 ? random_below(200) - 60 : RANDOM_ITEM(round);
}

static const Type *random_type(void) {
    const Type *types[] = {TYPE(INT), TYPE(INT), TYPE(INT), TYPE(I32), TYPE(U32),
                           TYPE(I8),  TYPE(U8),  TYPE(I64), TYPE(U64)};
    return RANDOM_ITEM(types);
}

static IrExpr *random_leaf(World *world, const Type *type) {
    Builder at = {.kernel = &world->kernel};
    int64_t kind = random_below(10);
    if (kind < 3) return build_constant(at, type, constant_wrap(type, random_integer()));
    IrExpr *leaf =
        kind < 6 ? build_id(at, ID_THREAD, kind == 5) : build_use(at, RANDOM_ITEM(world->unknowns));
    if (kind > 7) leaf = build_binary(at, OP_MUL, leaf, build_int(at, random_integer()));
    return build_conversion(at, OP_CONVERT, type, leaf);
}

static IrExpr *random_select(World *world, const Type *type, int depth) {
    Builder at = {.kernel = &world->kernel};
    IrExpr *condition = random_expr(world, TYPE(BOOL), depth), *arms[2];
    for (int arm = 0; arm < 2; arm++) arms[arm] = random_expr(world, type, depth);
    if (type == TYPE(BOOL)) RANDOM_ITEM(arms) = build_bool(at, random_below(2));
    return build_select(at, condition, arms[0], arms[1]);
}

static IrExpr *random_operation(World *world, Op op, const Type *type, int depth) {
    Builder at = {.kernel = &world->kernel};
    IrExpr *operands[OP_MAX_ARITY + 1] = {0};
    for (unsigned i = 0; i < ir_ops[op].arity; i++) {
        if (i == 1 && ir_ops[op].flags & OP_SHIFT) {
            operands[i] =
                random_below(4) ? build_int(at, random_below(8)) : random_expr(world, TYPE(INT), depth);
        } else {
            operands[i] = random_expr(world, type, i && random_below(2) ? 0 : depth);
        }
    }
    if (op == OP_SUB && !random_below(4)) operands[1] = build_binary(at, OP_REM, operands[0], operands[1]);
    return build_op(at, op, operands);
}

IrExpr *random_expr(World *world, const Type *type, int depth) {
    static const Op ops[] = {OP_ADD,      OP_ADD, OP_ADD,     OP_SUB,     OP_SUB,     OP_MUL,
                             OP_DIV,      OP_DIV, OP_REM,     OP_NEG,     OP_SHL,     OP_SHR,
                             OP_MIN,      OP_MAX, OP_BIT_AND, OP_BIT_AND, OP_BIT_OR,  OP_BIT_XOR,
                             OP_CEIL_DIV, OP_ABS, OP_CLAMP,   OP_BIT_NOT, OP_POPCOUNT};
    if (depth <= 0 && type != TYPE(BOOL)) return random_leaf(world, type);
    int64_t kind = random_below(10);
    if (kind == 0 && depth > 0) return random_select(world, type, depth - 1);
    if (type == TYPE(BOOL)) {
        Op op = kind == 1 ? OP_NOT : (Op)(OP_EQ + random_below(OP_GE - OP_EQ + 1));
        return random_operation(world, op, op == OP_NOT ? type : random_type(), depth - 1);
    }
    Op op = RANDOM_ITEM(ops);
    IrExpr *result = random_operation(world, op, kind == 1 ? random_type() : type, depth - 1);
    return build_conversion((Builder){.kernel = &world->kernel}, OP_CONVERT, type, result);
}

bool value_at(const World *world, const IrExpr *expr, const Point *point, Wide *value) {
    const int *dim = world->kernel.block_dim;
    Constant operands[OP_MAX_ARITY], result = expr->constant;
    if (expr->kind == IR_SELECT)
        return value_at(world, ir_operand(expr, 0), point, value) &&
               value_at(world, ir_operand(expr, *value ? 1 : 2), point, value);
    if (expr->kind == IR_NAME) result.integer = point->unknowns[expr->var->id];
    if (expr->kind == IR_ID)
        result.integer = expr->axis ? point->rank / dim[0] % dim[1] : point->rank % dim[0];
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        if (!value_at(world, ir_operand(expr, i), point, value)) return false;
        operands[i] = constant_wrap(ir_operand(expr, i)->type, *value);
    }
    if (expr->kind == IR_PURE && !op_fold(expr->op, ir_operand(expr, 0)->type, expr->type, operands, &result))
        return false;
    *value = constant_widen(expr->type, result);
    return true;
}

const char *show_expr(World *world, IrExpr *expr) {
    build_stmt((Builder){.kernel = &world->kernel, .block = &world->kernel.function.body}, IR_EVALUATE,
               OPERANDS(expr));
    return ir_dump(&world->kernel);
}
