// Arrays: indexing, views, literals and copies.
#include "sema/lower/lower.h"

#include "base/limits.h"

static bool is_array(Operand operand) {
    return (operand.kind == OPERAND_PLACE || operand.kind == OPERAND_WRAPPER) && operand.expr->shape.rank > 0;
}

static IrExpr *lower_subscript(Lowerer *lowerer, AstExpr *index) {
    return coerce_index(lowerer, lower_expr(lowerer, index, TYPE(INT)));
}

// base * scale + offset
typedef struct {
    const IrExpr *base;
    Wide scale, offset;
} Linear;

static Linear linear_form(const IrExpr *expr, int lets_left) {
    Linear itself = {expr, 1, 0};
    if (expr->kind == IR_CONST) return (Linear){.offset = expr->constant.integer};
    if (expr->kind == IR_NAME && expr->var->value && lets_left) {
        // What a `let` loaded may have changed since.
        Linear value = linear_form(expr->var->value, lets_left - 1);
        return !value.base || ir_is_leaf(value.base) ? value : itself;
    }
    if (expr->kind != IR_PURE || expr->op > OP_MUL) return itself;
    bool is_swapped = ir_operand(expr, 0)->kind == IR_CONST && expr->op != OP_SUB;
    if (ir_operand(expr, !is_swapped)->kind != IR_CONST) return itself;
    Wide constant = ir_operand(expr, !is_swapped)->constant.integer;
    Linear form = linear_form(ir_operand(expr, is_swapped), lets_left);
    if (expr->op == OP_MUL) {
        form = (Linear){form.base, form.scale * constant, form.offset * constant};
    } else {
        form.offset += expr->op == OP_ADD ? constant : -constant;
    }
    return type_holds(TYPE(INT), form.scale) && type_holds(TYPE(INT), form.offset) ? form : itself;
}

// The length of `start..end` if it is the same whatever their values, as for `e..e + 4`; else -1.
static Wide constant_length(const IrExpr *start, const IrExpr *end) {
    enum { MOST_LETS = 8 };
    for (int lets = 0; lets <= MOST_LETS; lets += MOST_LETS) {
        Linear low = linear_form(start, lets), high = linear_form(end, lets);
        if (low.base && high.base ? low.scale == high.scale && ir_equal(low.base, high.base)
                                  : low.base == high.base)
            return high.offset - low.offset;
    }
    return -1;
}

static IrExpr *lower_slice(Lowerer *lowerer, IrExpr *place, const AstExpr *range, const char *name,
                           Span span) {
    IrExpr *start = lower_subscript(lowerer, range->operands.items[0]),
           *end = lower_subscript(lowerer, range->operands.items[1]);
    if (!start || !end) return NULL;
    Wide known = constant_length(start, end);
    IrBlock setup = {0};
    Builder at = builder_at(lowerer, range->span);
    at.block = &setup;
    start = build_leaf(at, "start", start);
    end = build_leaf(at, "end", end);
    build_stmt(at, IR_EVALUATE,
               OPERANDS(build_check(at, CHECK_RANGE, name, OPERANDS(start, end, place->shape.extents[0]))));
    IrExpr *length = known >= 0 && type_holds(TYPE(INT), known)
                         ? build_int(at, (int64_t)known)
                         : build_extent(at, "length", build_binary(at, OP_SUB, end, start));
    return build_slice(builder_at(lowerer, span), place, build_sequence(at, setup, start), length);
}

Operand lower_index(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    Operand array = lower_expr(lowerer, expr->base, hint);
    if (is_aggregate(array) && array.expr->type->lane && expr->operands.count == 1) {
        IrExpr *lane = lower_subscript(lowerer, expr->operands.items[0]);
        return lane ? pick_lane(lowerer, array, lane, expr->span) : failure(lowerer);
    }
    if (!is_array(array)) return mismatch(lowerer, array, "an array");
    uint32_t count = expr->operands.count, rank = array.expr->shape.rank;
    if (count == 0 || count > rank) {
        report(lowerer, CODE_TYPE, expr->span, "%s has %u ax%cs, but is given %u indices",
               describe(lowerer, array), rank, rank == 1 ? 'i' : 'e', count);
        return failure(lowerer);
    }
    const char *name =
        array.expr->kind == IR_FIELD ? span_quote(lowerer->arena, array.span) : array.expr->var->name;
    for (uint32_t i = 0; i < count; i++) {
        AstExpr *subscript = expr->operands.items[i];
        if (subscript->kind == AST_RANGE && i + 1 == count) {
            array.expr = lower_slice(lowerer, array.expr, subscript, name, expr->span);
            return array.expr ? array : failure(lowerer);
        }
        IrExpr *index = lower_subscript(lowerer, subscript);
        if (!index) return failure(lowerer);
        index = build_check(builder_at(lowerer, subscript->span), CHECK_INDEX, name,
                            OPERANDS(index, array.expr->shape.extents[0]));
        array.expr = build_element(builder_at(lowerer, expr->span), array.expr, index);
    }
    return array;
}

Operand lower_len(Lowerer *lowerer, const Call *call) {
    if (!expect_arguments(lowerer, call, 1, 1)) return failure(lowerer);
    Operand array = lower_argument(lowerer, &call->args[0], NULL);
    if (!is_array(array)) return mismatch(lowerer, array, "an array");
    IrBlock setup = {0};
    Builder at = builder_at(lowerer, call->span);
    at.block = &setup;
    if (ir_has_effects(array.expr) || ir_can_fault(array.expr)) build_leaf(at, "view", array.expr);
    return operand_of(build_sequence(at, setup, build_copy(at, array.expr->shape.extents[0])), call->span);
}

bool check_constant_shape(Lowerer *lowerer, Shape shape, Span span, const char *role) {
    if (shape_constant_size(shape) >= 0) return true;
    if (!lowerer->unit.is_probe) {
        Diagnostic *error = report(lowerer, CODE_TYPE, span, "%s needs constant extents", role);
        diagnostic_note(error, (Span){0},
                        "a view such as `a[i..i + 4]` has them; `let` takes any view, without copying");
    }
    failure(lowerer);
    return false;
}

bool reserve_local(Lowerer *lowerer, const Type *type, Shape shape, Span span) {
    if (!check_constant_shape(lowerer, shape, span, "a thread's own array")) return false;
    Wide *bytes = &lowerer->unit.local_bytes;
    *bytes += (Wide)shape_constant_size(shape) * type->bytes;
    if (*bytes <= LIMIT_LOCAL_BYTES) return true;
    report(lowerer, CODE_LIMIT, span, "a thread's arrays would take more than %d KiB",
           LIMIT_LOCAL_BYTES >> 10);
    *bytes = 0;
    return false;
}

bool check_writable(Lowerer *lowerer, Operand place) {
    const IrVar *var = place.expr->var;
    if (var->is_writable) return true;
    Diagnostic *error = report(lowerer, CODE_TYPE, place.span, "`%s` is read-only",
                               var->is_temporary ? span_quote(lowerer->arena, place.span) : var->name);
    while (var->kind == VAR_ALIAS && !var->is_param) var = var->value->var;
    if (var->table) {
        diagnostic_note(error, var->span, "it is a `const`");
    } else if (var->is_param) {
        diagnostic_help_at(error, var->span, "to write to `%s`, put `mut` before its type", var->name);
    } else {
        diagnostic_help(error, "declare it with `var`");
    }
    return false;
}

bool match_place(Lowerer *lowerer, const TypeSpec *spec, Operand given) {
    Operand operand = given;
    if (operand.kind == OPERAND_WRAPPER && spec->kind == OPERAND_PLACE && spec->type != TYPE(COUNTER))
        diagnostic_help(report_plain_use(lowerer, &operand, "used"),
                        "keep it wrapped, as %s, and reach each cell by a method", describe(lowerer, given));
    bool matches = operand.kind == spec->kind && operand.expr->type == spec->type &&
                   operand.expr->shape.rank == spec->shape.rank &&
                   (spec->kind != OPERAND_WRAPPER || operand.expr->var->root->space == spec->space);
    if (!matches) mismatch(lowerer, operand, describe_spec(lowerer, spec));
    return matches;
}

bool match_extent(Lowerer *lowerer, const IrExpr *actual, const IrExpr *wanted, Span span) {
    if (actual->kind != IR_CONST || wanted->kind != IR_CONST || ir_equal(actual, wanted)) return true;
    report(lowerer, CODE_TYPE, span, "expected an extent of %lld, found %lld",
           (long long)wanted->constant.integer, (long long)actual->constant.integer);
    return false;
}

bool match_copy(Lowerer *lowerer, const TypeSpec *spec, Operand source) {
    if (!match_place(lowerer, spec, source) ||
        !check_constant_shape(lowerer, source.expr->shape, source.span, "copying an array"))
        return false;
    for (uint32_t axis = 0; axis < spec->shape.rank; axis++)
        if (!match_extent(lowerer, source.expr->shape.extents[axis], spec->shape.extents[axis], source.span))
            return false;
    return true;
}

static void copy_array(Lowerer *lowerer, IrExpr *target, Operand source, Span span) {
    TypeSpec spec = {.kind = OPERAND_PLACE, .type = target->type, .shape = target->shape};
    if (!match_copy(lowerer, &spec, source)) return;
    // A copy within one array goes through a buffer of the thread's.
    if (source.expr->var->root == target->var->root && !reserve_local(lowerer, spec.type, spec.shape, span))
        return;
    build_stmt(builder_at(lowerer, span), IR_COPY, OPERANDS(target, source.expr));
}

static void fill_with_aggregate(Builder at, IrExpr *target, IrExpr *element) {
    target = build_leaf(at, "target", target);
    element = make_tuple(at, element->type, (IrBlock){0}, take_apart(at, element));
    while (target->shape.rank) {
        IrStmt *loop = build_element_loop(at, target->shape.extents[0]->constant.integer, 1);
        at.block = &loop->body;
        target = build_element(at, target, build_use(at, loop->counters.items[0]));
    }
    store_whole(at, target, element);
}

void assign_place(Lowerer *lowerer, IrExpr *target, Operand value, Span span) {
    if (!check_constant_shape(lowerer, target->shape, target->span, "assigning to an array")) return;
    if (target->shape.rank && is_array(value)) {
        copy_array(lowerer, target, value, span);
        return;
    }
    IrExpr *element = coerce(lowerer, value, target->type);
    Builder at = builder_at(lowerer, span);
    if (!element) return;
    if (!target->shape.rank) {
        store_whole(at, target, element);
    } else if (type_is_scalar(target->type)) {
        build_stmt(at, IR_FILL, OPERANDS(target, element));
    } else {
        fill_with_aggregate(at, target, element);
    }
}

// Lowers the elements, and returns the type of the scalars in them.
static const Type *lower_elements(Lowerer *lowerer, const Call *elements, LiteralKind literal) {
    const Type *type = literal ? literal_type(literal, elements->hint) : elements->hint;
    Argument *typed = elements->args, *end = elements->args + elements->count;
    while (typed + 1 < end && argument_literal(lowerer, typed)) typed++;
    Operand first = lower_argument(lowerer, typed, type);
    if (!is_array(first)) return unify_arguments(lowerer, elements->args, elements->count, type);
    for (Argument *element = elements->args; element < end; element++) {
        if (is_array(lower_argument(lowerer, element, first.expr->type))) continue;
        mismatch(lowerer, element->value, describe(lowerer, first));
        return NULL;
    }
    return first.expr->type == TYPE(COUNTER) ? (mismatch(lowerer, first, "values"), NULL) : first.expr->type;
}

Operand lower_array_literal(Lowerer *lowerer, const AstExpr *expr, const Type *hint) {
    Call elements = make_call(lowerer, NULL, expr->span, expr->operands, hint);
    const Type *type = lower_elements(lowerer, &elements, expr->literal->kind);
    if (!type) return failure(lowerer);
    Builder at = builder_at(lowerer, expr->span);
    Shape row = is_array(elements.args[0].value) ? elements.args[0].value.expr->shape : (Shape){0};
    Shape shape = shape_join(lowerer->arena, (Shape){1, &(IrExpr *){build_int(at, elements.count)}}, row);
    if (!reserve_local(lowerer, type, shape, expr->span)) return failure(lowerer);
    IrBlock setup = {0}, *outer = lowerer->block;
    lowerer->block = at.block = &setup;
    IrVar *array = build_temporary(at, "elements", type, shape);
    for (uint32_t i = 0; i < elements.count; i++)
        assign_place(lowerer, build_element(at, build_use(at, array), build_int(at, i)),
                     elements.args[i].value, expr->span);
    array->is_writable = false;
    lowerer->block = outer;
    return operand_of(build_sequence(at, setup, build_use(at, array)), expr->span);
}
