// The methods of groups. Those that the hardware lacks get an instance of a prelude function attached.
#include "sema/lower/lower.h"

#include "base/text.h"

#include <string.h>

typedef struct Method Method;
typedef Operand MethodRule(Lowerer *lowerer, const Method *method, const Call *call);

struct Method {
    const char *name;
    Intrinsic intrinsic;
    MethodRule *lower;
    uint32_t least, most; // arguments
    Op op;                // what it combines with; OP_COUNT if the second argument says
};

static Operand primitive(Lowerer *lowerer, const Method *method, const Call *call, const Type *type,
                         IrExpr *const *operands) {
    IrExpr *expr = build_intrinsic(builder_at(lowerer, call->span), method->intrinsic, call->receiver.group,
                                   type, operands);
    return operand_of(expr, call->span);
}

#define EXPAND(lowerer, method, call, name, ...)                                                             \
    expand(lowerer, method, call, name, (Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})))

static Operand expand(Lowerer *lowerer, const Method *method, const Call *call, const char *name,
                      const Operand *operands, size_t count) {
    Call inner = {.name = name,
                  .span = call->span,
                  .args = NEW_ARRAY(lowerer->arena, Argument, count),
                  .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) inner.args[i].value = operands[i];
    AstItem *const *item = lowerer->prelude->items.items;
    while (strcmp((*item)->decl->name.text, name) != 0) item++;
    IrExpr *made = NULL;
    Operand result = instantiate(lowerer, *item, &inner, &made);
    if (!made) return result;
    lowerer->last_expansion = made->function;
    made->kind = IR_INTRINSIC;
    made->intrinsic = made->type                              ? method->intrinsic
                      : method->intrinsic == INTRINSIC_REDUCE ? INTRINSIC_JOINT_REDUCE
                                                              : INTRINSIC_JOINT_SCAN;
    made->group = call->receiver.group;
    made->op = method->op;
    return result;
}

// A collective that moves a value moves each of its scalars.
typedef struct {
    Lowerer *lowerer;
    const Method *method;
    const Call *call;
} Movement;

static Operand flag(Lowerer *lowerer, const Call *call, bool value) {
    return operand_of(build_bool(builder_at(lowerer, call->span), value), call->span);
}

static Operand can_repeat(Lowerer *lowerer, const Call *call) {
    return flag(lowerer, call, lowerer->frame->can_repeat);
}

static Operand has_floats(Lowerer *lowerer, const Call *call, const Type *type) {
    return flag(lowerer, call, type_contains(type, FAMILY_FLOAT));
}

static Operand lower_sync(Lowerer *lowerer, const Method *method, const Call *call) {
    return primitive(lowerer, method, call, NULL, NULL);
}

static Operand lower_vote(Lowerer *lowerer, const Method *method, const Call *call) {
    IrExpr *vote = argument_as(lowerer, call, 0, TYPE(BOOL));
    if (!vote) return failure(lowerer);
    return primitive(lowerer, method, call, method->intrinsic == INTRINSIC_BALLOT ? TYPE(U32) : TYPE(BOOL),
                     OPERANDS(vote));
}

// Two aggregates are equal where all their scalars are. A half is compared as the f32 that it equals.
static Operand lower_match(Lowerer *lowerer, const Method *method, const Call *call) {
    if (!unify_arguments(lowerer, call->args, 1, NULL)) return failure(lowerer);
    IrBlock setup = {0};
    Builder at = builder_at(lowerer, call->span);
    at.block = &setup;
    IrExprs scalars = take_apart(at, call->args[0].value.expr);
    IrExpr *ranks = NULL;
    VEC_EACH (scalar, scalars) {
        IrExpr *value =
            type_is_half((*scalar)->type) ? build_conversion(at, OP_CONVERT, TYPE(F32), *scalar) : *scalar;
        IrExpr *equal = primitive(lowerer, method, call, TYPE(U32), OPERANDS(value)).expr;
        ranks = build_leaf(at, "ranks", ranks ? build_binary(at, OP_BIT_AND, ranks, equal) : equal);
    }
    return operand_of(build_sequence(at, setup, ranks), call->span);
}

static IrExpr *move_scalar(Builder at, IrExpr *const *scalars, const void *context) {
    const Movement *movement = context;
    const Call *call = movement->call;
    if (call->receiver.group.kind == GROUP_TILE)
        return primitive(movement->lowerer, movement->method, call, scalars[0]->type, scalars).expr;
    Operand moved =
        EXPAND(movement->lowerer, movement->method, call, "block_broadcast",
               operand_of(scalars[0], call->args[0].value.span),
               operand_of(scalars[1], call->args[1].value.span), can_repeat(movement->lowerer, call));
    return moved.kind == OPERAND_ERROR ? build_constant(at, scalars[0]->type, (Constant){0}) : moved.expr;
}

static Operand move(Movement movement, IrExpr *const *operands) {
    Builder at = builder_at(movement.lowerer, movement.call->span);
    return operand_of(map_scalars(at, operands[0]->type, operands, move_scalar, &movement), at.span);
}

static Operand lower_shuffle(Lowerer *lowerer, const Method *method, const Call *call) {
    Argument values[] = {call->args[0], call->args[call->count - 1]};
    bool has_fallback = call->count == 3;
    const Type *type = unify_arguments(lowerer, values, 1 + has_fallback, call->hint);
    IrExpr *source = coerce_index(lowerer, lower_argument(lowerer, &call->args[1], TYPE(INT)));
    if (!type || !source) return failure(lowerer);
    return move((Movement){lowerer, method, call},
                OPERANDS(values[0].value.expr, source, has_fallback ? values[1].value.expr : NULL));
}

static Operand lower_broadcast(Lowerer *lowerer, const Method *method, const Call *call) {
    const Type *type = unify_arguments(lowerer, call->args, 1, call->hint);
    IrExpr *rank = coerce_index(lowerer, lower_argument(lowerer, &call->args[1], TYPE(INT)));
    if (!type || !rank) return failure(lowerer);
    Builder at = builder_at(lowerer, call->args[1].value.span);
    rank = build_check(at, CHECK_INDEX, span_quote(lowerer->arena, call->receiver.span),
                       OPERANDS(rank, build_size(at, call->receiver.group)));
    return move((Movement){lowerer, method, call}, OPERANDS(call->args[0].value.expr, rank));
}

static Operand lower_take(Lowerer *lowerer, const Method *method, const Call *call) {
    IrExpr *counter = coerce_counter(lowerer, lower_argument(lowerer, &call->args[0], NULL));
    IrExpr *count = argument_as(lowerer, call, 1, TYPE(INT));
    if (!counter || !count) return failure(lowerer);
    return EXPAND(lowerer, method, call, "group_take", call->args[0].value,
                  operand_of(count, call->args[1].value.span), call->receiver);
}

// The type of the value being combined. A literal follows the function's parameter, if that has a plain type.
static const Type *combined_type(Lowerer *lowerer, const Call *call, const Callee *callee, const Type *hint) {
    if (callee->item && callee->item->params.count) {
        const AstType *first = callee->item->params.items[0]->type;
        if (first->kind == AST_TYPE_NAMED && !first->reference.decl)
            hint = type_named(first->reference.name.text);
    }
    const Type *type = unify_arguments(lowerer, call->args, 1, hint);
    if (!type || callee->item || callee->builtin || op_takes(callee->op, type)) return type;
    Diagnostic *error = report(lowerer, CODE_TYPE, call->args[0].value.span, "`%s` does not work on `%s`",
                               callee->op == OP_ADD ? "sum" : ir_ops[callee->op].name, type->name);
    if (type_is(type, FAMILY_STRUCT))
        diagnostic_help(error, "write a function that combines two, and pass it to `reduce` or `scan`");
    if (type == TYPE(BOOL))
        diagnostic_help(error, "to count, convert it with `int(...)`; or use `any` or `all`");
    return NULL;
}

static Operand combining_function(Lowerer *lowerer, const Method *method, const Call *call) {
    Operand function = {.kind = OPERAND_FUNCTION, .span = call->span, .callee = &(Callee){.op = method->op}};
    if (method->op == OP_COUNT) function = lower_argument(lowerer, &call->args[1], NULL);
    if (function.kind != OPERAND_FUNCTION) return mismatch(lowerer, function, "the name of a function");
    Callee *callee = arena_copy(lowerer->arena, function.callee, sizeof *callee);
    callee->must_be_pure = true;
    function.callee = callee;
    return function;
}

// An int sum has no instruction, because each addition is checked.
static bool has_tile_instruction(const Callee *callee, const Type *type) {
    if (callee->item || callee->builtin || type == TYPE(BOOL) || type_is_half(type) || !type_is_scalar(type))
        return false;
    Op op = callee->op;
    return op == OP_MIN || op == OP_MAX || (op >= OP_BIT_AND && op <= OP_BIT_XOR) ||
           (op == OP_ADD && type != TYPE(INT));
}

static void find_float_sum(void *context, IrExpr *expr) {
    *(bool *)context |= expr->kind == IR_PURE && expr->op <= OP_SUB && type_is(expr->type, FAMILY_FLOAT);
}

// Only an instance of the function shows whether it has a sum into which a product could be fused.
static Operand expand_tile_reduce(Lowerer *lowerer, const Method *method, const Call *call,
                                  Operand function) {
    Operand value = call->args[0].value;
    Operand result = EXPAND(lowerer, method, call, "tile_reduce", value, call->receiver, function,
                            flag(lowerer, call, false));
    bool may_fuse = false;
    if (result.kind == OPERAND_ERROR || lowerer->unit.has_failed) return result;
    ir_walk(&lowerer->last_expansion->body, &(IrVisitor){.expr = find_float_sum, .context = &may_fuse});
    return may_fuse ? EXPAND(lowerer, method, call, "tile_reduce", value, call->receiver, function,
                             flag(lowerer, call, true))
                    : result;
}

static Operand lower_reduce(Lowerer *lowerer, const Method *method, const Call *call) {
    Operand function = combining_function(lowerer, method, call);
    const Type *type =
        function.kind == OPERAND_ERROR ? NULL : combined_type(lowerer, call, function.callee, call->hint);
    if (!type) return failure(lowerer);
    Operand value = call->args[0].value;
    if (call->receiver.group.kind == GROUP_BLOCK)
        return EXPAND(lowerer, method, call, "block_reduce", value, function, can_repeat(lowerer, call));
    if (!has_tile_instruction(function.callee, type))
        return expand_tile_reduce(lowerer, method, call, function);
    Operand result = primitive(lowerer, method, call, type, OPERANDS(value.expr));
    result.expr->op = function.callee->op;
    return result;
}

static Operand lower_scan(Lowerer *lowerer, const Method *method, const Call *call) {
    bool has_total = call->count == method->most;
    Operand function = combining_function(lowerer, method, call);
    Operand total = has_total ? lower_argument(lowerer, &call->args[call->count - 1], NULL) : (Operand){0};
    const Type *hint = total.kind == OPERAND_PLACE ? total.expr->type : call->hint;
    const Type *type =
        function.kind == OPERAND_ERROR ? NULL : combined_type(lowerer, call, function.callee, hint);
    if (!type) return failure(lowerer);
    if (!has_total) {
        IrBlock setup = {0};
        Builder at = builder_at(lowerer, call->span);
        at.block = &setup;
        IrVar *unused = build_temporary(at, "unused_total", type, (Shape){0});
        total = operand_of(build_sequence(at, setup, build_use(at, unused)), call->span);
    }
    Operand value = call->args[0].value, wants_total = flag(lowerer, call, has_total);
    Operand is_exclusive = flag(lowerer, call, method->intrinsic == INTRINSIC_EXCLUSIVE_SUM);
    if (call->receiver.group.kind == GROUP_TILE)
        return EXPAND(lowerer, method, call, "tile_scan", value, total, call->receiver, function,
                      is_exclusive, wants_total, has_floats(lowerer, call, type));
    return EXPAND(lowerer, method, call, "block_scan", value, total, function, is_exclusive, wants_total,
                  has_floats(lowerer, call, type), can_repeat(lowerer, call));
}

static const Method methods[] = {
    {"sync", INTRINSIC_SYNC, lower_sync, 0, 0, OP_COUNT},
    {"sum", INTRINSIC_REDUCE, lower_reduce, 1, 1, OP_ADD},
    {"min", INTRINSIC_REDUCE, lower_reduce, 1, 1, OP_MIN},
    {"max", INTRINSIC_REDUCE, lower_reduce, 1, 1, OP_MAX},
    {"reduce", INTRINSIC_REDUCE, lower_reduce, 2, 2, OP_COUNT},
    {"inclusive_sum", INTRINSIC_SCAN, lower_scan, 1, 2, OP_ADD},
    {"exclusive_sum", INTRINSIC_EXCLUSIVE_SUM, lower_scan, 1, 2, OP_ADD},
    {"scan", INTRINSIC_SCAN, lower_scan, 2, 3, OP_COUNT},
    {"broadcast", INTRINSIC_BROADCAST, lower_broadcast, 2, 2, OP_COUNT},
    {"any", INTRINSIC_ANY, lower_vote, 1, 1, OP_COUNT},
    {"all", INTRINSIC_ALL, lower_vote, 1, 1, OP_COUNT},
    {"take", INTRINSIC_GROUP_TAKE, lower_take, 2, 2, OP_COUNT},
    {"ballot", INTRINSIC_BALLOT, lower_vote, 1, 1, OP_COUNT},
    {"match", INTRINSIC_MATCH, lower_match, 1, 1, OP_COUNT},
    {"shuffle", INTRINSIC_SHUFFLE, lower_shuffle, 2, 3, OP_COUNT},
    {"shuffle_xor", INTRINSIC_SHUFFLE_XOR, lower_shuffle, 2, 3, OP_COUNT},
    {"shuffle_up", INTRINSIC_SHUFFLE_UP, lower_shuffle, 2, 3, OP_COUNT},
    {"shuffle_down", INTRINSIC_SHUFFLE_DOWN, lower_shuffle, 2, 3, OP_COUNT},
};

static const Method *find_method(const char *name) {
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(methods[i].name, name) == 0) return &methods[i];
    return NULL;
}

bool collective_follows_first(const char *name, uint32_t count) {
    const Method *method = find_method(name);
    if (!method || count != method->least) return false;
    return method->lower == lower_reduce || method->lower == lower_scan || method->lower == lower_broadcast ||
           method->lower == lower_shuffle;
}

static Operand unknown_method(Lowerer *lowerer, const Call *call, const Method *elsewhere) {
    Group group = call->receiver.group;
    Diagnostic *error = report(lowerer, elsewhere ? CODE_TYPE : CODE_NAME, call->span,
                               "a %s has no method `%s`", group_noun(group), call->name);
    if (!strcmp(call->name, "threads") || !strcmp(call->name, "blocks") || !strcmp(call->name, "tiles")) {
        diagnostic_help(error, "a split loop is written `for i in %s { ... }`",
                        span_quote(lowerer->arena, call->span));
        return failure(lowerer);
    }
    VEC(const char *) names = {0};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (ir_intrinsics[methods[i].intrinsic].groups & group.kind)
            VEC_PUSH(lowerer->arena, names, methods[i].name);
    diagnostic_help(error, "it has %s", text_alternatives(lowerer->arena, names.items, names.count));
    return failure(lowerer);
}

Operand lower_collective(Lowerer *lowerer, const Call *call) {
    Group group = call->receiver.group;
    const Method *method = find_method(call->name);
    if (!method || !(ir_intrinsics[method->intrinsic].groups & group.kind))
        return unknown_method(lowerer, call, method);
    Group whole = group.kind == GROUP_BLOCK && method->intrinsic != INTRINSIC_SYNC
                      ? (Group){GROUP_TILE, WARP_SIZE, 1}
                      : group;
    if (!expect_arguments(lowerer, call, method->least, method->most) ||
        !check_group(lowerer, whole, call->span))
        return failure(lowerer);
    return method->lower(lowerer, method, call);
}

Operand lower_sync_threads(Lowerer *lowerer, const Call *call) {
    if (!expect_arguments(lowerer, call, 0, 0)) return failure(lowerer);
    Call on_block = {.name = "sync",
                     .span = call->span,
                     .receiver = group_operand((Group){.kind = GROUP_BLOCK}, call->span)};
    return lower_collective(lowerer, &on_block);
}
