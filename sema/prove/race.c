// `race`: no two threads reach one element, one of them to write it, without a barrier between. Each pair of
// accesses is split into the ways in which two threads can meet there, and the cheapest proof is tried first.
#include "sema/prove/prover.h"

// A pair with no witness is reported only if a few more pairs have none either.
enum { MOST_DOUBTFUL_MEETINGS = 4 };

typedef struct {
    Prover *prover;
    Map shapes;   // accesses that look alike
    Map settled;  // (shapes, way of meeting) -> whether they cannot meet, barriers or not
    Map searches; // by root
} Races;

// The search of one array for a race.
typedef struct {
    VEC(Access *) accesses, writes;
    Meeting doubtful;
    const Term *doubtful_formula;
    int doubts;
    bool is_over;
} Search;

static uint32_t shape_of(Races *races, const Access *access) {
    Terms *terms = races->prover->terms;
    VEC(uint32_t) key = {0};
    VEC_PUSH(terms->arena, key,
             term_and(terms, point_reached(terms, &access->at, true), access->in_bounds)->id);
    VEC_EACH (index, access->indices) VEC_PUSH(terms->arena, key, (*index)->id);
    void **shape = map_slot(terms->arena, &races->shapes, key.items, key.count * sizeof *key.items);
    if (!*shape) *shape = NEW(terms->arena, uint32_t, (uint32_t)races->shapes.count);
    return *(uint32_t *)*shape;
}

static void name_second_thread(Prover *prover, Meeting *meeting) {
    Terms *terms = prover->terms;
    meeting->renaming = (Substitution){0};
    rename_to_twins(terms, &meeting->renaming, axes_of(prover->model->thread));
    if (!meeting->in_one_block) rename_to_twins(terms, &meeting->renaming, axes_of(prover->model->block));
    rename_to_twins(terms, &meeting->renaming,
                    loop_counters(terms, meeting->b->at.loop, meeting->equal_depth));
}

static const Term *is_made(Prover *prover, const Access *access) {
    return term_and(prover->terms, is_at(prover, &access->at), access->in_bounds);
}

static const Term *collide(Prover *prover, const Meeting *meeting) {
    Terms *terms = prover->terms;
    const Substitution *renaming = &meeting->renaming;
    TermList ids = axes_of(meeting->in_one_block ? prover->model->thread : prover->model->block);
    const Term *formula =
        term_not(terms, term_all_equal(terms, ids, term_substitute_all(terms, renaming, ids)));
    formula = term_and(terms, formula,
                       term_all_equal(terms, meeting->a->indices,
                                      term_substitute_all(terms, renaming, meeting->b->indices)));
    formula = term_and(terms, formula, is_made(prover, meeting->a));
    return term_and(terms, formula, term_substitute(terms, renaming, is_made(prover, meeting->b)));
}

bool may_span(Prover *prover, const Meeting *meeting, Group group) {
    Terms *terms = prover->terms;
    Meeting across = {.a = meeting->a, .b = meeting->b};
    name_second_thread(prover, &across);
    if (meeting->a->array->root->space == SPACE_GLOBAL && !refutes_quickly(prover, collide(prover, &across)))
        return true;
    if (group.kind != GROUP_TILE) return false;
    across.in_one_block = true;
    name_second_thread(prover, &across);
    TermList tile = model_group(prover->model, group);
    const Term *shares_tile = term_all_equal(terms, tile, term_substitute_all(terms, &across.renaming, tile));
    return !refutes_quickly(prover, term_and(terms, collide(prover, &across), term_not(terms, shares_tile)));
}

bool may_meet_in_one_iteration(Prover *prover, const Meeting *meeting, const Loop *loop) {
    Meeting together = {meeting->a, meeting->b, meeting->in_one_block, .equal_depth = loop->depth};
    name_second_thread(prover, &together);
    return !refutes_quickly(prover, collide(prover, &together));
}

static bool differ_in_digits(Prover *prover, const Meeting *meeting, const Term *formula) {
    Terms *terms = prover->terms;
    TermList indices = meeting->a->indices;
    bool is_nonlinear = false;
    TermList parts = term_parts(terms, indices);
    VEC_EACH (part, parts)
        is_nonlinear |= (*part)->kind == TERM_PRODUCT ||
                        ((*part)->kind == TERM_MODULO && !term_is_constant((*part)->operands[1]));
    if (!is_nonlinear || term_is(formula, false)) return false;
    return refutes_linearly(prover,
                            term_and(terms, formula, digit_lemmas(terms, indices, &meeting->renaming)));
}

static bool cannot_collide(Races *races, Meeting *meeting) {
    Prover *prover = races->prover;
    uint32_t key[] = {meeting->a->shape, meeting->b->shape, meeting->in_one_block, meeting->equal_depth};
    void **settled = map_slot(prover->terms->arena, &races->settled, key, sizeof key);
    if (*settled) return *(bool *)*settled;
    name_second_thread(prover, meeting);
    const Term *formula = collide(prover, meeting);
    bool can_try_all = meeting->in_one_block && !prover->options.uses_solver_only && !term_is(formula, false);
    bool is_apart = (can_try_all && never_meet(prover, meeting)) ||
                    differ_in_digits(prover, meeting, formula) || refutes_quickly(prover, formula);
    *settled = NEW(prover->terms->arena, bool, is_apart);
    return *(bool *)*settled;
}

// Adds what is known from the checks that were passed, and from the claims.
static const Term *with_facts(Prover *prover, const Meeting *meeting, const Term *formula) {
    Terms *terms = prover->terms;
    Claims claims[2];
    for (int side = 0; side < 2; side++) {
        const Access *access = side ? meeting->b : meeting->a;
        const Term *goal = is_made(prover, access);
        const Term *facts = facts_about(prover, &access->at, access->indices, goal);
        claims[side] = claims_in(prover, &access->at, access->indices, term_and(terms, goal, facts));
        formula = term_and(terms, formula, side ? term_substitute(terms, &meeting->renaming, facts) : facts);
    }
    return term_and(terms, formula, claim_facts(prover, claims[0], claims[1], &meeting->renaming));
}

static const Term *race_formula(Prover *prover, const Meeting *meeting) {
    Terms *terms = prover->terms;
    const Term *formula = term_and(terms, collide(prover, meeting), iterations_differ(prover, meeting));
    return with_facts(prover, meeting, term_and(terms, formula, term_not(terms, separated(prover, meeting))));
}

static bool keep_to_claims(Prover *prover, Meeting meeting) {
    meeting.a = meeting.a->widened;
    meeting.b = meeting.b->widened;
    if (!meeting.a || !meeting.b || prover->options.uses_solver_only) return false;
    name_second_thread(prover, &meeting);
    return refutes(prover, with_facts(prover, &meeting, collide(prover, &meeting)));
}

static void report_doubt(Prover *prover, Search *search) {
    // Once an error has used the effort up, it is no news that nothing else can be proved.
    bool is_spent = prover->effort <= 0 && prover->has_reported_race;
    if (search->doubts && !search->is_over && !is_spent)
        report_race(prover, &search->doubtful, search->doubtful_formula, false);
    search->is_over = true;
}

static void check_meeting(Races *races, Search *search, Meeting meeting) {
    Prover *prover = races->prover;
    if (search->is_over || (!prover->options.uses_solver_only && plainly_separated(&meeting)) ||
        keep_to_claims(prover, meeting) || cannot_collide(races, &meeting))
        return;
    name_second_thread(prover, &meeting);
    const Term *formula = race_formula(prover, &meeting);
    if (differ_in_digits(prover, &meeting, formula) || refutes(prover, formula)) return;
    search->is_over = report_race(prover, &meeting, formula, true);
    if (!search->doubts++) {
        search->doubtful = meeting;
        search->doubtful_formula = formula;
    }
    if (search->doubts == MOST_DOUBTFUL_MEETINGS) report_doubt(prover, search);
}

// Only in a loop with a barrier does it matter whether the threads are in the same iteration.
static void check_iterations(Races *races, Search *search, Meeting meeting) {
    const Loop *loop = common_loop(meeting.a->at.loop, meeting.b->at.loop);
    while (loop->depth && !has_barrier(loop, meeting.in_one_block)) loop = loop->entry.loop;
    meeting.equal_depth = loop->depth;
    check_meeting(races, search, meeting);
    for (; loop->depth; loop = loop->entry.loop) {
        meeting.equal_depth = loop->depth - 1;
        meeting.differing = loop;
        check_meeting(races, search, meeting);
    }
}

static bool lie_apart(const Access *a, const Access *b) {
    for (uint32_t axis = 0; axis < a->indices.count; axis++) {
        Interval x = a->indices.items[axis]->range, y = b->indices.items[axis]->range;
        if (x.high < y.low || y.high < x.low) return true;
    }
    return false;
}

// `atomic-alias` has put a barrier between any atomic access and any plain one.
static void check_pair(Races *races, Search *search, const Access *a, const Access *b) {
    if (a->is_atomic != b->is_atomic || lie_apart(a, b)) return;
    bool has_several_blocks =
        model_has_several_blocks(races->prover->model) && a->array->root->space == SPACE_GLOBAL;
    if (!a->is_atomic) check_iterations(races, search, (Meeting){.a = a, .b = b, .in_one_block = true});
    if (has_several_blocks && (!a->is_atomic || a->scope == SCOPE_BLOCK || b->scope == SCOPE_BLOCK))
        check_iterations(races, search, (Meeting){.a = a, .b = b});
}

// Outside loops, nothing before a sure barrier can meet what comes after it.
static uint32_t horizon_of(const Prover *prover, const Access *access) {
    bool in_one_block =
        access->array->root->space == SPACE_SHARED || !model_has_several_blocks(prover->model);
    uint32_t horizon = prover->options.uses_solver_only ? 0 : access->neighbours[in_one_block].before;
    for (const Loop *loop = access->at.loop; loop->depth; loop = loop->entry.loop)
        if (loop->entry.position < horizon) horizon = loop->entry.position;
    return horizon;
}

static void check_access(Races *races, Search *search, Access *access) {
    Arena *arena = races->prover->terms->arena;
    access->shape = shape_of(races, access);
    if (!access->is_atomic) access->widened = widen_to_claim(races->prover, access);
    VEC_PUSH(arena, search->accesses, access);
    if (access->writes) VEC_PUSH(arena, search->writes, access);
    __typeof__(search->accesses) *rivals = access->writes ? &search->accesses : &search->writes;
    uint32_t horizon = horizon_of(races->prover, access);
    for (uint32_t i = rivals->count; i-- > 0 && rivals->items[i]->at.position > horizon && !search->is_over;)
        check_pair(races, search, rivals->items[i], access);
}

void check_races(Prover *prover) {
    Arena *arena = prover->terms->arena;
    Races races = {.prover = prover};
    VEC(Search *) searches = {0};
    VEC_EACH (each, prover->trace->accesses) {
        Access *access = *each;
        for (int in_one_block = 0; in_one_block < 2; in_one_block++)
            access->neighbours[in_one_block] = neighbours_of(&access->at, in_one_block);
        void **search = map_slot(arena, &races.searches, &access->array->root->id, sizeof(uint32_t));
        if (!*search) VEC_PUSH(arena, searches, *search = NEW_ARRAY(arena, Search, 1));
        if (!access->is_unsafe) check_access(&races, *search, access);
    }
    VEC_EACH (search, searches) report_doubt(prover, *search);
}
