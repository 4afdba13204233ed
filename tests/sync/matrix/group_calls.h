// Every member of a tile or block, on each type and shape. The generator writes a kernel from this list, and
// the test runs it.
#ifndef TESTS_SYNC_MATRIX_GROUP_CALLS_H
#define TESTS_SYNC_MATRIX_GROUP_CALLS_H

#include "reference.h"

// A group, and a type of value: one kernel of the matrix.
typedef struct {
    const scalar *type;
    int block[3];
    int size, stride;
    bool is_tile;
    bool diverges; // the tiles of a warp reach the calls at different times
} group_site;

typedef enum {
    REDUCE,
    SUM_OF_PRODUCTS,
    SAME_BITS,
    INCLUSIVE_SCAN,
    EXCLUSIVE_SCAN,
    BROADCAST,
    BROADCAST_LAST,
    BALLOT,
    MATCH,
    SHUFFLE,
    SHUFFLE_XOR,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    PASS_ROUND, // through shared memory, across `sync`
    TAKE,
    SPLIT_LOOP,
    SIZE,
    RANK,
    INDEX,
    COUNT,
    MASK,
} group_member;

typedef enum { CONSTANT, PER_THREAD, PER_THREAD_IN_RANGE } operand_source;

typedef struct {
    char text[64]; // in gk, of the group `g` and the names in `group_input` and `group_choice`
    group_member member;
    operation op;
    unsigned kinds;
    bool tiles_only;
    bool gives_integer; // whatever the kernel's type
    bool gives_total;
    bool has_fallback;
    operand_source source;
    int constant;
} group_call;

// What one thread is given. The kernels see it as three u64.
typedef struct {
    uint64_t v, w;
    int64_t k;
} group_input;

// What the members of one group are given alike. The kernels see it as three `int`.
typedef struct {
    int64_t turn, rank, amount;
} group_choice;

// What one call gives one thread.
typedef struct {
    uint64_t value, total;
} group_result;

enum { MOST_GROUP_SITES = 400, MOST_CALLS = 96, SPLIT_INDICES = 37 };

// Each fills its array and returns the count.
int group_sites(group_site sites[MOST_GROUP_SITES]);
int group_calls(const group_site *site, group_call calls[MOST_CALLS]);

int group_site_threads(const group_site *site);
// Such as `tile_8_4_u32` or `block_5_32_1_f64`.
phrase group_site_name(const group_site *site);

#endif
