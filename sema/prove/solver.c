// The only code that knows Z3.
#include "sema/prove/solver.h"

#include <string.h>
#include <z3.h>

// Most queries take a thousandth of the last one's steps and hard ones a tenth, which leaves a wide margin
// for other versions of Z3.
static const struct {
    unsigned number, steps;
} engines[] = {[ENGINE_QUICK] = {2, 300000}, [ENGINE_OTHER] = {6, 100000}, [ENGINE_PATIENT] = {2, 3000000}};

// What a step of the second engine and the posing of a term cost, in steps of the first.
enum { COST_OF_SECOND_ENGINE = 30, COST_OF_A_TERM = 20 };
// Z3 keeps every expression until its context goes.
enum { TRANSLATIONS_IN_A_CONTEXT = 200000 };

struct Solver {
    Z3_context context;
    Z3_solver solvers[COUNT_OF(engines)], solver;
    Z3_sort integer;
    Z3_model model;
    uint32_t query, translations, steps;
    Arena scratch;
};

Solver *solver_new(Arena *arena) {
    return NEW_ARRAY(arena, Solver, 1);
}

static void on_error(Z3_context context, Z3_error_code code) {
    internal_error(__FILE__, __LINE__, Z3_get_error_msg(context, code));
}

static void start(Solver *solver) {
    Z3_config config = Z3_mk_config();
    Z3_context context = solver->context = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(context, on_error);
    solver->integer = Z3_mk_int_sort(context);
}

static Z3_solver start_engine(Z3_context context, Engine engine) {
    Z3_solver solver = Z3_mk_simple_solver(context);
    Z3_solver_inc_ref(context, solver);
    Z3_params params = Z3_mk_params(context);
    Z3_params_inc_ref(context, params);
    Z3_params_set_uint(context, params, Z3_mk_string_symbol(context, "rlimit"), engines[engine].steps);
    Z3_params_set_uint(context, params, Z3_mk_string_symbol(context, "arith.solver"), engines[engine].number);
    Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, "ctrl_c"), false);
    // Cuts from Hermite normal forms can take minutes, and their work is not counted in steps.
    Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, "arith.enable_hnf"), false);
    Z3_solver_set_params(context, solver, params);
    Z3_params_dec_ref(context, params);
    return solver;
}

static void drop_model(Solver *solver) {
    if (solver->model) Z3_model_dec_ref(solver->context, solver->model);
    solver->model = NULL;
}

void solver_close(Solver *solver) {
    if (!solver->context) return;
    drop_model(solver);
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        if (solver->solvers[i]) Z3_solver_dec_ref(solver->context, solver->solvers[i]);
    Z3_del_context(solver->context);
    arena_release(&solver->scratch);
    *solver = (Solver){.query = solver->query};
}

static Z3_ast number(Solver *solver, Wide value) {
    if (type_holds(TYPE(INT), value)) return Z3_mk_int64(solver->context, (int64_t)value, solver->integer);
    char digits[48] = {0}, *first = digits + sizeof digits - 1;
    for (Wide rest = wide_max(value, -value); rest; rest /= 10) *--first = (char)('0' + (int)(rest % 10));
    if (value < 0) *--first = '-';
    return Z3_mk_numeral(solver->context, first, solver->integer);
}

static Z3_ast translate(Solver *solver, const Term *term);

static Z3_ast as_integer(Solver *solver, const Term *term) {
    Z3_ast ast = translate(solver, term);
    return term->kind >= TERM_NONNEGATIVE
               ? Z3_mk_ite(solver->context, ast, number(solver, 1), number(solver, 0))
               : ast;
}

static Z3_ast as_condition(Solver *solver, const Term *term) {
    if (term_is_constant(term))
        return term->constant ? Z3_mk_true(solver->context) : Z3_mk_false(solver->context);
    REQUIRE(term->kind >= TERM_NONNEGATIVE);
    return translate(solver, term);
}

static Z3_ast translate_sum(Solver *solver, const Term *sum) {
    Z3_ast *parts = NEW_ARRAY(&solver->scratch, Z3_ast, sum->count + 1);
    for (uint32_t i = 0; i < sum->count; i++) {
        parts[i] = as_integer(solver, sum->operands[i]);
        if (sum->coefficients[i] != 1)
            parts[i] =
                Z3_mk_mul(solver->context, 2, (Z3_ast[]){number(solver, sum->coefficients[i]), parts[i]});
    }
    parts[sum->count] = number(solver, sum->constant);
    return sum->count ? Z3_mk_add(solver->context, sum->count + 1, parts) : parts[0];
}

// A function gives equal results for equal operands. Where lemmas say that and more, a constant is cheaper.
static Z3_ast translate_unknown(Solver *solver, const Term *term) {
    Z3_context context = solver->context;
    bool is_defined_by_lemmas =
        term->kind == TERM_PRODUCT ||
        ((term->kind == TERM_DIVIDE || term->kind == TERM_MODULO) && term_is_constant(term->operands[1]));
    uint32_t count = is_defined_by_lemmas ? 0 : term->count;
    Z3_ast *operands = NEW_ARRAY(&solver->scratch, Z3_ast, count);
    Z3_sort *sorts = NEW_ARRAY(&solver->scratch, Z3_sort, count);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = as_integer(solver, term->operands[i]);
        sorts[i] = solver->integer;
    }
    uint32_t name = !count ? term->id * 3 : term->unknown ? term->unknown->id * 3 + 1 : term->kind * 3 + 2;
    Z3_ast ast = Z3_mk_app(
        context,
        Z3_mk_func_decl(context, Z3_mk_int_symbol(context, (int)name), count, sorts, solver->integer), count,
        operands);
    if (term->range.low > -TERM_INFINITY)
        Z3_solver_assert(context, solver->solver, Z3_mk_ge(context, ast, number(solver, term->range.low)));
    if (term->range.high < TERM_INFINITY)
        Z3_solver_assert(context, solver->solver, Z3_mk_le(context, ast, number(solver, term->range.high)));
    return ast;
}

// Operands are translated one statement at a time, so that the order does not depend on the C compiler.
static Z3_ast translate_afresh(Solver *solver, const Term *term) {
    Z3_context context = solver->context;
    if (term->kind == TERM_SUM) return translate_sum(solver, term);
    if (term_is_unknown_to_solver(term)) return translate_unknown(solver, term);
    Z3_ast operands[3] = {0};
    for (uint32_t i = 0; i < term->count; i++) {
        bool is_condition = term->kind >= TERM_NOT || (term->kind == TERM_CHOICE && i == 0);
        operands[i] =
            is_condition ? as_condition(solver, term->operands[i]) : as_integer(solver, term->operands[i]);
    }
    switch (term->kind) {
    case TERM_MINIMUM:
        return Z3_mk_ite(context, Z3_mk_le(context, operands[0], operands[1]), operands[0], operands[1]);
    case TERM_CHOICE: return Z3_mk_ite(context, operands[0], operands[1], operands[2]);
    case TERM_NONNEGATIVE: return Z3_mk_ge(context, operands[0], number(solver, 0));
    case TERM_ZERO: return Z3_mk_eq(context, operands[0], number(solver, 0));
    case TERM_NOT: return Z3_mk_not(context, operands[0]);
    default: return Z3_mk_and(context, 2, operands);
    }
}

static Z3_ast translate(Solver *solver, const Term *term) {
    if (term->note->query != solver->query) {
        term->note->translation = translate_afresh(solver, term);
        term->note->query = solver->query;
        solver->translations++;
    }
    return term->note->translation;
}

// The steps taken since the last call.
static uint32_t count_steps(Solver *solver) {
    Z3_context context = solver->context;
    Z3_stats statistics = Z3_solver_get_statistics(context, solver->solver);
    Z3_stats_inc_ref(context, statistics);
    uint32_t before = solver->steps;
    for (unsigned i = Z3_stats_size(context, statistics); i-- > 0;)
        if (strcmp(Z3_stats_get_key(context, statistics, i), "rlimit count") == 0 &&
            Z3_stats_is_uint(context, statistics, i))
            solver->steps = Z3_stats_get_uint_value(context, statistics, i);
    Z3_stats_dec_ref(context, statistics);
    return solver->steps - before;
}

Verdict solver_add(Solver *solver, TermList formulas, uint32_t *steps) {
    Z3_context context = solver->context;
    uint32_t translations = solver->translations;
    drop_model(solver);
    VEC_EACH (formula, formulas) Z3_solver_assert(context, solver->solver, as_condition(solver, *formula));
    Z3_lbool answer = Z3_solver_check(context, solver->solver);
    *steps =
        count_steps(solver) * (solver->solver == solver->solvers[ENGINE_OTHER] ? COST_OF_SECOND_ENGINE : 1) +
        (solver->translations - translations) * COST_OF_A_TERM;
    return answer == Z3_L_TRUE    ? VERDICT_SATISFIABLE
           : answer == Z3_L_FALSE ? VERDICT_UNSATISFIABLE
                                  : VERDICT_UNKNOWN;
}

Verdict solver_check(Solver *solver, Engine engine, TermList formulas, uint32_t *steps) {
    if (solver->translations > TRANSLATIONS_IN_A_CONTEXT) solver_close(solver);
    if (!solver->context) start(solver);
    if (solver->solver) Z3_solver_pop(solver->context, solver->solver, 1);
    if (!solver->solvers[engine]) solver->solvers[engine] = start_engine(solver->context, engine);
    solver->solver = solver->solvers[engine];
    solver->query++;
    Z3_solver_push(solver->context, solver->solver);
    return solver_add(solver, formulas, steps);
}

bool solver_knows(const Solver *solver, const Term *term) {
    return term->note->query == solver->query;
}

// Null if the last check did not hold the term.
static Z3_ast evaluate(Solver *solver, const Term *term) {
    Z3_ast ast;
    if (!solver_knows(solver, term)) return NULL;
    if (!solver->model) {
        solver->model = Z3_solver_get_model(solver->context, solver->solver);
        Z3_model_inc_ref(solver->context, solver->model);
    }
    return Z3_model_eval(solver->context, solver->model, term->note->translation, true, &ast) ? ast : NULL;
}

bool solver_holds(Solver *solver, const Term *condition) {
    if (term_is_constant(condition)) return condition->constant;
    Z3_ast ast = evaluate(solver, condition);
    return ast && Z3_get_bool_value(solver->context, ast) == Z3_L_TRUE;
}

Wide solver_value(Solver *solver, const Term *term) {
    Z3_ast ast = evaluate(solver, term);
    Wide value = 0;
    if (!ast) return wide_max(term->range.low, wide_min(0, term->range.high));
    const char *digits = Z3_get_numeral_string(solver->context, ast);
    for (const char *digit = digits + (*digits == '-'); *digit && value < TERM_INFINITY; digit++)
        value = value * 10 + (*digit - '0');
    return *digits == '-' ? -value : value;
}
