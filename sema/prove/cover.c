// For a read of shared memory: conditions under which a given write has come first. Each names one thread
// and iteration as the writer. With races excluded, a write that is earlier in the program is earlier in
// time.
#include "sema/prove/prover.h"

// A writer that is still to be chosen.
typedef struct {
    Prover *prover;
    const Access *read, *write;
    Substitution naming;   // from the write's variables to the writer's
    Substitution defaults; // the writer's variables that may be chosen, and a first guess for each
    TermList imposed;      // those that split loops choose
    uint32_t known_depth;  // down to here the writer's iterations, and that it owns them, are given
    const Term *condition;
} Writer;

// An atomic write does not race with an atomic read, nor any write with one in `unsafe`.
bool needs_barrier(const Access *read, const Access *write) {
    return read->is_unsafe || (read->is_atomic && write->is_atomic);
}

static void leave_open(Writer *writer, const Term *variable, const Term *guess) {
    Terms *terms = writer->prover->terms;
    if (!term_is_variable(variable)) return;
    substitution_add(terms, &writer->naming, variable, twin_of(terms, variable));
    substitution_add(terms, &writer->defaults, twin_of(terms, variable), guess);
}

// The writer's rank is made of fields of bits: some that split loops impose, and others that may be chosen.
static void compose_rank(Writer *writer, Spread imposed) {
    Terms *terms = writer->prover->terms;
    const Model *model = writer->prover->model;
    const Term *rank = term_constant(terms, 0);
    int threads = kernel_block_size(model->check->kernel);
    for (int low = 0, high; (threads - 1) >> low; low = high) {
        for (high = low; (threads - 1) >> high && (imposed >> high & 1) == (imposed >> low & 1);) high++;
        const Term *field =
            term_variable(terms, ROLE_THREAD, (Interval){0, (wide_min(threads, 1 << high) - 1) >> low}, NULL);
        const Term *readers = term_divide(terms, model_rank(model), term_constant(terms, 1 << low));
        if (imposed >> low & 1) {
            VEC_PUSH(terms->arena, writer->imposed, field);
        } else {
            substitution_add(terms, &writer->defaults, field,
                             term_modulo(terms, readers, term_constant(terms, 1 << (high - low))));
        }
        rank = term_add_multiple(terms, rank, 1 << low, field);
    }
    Substitution ids = model_member(model, (Group){.kind = GROUP_BLOCK}, rank);
    for (uint32_t i = 0; i < ids.from.count; i++)
        substitution_add(terms, &writer->naming, ids.from.items[i], ids.to.items[i]);
}

// Leaves the deeper loops' iterations open. Returns false if it cannot be known that this block runs them.
static bool open_iterations(Writer *writer, Spread *imposed) {
    const IrKernel *kernel = writer->prover->model->check->kernel;
    *imposed = 0;
    for (const Loop *loop = writer->write->at.loop; loop->depth > writer->known_depth;
         loop = loop->entry.loop) {
        if (loop->member.kind)
            *imposed |= group_spread(kernel, loop->group) & ~group_spread(kernel, loop->member);
        VEC_EACH (counter, loop->counters)
            if (!list_has(writer->naming.from, *counter))
                leave_open(writer, *counter, term_constant(writer->prover->terms, 0));
    }
    return !(*imposed & SPREAD_BLOCKS && model_has_several_blocks(writer->prover->model));
}

// The write's indices equal the read's. A guard such as `lane == 0` pins the writer down as well.
static TermList equations_for(const Writer *writer, const Term *is_made) {
    Terms *terms = writer->prover->terms;
    TermList equations = term_substitute_all(terms, &writer->naming, writer->write->indices),
             conjuncts = term_conjuncts(terms, is_made);
    for (uint32_t axis = 0; axis < equations.count; axis++)
        equations.items[axis] =
            term_subtract(terms, equations.items[axis], writer->read->indices.items[axis]);
    VEC_EACH (conjunct, conjuncts)
        if ((*conjunct)->kind == TERM_ZERO) VEC_PUSH(terms->arena, equations, (*conjunct)->operands[0]);
    return equations;
}

// Whom split loops pick is a function of the iterations and the rest of the writer, the same for each write
// in them. A member is picked after the index is chosen, so the choice must not depend on it.
static const Term *with_members(const Writer *writer, const Substitution *choice, const Term *covers) {
    Terms *terms = writer->prover->terms;
    if (mentions_any(terms, choice->to, writer->imposed)) return term_constant(terms, false);
    TermList arguments = term_substitute_all(
        terms, choice,
        term_substitute_all(terms, &writer->naming, loop_counters(terms, writer->write->at.loop, 0)));
    VEC_EACH (value, choice->to) VEC_PUSH(terms->arena, arguments, *value);
    for (uint32_t i = 0; i < writer->imposed.count; i++) {
        const Term *field = writer->imposed.items[i];
        uintptr_t key[] = {(uintptr_t)writer->write->at.loop, writer->known_depth, i};
        void **member = map_slot(terms->arena, &writer->prover->members, key, sizeof key);
        if (!*member) *member = unknown_new(terms, ROLE_OWNER, field->range, NULL, (Span){0});
        covers = term_replace(terms, covers, field, term_apply(terms, *member, arguments));
    }
    return covers;
}

static const Term *choose_writer(const Writer *writer) {
    Terms *terms = writer->prover->terms;
    const Access *write = writer->write;
    const Term *is_made = point_reached(terms, &write->at, false);
    Substitution choice = solve_equations(
        terms, equations_for(writer, term_substitute(terms, &writer->naming, is_made)), &writer->defaults);
    for (const Loop *loop = write->at.loop; loop->depth; loop = loop->entry.loop)
        if (loop->depth <= writer->known_depth) is_made = term_and(terms, is_made, loop->is_owned);
    is_made = term_and(terms, term_substitute(terms, &writer->naming, is_made), writer->condition);
    is_made = term_and(terms, is_made,
                       term_all_equal(terms, writer->read->indices,
                                      term_substitute_all(terms, &writer->naming, write->indices)));
    const Term *covers = term_substitute(terms, &choice, is_made);
    for (uint32_t i = 0; i < choice.from.count; i++) {
        // Where a counter's range is as wide as can be, it is the loop's own condition that bounds it.
        Interval range = choice.from.items[i]->range;
        const Term *exists = range.high > INT64_MAX
                                 ? term_at_most(terms, term_constant(terms, range.low), choice.to.items[i])
                                 : term_within(terms, choice.to.items[i], range);
        covers = term_and(terms, exists, covers);
    }
    return with_members(writer, &choice, covers);
}

// The writer is in an earlier iteration of `earlier`, if that is not null: the one just before, or any.
typedef struct {
    const Loop *earlier;
    bool is_just_before, is_same_thread;
} Lead;

static const Term *follow_lead(Prover *prover, const Access *read, const Access *write, Lead lead) {
    Terms *terms = prover->terms;
    const Term *no = term_constant(terms, false);
    Writer writer = {.prover = prover,
                     .read = read,
                     .write = write,
                     .condition = term_not(terms, no),
                     .known_depth = lead.earlier ? lead.earlier->depth - 1
                                                 : common_loop(read->at.loop, write->at.loop)->depth};
    if (lead.earlier) {
        const Term *counter = lead.earlier->counters.items[0], *before = term_offset(terms, counter, -1);
        if (lead.is_just_before) substitution_add(terms, &writer.naming, counter, before);
        writer.condition = lead.is_just_before ? term_within(terms, before, counter->range)
                                               : term_less(terms, twin_of(terms, counter), counter);
    }
    Spread imposed;
    if (!open_iterations(&writer, &imposed)) return no;
    imposed &= SPREAD_RANK;
    if (lead.is_same_thread) return imposed ? no : choose_writer(&writer);
    if (needs_barrier(read, write) && !has_barrier_between(write, read, lead.earlier, true)) return no;
    if (imposed) compose_rank(&writer, imposed);
    for (int axis = 0; axis < 3 && !imposed; axis++)
        leave_open(&writer, prover->model->thread[axis], prover->model->thread[axis]);
    return choose_writer(&writer);
}

const Term *is_written_by(Prover *prover, const Access *read, const Access *write, bool tries_all) {
    Terms *terms = prover->terms;
    const Term *any = term_constant(terms, false);
    for (int is_same_thread = 0; is_same_thread <= tries_all; is_same_thread++) {
        if (write->at.position < read->at.position)
            any = term_or(terms, any,
                          follow_lead(prover, read, write, (Lead){.is_same_thread = is_same_thread}));
        const Loop *loop = common_loop(read->at.loop, write->at.loop);
        for (; tries_all && loop->depth > read->array->at.loop->depth; loop = loop->entry.loop)
            for (int is_just_before = 0; is_just_before < 2 && !loop->member.kind; is_just_before++)
                any = term_or(terms, any,
                              follow_lead(prover, read, write, (Lead){loop, is_just_before, is_same_thread}));
    }
    return any;
}

static const Term *last_index(const Access *access) {
    return access->indices.items[access->array->root->shape.rank - 1];
}

// That some thread's run of the claim holds the read's last index, and no write of that thread fills it.
static const Term *is_in_unfilled(Prover *prover, const Access *read, const Claim *claim,
                                  uint32_t shared_depth) {
    Terms *terms = prover->terms;
    Substitution holder = {0};
    TermList variables = loop_counters(terms, claim->at.loop, shared_depth),
             ids = model_position(prover->model, SPREAD_RANK);
    VEC_EACH (id, ids) VEC_PUSH(terms->arena, variables, *id);
    VEC_EACH (variable, variables)
        substitution_add(terms, &holder, *variable,
                         term_variable(terms, (*variable)->roles, (*variable)->range, NULL));
    const Term *offset =
        term_subtract(terms, last_index(read), term_substitute(terms, &holder, claim->start));
    const Term *holds = term_substitute(terms, &holder, point_reached(terms, &claim->at, true));
    holds = term_and(terms, holds, term_at_most(terms, term_constant(terms, 0), offset));
    holds = term_and(terms, holds, term_less(terms, offset, term_substitute(terms, &holder, claim->count)));
    if (claim->kind == CLAIM_PREFIX)
        holds = term_and(
            terms, holds,
            term_all_equal(terms, claim->source, term_substitute_all(terms, &holder, claim->source)));
    VEC_EACH (each, read->array->accesses) {
        const Access *write = *each;
        if (!is_filling(write) || write->at.position > read->at.position ||
            !loop_encloses(claim->at.loop, write->at.loop) ||
            common_loop(read->at.loop, write->at.loop)->depth > shared_depth ||
            !term_mentions(terms, last_index(write), claim->start) ||
            (needs_barrier(read, write) && !has_barrier_between(write, read, NULL, true)))
            continue;
        Writer writer = {.prover = prover,
                         .read = read,
                         .write = write,
                         .known_depth = claim->at.loop->depth,
                         .condition = term_constant(terms, true)};
        for (uint32_t i = 0; i < holder.from.count; i++)
            substitution_add(terms, &writer.naming, holder.from.items[i], holder.to.items[i]);
        Spread imposed;
        if (open_iterations(&writer, &imposed) && !imposed)
            holds = term_and(terms, holds, term_not(terms, choose_writer(&writer)));
    }
    return holds;
}

// Takes leave no gaps between a shared counter's first value and its total, and nor do shares of a sum.
const Term *gap_facts(Prover *prover, const Access *read, const Term *goal) {
    Terms *terms = prover->terms;
    const Term *facts = term_constant(terms, true);
    Claims claims =
        read->array->root->shape.rank ? claims_in(prover, &read->at, read->indices, goal) : (Claims){0};
    VEC_EACH (each, claims) {
        const Claim *whole = *each;
        const Array *counter = whole->array;
        if (whole->kind == CLAIM_TAKE || (counter && (counter->root->space != SPACE_SHARED ||
                                                      counter->root->shape.rank || !counter->filler)))
            continue;
        const Term *is_unfilled = counter ? term_constant(terms, false)
                                          : is_in_unfilled(prover, read, whole, whole->at.loop->depth);
        VEC_EACH (take, prover->trace->claims) {
            if (!counter || take->array != counter || take->kind != CLAIM_TAKE || take->is_alias) continue;
            bool may_come_first = take->at.position < whole->at.position ||
                                  common_loop(take->at.loop, whole->at.loop) != counter->at.loop;
            if (may_come_first)
                is_unfilled =
                    term_or(terms, is_unfilled, is_in_unfilled(prover, read, take, counter->at.loop->depth));
        }
        const Term *is_below =
            term_and(terms, point_reached(terms, &whole->at, true),
                     term_less(terms, last_index(read), counter ? whole->start : whole->total));
        is_below = term_and(
            terms, is_below,
            term_at_most(terms, counter ? counter->filler : term_constant(terms, 0), last_index(read)));
        facts = term_and(terms, facts, term_implies(terms, is_below, is_unfilled));
    }
    return facts;
}
