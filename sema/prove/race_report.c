// The message for a race: both accesses, two threads that collide or what stands in the way of a proof, and a
// fix.
#include "sema/prove/prover.h"

#include <string.h>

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

// Where a barrier would separate the accesses: a loop, for the end of its body, or a statement. Null if
// nowhere.
static const Point *place_for_barrier(const Meeting *meeting) {
    const Access *a = meeting->a, *b = meeting->b;
    if (a->is_atomic) return NULL;
    if (meeting->differing) return &meeting->differing->entry;
    const Loop *common = common_loop(a->at.loop, b->at.loop);
    if (a->at.stmt == b->at.stmt || common->member.kind == GROUP_THREAD) return NULL;
    const Point *later = &b->at;
    while (later->loop != common) later = &later->loop->entry;
    return later;
}

// The atomic method that does what the statement does, if that is to update the element that it writes.
static const char *method_for(const Access *write) {
    const IrStmt *stmt = write->at.stmt;
    const IrExpr *value = stmt->kind == IR_STORE ? stmt_operand(stmt, 1) : NULL;
    if (!write->writes || !value || value->kind != IR_PURE) return NULL;
    bool reads_own = false;
    for (uint32_t i = 0; i < value->operands.count - (value->op == OP_SUB); i++)
        reads_own |= ir_operand(value, i)->kind == IR_LOAD &&
                     ir_equal(ir_operand(ir_operand(value, i), 0), stmt_operand(stmt, 0));
    if (reads_own && value->op == OP_SUB) return ir_atomics[ATOMIC_SUB].name;
    for (int method = 0; reads_own && method < ATOMIC_COUNT; method++)
        if (ir_atomics[method].computes && strcmp(ir_atomics[method].computes, ir_ops[value->op].name) == 0)
            return ir_atomics[method].name;
    return NULL;
}

// "`Atomic(bins)[...].fetch_add(v)`"
static const char *atomic_form(Arena *arena, const Access *write, const char *method) {
    const IrVar *root = write->array->root;
    const char *wrapper = root->space == SPACE_SHARED ? "SharedAtomic" : "Atomic",
               *indices = root->shape.rank ? "[...]" : "";
    const char *call = method ? arena_format(arena, "%s(v)", method) : "store(v, relaxed)";
    if (type_is_scalar(root->type))
        return arena_format(arena, "`%s(%s)%s.%s`", wrapper, root->name, indices, call);
    return arena_format(arena, "`%s(%s%s.%s).%s`, for each scalar", wrapper, root->name, indices,
                        root->type->lane ? "x" : "field", call);
}

static void suggest_other_fix(Diagnostic *error, const Meeting *meeting, const char *barrier,
                              const Unknown *obstacle) {
    const Access *a = meeting->a, *b = meeting->b, *write = b->writes ? b : a;
    const char *method = method_for(write), *atomic = atomic_form(error->arena, write, method);
    if (a->is_atomic) {
        diagnostic_help(
            error, "`block` scope does not include other blocks: leave the scope out, or write `device`");
    } else if (obstacle && obstacle->is_taken) {
        diagnostic_help(error,
                        "`take(k)` reserves k elements of one counter: keep each thread to its own among "
                        "them, or write with %s",
                        atomic);
    } else if (method && (obstacle || a == b)) {
        diagnostic_help(error, "update it atomically, with %s", atomic);
    } else if (obstacle) {
        diagnostic_help(error,
                        "write with %s, get distinct indices from a `Counter`, or vouch for it with `unsafe`",
                        atomic);
    } else if (a->writes == b->writes && a->at.stmt == b->at.stmt) {
        diagnostic_help(error,
                        "give each thread an element of its own, let one thread write (`if %s.rank == 0`), "
                        "or write with %s",
                        meeting->in_one_block ? "block" : "grid", atomic);
    } else if (common_loop(a->at.loop, b->at.loop)->member.kind == GROUP_THREAD) {
        diagnostic_help(error, "write to another array; or split the loop in two, with `%s` between",
                        barrier);
    } else {
        diagnostic_help(error,
                        "read into a `let` first, and put `%s` before the write; or write to another array",
                        barrier);
    }
}

static void suggest_fix(Prover *prover, Diagnostic *error, const Meeting *meeting) {
    const char *barrier = may_span_blocks(prover, meeting) ? "grid.sync()" : "sync_threads()";
    const Point *place = place_for_barrier(meeting);
    if (!place) {
        suggest_other_fix(error, meeting, barrier, obstacle_in_index(prover, meeting));
    } else if (meeting->differing) {
        diagnostic_help_at(error, place->span,
                           "put `%s` at the end of this loop's body, so that its iterations stay apart",
                           barrier);
    } else {
        diagnostic_help_at(error, place->stmt->span,
                           "put `%s` before this, at a point that all threads reach", barrier);
    }
}

// One missing barrier is one mistake, however many arrays race for want of it. Returns where the error goes.
static void **slot_for_error(Prover *prover, const Meeting *meeting) {
    const Point *place = place_for_barrier(meeting);
    uintptr_t key[] = {place ? (uintptr_t)place->stmt : (uintptr_t)meeting->b, meeting->differing != NULL,
                       meeting->in_one_block};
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
    if (*slot_for_error(prover, meeting)) return true;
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
    *slot_for_error(prover, meeting) = error;
    prover->has_reported_race = true;
    note_other_access(error, meeting);
    if (!is_certain && !collision.is_forestalled)
        note_obstacle(prover, error, meeting, formula, as_scheduled);
    if (is_found) note_collision(prover, error, &collision);
    suggest_fix(prover, error, meeting);
    return true;
}
