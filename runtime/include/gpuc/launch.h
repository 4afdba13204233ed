/* The steps of a generated launcher. The first problem is remembered, the steps after it are harmless, and
 * gk_launch_run returns it. */
#ifndef GK_LAUNCH_H
#define GK_LAUNCH_H

#include "report.h"

enum {
    GK_COOPERATIVE = 1, /* The kernel calls grid.sync(). */
    GK_GRID_LOOPS = 2,  /* It splits loops over the grid, so any grid covers its data. */
    GK_LONG_LIVED = 4   /* Each block has work outside those loops, so fewer blocks are better. */
};

enum { GK_MAX_DEVICES = 32 };

/* What the CUDA back end has learnt of a kernel. It reads and writes each field atomically. */
typedef struct gk_kernel_cache {
    const char *mapped_name;
    uint64_t occupancy[GK_MAX_DEVICES];
    uint32_t shared_limit[GK_MAX_DEVICES];
} gk_kernel_cache;

typedef struct gk_kernel {
    const char *name;
    const char *file;
    void (*entry)(void);
    int block[3];
    int64_t shared_bytes;
    unsigned flags;
    gk_kernel_cache cache;
} gk_kernel;

#define GK_DESCRIBE(name, file, entry, x, y, z, shared_bytes, flags)                                         \
    {                                                                                                        \
        name, file, entry, {x, y, z}, shared_bytes, flags, {                                                 \
            0, {0}, {                                                                                        \
                0                                                                                            \
            }                                                                                                \
        }                                                                                                    \
    }

typedef struct gk_buffer {
    const char *name;
    const void *data;
    int64_t element_bytes;
    int rank;
    const int64_t *shape;
    bool is_written;
    int alignment;
} gk_buffer;

/* A list that only code compiled for the race detector builds. The arrays have no `data`. */
typedef struct gk_shared_array {
    gk_buffer array;
    int64_t offset;
    const struct gk_shared_array *next;
} gk_shared_array;

typedef struct gk_launch {
    gk_kernel *kernel;
    gk_stream stream;
    gk_status status;
    const gk_buffer *buffers;
    int buffer_count;
    const gk_shared_array *shared_arrays;
    int64_t shared_bytes;
    int64_t grid[3];
    int block[3];          /* The kernel's, or for teams no larger. */
    int64_t blocks_needed; /* To give each thread one chunk. */
    int64_t blocks_enough; /* To give each as many as it loads ahead. */
    int64_t team_chunks;
    int team_ahead; /* 0 unless the blocks are teams. */
    bool has_grid;
    bool is_brief;
    bool is_sealed;
    bool is_work_unknown;
} gk_launch;

GK_EXTERN gk_context gk_launch_begin(gk_launch *launch, gk_kernel *kernel, gk_stream stream);

/* For bindings whose arrays know their shapes. Until it is called with NULL, this thread's launches are
 * refused unless their buffers have these extents, listed buffer after buffer. */
GK_EXTERN void gk_launch_actual_shapes(const int64_t *shapes);

/* `buffers` must last until gk_launch_run returns. */
GK_EXTERN void gk_launch_buffers(gk_launch *launch, const gk_buffer *buffers, int count);
GK_EXTERN void gk_launch_require(gk_launch *launch, bool holds, const char *text, int line);

/* Appends a shared array whose size depends on the arguments, and returns its offset. */
GK_EXTERN int64_t gk_launch_shared(gk_launch *launch, const char *name, int64_t element_bytes, int rank,
                                   const int64_t *shape);

/* How many blocks the device runs at once, given the shared arrays so far. */
GK_EXTERN int64_t gk_launch_resident_blocks(gk_launch *launch);
GK_EXTERN void gk_launch_grid(gk_launch *launch, int64_t x, int64_t y, int64_t z);

/* After this a failed check refuses nothing: it only makes the amount of work unknown. */
GK_EXTERN void gk_launch_seal(gk_launch *launch);

/* Declares a grid loop of `indices` (negative if unknown). A block takes `members` of them at a time, and is
 * at its best with `ahead` times as many. */
GK_EXTERN void gk_launch_work(gk_launch *launch, int64_t indices, int64_t members, int ahead);

/* Makes the blocks teams, whose loops have up to `chunks`. No thread gets more than `ahead` of those, unless
 * the kernel's whole block is too small for that. */
GK_EXTERN void gk_launch_teams(gk_launch *launch, int64_t chunks, int ahead);

/* Whether no buffer has 2^31 elements, and no axis of a `grid` clause more than 2^30 threads. */
GK_EXTERN bool gk_launch_is_small(const gk_launch *launch);
GK_EXTERN void gk_launch_prefer(gk_launch *launch, gk_kernel *variant, bool is_suited);

/* `arguments` point to the kernel's arguments. The first, its context, is replaced by the device's. */
GK_EXTERN gk_status gk_launch_run(gk_launch *launch, void **arguments);

/* A check failed in a launcher. The arguments are those of gk_report_begin. */
GK_EXTERN __attribute__((cold)) void gk_launch_fail(gk_site at, const char *format, const char *name,
                                                    int64_t first, int64_t second, int64_t third);

#endif
