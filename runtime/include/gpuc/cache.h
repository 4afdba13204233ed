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

GK_FUNCTION void gk_cache_lay_out(gk_cache *cache, int64_t cells, uint32_t slots, uint32_t copies,
                                  uint32_t *tags, uint32_t tag_count) {
    cache->is_direct = cells <= slots;
    cache->tags = !cache->is_direct && tag_count != 0 && cells < GK_NO_CELL ? tags : NULL;
    cache->lines = cache->is_direct ? (uint32_t)cells : cache->tags ? tag_count : 0;
    const uint32_t room = cache->lines == 0 ? 1 : slots / cache->lines;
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

/* `identity` has the bits of a value that changes no cell; a cell that gets nothing else is not touched. If
 * `looks_first`, an update that would change nothing is left out, which spares most of a minimum's. */
#define GK_CACHE(name, T, op, identity, looks_first, scope, in_shared, in_global)                            \
    GK_DEFINE_CACHE_UPDATE(name##_in_shared, T, op, looks_first, shared, block, in_shared)                   \
    GK_DEFINE_CACHE_UPDATE(name##_in_global, T, op, looks_first, global, scope, in_global)                   \
    GK_FUNCTION void name##_open(gk_type_##T *buffer, gk_cache *cache, int64_t cells, gk_type_##T *table,    \
                                 int64_t slots, int64_t copies, int64_t tags, bool merges_runs,              \
                                 int64_t rank, int64_t threads) {                                            \
        const gk_cache empty = {                                                                             \
            buffer, table, NULL, 0, identity, 0, 0, (uint32_t)rank, (uint32_t)threads, false, merges_runs};  \
        *cache = empty;                                                                                      \
        gk_cache_lay_out(cache, cells, (uint32_t)slots, (uint32_t)copies,                                    \
                         (uint32_t *)(void *)(table + slots), (uint32_t)tags);                               \
        for (uint32_t slot = cache->rank; slot < cache->lines << cache->copy_bits; slot += cache->threads)   \
            table[slot] = gk_from_bits_##T(identity);                                                        \
        gk_block_sync();                                                                                     \
    }                                                                                                        \
    GK_FUNCTION void name##_deposit(const gk_cache *cache, int64_t cell, gk_type_##T value) {                \
        const uint32_t line = gk_cache_line(cache, cell),                                                    \
                       copy = cache->rank & ((1U << cache->copy_bits) - 1);                                  \
        if (cache->is_direct || line != GK_NO_CELL)                                                          \
            name##_in_shared((gk_type_##T *)cache->table + ((line << cache->copy_bits) + copy), value);      \
        else                                                                                                 \
            name##_in_global((gk_type_##T *)cache->buffer + cell, value);                                    \
    }                                                                                                        \
    GK_FUNCTION void name##_end_run(const gk_cache *cache) {                                                 \
        if (cache->pending_bits != (identity))                                                               \
            name##_deposit(cache, cache->pending_cell, gk_from_bits_##T((gk_word_##T)cache->pending_bits));  \
    }                                                                                                        \
    GK_FUNCTION void name##_update(gk_type_##T *place, gk_cache *cache, gk_type_##T value) {                 \
        const int64_t cell = place - (gk_type_##T *)cache->buffer;                                           \
        if (!cache->merges_runs) {                                                                           \
            name##_deposit(cache, cell, value);                                                              \
            return;                                                                                          \
        }                                                                                                    \
        if (cell == cache->pending_cell)                                                                     \
            value = gk_##op##_##T(gk_from_bits_##T((gk_word_##T)cache->pending_bits), value);                \
        else                                                                                                 \
            name##_end_run(cache);                                                                           \
        cache->pending_cell = cell;                                                                          \
        cache->pending_bits = gk_bits_##T(value);                                                            \
    }                                                                                                        \
    GK_FUNCTION void name##_close(gk_type_##T *buffer, gk_cache *cache) {                                    \
        const uint32_t copies = 1U << cache->copy_bits;                                                      \
        name##_end_run(cache);                                                                               \
        gk_block_sync();                                                                                     \
        for (uint32_t line = cache->rank; line < cache->lines; line += cache->threads) {                     \
            const gk_type_##T *const first = (gk_type_##T *)cache->table + (line << cache->copy_bits);       \
            gk_type_##T total = gk_from_bits_##T(identity);                                                  \
            for (uint32_t copy = 0; copy < copies; copy++)                                                   \
                total = gk_##op##_##T(total, first[(copy + line) & (copies - 1)]);                           \
            if (gk_bits_##T(total) != (identity))                                                            \
                name##_in_global(buffer + (cache->tags ? cache->tags[line] : line), total);                  \
        }                                                                                                    \
    }

#define GK_DEFINE_CACHE_UPDATE(name, T, op, looks_first, space, scope, update)                               \
    GK_FUNCTION void name(gk_type_##T *cell, gk_type_##T value) {                                            \
        if (looks_first) {                                                                                   \
            gk_word_##T old;                                                                                 \
            GK_CALL(GK_RAW_LOAD, GK_BITS_##T, space, relaxed, scope, cell, old);                             \
            if (gk_bits_##T(gk_##op##_##T(gk_from_bits_##T(old), value)) == old) return;                     \
        }                                                                                                    \
        update(cell, value);                                                                                 \
    }

#endif
