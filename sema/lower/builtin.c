// The outermost scope: built-in names, conversions and the members of types.
#include "sema/lower/lower.h"

#include "base/spelling.h"

#include <math.h>
#include <string.h>

static Operand lower_assert(Lowerer *lowerer, const Call *call) {
    IrExpr *holds = expect_arguments(lowerer, call, 1, 1) ? argument_as(lowerer, call, 0, TYPE(BOOL)) : NULL;
    if (!holds) return failure(lowerer);
    const char *text = span_quote(lowerer->arena, call->args[0].value.span);
    return (Operand){.kind = OPERAND_NOTHING,
                     .expr =
                         build_check(builder_at(lowerer, call->span), CHECK_ASSERT, text, OPERANDS(holds))};
}

static Operand lower_bits(Lowerer *lowerer, const Call *call) {
    const Type *type =
        expect_arguments(lowerer, call, 1, 1) ? unify_arguments(lowerer, call->args, 1, NULL) : NULL;
    if (!type) return failure(lowerer);
    if (!type_unsigned(type->bytes))
        return mismatch(lowerer, call->args[0].value, "a value of 1, 2, 4 or 8 bytes");
    return operand_of(reinterpret_whole(builder_at(lowerer, call->span), type_unsigned(type->bytes),
                                        call->args[0].value.expr),
                      call->span);
}

static Operand lower_sm_warp_id(Lowerer *lowerer, const Call *call) {
    if (!expect_arguments(lowerer, call, 0, 0)) return failure(lowerer);
    Builder at = builder_at(lowerer, call->span);
    return operand_of(build_intrinsic(at, INTRINSIC_SM_WARP_ID, (Group){0}, TYPE(INT), NULL), call->span);
}

static Operand lower_sleep(Lowerer *lowerer, const Call *call) {
    IrExpr *time = expect_arguments(lowerer, call, 1, 1) ? argument_as(lowerer, call, 0, TYPE(INT)) : NULL;
    if (!time) return failure(lowerer);
    Builder at = builder_at(lowerer, call->span);
    return operand_of(build_intrinsic(at, INTRINSIC_SLEEP, (Group){0}, NULL, OPERANDS(time)), call->span);
}

// The functions from here to `lower_resident_blocks` give the value of a name; it is not called.
static Operand float_constant(Lowerer *lowerer, const Call *use, double real) {
    Builder at = builder_at(lowerer, use->span);
    return operand_of(build_constant(at, literal_type(LITERAL_FLOAT, use->hint), (Constant){.real = real}),
                      use->span);
}

static Operand lower_inf(Lowerer *lowerer, const Call *use) {
    return float_constant(lowerer, use, INFINITY);
}

static Operand lower_nan(Lowerer *lowerer, const Call *use) {
    return float_constant(lowerer, use, NAN);
}

static Operand lower_resident_blocks(Lowerer *lowerer, const Call *use) {
    if (lowerer->unit.is_in_grid_clause)
        return operand_of(build_id(builder_at(lowerer, use->span), ID_RESIDENT_BLOCKS, 0), use->span);
    Diagnostic *error =
        report(lowerer, CODE_LAUNCH, use->span, "`resident_blocks` can only be used in a `grid` clause");
    diagnostic_help(error, "the number of blocks in this launch is `block.count`");
    return failure(lowerer);
}

typedef struct {
    const char *name;
    Operand meaning;
    Builtin *evaluate; // if it has no fixed meaning
} BuiltinName;

#define FUNCTION(spelling, rule)                                                                             \
    {                                                                                                        \
        .name = (spelling), .meaning = {                                                                     \
            .kind = OPERAND_FUNCTION,                                                                        \
            .callee = &(const Callee){.builtin = (rule)}                                                     \
        }                                                                                                    \
    }
#define GROUP(spelling, ...)                                                                                 \
    {                                                                                                        \
        .name = (spelling), .meaning = {.kind = OPERAND_GROUP, .group = {__VA_ARGS__} }                      \
    }
#define AXES(spelling, which)                                                                                \
    {                                                                                                        \
        .name = (spelling), .meaning = {.kind = OPERAND_AXES, .axes = (which) }                              \
    }
#define EVALUATED(spelling, rule)                                                                            \
    { .name = (spelling), .evaluate = (rule) }
#define ORDER(id, spelling) {.name = #spelling, .meaning = {.kind = OPERAND_ORDER, .order = ORDER_##id}},
#define SCOPE(id, spelling) {.name = #spelling, .meaning = {.kind = OPERAND_SCOPE, .scope = SCOPE_##id}},

// Types and maths have tables of their own. `block` is the group, which serves as the scope too.
static const BuiltinName builtin_names[] = {AXES("thread_id", AXES_THREAD_ID),
                                            AXES("block_id", AXES_BLOCK_ID),
                                            AXES("block_dim", AXES_BLOCK_DIM),
                                            AXES("grid_dim", AXES_GRID_DIM),
                                            AXES("global_id", AXES_GLOBAL_ID),
                                            AXES("global_dim", AXES_GLOBAL_DIM),
                                            GROUP("grid", .kind = GROUP_GRID),
                                            GROUP("block", .kind = GROUP_BLOCK),
                                            GROUP("warp", .kind = GROUP_TILE, .size = WARP_SIZE, .stride = 1),
                                            EVALUATED("lane_id", lower_lane_id),
                                            EVALUATED("inf", lower_inf),
                                            EVALUATED("nan", lower_nan),
                                            EVALUATED("resident_blocks", lower_resident_blocks),
                                            FUNCTION("print", lower_print),
                                            FUNCTION("sync_threads", lower_sync_threads),
                                            FUNCTION("len", lower_len),
                                            FUNCTION("bits", lower_bits),
                                            FUNCTION("assert", lower_assert),
                                            FUNCTION("fence", lower_fence),
                                            FUNCTION("sm_warp_id", lower_sm_warp_id),
                                            FUNCTION("sleep", lower_sleep),
                                            FUNCTION("assume_uniform", lower_assume_uniform),
                                            FUNCTION("sync_warp", lower_sync_warp),
                                            FUNCTION("sync_threads_unaligned", lower_sync_unaligned),
                                            IR_ORDERS(ORDER) IR_SCOPES(SCOPE)};

static const BuiltinName *find_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtin_names); i++)
        if (strcmp(builtin_names[i].name, name) == 0) return &builtin_names[i];
    return NULL;
}

bool is_builtin_name(const char *name) {
    return find_builtin(name) || type_named(name) || op_named(name) != OP_COUNT;
}

static Operand unknown_name(Lowerer *lowerer, const AstReference *reference) {
    const char *name = reference->name.text, *spelling = gk_spelling(lowerer->arena, name);
    Diagnostic *error = report(lowerer, CODE_NAME, reference->name.span, "`%s` is not declared", name);
    const char *lane_count = strchr(name, 'x');
    Suggestion suggestion = {.wanted = name};
    if (reference->suggestion) suggestion_offer(&suggestion, reference->suggestion);
    for (size_t i = 0; i < COUNT_OF(builtin_names); i++) suggestion_offer(&suggestion, builtin_names[i].name);
    for (Op op = 0; op < OP_COUNT; op++)
        if (ir_ops[op].flags & OP_NAMED) suggestion_offer(&suggestion, ir_ops[op].name);
    if (spelling) {
        diagnostic_help(error, "in gk, write `%s`", spelling);
    } else if (lane_count && type_named(arena_string(lowerer->arena, name, (size_t)(lane_count - name)))) {
        diagnostic_help(
            error,
            "a vector has 2, 4 or 8 elements and at most 16 bytes; for others, use a struct or an array");
    } else if (reference->is_in_extent && !suggestion.best) {
        diagnostic_help(error, "only a bare name, as in `[%s]`, declares an extent; else add `%s: int`", name,
                        name);
    } else if (suggestion.best) {
        diagnostic_help(error, "did you mean `%s`?", suggestion.best);
    }
    return failure(lowerer);
}

Operand lower_builtin_name(Lowerer *lowerer, const AstReference *reference, const Type *hint) {
    Call use = {.name = reference->name.text, .span = reference->name.span, .hint = hint};
    const BuiltinName *builtin = find_builtin(use.name);
    if (builtin) return builtin->evaluate ? builtin->evaluate(lowerer, &use) : builtin->meaning;
    const Type *type = type_named(use.name);
    if (type) return (Operand){.kind = OPERAND_TYPE, .type = type};
    Op op = op_named(use.name);
    if (op != OP_COUNT)
        return (Operand){.kind = OPERAND_FUNCTION, .callee = NEW(lowerer->arena, Callee, .op = op)};
    return unknown_name(lowerer, reference);
}

// A conversion gives its argument no context, but must not round a literal twice or refuse a large one.
static const Type *conversion_hint(Lowerer *lowerer, const Type *to, const Argument *arg) {
    if (argument_literal(lowerer, arg) == LITERAL_NONE) return NULL;
    const Literal *literal = arg->syntax->literal;
    if (literal->kind == LITERAL_FLOAT) return to;
    if (!literal->is_exact || type_holds(TYPE(INT), literal->value) || to == TYPE(INT)) return NULL;
    return type_is(to, FAMILY_FLOAT) && !literal->inexact_division ? to : TYPE(U64);
}

Operand lower_conversion(Lowerer *lowerer, const Type *type, const Call *call) {
    if (type == TYPE(COUNTER)) {
        report(lowerer, CODE_TYPE, call->span, "a `Counter` can only be a kernel's parameter, or `shared`");
        return failure(lowerer);
    }
    if (!type_is_scalar(type))
        return type->lane ? construct_vector(lowerer, type, call) : construct_struct(lowerer, type, call);
    if (!expect_arguments(lowerer, call, 1, 1) ||
        !unify_arguments(lowerer, call->args, 1, conversion_hint(lowerer, type, &call->args[0])))
        return failure(lowerer);
    if (is_aggregate(call->args[0].value)) return mismatch(lowerer, call->args[0].value, "a scalar");
    return operand_of(
        build_conversion(builder_at(lowerer, call->span), OP_CONVERT, type, call->args[0].value.expr),
        call->span);
}

Operand lower_type_member(Lowerer *lowerer, const Type *type, const AstExpr *member) {
    bool is_lowest = strcmp(member->member.text, "lowest") == 0;
    const Type *lane = type_lane(type);
    bool has_ends = type_is(lane, FAMILY_VALUE);
    if (!has_ends || (!is_lowest && strcmp(member->member.text, "highest") != 0)) {
        Diagnostic *error = report(lowerer, CODE_NAME, member->member.span, "`%s` has no member `%s`",
                                   type->name, member->member.text);
        if (has_ends) diagnostic_help(error, "a type has `lowest`, `highest` and `from_bits(x)`");
        return failure(lowerer);
    }
    Constant end = {.real = is_lowest ? -INFINITY : INFINITY};
    if (!type_is(lane, FAMILY_FLOAT))
        end = constant_wrap(lane, is_lowest ? type_lowest(lane) : type_highest(lane));
    Builder at = builder_at(lowerer, member->span);
    return operand_of(fill_vector(at, type, build_constant(at, lane, end)), member->span);
}

Operand lower_from_bits(Lowerer *lowerer, const Call *call) {
    const Type *to = call->receiver.type;
    if (!expect_arguments(lowerer, call, 1, 1)) return failure(lowerer);
    bool is_float = argument_literal(lowerer, &call->args[0]) == LITERAL_FLOAT;
    const Type *hint = is_float && to->bytes == TYPE(F64)->bytes ? TYPE(F64) : type_unsigned(to->bytes);
    const Type *from = unify_arguments(lowerer, call->args, 1, hint);
    if (!from) return failure(lowerer);
    if (from->bytes != to->bytes || to == TYPE(COUNTER))
        return mismatch(lowerer, call->args[0].value,
                        arena_format(lowerer->arena, "a value of the size of `%s`", to->name));
    return operand_of(reinterpret_whole(builder_at(lowerer, call->span), to, call->args[0].value.expr),
                      call->span);
}
