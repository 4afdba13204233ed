// The counterexample in a diagnostic, read from the words that a user sees.
#ifndef TESTS_JUDGE_WITNESS_H
#define TESTS_JUDGE_WITNESS_H

#include "base/diagnostic.h"

enum { MOST_AXES = 8 };

typedef struct {
    int64_t thread[3], block[3];
} ThreadIds;

// A name, with indices if it is an element of an array.
typedef struct {
    const char *name;
    const char *member; // the scalar of a vector or struct, such as ".at.y"; or empty
    int rank;
    int64_t indices[MOST_AXES];
} Element;

typedef struct {
    Element element;
    int64_t value;
} Setting;

typedef enum { CLAIM_COLLISION, CLAIM_UNWRITTEN_READ, CLAIM_OVERRUN } Claim;

typedef struct {
    Claim claim;
    int thread_count;
    ThreadIds threads[2];
    Element element;       // of a collision or an unwritten read
    bool has_index;        // an overrun by a range has none
    int64_t index;         // of an overrun
    uint32_t line;         // of the diagnostic
    VEC(Setting) settings; // of parameters, and of elements of buffers
    int64_t grid[3];       // zeros, unless the witness gives it
} Witness;

// Gives null if the diagnostic shows no example.
const Witness *witness_of(Arena *arena, const Diagnostic *diagnostic);
// Gives null if the witness leaves the parameter free.
const Setting *witness_setting(const Witness *witness, const char *name);

#endif
