// How a value can differ between threads, and why: the domain of the uniformity analysis.
#ifndef SEMA_IR_VARIANCE_H
#define SEMA_IR_VARIANCE_H

#include "sema/ir/lanes.h"

typedef enum {
    CAUSE_EITHER, // `inner` or `other`
    // Where a difference starts.
    CAUSE_ID,
    CAUSE_RESULT,        // of an atomic operation, a collective or `asm`
    CAUSE_SHARED_MEMORY, // `name` is the array
    CAUSE_UNSAFE_MEMORY, // `name` is the array
    CAUSE_SPLIT,         // the body of a split loop; `name` is its member
    CAUSE_SPLIT_COUNTER, // `name` is the counter
    // How it reaches a variable, which is `name`, from `inner`.
    CAUSE_DEFINITION,
    CAUSE_ASSIGNED_BY_SOME,
    CAUSE_ASSIGNED_AT_INDEX,
    // How it comes to control what runs, from `inner`.
    CAUSE_BRANCH,
    CAUSE_LOOP,
    CAUSE_JUMP, // `name` is the keyword
} CauseKind;

// Why something varies, and in which bits. What has no cause is uniform in the grid.
typedef struct Cause {
    CauseKind kind;
    Spread spread;
    Span span;
    const char *name;
    const struct Cause *inner, *other;
} Cause;

static inline Spread cause_spread(const Cause *cause) {
    return cause ? cause->spread : 0;
}

const Cause *cause_either(Arena *arena, const Cause *a, const Cause *b);
// Adds a step to the story of `inner`, if there is one.
const Cause *cause_step(Arena *arena, CauseKind kind, Span span, const char *name, const Cause *inner);

// A value is `lanes` plus an unknown multiple of `modulus`; so with modulus 0 it is exactly `lanes`. That is
// how `(block_id.x * 256 + thread_id.x) / 32` is seen to be the same in a warp. Only a type whose values are
// all ints has both parts at once.
typedef struct {
    Lanes lanes;
    const Cause *lanes_cause;
    int64_t modulus;
    const Cause *unknown_cause; // how the multiple varies
    bool is_nonnegative;
} Variance;

// A value of which nothing is known but how it varies.
Variance variance_opaque(const Cause *cause);
Variance variance_exact(const LaneSpace *space, Lanes lanes, const Cause *cause);
const Cause *variance_cause(const LaneSpace *space, Variance value);
Variance variance_tainted(const LaneSpace *space, Variance value, const Cause *cause);
// What holds of a value that is one or the other, chosen alike by all threads.
Variance variance_join(LaneSpace *space, const Type *type, Variance a, Variance b);
bool variance_is_same(Variance a, Variance b);
// An IR_PURE or IR_SELECT node on these operands.
Variance variance_apply(LaneSpace *space, const IrExpr *expr, const Variance *operands);
// The counter of a loop over a range, and how its number of trips varies.
Variance variance_of_counter(LaneSpace *space, Variance start, Variance step);
const Cause *variance_of_trips(LaneSpace *space, Variance start, Variance end, Variance step);

#endif
