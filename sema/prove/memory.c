// Accesses to memory, and the intrinsics.
#include "sema/prove/run.h"

static const Interval counter_range = {0, (Wide)1 << 62};

void declare_array(Run *run, const IrVar *root, const Term *filler, Span span) {
    const Array *earlier = run->memory[root->id].array;
    run->memory[root->id] =
        (Memory){.array = NEW(run->terms->arena, Array, .at = next_point(run, span), .root = root,
                              .filler = filler, .run = earlier ? earlier->run + 1 : 0)};
}

static View narrowed(Run *run, View view, const Term *index) {
    TermList indices = {0};
    VEC_EACH (earlier, view.indices) VEC_PUSH(run->terms->arena, indices, *earlier);
    VEC_PUSH(run->terms->arena, indices, term_add(run->terms, view.start, index));
    return (View){view.root, indices, term_constant(run->terms, 0)};
}

View view_of(Run *run, const IrExpr *place) {
    if (place->kind == IR_PLACE)
        return place->var->kind == VAR_ALIAS
                   ? run->views[place->var->id]
                   : (View){.root = place->var, .start = term_constant(run->terms, 0)};
    View view = view_of(run, ir_operand(place, 0));
    const Term *index = value_of(run, ir_operand(place, 1));
    if (place->kind == IR_ELEMENT) return narrowed(run, view, index);
    view.start = term_add(run->terms, view.start, index);
    return view;
}

// A buffer's extents are defined at the top of the kernel, and a shared array's just before it.
static void record(Run *run, View view, Span span, Access how) {
    Terms *terms = run->terms;
    if (view.root->space == SPACE_LOCAL || !view.root->is_writable || run->is_quiet || !run_is_live(run))
        return;
    Access *access = arena_copy(terms->arena, &how, sizeof how);
    access->at = next_point(run, span);
    access->array = run->memory[view.root->id].array;
    access->indices = view.indices;
    access->in_bounds = term_constant(terms, true);
    for (uint32_t axis = 0; axis < view.indices.count; axis++) {
        const Term *index = view.indices.items[axis], *extent = value_of(run, view.root->shape.extents[axis]);
        access->in_bounds = term_and(
            terms, term_and(terms, access->in_bounds, term_at_most(terms, term_constant(terms, 0), index)),
            term_less(terms, index, extent));
    }
    VEC_PUSH(terms->arena, access->array->accesses, access);
    VEC_PUSH(terms->arena, run->trace->accesses, access);
    if (how.writes) run->memory[view.root->id].contents = NULL;
}

// With no race, threads that read one element in one iteration, with no barrier or write between, agree.
static const Term *contents(Run *run, View view, Interval range, Span span, bool is_unsafe) {
    const IrVar *root = view.root;
    if (!root->is_writable && root->space == SPACE_GLOBAL) {
        Unknown *input = shared_unknown(run, &root, sizeof root, ROLE_INPUT, range, root->name, span);
        input->type = root->type;
        return known(run, term_apply(run->terms, input, view.indices));
    }
    if (root->space == SPACE_LOCAL)
        return opaque(run, range, SPREAD_ALL, "an element of a thread's own array", span);
    if (load_may_race(run->model->writes, root, is_unsafe))
        return opaque(run, range, SPREAD_ALL, "a value that `unsafe` code may change", span);
    Memory *memory = &run->memory[root->id];
    if (!memory->contents || memory->epoch != run->epoch)
        memory->contents = unknown_new(run->terms, ROLE_OPAQUE, range, "a value loaded from memory", span);
    memory->epoch = run->epoch;
    return apply_here(run, memory->contents, root->space == SPACE_SHARED ? SPREAD_BLOCKS : 0, view.indices);
}

const Term *load(Run *run, const IrExpr *expr) {
    View view = view_of(run, ir_operand(expr, 0));
    const Term *value = is_tracked(view.root) ? trie_get(run->state.locals, view.root->id) : NULL;
    if (value) return value;
    record(run, view, expr->span, (Access){.reads = true, .is_unsafe = expr->is_unsafe});
    return as_type(run, contents(run, view, interval_of_type(expr->type), expr->span, expr->is_unsafe),
                   expr->type);
}

static void touch_all(Run *run, View view, Shape shape, Span span, Access how) {
    if (!shape.rank) {
        record(run, view, span, how);
        return;
    }
    if (view.root->space == SPACE_LOCAL || !view.root->is_writable) return;
    const Term *length = value_of(run, shape.extents[0]);
    Shape row = {shape.rank - 1, shape.extents + 1};
    if (run->replayed && term_is_constant(length)) {
        for (Wide i = 0; i < length->constant && run_is_live(run); i++) {
            run_block(run, &(IrBlock){0});
            touch_all(run, narrowed(run, view, term_constant(run->terms, i)), row, span, how);
        }
        return;
    }
    State before = run->state;
    Loop *loop = open_loop(run, TERM_LIST(length), span);
    touch_all(run, narrowed(run, view, loop->counters.items[0]), row, span, how);
    close_loop(run, loop);
    run->state = before;
}

void run_assignment(Run *run, const IrStmt *stmt) {
    const IrExpr *place = stmt_operand(stmt, 0), *source = stmt_operand(stmt, 1);
    View target = view_of(run, place);
    if (stmt->kind == IR_COPY) {
        touch_all(run, view_of(run, source), source->shape, source->span,
                  (Access){.reads = true, .is_unsafe = stmt->is_unsafe});
    } else {
        const Term *value = value_of(run, source);
        if (is_tracked(target.root)) set_local(run, target.root, value);
    }
    touch_all(run, target, place->shape, place->span, (Access){.writes = true, .is_unsafe = stmt->is_unsafe});
}

// A shared counter is a new one in each block, and in each run of its declaration.
static void claim_from_counter(Run *run, ClaimKind kind, View counter, const Term *start, const Term *count,
                               Span span) {
    Arena *arena = run->terms->arena;
    const Array *array = run->memory[counter.root->id].array;
    TermList source = loop_counters(run->terms, array->at.loop, 0);
    TermList block = model_position(run->model, counter.root->space == SPACE_SHARED ? SPREAD_BLOCKS : 0);
    VEC_EACH (part, block) VEC_PUSH(arena, source, *part);
    VEC_EACH (index, counter.indices) VEC_PUSH(arena, source, *index);
    if (!run->is_quiet)
        VEC_PUSH(arena, run->trace->claims,
                 (Claim){.at = next_point(run, span),
                         .kind = kind,
                         .start = start,
                         .count = count,
                         .array = array,
                         .source = source});
}

const Term *read_total(Run *run, const IrExpr *counter_load) {
    View counter = view_of(run, ir_operand(counter_load, 0));
    record(run, counter, counter_load->span, (Access){.reads = true, .is_unsafe = counter_load->is_unsafe});
    const Term *total = contents(run, counter, counter_range, counter_load->span, false);
    total->unknown->name = "a counter's total";
    claim_from_counter(run, CLAIM_TOTAL, counter, total, term_constant(run->terms, 0), counter_load->span);
    return total;
}

static Spread outside(const Run *run, Group group) {
    return SPREAD_ALL & ~group_spread(run->model->check->kernel, group);
}

static const Term *run_take(Run *run, const IrExpr *expr) {
    View counter = view_of(run, ir_operand(expr, 0));
    const Term *count = value_of(run, ir_operand(expr, 1));
    record(run, counter, expr->span,
           (Access){.reads = true, .writes = true, .is_atomic = true, .scope = SCOPE_DEVICE});
    bool is_shared_by_group = expr->intrinsic == INTRINSIC_GROUP_TAKE;
    const Term *start =
        opaque(run, counter_range, is_shared_by_group ? outside(run, expr->group) : SPREAD_ALL,
               "a number taken from a counter", expr->span);
    learn(run, term_within(run->terms, count, (Interval){0, (Wide)1 << 31}), true);
    // A group takes from the counter that its first thread names, which the others need not name too.
    bool names_one_counter = true;
    VEC_EACH (index, counter.indices)
        names_one_counter &= !is_shared_by_group || is_uniform_in(run->model, *index, expr->group);
    if (names_one_counter) claim_from_counter(run, CLAIM_TAKE, counter, start, count, expr->span);
    return start;
}

// The values that a term has in any thread. A replay's term speaks of one thread only.
static Interval range_in_any_thread(const Run *run, const Term *value, const Type *type) {
    return run->replayed ? interval_of_type(type) : value->range;
}

// The sum of an int over a group is the same number wherever that sum is taken in one iteration.
static const Term *group_total(Run *run, const IrExpr *expr, const Term *value) {
    Wide size =
        expr->group.kind == GROUP_TILE ? expr->group.size : kernel_block_size(run->model->check->kernel);
    uintptr_t key[] = {(uintptr_t)value, (uintptr_t)run->here.loop, expr->group.kind,
                       (uintptr_t)expr->group.size, (uintptr_t)expr->group.stride};
    Interval range = interval_product(range_in_any_thread(run, value, TYPE(INT)), (Interval){size, size});
    return apply_here(
        run, shared_unknown(run, key, sizeof key, ROLE_OPAQUE, range, "a sum over threads", expr->span),
        outside(run, expr->group), (TermList){0});
}

static const Term *run_scan(Run *run, const IrExpr *expr, const Term *value) {
    const IrVar *receiver = view_of(run, ir_operand(expr, 1)).root;
    if (expr->type != TYPE(INT) || expr->op != OP_ADD) {
        Interval range = interval_of_type(expr->type);
        set_local(run, receiver,
                  as_type(run,
                          opaque(run, range, outside(run, expr->group), "the total of a scan", expr->span),
                          expr->type));
        return as_type(
            run, opaque(run, range, SPREAD_ALL, "the result of a scan that is no sum of `int`s", expr->span),
            expr->type);
    }
    const Term *total = group_total(run, expr, value);
    const Term *start =
        opaque(run, interval_hull(total->range, (Interval){0, 0}), SPREAD_ALL, "a prefix sum", expr->span);
    set_local(run, receiver, total);
    TermList source = loop_counters(run->terms, run->here.loop, 0),
             group = model_group(run->model, expr->group);
    VEC_EACH (part, group) VEC_PUSH(run->terms->arena, source, *part);
    VEC_PUSH(run->terms->arena, run->trace->claims,
             (Claim){.at = next_point(run, expr->span),
                     .kind = CLAIM_PREFIX,
                     .start = start,
                     .count = value,
                     .total = total,
                     .source = source,
                     .group = expr->group});
    return expr->intrinsic == INTRINSIC_SCAN ? term_add(run->terms, start, value) : start;
}

static void run_asm(Run *run, const IrExpr *expr) {
    VEC_EACH (each, expr->operands) {
        const IrExpr *operand = *each;
        if (!ir_is_place(operand)) {
            value_of(run, operand);
            continue;
        }
        View view = view_of(run, operand);
        if (is_tracked(view.root))
            set_local(
                run, view.root,
                opaque(run, interval_of_type(operand->type), SPREAD_ALL, "an output of `asm`", expr->span));
        record(run, view, operand->span, (Access){.writes = true, .is_unsafe = true});
    }
}

// Of most results, only this is known: who shares them, and whether they are some member's operand.
static const Term *collective_result(Run *run, const IrExpr *expr, const Term *const *operands) {
    Terms *terms = run->terms;
    Intrinsic intrinsic = expr->intrinsic;
    bool is_extreme = intrinsic == INTRINSIC_REDUCE && (expr->op == OP_MIN || expr->op == OP_MAX) &&
                      !type_is(expr->type, FAMILY_FLOAT);
    Interval range = interval_of_type(expr->type);
    if (intrinsic == INTRINSIC_REDUCE && expr->op == OP_ADD && expr->type == TYPE(INT))
        return group_total(run, expr, operands[0]);
    if (is_extreme || intrinsic == INTRINSIC_BROADCAST || intrinsic == INTRINSIC_ASSUME_UNIFORM ||
        intrinsic_is_shuffle(intrinsic))
        range = interval_hull(range_in_any_thread(run, operands[0], expr->type),
                              operands[expr->operands.count == 3 ? 2 : 0]->range);
    if (intrinsic == INTRINSIC_BALLOT || intrinsic == INTRINSIC_MATCH)
        range.high = ((Wide)1 << expr->group.size) - 1;
    bool is_uniform = ir_intrinsics[intrinsic].result == RESULT_UNIFORM;
    const char *name = intrinsic == INTRINSIC_ATOMIC ? "the result of an atomic operation"
                                                     : "a value that comes from other threads";
    const Term *result = as_type(
        run, opaque(run, range, is_uniform ? outside(run, expr->group) : SPREAD_ALL, name, expr->span),
        expr->type);
    if (intrinsic == INTRINSIC_ASSUME_UNIFORM) learn(run, term_equal(terms, result, operands[0]), true);
    if (is_extreme)
        learn(run,
              expr->op == OP_MIN ? term_at_most(terms, result, operands[0])
                                 : term_at_most(terms, operands[0], result),
              true);
    if (intrinsic == INTRINSIC_ANY) learn(run, term_implies(terms, operands[0], result), true);
    if (intrinsic == INTRINSIC_ALL) learn(run, term_implies(terms, result, operands[0]), true);
    return result;
}

static const Term *run_operands_and_result(Run *run, const IrExpr *expr) {
    bool is_atomic = expr->intrinsic == INTRINSIC_ATOMIC,
         is_scan = expr->intrinsic == INTRINSIC_SCAN || expr->intrinsic == INTRINSIC_EXCLUSIVE_SUM;
    const Term *zero = term_constant(run->terms, 0), *operands[OP_MAX_ARITY] = {zero, zero, zero};
    View cell = is_atomic ? view_of(run, ir_operand(expr, 0)) : (View){0};
    for (uint32_t i = is_atomic; i < expr->operands.count; i++) {
        const Term *value = ir_is_place(ir_operand(expr, i)) ? zero : value_of(run, ir_operand(expr, i));
        if (i < COUNT_OF(operands)) operands[i] = value;
    }
    if (is_atomic)
        record(run, cell, expr->span,
               (Access){.reads = expr->method != ATOMIC_STORE,
                        .writes = expr->method != ATOMIC_LOAD,
                        .is_atomic = true,
                        .is_unsafe = expr->is_unsafe,
                        .scope = expr->scope});
    return is_scan      ? run_scan(run, expr, operands[0])
           : expr->type ? collective_result(run, expr, operands)
                        : zero;
}

const Term *run_intrinsic(Run *run, const IrExpr *expr) {
    const Term *result = term_constant(run->terms, 0);
    if (expr->intrinsic == INTRINSIC_ASM) {
        run_asm(run, expr);
    } else {
        bool is_take = expr->intrinsic == INTRINSIC_TAKE || expr->intrinsic == INTRINSIC_GROUP_TAKE;
        result = is_take ? run_take(run, expr) : run_operands_and_result(run, expr);
    }
    if (ir_is_intrinsic(expr, INTRINSIC_SYNC) || ir_is_barrier(expr, GROUP_BLOCK))
        pass_barrier(run, expr->group, expr->span);
    return result;
}
