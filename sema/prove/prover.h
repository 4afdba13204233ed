// What the files that pose the prover's questions share.
#ifndef SEMA_PROVE_PROVER_H
#define SEMA_PROVE_PROVER_H

#include "sema/prove/prove.h"
#include "sema/prove/trace.h"

typedef struct Prover {
    Model *model;
    Terms *terms;
    const Trace *trace;
    Solver *solver;
    Diagnostics *diagnostics;
    CheckOptions options;
    Map fixes;           // the races reported, by where a barrier would go
    Map members;         // unknowns for whom split loops pick to write
    Map verdicts;        // by formula
    int64_t effort;      // what is left for the current check, in the solver's steps
    Unknown *any_offset; // within a claim
    int64_t witness_effort;
    bool is_hasty; // the solver gets only its first, brief try
    bool may_overrun, has_reported_race;
    uint32_t replay_steps, searches;
} Prover;

// run.c: fills in `trace`.
void trace_kernel(Prover *prover);

// decide.c
// Asks the solver, and leaves it with a model if there is one.
Verdict solve(Prover *prover, const Term *formula);
// Whether the formula has no solution. Remembers its answers.
bool refutes(Prover *prover, const Term *formula);
// The same, where a failure costs nothing but time.
bool refutes_quickly(Prover *prover, const Term *formula);
// The same, with nothing known of products.
bool refutes_linearly(Prover *prover, const Term *formula);
// Why the formula was not refuted, if that is for want of effort.
bool was_too_hard(Prover *prover, const Term *formula);

// query.c
// That a thread is at the point, in a launch that the launcher allows.
const Term *is_at(Prover *prover, const Point *point);
// What the checks passed before the point say about the indices or the goal.
const Term *facts_about(Prover *prover, const Point *point, TermList indices, const Term *goal);
// What the checks for overflow say, which bears on little but other such checks.
const Term *overflow_facts(Prover *prover, const Point *point, const Term *goal);
const Term *twin_of(Terms *terms, const Term *variable);
// Adds a renaming to its twin for each of the terms that is a variable.
void rename_to_twins(Terms *terms, Substitution *renaming, TermList variables);
TermList axes_of(const Term *const *ids);
// The value, among these terms, that most likely stands in the way of a proof; or null.
const Unknown *find_obstacle(Prover *prover, TermList suspects);
const char *describe_obstacle(Arena *arena, const Unknown *obstacle);

// claims.c
typedef VEC(const Claim *) Claims;

// The claims made before the point on which the indices or the formula depend.
Claims claims_in(Prover *prover, const Point *point, TermList indices, const Term *formula);
// An access that may be to any element of the claims that this one is proved to stay within; or null. It is
// the same for all of a thread's accesses to its share, so they are proved apart from other threads' at once.
const Access *widen_to_claim(Prover *prover, const Access *access);
// What is known of two threads' claims. `renaming` turns terms into the second thread's.
const Term *claim_facts(Prover *prover, Claims first, Claims second, const Substitution *renaming);

// order.c
// Two accesses, `a` no later in the text than `b`, made by two threads in one of the ways that they can be.
typedef struct {
    const Access *a, *b;
    bool in_one_block;
    uint32_t equal_depth;  // they are in the same iterations of the loops down to this depth,
    const Loop *differing; // and in different ones of this loop, unless it is null
    Substitution renaming; // from the first thread's variables to the second's
} Meeting;

// Whether the loop holds a barrier that two threads, of one block or of different ones, could share.
bool has_barrier(const Loop *loop, bool in_one_block);
// The index of the loop's first barrier after a position.
uint32_t first_barrier_after(const Loop *loop, uint32_t position);
// Whether barriers that are plainly passed separate the accesses.
bool plainly_separated(const Meeting *meeting);
Neighbours neighbours_of(const Point *point, bool in_one_block);
// The same for two accesses in this order: in one iteration, or in an earlier and a later one of a loop.
bool has_barrier_between(const Access *first, const Access *second, const Loop *loop, bool in_one_block);
// A condition under which a barrier of a group that holds both threads lies between the accesses.
const Term *separated(Prover *prover, const Meeting *meeting);
const Term *iterations_differ(Prover *prover, const Meeting *meeting);

// enumerate.c: trying every thread and iteration, where there are few.
typedef void PointVisitor(void *context, int rank);

// Calls `visit` with each value of `first`, and of the thread's ids and the iteration variables in
// `subjects`, assigned. The rank numbers the values of `first`. Returns false, having done nothing, if there
// are too many.
bool for_each_point(Prover *prover, TermList first, TermList subjects, PointVisitor *visit, void *context);
// Whether no two threads of a block can meet at one element, as far as trying them shows.
bool never_meet(Prover *prover, const Meeting *meeting);

// digits.c: what follows if these indices are the same for a thread and its twin.
const Term *digit_lemmas(Terms *terms, TermList indices, const Substitution *renaming);
// What puts the index below the extent.
const Term *bound_lemmas(Terms *terms, const Term *index, const Term *extent);

// invert.c. Guesses values for the variables that make the equations zero; `defaults` is for those left free.
Substitution solve_equations(Terms *terms, TermList equations, const Substitution *defaults);

// witness.c
typedef struct {
    Substitution values; // of the launch, both threads' ids, and inputs
    const Trace *traces[2];
} Witness;

// Says whether the replay shows the fault.
typedef bool WitnessTest(Prover *prover, Witness *witness, void *context);

// Finds small values that satisfy the formula and pass the test. With a renaming there are two threads.
bool find_witness(Prover *prover, const Term *formula, const Substitution *renaming, WitnessTest *test,
                  void *context, Witness *witness);
// That split loops around the point give out their indices as the emitter has them do.
const Term *is_as_scheduled(Terms *terms, const Point *point);
// Replays each other thread of the witness's block, until `goes_on` returns false.
// Returns false if a replay cannot be done.
bool replay_block(Prover *prover, const Witness *witness, bool (*goes_on)(void *context, const Trace *trace),
                  void *context);
// Whether a replay surely gets to the point.
bool is_sure(const Point *point);
// Whether a barrier before this point of a replay waits for a thread that has failed a check.
bool is_held_up(Prover *prover, const Witness *witness, const Trace *trace, const Point *point);
// The same, or whether a check fails in the access's own statement.
bool is_forestalled(Prover *prover, const Witness *witness, const Trace *trace, const Access *access);
bool is_same_site(const Point *a, const Point *b);

// collision.c
typedef struct {
    const Meeting *meeting;
    Witness witness;
    const Access *found[2]; // in the replays
    bool is_conditional;    // they collide, if branches on unknown data go their way
    bool is_forestalled;    // they would, but for a failed check
} Collision;

bool find_collision(Prover *prover, const Term *formula, Collision *collision);

// describe.c
const char *describe_number(Arena *arena, Wide value);
const char *describe_thread(Prover *prover, const Witness *witness, const Substitution *renaming);
const char *describe_element(Prover *prover, const Access *access);
// Adds notes with the parameters, grid, loop values and data. `second` may be null.
void note_witness(Prover *prover, Diagnostic *diagnostic, const Witness *witness, const Point *first,
                  const Point *second);

// bounds.c, race.c, uninit.c
void check_bounds(Prover *prover);
void drop_needless_checks(Prover *prover);
void check_races(Prover *prover);
// Whether threads of different such groups, which are tiles or blocks, may reach one element by these
// accesses.
bool may_span(Prover *prover, const Meeting *meeting, Group group);
bool may_meet_in_one_iteration(Prover *prover, const Meeting *meeting, const Loop *loop);
void check_unwritten_reads(Prover *prover);
// Whether it gives an element a value without reading one.
bool is_filling(const Access *access);

// uninit_report.c
void report_unwritten_read(Prover *prover, const Access *read, const Term *doubt);

// race_fix.c
typedef struct {
    Group group;        // whose barrier would separate the accesses
    const IrStmt *stmt; // before which it goes; null if there is no such place
    bool ends_body;     // it goes between the iterations of that loop
    Group outgrown;     // the member of a split loop around both, if the threads may be in different ones
} Fix;

Fix find_fix(Prover *prover, const Meeting *meeting);
// `obstacle` is what the indices depend on that the prover does not follow, or null.
void suggest_fix(Diagnostic *error, const Meeting *meeting, Fix fix, const Unknown *obstacle);

// race_report.c. Returns false, with nothing reported, if there is no witness and `needs_witness` is set.
bool report_race(Prover *prover, const Meeting *meeting, const Term *formula, bool needs_witness);

// cover.c: conditions under which an earlier write has given the element of a read its value.
// Unless it `tries_all`, only the likeliest writer is tried.
const Term *is_written_by(Prover *prover, const Access *read, const Access *write, bool tries_all);
// If the read lies below a counter's total or a sum's, and is unwritten, some claim has been left unfilled.
const Term *gap_facts(Prover *prover, const Access *read, const Term *goal);
bool needs_barrier(const Access *read, const Access *write);

#endif
