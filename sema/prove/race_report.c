// The message for a race: both accesses, two threads that collide or what stands in the way of a proof, and a
// fix.
#include "sema/prove/prover.h"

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

static const Unknown *obstacle_in_index(Prover *prover, const Meeting *meeting) {
    const Unknown *obstacle = find_obstacle(prover, meeting->b->indices);
    return obstacle ? obstacle : find_obstacle(prover, meeting->a->indices);
}

static bool has_split_loop(const Point *point) {
    const Loop *loop = point->loop;
    while (loop->depth && !loop->member.kind) loop = loop->entry.loop;
    return loop->depth;
}

static void note_obstacle(Prover *prover, Diagnostic *error, const Meeting *meeting, const Term *formula,
                          const Term *as_scheduled) {
    Terms *terms = prover->terms;
    const Access *a = meeting->a, *b = meeting->b;
    const Unknown *in_index = obstacle_in_index(prover, meeting);
    const Unknown *in_guard = find_obstacle(
        prover, TERM_LIST(point_reached(terms, &b->at, false), point_reached(terms, &a->at, false)));
    if (was_too_hard(prover, formula)) {
        diagnostic_note(error, (Span){0},
                        "the arithmetic in these indices takes more effort than the prover may spend");
    } else if (in_index) {
        diagnostic_note(error, in_index->span, "the index depends on %s, which two threads could share",
                        describe_obstacle(error->arena, in_index));
    } else if ((has_split_loop(&a->at) || has_split_loop(&b->at)) && refutes_quickly(prover, as_scheduled)) {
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
}

// One missing barrier is one mistake, however many arrays race for want of it.
static void **slot_for_fix(Prover *prover, Fix fix) {
    uintptr_t key[] = {(uintptr_t)fix.stmt, fix.ends_body, fix.group.kind};
    return map_slot(prover->terms->arena, &prover->fixes, key, sizeof key);
}

static void note_collision(Prover *prover, Diagnostic *error, const Collision *collision) {
    const char *first = describe_thread(prover, &collision->witness, NULL),
               *second = describe_thread(prover, &collision->witness, &collision->meeting->renaming);
    diagnostic_note(error, (Span){0}, "%s %s and %s both reach `%s`",
                    collision->is_conditional   ? "if the data allows it,"
                    : collision->is_forestalled ? "but for an overrun that comes first,"
                                                : "for example,",
                    first, second, describe_element(prover, collision->found[1]));
    note_witness(prover, error, &collision->witness, &collision->found[0]->at, &collision->found[1]->at);
}

bool report_race(Prover *prover, const Meeting *meeting, const Term *formula, bool needs_witness) {
    Terms *terms = prover->terms;
    const Access *b = meeting->b;
    Fix fix = find_fix(prover, meeting);
    if (fix.stmt && *slot_for_fix(prover, fix)) return true;
    const Term *as_scheduled = term_and(terms, formula, is_as_scheduled(terms, &meeting->a->at));
    as_scheduled = term_and(terms, as_scheduled,
                            term_substitute(terms, &meeting->renaming, is_as_scheduled(terms, &b->at)));
    Collision collision = {.meeting = meeting};
    bool is_found = find_collision(prover, as_scheduled, &collision);
    bool is_certain = is_found && !collision.is_conditional && !collision.is_forestalled;
    if (needs_witness && !is_certain) return false;
    Diagnostic *error = diagnostic_error(
        prover->diagnostics, CODE_RACE, b->at.span,
        is_certain ? "this %s of `%s` races with another thread's %s"
                   : "cannot prove that this %s of `%s` does not race with another thread's %s",
        noun_of(b), b->array->root->name, noun_of(meeting->a));
    *slot_for_fix(prover, fix) = error;
    prover->has_reported_race = true;
    note_other_access(error, meeting);
    if (!is_certain && !collision.is_forestalled)
        note_obstacle(prover, error, meeting, formula, as_scheduled);
    if (is_found) note_collision(prover, error, &collision);
    suggest_fix(error, meeting, fix, obstacle_in_index(prover, meeting));
    return true;
}
