/* Accesses wider than an element, and those to a `#[streaming]` buffer. They are macros so that the race
 * detector puts the user's line on them. */
#ifndef GK_ACCESS_H
#define GK_ACCESS_H

#include "types.h"

#define gk_is_aligned(place, bytes) ((uintptr_t)(place) % (bytes) == 0)
/* Shared memory starts aligned, and a compiler can often work out the low bits of an offset. */
#define gk_is_aligned_in_shared(place, bytes)                                                                \
    ((uint32_t)((const char *)(place)-GK_SHARED(const char, 0)) % (bytes) == 0)

/* Each moves `bytes` between a thread's own array, at any alignment, and memory that is aligned to them. */
#define GK_LOAD(bytes, to, from) GK_LOAD_BY(GK_PLAIN_READ, bytes, to, from)
#define GK_STORE(bytes, to, from) GK_STORE_BY(GK_PLAIN_WRITE, bytes, to, from)
#define GK_LOAD_ONCE(bytes, to, from) GK_LOAD_BY(GK_STREAMING_READ, bytes, to, from)
#define GK_STORE_ONCE(bytes, to, from) GK_STORE_BY(GK_STREAMING_WRITE, bytes, to, from)

/* The same within a thread's own arrays. */
#define GK_UNPACK(bytes, to, from) __builtin_memcpy(to, from, bytes)

#define GK_LOAD_BY(read, bytes, to, from)                                                                    \
    do {                                                                                                     \
        const gk_chunk_##bytes gk_chunk = read(bytes, from);                                                 \
        __builtin_memcpy(to, &gk_chunk, bytes);                                                              \
    } while (0)
#define GK_STORE_BY(write, bytes, to, from)                                                                  \
    do {                                                                                                     \
        gk_chunk_##bytes gk_chunk;                                                                           \
        __builtin_memcpy(&gk_chunk, from, bytes);                                                            \
        write(bytes, to, gk_chunk);                                                                          \
    } while (0)

typedef uint16_t __attribute__((may_alias)) gk_chunk_2;
typedef uint32_t __attribute__((may_alias)) gk_chunk_4;

#define GK_PLAIN_READ(bytes, from) (*(const gk_chunk_##bytes *)GK_ALIGNED(bytes, from))
#define GK_PLAIN_WRITE(bytes, to, chunk) (*(gk_chunk_##bytes *)GK_ALIGNED(bytes, to) = (chunk))

#ifdef GK_EMULATOR

typedef uint64_t __attribute__((may_alias)) gk_chunk_8;
typedef gk_uint128 __attribute__((may_alias)) gk_chunk_16;

/* A GPU faults on a misaligned access, which the host's processor would allow. */
#define GK_ALIGNED(bytes, place) (gk_is_aligned(place, bytes) ? (void)0 : __builtin_trap(), (void *)(place))
#define GK_STREAMING_READ GK_PLAIN_READ
#define GK_STREAMING_WRITE GK_PLAIN_WRITE
#define GK_READ_ONCE(T, cell) (*(cell))
#define GK_WRITE_ONCE(T, cell, value) (*(cell) = (value))

#else

typedef struct __attribute__((aligned(8), may_alias)) {
    uint32_t x, y;
} gk_chunk_8;
typedef struct __attribute__((aligned(16), may_alias)) {
    uint32_t x, y, z, w;
} gk_chunk_16;

#define GK_ALIGNED(bytes, place) ((void *)(place))
#define GK_STREAMING_READ(bytes, from) gk_read_once_##bytes(from)
#define GK_STREAMING_WRITE(bytes, to, chunk) gk_write_once_##bytes(to, chunk)

#define GK_LIST(...) __VA_ARGS__
#define GK_DEFINE_STREAMING(name, Chunk, type, loaded, stored, outputs, inputs)                              \
    GK_FUNCTION Chunk gk_read_once_##name(const void *from) {                                                \
        Chunk chunk;                                                                                         \
        asm volatile("ld.global.cs." type " " loaded ";" : GK_LIST outputs : "l"(from) : "memory");          \
        return chunk;                                                                                        \
    }                                                                                                        \
    GK_FUNCTION void gk_write_once_##name(void *to, Chunk chunk) {                                           \
        asm volatile("st.global.cs." type " [%0], " stored ";" : : "l"(to), GK_LIST inputs : "memory");      \
    }
#define GK_DEFINE_STREAMING_WORD(name, Word, type, kind)                                                     \
    GK_DEFINE_STREAMING(name, Word, type, "%0, [%1]", "%1", ("=" kind(chunk)), (kind(chunk)))
GK_DEFINE_STREAMING_WORD(8_bits, uint32_t, "u8", "r")
GK_DEFINE_STREAMING_WORD(16_bits, uint32_t, "u16", "r")
GK_DEFINE_STREAMING_WORD(32_bits, uint32_t, "u32", "r")
GK_DEFINE_STREAMING_WORD(64_bits, uint64_t, "u64", "l")
GK_DEFINE_STREAMING_WORD(2, uint16_t, "u16", "h")
GK_DEFINE_STREAMING_WORD(4, uint32_t, "u32", "r")
GK_DEFINE_STREAMING(8, gk_chunk_8, "v2.u32", "{%0, %1}, [%2]", "{%1, %2}", ("=r"(chunk.x), "=r"(chunk.y)),
                    ("r"(chunk.x), "r"(chunk.y)))
GK_DEFINE_STREAMING(16, gk_chunk_16, "v4.u32", "{%0, %1, %2, %3}, [%4]", "{%1, %2, %3, %4}",
                    ("=r"(chunk.x), "=r"(chunk.y), "=r"(chunk.z), "=r"(chunk.w)),
                    ("r"(chunk.x), "r"(chunk.y), "r"(chunk.z), "r"(chunk.w)))

#define GK_ONCE(bits, verb) gk_##verb##_once_##bits##_bits
#define GK_READ_ONCE(T, cell) gk_from_bits_##T(GK_CALL(GK_ONCE, GK_BITS_##T, read)(cell))
#define GK_WRITE_ONCE(T, cell, value) GK_CALL(GK_ONCE, GK_BITS_##T, write)(cell, gk_bits_##T(value))

#endif

#endif
