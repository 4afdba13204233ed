// The symbolic executor that makes a trace. This header is what its files share.
#ifndef SEMA_PROVE_RUN_H
#define SEMA_PROVE_RUN_H

#include "sema/prove/trace.h"

typedef struct {
    const Term *guard;  // false where nothing gets to
    const Trie *locals; // by variable: the term in a thread's scalar
    const Term *result; // of a function that has returned
} State;

#define COUNTER_RANGE ((Interval){0, (Wide)1 << 62})

// A place: indices on the root's first axes, and where the view starts along the next.
typedef struct {
    const IrVar *root;
    TermList indices;
    const Term *start;
} View;

typedef struct {
    State *after_loop, *next_iteration, *after_function;
    const Type *result;
} Targets;

// Loads of an array give the same values until something happens that could change them.
typedef struct {
    Array *array;
    uint32_t runs;
    struct {
        const Access *access;
        const Term *value;
    } stored;                // by the last write, if that was a plain store
    uint32_t version, epoch; // no version until the next load
} Memory;

typedef struct {
    Model *model;
    Terms *terms;
    Trace *trace;
    const Substitution *replayed;
    struct Prover *prover; // for loops' invariants; null in a replay
    const Term **values;   // by variable
    View *views;           // by variable
    Memory *memory;        // by root
    uint32_t epoch;
    State state;
    Point here;
    Targets targets;
    bool is_quiet; // the code is only being tried, so nothing is recorded
} Run;

// run.c
void run_block(Run *run, const IrBlock *block);
const Term *run_call(Run *run, const IrExpr *call);
bool run_is_live(const Run *run);
State no_state(Run *run);
State join_states(Run *run, State a, State b);
// Ends the current path at `target`.
void jump_to(Run *run, State *target);
void set_local(Run *run, const IrVar *root, const Term *value);
Point next_point(Run *run, Span span);
void learn(Run *run, const Term *holds, FactKind kind);
// A fact that is of use only to questions about one of these unknowns.
void learn_about(Run *run, const Term *holds, TermList subjects);
void pass_barrier(Run *run, Group group, Span span);

// value.c
const Term *value_of(Run *run, const IrExpr *expr);
// In a replay, puts in what is known of the ids, parameters and inputs.
const Term *known(Run *run, const Term *term);
// The unknown that all runs share under this key.
Unknown *shared_unknown(Run *run, const void *key, size_t size, Role role, Interval range, const char *name,
                        Span span);
// Applies an unknown to the current iterations, and to those bits of the thread's position.
const Term *apply_here(Run *run, Unknown *unknown, Spread spread, TermList further);
// A value that is not followed. Threads that agree in `spread` agree on it, in the same iteration.
const Term *opaque(Run *run, Interval range, Spread spread, const char *name, Span span);
// The form that values of the type have: for a bool, a condition.
const Term *as_type(Run *run, const Term *value, const Type *type);

// operation.c. Returns the result, and sets `is_defined` to when the operation does not fault.
const Term *apply_operation(Run *run, const IrExpr *expr, const Term *const *operands,
                            const Term **is_defined);
// Of a number that is not negative.
const Term *count_bits(Run *run, const Term *bits, Span span);
const Term *term_of_constant(Terms *terms, const Type *type, Constant constant);

// memory.c
// Takes the view's next index.
View narrowed(Run *run, View view, const Term *index);
View view_of(Run *run, const IrExpr *place);
// The view of a scalar place, with an index for every axis.
View scalar_of(Run *run, const IrExpr *place);
void record_access(Run *run, View view, Span span, Access how);
const Term *contents(Run *run, View view, const Type *type, Span span, bool is_unsafe);
const Term *load(Run *run, const IrExpr *expr);
// Gives each scalar of the place this value, or values that are not followed if it is null.
void write_place(Run *run, View view, const IrExpr *place, const Term *value, bool is_unsafe);
void run_assignment(Run *run, const IrStmt *stmt);
void declare_array(Run *run, const IrVar *root, const Term *filler, Span span);

// intrinsic.c
const Term *run_intrinsic(Run *run, const IrExpr *expr);
// Given the condition, `result` is what `value` is in the thread, of this iteration, that `sender` names.
void receive(Run *run, const Term *result, const Term *value, const Term *condition,
             const Substitution *sender);
const Term *read_total(Run *run, const IrExpr *counter_load);

// local.c: a thread's own arrays and aggregates. Each is one term over stand-ins for its indices.
// The values that any of its scalars can have.
Interval range_of_local(const IrVar *root);
// A value for the whole variable, scalar or not, of which nothing is known.
const Term *unknown_local(Run *run, const IrVar *root, Unknown *unknown, Spread spread, TermList further);
void begin_local(Run *run, const IrVar *root, const Term *value);
const Term *read_local(Run *run, View view);
// The view's open axes have these lengths. A null value is unknown.
void write_local(Run *run, View view, TermList lengths, const Term *value, Span span);
// The element of `source` that a copy to `target` puts at the stand-ins.
View copied_element(Run *run, View target, View source, uint32_t open_axes);

// loop.c, iteration.c
void run_loop(Run *run, const IrStmt *stmt);
// Starts a loop with one counter for each of the lengths, and makes it the current one.
Loop *open_loop(Run *run, TermList lengths, Span span);
void close_loop(Run *run, Loop *loop);

// carried.c
typedef struct {
    IrVars changed, declared; // of a thread's own variables
    bool shifts_by_counter;
} LoopScan;

const LoopScan *scan_loop(Model *model, const IrStmt *loop);

#endif
