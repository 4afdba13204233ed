/* The race detector: its state during a launch, and the calls between its parts.
 *
 * Time is a count that each synchronisation advances. An access is stamped with its thread and the time, and
 * is ordered before a thread that knows a later time of the thread that made it. */
#ifndef GK_DETECTOR_H
#define GK_DETECTOR_H

#include "../emulator/machine.h"

#include <gpuc/detect.h>

typedef struct gk_stamp {
    int64_t block; /* Its index in the grid. */
    uint64_t time;
    uint16_t rank;
} gk_stamp;

typedef struct gk_access {
    gk_stamp stamp;
    const void *return_address;
    unsigned traits;
} gk_access;

/* The times that acquiring has taught, sorted by thread. The rank GK_WHOLE_BLOCK stands for any. */
typedef struct gk_clock {
    gk_stamp *stamps;
    size_t count;
} gk_clock;

enum { GK_WHOLE_BLOCK = GK_MAX_BLOCK_THREADS };

/* The two reaches of a release or an acquire. */
enum { GK_WITHIN_BLOCK, GK_ACROSS_BLOCKS, GK_REACHES };

typedef struct gk_thread_order {
    uint64_t lanes[GK_WARP_LANES]; /* What warp barriers have taught of each lane. */
    uint64_t last_meeting;         /* When it last passed a warp barrier or acquired. */
    gk_clock learnt;
    gk_clock fenced[GK_REACHES];  /* What its releasing fences have left for later writes to publish. */
    gk_clock pending[GK_REACHES]; /* What its relaxed reads have left for an acquiring fence to learn. */
} gk_thread_order;

typedef struct gk_block_order {
    int64_t index;
    uint64_t last_barrier;
    gk_clock learnt;
} gk_block_order;

/* A thread's latest run of a shared declaration. */
typedef struct gk_declaration {
    uint64_t time, previous_time;
    uint64_t last_barrier;
} gk_declaration;

/* A buffer, or one block's shared array. Only the latter has `last_writes` and `declarations`. */
typedef struct gk_region {
    const gk_buffer *array;
    uintptr_t start, bytes;
    uint32_t *histories;          /* By word: the first of its records. Null for a read-only buffer. */
    uint64_t *last_writes;        /* By byte: the time and rank packed together, or 0. */
    gk_declaration *declarations; /* By rank. */
} gk_region;

typedef enum gk_finding_kind { GK_RACE, GK_NARROW_SCOPE, GK_MIXED_ACCESS, GK_UNWRITTEN_READ } gk_finding_kind;

typedef struct gk_finding {
    gk_finding_kind kind;
    const gk_buffer *array;
    int64_t element;
    gk_access access;
    gk_access earlier; /* An unwritten read has none. */
} gk_finding;

/* Lets a test see more than the first finding, and look at some threads only. */
typedef struct gk_listener {
    bool (*admits)(const gk_access *access); /* Whether to look for races with this access. */
    void (*on_finding)(const gk_finding *finding);
    void (*on_other_memory)(const void *address);
} gk_listener;

extern const gk_listener *gk_detector_listener;

/* detector.c. Allocations are zeroed. Running out of memory ends the process, as it does in a sanitizer. */
void *gk_detector_allocate(size_t count, size_t size);
void *gk_detector_resize(void *allocation, size_t count, size_t size);
void gk_detect_plain(const void *address, size_t bytes, unsigned traits, const void *return_address);
void gk_detector_find(gk_finding_kind kind, const gk_region *region, uintptr_t offset,
                      const gk_access *access, const gk_access *earlier);

/* order.c: barriers, and what the running thread knows. */
void gk_order_begin(void);
void gk_order_end(void);
void gk_order_start_block(const gk_block *block);
void gk_order_block_barrier(const gk_block *block);
void gk_order_grid_barrier(void);
void gk_order_warp_barrier(const gk_thread *member, uint32_t lanes);
gk_thread_order *gk_thread_order_of(const gk_thread *thread);
const gk_block_order *gk_block_order_of(const gk_thread *thread);
uint64_t gk_order_tick(void);
gk_stamp gk_order_stamp(void);
bool gk_is_ordered(const gk_stamp *earlier);
/* Adds to `clock` all that the running thread has done and knows. */
void gk_order_export(gk_clock *clock);

/* clock.c */
void gk_clock_join(gk_clock *clock, const gk_clock *other);
uint64_t gk_clock_read(const gk_clock *clock, int64_t block, uint16_t rank);
void gk_clock_clear(gk_clock *clock);

/* release.c: acquire and release. A read's part comes before its access is checked, a write's after. */
void gk_release_read(const void *cell, unsigned traits);
void gk_release_write(const void *cell, unsigned traits);
void gk_release_end(void);

/* history.c: the accesses to each word with which a later one can conflict. */
enum { GK_WORD_BYTES = 4 };

void gk_history_check(const gk_region *region, uintptr_t offset, size_t bytes, const gk_access *access);
void gk_history_forget(const gk_region *region);
void gk_history_end(void);

/* unwritten.c */
void gk_unwritten_check(const gk_region *region, uintptr_t offset, size_t bytes, const gk_access *access);
void gk_unwritten_declare(const gk_region *region);

/* message.c */
void gk_describe_finding(const gk_finding *finding); /* In the device's message. */

/* lines.c: `file:line` for the call before that address, or failing that its place in the binary. */
gk_phrase gk_describe_site(const void *return_address);

#endif
