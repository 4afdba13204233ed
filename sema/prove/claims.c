// What takes from counters and prefix sums guarantee: that claims do not overlap, and lie below the total.
#include "sema/prove/prover.h"

enum { MOST_CLAIMS = 8, MOST_CLAIMS_SEARCHED = 200 };

// A claim as one of two threads makes it.
typedef struct {
    const Claim *claim;
    const Term *is_made, *start, *end, *rank; // in the group of a prefix sum
    TermList source, counters;
} Instance;

Claims claims_in(Prover *prover, const Point *point, TermList indices, const Term *formula) {
    Terms *terms = prover->terms;
    Claims found = {0};
    int searched = 0;
    for (uint32_t i = prover->trace->claims.count;
         i-- > 0 && found.count < MOST_CLAIMS && searched < MOST_CLAIMS_SEARCHED;) {
        const Claim *claim = &prover->trace->claims.items[i];
        if (claim->at.position > point->position || !loop_encloses(claim->at.loop, point->loop)) continue;
        searched++;
        TermList results = TERM_LIST(claim->start, claim->total ? claim->total : claim->start);
        if (mentions_any(terms, indices, results) || mentions_any(terms, TERM_LIST(formula), results))
            VEC_PUSH(terms->arena, found, claim);
    }
    return found;
}

const Access *widen_to_claim(Prover *prover, const Access *access) {
    Terms *terms = prover->terms;
    uint32_t rank = access->array->root->shape.rank;
    const Term *offset = rank ? access->indices.items[rank - 1] : NULL;
    Claims claims =
        offset ? claims_in(prover, &access->at, TERM_LIST(offset), term_constant(terms, true)) : (Claims){0};
    const Claim *own = NULL, *latest = NULL;
    VEC_EACH (claim, claims) {
        const Term *rest = term_subtract(terms, offset, (*claim)->start);
        if ((*claim)->at.loop != access->at.loop || (*claim)->is_alias ||
            term_mentions(terms, rest, (*claim)->start))
            continue;
        offset = rest;
        if (!latest) latest = *claim;
        if (!own || (*claim)->kind == CLAIM_PREFIX) own = *claim;
    }
    if (!own || term_is_constant(offset)) return NULL;
    const Term *is_inside = term_and(terms, term_at_most(terms, term_constant(terms, 0), offset),
                                     term_less(terms, offset, own->count));
    const Term *goal = term_and(terms, is_at(prover, &access->at),
                                term_not(terms, term_and(terms, is_inside, latest->at.guard)));
    if (!refutes(prover, term_and(terms, goal, facts_about(prover, &access->at, (TermList){0}, goal))))
        return NULL;
    if (!prover->any_offset)
        prover->any_offset = unknown_new(terms, ROLE_OPAQUE, (Interval){0, INT64_MAX}, NULL, (Span){0});
    const Term *any = term_apply(terms, prover->any_offset, model_position(prover->model, SPREAD_ALL));
    Access *wide =
        NEW(terms->arena, Access, .at = latest->at, .array = access->array,
            .indices = term_substitute_all(terms, &(Substitution){.from.count = 0}, access->indices),
            .in_bounds = term_less(terms, any, own->count));
    wide->indices.items[rank - 1] =
        term_add(terms, term_subtract(terms, access->indices.items[rank - 1], offset), any);
    return wide;
}

// Shares of a sum are disjoint only if no thread's is negative.
static bool is_orderly(Prover *prover, const Claim *claim) {
    if (claim->kind != CLAIM_PREFIX) return true;
    Terms *terms = prover->terms;
    const Term *goal = term_less(terms, claim->count, term_constant(terms, 0));
    goal = term_and(terms, is_at(prover, &claim->at), goal);
    return refutes(prover, term_and(terms, goal, facts_about(prover, &claim->at, (TermList){0}, goal)));
}

static Instance instance_of(Prover *prover, const Claim *claim, const Substitution *renaming) {
    Terms *terms = prover->terms;
    const Term *is_made = point_reached(terms, &claim->at, true);
    if (claim->kind == CLAIM_TAKE)
        is_made = term_and(terms, is_made, term_within(terms, claim->count, (Interval){0, (Wide)1 << 31}));
    TermList own =
        term_substitute_all(terms, renaming,
                            TERM_LIST(is_made, claim->start, term_add(terms, claim->start, claim->count),
                                      model_group_rank(prover->model, claim->group)));
    return (Instance){claim,
                      own.items[0],
                      own.items[1],
                      own.items[2],
                      own.items[3],
                      term_substitute_all(terms, renaming, claim->source),
                      term_substitute_all(terms, renaming, loop_counters(terms, claim->at.loop, 0))};
}

// A total is read between other barriers than any take, so the order of the program is the order in time.
static const Term *comes_before(Prover *prover, const Instance *a, const Instance *b) {
    Terms *terms = prover->terms;
    const Loop *loop = common_loop(a->claim->at.loop, b->claim->at.loop);
    const Term *before = term_constant(terms, a->claim->at.position < b->claim->at.position);
    for (uint32_t i = loop_counters(terms, loop, 0).count; loop->depth; loop = loop->entry.loop) {
        for (uint32_t own = 0; own < loop->counters.count; own++) {
            i--;
            before = term_and(terms, term_equal(terms, a->counters.items[i], b->counters.items[i]), before);
            if (!loop->member.kind)
                before = term_or(terms, term_less(terms, a->counters.items[i], b->counters.items[i]), before);
        }
    }
    return before;
}

// So many threads' shares lie between `end` and `start`.
static const Term *leaves_room(Terms *terms, const Claim *claim, const Term *end, const Term *start,
                               const Term *threads) {
    enum { SMALL_SHARE = 1 << 16 };
    const Term *room = term_subtract(terms, start, end);
    Interval share = claim->count->range;
    const Term *holds = term_at_most(terms, term_scale(terms, threads, wide_max(0, share.low)), room);
    return share.high > SMALL_SHARE
               ? holds
               : term_and(terms, holds, term_at_most(terms, room, term_scale(terms, threads, share.high)));
}

static const Term *precedes(Terms *terms, const Instance *a, const Instance *b) {
    const Term *between = term_offset(terms, term_subtract(terms, b->rank, a->rank), -1);
    return term_implies(terms, term_less(terms, a->rank, b->rank),
                        leaves_room(terms, a->claim, a->end, b->start, between));
}

static const Term *is_inside_total(Prover *prover, const Instance *share, const Term *total) {
    Terms *terms = prover->terms;
    const Term *after = term_subtract(
        terms, term_constant(terms, model_group_size(prover->model, share->claim->group) - 1), share->rank);
    const Term *holds =
        term_and(terms, leaves_room(terms, share->claim, term_constant(terms, 0), share->start, share->rank),
                 leaves_room(terms, share->claim, share->end, total, after));
    return term_implies(terms, share->is_made, holds);
}

static const Term *relate(Prover *prover, const Instance *a, const Instance *b) {
    Terms *terms = prover->terms;
    const Claim *x = a->claim, *y = b->claim;
    if (x->array != y->array || ((!x->array || x->is_alias || y->is_alias) && x != y) ||
        (x->kind == CLAIM_TOTAL && y->kind == CLAIM_TOTAL))
        return term_constant(terms, true);
    const Term *a_is_below = term_at_most(terms, a->end, b->start),
               *b_is_below = term_at_most(terms, b->end, a->start), *holds;
    if (x->kind == CLAIM_TAKE && y->kind == CLAIM_TAKE) {
        holds = term_or(terms, a_is_below, b_is_below);
        if (x == y)
            holds = term_or(terms, term_all_equal(terms, term_operands(a->start), term_operands(b->start)),
                            holds);
    } else if (x->kind == CLAIM_PREFIX) {
        holds = term_and(terms, precedes(terms, a, b), precedes(terms, b, a));
    } else {
        holds = term_and(terms, term_implies(terms, comes_before(prover, a, b), a_is_below),
                         term_implies(terms, comes_before(prover, b, a), b_is_below));
    }
    const Term *are_rivals = term_all_equal(terms, a->source, b->source);
    return term_implies(terms, term_and(terms, term_and(terms, a->is_made, b->is_made), are_rivals), holds);
}

const Term *claim_facts(Prover *prover, Claims first, Claims second, const Substitution *renaming) {
    Terms *terms = prover->terms;
    const Term *facts = term_constant(terms, true);
    VEC(Instance) instances = {0};
    for (uint32_t i = 0; i < first.count + second.count; i++) {
        const Claim *claim = i < first.count ? first.items[i] : second.items[i - first.count];
        const Substitution *own = i < first.count ? &(Substitution){.from.count = 0} : renaming;
        if (!is_orderly(prover, claim)) continue;
        Instance instance = instance_of(prover, claim, own);
        if (claim->total)
            facts = term_and(terms, facts,
                             is_inside_total(prover, &instance, term_substitute(terms, own, claim->total)));
        VEC_EACH (other, instances) facts = term_and(terms, facts, relate(prover, other, &instance));
        VEC_PUSH(terms->arena, instances, instance);
    }
    return facts;
}
