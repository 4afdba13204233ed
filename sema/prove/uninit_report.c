// The message for a read of unwritten shared memory. A witness needs a replay of the whole block.
#include "sema/prove/prover.h"

enum { MOST_SUSPECTS = 64 };

typedef struct {
    Prover *prover;
    const Access *read;
    // Replays of it for which no write has been found, and the barriers before each.
    const Access *suspects[MOST_SUSPECTS];
    uint32_t barriers[MOST_SUSPECTS], count;
} Unwritten;

// How many block barriers surely come before the point.
static uint32_t sure_barriers_before(const Trace *trace, const Point *point, bool *is_exact) {
    uint32_t count = 0;
    *is_exact = true;
    VEC_EACH (barrier, trace->kernel->barriers) {
        if (barrier->first > point->position) break;
        if (barrier->group.kind < GROUP_BLOCK) continue;
        bool is_passed = is_sure(&barrier->at) && barrier->first == barrier->at.position;
        count += is_passed;
        *is_exact &= is_passed;
    }
    return count;
}

static bool may_write_first(Prover *prover, const Trace *trace, const Access *read, uint32_t barriers,
                            bool is_reader) {
    VEC_EACH (each, trace->accesses) {
        const Access *write = *each;
        bool is_exact;
        if (is_reader && write->at.position >= read->at.position) break;
        if (!write->writes || (write->reads && !write->is_unsafe) || write->array->root != read->array->root)
            continue;
        if (write->array->run != read->array->run && is_sure(&write->array->at)) continue;
        if (!term_is(term_all_equal(prover->terms, write->indices, read->indices), false) &&
            sure_barriers_before(trace, &write->at, &is_exact) <= barriers)
            return true;
    }
    return trace->is_cut_short;
}

static bool clear_suspects(void *context, const Trace *other) {
    Unwritten *unwritten = context;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < unwritten->count; i++) {
        if (may_write_first(unwritten->prover, other, unwritten->suspects[i], unwritten->barriers[i], false))
            continue;
        unwritten->suspects[kept] = unwritten->suspects[i];
        unwritten->barriers[kept++] = unwritten->barriers[i];
    }
    unwritten->count = kept;
    return kept;
}

// Finds the reads by the witness's thread that no thread of its block has written for.
static bool shows_unwritten(Prover *prover, Witness *witness, void *context) {
    Unwritten *unwritten = context;
    const Trace *own = witness->traces[0];
    unwritten->count = 0;
    VEC_EACH (each, own->accesses) {
        const Access *read = *each;
        bool is_exact = read->reads && is_same_site(&read->at, &unwritten->read->at) && is_sure(&read->at) &&
                        unwritten->count < MOST_SUSPECTS;
        VEC_EACH (index, read->indices) is_exact &= term_is_constant(*index);
        uint32_t barriers = is_exact ? sure_barriers_before(own, &read->at, &is_exact) : 0;
        if (!is_exact || may_write_first(prover, own, read, barriers, true)) continue;
        unwritten->suspects[unwritten->count] = read;
        unwritten->barriers[unwritten->count++] = barriers;
    }
    return unwritten->count && replay_block(prover, witness, clear_suspects, unwritten) && unwritten->count &&
           !is_forestalled(prover, witness, own, unwritten->suspects[0]);
}

static void note_obstacle(Prover *prover, Diagnostic *error, const Access *read, const Term *doubt) {
    const Access *nearest = NULL;
    VEC_EACH (write, read->array->accesses)
        if (is_filling(*write) && (!nearest || (*write)->at.position < read->at.position)) nearest = *write;
    const Unknown *obstacle = find_obstacle(prover, read->indices);
    if (nearest && !obstacle) obstacle = find_obstacle(prover, nearest->indices);
    if (nearest && !obstacle)
        obstacle = find_obstacle(prover, TERM_LIST(point_reached(prover->terms, &nearest->at, false)));
    if (!nearest)
        diagnostic_note(error, (Span){0}, "nothing writes `%s`%s", read->array->root->name,
                        read->is_atomic ? ", and an atomic update reads too" : "");
    if (nearest)
        diagnostic_note(error, nearest->at.span, "this write may not cover it, or may not come first");
    if (was_too_hard(prover, doubt)) {
        diagnostic_note(error, (Span){0},
                        "the arithmetic in these indices takes more effort than the prover may spend");
    } else if (nearest && obstacle) {
        diagnostic_note(error, obstacle->span, "that depends on %s",
                        describe_obstacle(error->arena, obstacle));
    }
}

void report_unwritten_read(Prover *prover, const Access *read, const Term *doubt) {
    const IrVar *root = read->array->root;
    Unwritten unwritten = {.prover = prover, .read = read};
    Witness witness;
    const Term *as_scheduled = term_and(prover->terms, doubt, is_as_scheduled(prover->terms, &read->at));
    // The data that the indices depend on needs values too, even if any will do.
    VEC_EACH (index, read->indices)
        if ((*index)->roles & ROLE_INPUT)
            as_scheduled =
                term_and(prover->terms, as_scheduled,
                         term_equal(prover->terms, *index,
                                    term_variable(prover->terms, ROLE_OPAQUE, (*index)->range, NULL)));
    bool is_certain = find_witness(prover, as_scheduled, NULL, shows_unwritten, &unwritten, &witness);
    Diagnostic *error =
        diagnostic_error(prover->diagnostics, CODE_UNINIT, read->at.span,
                         is_certain ? "this reads `%s` where it has not been written"
                                    : "cannot prove that `%s` has been written where this reads it",
                         root->name);
    note_call_path(error, read->at.path);
    if (is_certain) {
        diagnostic_note(error, (Span){0}, "for example, %s reads `%s`",
                        describe_thread(prover, &witness, NULL),
                        describe_element(prover, unwritten.suspects[0]));
        note_witness(prover, error, &witness, &unwritten.suspects[0]->at, NULL);
    } else {
        note_obstacle(prover, error, read, doubt);
    }
    diagnostic_help_at(error, root->span,
                       "write every element that is read, or fill it by adding `= 0` to its declaration");
}
