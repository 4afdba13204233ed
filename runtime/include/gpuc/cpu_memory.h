/* The macros of gpu_memory.h on the emulator. Its threads take turns, so every ordering holds by itself.
 * Accesses are atomic on the host too, as a host thread may share a cell at system scope. */
#ifndef GK_CPU_MEMORY_H
#define GK_CPU_MEMORY_H

#include "detect.h"
#include "emulator.h"
#include "floating.h"

#define GK_FENCE(order, scope) (GK_DETECT_FENCE(order, scope), gk_emulator_yield())
#define GK_FENCE_BEFORE(order, scope) ((void)0)
#define GK_FENCE_AFTER(order, scope) ((void)0)

#define GK_HOST_SHARES_block false
#define GK_HOST_SHARES_device false
#define GK_HOST_SHARES_system true

#define GK_CELL(bits, cell) ((uint##bits##_t *)(void *)(cell))
#define GK_SWAP_IF(bits, cell, old, desired)                                                                 \
    __atomic_compare_exchange_n(GK_CELL(bits, cell), &(old), desired, false, __ATOMIC_SEQ_CST,               \
                                __ATOMIC_SEQ_CST)
#define GK_ACCESSED(scope, has_changed) gk_emulator_atomic(GK_HOST_SHARES_##scope || (has_changed))

#define GK_RAW_LOAD(bits, space, order, scope, cell, old)                                                    \
    do {                                                                                                     \
        (old) = __atomic_load_n(GK_CELL(bits, cell), __ATOMIC_SEQ_CST);                                      \
        GK_DETECT_ATOMIC(bits, order, scope, cell, GK_READS);                                                \
        GK_ACCESSED(scope, false);                                                                           \
    } while (0)

#define GK_RAW_STORE(bits, space, order, scope, cell, word)                                                  \
    do {                                                                                                     \
        const uint##bits##_t gk_new = (uint##bits##_t)(word);                                                \
        const uint##bits##_t gk_old = __atomic_exchange_n(GK_CELL(bits, cell), gk_new, __ATOMIC_SEQ_CST);    \
        GK_DETECT_ATOMIC(bits, order, scope, cell, GK_WRITES);                                               \
        GK_ACCESSED(scope, gk_new != gk_old);                                                                \
    } while (0)

#define GK_RAW_CAS(bits, space, order, scope, cell, expected, desired, old)                                  \
    do {                                                                                                     \
        (old) = (expected);                                                                                  \
        const bool gk_is_swapped = GK_SWAP_IF(bits, cell, old, desired);                                     \
        GK_DETECT_ATOMIC(bits, order, scope, cell, GK_READS | (gk_is_swapped ? GK_WRITES : 0));              \
        GK_ACCESSED(scope, gk_is_swapped && (desired) != (old));                                             \
    } while (0)

#define GK_RAW_UPDATE(bits, T, op, ptx, space, order, scope, cell, word, old)                                \
    do {                                                                                                     \
        uint##bits##_t gk_new;                                                                               \
        (old) = __atomic_load_n(GK_CELL(bits, cell), __ATOMIC_RELAXED);                                      \
        do {                                                                                                 \
            gk_new = GK_UPDATE_##op(T, space, old, word);                                                    \
        } while (!GK_SWAP_IF(bits, cell, old, gk_new));                                                      \
        GK_DETECT_ATOMIC(bits, order, scope, cell, GK_READS | GK_WRITES);                                    \
        GK_ACCESSED(scope, gk_new != (old));                                                                 \
    } while (0)

#define GK_RAW_REDUCE(bits, ...)                                                                             \
    do {                                                                                                     \
        uint##bits##_t gk_discarded;                                                                         \
        GK_RAW_UPDATE(bits, __VA_ARGS__, gk_discarded);                                                      \
    } while (0)

/* What each operation of `atom` stores, as a word, given the old word and the operand's. */
#define GK_ON_VALUES(op, T, old, word)                                                                       \
    gk_bits_##T(gk_##op##_##T(gk_from_bits_##T(old), gk_from_bits_##T(word)))
#define GK_UPDATE_add(T, space, old, word) GK_ON_VALUES(add_in_##space, T, old, word)
#define GK_UPDATE_min(T, space, old, word) GK_ON_VALUES(min, T, old, word)
#define GK_UPDATE_max(T, space, old, word) GK_ON_VALUES(max, T, old, word)
#define GK_UPDATE_bit_and(T, space, old, word) ((old) & (word))
#define GK_UPDATE_bit_or(T, space, old, word) ((old) | (word))
#define GK_UPDATE_bit_xor(T, space, old, word) ((old) ^ (word))
#define GK_UPDATE_exchange(T, space, old, word) (word)
#define GK_UPDATE_inc(T, space, old, word) ((old) >= (word) ? 0 : (old) + 1)
#define GK_UPDATE_dec(T, space, old, word) ((old) == 0 || (old) > (word) ? (word) : (old)-1)

GK_FUNCTION float gk_flush_subnormal(float a) {
    const uint32_t bits = gk_bits_f32(a);
    return (bits & 0x7f800000) == 0 ? gk_from_bits_f32(bits & 0x80000000) : a;
}

/* An f32 addition in global memory flushes its operands and its result. */
#define GK_DEFINE_ATOMIC_ADDITION(T, flush)                                                                  \
    GK_FUNCTION gk_type_##T gk_add_in_shared_##T(gk_type_##T a, gk_type_##T b) {                             \
        return gk_add_##T(a, b);                                                                             \
    }                                                                                                        \
    GK_FUNCTION gk_type_##T gk_add_in_global_##T(gk_type_##T a, gk_type_##T b) {                             \
        return flush(gk_add_##T(flush(a), flush(b)));                                                        \
    }
GK_DEFINE_ATOMIC_ADDITION(i32, )
GK_DEFINE_ATOMIC_ADDITION(u32, )
GK_DEFINE_ATOMIC_ADDITION(i64, )
GK_DEFINE_ATOMIC_ADDITION(u64, )
GK_DEFINE_ATOMIC_ADDITION(f32, gk_flush_subnormal)
GK_DEFINE_ATOMIC_ADDITION(f64, )

#endif
