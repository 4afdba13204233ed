// Atomic wrappers and their methods, fences, and counters.
#include "sema/lower/lower.h"

#include "base/text.h"

#include <string.h>

Operand lower_wrap(Lowerer *lowerer, const AstExpr *expr) {
    static const char *const homes[] = {[SPACE_LOCAL] = "a thread's own",
                                        [SPACE_SHARED] = "in shared memory",
                                        [SPACE_GLOBAL] = "in global memory"};
    Operand place = lower_expr(lowerer, expr->operands.items[0], NULL);
    if (place.kind != OPERAND_PLACE) return mismatch(lowerer, place, "a writable array or element");
    Space space = place.expr->var->root->space,
          wanted = expr->op == TOKEN_ATOMIC ? SPACE_GLOBAL : SPACE_SHARED;
    if (space != wanted && lowerer->unit.is_probe)
        return failure(lowerer); // only a call says where an array is
    if (space != wanted) {
        const char *text = span_quote(lowerer->arena, place.span);
        Diagnostic *error = report(lowerer, CODE_TYPE, expr->span, "`%s` wraps what is %s, but `%s` is %s",
                                   token_spelling(expr->op), homes[wanted], text, homes[space]);
        if (space != SPACE_LOCAL)
            diagnostic_help(error, "write `%sAtomic(%s)`", space == SPACE_SHARED ? "Shared" : "", text);
        return failure(lowerer);
    }
    if (!check_cell_type(lowerer, place.expr->type, place.span) || !check_writable(lowerer, place))
        return failure(lowerer);
    place.kind = OPERAND_WRAPPER;
    return place;
}

bool check_cell_type(Lowerer *lowerer, const Type *type, Span span) {
    if (CELLS_ALL >> type->id & 1) return true;
    Diagnostic *error = report(lowerer, CODE_TYPE, span, "an atomic cell cannot be `%s`", type->name);
    if (!type_is_scalar(type))
        diagnostic_help(error, "wrap one scalar of it, as in `Atomic(a[i].%s)`",
                        type->lane ? "x" : type->fields[0].name);
    if (type == TYPE(INT))
        diagnostic_help(error, "`int` never wraps, but an atomic update may: use `i64`, or a `Counter`");
    return false;
}

// The members of a set, given as bits, with their names.
static const char *list_set(Arena *arena, unsigned set, const char *const *names, size_t count) {
    VEC(const char *) members = {0};
    for (size_t i = 0; i < count; i++)
        if (set >> i & 1) VEC_PUSH(arena, members, names[i]);
    return text_alternatives(arena, members.items, members.count);
}

// What follows a method's values: orderings, then perhaps a scope.
typedef struct {
    const Call *call;
    uint32_t next;
} Options;

static bool is_scope(Operand operand) {
    return operand.kind == OPERAND_SCOPE ||
           (operand.kind == OPERAND_GROUP && operand.group.kind == GROUP_BLOCK);
}

// A misspelt ordering or scope is best answered with the list of them, so it is not lowered as a name.
static Operand next_option(Lowerer *lowerer, const Options *options) {
    if (options->next == options->call->count)
        return (Operand){.kind = OPERAND_UNBOUND, .span = options->call->span};
    Argument *arg = &options->call->args[options->next];
    const AstExpr *syntax = arg->syntax;
    if (syntax && syntax->kind == AST_NAME && !syntax->reference.decl &&
        !is_builtin_name(syntax->reference.name.text))
        return (Operand){.kind = OPERAND_NOTHING, .span = syntax->span};
    return lower_argument(lowerer, arg, NULL);
}

static bool take_order(Lowerer *lowerer, Options *options, unsigned allowed, bool is_optional,
                       const char *role, Order *order) {
    Operand option = next_option(lowerer, options);
    if (option.kind == OPERAND_ERROR) return false;
    bool is_absent = option.kind == OPERAND_UNBOUND || is_scope(option);
    if (is_absent && is_optional) return true;
    if (option.kind == OPERAND_ORDER && allowed >> option.order & 1) {
        options->next++;
        *order = option.order;
        return true;
    }
    Diagnostic *error = is_absent
                            ? report(lowerer, CODE_ORDERING, option.span, "%s needs an ordering", role)
                            : report(lowerer, CODE_ORDERING, option.span, "%s cannot have the ordering `%s`",
                                     role, span_quote(lowerer->arena, option.span));
    diagnostic_help(error, "it may be %s", list_set(lowerer->arena, allowed, ir_order_names, ORDER_COUNT));
    return false;
}

static bool take_scope(Lowerer *lowerer, Options *options, Space space, Scope *scope) {
    *scope = space == SPACE_SHARED ? SCOPE_BLOCK : SCOPE_DEVICE;
    Operand option = next_option(lowerer, options);
    if (option.kind <= OPERAND_ERROR) return option.kind == OPERAND_UNBOUND;
    unsigned allowed = space == SPACE_SHARED ? 1 << SCOPE_BLOCK : (1 << SCOPE_COUNT) - 1;
    *scope = option.kind == OPERAND_SCOPE ? option.scope : SCOPE_BLOCK;
    if (is_scope(option) && allowed >> *scope & 1) {
        if (++options->next == options->call->count) return true;
        report(lowerer, CODE_ORDERING, option.span, "the scope comes last, after any ordering");
        return false;
    }
    Diagnostic *error =
        report(lowerer, CODE_ORDERING, option.span, "%s cannot have the scope `%s`",
               space == SPACE_SHARED ? "a `SharedAtomic`"
                                     : arena_format(lowerer->arena, "`%s`", options->call->name),
               span_quote(lowerer->arena, option.span));
    diagnostic_help(error, "it may be %s", list_set(lowerer->arena, allowed, ir_scope_names, SCOPE_COUNT));
    return false;
}

static bool take_options(Lowerer *lowerer, const Call *call, IrExpr *atomic) {
    const AtomicInfo *info = &ir_atomics[atomic->method];
    Options options = {call, info->value_count};
    const char *role = arena_format(lowerer->arena, "`%s`", info->name);
    Order on_failure = ORDER_RELAXED;
    if (!take_order(lowerer, &options, info->orders, atomic_is_fetch(atomic->method), role, &atomic->order))
        return false;
    if (atomic->method == ATOMIC_CAS &&
        !take_order(lowerer, &options, ORDERS_LOAD, true, "a failed `compare_exchange`", &on_failure))
        return false;
    atomic->order = order_merge(atomic->order, on_failure);
    return take_scope(lowerer, &options, ir_operand(atomic, 0)->var->root->space, &atomic->scope);
}

static AtomicMethod find_atomic_method(Lowerer *lowerer, const Call *call) {
    const IrExpr *cell = call->receiver.expr;
    AtomicMethod method = ATOMIC_COUNT;
    const char *names[ATOMIC_COUNT], *types[TYPE_COUNT];
    unsigned available = 0;
    for (AtomicMethod each = 0; each < ATOMIC_COUNT; each++) {
        names[each] = ir_atomics[each].name;
        available |= (ir_atomics[each].cells >> cell->type->id & 1) << each;
        if (strcmp(names[each], call->name) == 0) method = each;
    }
    if (available >> method & 1) return method;
    Diagnostic *error = report(lowerer, method == ATOMIC_COUNT ? CODE_NAME : CODE_TYPE, call->span,
                               "an atomic `%s` has no method `%s`", cell->type->name, call->name);
    for (int i = 0; i < TYPE_COUNT; i++) types[i] = ir_types[i].name;
    if (method != ATOMIC_COUNT)
        diagnostic_note(error, (Span){0}, "`%s` needs a cell of %s", call->name,
                        list_set(lowerer->arena, ir_atomics[method].cells, types, TYPE_COUNT));
    diagnostic_help(error, "it has %s", list_set(lowerer->arena, available, names, ATOMIC_COUNT));
    return ATOMIC_COUNT;
}

Operand lower_atomic_method(Lowerer *lowerer, const Call *call) {
    IrExpr *cell = call->receiver.expr;
    if (cell->shape.rank) {
        Diagnostic *error =
            report(lowerer, CODE_TYPE, call->receiver.span, "`%s` needs one cell, but this is %s", call->name,
                   describe(lowerer, call->receiver));
        diagnostic_help(error, "index it first");
        return failure(lowerer);
    }
    AtomicMethod method = find_atomic_method(lowerer, call);
    if (method == ATOMIC_COUNT) return failure(lowerer);
    uint32_t values = ir_atomics[method].value_count;
    if (!expect_arguments(lowerer, call, values, values + 2 + (method == ATOMIC_CAS)))
        return failure(lowerer);
    IrExpr *atomic = build_intrinsic(builder_at(lowerer, call->span), INTRINSIC_ATOMIC, (Group){0},
                                     method == ATOMIC_STORE ? NULL : cell->type, OPERANDS(cell));
    atomic->method = method;
    for (uint32_t i = 0; i < values; i++) {
        VEC_PUSH(lowerer->arena, atomic->operands, argument_as(lowerer, call, i, cell->type));
        if (!VEC_LAST(atomic->operands)) return failure(lowerer);
    }
    return take_options(lowerer, call, atomic) ? operand_of(atomic, call->span) : failure(lowerer);
}

Operand lower_fence(Lowerer *lowerer, const Call *call) {
    IrExpr *fence = build_intrinsic(builder_at(lowerer, call->span), INTRINSIC_FENCE, (Group){0}, NULL, NULL);
    Options options = {call, 0};
    bool is_right = take_order(lowerer, &options, ORDERS_FENCE, false, "a fence", &fence->order) &&
                    take_scope(lowerer, &options, SPACE_GLOBAL, &fence->scope);
    return is_right ? operand_of(fence, call->span) : failure(lowerer);
}

IrExpr *coerce_counter(Lowerer *lowerer, Operand operand) {
    return match_place(lowerer, &(TypeSpec){.kind = OPERAND_PLACE, .type = TYPE(COUNTER)}, operand)
               ? operand.expr
               : NULL;
}

Operand lower_counter_method(Lowerer *lowerer, const Call *call) {
    IrExpr *counter = coerce_counter(lowerer, call->receiver);
    if (!counter) return failure(lowerer);
    Builder at = builder_at(lowerer, user_span(lowerer, call->span));
    if (strcmp(call->name, "total") == 0) {
        if (!expect_arguments(lowerer, call, 0, 0)) return failure(lowerer);
        return operand_of(build_check(at, CHECK_TOTAL, NULL, OPERANDS(build_load(at, counter))), call->span);
    }
    if (strcmp(call->name, "take") != 0) {
        diagnostic_help(report(lowerer, CODE_NAME, call->span, "a `Counter` has no method `%s`", call->name),
                        "it has `take` and `total`");
        return failure(lowerer);
    }
    IrExpr *count = expect_arguments(lowerer, call, 1, 1) ? argument_as(lowerer, call, 0, TYPE(INT)) : NULL;
    if (!count) return failure(lowerer);
    return operand_of(build_intrinsic(at, INTRINSIC_TAKE, (Group){0}, TYPE(INT), OPERANDS(counter, count)),
                      call->span);
}
