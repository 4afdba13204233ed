// The optimiser: passes over a checked kernel, in which split loops, collectives and atomics are still whole.
// docs/optimiser.md says what each is for. This header is what the files of this folder share.
#ifndef EMIT_OPT_OPT_H
#define EMIT_OPT_OPT_H

#include "emit/emit.h"
#include "sema/ir/build.h"
#include "sema/ir/clone.h"

typedef struct Survey Survey;

// The accesses of a split loop's body to one element, which depends on the loop's counters. They can be done
// outside the body: loads ahead of it and stores after it.
typedef struct Stream {
    IrExpr *place; // in closed form
    IrExpr *base;  // if consecutive indices have consecutive elements: the last index less the last counter
    IrExprs loads;
    IrBlock stores;
    bool is_certain; // each iteration makes one of the accesses
    bool is_trusted; // one of those comes before any check, so its proof rests on none
    bool is_written; // so far in the body, in each iteration
    bool needs_load;
    bool is_read_first;           // each iteration reads the old value
    bool is_hot;                  // near at hand, so not worth loading ahead
    bool is_passing;              // should not push out of the cache what the kernel will come back to
    IrExpr *is_valid;             // what to test before the loop, for all of its elements to be in range
    const struct Stream *same_as; // in an earlier loop, whose registers still hold it
    // While the loop is rebuilt:
    IrVar *ahead, *items;
} Stream;

// A branch in the body, or the absence of one.
typedef struct Guard Guard;
typedef struct {
    Guard *guard;
    bool holds;
    bool is_unknown; // whether this point is reached cannot be told ahead
} Reach;

struct Guard {
    IrStmt *branch;
    IrExpr *condition; // in closed form
    Reach reach;
    bool is_needed;
    IrVar *outcomes; // while the loop is rebuilt
};

typedef struct {
    IrExpr *take, *counter; // the second in closed form
    Reach reach;
    IrVar *scratch;
} Take;

// A value that is slow to compute, with the statement of the body that it is in.
typedef struct Costly {
    IrExpr *node, *closed;
    const IrStmt *stmt;
    const struct Costly *same_as; // in an earlier loop
    bool is_kept;
    IrVar *kept;
} Costly;

// A division of f32 by a value that the loop does not change.
typedef struct {
    IrExpr *node, *divisor, *reciprocal;
    const IrStmt *stmt; // of the body itself
} Division;

// Cached additions to a cell that depends on the last counter alone, and so stays the same down a column.
typedef struct {
    IrStmt *stmt;
    IrExpr *update, *cell; // the second in closed form
    IrVar *totals;         // while the loop is rebuilt: one for each index of a chunk
} Sum;

// What is known of one loop that is split among threads.
struct Survey {
    IrKernel *kernel;
    IrStmt *loop;
    const IrBlock *owner; // null in a called function
    const char *obstacle; // why it cannot be rescheduled
    Map inner_vars;       // those that the body defines
    VEC(Stream *) streams;
    VEC(Guard *) guards;
    VEC(Take) takes;
    VEC(Costly *) costly;
    VEC(Division) divisions; // only if a chunk can be run twice
    VEC(Sum) sums;
    bool updates_cells;    // atomically, in global memory
    const IrExpr *strided; // an access that is fast only while neighbouring threads have neighbouring indices
    int weight;            // about how many instructions an iteration has
};

// The loops of one group and count of counters. The language promises that they share a schedule.
typedef struct {
    VEC(Survey *) loops;
    const char *obstacle;
    int width;          // consecutive indices that a thread takes at a time: a chunk
    int ahead;          // chunks that it loads before it works on them
    const Stream *lead; // whose alignment decides where chunks start
    bool is_resident;   // the launcher sees to it that `ahead` chunks a thread cover each loop
} Schedule;

typedef struct {
    IrKernel *kernel;
    VEC(Schedule *) schedules;
} Plan;

// inline.c. Inlines the calls that hide a split loop, or a split loop's accesses, from the passes.
void inline_calls(IrKernel *kernel);

// waits.c. Whether a thread may spin until another acts. Then no pass may make threads wait for one another.
bool may_spin(const IrKernel *kernel);

// warp.c
void find_whole_warps(IrKernel *kernel, Diagnostics *remarks);

// block.c
// Whether the language leaves the size of the kernel's blocks to the compiler, and no proof depends on it.
bool block_can_change(const IrKernel *kernel);
void resize_block(IrKernel *kernel, int threads);
// Makes the blocks teams, sized at launch for loops of `chunks`, with `ahead` for each thread.
void form_teams(IrKernel *kernel, IrExpr *chunks, int ahead);
// How many bytes of shared memory the optimiser may add.
int spare_shared_bytes(const IrKernel *kernel);
// Declares a shared array at the top of the kernel.
IrVar *add_shared_array(IrKernel *kernel, const char *name, const Type *type, int count);

// combine.c. Returns whether any buffer's updates now pass through shared memory.
bool combine_atomics(IrKernel *kernel, Diagnostics *remarks);

// closed.c. A closed form has the value of an expression of the body, but names nothing that the body
// defines. It is null if there is none. It reads only memory that never changes, and if allowed, the thread's
// scalars.
IrExpr *closed_form(Survey *survey, const IrExpr *expr, bool may_read_variables);
bool mentions(const IrExpr *expr, const IrVar *var);
bool mentions_counter(const IrExpr *expr, const IrStmt *loop);
// An index without its check.
IrExpr *bare_index(IrExpr *index);
// If the closed index is the counter plus something that does not depend on it, returns that.
IrExpr *offset_from(Builder at, IrExpr *index, const IrVar *counter);

// survey.c
Survey *survey_loop(IrKernel *kernel, IrStmt *loop, const IrBlock *owner);
bool is_inner(Survey *survey, const IrVar *var);

// streams.c
typedef struct {
    IrExpr *place;
    IrExpr *load;     // or
    IrStmt *store;    // or neither, for an atomic operation or a copy
    IrStmt *addition; // if it is a cached one
    bool is_certain, is_before_checks;
} Access;
typedef VEC(Access) Accesses;

// Fills in the survey's streams.
void find_streams(Survey *survey, Accesses accesses);

// plan.c
// With `has_whole_chunks`, each loop of several counters has a last range that is a multiple of its width.
Plan plan_schedules(IrKernel *kernel, bool has_whole_chunks);
// Whether the leaf is a constant, or an extent among the kernel's parameters.
bool is_known_at_launch(const IrKernel *kernel, const IrExpr *leaf);
// The extent that bounds all loops of a schedule, if the launcher knows it; else null.
IrExpr *row_length(const Schedule *schedule);
void describe_plan(const Plan *plan, Diagnostics *remarks);

// keep.c. Links what resident loops read or compute to the same in earlier ones. Returns whether it found
// any.
bool link_repeats(Schedule *schedule);

// schedule.c
void apply_plan(const Plan *plan);

// chunk.c: the work of one thread on its `ahead` chunks, which are `first`, `first + stride` and so on.
typedef struct {
    const Schedule *schedule;
    Survey *survey;
    IrExpr *first, *stride, *count; // leaves
    IrExpr *start;                  // the last counter's value for chunk 0, or for all if there are several
    IrExpr *const *lengths;         // of the other counters' ranges, whose indices the chunks then number
} Round;

void build_round(Builder at, const Round *round);
// Opens an unrolled loop over the round's chunks, and sets `slot` to its counter.
Builder each_slot(Builder at, const Round *round, IrExpr **slot);
// Opens the branch for a chunk that exists, and has `cloner` rename the counters to those of its first index.
Builder enter_chunk(Builder at, const Round *round, IrExpr *slot, Cloner *cloner);
// Opens an unrolled loop over a chunk's indices, and sets `lane` to its counter. Renames the last counter.
Builder each_lane(Builder at, const Round *round, Cloner *cloner, IrExpr **lane);
// Makes the streams' elements in this chunk ready for `item_of`.
void unpack_streams(Builder at, const Round *round, IrExpr *slot, Cloner *cloner);
IrExpr *item_of(Builder at, const Round *round, const Stream *stream, IrExpr *slot, IrExpr *lane);

// sums.c
void declare_totals(Builder at, const Round *round);
// Makes the body add to the totals.
void add_to_totals(Builder at, const Survey *survey, IrExpr *lane);
void deposit_totals(Builder at, const Round *round);

// divide.c
// The least and greatest size of a chunk's dividends.
typedef struct {
    IrVar *least, *most;
} Watch;

void prepare_divisions(Builder at, const Survey *survey);
Watch watch_dividends(Builder at);
// Returns the body with multiplications in place of the divisions.
IrBlock divide_quickly(Builder at, const Survey *survey, IrBlock body, Watch watch);
IrExpr *needs_real_division(Builder at, const Survey *survey, Watch watch);

// batch.c
enum { MOST_BATCHED_INDICES = 32 }; // of a thread in a round: the bits of a word
typedef struct Batch Batch;
// Does the round's takes at once for the whole block.
Batch *take_together(Builder at, const Round *round);
// All of a warp must come here for each slot, whether or not they have that chunk.
void number_takes(Builder at, const Round *round, Batch *batch, IrExpr *slot);
// Makes the body use the numbers taken, and the outcomes of its branches that they rest on.
void hand_out_takes(Builder at, const Round *round, const Batch *batch, IrExpr *slot, IrExpr *lane);

#endif
