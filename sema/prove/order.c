// When a barrier separates two accesses. All members of a group pass the same barriers in the same
// iterations, since `divergent-sync` has been checked; so it is enough that either thread passes one between
// the two. Every condition here is sufficient, and leaving a barrier out only makes a proof fail.
#include "sema/prove/prover.h"

enum { MOST_BARRIERS_TRIED = 12 };

static GroupKind least_group(bool in_one_block) {
    return in_one_block ? GROUP_TILE : GROUP_GRID;
}

bool has_barrier(const Loop *loop, bool in_one_block) {
    return loop->largest_barrier >= least_group(in_one_block);
}

uint32_t first_barrier_after(const Loop *loop, uint32_t position) {
    uint32_t low = 0, high = loop->barriers.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (loop->barriers.items[middle].at.position <= position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The nearest barrier of such a group, after the point or before it, that whoever is at the point passes too.
static const Barrier *sure_barrier(const Point *point, GroupKind kind, bool is_after) {
    for (uint32_t position = point->position; point->loop; point = &point->loop->entry) {
        const Loop *loop = point->loop;
        int64_t i = (int64_t)first_barrier_after(loop, position) - !is_after;
        for (int tried = 0; i >= 0 && i < loop->barriers.count && tried < MOST_BARRIERS_TRIED;
             i += is_after ? 1 : -1) {
            const Barrier *barrier = &loop->barriers.items[i];
            if (barrier->group.kind < kind || (is_after && barrier->first < position)) continue;
            if (term_extends(point->guard, barrier->at.guard)) return barrier;
            tried++;
        }
    }
    return NULL;
}

Neighbours neighbours_of(const Point *point, bool in_one_block) {
    GroupKind kind = in_one_block ? GROUP_BLOCK : GROUP_GRID;
    const Barrier *before = sure_barrier(point, kind, false), *after = sure_barrier(point, kind, true);
    return (Neighbours){before ? before->first : 0, after ? after->at.position : UINT32_MAX};
}

bool has_barrier_between(const Access *first, const Access *second, const Loop *loop, bool in_one_block) {
    return first->neighbours[in_one_block].after < (loop ? loop->last : second->at.position) ||
           second->neighbours[in_one_block].before > (loop ? loop->entry.position : first->at.position);
}

bool plainly_separated(const Meeting *meeting) {
    const Loop *loop = meeting->differing;
    return has_barrier_between(meeting->a, meeting->b, loop, meeting->in_one_block) &&
           (!loop || has_barrier_between(meeting->b, meeting->a, loop, meeting->in_one_block));
}

// One of the two threads, at its access.
typedef struct {
    Prover *prover;
    const Meeting *meeting;
    const Point *at;
    bool is_second;
} Side;

static const Term *own(Side side, const Term *term) {
    return side.is_second ? term_substitute(side.prover->terms, &side.meeting->renaming, term) : term;
}

static const Term *passes(Side side, const Barrier *barrier, const Term *condition) {
    Terms *terms = side.prover->terms;
    TermList group = model_group(side.prover->model, barrier->group);
    const Term *holds_both =
        term_all_equal(terms, group, term_substitute_all(terms, &side.meeting->renaming, group));
    return term_and(terms, holds_both, own(side, condition));
}

static const Term *shifted(Terms *terms, const Loop *loop, const Term *condition, int by) {
    const Term *counter = loop->counters.items[0], *other = term_offset(terms, counter, by);
    const Term *exists = term_within(terms, other, counter->range);
    return term_and(terms, exists, term_replace(terms, condition, counter, other));
}

static bool could_hold_both(Side side, const Barrier *barrier) {
    return barrier->group.kind >= least_group(side.meeting->in_one_block);
}

// A barrier of the loop in the iteration after this thread's (1), or the one before (-1). If `is_completed`,
// that iteration is known to run to its end.
static const Term *in_adjacent_iteration(Side side, const Loop *loop, int by, bool is_completed) {
    Terms *terms = side.prover->terms;
    const Term *any = term_constant(terms, false);
    for (uint32_t i = 0, tried = 0;
         !loop->member.kind && i < loop->barriers.count && tried < MOST_BARRIERS_TRIED; i++) {
        const Barrier *barrier = &loop->barriers.items[i];
        if (!could_hold_both(side, barrier)) continue;
        tried++;
        const Term *condition = is_completed ? term_implies(terms, loop->continues, barrier->at.guard)
                                             : term_and(terms, loop->in_range, barrier->at.guard);
        condition = shifted(terms, loop, condition, by);
        any = term_or(
            terms, any,
            passes(side, barrier, is_completed ? condition : term_and(terms, loop->continues, condition)));
    }
    return any;
}

// A barrier between this thread's access and a position after it (1) or before it (-1), which lies in the
// same iteration of `top`. If `top_goes_on`, that iteration is known not to be the last.
static const Term *on_the_way(Side side, int direction, uint32_t limit, const Loop *top, bool top_goes_on) {
    Terms *terms = side.prover->terms;
    const Term *any = term_constant(terms, false);
    uint32_t low = direction > 0 ? side.at->position : limit,
             high = direction > 0 ? limit : side.at->position;
    for (const Loop *loop = side.at->loop;; loop = loop->entry.loop) {
        int64_t i = (int64_t)first_barrier_after(loop, side.at->position) - (direction < 0);
        for (int tried = 0; i >= 0 && i < loop->barriers.count && tried < MOST_BARRIERS_TRIED;
             i += direction) {
            const Barrier *barrier = &loop->barriers.items[i];
            if (barrier->at.position > high || barrier->at.position < low) break;
            if (barrier->first < low || !could_hold_both(side, barrier)) continue;
            tried++;
            const Term *guard = barrier->at.guard;
            any = term_or(
                terms, any,
                passes(side, barrier,
                       loop == top && top_goes_on ? term_implies(terms, loop->continues, guard) : guard));
        }
        if (loop == top) return any;
        any = term_or(terms, any, in_adjacent_iteration(side, loop, direction, direction < 0));
    }
}

static const Term *between_iterations(Side early, Side late) {
    Terms *terms = early.prover->terms;
    const Loop *loop = early.meeting->differing;
    const Term *any = on_the_way(early, 1, loop->last, loop, true);
    any = term_or(terms, any, on_the_way(late, -1, loop->entry.position, loop, false));
    const Term *next = term_offset(terms, own(early, loop->counters.items[0]), 1);
    const Term *skips_one = term_less(terms, next, own(late, loop->counters.items[0]));
    return term_or(terms, any, term_and(terms, skips_one, in_adjacent_iteration(early, loop, 1, true)));
}

const Term *iterations_differ(Prover *prover, const Meeting *meeting) {
    Terms *terms = prover->terms;
    if (!meeting->differing) return term_constant(terms, true);
    TermList counters = meeting->differing->counters;
    return term_not(
        terms, term_all_equal(terms, counters, term_substitute_all(terms, &meeting->renaming, counters)));
}

const Term *separated(Prover *prover, const Meeting *meeting) {
    Terms *terms = prover->terms;
    Side a = {prover, meeting, &meeting->a->at, false}, b = {prover, meeting, &meeting->b->at, true};
    const Loop *loop = meeting->differing;
    if (!loop) {
        const Loop *common = common_loop(a.at->loop, b.at->loop);
        const Term *after_a = on_the_way(a, 1, b.at->position, common, false);
        return term_or(terms, after_a, on_the_way(b, -1, a.at->position, common, false));
    }
    const Term *if_a_is_early = between_iterations(a, b), *if_b_is_early = between_iterations(b, a);
    // A member of a split loop may take its indices in any order.
    if (loop->member.kind) return term_and(terms, if_a_is_early, if_b_is_early);
    return term_choose(terms, term_less(terms, loop->counters.items[0], own(b, loop->counters.items[0])),
                       if_a_is_early, if_b_is_early);
}
