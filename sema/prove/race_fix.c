// The help for a race: which barrier would separate the accesses and where, or what else to write.
#include "sema/prove/prover.h"

#include <string.h>

// The group in which a barrier can stand inside this loop, if a split loop limits that.
static Group widest_group(const Loop *loop) {
    while (loop->depth && !loop->member.kind) loop = loop->entry.loop;
    return loop->depth ? loop->member : (Group){.kind = GROUP_GRID};
}

static bool stays_within(Prover *prover, const Meeting *meeting, Group group) {
    return group.kind == GROUP_GRID || (group.kind != GROUP_THREAD && !may_span(prover, meeting, group));
}

// A loop whose iterations a barrier could keep apart, and in one of which the threads never collide; or null.
static const Loop *loop_between(Prover *prover, const Meeting *meeting) {
    const Loop *found = meeting->differing;
    Spread threads = meeting->in_one_block ? SPREAD_RANK : SPREAD_ALL;
    if (found) return found;
    for (const Loop *loop = common_loop(meeting->a->at.loop, meeting->b->at.loop);
         loop->depth > meeting->equal_depth; loop = loop->entry.loop) {
        bool is_together = loop->member.kind ? loop->member.kind != GROUP_THREAD && meeting->in_one_block
                                             : !(loop->trips & threads);
        if (is_together && !may_meet_in_one_iteration(prover, meeting, loop)) found = loop;
    }
    return found;
}

Fix find_fix(Prover *prover, const Meeting *meeting) {
    const IrKernel *kernel = prover->model->check->kernel;
    const Access *a = meeting->a, *b = meeting->b;
    Group block = {.kind = GROUP_BLOCK}, warp = {GROUP_TILE, WARP_SIZE, 1};
    Fix fix = {.group = stays_within(prover, meeting, block) ? block : (Group){.kind = GROUP_GRID}};
    if (a->is_atomic) return fix;
    const Loop *between = loop_between(prover, meeting),
               *loop = between ? between : common_loop(a->at.loop, b->at.loop);
    const Point *later = &b->at;
    while (later->loop != loop) later = &later->loop->entry;
    Group widest = widest_group(loop);
    fix.outgrown =
        widest.kind != GROUP_THREAD && !stays_within(prover, meeting, widest) ? widest : (Group){0};
    if (widest.kind == GROUP_THREAD || fix.outgrown.kind || (!between && a->at.stmt == b->at.stmt))
        return fix;
    Spread control =
        between ? between->trips : cause_spread(prover->model->check->uniformity[later->stmt->id].control);
    bool only_warps_get_there = control & group_spread(kernel, block) &&
                                !(control & group_spread(kernel, warp)) &&
                                kernel_block_size(kernel) % WARP_SIZE == 0;
    if (widest.kind == GROUP_TILE) fix.group = widest;
    if (widest.kind != GROUP_TILE && only_warps_get_there && stays_within(prover, meeting, warp))
        fix.group = warp;
    fix.stmt = between ? between->entry.stmt : later->stmt;
    fix.ends_body = between;
    return fix;
}

static const char *barrier_of(Arena *arena, Group group) {
    if (group.kind != GROUP_TILE) return group.kind == GROUP_GRID ? "grid.sync()" : "sync_threads()";
    if (group.size == WARP_SIZE) return "warp.sync()";
    return group.stride == 1 ? arena_format(arena, "WarpTile<%d>.sync()", group.size)
                             : arena_format(arena, "WarpTile<%d, %d>.sync()", group.size, group.stride);
}

static bool continues(const IrBlock *block) {
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        if (stmt->kind == IR_CONTINUE ||
            (stmt->kind == IR_IF && (continues(&stmt->body) || continues(&stmt->otherwise))))
            return true;
    }
    return false;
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

static void suggest_other_fix(Diagnostic *error, const Meeting *meeting, Group group,
                              const Unknown *obstacle) {
    const Access *a = meeting->a, *b = meeting->b, *write = b->writes ? b : a;
    const char *barrier = barrier_of(error->arena, group), *method = method_for(write),
               *atomic = atomic_form(error->arena, write, method);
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
        const char *one = group.kind == GROUP_BLOCK && widest_group(b->at.loop).kind >= GROUP_BLOCK
                              ? "let one thread write (`if block.rank == 0`), "
                              : "";
        diagnostic_help(error, "give each thread an element of its own, %sor write with %s", one, atomic);
    } else if (common_loop(a->at.loop, b->at.loop)->member.kind == GROUP_THREAD) {
        diagnostic_help(error, "write to another array; or split the loop in two, with `%s` between",
                        barrier);
    } else {
        diagnostic_help(error,
                        "read into a `let` first, and put `%s` before the write; or write to another array",
                        barrier);
    }
}

void suggest_fix(Diagnostic *error, const Meeting *meeting, Fix fix, const Unknown *obstacle) {
    const char *barrier = barrier_of(error->arena, fix.group);
    if (fix.ends_body) {
        diagnostic_help_at(error, fix.stmt->span,
                           "put `%s` at the %s of this loop's body, so that its iterations stay apart",
                           barrier, continues(&fix.stmt->body) ? "start" : "end");
    } else if (fix.stmt) {
        diagnostic_help_at(error, fix.stmt->span, "put `%s` before this, at a point that all threads reach",
                           barrier);
    } else if (fix.outgrown.kind && !obstacle && !method_for(meeting->b)) {
        diagnostic_help(error,
                        "no barrier in this split loop can order two %ss: give each its own part of `%s`",
                        group_noun(fix.outgrown), meeting->b->array->root->name);
    } else {
        suggest_other_fix(error, meeting, fix.group, obstacle);
    }
}
