// `divergent-sync`: each collective, split loop and fill of shared memory must be reached by all of its group
// together, and some of their operands must be the same in it. The message retells the analysis's causes.
#include "sema/check/check.h"

#include <string.h>

enum { MOST_STEPS_SHOWN = 5 };

typedef struct {
    const Check *check;
    const CallPath *path;
    Map blamed; // the branches that have had their error
} Walk;

// What a statement needs of its group.
typedef struct {
    Group group;
    Span span;
    const char *subject;
    const char *operand; // what must be uniform, if anything
    Span operand_span;
} Demand;

// The next step of the story that bears on these bits.
static const Cause *relevant(const Cause *cause, Spread bits) {
    while (cause && cause->kind == CAUSE_EITHER)
        cause = cause->other && !(cause_spread(cause->inner) & bits) ? cause->other : cause->inner;
    return cause;
}

static const char *tell(Arena *arena, const Cause *cause, const char *members) {
    const char *name = cause->name, *text = span_quote(arena, cause->span);
    switch (cause->kind) {
    case CAUSE_ID: return arena_format(arena, "`%s` differs between %s", text, members);
    case CAUSE_RESULT: return arena_format(arena, "what this gives can differ between %s", members);
    case CAUSE_SHARED_MEMORY: return arena_format(arena, "each block has its own `%s`", name);
    case CAUSE_UNSAFE_MEMORY:
        return arena_format(arena, "`%s` is used in `unsafe`, so threads may read different values from it",
                            name);
    case CAUSE_SPLIT: return arena_format(arena, "each %s runs the body of this split loop by itself", name);
    case CAUSE_SPLIT_COUNTER:
        return arena_format(arena, "`%s` differs between the members of its split loop", name);
    case CAUSE_DEFINITION: return arena_format(arena, "`%s` gets its value here", name);
    case CAUSE_ASSIGNED_BY_SOME:
        return name ? arena_format(arena, "only some threads assign `%s` here", name)
                    : "only some threads return this value";
    case CAUSE_ASSIGNED_AT_INDEX:
        return arena_format(arena, "threads assign different elements of `%s` here", name);
    case CAUSE_BRANCH: return arena_format(arena, "this condition can differ between %s", members);
    case CAUSE_LOOP: return arena_format(arena, "how often this loop runs can differ between %s", members);
    case CAUSE_JUMP: return arena_format(arena, "some threads take this `%s` while others go on", name);
    case CAUSE_EITHER: break;
    }
    UNREACHABLE();
}

static bool contains(Span outer, Span inner) {
    return outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

// Tells the first steps and the origin. An origin inside the step before needs no excerpt of its own.
static void tell_story(Diagnostic *error, const Cause *cause, Spread bits, Group group) {
    const char *members = group.kind == GROUP_GRID
                              ? "the threads of the grid"
                              : arena_format(error->arena, "the threads of a %s", group_noun(group));
    Span last = {0};
    int shown = 0;
    for (cause = relevant(cause, bits); cause; cause = relevant(cause->inner, bits)) {
        if (cause->inner && shown++ >= MOST_STEPS_SHOWN) continue;
        diagnostic_note(error,
                        cause->kind == CAUSE_ID && contains(last, cause->span) ? (Span){0} : cause->span,
                        "%s", tell(error->arena, cause, members));
        last = cause->span;
    }
}

static const char *suggest(Arena *arena, const Cause *cause, Group group) {
    const char *noun = group_noun(group);
    if (cause->kind == CAUSE_SPLIT)
        return "move it out of the split loop, or use a group no larger than the loop's member";
    if (cause->kind == CAUSE_LOOP)
        return "give the loop bounds that all threads share, and guard the work inside with an `if`";
    if (cause->kind == CAUSE_JUMP)
        return arena_format(arena,
                            "guard the work with an `if` in place of the `%s`, so that all threads get here",
                            cause->name);
    if (group.kind == GROUP_GRID) return "move it out of the branch, and guard only the work";
    return arena_format(arena,
                        "move it out of the branch, and guard only the work; or branch on a value that the "
                        "%s shares, such as a vote",
                        noun);
}

static bool is_first_blame(Walk *walk, const Cause *cause) {
    uintptr_t key[] = {(uintptr_t)cause->span.source, cause->span.start, cause->span.end};
    void **seen = map_slot(walk->check->scratch, &walk->blamed, key, sizeof key);
    bool is_first = !*seen;
    *seen = walk;
    return is_first;
}

static void check_demand(Walk *walk, const IrStmt *stmt, Demand demand) {
    const Check *check = walk->check;
    Uniformity found = check->uniformity[stmt->id];
    Spread members = group_spread(check->kernel, demand.group);
    Spread control = cause_spread(found.control) & members, operand = cause_spread(found.operand) & members;
    const char *noun = group_noun(demand.group);
    if (control) {
        const Cause *cause = relevant(found.control, control);
        if (!is_first_blame(walk, cause)) return;
        Diagnostic *error =
            diagnostic_error(check->diagnostics, CODE_DIVERGENT_SYNC, demand.span,
                             "%s may not be reached by all threads of the %s together", demand.subject, noun);
        note_call_path(error, walk->path);
        tell_story(error, cause, control, demand.group);
        diagnostic_help(error, "%s", suggest(check->scratch, cause, demand.group));
    } else if (operand && demand.operand) {
        Diagnostic *error =
            diagnostic_error(check->diagnostics, CODE_DIVERGENT_SYNC, demand.operand_span,
                             "%s must be the same for all threads of the %s", demand.operand, noun);
        note_call_path(error, walk->path);
        tell_story(error, found.operand, operand, demand.group);
        diagnostic_help(error, demand.group.kind == GROUP_GRID
                                   ? "compute it from the kernel's parameters"
                                   : "compute it from values that they share, or share one with `broadcast`");
    }
}

static Demand demand_of_collective(Arena *arena, const IrExpr *collective) {
    const char *text = span_quote(arena, collective->span);
    Demand demand = {.group = collective->group,
                     .span = collective->span,
                     .subject = arena_format(arena, "`%.*s`", (int)strcspn(text + 1, "(") + 1, text)};
    if (collective->intrinsic == INTRINSIC_BROADCAST) demand.operand = "the rank to broadcast from";
    if (collective->intrinsic == INTRINSIC_GROUP_TAKE) demand.operand = "the count to take";
    if (demand.operand) demand.operand_span = ir_operand(collective, 1)->span;
    return demand;
}

static void check_block(Walk *walk, const IrBlock *block) {
    Arena *arena = walk->check->scratch;
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        const IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
        if (stmt->kind == IR_SPLIT) {
            check_demand(walk, stmt,
                         (Demand){stmt->group, stmt->span, "this split loop", "the ranges of a split loop",
                                  stmt->span});
        } else if (last && stmt_fills_shared(stmt)) {
            const char *subject = arena_format(arena, "the filling of `%s`", stmt->var->name);
            check_demand(walk, stmt,
                         (Demand){{.kind = GROUP_BLOCK},
                                  stmt->span,
                                  subject,
                                  "the value that fills shared memory",
                                  last->span});
        } else if (last && ir_is_collective(last)) {
            check_demand(walk, stmt, demand_of_collective(arena, last));
        } else if (last && last->kind == IR_CALL) {
            walk->path = NEW(arena, CallPath, last, walk->path);
            check_block(walk, &last->function->body);
            walk->path = walk->path->outer;
        }
        check_block(walk, &stmt->body);
        check_block(walk, &stmt->otherwise);
    }
}

void check_divergence(const Check *check) {
    check_block(&(Walk){.check = check}, &check->kernel->function.body);
}
