/* What the optimiser's schedules use: wide accesses at any alignment, teams, and takes by a whole block. */
#ifndef GK_SCHEDULE_H
#define GK_SCHEDULE_H

#include "access.h"
#include "atomic.h"
#include "reduce.h"

/* Its low bits say how many elements lie between a buffer's start and the aligned address before it. */
#define gk_element_address(buffer) ((int64_t)((uintptr_t)(buffer) / sizeof *(buffer)))

/* Moves a chunk by one access if it is aligned, and else in pieces. No byte outside it is touched. */
#define GK_LOAD_ANY(bytes, to, from) GK_LOAD_ANY_BY(GK_PLAIN_READ, bytes, to, from)
#define GK_STORE_ANY(bytes, to, from) GK_STORE_ANY_BY(GK_PLAIN_WRITE, bytes, to, from)
#define GK_LOAD_ANY_ONCE(bytes, to, from) GK_LOAD_ANY_BY(GK_STREAMING_READ, bytes, to, from)
#define GK_STORE_ANY_ONCE(bytes, to, from) GK_STORE_ANY_BY(GK_STREAMING_WRITE, bytes, to, from)

#define GK_LOAD_ANY_BY(read, bytes, to, from)                                                                \
    do {                                                                                                     \
        gk_chunk_##bytes gk_chunk;                                                                           \
        if (gk_is_aligned(from, bytes))                                                                      \
            gk_chunk = read(bytes, from);                                                                    \
        else                                                                                                 \
            gk_load_pieces(&gk_chunk, (const uint8_t *)(from), bytes, sizeof *(from));                       \
        __builtin_memcpy(to, &gk_chunk, bytes);                                                              \
    } while (0)
#define GK_STORE_ANY_BY(write, bytes, to, from)                                                              \
    do {                                                                                                     \
        gk_chunk_##bytes gk_chunk;                                                                           \
        __builtin_memcpy(&gk_chunk, from, bytes);                                                            \
        if (gk_is_aligned(to, bytes))                                                                        \
            write(bytes, to, gk_chunk);                                                                      \
        else                                                                                                 \
            gk_store_pieces((uint8_t *)(to), &gk_chunk, bytes, sizeof *(to));                                \
    } while (0)

/* The pieces are whole words, with half a word at each end if need be, or else bytes. */
GK_FUNCTION void gk_load_pieces(void *chunk, const uint8_t *from, int bytes, int unit) {
    uint32_t words[4] = {0};
    if (bytes >= 4 && (unit >= 4 || gk_is_aligned(from, 4))) {
        GK_UNROLL for (int at = 0; at < bytes; at += 4) words[at / 4] = GK_PLAIN_READ(4, from + at);
    } else if (bytes >= 4 && (unit == 2 || gk_is_aligned(from, 2))) {
        uint32_t before = (uint32_t)GK_PLAIN_READ(2, from) << 16;
        GK_UNROLL for (int at = 2; at < bytes; at += 4) {
            const uint32_t next = at + 2 < bytes ? GK_PLAIN_READ(4, from + at) : GK_PLAIN_READ(2, from + at);
            words[at / 4] = before >> 16 | next << 16;
            before = next;
        }
    } else {
        GK_UNROLL for (int at = 0; at < bytes; at++) words[at / 4] |= (uint32_t)from[at] << at % 4 * 8;
    }
    __builtin_memcpy(chunk, words, (size_t)bytes);
}

GK_FUNCTION void gk_store_pieces(uint8_t *to, const void *chunk, int bytes, int unit) {
    uint32_t words[4] = {0};
    __builtin_memcpy(words, chunk, (size_t)bytes);
    if (bytes >= 4 && (unit >= 4 || gk_is_aligned(to, 4))) {
        GK_UNROLL for (int at = 0; at < bytes; at += 4) GK_PLAIN_WRITE(4, to + at, words[at / 4]);
    } else if (bytes >= 4 && (unit == 2 || gk_is_aligned(to, 2))) {
        GK_PLAIN_WRITE(2, to, (uint16_t)words[0]);
        GK_UNROLL for (int at = 2; at + 2 < bytes; at += 4)
            GK_PLAIN_WRITE(4, to + at, words[at / 4] >> 16 | words[at / 4 + 1] << 16);
        GK_PLAIN_WRITE(2, to + bytes - 2, (uint16_t)(words[bytes / 4 - 1] >> 16));
    } else {
        GK_UNROLL for (int at = 0; at < bytes; at++) to[at] = (uint8_t)(words[at / 4] >> at % 4 * 8);
    }
}

/* A team is the threads of a block that share a y. It has 4, 8, 16 or 32 of them, or else it has whole warps
 * and is alone in its block. */
GK_FUNCTION int64_t gk_team_size(void) {
    return gk_block_dim_x();
}

GK_FUNCTION int64_t gk_team_index(void) {
    return (uint32_t)gk_block_id_x() * (uint32_t)gk_block_dim_y() + (uint32_t)gk_thread_id_y();
}

GK_FUNCTION int64_t gk_team_count(void) {
    return (uint32_t)gk_grid_dim_x() * (uint32_t)gk_block_dim_y();
}

GK_FUNCTION void gk_team_sync(void) {
    const uint32_t size = (uint32_t)gk_team_size();
    if (size > 32)
        gk_block_sync();
    else
        gk_sync_warp(UINT32_MAX >> (32 - size) << (gk_lane() & (0 - size)));
}

/* What a lane with no partial result offers, given one that another lane has. */
#define GK_SPARE_add(T, other) ((gk_type_##T) - 0.0)
#define GK_SPARE_min(T, other) (other)
#define GK_SPARE_max(T, other) (other)

/* The partial results are at the start of shared memory. Like a block's reduction, it is also a barrier. */
#define GK_TEAM_REDUCTION(name, op, T)                                                                       \
    GK_FUNCTION gk_type_##T name(gk_type_##T value) {                                                        \
        const uint32_t size = (uint32_t)gk_team_size(), lane = gk_lane();                                    \
        value = size >= 32   ? gk_tile_##op##_##T(value, 32, 1)                                              \
                : size == 16 ? gk_tile_##op##_##T(value, 16, 1)                                              \
                : size == 8  ? gk_tile_##op##_##T(value, 8, 1)                                               \
                             : gk_tile_##op##_##T(value, 4, 1);                                               \
        if (size > 32) {                                                                                     \
            gk_type_##T *const partial = GK_SHARED(gk_type_##T, 0);                                          \
            if (lane == 0) partial[(uint32_t)gk_thread_id_x() / 32] = value;                                 \
            gk_block_sync();                                                                                 \
            value = gk_tile_##op##_##T(lane < size / 32 ? partial[lane] : GK_SPARE_##op(T, value), 32, 1);   \
        }                                                                                                    \
        gk_team_sync();                                                                                      \
        return value;                                                                                        \
    }

/* Reductions that all tiles of a warp make together. */
#define GK_TILES_REDUCTION(name, op, T)                                                                      \
    GK_FUNCTION gk_type_##T name(gk_type_##T value, int size, int stride) {                                  \
        if (size == 16) return gk_tile_##op##_##T(value, size, stride);                                      \
        GK_BUTTERFLY(op, T, stride, 32, 1)                                                                   \
        return value;                                                                                        \
    }
#define GK_EXACTLY_add add_unfused
#define GK_EXACTLY_min min
#define GK_EXACTLY_max max
#define GK_FLOAT_TILES_REDUCTION(name, op, T)                                                                \
    GK_FUNCTION gk_type_##T name(gk_type_##T value, int size, int stride) {                                  \
        GK_CALL(GK_BUTTERFLY, GK_EXACTLY_##op, T, stride, 32, 1)                                             \
        return GK_SAME_NAN(T, value, size);                                                                  \
    }

/* Numbers the lanes that want a number, going on from `*count`, which all lanes advance alike. */
GK_FUNCTION uint32_t gk_warp_number(bool is_wanted, uint32_t *count) {
    const uint32_t lanes = gk_vote_ballot(is_wanted, UINT32_MAX);
    const uint32_t number = *count + gk_popc_32(lanes & ((1U << gk_lane()) - 1));
    *count += gk_popc_32(lanes);
    return number;
}

/* One take for a block whose threads take `each` for every bit of `takers`. Returns where this warp's begin.
 * The scratch memory has two words for each warp, so that the next call can begin while this one ends. */
GK_FUNCTION int64_t gk_block_take(uint64_t *counter, uint32_t takers, int64_t each, uint64_t *scratch,
                                  int64_t rank, int64_t size, gk_site at) {
    uint64_t *const counts = scratch, *const starts = scratch + 32;
    const uint32_t warp = (uint32_t)rank / 32, lane = gk_lane();
    const uint32_t takes = gk_tile_add_u32(gk_popc_32(takers), 32, 1);
    if (lane == 0) counts[warp] = takes;
    gk_block_sync();
    if (warp == 0) {
        const uint32_t own = lane < size / 32 ? (uint32_t)counts[lane] : 0;
        uint32_t sum = own;
        GK_UNROLL for (int step = 1; step < 32; step *= 2) sum += gk_near_shuffle_up_u32(sum, step, 0, 32, 1);
        const int64_t start = lane == 31 && sum != 0 ? gk_take_global(counter, sum * each, at) : 0;
        starts[lane] = (uint64_t)(gk_near_shuffle_int(start, 31, 0, 32, 1) + (sum - own) * each);
    }
    gk_block_sync();
    return (int64_t)starts[warp];
}

#endif
