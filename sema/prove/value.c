// The terms of expressions, and the obligations that their checks bring.
#include "sema/prove/run.h"

// Past these, a value is no index that anyone wrote on purpose, and following it would slow every query.
enum { DEEPEST_VALUE = 120, LONGEST_SUM = 48 };

const Term *known(Run *run, const Term *term) {
    return run->replayed ? term_substitute(run->terms, run->replayed, term) : term;
}

Unknown *shared_unknown(Run *run, const void *key, size_t size, Role role, Interval range, const char *name,
                        Span span) {
    void **slot = map_slot(run->terms->arena, &run->model->names, key, size);
    if (!*slot) *slot = unknown_new(run->terms, role, range, name, span);
    return *slot;
}

const Term *apply_here(Run *run, Unknown *unknown, Spread spread, TermList further) {
    TermList arguments = loop_counters(run->terms, run->here.loop, 0),
             position = model_position(run->model, spread);
    VEC_EACH (part, position) VEC_PUSH(run->terms->arena, arguments, *part);
    VEC_EACH (argument, further) VEC_PUSH(run->terms->arena, arguments, *argument);
    return term_apply(run->terms, unknown, arguments);
}

const Term *opaque(Run *run, Interval range, Spread spread, const char *name, Span span) {
    return apply_here(run, unknown_new(run->terms, ROLE_OPAQUE, range, name, span), spread, (TermList){0});
}

const Term *as_type(Run *run, const Term *value, const Type *type) {
    return type == TYPE(BOOL) ? term_less(run->terms, term_constant(run->terms, 0), value) : value;
}

// Records that a check must hold here, and goes on as if it has.
static void oblige(Run *run, const IrExpr *check, const Term *holds, const Term *index, const Term *extent) {
    if (check->is_checked && !run->is_quiet)
        VEC_PUSH(run->terms->arena, run->trace->obligations,
                 (Obligation){next_point(run, check->span), (IrExpr *)check, holds, index, extent});
    FactKind kind = check->kind == IR_CHECK && check->check != CHECK_INDEX ? FACT_STATED : FACT_CHECKED;
    if (check->kind == IR_PURE && ir_ops[check->op].faults == FAMILY_INT) kind = FACT_FITS;
    if (check->is_checked) learn(run, holds, kind);
    if (term_is(holds, false)) run->state.guard = holds;
}

static const Term *value_of_check(Run *run, const IrExpr *check, const Term *const *operands) {
    Terms *terms = run->terms;
    const Term *a = operands[0], *b = operands[1], *zero = term_constant(terms, 0);
    switch (check->check) {
    case CHECK_INDEX:
        oblige(run, check, term_and(terms, term_at_most(terms, zero, a), term_less(terms, a, b)), a, b);
        break;
    case CHECK_RANGE:
        oblige(run, check,
               term_and(terms, term_and(terms, term_at_most(terms, zero, a), term_at_most(terms, a, b)),
                        term_at_most(terms, b, operands[2])),
               b, operands[2]);
        break;
    case CHECK_STEP: oblige(run, check, term_less(terms, zero, a), NULL, NULL); break;
    case CHECK_EXTENT: oblige(run, check, term_equal(terms, a, b), NULL, NULL); break;
    case CHECK_ASSERT: oblige(run, check, a, NULL, NULL); break;
    case CHECK_TOTAL: UNREACHABLE();
    }
    return a;
}

static const Term *value_of_select(Run *run, const IrExpr *select) {
    Terms *terms = run->terms;
    const Term *condition = value_of(run, ir_operand(select, 0)), *guard = run->state.guard, *arms[2];
    if (term_is_constant(condition)) return value_of(run, ir_operand(select, condition->constant ? 1 : 2));
    for (uint32_t arm = 0; arm < 2; arm++) {
        run->state.guard = term_and(terms, guard, arm ? term_not(terms, condition) : condition);
        arms[arm] = value_of(run, ir_operand(select, arm + 1));
    }
    run->state.guard = guard;
    return term_choose(terms, condition, arms[0], arms[1]);
}

static const Term *value_of_id(Run *run, const IrExpr *expr) {
    const Model *model = run->model;
    if (expr->id != ID_RESIDENT_BLOCKS)
        return known(run, (expr->id == ID_THREAD  ? model->thread
                           : expr->id == ID_BLOCK ? model->block
                                                  : model->grid)[expr->axis]);
    static const char name[] = "resident_blocks";
    return known(run, term_apply(run->terms,
                                 shared_unknown(run, name, sizeof name, ROLE_LAUNCH, (Interval){1, INT32_MAX},
                                                name, expr->span),
                                 (TermList){0}));
}

// The least `int` modulo -1 is no fault, but in C it overflows, so only the checked form gives its 0.
static void oblige_remainder(Run *run, const IrExpr *expr, const Term *const *operands) {
    if (expr->op != OP_REM || expr->type != TYPE(INT) || !expr->is_checked || run->is_quiet) return;
    Terms *terms = run->terms;
    const Term *overflows = term_and(terms, term_equal(terms, operands[0], term_constant(terms, INT64_MIN)),
                                     term_equal(terms, operands[1], term_constant(terms, -1)));
    VEC_PUSH(
        terms->arena, run->trace->obligations,
        (Obligation){next_point(run, expr->span), (IrExpr *)expr, term_not(terms, overflows), NULL, NULL});
}

static const Term *value_of_operation(Run *run, const IrExpr *expr) {
    const Term *operands[OP_MAX_ARITY] = {value_of(run, ir_operand(expr, 0))}, *is_defined;
    for (uint32_t i = 1; i < OP_MAX_ARITY; i++)
        operands[i] = i < expr->operands.count ? value_of(run, ir_operand(expr, i)) : operands[0];
    if (expr->kind == IR_CHECK) return value_of_check(run, expr, operands);
    const Term *result = apply_operation(run, expr, operands, &is_defined);
    if (expr->is_checked) oblige(run, expr, is_defined, NULL, NULL);
    oblige_remainder(run, expr, operands);
    return result;
}

static const Term *follow(Run *run, const IrExpr *expr) {
    switch (expr->kind) {
    case IR_CONST: return term_of_constant(run->terms, expr->type, expr->constant);
    case IR_NAME: return run->values[expr->var->id];
    case IR_ID: return value_of_id(run, expr);
    case IR_PURE: return value_of_operation(run, expr);
    case IR_CHECK:
        return expr->check == CHECK_TOTAL ? read_total(run, ir_operand(expr, 0))
                                          : value_of_operation(run, expr);
    case IR_SELECT: return value_of_select(run, expr);
    case IR_LOAD: return load(run, expr);
    case IR_CALL: return run_call(run, expr);
    case IR_INTRINSIC: return run_intrinsic(run, expr);
    case IR_PLACE:
    case IR_ELEMENT:
    case IR_SLICE:
    case IR_FIELD:
    case IR_TUPLE:
    case IR_SEQUENCE: break;
    }
    UNREACHABLE();
}

const Term *value_of(Run *run, const IrExpr *expr) {
    const Term *value = follow(run, expr);
    if (!expr->type || (value->depth <= DEEPEST_VALUE && value->count <= LONGEST_SUM)) return value;
    Interval type = interval_of_type(expr->type);
    Interval range = {wide_max(type.low, wide_min(value->range.low, type.high)),
                      wide_min(type.high, wide_max(value->range.high, type.low))};
    Spread spread =
        (value->roles & ROLE_THREAD ? SPREAD_RANK : 0) | (value->roles & ROLE_BLOCK ? SPREAD_BLOCKS : 0);
    return as_type(run,
                   opaque(run, range, spread, "a value that takes too many steps to compute", expr->span),
                   expr->type);
}
