/* Tiles of a warp: their lanes, barriers, votes, shuffles and matches. A tile has `size` lanes, `stride`
 * apart. Both are constant powers of two, so all that depends only on them folds away. */
#ifndef GK_TILE_H
#define GK_TILE_H

#include "floating.h"

#ifdef GK_EMULATOR
#include "cpu_thread.h"
#else
#include "gpu_thread.h"
#endif

/* `count` bits, `stride` apart, from bit 0. */
GK_FUNCTION uint32_t gk_spaced_bits(int count, int stride) {
    return (uint32_t)(((UINT64_C(1) << count * stride) - 1) / ((UINT64_C(1) << stride) - 1));
}

/* The bits of a lane's number that all members of its tile have in common. */
GK_FUNCTION uint32_t gk_tile_fixed_bits(int size, int stride) {
    return 31 & ~(uint32_t)((size - 1) * stride);
}

GK_FUNCTION uint32_t gk_tile_first_lane(int size, int stride) {
    return gk_lane() & gk_tile_fixed_bits(size, stride);
}

GK_FUNCTION uint32_t gk_tile_rank(int size, int stride) {
    return gk_lane() / (uint32_t)stride % (uint32_t)size;
}

GK_FUNCTION uint32_t gk_tile_mask(int size, int stride) {
    return gk_spaced_bits(size, stride) << gk_tile_first_lane(size, stride);
}

/* Turns a bit for each lane into a bit for each rank. Every step joins neighbouring runs of bits. */
GK_FUNCTION uint32_t gk_tile_by_rank(uint32_t lanes, int size, int stride) {
    uint32_t bits = lanes >> gk_tile_first_lane(size, stride) & gk_spaced_bits(size, stride);
    GK_UNROLL
    for (int run = 1; stride > 1 && run < size; run *= 2) {
        const uint32_t joined =
            gk_spaced_bits(size / (2 * run), 2 * run * stride) * gk_spaced_bits(2 * run, 1);
        bits = (bits | bits >> run * (stride - 1)) & joined;
    }
    return bits;
}

GK_FUNCTION void gk_tile_sync(int size, int stride) {
    gk_sync_warp(gk_tile_mask(size, stride));
}

GK_FUNCTION bool gk_tile_any(bool holds, int size, int stride) {
    return gk_vote_any(holds, gk_tile_mask(size, stride));
}

GK_FUNCTION bool gk_tile_all(bool holds, int size, int stride) {
    return gk_vote_all(holds, gk_tile_mask(size, stride));
}

GK_FUNCTION uint32_t gk_tile_ballot(bool holds, int size, int stride) {
    return gk_tile_by_rank(gk_vote_ballot(holds, gk_tile_mask(size, stride)), size, stride);
}

/* Shuffles a word by `ranks`, which must be below `size`. A source outside the tile gives the word itself. */
#define GK_DEFINE_WORD_SHUFFLE(mode, clamp)                                                                  \
    GK_FUNCTION uint32_t gk_move_##mode##_32(uint32_t word, uint32_t ranks, int size, int stride) {          \
        if (size == 1) return word;                                                                          \
        return gk_shfl_##mode##_32(word, (uint32_t)stride * ranks,                                           \
                                   gk_tile_fixed_bits(size, stride) << 8 | (clamp),                          \
                                   gk_tile_mask(size, stride));                                              \
    }                                                                                                        \
    GK_FUNCTION uint64_t gk_move_##mode##_64(uint64_t word, uint32_t ranks, int size, int stride) {          \
        const uint32_t low = gk_move_##mode##_32((uint32_t)word, ranks, size, stride);                       \
        return gk_join(gk_move_##mode##_32(gk_high_half(word), ranks, size, stride), low);                   \
    }
GK_DEFINE_WORD_SHUFFLE(idx, 31)
GK_DEFINE_WORD_SHUFFLE(bfly, 31)
GK_DEFINE_WORD_SHUFFLE(up, 0)
GK_DEFINE_WORD_SHUFFLE(down, 31)

/* One kind of shuffle for one type. `source` is the rank to read, modulo 2^64, in terms of `rank` and `by`.
 *
 * The near form needs 0 <= k < size, so only `up` and `down` can leave the tile. They then give the value,
 * which xor turns into the fallback: unlike a selection, that folds away if the two are the same. */
#define GK_DEFINE_SHUFFLE(name, C, word, to_bits, from_bits, mode, source, can_leave)                        \
    GK_FUNCTION C gk_##name(C value, int64_t k, C fallback, int size, int stride) {                          \
        const uint64_t rank = gk_tile_rank(size, stride), by = (uint64_t)k;                                  \
        const C moved = from_bits(gk_move_idx_##word(to_bits(value), (uint32_t)(source), size, stride));     \
        return (source) < (uint64_t)size ? moved : fallback;                                                 \
    }                                                                                                        \
    GK_FUNCTION C gk_near_##name(C value, int64_t k, C fallback, int size, int stride) {                     \
        const uint32_t rank = gk_tile_rank(size, stride), by = (uint32_t)k;                                  \
        const uint##word##_t moved = gk_move_##mode##_##word(to_bits(value), by, size, stride);              \
        const uint32_t outside = (can_leave) ? gk_ones_unless_below(source, (uint32_t)size) : 0;             \
        return from_bits(                                                                                    \
            moved ^ ((to_bits(value) ^ to_bits(fallback)) & (uint##word##_t)gk_join(outside, outside)));     \
    }
#define GK_DEFINE_SHUFFLES(T, C, word)                                                                       \
    GK_DEFINE_SHUFFLE(shuffle_##T, C, word, gk_bits_##T, gk_from_bits_##T, idx, by, false)                   \
    GK_DEFINE_SHUFFLE(shuffle_xor_##T, C, word, gk_bits_##T, gk_from_bits_##T, bfly, rank ^ by, false)       \
    GK_DEFINE_SHUFFLE(shuffle_up_##T, C, word, gk_bits_##T, gk_from_bits_##T, up, rank - by, true)           \
    GK_DEFINE_SHUFFLE(shuffle_down_##T, C, word, gk_bits_##T, gk_from_bits_##T, down, rank + by, true)
GK_EACH_SCALAR(GK_DEFINE_SHUFFLES)

#ifdef GK_HAS_MATCH
#define GK_DEFINE_WORD_MATCH(word)                                                                           \
    GK_FUNCTION uint32_t gk_tile_match_##word(uint##word##_t bits, int size, int stride) {                   \
        return gk_tile_by_rank(gk_match_##word(bits, gk_tile_mask(size, stride)), size, stride);             \
    }
#else
#define GK_DEFINE_WORD_MATCH(word)                                                                           \
    GK_FUNCTION uint32_t gk_tile_match_##word(uint##word##_t bits, int size, int stride) {                   \
        uint32_t ranks = 0;                                                                                  \
        for (uint32_t rank = 0; rank < (uint32_t)size; rank++) {                                             \
            ranks |= (uint32_t)(gk_move_idx_##word(bits, rank, size, stride) == bits) << rank;               \
        }                                                                                                    \
        return ranks;                                                                                        \
    }
#endif
GK_DEFINE_WORD_MATCH(32)
GK_DEFINE_WORD_MATCH(64)

/* A match follows ==, so the two zeros of a float are equal and a NaN equals nothing. */
#define GK_DEFINE_MATCH(T, C, word)                                                                          \
    GK_FUNCTION uint32_t gk_tile_match_##T(C value, int size, int stride) {                                  \
        const uint32_t ranks = gk_tile_match_##word(value == 0 ? 0 : gk_bits_##T(value), size, stride);      \
        return value == value ? ranks : 0;                                                                   \
    }
GK_EACH_SCALAR(GK_DEFINE_MATCH)

#endif
