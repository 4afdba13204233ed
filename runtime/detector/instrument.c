/* The functions that code compiled for ThreadSanitizer calls. They stand in for its library, which knows
 * nothing of barriers. Host code may be compiled in the same way, so atomic operations do their work here. */
#include "detector.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the compilers fix these names. */
#define HOOK(result, name, ...)                                                                              \
    result __tsan_##name(__VA_ARGS__);                                                                       \
    result __tsan_##name(__VA_ARGS__)

#define REPORT(address, bytes, traits) gk_detect_plain(address, bytes, traits, __builtin_return_address(0))

#define DEFINE_ACCESS(name, bytes, traits)                                                                   \
    HOOK(void, name##bytes, const void *address) {                                                           \
        REPORT(address, bytes, traits);                                                                      \
    }
#define DEFINE_ACCESSES(bytes)                                                                               \
    DEFINE_ACCESS(read, bytes, GK_READS)                                                                     \
    DEFINE_ACCESS(write, bytes, GK_WRITES)                                                                   \
    DEFINE_ACCESS(unaligned_read, bytes, GK_READS)                                                           \
    DEFINE_ACCESS(unaligned_write, bytes, GK_WRITES)
DEFINE_ACCESSES(1)
DEFINE_ACCESSES(2)
DEFINE_ACCESSES(4)
DEFINE_ACCESSES(8)
DEFINE_ACCESSES(16)

HOOK(void, read_range, const void *address, size_t bytes) {
    REPORT(address, bytes, GK_READS);
}

HOOK(void, write_range, const void *address, size_t bytes) {
    REPORT(address, bytes, GK_WRITES);
}

#define DEFINE_COPY(name)                                                                                    \
    HOOK(void *, name, void *destination, const void *source, size_t bytes) {                                \
        REPORT(source, bytes, GK_READS);                                                                     \
        REPORT(destination, bytes, GK_WRITES);                                                               \
        return name(destination, source, bytes);                                                             \
    }
DEFINE_COPY(memcpy)
DEFINE_COPY(memmove)

HOOK(void *, memset, void *destination, int byte, size_t bytes) {
    REPORT(destination, bytes, GK_WRITES);
    return memset(destination, byte, bytes);
}

/* The rest are declared without the last arguments, which they ignore: memory orders, for the most part. */
#define DEFINE_IGNORED(name)                                                                                 \
    HOOK(void, name, void) {}
DEFINE_IGNORED(init)
DEFINE_IGNORED(func_entry)
DEFINE_IGNORED(func_exit)
DEFINE_IGNORED(vptr_read)
DEFINE_IGNORED(vptr_update)
DEFINE_IGNORED(atomic_signal_fence)

HOOK(void, atomic_thread_fence, void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#define DEFINE_UPDATE(bits, Word, name, builtin)                                                             \
    HOOK(Word, atomic##bits##_##name, Word *cell, Word value) {                                              \
        return __atomic_##builtin(cell, value, __ATOMIC_SEQ_CST);                                            \
    }
#define DEFINE_SWAP(bits, Word, strength)                                                                    \
    HOOK(int, atomic##bits##_compare_exchange_##strength, Word *cell, Word *expected, Word desired) {        \
        return __atomic_compare_exchange_n(cell, expected, desired, false, __ATOMIC_SEQ_CST,                 \
                                           __ATOMIC_SEQ_CST);                                                \
    }
#define DEFINE_ATOMICS(bits, Word)                                                                           \
    HOOK(Word, atomic##bits##_load, const Word *cell) {                                                      \
        return __atomic_load_n(cell, __ATOMIC_SEQ_CST);                                                      \
    }                                                                                                        \
    HOOK(void, atomic##bits##_store, Word *cell, Word value) {                                               \
        __atomic_store_n(cell, value, __ATOMIC_SEQ_CST);                                                     \
    }                                                                                                        \
    HOOK(Word, atomic##bits##_compare_exchange_val, Word *cell, Word expected, Word desired) {               \
        return __sync_val_compare_and_swap(cell, expected, desired);                                         \
    }                                                                                                        \
    DEFINE_SWAP(bits, Word, strong)                                                                          \
    DEFINE_SWAP(bits, Word, weak)                                                                            \
    DEFINE_UPDATE(bits, Word, exchange, exchange_n)                                                          \
    DEFINE_UPDATE(bits, Word, fetch_add, fetch_add)                                                          \
    DEFINE_UPDATE(bits, Word, fetch_sub, fetch_sub)                                                          \
    DEFINE_UPDATE(bits, Word, fetch_and, fetch_and)                                                          \
    DEFINE_UPDATE(bits, Word, fetch_or, fetch_or)                                                            \
    DEFINE_UPDATE(bits, Word, fetch_xor, fetch_xor)                                                          \
    DEFINE_UPDATE(bits, Word, fetch_nand, fetch_nand)
DEFINE_ATOMICS(8, uint8_t)
DEFINE_ATOMICS(16, uint16_t)
DEFINE_ATOMICS(32, uint32_t)
DEFINE_ATOMICS(64, uint64_t)
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
