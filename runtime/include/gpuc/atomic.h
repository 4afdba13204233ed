/* Atomic operations. A generated file defines, with these macros, one function for each form that it uses. */
#ifndef GK_ATOMIC_H
#define GK_ATOMIC_H

#include "checked.h"

#ifdef GK_EMULATOR
#include "cpu_memory.h"
#else
#include "gpu_memory.h"
#endif

#define GK_ATOMIC_LOAD(name, T, space, order, scope)                                                         \
    GK_FUNCTION gk_type_##T name(gk_type_##T *cell) {                                                        \
        gk_word_##T old;                                                                                     \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_CALL(GK_RAW_LOAD, GK_BITS_##T, space, order, scope, cell, old);                                   \
        GK_FENCE_AFTER(order, scope);                                                                        \
        return gk_from_bits_##T(old);                                                                        \
    }

#define GK_ATOMIC_STORE(name, T, space, order, scope)                                                        \
    GK_FUNCTION void name(gk_type_##T *cell, gk_type_##T value) {                                            \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_CALL(GK_RAW_STORE, GK_BITS_##T, space, order, scope, cell, gk_bits_##T(value));                   \
    }

#define GK_ATOMIC_CAS(name, T, space, order, scope)                                                          \
    GK_FUNCTION gk_type_##T name(gk_type_##T *cell, gk_type_##T expected, gk_type_##T desired) {             \
        gk_word_##T old;                                                                                     \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_CALL(GK_RAW_CAS, GK_BITS_##T, space, order, scope, cell, gk_bits_##T(expected),                   \
                gk_bits_##T(desired), old);                                                                  \
        GK_FENCE_AFTER(order, scope);                                                                        \
        return gk_from_bits_##T(old);                                                                        \
    }

#define GK_ATOMIC_NATIVE(name, T, op, ptx, space, order, scope)                                              \
    GK_FUNCTION gk_type_##T name(gk_type_##T *cell, gk_type_##T value) {                                     \
        gk_word_##T old;                                                                                     \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_CALL(GK_RAW_UPDATE, GK_BITS_##T, T, op, ptx, space, order, scope, cell, gk_bits_##T(value), old); \
        GK_FENCE_AFTER(order, scope);                                                                        \
        return gk_from_bits_##T(old);                                                                        \
    }

#define GK_ATOMIC_REDUCE(name, T, op, ptx, space, order, scope)                                              \
    GK_FUNCTION void name(gk_type_##T *cell, gk_type_##T value) {                                            \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_CALL(GK_RAW_REDUCE, GK_BITS_##T, T, op, ptx, space, order, scope, cell, gk_bits_##T(value));      \
    }

/* An update that changes nothing can be left out only if it orders nothing. */
#define GK_MAY_SKIP_relaxed true
#define GK_MAY_SKIP_acquire false
#define GK_MAY_SKIP_release false
#define GK_MAY_SKIP_acq_rel false
#define GK_MAY_SKIP_seq_cst false

/* The loop compares bits: as floats, a NaN would never end it, and -0 would pass for +0. */
#define GK_ATOMIC_LOOP(name, T, op, space, order, scope)                                                     \
    GK_FUNCTION gk_type_##T name(gk_type_##T *cell, gk_type_##T value) {                                     \
        gk_word_##T old, expected;                                                                           \
        GK_FENCE_BEFORE(order, scope);                                                                       \
        GK_CALL(GK_RAW_LOAD, GK_BITS_##T, space, relaxed, scope, cell, old);                                 \
        do {                                                                                                 \
            expected = old;                                                                                  \
            const gk_word_##T desired = gk_bits_##T(gk_##op##_##T(gk_from_bits_##T(expected), value));       \
            if (GK_MAY_SKIP_##order && desired == expected) break;                                           \
            GK_CALL(GK_RAW_CAS, GK_BITS_##T, space, order, scope, cell, expected, desired, old);             \
        } while (old != expected);                                                                           \
        GK_FENCE_AFTER(order, scope);                                                                        \
        return gk_from_bits_##T(old);                                                                        \
    }

/* A counter cannot wrap back into range: each thread that passes the limit stops there. The message reads the
 * counter again, since keeping `start` for it would slow every take. */
#define GK_DEFINE_TAKE(space, scope)                                                                         \
    GK_ATOMIC_NATIVE(gk_advance_##space, u64, add, "add.u64", space, relaxed, scope)                         \
    GK_FUNCTION int64_t gk_take_##space(uint64_t *counter, int64_t count, gk_site at) {                      \
        GK_CHECK((uint64_t)count <= (uint64_t)GK_MAX_TAKE, at, "take(%0) is outside 0..2^31", "", count, 0,  \
                 0);                                                                                         \
        const uint64_t start = gk_advance_##space(counter, (uint64_t)count);                                 \
        GK_CHECK(start <= (uint64_t)(GK_MAX_TOTAL - count), at,                                              \
                 "take(%1) from a counter at %u makes its total go beyond 2^62", "",                         \
                 (int64_t)(gk_advance_##space(counter, 0) - (uint64_t)count), count, 0);                     \
        return (int64_t)start;                                                                               \
    }
GK_DEFINE_TAKE(global, device)
GK_DEFINE_TAKE(shared, block)

#endif
