// What one thread does, as terms over its ids, the launch and its loops' iterations. Any thread's run is
// this trace with values put in.
#ifndef SEMA_PROVE_TRACE_H
#define SEMA_PROVE_TRACE_H

#include "sema/check/check.h"
#include "sema/ir/intervals.h"
#include "sema/prove/term.h"

typedef struct Loop Loop;

typedef enum {
    FACT_FITS,    // some arithmetic has not overflowed
    FACT_CHECKED, // an index or a divisor has passed its check
    FACT_STATED,  // by `assert` or the like, so it is likely to matter
} FactKind;

// Something that holds for all later code.
typedef struct Fact {
    const Term *holds;
    FactKind kind;
    TermList subjects; // if there are any, it matters only to questions about their unknowns
    const struct Fact *earlier;
} Fact;

// A loop variable's value, for a witness's message.
typedef struct LoopValue {
    const char *name;
    const Term *value;
    const struct LoopValue *outer;
} LoopValue;

typedef struct {
    uint32_t position; // in the order of one pass through everything
    Loop *loop;        // the innermost, or the kernel itself
    const Term *guard; // when it is reached, given that its iteration of `loop` begins
    const Fact *facts;
    const IrStmt *stmt;
    const CallPath *path;
    Span span;
    const LoopValue *loop_values;
} Point;

// It spans from position `first` to its own, because a loop's barrier stands again after the loop, for its
// first iteration.
typedef struct {
    Point at;
    uint32_t first;
    Group group;
} Barrier;

// A loop that is not unrolled. A kernel is the loop around everything, of one iteration.
struct Loop {
    Point entry; // its `loop` is null for the kernel
    uint32_t depth, last;
    Group group, member;      // of a split loop; otherwise of no kind
    TermList counters;        // iteration variables; only a split loop can have several
    Spread trips;             // threads that agree in these bits run the same iterations
    bool has_constant_ranges; // of a split loop
    const Term *in_range;     // the counters lie within the loop's bounds
    const Term *is_alive;     // no earlier iteration has left the loop
    const Term *continues;    // this iteration reaches its end
    const Term *is_owned;     // a split loop gives this thread these counters, by whatever schedule
    const Term *is_scheduled; // it does so by the schedule that the emitter uses
    VEC(Barrier) barriers;
    GroupKind largest_barrier; // in it or in the loops inside
};

// One run of a shared array's declaration, or a buffer.
typedef struct {
    Point at;
    const IrVar *root;
    const Term *filler; // null if it starts unwritten
    uint32_t run;       // how many runs of this declaration came before
    VEC(struct Access *) accesses;
} Array;

// The positions of the nearest barriers that whoever makes an access passes before and after it.
typedef struct {
    uint32_t before, after;
} Neighbours;

typedef struct Access {
    Point at;
    Array *array;
    TermList indices; // with one more than the array has axes, for the scalar of a vector or struct
    const Term *in_bounds;
    bool reads, writes, is_atomic, is_unsafe;
    Scope scope;
    // Filled in by the check for races.
    Neighbours neighbours[2];     // of the grid, and of the block
    const struct Access *widened; // by `widen_to_claim`
    uint32_t shape;               // the same for accesses with the same guard and indices
} Access;

typedef struct {
    Point at;
    IrExpr *check;
    const Term *holds;
    const Term *index, *extent; // for an index or a range's end
} Obligation;

typedef enum { CLAIM_TAKE, CLAIM_TOTAL, CLAIM_PREFIX } ClaimKind;

// A range of numbers, `start` up to `start + count`, that belongs to one thread or group alone: a take from a
// counter, or a thread's share of a prefix sum. A counter's total is a take of nothing.
typedef struct {
    Point at;
    ClaimKind kind;
    const Term *start, *count;
    const Term *total;  // of a prefix sum
    const Array *array; // of a counter
    TermList source;    // equal for claims on the same counter, or in the same sum
    Group group;        // of a prefix sum
    bool is_alias;      // it is another name for takes that are claims already: another thread's, or another
                        // iteration's
} Claim;

// What every run of a kernel has in common.
typedef struct {
    const Check *check;
    Terms *terms;
    LoopIntervals *intervals;
    const unsigned char *writes;
    const Term *thread[3], *block[3], *grid[3];
    TermList parameters; // by parameter; null for a buffer
    Map names;           // unknowns that all runs share, by what they stand for
    Map loop_scans;
    bool *steers; // by variable: the index of a write or the count of a claim may depend on it
    bool has_claims;
    uint32_t versions; // of arrays' contents, so far
} Model;

typedef struct {
    const Term *launch; // what the launcher and the hardware guarantee
    const Term *sizes;  // more of that, which bears only on overflow: no array is too large
    Loop *kernel;
    VEC(Access *) accesses;
    VEC(Obligation) obligations;
    VEC(Obligation) loop_obligations; // that a loop can count without overflow; these have no `check`
    VEC(Obligation) sum_obligations;  // that a group's sum of `int`s cannot overflow
    VEC(Claim) claims;
    bool is_cut_short; // a replay ran out of steps
    uint32_t steps, unrolled_steps, trial_steps;
} Trace;

Model *model_new(const Check *check, LoopIntervals *intervals);
void find_steering_variables(Model *model);
bool model_has_several_blocks(const Model *model);
const Term *model_rank(const Model *model);
// These three are for a tile or the block.
int model_group_size(const Model *model, Group group);
const Term *model_group_rank(const Model *model, Group group);
// Turns a thread's ids into those of the member of its group that has this rank.
Substitution model_member(const Model *model, Group group, const Term *rank);
// The bits of the thread's position, as terms: equal in two threads exactly when those bits are.
TermList model_position(const Model *model, Spread bits);
// Equal in two threads exactly when they are in the same group.
TermList model_group(const Model *model, Group group);

// Whether the term plainly has one value in all of a group.
bool is_uniform_in(const Model *model, const Term *term, Group group);

// Runs one thread, given `values` for the ids, parameters and inputs. Loops are unrolled, and
// terms are constants wherever they do not depend on other threads.
Trace *trace_replay(Model *model, const Substitution *values);

// When a thread is at a point: its guard, and all that the loops around it need.
const Term *point_reached(Terms *terms, const Point *point, bool counts_ownership);
bool loop_encloses(const Loop *outer, const Loop *inner);
const Loop *common_loop(const Loop *a, const Loop *b);
// The iteration variables of the loops around `loop` and of itself, outermost first, from below `depth`.
TermList loop_counters(Terms *terms, const Loop *loop, uint32_t depth);

#endif
