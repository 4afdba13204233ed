// `uninit`: each read of shared memory follows a write of that element, in the same run of its declaration.
#include "sema/prove/prover.h"

#include <string.h>

enum { MOST_CELLS = 1 << 16, MOST_WRITERS_SWEPT = 64, MOST_WRITERS_SOLVED = 24 };

// The elements that a write surely fills, if its threads pass the conditions that trying them cannot decide.
typedef struct {
    bool *cells;
    TermList assumed;
} Filled;

typedef struct {
    Prover *prover;
    Map filled; // (write, depth) -> Filled
    Map reported;
} Reads;

typedef struct {
    const Terms *terms;
    const Access *access;
    const Term *guard;
    bool *cells;
    bool has_gap;
} Sweep;

bool is_filling(const Access *access) {
    return access->writes && !access->reads && !access->is_unsafe;
}

// Returns -1 if the element is not known, and -2 if it lies outside the array.
static int64_t cell_of(const Sweep *sweep) {
    const IrVar *root = sweep->access->array->root;
    int64_t cell = 0;
    for (uint32_t axis = 0; axis < sweep->access->indices.count; axis++) {
        Wide index, extent = axis < root->shape.rank ? root->shape.extents[axis]->constant.integer
                                                     : root->type->scalar_count;
        if (!term_evaluate(sweep->terms, sweep->access->indices.items[axis], &index)) return -1;
        if (index < 0 || index >= extent) return -2;
        cell = (int64_t)(cell * extent + index);
    }
    return cell;
}

static void fill_cell(void *context, int rank) {
    Sweep *sweep = context;
    Wide is_made;
    (void)rank;
    int64_t cell = term_evaluate(sweep->terms, sweep->guard, &is_made) && is_made ? cell_of(sweep) : -1;
    if (cell >= 0) sweep->cells[cell] = true;
}

static void read_cell(void *context, int rank) {
    Sweep *sweep = context;
    Wide is_made;
    (void)rank;
    if (sweep->has_gap || (term_evaluate(sweep->terms, sweep->guard, &is_made) && !is_made)) return;
    int64_t cell = cell_of(sweep);
    sweep->has_gap = cell == -1 || (cell >= 0 && !sweep->cells[cell]);
}

// Tries every thread and every iteration of the loops below `depth`. A split loop picks the thread itself, so
// in one the write must not depend on it.
static Filled sweep_write(Prover *prover, const Access *write, uint32_t depth, size_t size) {
    Terms *terms = prover->terms;
    TermList own = loop_counters(terms, write->at.loop, depth),
             outer = loop_counters(terms, write->at.loop, 0);
    TermList conjuncts = term_conjuncts(terms, point_reached(terms, &write->at, false)), subjects = {0};
    outer.count -= own.count;
    Filled filled = {0};
    Sweep sweep = {.terms = terms, .access = write, .guard = term_constant(terms, true)};
    VEC_EACH (conjunct, conjuncts) {
        bool varies = (*conjunct)->roles & ROLE_THREAD || mentions_any(terms, TERM_LIST(*conjunct), own);
        if (varies) sweep.guard = term_and(terms, sweep.guard, *conjunct);
        if (!varies) VEC_PUSH(terms->arena, filled.assumed, *conjunct);
    }
    VEC_PUSH(terms->arena, subjects, sweep.guard);
    VEC_EACH (index, write->indices) VEC_PUSH(terms->arena, subjects, *index);
    Role roles = 0;
    VEC_EACH (subject, subjects) roles |= (*subject)->roles;
    for (const Loop *loop = write->at.loop; loop->depth; loop = loop->entry.loop) {
        bool is_own = loop->depth > depth;
        if (loop->member.kind && (is_own ? loop->group.kind == GROUP_GRID || roles & ROLE_THREAD
                                         : loop->member.kind != GROUP_BLOCK))
            return filled;
    }
    sweep.cells = NEW_ARRAY(terms->arena, bool, size);
    // With no race and no overrun, as many threads as there are elements write one each.
    if (!own.count && term_is(sweep.guard, true) && !write->is_atomic &&
        size == (size_t)kernel_block_size(prover->model->check->kernel)) {
        filled.cells = memset(sweep.cells, true, size);
        return filled;
    }
    if (mentions_any(terms, subjects, outer)) return filled;
    if (for_each_point(prover, (TermList){0}, subjects, fill_cell, &sweep)) filled.cells = sweep.cells;
    return filled;
}

static const bool *cells_filled_for(Reads *reads, const Access *read, const Access *write, TermList known,
                                    size_t size) {
    Arena *arena = reads->prover->terms->arena;
    uint32_t key[] = {write->at.position, common_loop(read->at.loop, write->at.loop)->depth};
    void **slot = map_slot(arena, &reads->filled, key, sizeof key);
    if (!*slot) {
        Filled filled = sweep_write(reads->prover, write, key[1], size);
        *slot = arena_copy(arena, &filled, sizeof filled);
    }
    const Filled *filled = *slot;
    VEC_EACH (assumed, filled->assumed)
        if (!list_has(known, *assumed)) return NULL;
    return filled->cells;
}

static bool is_plainly_written(Reads *reads, const Access *read) {
    Prover *prover = reads->prover;
    const IrVar *root = read->array->root;
    Wide size = (Wide)shape_constant_size(root->shape) * root->type->scalar_count, written = 0;
    if (size < 0 || size > MOST_CELLS || prover->options.uses_solver_only) return false;
    Arena scratch = {0};
    Sweep sweep = {prover->terms, read, point_reached(prover->terms, &read->at, false),
                   NEW_ARRAY(&scratch, bool, (size_t)size), false};
    TermList known = term_conjuncts(prover->terms, sweep.guard);
    int swept = 0;
    VEC_EACH (write, read->array->accesses) {
        if ((*write)->at.position > read->at.position || written == size || swept == MOST_WRITERS_SWEPT)
            break;
        if (!is_filling(*write) ||
            (needs_barrier(read, *write) && !has_barrier_between(*write, read, NULL, true)))
            continue;
        swept++;
        const bool *cells = cells_filled_for(reads, read, *write, known, (size_t)size);
        for (int64_t i = 0; cells && i < size; i++) {
            written += cells[i] && !sweep.cells[i];
            sweep.cells[i] |= cells[i];
        }
    }
    bool is_written = written == size || (written &&
                                          for_each_point(prover, model_position(prover->model, SPREAD_RANK),
                                                         read->indices, read_cell, &sweep) &&
                                          !sweep.has_gap);
    arena_release(&scratch);
    return is_written;
}

static bool may_come_before(const Access *write, const Access *read) {
    return write->at.position < read->at.position ||
           common_loop(write->at.loop, read->at.loop) != read->array->at.loop;
}

static bool is_filled_unsafely(const Access *read) {
    VEC_EACH (write, read->array->accesses)
        if ((*write)->writes && (*write)->is_unsafe && *write != read && may_come_before(*write, read))
            return true;
    return false;
}

// The first write mostly fills the array, so it is tried alone. Returns null if the read is proved.
static const Term *find_doubt(Prover *prover, const Access *read) {
    Terms *terms = prover->terms;
    const Term *is_made = term_and(terms, is_at(prover, &read->at), read->in_bounds);
    VEC(const Access *) writes = {0};
    VEC_EACH (write, read->array->accesses)
        if (is_filling(*write) && may_come_before(*write, read)) VEC_PUSH(terms->arena, writes, *write);
    if (writes.count &&
        refutes(prover, term_and(terms, is_made,
                                 term_not(terms, is_written_by(prover, read, writes.items[0], false)))))
        return NULL;
    const Term *formula = term_and(terms, is_made, facts_about(prover, &read->at, read->indices, is_made));
    formula = term_and(
        terms, formula,
        claim_facts(prover, claims_in(prover, &read->at, read->indices, formula), (Claims){0}, NULL));
    formula = term_and(terms, formula, gap_facts(prover, read, formula));
    uint32_t after = 0; // how many of the writes come later in the text
    while (after < writes.count && writes.items[writes.count - 1 - after]->at.position > read->at.position)
        after++;
    const Term *doubt = formula;
    for (int tries_all = 0; tries_all < 2; tries_all++) {
        doubt = formula;
        for (uint32_t i = 0; i < writes.count; i++) {
            int64_t distance = (int64_t)writes.count - after - i;
            if (i < MOST_WRITERS_SOLVED / 2 ||
                (distance <= MOST_WRITERS_SOLVED / 2 && distance >= -MOST_WRITERS_SOLVED / 2))
                doubt = term_and(terms, doubt,
                                 term_not(terms, is_written_by(prover, read, writes.items[i], tries_all)));
        }
        if (refutes(prover, doubt)) return NULL;
    }
    return doubt;
}

void check_unwritten_reads(Prover *prover) {
    Reads reads = {.prover = prover};
    VEC_EACH (each, prover->trace->accesses) {
        const Access *read = *each;
        if (!read->reads || read->array->filler) continue;
        void **is_reported =
            map_slot(prover->terms->arena, &reads.reported, &read->array->root->id, sizeof(uint32_t));
        const Term *doubt = *is_reported || is_plainly_written(&reads, read) || is_filled_unsafely(read)
                                ? NULL
                                : find_doubt(prover, read);
        if (!doubt) continue;
        *is_reported = prover;
        report_unwritten_read(prover, read, doubt);
    }
}
