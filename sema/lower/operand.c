// Operands and arguments: describing them, reading them, and bringing them to the type that is needed.
#include "sema/lower/lower.h"

#include "base/text.h"

Operand operand_of(IrExpr *expr, Span span) {
    OperandKind kind = ir_is_place(expr) ? OPERAND_PLACE : expr->type ? OPERAND_VALUE : OPERAND_NOTHING;
    return (Operand){.kind = kind, .span = span, .expr = expr};
}

Operand group_operand(Group group, Span span) {
    return (Operand){.kind = OPERAND_GROUP, .span = span, .group = group};
}

static const char *spell_array(Arena *arena, const Type *type, Shape shape) {
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < shape.rank; i++) {
        const IrExpr *extent = shape.extents[i];
        text_add(&text, i ? ", " : "[");
        if (extent->kind == IR_CONST) {
            text_format(&text, "%lld", (long long)extent->constant.integer);
        } else {
            text_add(&text, extent->kind == IR_NAME && !extent->var->is_temporary ? extent->var->name : "_");
        }
    }
    text_format(&text, "%s%s", shape.rank ? "]" : "", type->name);
    return text_string(&text);
}

const char *describe_spec(const Lowerer *lowerer, const TypeSpec *spec) {
    Arena *arena = lowerer->arena;
    Group group = spec->group;
    switch (spec->kind) {
    case OPERAND_VALUE:
    case OPERAND_PLACE: return arena_format(arena, "`%s`", spell_array(arena, spec->type, spec->shape));
    case OPERAND_WRAPPER:
        return arena_format(arena, "`%sAtomic<%s>`", spec->space == SPACE_SHARED ? "Shared" : "",
                            spell_array(arena, spec->type, spec->shape));
    case OPERAND_GROUP:
        if (group.kind != GROUP_TILE) return arena_format(arena, "`%s`", group_noun(group));
        if (group.stride == 1) return arena_format(arena, "`WarpTile<%d>`", group.size);
        return arena_format(arena, "`WarpTile<%d, %d>`", group.size, group.stride);
    case OPERAND_TYPE: return arena_format(arena, "the type `%s`", spec->type->name);
    case OPERAND_NOTHING: return "no value";
    case OPERAND_FUNCTION: return "a function";
    case OPERAND_AXES: return "a value for each axis";
    case OPERAND_ORDER: return "an ordering";
    case OPERAND_SCOPE: return "a scope";
    case OPERAND_STRING: return "a string";
    case OPERAND_UNBOUND:
    case OPERAND_ERROR: break;
    }
    UNREACHABLE();
}

const char *describe(const Lowerer *lowerer, Operand operand) {
    TypeSpec spec = {.kind = operand.kind};
    if (operand.kind == OPERAND_GROUP) spec.group = operand.group;
    if (operand.kind == OPERAND_TYPE) spec.type = operand.type;
    if (operand.kind == OPERAND_VALUE) spec.type = operand.expr->type;
    if (operand.kind == OPERAND_PLACE || operand.kind == OPERAND_WRAPPER) {
        spec.type = operand.expr->type;
        spec.shape = operand.expr->shape;
        spec.space = operand.expr->var->root->space;
    }
    return describe_spec(lowerer, &spec);
}

enum { NODES_A_SCALAR = 4 }; // about what it takes to load one of an aggregate's and store it again

static const char one_value[] = "a number or `bool`";

Operand mismatch(Lowerer *lowerer, Operand found, const char *wanted) {
    if (found.kind == OPERAND_ERROR) return failure(lowerer);
    Diagnostic *error =
        report(lowerer, CODE_TYPE, found.span, "expected %s, found %s", wanted, describe(lowerer, found));
    const char *text = span_quote(lowerer->arena, found.span);
    if (found.kind == OPERAND_AXES) diagnostic_help(error, "choose an axis: `%s.x`", text);
    if (found.kind == OPERAND_PLACE && found.expr->shape.rank && wanted == one_value)
        diagnostic_help(error, "take the elements of an array one at a time, or copy it to a `var`");
    if (found.kind == OPERAND_PLACE && found.expr->type == TYPE(COUNTER) && !found.expr->shape.rank)
        diagnostic_help(error, "a `Counter` cannot be copied; read it with `%s.total()`", text);
    return failure(lowerer);
}

Operand to_value(Lowerer *lowerer, Operand operand) {
    if (operand.kind == OPERAND_VALUE) return operand;
    if (operand.kind == OPERAND_WRAPPER)
        diagnostic_help(report_plain_use(lowerer, &operand, "read"), "read a cell with `.load(relaxed)`");
    if (operand.kind != OPERAND_PLACE || operand.expr->shape.rank || operand.expr->type == TYPE(COUNTER))
        return mismatch(lowerer, operand, one_value);
    for (int i = NODES_A_SCALAR; i < NODES_A_SCALAR * operand.expr->type->scalar_count; i++)
        if (!spend_node(lowerer, operand.span)) return failure(lowerer);
    return operand_of(load_whole(builder_at(lowerer, operand.span), operand.expr), operand.span);
}

bool becomes_int(const Type *type) {
    return type_is(type, FAMILY_INTEGER) && type != TYPE(U64);
}

static IrExpr *widen_to_int(Lowerer *lowerer, Operand value) {
    if (value.wrapped_at) {
        Diagnostic *error =
            report(lowerer, CODE_TYPE, value.span,
                   "this `%s` may have wrapped, so it cannot be used as an `int`", value.expr->type->name);
        if (value.wrapped_at->start != value.span.start || value.wrapped_at->end != value.span.end)
            diagnostic_note(error, *value.wrapped_at, "fixed-width arithmetic wraps");
        diagnostic_help(
            error,
            "compute in `int`, as in `int(a) * b`; or if wrapping is meant, mask it or write `int(%s)`",
            span_quote(lowerer->arena, value.span));
        return NULL;
    }
    return build_conversion(builder_at(lowerer, value.span), OP_CONVERT, TYPE(INT), value.expr);
}

bool is_readable(Operand operand) {
    return operand.kind == OPERAND_VALUE || operand.kind == OPERAND_WRAPPER ||
           (operand.kind == OPERAND_PLACE && !operand.expr->shape.rank &&
            operand.expr->type != TYPE(COUNTER));
}

bool is_aggregate(Operand operand) {
    return is_readable(operand) && !type_is_scalar(operand.expr->type);
}

IrExpr *coerce(Lowerer *lowerer, Operand operand, const Type *type) {
    Operand value = is_readable(operand)
                        ? to_value(lowerer, operand)
                        : mismatch(lowerer, operand, arena_format(lowerer->arena, "`%s`", type->name));
    if (value.kind == OPERAND_ERROR) return NULL;
    if (value.expr->type == type) return value.expr;
    if (type == TYPE(INT) && becomes_int(value.expr->type)) return widen_to_int(lowerer, value);
    Diagnostic *error = report(lowerer, CODE_TYPE, value.span, "expected `%s`, found `%s`", type->name,
                               value.expr->type->name);
    const Type *found = value.expr->type;
    bool converts = type_is_scalar(found)
                        ? !type_is(type, FAMILY_STRUCT)
                        : type->lane && found->lane && found->scalar_count == type->scalar_count;
    if (value.span.source->is_prelude || !converts) return NULL;
    if (type == TYPE(BOOL)) {
        diagnostic_help(error, "compare it with zero, using `!= 0`");
    } else {
        diagnostic_help(error, "convert it: `%s(%s)`", type->name, span_quote(lowerer->arena, value.span));
    }
    return NULL;
}

IrExpr *coerce_index(Lowerer *lowerer, Operand operand) {
    if (!is_readable(operand) || operand.expr->type != TYPE(U64)) return coerce(lowerer, operand, TYPE(INT));
    Operand value = to_value(lowerer, operand);
    return value.kind == OPERAND_ERROR ? NULL : widen_to_int(lowerer, value);
}

bool coerce_constant(Lowerer *lowerer, Operand operand, const char *role, int64_t *value) {
    IrExpr *expr = coerce(lowerer, operand, TYPE(INT));
    if (expr && expr->kind == IR_CONST) {
        *value = expr->constant.integer;
        return true;
    }
    if (expr && !lowerer->unit.is_probe)
        report(lowerer, CODE_TYPE, operand.span, "%s must be a constant", role);
    failure(lowerer);
    return false;
}

Operand lower_argument(Lowerer *lowerer, Argument *arg, const Type *hint) {
    if (arg->value.kind == OPERAND_UNBOUND) arg->value = lower_expr(lowerer, arg->syntax, hint);
    return arg->value;
}

Call make_call(Lowerer *lowerer, const char *name, Span span, AstExprs args, const Type *hint) {
    Call call = {name, span, NEW_ARRAY(lowerer->arena, Argument, args.count), args.count, hint, {0}};
    for (uint32_t i = 0; i < args.count; i++) call.args[i].syntax = args.items[i];
    return call;
}

bool expect_arguments(Lowerer *lowerer, const Call *call, uint32_t least, uint32_t most) {
    if (call->count >= least && call->count <= most) return true;
    const char *range =
        least == most ? "" : arena_format(lowerer->arena, "%u %s ", least, least + 1 == most ? "or" : "to");
    report(lowerer, CODE_TYPE, call->span, "`%s` takes %s%u argument%s, but is given %u", call->name, range,
           most, most == 1 ? "" : "s", call->count);
    return false;
}

IrExpr *argument_as(Lowerer *lowerer, const Call *call, uint32_t index, const Type *type) {
    return coerce(lowerer, lower_argument(lowerer, &call->args[index], type), type);
}

// The type that those arguments agree on that have one of their own, or else that of the literals.
static const Type *common_type(Lowerer *lowerer, Argument *args, uint32_t count, const Type *hint) {
    const Type *common = NULL;
    LiteralKind literals = LITERAL_NONE;
    bool has_failed = false;
    for (Argument *arg = args; arg < args + count; arg++) {
        LiteralKind literal = argument_literal(lowerer, arg);
        if (literal > literals) literals = literal;
        if (literal != LITERAL_NONE) continue;
        arg->value = to_value(lowerer, lower_argument(lowerer, arg, hint));
        if (arg->value.kind == OPERAND_ERROR) {
            has_failed = true;
        } else if (!common || (arg->value.expr->type == TYPE(INT) && becomes_int(common)) ||
                   (arg->value.expr->type->lane && type_is_scalar(common))) {
            common = arg->value.expr->type;
        }
    }
    return has_failed ? NULL : common ? common : literal_type(literals, hint);
}

// Beside a float it is the integer that wants converting, and beside a number the bool, whichever comes
// first.
static bool wants_converting(const Type *type, const Type *beside) {
    if (!type_is_scalar(type)) return false;
    if (type == TYPE(BOOL)) return beside != type;
    return type_is(beside, FAMILY_FLOAT) && !type_is(type, FAMILY_FLOAT);
}

const Type *unify_arguments(Lowerer *lowerer, Argument *args, uint32_t count, const Type *hint) {
    const Type *common = common_type(lowerer, args, count, hint);
    for (Argument *arg = args; common && arg < args + count; arg++) {
        Operand value = lower_argument(lowerer, arg, common);
        if (value.kind == OPERAND_VALUE && wants_converting(common, value.expr->type)) {
            Argument *other = args;
            while (other < arg && argument_literal(lowerer, other)) other++;
            if (other < arg && !coerce(lowerer, other->value, value.expr->type)) return NULL;
        }
        // Beside a vector, a scalar stands for each lane.
        bool is_lane = common->lane && is_readable(value) && type_is_scalar(value.expr->type);
        arg->value.expr = coerce(lowerer, value, is_lane ? common->lane : common);
        if (is_lane && arg->value.expr)
            arg->value.expr = fill_vector(builder_at(lowerer, value.span), common, arg->value.expr);
        if (arg->value.expr) arg->value.kind = OPERAND_VALUE;
        if (!arg->value.expr) return NULL;
    }
    return common;
}
