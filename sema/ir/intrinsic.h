// Groups of threads, and the operations that involve more than one thread or the hardware.
#ifndef SEMA_IR_INTRINSIC_H
#define SEMA_IR_INTRINSIC_H

#include "sema/ir/type.h"

#include <stddef.h>

enum { WARP_SIZE = 32 };

typedef enum { GROUP_THREAD = 1, GROUP_TILE = 2, GROUP_BLOCK = 4, GROUP_GRID = 8 } GroupKind;

typedef struct {
    GroupKind kind;
    int size, stride; // of a tile
} Group;

static inline bool group_equal(Group a, Group b) {
    return a.kind == b.kind && a.size == b.size && a.stride == b.stride;
}

// "thread", "warp", "tile", "block" or "grid".
const char *group_noun(Group group);

typedef enum {
    RESULT_NONE,
    RESULT_UNIFORM, // the same in all of the group
    RESULT_VARYING,
} IntrinsicResult;

#define IN_BLOCK_OR_TILE (GROUP_BLOCK | GROUP_TILE)

// One row an intrinsic: its name, the groups of which it is a collective, and its result. The comments give
// its operands. Each collective of a block is a block barrier too.
// clang-format off
#define IR_INTRINSICS(X)                                                                                     \
    X(SYNC,           "sync",          GROUP_GRID | IN_BLOCK_OR_TILE, RESULT_NONE)                           \
    X(REDUCE,         "reduce",        IN_BLOCK_OR_TILE, RESULT_UNIFORM) /* value */                         \
    X(SCAN,           "scan",          IN_BLOCK_OR_TILE, RESULT_VARYING) /* value, place of the total */     \
    X(EXCLUSIVE_SUM,  "exclusive_sum", IN_BLOCK_OR_TILE, RESULT_VARYING) /* value, place of the total */     \
    X(JOINT_REDUCE,   "reduce",        IN_BLOCK_OR_TILE, RESULT_NONE)    /* see `ir_output_is_uniform` */    \
    X(JOINT_SCAN,     "scan",          IN_BLOCK_OR_TILE, RESULT_NONE)                                        \
    X(BROADCAST,      "broadcast",     IN_BLOCK_OR_TILE, RESULT_UNIFORM) /* value, uniform rank */           \
    X(ANY,            "any",           IN_BLOCK_OR_TILE, RESULT_UNIFORM) /* condition */                     \
    X(ALL,            "all",           IN_BLOCK_OR_TILE, RESULT_UNIFORM) /* condition */                     \
    X(GROUP_TAKE,     "take",          IN_BLOCK_OR_TILE, RESULT_UNIFORM) /* counter, uniform count */        \
    X(BALLOT,         "ballot",        GROUP_TILE, RESULT_UNIFORM)       /* condition */                     \
    X(MATCH,          "match",         GROUP_TILE, RESULT_VARYING)       /* value */                         \
    X(SHUFFLE,        "shuffle",       GROUP_TILE, RESULT_VARYING)       /* value, rank, fallback */         \
    X(SHUFFLE_XOR,    "shuffle_xor",   GROUP_TILE, RESULT_VARYING)                                           \
    X(SHUFFLE_UP,     "shuffle_up",    GROUP_TILE, RESULT_VARYING)                                           \
    X(SHUFFLE_DOWN,   "shuffle_down",  GROUP_TILE, RESULT_VARYING)                                           \
    X(ATOMIC,         "atomic",         0, RESULT_VARYING)               /* cell, the method's values */     \
    X(TAKE,           "take",           0, RESULT_VARYING)               /* counter, count */                \
    X(FENCE,          "fence",          0, RESULT_NONE)                                                      \
    X(SM_WARP_ID,     "sm_warp_id",     0, RESULT_VARYING)                                                   \
    X(RUNTIME,        "runtime",        0, RESULT_VARYING)               /* the emitter's call of `text` */  \
    X(CACHE,          "cache",          0, RESULT_NONE)                  /* see emit/opt/combine.c */        \
    X(SLEEP,          "sleep",          0, RESULT_NONE)                  /* nanoseconds */                   \
    X(PRINT,          "print",          0, RESULT_NONE)                  /* values; `text` is for printf */  \
    X(ASM,            "asm",            0, RESULT_NONE)                  /* values and places */             \
    X(ASSUME_UNIFORM, "assume_uniform", 0, RESULT_UNIFORM)               /* value */                         \
    X(SYNC_WARP,      "sync_warp",      0, RESULT_NONE)                  /* mask */                          \
    X(SYNC_UNALIGNED, "sync_threads_unaligned", 0, RESULT_NONE)

typedef enum {
#define X(id, name, groups, result) INTRINSIC_##id,
    IR_INTRINSICS(X)
#undef X
    INTRINSIC_COUNT
} Intrinsic;
// clang-format on

typedef struct {
    const char *name;
    GroupKind groups;
    IntrinsicResult result;
} IntrinsicInfo;

extern const IntrinsicInfo ir_intrinsics[INTRINSIC_COUNT];

// If the text of an `asm` starts with a placeholder such as `{0}`, returns its length and sets `operand`.
size_t asm_placeholder(const char *text, size_t *operand);

static inline bool intrinsic_is_shuffle(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_SHUFFLE && intrinsic <= INTRINSIC_SHUFFLE_DOWN;
}

#endif
