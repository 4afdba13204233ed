// The atomic methods, orderings and scopes. The one table here drives typing, lowering and the manual.
#ifndef SEMA_IR_ATOMIC_H
#define SEMA_IR_ATOMIC_H

#include "sema/ir/type.h"

#define IR_ORDERS(X)                                                                                         \
    X(RELAXED, relaxed) X(ACQUIRE, acquire) X(RELEASE, release) X(ACQ_REL, acq_rel) X(SEQ_CST, seq_cst)
#define IR_SCOPES(X) X(BLOCK, block) X(DEVICE, device) X(SYSTEM, system)

// clang-format off
typedef enum {
#define X(id, name) ORDER_##id,
    IR_ORDERS(X)
#undef X
    ORDER_COUNT
} Order;

typedef enum {
#define X(id, name) SCOPE_##id,
    IR_SCOPES(X)
#undef X
    SCOPE_COUNT
} Scope;

// Sets of orderings and of cell types.
enum {
    ORDERS_ALL = (1 << ORDER_COUNT) - 1,
    ORDERS_LOAD = ORDERS_ALL & ~(1 << ORDER_RELEASE | 1 << ORDER_ACQ_REL),
    ORDERS_STORE = ORDERS_ALL & ~(1 << ORDER_ACQUIRE | 1 << ORDER_ACQ_REL),
    ORDERS_FENCE = ORDERS_ALL & ~(1 << ORDER_RELAXED),

    CELLS_U32 = 1 << TYPE_ID_U32,
    CELLS_INTEGER = 1 << TYPE_ID_I32 | 1 << TYPE_ID_I64 | CELLS_U32 | 1 << TYPE_ID_U64,
    CELLS_FLOAT = 1 << TYPE_ID_F32 | 1 << TYPE_ID_F64,
    CELLS_WORD = CELLS_INTEGER | CELLS_FLOAT,
    CELLS_SUMMED = CELLS_WORD | 1 << TYPE_ID_F16 | 1 << TYPE_ID_BF16,
    CELLS_ALL = ((1 << TYPE_COUNT) - 1) & ~(1 << TYPE_ID_INT | 1 << TYPE_ID_COUNTER),
};

// One row a method: its name, its values as the manual calls them, the cell types and orderings that it
// takes, and how it is lowered. That is the runtime's name for what it computes, then a PTX instruction with
// the cell types that have it; the others get a compare-and-swap loop. In an instruction, `?` stands for the
// type's own letter, and `+` likewise but with u for s; the width follows.
#define IR_ATOMICS(X)                                                                                        \
    X(LOAD,     "load",             0, "",                  CELLS_ALL,   ORDERS_LOAD,  NULL,       "ld.b",   CELLS_ALL)     \
    X(STORE,    "store",            1, "v",                 CELLS_ALL,   ORDERS_STORE, NULL,       "st.b",   CELLS_ALL)     \
    X(EXCHANGE, "exchange",         1, "v",                 CELLS_WORD,  ORDERS_ALL,   "exchange", "exch.b", CELLS_WORD)    \
    X(CAS,      "compare_exchange", 2, "expected, desired", CELLS_WORD,  ORDERS_ALL,   NULL,       "cas.b",  CELLS_WORD)    \
    X(ADD,      "fetch_add",        1, "v",                CELLS_SUMMED, ORDERS_ALL,   "add",      "add.+",  CELLS_WORD)    \
    X(SUB,      "fetch_sub",        1, "v",                CELLS_SUMMED, ORDERS_ALL,   "add",      "add.+",  CELLS_WORD)    \
    X(MUL,      "fetch_mul",        1, "v",                 CELLS_WORD,  ORDERS_ALL,   "mul",      NULL,     0)             \
    X(MIN,      "fetch_min",        1, "v",                 CELLS_WORD,  ORDERS_ALL,   "min",      "min.?",  CELLS_INTEGER) \
    X(MAX,      "fetch_max",        1, "v",                 CELLS_WORD,  ORDERS_ALL,   "max",      "max.?",  CELLS_INTEGER) \
    X(MINIMUM,  "fetch_minimum",    1, "v",                 CELLS_FLOAT, ORDERS_ALL,   "minimum",  NULL,     0)             \
    X(MAXIMUM,  "fetch_maximum",    1, "v",                 CELLS_FLOAT, ORDERS_ALL,   "maximum",  NULL,     0)             \
    X(AND,      "fetch_and",        1, "v",                 CELLS_WORD,  ORDERS_ALL,   "bit_and",  "and.b",  CELLS_WORD)    \
    X(OR,       "fetch_or",         1, "v",                 CELLS_WORD,  ORDERS_ALL,   "bit_or",   "or.b",   CELLS_WORD)    \
    X(XOR,      "fetch_xor",        1, "v",                 CELLS_WORD,  ORDERS_ALL,   "bit_xor",  "xor.b",  CELLS_WORD)    \
    X(INC,      "fetch_inc",        1, "limit",             CELLS_U32,   ORDERS_ALL,   "inc",      "inc.u",  CELLS_U32)     \
    X(DEC,      "fetch_dec",        1, "limit",             CELLS_U32,   ORDERS_ALL,   "dec",      "dec.u",  CELLS_U32)

typedef enum {
#define X(id, ...) ATOMIC_##id,
    IR_ATOMICS(X)
#undef X
    ATOMIC_COUNT
} AtomicMethod;
// clang-format on

typedef struct {
    const char *name;
    unsigned value_count;
    const char *values;
    unsigned cells, orders;
    const char *computes, *instruction;
    unsigned native_cells;
} AtomicInfo;

extern const AtomicInfo ir_atomics[ATOMIC_COUNT];
extern const char *const ir_order_names[ORDER_COUNT];
extern const char *const ir_scope_names[SCOPE_COUNT];

// The `fetch_` methods, whose ordering may be left out.
static inline bool atomic_is_fetch(AtomicMethod method) {
    return method >= ATOMIC_ADD;
}

// The one ordering that is as strong as both.
Order order_merge(Order a, Order b);

#endif
