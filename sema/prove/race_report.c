// The message for a race: both accesses, two threads that a replay shows to collide, and a fix.
#include "sema/prove/prover.h"

enum { MOST_ACCESSES_COMPARED = 1 << 22 };

typedef struct {
    const Meeting *meeting;
    const Access *found[2]; // in the replays
    bool is_conditional;    // they collide, if branches on unknown data go their way
} Collision;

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
    collision->found[0] = NULL;
    for (uint32_t i = 0, compared = 0;
         i < first->accesses.count && before_first[i] >= 0 && compared < MOST_ACCESSES_COMPARED; i++) {
        const Access *a = first->accesses.items[i];
        for (uint32_t j = 0; replays(a, meeting->a) && j < second->accesses.count; j++, compared++) {
            const Access *b = second->accesses.items[j];
            if (before_first[i] != before_second[j] || !replays(b, meeting->b) ||
                !term_is(term_all_equal(prover->terms, a->indices, b->indices), true))
                continue;
            bool is_certain = is_sure(&a->at) && is_sure(&b->at);
            if (is_certain || !collision->found[0]) *collision = (Collision){meeting, {a, b}, !is_certain};
            if (is_certain) return true;
        }
    }
    return collision->found[0];
}

static const char *noun_of(const Access *access) {
    return access->is_atomic ? "atomic access" : access->writes ? "write" : "read";
}

static void note_other_access(Diagnostic *error, const Meeting *meeting) {
    const Access *a = meeting->a, *b = meeting->b;
    const char *who = meeting->in_one_block ? "another thread" : "a thread of another block",
               *when = meeting->differing ? ", in another iteration" : "";
    note_call_path(error, b->at.path);
    if (a->at.stmt == b->at.stmt && a->at.span.start == b->at.span.start && a->writes == b->writes) {
        diagnostic_note(error, (Span){0}, "%s makes the same %s%s", who, noun_of(a), when);
        return;
    }
    diagnostic_note(error, a->at.span, "%s makes this %s%s", who, noun_of(a), when);
    if (a->at.path != b->at.path) note_call_path(error, a->at.path);
}

static bool has_split_loop(const Point *point) {
    const Loop *loop = point->loop;
    while (loop->depth && !loop->member.kind) loop = loop->entry.loop;
    return loop->depth;
}

// Returns whether it is an index that the prover cannot follow.
static bool note_obstacle(Prover *prover, Diagnostic *error, const Meeting *meeting, const Term *formula,
                          const Term *as_scheduled) {
    Terms *terms = prover->terms;
    const Access *a = meeting->a, *b = meeting->b;
    const Unknown *in_index = find_obstacle(prover, b->indices);
    if (!in_index) in_index = find_obstacle(prover, a->indices);
    const Unknown *in_guard = find_obstacle(
        prover, TERM_LIST(point_reached(terms, &b->at, false), point_reached(terms, &a->at, false)));
    if (was_too_hard(prover, formula)) {
        diagnostic_note(error, (Span){0},
                        "the arithmetic in these indices takes more effort than the prover may spend");
    } else if (in_index) {
        diagnostic_note(error, in_index->span, "the index depends on %s, which two threads could share",
                        describe_obstacle(error->arena, in_index));
    } else if ((has_split_loop(&a->at) || has_split_loop(&b->at)) && refutes(prover, as_scheduled)) {
        diagnostic_note(
            error, (Span){0},
            "a split loop may give an index to any member; only loops with equal ranges agree on which");
    } else if (in_guard) {
        diagnostic_note(error, in_guard->span, "which threads get there depends on %s",
                        describe_obstacle(error->arena, in_guard));
    } else {
        diagnostic_note(error, (Span){0},
                        "the prover cannot tell the two indices apart; `requires` or `assert` can state what "
                        "it is missing");
    }
    return in_index;
}

static void suggest_fix(Diagnostic *error, const Meeting *meeting, bool spans_blocks, bool has_opaque_index) {
    const Access *a = meeting->a, *b = meeting->b;
    const IrVar *root = a->array->root;
    const char *barrier = spans_blocks ? "grid.sync()" : "sync_threads()",
               *wrapper = root->space == SPACE_SHARED ? "SharedAtomic" : "Atomic";
    if (a->is_atomic) {
        diagnostic_help(
            error, "`block` scope does not include other blocks: leave the scope out, or write `device`");
    } else if (meeting->differing) {
        diagnostic_help_at(error, meeting->differing->entry.span,
                           "put `%s` at the end of this loop's body, so that its iterations stay apart",
                           barrier);
    } else if (a->at.stmt != b->at.stmt && !has_opaque_index) {
        const Loop *common = common_loop(a->at.loop, b->at.loop);
        const Point *later = &b->at;
        while (later->loop != common) later = &later->loop->entry;
        if (common->member.kind == GROUP_THREAD) {
            diagnostic_help(error, "split the loop in two, with `%s` between; or write to another array",
                            barrier);
        } else {
            diagnostic_help_at(error, later->stmt->span,
                               "put `%s` before this, at a point that all threads reach", barrier);
        }
    } else if (has_opaque_index) {
        diagnostic_help(error,
                        "write with `%s(%s)[i].store(v, relaxed)`, get distinct indices from a `Counter`, or "
                        "vouch for it with `unsafe`",
                        wrapper, root->name);
    } else if (a != b && a->writes != b->writes) {
        diagnostic_help(error,
                        "read into a `let` first, and put `%s` before the write; or write to another array",
                        barrier);
    } else {
        diagnostic_help(error,
                        "give each thread an element of its own, let one thread write (`if block.rank == "
                        "0`), or use `%s(%s)`",
                        wrapper, root->name);
    }
}

bool report_race(Prover *prover, const Meeting *meeting, const Term *formula, bool needs_witness) {
    Terms *terms = prover->terms;
    const Access *b = meeting->b;
    const Term *as_scheduled = term_and(terms, formula, is_as_scheduled(terms, &meeting->a->at));
    as_scheduled = term_and(terms, as_scheduled,
                            term_substitute(terms, &meeting->renaming, is_as_scheduled(terms, &b->at)));
    Collision collision = {.meeting = meeting};
    Witness witness;
    bool is_found = !was_too_hard(prover, formula) && find_witness(prover, as_scheduled, &meeting->renaming,
                                                                   shows_collision, &collision, &witness);
    bool is_certain = is_found && !collision.is_conditional;
    if (needs_witness && !is_certain) return false;
    Diagnostic *error = diagnostic_error(
        prover->diagnostics, CODE_RACE, b->at.span,
        is_certain ? "this %s of `%s` races with another thread's %s"
                   : "cannot prove that this %s of `%s` does not race with another thread's %s",
        noun_of(b), b->array->root->name, noun_of(meeting->a));
    note_other_access(error, meeting);
    bool has_opaque_index = is_certain ? find_obstacle(prover, b->indices) != NULL
                                       : note_obstacle(prover, error, meeting, formula, as_scheduled);
    if (is_found) {
        const char *first = describe_thread(prover, &witness, NULL),
                   *second = describe_thread(prover, &witness, &meeting->renaming);
        diagnostic_note(error, (Span){0}, "%s %s and %s both reach `%s`",
                        is_certain ? "for example," : "if the data allows it,", first, second,
                        describe_element(prover, collision.found[1]));
        note_witness(prover, error, &witness, &collision.found[0]->at, &collision.found[1]->at);
    }
    suggest_fix(error, meeting, may_span_blocks(prover, meeting), has_opaque_index);
    return true;
}
