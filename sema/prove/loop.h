// What the files that run loops share.
#ifndef SEMA_PROVE_LOOP_H
#define SEMA_PROVE_LOOP_H

#include "sema/ir/build.h"
#include "sema/prove/run.h"

// What is left to run of a loop.
typedef struct {
    const IrStmt *stmt;
    const LoopScan *scan;
    TermList starts, lengths; // one for each counter; none for `while`
    const Term *step, *end;   // of a `for` over a range
    const Term *number;       // of the next index, while the loop is unrolled
} Remaining;

// A variable that a loop changes. Its terms speak of the time after `count` iterations.
typedef struct {
    const IrVar *root;
    const Term *first;
    const Term *head;    // its value, as an unknown
    const Term *next;    // its value one iteration later, given the heads; null if that is not followed
    const Term *formula; // its value, with no head in it; null if there is none
    bool is_regular;     // it counts or cycles, so unrolling would tell no more
} Carried;

// One run of a loop's body, for an iteration that stands for all.
typedef struct {
    Loop *loop;
    State next, left, returned; // at its end, where it leaves the loop, and where it leaves the function
    const Fact *facts;
} Iteration;

typedef struct {
    const Term *count;
    VEC(Carried) variables;
    Iteration trial; // with the heads for the variables; it has no loop if none was worth following
    const Term *invariant;
} Induction;

// iteration.c
// Returns the state at the end of the iteration.
State run_body(Run *run, const IrStmt *loop, State *after_loop);
void define_counter(Run *run, const IrVar *counter, const Term *value);
const Term *split_geometry(Run *run, const IrStmt *loop, IrExpr *(*build)(Builder, Group, Group));
// Finds what the variables of a `for` or `while` do from here on.
Induction begin_induction(Run *run, const Remaining *remaining);
void run_any_iteration(Run *run, const Remaining *remaining, Induction *induction);
void run_any_index(Run *run, const Remaining *remaining);

// intrinsic.c: a variable that holds a fresh take at the start of every iteration is a claim itself.
void claim_carried_takes(Run *run, const Induction *induction, const Iteration *iteration);

// induction.c
// Finds formulas for the variables from their `next` values.
void solve_recurrences(Run *run, Induction *induction);
// Puts the formulas in the place of the heads.
Substitution known_heads(Terms *terms, const Induction *induction);
// What is added to a fixed-width variable in each iteration before it wraps, or null.
const Term *wrapping_step(Terms *terms, const Induction *induction, const Carried *carried);

// invariant.c: bounds on the variables that have no formula.
void find_invariant(Run *run, Induction *induction);

#endif
