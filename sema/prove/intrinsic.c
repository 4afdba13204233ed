// The intrinsics: collectives, counters, atomics and `asm`.
#include "sema/prove/loop.h"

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
    record_access(run, counter, counter_load->span,
                  (Access){.reads = true, .is_unsafe = counter_load->is_unsafe});
    const Term *total = contents(run, counter, TYPE(COUNTER), counter_load->span, false);
    claim_from_counter(run, CLAIM_TOTAL, counter, total, term_constant(run->terms, 0), counter_load->span);
    return total;
}

static Spread outside(const Run *run, Group group) {
    return SPREAD_ALL & ~group_spread(run->model->check->kernel, group);
}

static const char *name_of_take(const IrExpr *take, const IrVar *counter) {
    if (take->intrinsic == INTRINSIC_GROUP_TAKE)
        return "a number that a whole group takes from a counter together";
    return counter->space == SPACE_SHARED ? "a number taken from a block's own counter"
                                          : "a number taken from a counter";
}

static const Term *run_take(Run *run, const IrExpr *expr) {
    View counter = view_of(run, ir_operand(expr, 0));
    const Term *count = value_of(run, ir_operand(expr, 1));
    record_access(run, counter, expr->span,
                  (Access){.reads = true, .writes = true, .is_atomic = true, .scope = SCOPE_DEVICE});
    bool is_shared_by_group = expr->intrinsic == INTRINSIC_GROUP_TAKE;
    const Term *start =
        opaque(run, COUNTER_RANGE, is_shared_by_group ? outside(run, expr->group) : SPREAD_ALL,
               name_of_take(expr, counter.root), expr->span);
    start->unknown->is_taken = true;
    learn(run, term_within(run->terms, count, (Interval){0, (Wide)1 << 31}), FACT_STATED);
    // A group takes from the counter that its first thread names, which the others need not name too.
    bool names_one_counter = true;
    VEC_EACH (index, counter.indices)
        names_one_counter &= !is_shared_by_group || is_uniform_in(run->model, *index, expr->group);
    if (names_one_counter) claim_from_counter(run, CLAIM_TAKE, counter, start, count, expr->span);
    return start;
}

static const Claim *take_that_gives(const Run *run, const Term *value, const Loop *loop) {
    for (uint32_t i = run->trace->claims.count; value && value->unknown && i-- > 0;) {
        const Claim *claim = &run->trace->claims.items[i];
        if (claim->start == value)
            return claim->kind == CLAIM_TAKE && !claim->is_alias && claim->at.loop == loop ? claim : NULL;
    }
    return NULL;
}

// Whether the unknown is applied to just the arguments of `narrower`, and to the counter.
static bool also_counts(const Term *wider, const Term *narrower, const Term *counter) {
    TermList arguments = term_operands(wider), fewer = term_operands(narrower);
    VEC_EACH (argument, fewer)
        if (!list_has(arguments, *argument)) return false;
    return list_has(arguments, counter) && arguments.count == fewer.count + 1;
}

void claim_carried_takes(Run *run, const Induction *induction, const Iteration *iteration) {
    Terms *terms = run->terms;
    Loop *loop = iteration->loop;
    const Term *counter = loop->counters.items[0];
    VEC_EACH (carried, induction->variables) {
        const Claim *first = take_that_gives(run, carried->first, loop->entry.loop),
                    *next = take_that_gives(run, trie_get(iteration->next.locals, carried->root->id), loop);
        if (!first || !next || carried->formula || run->is_quiet) continue;
        const Term *head = term_replace(terms, carried->head, induction->count, counter);
        if (first->array != next->array || first->count != next->count ||
            !term_is(term_all_equal(terms, first->source, next->source), true) ||
            !also_counts(head, first->start, counter) || !also_counts(next->start, first->start, counter))
            continue;
        Claim claim = *next;
        claim.at.position = loop->entry.position;
        claim.at.guard = term_constant(terms, true);
        claim.start = head;
        claim.is_alias = true;
        VEC_PUSH(terms->arena, run->trace->claims, claim);
    }
}

void receive(Run *run, const Term *result, const Term *value, const Term *condition,
             const Substitution *sender) {
    enum { MOST_CLAIMS_SEARCHED = 16 };
    Terms *terms = run->terms;
    if (run->replayed || term_is_constant(result)) return;
    const Term *is_equal = term_equal(terms, result, term_substitute(terms, sender, value));
    learn_about(run, term_implies(terms, condition, is_equal), TERM_LIST(result));
    for (uint32_t i = run->trace->claims.count, searched = 0;
         !run->is_quiet && i-- > 0 && searched++ < MOST_CLAIMS_SEARCHED;) {
        Claim claim = run->trace->claims.items[i];
        if (claim.kind != CLAIM_TAKE || claim.is_alias || claim.at.loop != run->here.loop ||
            !term_mentions(terms, value, claim.start))
            continue;
        claim.at.guard = term_and(terms, term_and(terms, run->state.guard, condition),
                                  term_substitute(terms, sender, claim.at.guard));
        claim.start = term_substitute(terms, sender, claim.start);
        claim.count = term_substitute(terms, sender, claim.count);
        claim.source = term_substitute_all(terms, sender, claim.source);
        claim.is_alias = true;
        VEC_PUSH(terms->arena, run->trace->claims, claim);
    }
}

// The rank that a broadcast or shuffle reads, or null.
static const Term *source_rank(Run *run, const IrExpr *expr, const Term *operand) {
    if (expr->intrinsic == INTRINSIC_BROADCAST || expr->intrinsic == INTRINSIC_SHUFFLE) return operand;
    if (!intrinsic_is_shuffle(expr->intrinsic)) return NULL;
    const Term *own = model_group_rank(run->model, expr->group);
    return expr->intrinsic == INTRINSIC_SHUFFLE_XOR
               ? term_bit_xor(run->terms, own, operand)
               : term_add_multiple(run->terms, own, expr->intrinsic == INTRINSIC_SHUFFLE_UP ? -1 : 1,
                                   operand);
}

static void receive_from_member(Run *run, const IrExpr *expr, const Term *result,
                                const Term *const *operands) {
    const Term *rank = expr->type == TYPE(INT) ? source_rank(run, expr, operands[1]) : NULL;
    if (!rank) return;
    Substitution sender = model_member(run->model, expr->group, rank);
    receive(run, result, operands[0],
            term_within(run->terms, rank, (Interval){0, model_group_size(run->model, expr->group) - 1}),
            &sender);
}

// The values that a term has in any thread. A replay's term speaks of one thread only.
static Interval range_in_any_thread(const Run *run, const Term *value, const Type *type) {
    return run->replayed ? interval_of_type(type) : value->range;
}

// The sum of an int over a group is the same number wherever that sum is taken in one iteration.
static const Term *group_total(Run *run, const IrExpr *expr, const Term *value) {
    Wide size = model_group_size(run->model, expr->group);
    // No sum of a block's worth of such values overflows.
    const Term *is_small = term_within(run->terms, value, (Interval){-((Wide)1 << 51), (Wide)1 << 51});
    if (!run->is_quiet)
        VEC_PUSH(run->terms->arena, run->trace->sum_obligations,
                 (Obligation){.at = next_point(run, expr->span), .check = (IrExpr *)expr, .holds = is_small});
    uintptr_t key[] = {(uintptr_t)value, (uintptr_t)run->here.loop, expr->group.kind,
                       (uintptr_t)expr->group.size, (uintptr_t)expr->group.stride};
    Interval range = interval_product(range_in_any_thread(run, value, TYPE(INT)), (Interval){size, size});
    return apply_here(
        run, shared_unknown(run, key, sizeof key, ROLE_OPAQUE, range, "a sum over threads", expr->span),
        outside(run, expr->group), (TermList){0});
}

static void claim_share(Run *run, const IrExpr *expr, const Term *start, const Term *count,
                        const Term *total) {
    TermList source = loop_counters(run->terms, run->here.loop, 0),
             group = model_group(run->model, expr->group);
    VEC_EACH (part, group) VEC_PUSH(run->terms->arena, source, *part);
    if (run->is_quiet) return;
    VEC_PUSH(run->terms->arena, run->trace->claims,
             (Claim){.at = next_point(run, expr->span),
                     .kind = CLAIM_PREFIX,
                     .start = start,
                     .count = count,
                     .total = total,
                     .source = source,
                     .group = expr->group});
}

// The votes below a thread's own are its share of a prefix sum.
static void claim_votes(Run *run, const IrExpr *ballot, const Term *vote, const Term *votes) {
    Terms *terms = run->terms;
    const Term *own_bit = term_power_of_two(terms, known(run, model_group_rank(run->model, ballot->group)));
    claim_share(run, ballot, count_bits(run, term_modulo(terms, votes, own_bit), ballot->span), vote,
                count_bits(run, votes, ballot->span));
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
    claim_share(run, expr, start, value, total);
    return expr->intrinsic == INTRINSIC_SCAN ? term_add(run->terms, start, value) : start;
}

// `asm` and the collectives of aggregates give their results by writing the operands that are places.
static void run_with_outputs(Run *run, const IrExpr *expr) {
    bool is_asm = expr->intrinsic == INTRINSIC_ASM;
    for (uint32_t i = 0; i < expr->operands.count; i++)
        if (!ir_is_place(ir_operand(expr, i))) value_of(run, ir_operand(expr, i));
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        const IrExpr *place = ir_operand(expr, i);
        if (!ir_is_place(place)) continue;
        View view = view_of(run, place);
        Spread spread = !is_asm && ir_output_is_uniform(expr, i) ? outside(run, expr->group) : SPREAD_ALL;
        const char *name = is_asm ? "an output of `asm`" : "a value that comes from other threads";
        const Term *value = NULL;
        if (type_is_scalar(place->type) && !place->shape.rank)
            value = as_type(run, opaque(run, interval_of_type(place->type), spread, name, expr->span),
                            place->type);
        write_place(run, view, place, value, is_asm || expr->is_unsafe);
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
    // Members with equal values get the same match.
    bool is_by_value = intrinsic == INTRINSIC_MATCH && !type_is(ir_operand(expr, 0)->type, FAMILY_FLOAT);
    const Term *result = apply_here(run, unknown_new(terms, ROLE_OPAQUE, range, name, expr->span),
                                    is_uniform || is_by_value ? outside(run, expr->group) : SPREAD_ALL,
                                    is_by_value ? TERM_LIST(operands[0]) : (TermList){0});
    result = as_type(run, result, expr->type);
    if (intrinsic == INTRINSIC_ASSUME_UNIFORM)
        learn(run, term_equal(terms, result, operands[0]), FACT_STATED);
    if (is_extreme)
        learn(run,
              expr->op == OP_MIN ? term_at_most(terms, result, operands[0])
                                 : term_at_most(terms, operands[0], result),
              FACT_STATED);
    receive_from_member(run, expr, result, operands);
    if (intrinsic == INTRINSIC_BALLOT) claim_votes(run, expr, operands[0], result);
    if (intrinsic == INTRINSIC_ANY) learn(run, term_implies(terms, operands[0], result), FACT_STATED);
    if (intrinsic == INTRINSIC_ALL) learn(run, term_implies(terms, result, operands[0]), FACT_STATED);
    return result;
}

static const Term *run_operands_and_result(Run *run, const IrExpr *expr) {
    bool is_atomic = expr->intrinsic == INTRINSIC_ATOMIC,
         is_scan = expr->intrinsic == INTRINSIC_SCAN || expr->intrinsic == INTRINSIC_EXCLUSIVE_SUM;
    const Term *zero = term_constant(run->terms, 0), *operands[OP_MAX_ARITY] = {zero, zero, zero};
    View cell = is_atomic ? scalar_of(run, ir_operand(expr, 0)) : (View){0};
    for (uint32_t i = is_atomic; i < expr->operands.count; i++) {
        const Term *value = ir_is_place(ir_operand(expr, i)) ? zero : value_of(run, ir_operand(expr, i));
        if (i < COUNT_OF(operands)) operands[i] = value;
    }
    if (is_atomic)
        record_access(run, cell, expr->span,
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
    if (expr->intrinsic == INTRINSIC_ASM || ir_is_joint(expr)) {
        run_with_outputs(run, expr);
    } else {
        bool is_take = expr->intrinsic == INTRINSIC_TAKE || expr->intrinsic == INTRINSIC_GROUP_TAKE;
        result = is_take ? run_take(run, expr) : run_operands_and_result(run, expr);
    }
    if (ir_is_intrinsic(expr, INTRINSIC_SYNC) || ir_is_barrier(expr, GROUP_BLOCK))
        pass_barrier(run, expr->group, expr->span);
    return result;
}
