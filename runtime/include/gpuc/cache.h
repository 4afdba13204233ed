/* Combines a block's relaxed updates of a buffer. A thread merges consecutive updates of one cell in a
 * register, then deposits the result in a table in shared memory, which is emptied into the buffer when the
 * block ends.
 *
 * A line of the table stands for one cell, and has several copies, so that the lanes of a warp seldom wait
 * for one another. If the buffer fits, each cell has a line. If not, the first cell to ask for a line keeps
 * it, which favours the hot ones, and the other cells are updated directly. */
#ifndef GK_CACHE_H
#define GK_CACHE_H

#include "atomic.h"
#include "tile.h"

#define GK_NO_CELL UINT32_MAX

/* Each thread has its own. Most of it is constant, and folds away. */
typedef struct gk_cache {
    void *buffer, *table;
    uint32_t *tags; /* By line: its cell. NULL unless lines are claimed. */
    int64_t pending_cell;
    uint64_t pending_bits;
    uint32_t lines, copy_bits, rank, threads;
    bool is_direct, merges_runs;
} gk_cache;

GK_ATOMIC_LOAD(gk_load_tag, u32, shared, relaxed, block)
GK_ATOMIC_CAS(gk_claim_tag, u32, shared, relaxed, block)

/* In a brief launch, filling and emptying a large table would take longer than the updates. */
GK_FUNCTION void gk_cache_lay_out(gk_cache *cache, int64_t cells, uint32_t slots, uint32_t copies,
                                  uint32_t *tags, uint32_t tag_count, bool is_brief) {
    cache->is_direct = cells <= slots;
    cache->tags = !cache->is_direct && tag_count != 0 && cells < GK_NO_CELL && !is_brief ? tags : NULL;
    cache->lines = cache->is_direct ? (uint32_t)cells : cache->tags ? tag_count : 0;
    const uint32_t used = is_brief && tag_count != 0 ? slots / 4 : slots;
    const uint32_t room = cache->lines == 0 || cache->lines > used ? 1 : used / cache->lines;
    cache->copy_bits = 31 - gk_clz_32(room < copies ? room : copies);
    for (uint32_t line = cache->rank; cache->tags && line < cache->lines; line += cache->threads)
        tags[line] = GK_NO_CELL;
}

/* Returns the cell's line, or GK_NO_CELL. The count of claimed lines is a power of two. */
GK_FUNCTION uint32_t gk_cache_line(const gk_cache *cache, int64_t cell) {
    if (cache->is_direct) return (uint32_t)cell;
    if (!cache->tags) return GK_NO_CELL;
    const uint32_t golden_ratio = 0x9e3779b1, line = (uint32_t)cell * golden_ratio >> 16 & (cache->lines - 1);
    uint32_t owner = gk_load_tag(&cache->tags[line]);
    if (owner == GK_NO_CELL) owner = gk_claim_tag(&cache->tags[line], GK_NO_CELL, (uint32_t)cell);
    return owner == GK_NO_CELL || owner == (uint32_t)cell ? line : GK_NO_CELL;
}

/* The table holds values of type S: those of T, or for the extremes of floats their keys, with NaN on one
 * side. */
#define GK_ENCODE_same(T, value) (value)
#define GK_DECODE_same(T, value) (value)
#define GK_ENCODE_nan_low(T, value) gk_key_##T(value, -1)
#define GK_DECODE_nan_low(T, key) gk_from_key_##T(key, -1)
#define GK_ENCODE_nan_high(T, value) gk_key_##T(value, 1)
#define GK_DECODE_nan_high(T, key) gk_from_key_##T(key, 1)

/* `identity` has the bits of an S that changes no cell. A cell that gets nothing else is not touched. */
#define GK_CACHE(name, T, S, coding, op, identity, in_shared, in_global)                                     \
    GK_FUNCTION void name##_open(gk_type_##T *buffer, gk_cache *cache, int64_t cells, void *memory,          \
                                 int64_t slots, int64_t copies, int64_t tags, bool merges_runs,              \
                                 int64_t rank, int64_t threads, gk_site at) {                                \
        gk_type_##S *const table = (gk_type_##S *)memory;                                                    \
        const gk_cache empty = {                                                                             \
            buffer, table, NULL, 0, identity, 0, 0, (uint32_t)rank, (uint32_t)threads, false, merges_runs};  \
        *cache = empty;                                                                                      \
        gk_cache_lay_out(cache, cells, (uint32_t)slots, (uint32_t)copies,                                    \
                         (uint32_t *)(void *)(table + slots), (uint32_t)tags, at.context.is_brief);          \
        for (uint32_t slot = cache->rank; slot < cache->lines << cache->copy_bits; slot += cache->threads)   \
            table[slot] = gk_from_bits_##S(identity);                                                        \
        if (cache->lines != 0) gk_block_sync();                                                              \
    }                                                                                                        \
    GK_FUNCTION void name##_deposit(const gk_cache *cache, int64_t cell, gk_type_##S value) {                \
        const uint32_t line = gk_cache_line(cache, cell),                                                    \
                       copy = cache->rank & ((1U << cache->copy_bits) - 1);                                  \
        if (cache->is_direct || line != GK_NO_CELL)                                                          \
            in_shared((gk_type_##S *)cache->table + ((line << cache->copy_bits) + copy), value);             \
        else                                                                                                 \
            in_global((gk_type_##T *)cache->buffer + cell, GK_DECODE_##coding(T, value));                    \
    }                                                                                                        \
    GK_FUNCTION void name##_end_run(const gk_cache *cache) {                                                 \
        if (cache->pending_bits != (identity))                                                               \
            name##_deposit(cache, cache->pending_cell, gk_from_bits_##S((gk_word_##S)cache->pending_bits));  \
    }                                                                                                        \
    GK_FUNCTION void name##_update(gk_type_##T *place, gk_cache *cache, gk_type_##T given) {                 \
        const int64_t cell = place - (gk_type_##T *)cache->buffer;                                           \
        gk_type_##S value = GK_ENCODE_##coding(T, given);                                                    \
        if (!cache->merges_runs) {                                                                           \
            name##_deposit(cache, cell, value);                                                              \
            return;                                                                                          \
        }                                                                                                    \
        if (cell == cache->pending_cell)                                                                     \
            value = gk_##op##_##S(gk_from_bits_##S((gk_word_##S)cache->pending_bits), value);                \
        else                                                                                                 \
            name##_end_run(cache);                                                                           \
        cache->pending_cell = cell;                                                                          \
        cache->pending_bits = gk_bits_##S(value);                                                            \
    }                                                                                                        \
    GK_FUNCTION void name##_close(gk_type_##T *buffer, gk_cache *cache) {                                    \
        const uint32_t copies = 1U << cache->copy_bits;                                                      \
        name##_end_run(cache);                                                                               \
        if (cache->lines != 0) gk_block_sync();                                                              \
        for (uint32_t line = cache->rank; line < cache->lines; line += cache->threads) {                     \
            const gk_type_##S *const first = (gk_type_##S *)cache->table + (line << cache->copy_bits);       \
            gk_type_##S total = gk_from_bits_##S(identity);                                                  \
            for (uint32_t copy = 0; copy < copies; copy++)                                                   \
                total = gk_##op##_##S(total, first[(copy + line) & (copies - 1)]);                           \
            if (gk_bits_##S(total) != (identity))                                                            \
                in_global(buffer + (cache->tags ? cache->tags[line] : line), GK_DECODE_##coding(T, total));  \
        }                                                                                                    \
    }

/* A float's minimum or maximum by one integer operation: its bits are in order as signed integers if it is
 * not negative, and in reverse as unsigned ones if it is. Only a cell that holds a NaN needs the loop. */
#define GK_ATOMIC_BY_SIGN(name, T, word, if_positive, if_negative, by_loop)                                  \
    GK_FUNCTION void name(gk_type_##T *cell, gk_type_##T value) {                                            \
        const gk_word_##T bits = gk_bits_##T(value);                                                         \
        if (gk_is_nan_##T(value)) return;                                                                    \
        const gk_word_##T old =                                                                              \
            (int##word##_t)bits >= 0                                                                         \
                ? (gk_word_##T)if_positive((int##word##_t *)(void *)cell, (int##word##_t)bits)               \
                : if_negative((gk_word_##T *)(void *)cell, bits);                                            \
        if (GK_UNLIKELY(gk_is_nan_##T(gk_from_bits_##T(old)))) by_loop(cell, value);                         \
    }

#endif
