// Runs each atomic form on every pair of special values, and then under contention. Returned values must
// chain into a serial history. Without them, the operands are such that any order gives the same end.
#include "atomic_forms.h"
#include "checks.h"
#include "history.h"
#include "launchers.h"
#include "testing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_BLOCKS = 16,
    MOST_THREADS = MOST_BLOCKS * ATOMIC_THREADS,
    MOST_CELLS = MOST_BLOCKS * ATOMIC_CELLS
};

// Each contended cell has one of these.
typedef enum { TAME, ZEROS, SPECIAL, TINY, ROUGH, DIET_END } diet;

typedef struct {
    const atomic_form *form;
    int blocks;
    atomic_update updates[MOST_THREADS];
    uint64_t olds[MOST_THREADS], before[MOST_CELLS], after[MOST_CELLS];
    void *device_updates, *device_olds, *device_cells;
} trial;

// The threads that updated one cell.
typedef struct {
    int threads[MOST_THREADS];
    int count, cell;
} crowd;

// --- Operands

static void plan_pairs(trial *run) {
    const scalar *type = run->form->site.type;
    run->blocks = ATOMIC_CELLS / ATOMIC_THREADS;
    for (int c = 0; c < run->blocks * ATOMIC_CELLS; c++) {
        run->before[c] = scalar_special(type, c % ATOMIC_CELLS / SPECIAL_COUNT);
    }
    for (int t = 0; t < ATOMIC_CELLS; t++) {
        int special = t % SPECIAL_COUNT;
        run->updates[t] = (atomic_update){(uint64_t)t, scalar_special(type, special),
                                          scalar_special(type, (special + 5) % SPECIAL_COUNT)};
    }
}

// Exact in any order, and slow to bring the cell to a value that hides later updates.
static uint64_t tame_operand(const trial *run) {
    const scalar *type = run->form->site.type;
    operation op = run->form->site.method->op;
    uint64_t bit = random_below(run->blocks) ? 0 : UINT64_C(1) << random_below(INT64_C(8) * type->bytes);
    if (op == OP_INC || op == OP_DEC) return 22;
    if (op == OP_AND || op == OP_OR) return scalar_wrap(type, op == OP_AND ? ~bit : bit);
    if (type->kind != KIND_FLOAT) return scalar_wrap(type, random_bits() | (op == OP_MUL));
    if (op == OP_MUL) return scalar_from_number(type, bit ? -2 : random_below(2) ? 1 : -1);
    return scalar_from_number(type, (double)(random_below(2001) - 1000));
}

static uint64_t draw(const trial *run, diet food) {
    const scalar *type = run->form->site.type;
    uint64_t sign = random_bits() & scalar_sign_bit(type);
    if (food == TAME) return tame_operand(run);
    if (food == ZEROS) return scalar_wrap(type, sign);
    if (food == SPECIAL) return scalar_special(type, (int)random_below(SPECIAL_COUNT));
    if (food == TINY) return scalar_wrap(type, sign | (uint64_t)random_below(3));
    return scalar_rough(type, random_bits());
}

static diet diet_of(const atomic_form *form, int cell) {
    const atomic_method *method = form->site.method;
    bool rounds = form->site.type->kind == KIND_FLOAT && method->op >= OP_ADD && method->op <= OP_MUL;
    bool order_matters = rounds || method->family == COMPARE_EXCHANGE || method->op >= OP_INC;
    return order_matters && !form->result_used ? TAME : (diet)(cell / 2 % DIET_END);
}

// Only odd cells are updated, and the ones between must keep their bits.
static void plan_contention(trial *run) {
    run->blocks = (int)test_size(2, MOST_BLOCKS);
    for (int c = 0; c < run->blocks * ATOMIC_CELLS; c++) {
        run->before[c] = c < ATOMIC_CELLS ? draw(run, diet_of(run->form, c)) : run->before[c - ATOMIC_CELLS];
    }
    for (int t = 0; t < run->blocks * ATOMIC_THREADS; t++) {
        int cell = 1 + 2 * (int)random_below(DIET_END);
        diet food = diet_of(run->form, cell);
        uint64_t expected = food == TAME || food == ROUGH ? run->before[cell] : draw(run, food);
        run->updates[t] = (atomic_update){(uint64_t)cell, draw(run, food), expected};
    }
}

// --- The launch. Cells are packed to their own size, low byte first.

static void launch(trial *run, atomic_launcher *launcher, int form) {
    unsigned char packed[sizeof run->before];
    size_t size = (size_t)run->form->site.type->bytes;
    size_t cells = (size_t)run->blocks * ATOMIC_CELLS;
    size_t threads = (size_t)run->blocks * ATOMIC_THREADS;
    for (size_t c = 0; c < cells; c++) memcpy(packed + c * size, &run->before[c], size);
    require_ok(gk_upload(run->device_cells, packed, cells * size));
    require_ok(gk_upload(run->device_updates, run->updates, threads * sizeof *run->updates));
    require_ok(launcher(form, run->device_updates, run->device_cells, run->device_olds, run->blocks));
    require_ok(gk_sync(NULL));
    require_ok(gk_download(run->olds, run->device_olds, threads * sizeof *run->olds));
    require_ok(gk_download(packed, run->device_cells, cells * size));
    memset(run->after, 0, cells * sizeof *run->after);
    for (size_t c = 0; c < cells; c++) memcpy(&run->after[c], packed + c * size, size);
}

// --- The verdict

static uint64_t comparable(const trial *run, uint64_t bits) {
    const atomic_site *site = &run->form->site;
    bits = scalar_wrap(site->type, bits);
    return reference_is_arithmetic(site->method->op, site->type) ? scalar_canonical(site->type, bits) : bits;
}

static uint64_t apply(const trial *run, uint64_t old, int thread, bool flushing) {
    const atomic_update *update = &run->updates[thread];
    const atomic_method *method = run->form->site.method;
    const scalar *type = run->form->site.type;
    if (method->family == COMPARE_EXCHANGE && old != update->expected) return old;
    if (!flushing) return comparable(run, reference_apply(method->op, type, old, update->operand));
    uint64_t sum =
        reference_apply(method->op, type, scalar_flush(type, old), scalar_flush(type, update->operand));
    return comparable(run, scalar_flush(type, sum));
}

static bool results_chain(const trial *run, const crowd *at, bool flushing) {
    history_step steps[MOST_THREADS];
    for (int i = 0; i < at->count; i++) {
        uint64_t old = comparable(run, run->olds[at->threads[i]]);
        steps[i] = (history_step){old, apply(run, old, at->threads[i], flushing)};
    }
    return history_is_serial(steps, at->count, comparable(run, run->before[at->cell]),
                             comparable(run, run->after[at->cell]));
}

// One of the updates that replace a value came last. The other kinds all count, in any order.
static bool end_is_possible(const trial *run, const crowd *at, bool flushing) {
    bool replaces = run->form->site.method->op == OP_REPLACE;
    uint64_t value = run->before[at->cell];
    uint64_t last = comparable(run, run->after[at->cell]);
    for (int i = 0; i < at->count; i++) {
        value = apply(run, replaces ? run->before[at->cell] : value, at->threads[i], flushing);
        if (replaces && value == last) return true;
    }
    return value == last;
}

static bool may_flush(const atomic_site *site) {
    bool adds = site->method->op == OP_ADD || site->method->op == OP_SUB;
    return adds && site->space == GLOBAL && site->type->kind == KIND_FLOAT && site->type->bytes == 4;
}

static bool cell_is_right(const trial *run, const crowd *at) {
    if (at->count == 0) return run->after[at->cell] == run->before[at->cell];
    bool (*explains)(const trial *, const crowd *, bool) =
        run->form->result_used ? results_chain : end_is_possible;
    return explains(run, at, false) || (may_flush(&run->form->site) && explains(run, at, true));
}

static void describe(const trial *run, const crowd *at) {
    printf("cell %d went from %#" PRIx64 " to %#" PRIx64 " in %d updates\n", at->cell, run->before[at->cell],
           run->after[at->cell], at->count);
    for (int i = 0; i < at->count && i < 4; i++) {
        int t = at->threads[i];
        printf("  thread %d gave %#" PRIx64 " and got %#" PRIx64 "\n", t, run->updates[t].operand,
               run->olds[t]);
    }
}

static bool all_cells_are_right(const trial *run) {
    int newest[MOST_CELLS], older[MOST_THREADS]; // a list of threads for each cell, ending in -1
    bool own_rows = atomic_form_scope(run->form) == BLOCK;
    for (int c = 0; c < run->blocks * ATOMIC_CELLS; c++) newest[c] = -1;
    for (int t = 0; t < run->blocks * ATOMIC_THREADS; t++) {
        int cell = (own_rows ? t / ATOMIC_THREADS * ATOMIC_CELLS : 0) + (int)run->updates[t].cell;
        older[t] = newest[cell];
        newest[cell] = t;
    }
    crowd at;
    for (at.cell = 0; at.cell < run->blocks * ATOMIC_CELLS; at.cell++) {
        at.count = 0;
        for (int t = newest[at.cell]; t >= 0; t = older[t]) at.threads[at.count++] = t;
        if (cell_is_right(run, &at)) continue;
        describe(run, &at);
        return false;
    }
    return true;
}

static void check_site(trial *run, atomic_site site, atomic_launcher *launcher) {
    atomic_form forms[MOST_FORMS];
    for (int i = 0, count = atomic_forms(site, forms); i < count; i++) {
        run->form = &forms[i];
        for (int contended = 0; contended < 2; contended++) {
            (contended ? plan_contention : plan_pairs)(run);
            launch(run, launcher, i);
            expect(all_cells_are_right(run), "%s: %s, result %s, %s", atomic_site_name(site).text,
                   atomic_form_call(run->form).text, run->form->result_used ? "used" : "unused",
                   contended ? "under contention" : "on special values");
        }
    }
    run->form = NULL;
}

void check_atomics(void) {
    atomic_site sites[MOST_SITES];
    trial *run = host_zeros(sizeof *run);
    run->device_updates = device_filled(0, sizeof run->updates);
    run->device_olds = device_filled(0, sizeof run->olds);
    run->device_cells = device_filled(0, sizeof run->before);
    for (int i = 0, count = atomic_sites(sites); i < count; i++)
        check_site(run, sites[i], atomic_launchers[i]);
    release_buffers();
}
