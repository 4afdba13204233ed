/* The order that acquire and release give. A cell keeps what has been published through it: one clock for
 * the whole grid, and one for each block, which is all that a release of block scope reaches. */
#include "detector.h"

#include <stdlib.h>

enum { EVERY_BLOCK = -1, FIRST_CAPACITY = 64 };

typedef struct publication {
    const void *cell;
    int64_t audience;
    gk_clock clock;
} publication;

/* A hash table with linear probing, at most half full. */
static struct {
    publication *slots;
    size_t capacity, count;
} table;

static publication *slot_for(const void *cell, int64_t audience) {
    const uint64_t hash = ((uintptr_t)cell + ((uint64_t)audience << 24)) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t index = hash >> 32;; index++) {
        publication *slot = &table.slots[index & (table.capacity - 1)];
        if (!slot->cell || (slot->cell == cell && slot->audience == audience)) return slot;
    }
}

static void grow_table(void) {
    publication *old = table.slots;
    const size_t old_capacity = table.capacity;
    table.capacity = old ? 2 * old_capacity : FIRST_CAPACITY;
    table.slots = gk_detector_allocate(table.capacity, sizeof *table.slots);
    for (size_t index = 0; old && index < old_capacity; index++) {
        if (old[index].cell) *slot_for(old[index].cell, old[index].audience) = old[index];
    }
    free(old);
}

static int64_t audience_of(int reach) {
    return reach == GK_ACROSS_BLOCKS ? EVERY_BLOCK : gk_block_order_of(gk_running_thread())->index;
}

static gk_clock *claim_clock(const void *cell, int reach) {
    if (2 * table.count >= table.capacity) grow_table();
    publication *slot = slot_for(cell, audience_of(reach));
    if (!slot->cell) {
        *slot = (publication){.cell = cell, .audience = audience_of(reach)};
        table.count++;
    }
    return &slot->clock;
}

static int reaches_of(unsigned traits) {
    return traits & GK_SPANS_BLOCKS ? GK_REACHES : GK_WITHIN_BLOCK + 1;
}

static void learn(gk_thread_order *thread, const gk_clock *clock) {
    gk_clock_join(&thread->learnt, clock);
    thread->last_meeting = gk_order_tick();
}

void gk_release_read(const void *cell, unsigned traits) {
    gk_thread_order *thread = gk_thread_order_of(gk_running_thread());
    for (int reach = 0; table.count != 0 && reach < reaches_of(traits); reach++) {
        const gk_clock *published = &slot_for(cell, audience_of(reach))->clock;
        if (traits & GK_ACQUIRES) {
            learn(thread, published);
        } else {
            gk_clock_join(&thread->pending[reach], published);
        }
    }
}

/* An update passes on what earlier writes published, but a store does not. */
void gk_release_write(const void *cell, unsigned traits) {
    const gk_thread_order *thread = gk_thread_order_of(gk_running_thread());
    for (int reach = 0; table.count != 0 && !(traits & GK_READS) && reach < GK_REACHES; reach++)
        gk_clock_clear(&slot_for(cell, audience_of(reach))->clock);
    for (int reach = 0; reach < reaches_of(traits); reach++) {
        if (traits & GK_RELEASES) {
            gk_order_export(claim_clock(cell, reach));
        } else if (thread->fenced[reach].count != 0) {
            gk_clock_join(claim_clock(cell, reach), &thread->fenced[reach]);
        }
    }
}

void gk_detect_fence(unsigned traits) {
    gk_thread_order *thread = gk_thread_order_of(gk_running_thread());
    for (int reach = 0; traits & GK_ACQUIRES && reach < reaches_of(traits); reach++) {
        learn(thread, &thread->pending[reach]);
        gk_clock_clear(&thread->pending[reach]);
    }
    for (int reach = 0; traits & GK_RELEASES && reach < reaches_of(traits); reach++)
        gk_order_export(&thread->fenced[reach]);
}

void gk_release_end(void) {
    for (size_t index = 0; index < table.capacity; index++) gk_clock_clear(&table.slots[index].clock);
    free(table.slots);
    table.slots = NULL;
    table.capacity = table.count = 0;
}
