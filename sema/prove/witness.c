// Witnesses. A model of the lemmas may be false, so its variables are made small and put in one at a time,
// which makes the products exact, and then the threads are run with those values.
#include "sema/prove/prover.h"

enum { MOST_TRIES = 4, MOST_INPUTS = 12, MOST_REPLAY_STEPS = 2000000 };

static bool is_solvable(Prover *prover, const Term *formula) {
    return solve(prover, formula) == VERDICT_SATISFIABLE;
}

static bool is_solvable_within(Prover *prover, const Term *formula, const Term *unknown, Wide sign, Wide most,
                               Wide *value) {
    const Term *is_within =
        term_within(prover->terms, term_scale(prover->terms, unknown, sign), (Interval){0, most});
    if (!is_solvable(prover, term_and(prover->terms, formula, is_within))) return false;
    *value = solver_value(prover->solver, unknown);
    return true;
}

// The value nearest to zero, and rather not a negative one. Gallops up, and then bisects a little.
static bool find_smallest(Prover *prover, const Term *formula, const Term *unknown, Wide *value) {
    enum { MOST_BISECTIONS = 12 };
    if (is_solvable_within(prover, formula, unknown, 1, 0, value)) return true;
    Wide sign = is_solvable_within(prover, formula, unknown, 1, TERM_INFINITY - 1, value) ? 1 : -1,
         too_small = 0;
    if (sign < 0 && !is_solvable_within(prover, formula, unknown, sign, TERM_INFINITY - 1, value))
        return false;
    for (Wide most = 1;
         most < sign * *value && !is_solvable_within(prover, formula, unknown, sign, most, value); most *= 4)
        too_small = most;
    for (int i = 0; i < MOST_BISECTIONS && too_small + 1 < sign * *value; i++) {
        Wide middle = too_small + (sign * *value - too_small) / 2;
        if (!is_solvable_within(prover, formula, unknown, sign, middle, value)) too_small = middle;
    }
    return true;
}

static bool fix(Prover *prover, const Term **formula, const Term *unknown, Substitution *values) {
    Terms *terms = prover->terms;
    Wide value;
    for (int try = 0; try < MOST_TRIES && find_smallest(prover, *formula, unknown, &value); try++) {
        const Term *constant = term_constant(terms, value),
                   *fixed = term_replace(terms, *formula, unknown, constant);
        if (is_solvable(prover, fixed)) {
            *formula = fixed;
            substitution_add(terms, values, unknown, constant);
            return true;
        }
        *formula = term_and(terms, *formula, term_not(terms, term_equal(terms, unknown, constant)));
    }
    return false;
}

// The oldest unknown of that role that can be given a value, so that parameters go in their order.
static const Term *next_to_fix(Terms *terms, const Term *formula, Role role) {
    const Term *next = NULL;
    TermList parts = term_parts(terms, TERM_LIST(formula));
    VEC_EACH (part, parts) {
        const Unknown *unknown = (*part)->unknown;
        bool is_ready =
            unknown && unknown->role == role && !(unknown->type && type_is(unknown->type, FAMILY_FLOAT));
        for (uint32_t i = 0; is_ready && i < (*part)->count; i++)
            is_ready = term_is_constant((*part)->operands[i]);
        if (is_ready && (!next || (*part)->id < next->id)) next = *part;
    }
    return next;
}

// The parameters that make the formula nonlinear.
static TermList nonlinear_parameters(const Prover *prover, const Term *formula) {
    Terms *terms = prover->terms;
    TermList parts = term_parts(terms, TERM_LIST(formula)), nonlinear = {0}, found = {0};
    VEC_EACH (each, parts) {
        const Term *part = *each;
        if (part->kind == TERM_PRODUCT || part->kind == TERM_POWER_OF_TWO)
            VEC_PUSH(terms->arena, nonlinear, part);
        if (part->kind == TERM_DIVIDE || part->kind == TERM_MODULO)
            VEC_PUSH(terms->arena, nonlinear, part->operands[1]);
    }
    VEC_EACH (parameter, prover->model->parameters)
        if (*parameter && type_is((*parameter)->unknown->type, FAMILY_INTEGER) &&
            mentions_any(terms, nonlinear, TERM_LIST(*parameter)))
            VEC_PUSH(terms->arena, found, *parameter);
    return found;
}

// Most mistakes in products show with tiny factors, and with those the questions are exact and quick. Tries
// the smallest first.
static void fix_tiny_factors(Prover *prover, const Term **formula, Substitution *values) {
    enum { MOST_FACTORS = 5, BITS_OF_A_FACTOR = 2, LARGEST = (1 << BITS_OF_A_FACTOR) - 1, MOST_QUERIES = 64 };
    Terms *terms = prover->terms;
    TermList factors = nonlinear_parameters(prover, *formula);
    uint32_t count = factors.count <= MOST_FACTORS ? factors.count : 0, queries = 0;
    for (uint32_t total = 0; count && total <= count * LARGEST; total++)
        for (uint32_t code = 0; !(code >> count * BITS_OF_A_FACTOR) && queries < MOST_QUERIES; code++) {
            Substitution tiny = {0};
            uint32_t sum = 0;
            for (uint32_t i = 0; i < count; i++) sum += code >> i * BITS_OF_A_FACTOR & LARGEST;
            for (uint32_t i = 0; sum == total && i < count; i++) {
                Interval range = factors.items[i]->range;
                Wide value = wide_max(range.low, 0) + (code >> i * BITS_OF_A_FACTOR & LARGEST);
                if (value <= range.high)
                    substitution_add(terms, &tiny, factors.items[i], term_constant(terms, value));
            }
            const Term *fixed = tiny.from.count == count ? term_substitute(terms, &tiny, *formula) : NULL;
            if (!fixed || term_is(fixed, false)) continue;
            queries++;
            if (!is_solvable(prover, fixed)) continue;
            *formula = fixed;
            *values = tiny;
            return;
        }
}

static bool fix_all(Prover *prover, const Term *formula, Substitution *values) {
    fix_tiny_factors(prover, &formula, values);
    if (!values->from.count && !is_solvable(prover, formula)) return false;
    static const Role order[] = {ROLE_LAUNCH, ROLE_BLOCK, ROLE_THREAD, ROLE_ITERATION, ROLE_INPUT};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const Term *unknown;
        for (int count = 0; (order[i] != ROLE_INPUT || count < MOST_INPUTS) &&
                            (unknown = next_to_fix(prover->terms, formula, order[i]));
             count++)
            if (!fix(prover, &formula, unknown, values)) return false;
    }
    return true;
}

static void default_to(Terms *terms, Substitution *values, TermList variables, Wide value) {
    VEC_EACH (each, variables) {
        const Term *variable = *each;
        if (!variable || !term_is_variable(variable) || list_has(values->from, variable)) continue;
        if (variable->unknown->type && type_is(variable->unknown->type, FAMILY_FLOAT)) continue;
        substitution_add(
            terms, values, variable,
            term_constant(terms, wide_max(variable->range.low, wide_min(value, variable->range.high))));
    }
}

// What a replay of one thread is told: the launch, the inputs, and its ids, found under `renaming`.
static Substitution values_for_thread(Prover *prover, const Substitution *values,
                                      const Substitution *renaming) {
    Terms *terms = prover->terms;
    Substitution own = {0};
    for (uint32_t i = 0; i < values->from.count; i++)
        if (values->from.items[i]->unknown->role & (ROLE_LAUNCH | ROLE_INPUT))
            substitution_add(terms, &own, values->from.items[i], values->to.items[i]);
    TermList ids = model_position(prover->model, SPREAD_ALL);
    VEC_EACH (id, ids)
        substitution_add(
            terms, &own, *id,
            term_substitute(terms, values, renaming ? term_substitute(terms, renaming, *id) : *id));
    return own;
}

// Runs the witness's first thread, or the one whose ids `renaming` gives. Returns null if that cannot be
// done.
static const Trace *replay(Prover *prover, const Substitution *values, const Substitution *renaming) {
    if (prover->replay_steps > MOST_REPLAY_STEPS) return NULL;
    Substitution own = values_for_thread(prover, values, renaming);
    const Trace *trace = trace_replay(prover->model, &own);
    prover->replay_steps += trace->steps;
    return term_is(trace->launch, false) ? NULL : trace;
}

bool replay_block(Prover *prover, const Witness *witness, bool (*goes_on)(void *context, const Trace *trace),
                  void *context) {
    Terms *terms = prover->terms;
    const Term *own = term_substitute(terms, &witness->values, model_rank(prover->model));
    for (int rank = 0; rank < kernel_block_size(prover->model->check->kernel); rank++) {
        if (term_is(own, rank)) continue;
        Substitution ids =
            model_member(prover->model, (Group){.kind = GROUP_BLOCK}, term_constant(terms, rank));
        const Trace *trace = replay(prover, &witness->values, &ids);
        if (!trace) return false;
        if (!goes_on(context, trace)) break;
    }
    return true;
}

// Parameters that the formula leaves free may still have to be large enough for the threads to get there.
static bool try_values(Prover *prover, const Substitution *found, const Substitution *renaming,
                       WitnessTest *test, void *context, Witness *witness) {
    static const Wide defaults[] = {1, 64, 4096};
    Terms *terms = prover->terms;
    TermList ids = model_position(prover->model, SPREAD_ALL);
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        *witness = (Witness){0};
        for (uint32_t j = 0; j < found->from.count; j++)
            substitution_add(terms, &witness->values, found->from.items[j], found->to.items[j]);
        default_to(terms, &witness->values, prover->model->parameters, defaults[i]);
        bool has_free_parameters = witness->values.from.count > found->from.count;
        default_to(terms, &witness->values, axes_of(prover->model->grid), 1);
        default_to(terms, &witness->values, ids, 0);
        if (renaming) default_to(terms, &witness->values, term_substitute_all(terms, renaming, ids), 0);
        witness->traces[0] = replay(prover, &witness->values, NULL);
        witness->traces[1] = renaming ? replay(prover, &witness->values, renaming) : witness->traces[0];
        if (witness->traces[0] && witness->traces[1] && test(prover, witness, context)) return true;
        if (!has_free_parameters) break;
    }
    return false;
}

bool find_witness(Prover *prover, const Term *formula, const Substitution *renaming, WitnessTest *test,
                  void *context, Witness *witness) {
    enum { EFFORT_FOR_A_WITNESS = 3000000 };
    Terms *terms = prover->terms;
    int64_t effort = prover->effort;
    bool is_found = false;
    prover->effort = (int64_t)wide_min(EFFORT_FOR_A_WITNESS, prover->witness_effort);
    prover->witness_effort -= prover->effort;
    prover->is_hasty = true;
    for (int try = 0; try < MOST_TRIES && !is_found && !term_is(formula, false); try++) {
        Substitution found = {0};
        is_found =
            fix_all(prover, formula, &found) && try_values(prover, &found, renaming, test, context, witness);
        // The next try must differ in the launch, or failing that in anything.
        Substitution tried = {0};
        for (uint32_t i = 0; i < found.from.count; i++)
            if (found.from.items[i]->roles == found.from.items[0]->roles)
                substitution_add(terms, &tried, found.from.items[i], found.to.items[i]);
        formula = term_and(terms, formula, term_not(terms, term_all_equal(terms, tried.from, tried.to)));
    }
    prover->witness_effort += prover->effort;
    prover->effort = effort;
    prover->is_hasty = false;
    return is_found;
}

const Term *is_as_scheduled(Terms *terms, const Point *point) {
    const Term *all = term_constant(terms, true);
    for (const Loop *loop = point->loop; loop->depth; loop = loop->entry.loop)
        all = term_and(terms, all, loop->is_scheduled);
    return all;
}

bool is_sure(const Point *point) {
    return !point->loop->depth && term_is(point->guard, true);
}

// The check at which a replay surely stops, or null.
static const Obligation *fault_of(const Trace *trace) {
    const Obligation *last = trace->obligations.count ? &VEC_LAST(trace->obligations) : NULL;
    return last && term_is(last->holds, false) && is_sure(&last->at) ? last : NULL;
}

typedef struct {
    uint32_t barriers;
    bool is_held_up;
} Progress;

static bool gets_as_far(void *context, const Trace *trace) {
    Progress *progress = context;
    progress->is_held_up = fault_of(trace) && trace->kernel->barriers.count < progress->barriers;
    return !progress->is_held_up;
}

bool is_held_up(Prover *prover, const Witness *witness, const Trace *trace, const Point *point) {
    Progress progress = {first_barrier_after(trace->kernel, point->position), false};
    if (progress.barriers && prover->may_overrun) replay_block(prover, witness, gets_as_far, &progress);
    return progress.is_held_up;
}

bool is_forestalled(Prover *prover, const Witness *witness, const Trace *trace, const Access *access) {
    return (fault_of(trace) && fault_of(trace)->at.stmt == access->at.stmt) ||
           is_held_up(prover, witness, trace, &access->at);
}

bool is_same_site(const Point *a, const Point *b) {
    return a->stmt == b->stmt && a->span.start == b->span.start && a->span.end == b->span.end;
}
