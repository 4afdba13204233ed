// Finds two threads that a replay shows to collide.
#include "sema/prove/prover.h"

enum { MOST_ACCESSES_COMPARED = 1 << 22 };

// How many barriers that hold both threads come before each access of a replay; -1 once that is unknown.
static int *count_barriers(Prover *prover, const Meeting *meeting, const Witness *witness,
                           const Trace *trace) {
    Terms *terms = prover->terms;
    int *counts = NEW_ARRAY(terms->arena, int, trace->accesses.count), passed = 0;
    const Barrier *barrier = trace->kernel->barriers.items;
    for (uint32_t i = 0, next = 0; i < trace->accesses.count; counts[i++] = passed) {
        for (; next < trace->kernel->barriers.count &&
               barrier[next].first < trace->accesses.items[i]->at.position && passed >= 0;
             next++) {
            TermList group = model_group(prover->model, barrier[next].group);
            const Term *holds_both =
                term_all_equal(terms, group, term_substitute_all(terms, &meeting->renaming, group));
            if (term_is(term_substitute(terms, &witness->values, holds_both), false)) continue;
            passed = is_sure(&barrier[next].at) && barrier[next].first == barrier[next].at.position
                         ? passed + 1
                         : -1;
        }
    }
    return counts;
}

// Barriers of tiles that cut across each other can order two threads through a third. That is a race by the
// rules, but no collision that could be shown.
static bool tiles_cross(const Trace *trace) {
    uint32_t seen = 0; // a bit for each set of a lane's bits that a tile spans
    VEC_EACH (barrier, trace->kernel->barriers)
        if (barrier->group.kind == GROUP_TILE)
            seen |= 1U << (barrier->group.size - 1) * barrier->group.stride;
    for (uint32_t a = 0; a < WARP_SIZE; a++)
        for (uint32_t b = 0; b < a; b++)
            if (seen >> a & seen >> b & 1 && b & ~a) return true;
    return false;
}

static uint32_t barriers_before(const Trace *trace, const Access *access) {
    return first_barrier_after(trace->kernel, access->at.position);
}

static bool replays(const Access *replayed, const Access *access) {
    if (replayed->writes != access->writes || !is_same_site(&replayed->at, &access->at)) return false;
    VEC_EACH (index, replayed->indices)
        if (!term_is_constant(*index)) return false;
    return true;
}

static bool shows_collision(Prover *prover, Witness *witness, void *context) {
    Collision *collision = context;
    const Meeting *meeting = collision->meeting;
    const Trace *first = witness->traces[0], *second = witness->traces[1];
    const int *before_first = count_barriers(prover, meeting, witness, first),
              *before_second = count_barriers(prover, meeting, witness, second);
    bool has_crossed_tiles = meeting->in_one_block && tiles_cross(first);
    collision->found[0] = NULL;
    for (uint32_t i = 0, compared = 0;
         i < first->accesses.count && before_first[i] >= 0 && compared < MOST_ACCESSES_COMPARED; i++) {
        const Access *a = first->accesses.items[i];
        for (uint32_t j = 0; replays(a, meeting->a) && j < second->accesses.count; j++, compared++) {
            const Access *b = second->accesses.items[j];
            if (before_first[i] != before_second[j] ||
                (has_crossed_tiles && barriers_before(first, a) != barriers_before(second, b)) ||
                !replays(b, meeting->b) ||
                !term_is(term_all_equal(prover->terms, a->indices, b->indices), true))
                continue;
            bool is_certain = is_sure(&a->at) && is_sure(&b->at);
            if (is_certain || !collision->found[0]) {
                collision->found[0] = a;
                collision->found[1] = b;
                collision->is_conditional = !is_certain;
            }
            if (!is_certain) continue;
            collision->is_forestalled =
                is_forestalled(prover, witness, first, a) || is_forestalled(prover, witness, second, b);
            return true;
        }
    }
    return collision->found[0];
}

bool find_collision(Prover *prover, const Term *formula, Collision *collision) {
    return find_witness(prover, formula, &collision->meeting->renaming, shows_collision, collision,
                        &collision->witness);
}
