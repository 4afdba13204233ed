// The benchmark's rows. A job is a computation, a row gives it data and sizes, and a trial is a row at one
// size.
#ifndef BENCH_SUITE_SUITE_H
#define BENCH_SUITE_SUITE_H

#include "problem.h"

#include <gpuc/host.h>

#define EACH_DISTRIBUTION(X)                                                                                 \
    X(REALS)      /* in [-4, 4) */                                                                           \
    X(FRACTIONS)  /* 64ths in [-1, 1], whose sums and products are exact in any order */                     \
    X(BITS)       /* random in every bit */                                                                  \
    X(CONSTANT)   /* one value */                                                                            \
    X(UNIFORM)    /* keys below the limit, equally likely */                                                 \
    X(ZIPF)       /* the k-th commonest key has odds near 1 / k, and lies anywhere */                        \
    X(SORTED)     /* ascending keys, in runs of equal length */                                              \
    X(BOUNDARIES) /* ascending from 0 to the limit in uneven steps */

#define DISTRIBUTION_NAME(name) name,
typedef enum { EACH_DISTRIBUTION(DISTRIBUTION_NAME) } distribution;

// An array of rows × cols elements, or a vector if cols is 0.
typedef struct {
    element_type type;
    int64_t rows, cols;
    distribution values;
    int64_t limit;
} array_plan;

typedef enum {
    OVERWRITTEN,
    SUMMED,    // from 0
    MAXIMISED, // from -inf
    UPDATED,   // from 1, and not set again between timed runs
    PACKED     // the first counter says how many elements were written, in any order
} output_use;

typedef struct {
    array_plan inputs[MAX_INPUTS], output;
    output_use use;
    int64_t counters;
    bool has_vectors;        // whose elements are rows of the arrays, and stay aligned as such
    double tolerance, floor; // an element may be off by tolerance * (|expected| + floor)
} plan;

typedef union {
    double real;
    unsigned long long whole;
} answer;

// Computes each element of the output, in an array that starts as the output does.
typedef void reference(const problem *task, answer *expected);

typedef struct row row;

typedef struct {
    const char *name; // by which peers are found
    plan (*plan_for)(const row *entry, extents size);
    solver *solve;
    reference *find_answers;
} job;

struct row {
    const char *name;
    const job *work;
    element_type type;
    distribution values;
    extents large, small, tiny;
};

// The three sizes of a row on vectors.
// clang-format off
#define LENGTHS(large, small, tiny) {large, 0, 0}, {small, 0, 0}, {tiny, 0, 0}
// clang-format on

// Plans that several sets use: an output shaped like the one input, and 256 counts of bytes.
plan map_plan(const row *entry, extents size);
plan histogram_plan(const row *entry, extents size);

// These end in a row with no name.
extern const row synchronisation_rows[], streaming_rows[], safety_rows[], launch_rows[];

typedef struct {
    char set;
    const row *entry;
    const char *shape;
    extents size;
    bool is_unaligned;
    plan layout;
} trial;

typedef struct {
    const trial *items;
    size_t count;
} trial_list;

typedef enum { TO_TIME, TO_TEST } purpose;

// Those whose names, such as "A compaction: odd", match an extended regular expression. A pattern that is
// malformed or matches nothing ends the program.
trial_list select_trials(purpose use, const char *pattern);

enum { LABEL_BYTES = 128 };
const char *trial_name(const trial *current, char text[LABEL_BYTES]);
const char *size_text(extents size, char text[LABEL_BYTES]);
// The size of the inputs and the output together.
int64_t trial_bytes(const trial *current);

static inline int64_t array_count(array_plan array) {
    return array.rows * (array.cols ? array.cols : 1);
}

static inline int64_t element_bytes(element_type type) {
    return type == U8 ? 1 : type == BF16 ? 2 : type == U64 ? 8 : 4;
}

static inline int64_t array_bytes(array_plan array) {
    return array_count(array) * element_bytes(array.type);
}

static inline launch_outcome launched(gk_status status) {
    return status == GK_OK ? LAUNCHED : REFUSED;
}

#endif
