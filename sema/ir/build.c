// Constructors for IR nodes.
#include "sema/ir/build.h"

#include <string.h>

static IrExprs list_of(Arena *arena, IrExpr *const *operands) {
    IrExprs list = {0};
    for (; operands && *operands; operands++) VEC_PUSH(arena, list, *operands);
    return list;
}

IrExpr *build_expr(Builder at, IrExprKind kind, const Type *type, IrExpr *const *operands) {
    return NEW(at.kernel->arena, IrExpr, .kind = kind, .span = at.span, .type = type,
               .is_unsafe = at.is_unsafe, .operands = list_of(at.kernel->arena, operands));
}

IrStmt *build_stmt(Builder at, IrStmtKind kind, IrExpr *const *operands) {
    IrStmt *stmt = NEW(at.kernel->arena, IrStmt, .kind = kind, .id = at.kernel->stmt_count++, .span = at.span,
                       .is_unsafe = at.is_unsafe, .operands = list_of(at.kernel->arena, operands));
    VEC_PUSH(at.kernel->arena, *at.block, stmt);
    return stmt;
}

IrExpr *build_constant(Builder at, const Type *type, Constant constant) {
    IrExpr *expr = build_expr(at, IR_CONST, type, NULL);
    expr->constant = constant;
    return expr;
}

IrExpr *build_int(Builder at, int64_t value) {
    return build_constant(at, TYPE(INT), (Constant){.integer = value});
}

IrExpr *build_bool(Builder at, bool value) {
    return build_constant(at, TYPE(BOOL), (Constant){.integer = value});
}

IrExpr *build_id(Builder at, IdKind id, int axis) {
    IrExpr *expr = build_expr(at, IR_ID, TYPE(INT), NULL);
    expr->id = id;
    expr->axis = axis;
    return expr;
}

IrExpr *build_use(Builder at, IrVar *var) {
    IrExpr *expr = build_expr(at, var->kind == VAR_VALUE ? IR_NAME : IR_PLACE, var->type, NULL);
    expr->var = var;
    expr->shape = var->shape;
    return expr;
}

// The operand that an int operation leaves as it is, if there is one.
static IrExpr *identity_operand(Op op, IrExpr *const *operands) {
    bool commutes = op == OP_ADD || op == OP_MUL;
    if (operands[0]->type != TYPE(INT) || !(commutes || op == OP_SUB || op == OP_DIV)) return NULL;
    int64_t identity = op == OP_MUL || op == OP_DIV;
    if (ir_is_integer(operands[1], identity)) return operands[0];
    return commutes && ir_is_integer(operands[0], identity) ? operands[1] : NULL;
}

static IrExpr *build_pure(Builder at, Op op, const Type *type, IrExpr *const *operands) {
    REQUIRE(operands[0]);
    Constant constants[OP_MAX_ARITY], folded;
    unsigned known = 0;
    for (; operands[known] && operands[known]->kind == IR_CONST; known++)
        constants[known] = operands[known]->constant;
    if (!operands[known] && op_fold(op, operands[0]->type, type, constants, &folded))
        return build_constant(at, type, folded);
    IrExpr *expr = identity_operand(op, operands);
    if (expr) return expr;
    expr = build_expr(at, IR_PURE, type, operands);
    expr->op = op;
    expr->is_checked = op_can_fault(op, operands[0]->type, type);
    return expr;
}

IrExpr *build_op(Builder at, Op op, IrExpr *const *operands) {
    OpFlags flags = ir_ops[op].flags;
    const Type *type = flags & OP_GIVES_BOOL  ? TYPE(BOOL)
                       : flags & OP_GIVES_INT ? TYPE(INT)
                                              : operands[0]->type;
    return build_pure(at, op, type, operands);
}

IrExpr *build_binary(Builder at, Op op, IrExpr *left, IrExpr *right) {
    return build_op(at, op, OPERANDS(left, right));
}

IrExpr *build_unchecked(Builder at, Op op, IrExpr *left, IrExpr *right) {
    IrExpr *expr = build_binary(at, op, left, right);
    if (expr != left && expr != right) expr->is_checked = false;
    return expr;
}

// A half converts directly only from what an f32 cannot hold exactly.
static const Type *conversion_step(Op op, const Type *from, const Type *to) {
    if (op == OP_REINTERPRET) return type_is_half(from) && type_is_half(to) ? TYPE(U16) : from;
    return to != TYPE(F32) && (type_is_half(from) || (type_is_half(to) && from->bytes <= 2)) ? TYPE(F32)
                                                                                             : from;
}

IrExpr *build_conversion(Builder at, Op op, const Type *to, IrExpr *value) {
    const Type *step = conversion_step(op, value->type, to);
    if (value->type != to && value->type != step) value = build_pure(at, op, step, OPERANDS(value));
    return value->type == to ? value : build_pure(at, op, to, OPERANDS(value));
}

IrExpr *build_select(Builder at, IrExpr *condition, IrExpr *then, IrExpr *otherwise) {
    if (condition->kind == IR_CONST) return condition->constant.integer ? then : otherwise;
    return build_expr(at, IR_SELECT, then->type, OPERANDS(condition, then, otherwise));
}

static bool passes_as_written(CheckKind check, IrExpr *const *operands) {
    int64_t values[OP_MAX_ARITY] = {0};
    if (check == CHECK_EXTENT)
        return ir_is_leaf(operands[0]) && ir_equal(ir_origin(operands[0]), ir_origin(operands[1]));
    for (int i = 0; operands[i]; i++) {
        if (operands[i]->kind != IR_CONST) return false;
        values[i] = operands[i]->constant.integer;
    }
    if (check == CHECK_INDEX) return 0 <= values[0] && values[0] < values[1];
    if (check == CHECK_RANGE) return 0 <= values[0] && values[0] <= values[1] && values[1] <= values[2];
    return values[0] > 0;
}

IrExpr *build_check(Builder at, CheckKind check, const char *about, IrExpr *const *operands) {
    if (passes_as_written(check, operands)) return operands[0];
    IrExpr *expr = build_expr(at, IR_CHECK, check == CHECK_TOTAL ? TYPE(INT) : operands[0]->type, operands);
    expr->check = check;
    expr->text = about;
    expr->is_checked = true;
    return expr;
}

IrExpr *build_load(Builder at, IrExpr *place) {
    return build_expr(at, IR_LOAD, place->type, OPERANDS(place));
}

IrExpr *build_element(Builder at, IrExpr *place, IrExpr *index) {
    IrExpr *expr = build_expr(at, IR_ELEMENT, place->type, OPERANDS(place, index));
    expr->var = place->var;
    expr->shape = (Shape){place->shape.rank - 1, place->shape.extents + 1};
    return expr;
}

IrExpr *build_slice(Builder at, IrExpr *place, IrExpr *start, IrExpr *length) {
    IrExpr *expr = build_expr(at, IR_SLICE, place->type, OPERANDS(place, start));
    expr->var = place->var;
    expr->shape.rank = place->shape.rank;
    expr->shape.extents =
        arena_copy(at.kernel->arena, place->shape.extents, place->shape.rank * sizeof(IrExpr *));
    expr->shape.extents[0] = length;
    return expr;
}

IrExpr *build_field(Builder at, IrExpr *place, const Field *field) {
    IrExpr *expr = build_expr(at, IR_FIELD, field->type, OPERANDS(place));
    expr->var = place->var;
    expr->field = field;
    expr->shape = (Shape){field->rank, NEW_ARRAY(at.kernel->arena, IrExpr *, field->rank)};
    for (uint32_t axis = 0; axis < field->rank; axis++)
        expr->shape.extents[axis] = build_int(at, field->extents[axis]);
    return expr;
}

IrExpr *build_nth_element(Builder at, IrExpr *place, int64_t element) {
    while (place->shape.rank) {
        int64_t row = shape_constant_size((Shape){place->shape.rank - 1, place->shape.extents + 1});
        place = build_element(at, place, build_int(at, element / row));
        element %= row;
    }
    return place;
}

IrExpr *build_scalar_place(Builder at, IrExpr *place, int scalar) {
    while (!type_is_scalar(place->type)) {
        int element;
        const Field *field = type_descend(place->type, &scalar, &element);
        place = build_nth_element(at, build_field(at, place, field), element);
    }
    return place;
}

const char *scalar_name(Arena *arena, const char *whole, const Type *type, int scalar) {
    if (type_is_scalar(type)) return whole;
    int element;
    const Field *field = type_descend(type, &scalar, &element);
    const char *part = type->lane && element < 4 ? arena_format(arena, "%s.%c", whole, "xyzw"[element])
                       : type->lane              ? arena_format(arena, "%s[%d]", whole, element)
                       : field->rank ? arena_format(arena, "%s.%s[%d]", whole, field->name, element)
                                     : arena_format(arena, "%s.%s", whole, field->name);
    return scalar_name(arena, part, field->type, scalar);
}

IrExpr *build_intrinsic(Builder at, Intrinsic intrinsic, Group group, const Type *type,
                        IrExpr *const *operands) {
    IrExpr *expr = build_expr(at, IR_INTRINSIC, type, operands);
    expr->intrinsic = intrinsic;
    expr->group = group;
    expr->op = OP_COUNT;
    expr->is_checked = intrinsic_is_shuffle(intrinsic);
    return expr;
}

IrExpr *build_sequence(Builder at, IrBlock block, IrExpr *result) {
    if (!block.count) return result;
    IrExpr *expr = build_expr(at, IR_SEQUENCE, result->type, OPERANDS(result));
    expr->block = arena_copy(at.kernel->arena, &block, sizeof block);
    if (ir_is_place(result)) {
        expr->var = result->var;
        expr->shape = result->shape;
    }
    return expr;
}

IrExpr *build_copy(Builder at, const IrExpr *expr) {
    IrExpr *copy = build_expr(at, expr->kind, expr->type, NULL);
    *copy = *expr;
    copy->operands = (IrExprs){0};
    VEC_EACH (operand, expr->operands) VEC_PUSH(at.kernel->arena, copy->operands, build_copy(at, *operand));
    return copy;
}

IrVar *build_var(Builder at, VarKind kind, const char *name, const Type *type) {
    IrVar *var = NEW(at.kernel->arena, IrVar, .kind = kind, .id = at.kernel->var_count++, .name = name,
                     .span = at.span, .type = type);
    if (kind == VAR_STORAGE) var->root = var;
    return var;
}

IrVar *build_bound_var(Builder at, const char *name, IrExpr *value) {
    IrVar *var = build_var(at, ir_is_place(value) ? VAR_ALIAS : VAR_VALUE, name, value->type);
    var->value = value;
    if (var->kind == VAR_ALIAS) {
        var->shape = value->shape;
        var->root = value->var->root;
        var->is_writable = value->var->is_writable;
    }
    return var;
}

IrVar *build_let(Builder at, const char *name, IrExpr *value) {
    IrVar *var = build_bound_var(at, name, value);
    build_stmt(at, IR_LET, OPERANDS(value))->var = var;
    return var;
}

IrExpr *build_leaf(Builder at, const char *name, IrExpr *value) {
    if (ir_is_leaf(value)) return value;
    IrVar *var = build_let(at, name, value);
    var->is_temporary = true;
    at.span = var->span = value->span;
    return build_use(at, var);
}

IrExpr *build_extent(Builder at, const char *name, IrExpr *value) {
    if (value->kind == IR_NAME || (value->kind == IR_CONST && value->constant.integer >= 0)) return value;
    IrVar *var = build_let(at, name, value);
    var->is_temporary = true;
    return build_use(at, var);
}

void build_assume(Builder at, IrExpr *condition) {
    IrExpr *assumption = build_check(at, CHECK_ASSERT, NULL, OPERANDS(condition));
    ir_clear_checks(assumption);
    build_stmt(at, IR_EVALUATE, OPERANDS(assumption));
}

IrStmt *build_declare(Builder at, const char *name, Space space, const Type *type, Shape shape,
                      IrExpr *value) {
    IrStmt *stmt = build_stmt(at, IR_DECLARE, OPERANDS(value));
    stmt->var = build_var(at, VAR_STORAGE, name, type);
    stmt->var->space = space;
    stmt->var->shape = shape;
    stmt->var->is_writable = true;
    return stmt;
}

IrVar *build_temporary(Builder at, const char *name, const Type *type, Shape shape) {
    IrVar *var = build_declare(at, name, SPACE_LOCAL, type, shape, NULL)->var;
    var->is_temporary = true;
    return var;
}

// A thread's array stays in registers only if the loops over it are unrolled.
IrStmt *build_element_loop(Builder at, int64_t count, int64_t step) {
    enum { MOST_UNROLLED_ELEMENTS = 256 };
    IrStmt *loop = build_for(at, "element", build_int(at, 0), build_int(at, count), build_int(at, step));
    if (count <= MOST_UNROLLED_ELEMENTS) loop->unroll = UNROLL_FULLY;
    return loop;
}

IrStmt *build_move(Builder at, IrExpr *to, IrExpr *from, int bytes) {
    IrStmt *move = build_stmt(at, IR_COPY, OPERANDS(to, from));
    move->bytes = bytes;
    return move;
}

IrExpr *build_runtime_call(Builder at, const char *name, const Type *type, IrExpr *const *operands) {
    IrExpr *call = build_intrinsic(at, INTRINSIC_RUNTIME, (Group){0}, type, operands);
    call->text = name;
    return call;
}

Shape build_row_shape(Builder at, int64_t length) {
    return shape_join(at.kernel->arena, (Shape){1, &(IrExpr *){build_int(at, length)}}, (Shape){0});
}

Builder build_if(Builder at, IrExpr *condition) {
    at.block = &build_stmt(at, IR_IF, OPERANDS(condition))->body;
    return at;
}

IrStmt *build_for(Builder at, const char *counter, IrExpr *start, IrExpr *end, IrExpr *step) {
    IrStmt *loop = build_stmt(at, IR_FOR, OPERANDS(start, end, step));
    VEC_PUSH(at.kernel->arena, loop->counters, build_var(at, VAR_VALUE, counter, TYPE(INT)));
    return loop;
}

IrExpr *build_is_aligned(Builder at, IrExpr *place, int bytes) {
    return build_leaf(at, "is_aligned",
                      build_runtime_call(
                          at, place->var->root->space == SPACE_SHARED ? "is_aligned_in_shared" : "is_aligned",
                          TYPE(BOOL), OPERANDS(place, build_int(at, bytes))));
}

IrExpr *build_offset(Builder at, Op op, IrExpr *left, IrExpr *right) {
    IrExpr *expr = build_unchecked(at, op, left, right);
    expr->is_offset |= expr != left && expr != right;
    return expr;
}

IrExpr *build_times_extents(Builder at, IrExpr *value, Shape shape, uint32_t first_axis) {
    for (uint32_t axis = first_axis; axis < shape.rank; axis++)
        value = build_offset(at, OP_MUL, value, build_copy(at, shape.extents[axis]));
    return value;
}

void build_barrier(Builder at, Group group) {
    build_stmt(at, IR_EVALUATE, OPERANDS(build_intrinsic(at, INTRINSIC_SYNC, group, NULL, NULL)));
}

IrStmt *build_block_loop(Builder at, const char *counter, IrExpr *count) {
    IrStmt *loop = build_stmt(at, IR_SPLIT, OPERANDS(build_int(at, 0), count));
    loop->group.kind = GROUP_BLOCK;
    loop->member.kind = GROUP_THREAD;
    VEC_PUSH(at.kernel->arena, loop->counters, build_var(at, VAR_VALUE, counter, TYPE(INT)));
    return loop;
}
