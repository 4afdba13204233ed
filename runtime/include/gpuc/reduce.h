/* Reductions over a tile: by redux.sync where that is faster, and otherwise by a butterfly of shuffles. */
#ifndef GK_REDUCE_H
#define GK_REDUCE_H

#include "tile.h"

#ifdef GK_HAS_REDUX

#define GK_DEFINE_REDUX_32(T, ptx)                                                                           \
    GK_DEFINE_REDUX(add, T, "add." ptx)                                                                      \
    GK_DEFINE_REDUX(min, T, "min." ptx)                                                                      \
    GK_DEFINE_REDUX(max, T, "max." ptx)                                                                      \
    GK_DEFINE_REDUX(bit_and, T, "and.b32")                                                                   \
    GK_DEFINE_REDUX(bit_or, T, "or.b32")                                                                     \
    GK_DEFINE_REDUX(bit_xor, T, "xor.b32")
GK_DEFINE_REDUX_32(i32, "s32")
GK_DEFINE_REDUX_32(u32, "u32")

/* The low half is summed in two pieces, which leave room for their carries. */
GK_FUNCTION uint64_t gk_redux_add_u64(uint64_t value, uint32_t mask) {
    const uint64_t low = gk_redux_add_u32((uint32_t)value & 0xffff, mask);
    const uint64_t middle = gk_redux_add_u32((uint32_t)value >> 16, mask);
    const uint64_t high = gk_redux_add_u32((uint32_t)(value >> 32), mask);
    return low + (middle << 16) + (high << 32);
}

GK_FUNCTION int64_t gk_redux_add_i64(int64_t value, uint32_t mask) {
    return (int64_t)gk_redux_add_u64((uint64_t)value, mask);
}

/* The high halves go first. In min and max, a lane that has lost there offers `loser` as its low half. */
#define GK_DEFINE_REDUX_BY_HALVES(op, T, Half, can_lose, loser)                                              \
    GK_FUNCTION gk_type_##T gk_redux_##op##_##T(gk_type_##T value, uint32_t mask) {                          \
        const gk_type_##Half own = (gk_type_##Half)gk_high_half((uint64_t)value);                            \
        const gk_type_##Half high = gk_redux_##op##_##Half(own, mask);                                       \
        const uint32_t low =                                                                                 \
            gk_redux_##op##_u32((can_lose) && own != high ? (loser) : (uint32_t)value, mask);                \
        return (gk_type_##T)gk_join((uint32_t)high, low);                                                    \
    }
#define GK_DEFINE_REDUX_64(T, Half)                                                                          \
    GK_DEFINE_REDUX_BY_HALVES(min, T, Half, true, UINT32_MAX)                                                \
    GK_DEFINE_REDUX_BY_HALVES(max, T, Half, true, 0)                                                         \
    GK_DEFINE_REDUX_BY_HALVES(bit_and, T, Half, false, 0)                                                    \
    GK_DEFINE_REDUX_BY_HALVES(bit_or, T, Half, false, 0)                                                     \
    GK_DEFINE_REDUX_BY_HALVES(bit_xor, T, Half, false, 0)
GK_DEFINE_REDUX_64(i64, i32)
GK_DEFINE_REDUX_64(u64, u32)

#define GK_DEFINE_FLOAT_REDUX(op, T, word, side_of_nan)                                                      \
    GK_FUNCTION gk_type_##T gk_redux_##op##_##T(gk_type_##T value, uint32_t mask) {                          \
        return gk_from_key_##T(gk_redux_##op##_i##word(gk_key_##T(value, side_of_nan), mask), side_of_nan);  \
    }
GK_DEFINE_FLOAT_REDUX(min, f32, 32, 1)
GK_DEFINE_FLOAT_REDUX(max, f32, 32, -1)
GK_DEFINE_FLOAT_REDUX(min, f64, 64, 1)
GK_DEFINE_FLOAT_REDUX(max, f64, 64, -1)

/* The tiles of a warp take turns at redux.sync, so it pays only for tiles of `least` lanes or more. */
#define GK_TRY_REDUX(op, T, Wide, least)                                                                     \
    if (size >= (least)) return (gk_type_##T)gk_redux_##op##_##Wide(value, gk_tile_mask(size, stride))

#else
#define GK_TRY_REDUX(op, T, Wide, least) ((void)0)
#endif

/* The shuffles are of a tile of their own shape, in which the members lie `spacing` ranks apart. */
#define GK_BUTTERFLY(combine, T, spacing, ...)                                                               \
    GK_UNROLL                                                                                                \
    for (int step = size / 2; step > 0; step /= 2) {                                                         \
        value = gk_##combine##_##T(                                                                          \
            value, gk_near_shuffle_xor_##T(value, (int64_t)step * (spacing), value, __VA_ARGS__));           \
    }

#define GK_DEFINE_INTEGER_REDUCTION(op, T, Wide)                                                             \
    GK_FUNCTION gk_type_##T gk_tile_##op##_##T(gk_type_##T value, int size, int stride) {                    \
        GK_TRY_REDUX(op, T, Wide, GK_BITS_##T == 64 ? 32 : 16);                                              \
        GK_BUTTERFLY(op, T, 1, size, stride)                                                                 \
        return value;                                                                                        \
    }
#define GK_DEFINE_EXACT_REDUCTIONS(T, Wide)                                                                  \
    GK_DEFINE_INTEGER_REDUCTION(min, T, Wide)                                                                \
    GK_DEFINE_INTEGER_REDUCTION(max, T, Wide)                                                                \
    GK_DEFINE_INTEGER_REDUCTION(bit_and, T, Wide)                                                            \
    GK_DEFINE_INTEGER_REDUCTION(bit_or, T, Wide)                                                             \
    GK_DEFINE_INTEGER_REDUCTION(bit_xor, T, Wide)
#define GK_DEFINE_FIXED_REDUCTIONS(T, Wide)                                                                  \
    GK_DEFINE_INTEGER_REDUCTION(add, T, Wide) GK_DEFINE_EXACT_REDUCTIONS(T, Wide)
GK_DEFINE_FIXED_REDUCTIONS(i8, i32)
GK_DEFINE_FIXED_REDUCTIONS(i16, i32)
GK_DEFINE_FIXED_REDUCTIONS(i32, i32)
GK_DEFINE_FIXED_REDUCTIONS(i64, i64)
GK_DEFINE_FIXED_REDUCTIONS(u8, u32)
GK_DEFINE_FIXED_REDUCTIONS(u16, u32)
GK_DEFINE_FIXED_REDUCTIONS(u32, u32)
GK_DEFINE_FIXED_REDUCTIONS(u64, u64)
GK_DEFINE_EXACT_REDUCTIONS(int, i64)

/* Partners combine the same two values in opposite order, so they agree unless one fuses its caller's
 * multiplication into the sum, or each keeps the payload of its own NaN. */
#define GK_SAME_NAN(T, value, size)                                                                          \
    ((size) > 1 && GK_KEEPS_NAN_PAYLOAD(gk_type_##T) && gk_is_nan_##T(value) ? (gk_type_##T)GK_NAN : (value))
#define GK_DEFINE_FLOAT_REDUCTION(op, combine, T, shortcut)                                                  \
    GK_FUNCTION gk_type_##T gk_tile_##op##_##T(gk_type_##T value, int size, int stride) {                    \
        shortcut;                                                                                            \
        GK_BUTTERFLY(combine, T, 1, size, stride)                                                            \
        return GK_SAME_NAN(T, value, size);                                                                  \
    }
#define GK_DEFINE_FLOAT_REDUCTIONS(T, C, word)                                                               \
    GK_DEFINE_FLOAT_REDUCTION(add, add_unfused, T, (void)0)                                                  \
    GK_DEFINE_FLOAT_REDUCTION(min, min, T, GK_TRY_REDUX(min, T, T, 32))                                      \
    GK_DEFINE_FLOAT_REDUCTION(max, max, T, GK_TRY_REDUX(max, T, T, 32))
GK_EACH_FLOAT(GK_DEFINE_FLOAT_REDUCTIONS)

#endif
