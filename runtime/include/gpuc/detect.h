/* The markers by which generated code informs the race detector. Without GK_DETECT_RACES they are empty.
 * Plain accesses need none: the C compiler reports each as if to ThreadSanitizer. */
#ifndef GK_DETECT_H
#define GK_DETECT_H

#include "launch.h"

/* What an access does, as bits. */
enum {
    GK_READS = 1,
    GK_WRITES = 2,
    GK_IS_ATOMIC = 4,
    GK_SPANS_BLOCKS = 8, /* Its scope is the device or the system. */
    GK_ACQUIRES = 16,
    GK_RELEASES = 32
};

/* `return_address` follows the call, in the user's code, that makes the access. */
GK_EXTERN void gk_detect_atomic(const void *cell, size_t bytes, unsigned traits, const void *return_address);
GK_EXTERN void gk_detect_fence(unsigned traits);
GK_EXTERN void gk_detect_declaration(const void *array);

#if defined(GK_DETECT_RACES) && defined(GK_EMULATOR)

/* An optimiser would remove, merge and move the accesses, and lose their lines. */
#ifdef __clang__
#pragma clang optimize off
#else
#pragma GCC optimize("O0")
#endif

#define GK_TRAITS_relaxed 0
#define GK_TRAITS_acquire GK_ACQUIRES
#define GK_TRAITS_release GK_RELEASES
#define GK_TRAITS_acq_rel (GK_ACQUIRES | GK_RELEASES)
#define GK_TRAITS_seq_cst (GK_ACQUIRES | GK_RELEASES)
#define GK_TRAITS_block 0
#define GK_TRAITS_device GK_SPANS_BLOCKS
#define GK_TRAITS_system GK_SPANS_BLOCKS

#define GK_DETECT_ATOMIC(bits, order, scope, cell, effects)                                                  \
    gk_detect_atomic(cell, (bits) / 8, (effects) | GK_TRAITS_##order | GK_TRAITS_##scope,                    \
                     __builtin_return_address(0))
#define GK_DETECT_FENCE(order, scope) gk_detect_fence(GK_TRAITS_##order | GK_TRAITS_##scope)
#define GK_UNWRITTEN(array) gk_detect_declaration(array)
#define GK_NAME_SHARED(launch, name, offset, element_bytes, rank, shape)                                     \
    ((launch)->shared_arrays = &(const gk_shared_array){                                                     \
         {name, NULL, element_bytes, rank, shape, true, 1}, offset, (launch)->shared_arrays})

/* These would otherwise put the runtime's line, and not the user's, on an access. */
#include "types.h"
#define gk_load_bool(cell) (*(const unsigned char *)(cell) != 0)
GK_FUNCTION __attribute__((always_inline)) uint64_t gk_advance_global(uint64_t *cell, uint64_t value);
GK_FUNCTION __attribute__((always_inline)) uint64_t gk_advance_shared(uint64_t *cell, uint64_t value);

#else

#define GK_DETECT_ATOMIC(bits, order, scope, cell, effects) ((void)0)
#define GK_DETECT_FENCE(order, scope) ((void)0)
#define GK_UNWRITTEN(array) ((void)0)
#define GK_NAME_SHARED(launch, name, offset, element_bytes, rank, shape) ((void)0)

#endif

#endif
