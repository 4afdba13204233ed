// The tables of atomic methods, orderings and scopes.
#include "sema/ir/atomic.h"

#include <stddef.h>

const AtomicInfo ir_atomics[ATOMIC_COUNT] = {
#define X(id, ...) {__VA_ARGS__},
    IR_ATOMICS(X)
#undef X
};

#define X(id, name) #name,
const char *const ir_order_names[ORDER_COUNT] = {IR_ORDERS(X)};
const char *const ir_scope_names[SCOPE_COUNT] = {IR_SCOPES(X)};
#undef X

Order order_merge(Order a, Order b) {
    _Static_assert((ORDER_ACQUIRE | ORDER_RELEASE) == ORDER_ACQ_REL && !ORDER_RELAXED,
                   "orderings are bit sets");
    return a == ORDER_SEQ_CST || b == ORDER_SEQ_CST ? ORDER_SEQ_CST : a | b;
}
