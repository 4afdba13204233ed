/* Atomic instructions and fences in PTX. cpu_memory.h has the same macros for the emulator.
 *
 * An atomic operation is GK_FENCE_BEFORE, one access and, unless it is a store, GK_FENCE_AFTER. From sm_70
 * the access carries the ordering, and only seq_cst needs a fence. Before, fences supply all of it. */
#ifndef GK_GPU_MEMORY_H
#define GK_GPU_MEMORY_H

#include "types.h"

#define GK_SCOPE_block ".cta"
#define GK_SCOPE_device ".gpu"
#define GK_SCOPE_system ".sys"

#define GK_REGISTER_8 "r"
#define GK_REGISTER_16 "r"
#define GK_REGISTER_32 "r"
#define GK_REGISTER_64 "l"

/* Naming the state space spares a test of the address at run time, and lets ptxas combine a warp's updates.
 */
#ifdef __NVCC__
#define GK_ADDRESS_global(cell) "l"(__cvta_generic_to_global(cell))
#define GK_ADDRESS_shared(cell) "r"((uint32_t)__cvta_generic_to_shared(cell))
#else
#define GK_ADDRESS_global(cell) "l"((uint64_t)(__attribute__((address_space(1))) void *)(cell))
#define GK_ADDRESS_shared(cell) "r"((uint32_t)(uint64_t)(__attribute__((address_space(3))) void *)(cell))
#endif

#define GK_NO_FENCE(scope) ((void)0)
#define GK_FENCE(order, scope) GK_FENCE_##order(scope)
#define GK_FENCE_BEFORE(order, scope) GK_BEFORE_##order(scope)
#define GK_FENCE_AFTER(order, scope) GK_AFTER_##order(scope)

#define GK_FENCE_acquire GK_FENCE_acq_rel
#define GK_FENCE_release GK_FENCE_acq_rel
#define GK_BEFORE_relaxed GK_NO_FENCE
#define GK_BEFORE_acquire GK_NO_FENCE
#define GK_BEFORE_release GK_ORDERING_FENCE
#define GK_BEFORE_acq_rel GK_ORDERING_FENCE
#define GK_BEFORE_seq_cst GK_FENCE_seq_cst
#define GK_AFTER_relaxed GK_NO_FENCE
#define GK_AFTER_acquire GK_ORDERING_FENCE
#define GK_AFTER_release GK_NO_FENCE
#define GK_AFTER_acq_rel GK_ORDERING_FENCE
#define GK_AFTER_seq_cst GK_ORDERING_FENCE

#ifdef GK_HAS_ORDERED_ATOMICS

/* fence.acquire and fence.release assemble for targets before sm_90, but do not run there. */
#define GK_FENCE_acq_rel(scope) asm volatile("fence.acq_rel" GK_SCOPE_##scope ";" ::: "memory")
#define GK_FENCE_seq_cst(scope) asm volatile("fence.sc" GK_SCOPE_##scope ";" ::: "memory")
#define GK_ORDERING_FENCE GK_NO_FENCE

/* The fence before a seq_cst access is its release half. */
#define GK_READ_relaxed ".relaxed"
#define GK_READ_acquire ".acquire"
#define GK_READ_release ".release"
#define GK_READ_acq_rel ".acq_rel"
#define GK_READ_seq_cst ".acquire"
#define GK_WRITE_relaxed ".relaxed"
#define GK_WRITE_release ".release"
#define GK_WRITE_seq_cst ".relaxed"

#define GK_LOAD_QUALIFIERS(order, scope) GK_READ_##order GK_SCOPE_##scope
#define GK_STORE_QUALIFIERS(order, scope) GK_WRITE_##order GK_SCOPE_##scope
#define GK_UPDATE_QUALIFIERS(order, scope) GK_READ_##order GK_SCOPE_##scope
#define GK_STORE_shared GK_PLAIN_STORE

#else

#define GK_MEMBAR_block "membar.cta;"
#define GK_MEMBAR_device "membar.gl;"
#define GK_MEMBAR_system "membar.sys;"
#define GK_ORDERING_FENCE(scope) asm volatile(GK_MEMBAR_##scope ::: "memory")
#define GK_FENCE_acq_rel GK_ORDERING_FENCE
#define GK_FENCE_seq_cst GK_ORDERING_FENCE

#define GK_LOAD_QUALIFIERS(order, scope) ".volatile"
#define GK_STORE_QUALIFIERS(order, scope) ".volatile"
#define GK_UPDATE_QUALIFIERS(order, scope) GK_SCOPE_##scope

/* An update in shared memory is not atomic against a store here. Narrow cells have no updates. */
#define GK_STORE_shared(bits, ...) GK_SHARED_STORE_##bits(bits, __VA_ARGS__)
#define GK_SHARED_STORE_8 GK_PLAIN_STORE
#define GK_SHARED_STORE_16 GK_PLAIN_STORE
#define GK_SHARED_STORE_32 GK_EXCHANGING_STORE
#define GK_SHARED_STORE_64 GK_EXCHANGING_STORE
#define GK_EXCHANGING_STORE(bits, space, order, scope, cell, word)                                           \
    do {                                                                                                     \
        uint##bits##_t gk_discarded;                                                                         \
        GK_ATOM(bits, "exch.b" #bits, space, order, scope, cell, word, gk_discarded);                        \
    } while (0)

#endif

/* Operands and results are words: 32 bits for a narrow cell, and unsigned for a float. */
#define GK_RAW_LOAD(bits, space, order, scope, cell, old)                                                    \
    asm volatile("ld" GK_LOAD_QUALIFIERS(order, scope) "." #space ".u" #bits " %0, [%1];"                    \
                 : "=" GK_REGISTER_##bits(old)                                                               \
                 : GK_ADDRESS_##space(cell)                                                                  \
                 : "memory")

#define GK_RAW_STORE(bits, space, ...) GK_STORE_##space(bits, space, __VA_ARGS__)
#define GK_STORE_global GK_PLAIN_STORE
#define GK_PLAIN_STORE(bits, space, order, scope, cell, word)                                                \
    asm volatile("st" GK_STORE_QUALIFIERS(order, scope) "." #space ".u" #bits " [%0], %1;"                   \
                 :                                                                                           \
                 : GK_ADDRESS_##space(cell), GK_REGISTER_##bits(word)                                        \
                 : "memory")

#define GK_RAW_CAS(bits, space, order, scope, cell, expected, desired, old)                                  \
    asm volatile("atom" GK_UPDATE_QUALIFIERS(order, scope) "." #space ".cas.b" #bits " %0, [%1], %2, %3;"    \
                 : "=" GK_REGISTER_##bits(old)                                                               \
                 : GK_ADDRESS_##space(cell), GK_REGISTER_##bits(expected), GK_REGISTER_##bits(desired)       \
                 : "memory")

/* From sm_90 a 64-bit add to shared memory is one operation through a generic address, but a retry loop, 4 to
 * 16 times slower, through a shared one. GK_ROUTE gives the space to name: `space`, unless a route overrides
 * it. */
#if GK_ARCH >= 900 && defined(GK_HAS_ORDERED_ATOMICS)
#define GK_ROUTE_shared_add_u64 , generic
#define GK_ROUTE_shared_add_i64 , generic
#endif
#define GK_SECOND(first, second, ...) second
#define GK_SECOND_OF(...) GK_SECOND(__VA_ARGS__)
#define GK_ROUTE(space, op, T) GK_SECOND_OF(GK_ROUTE_##space##_##op##_##T, space, )
#define GK_ROUTED(macro, ...) macro(__VA_ARGS__)
#define GK_SPACE_global ".global."
#define GK_SPACE_shared ".shared."
#define GK_SPACE_generic "."
#define GK_ADDRESS_generic(cell) "l"(cell)

#define GK_RAW_UPDATE(bits, T, op, ptx, space, ...)                                                          \
    GK_ROUTED(GK_ATOM, bits, ptx, GK_ROUTE(space, op, T), __VA_ARGS__)
#define GK_ATOM(bits, ptx, space, order, scope, cell, word, old)                                             \
    asm volatile("atom" GK_UPDATE_QUALIFIERS(order, scope) GK_SPACE_##space ptx " %0, [%1], %2;"             \
                 : "=" GK_REGISTER_##bits(old)                                                               \
                 : GK_ADDRESS_##space(cell), GK_REGISTER_##bits(word)                                        \
                 : "memory")

#define GK_RAW_REDUCE(bits, T, op, ptx, space, ...)                                                          \
    GK_ROUTED(GK_RED, bits, ptx, GK_ROUTE(space, op, T), __VA_ARGS__)
#define GK_RED(bits, ptx, space, order, scope, cell, word)                                                   \
    asm volatile("red" GK_UPDATE_QUALIFIERS(order, scope) GK_SPACE_##space ptx " [%0], %1;"                  \
                 :                                                                                           \
                 : GK_ADDRESS_##space(cell), GK_REGISTER_##bits(word)                                        \
                 : "memory")

#endif
