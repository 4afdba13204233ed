/* Keeps for each word a list of past accesses, and compares each new access with them.
 *
 * Two rules keep the lists short. An access replaces those that are ordered before it and that conflict with
 * no more than it does. And it is not recorded if alike accesses of two blocks, or unordered ones of two
 * warps of its own block, are there already: no barrier can order a thread after both and not after it. */
#include "detector.h"

enum { FIRST_CAPACITY = 1024, NONE = -1 };

typedef struct record {
    gk_access access;
    uint32_t next;
    uint8_t byte_mask;
} record;

/* Record 0 is never used, so that 0 can end a list. */
static struct {
    record *records;
    uint32_t count, capacity, first_free;
} pool;

static uint32_t new_record(void) {
    const uint32_t reused = pool.first_free;
    if (reused != 0) {
        pool.first_free = pool.records[reused].next;
        return reused;
    }
    if (++pool.count >= pool.capacity) {
        pool.capacity = pool.capacity ? 2 * pool.capacity : FIRST_CAPACITY;
        pool.records = gk_detector_resize(pool.records, pool.capacity, sizeof *pool.records);
    }
    return pool.count;
}

static void unlink_record(uint32_t *link) {
    const uint32_t index = *link;
    *link = pool.records[index].next;
    pool.records[index].next = pool.first_free;
    pool.first_free = index;
}

void gk_history_forget(const gk_region *region) {
    for (uintptr_t word = 0; word * GK_WORD_BYTES < region->bytes; word++) {
        while (region->histories[word] != 0) unlink_record(&region->histories[word]);
    }
}

void gk_history_end(void) {
    pool.count = pool.first_free = 0;
}

/* Whether two unordered accesses to one byte are at fault, and how. */
static bool conflicts(const gk_access *a, const gk_access *b, gk_finding_kind *kind) {
    const unsigned both = a->traits & b->traits, either = a->traits | b->traits;
    if (both & GK_IS_ATOMIC) {
        *kind = GK_NARROW_SCOPE;
        return either & GK_WRITES && !(both & GK_SPANS_BLOCKS) && a->stamp.block != b->stamp.block;
    }
    *kind = either & GK_IS_ATOMIC ? GK_MIXED_ACCESS : GK_RACE;
    return either & (GK_WRITES | GK_IS_ATOMIC);
}

static bool replaces(const record *later, const record *earlier) {
    const unsigned traits = later->access.traits;
    return (earlier->byte_mask & ~later->byte_mask) == 0 &&
           (traits == GK_WRITES || traits == earlier->access.traits);
}

/* Counts up to two different values. */
typedef struct variety {
    int64_t first;
    bool has_two;
} variety;

static void note(variety *seen, int64_t value) {
    if (seen->first == NONE) seen->first = value;
    seen->has_two |= value != seen->first;
}

static void check_word(const gk_region *region, uintptr_t word, record fresh) {
    variety blocks = {NONE, false}, warps = {NONE, false};
    for (uint32_t *link = &region->histories[word]; *link != 0;) {
        record *old = &pool.records[*link];
        const gk_stamp *stamp = &old->access.stamp;
        const unsigned common_bytes = old->byte_mask & fresh.byte_mask;
        const bool is_ordered = gk_is_ordered(stamp);
        if (is_ordered && replaces(&fresh, old)) {
            unlink_record(link);
            continue;
        }
        gk_finding_kind kind;
        if (!is_ordered && common_bytes != 0 && conflicts(&fresh.access, &old->access, &kind)) {
            const uintptr_t offset = word * GK_WORD_BYTES + (unsigned)__builtin_ctz(common_bytes);
            gk_detector_find(kind, region, offset, &fresh.access, &old->access);
        }
        if (!is_ordered && common_bytes == fresh.byte_mask && old->access.traits == fresh.access.traits) {
            note(&blocks, stamp->block);
            if (stamp->block == fresh.access.stamp.block) note(&warps, stamp->rank / GK_WARP_LANES);
        }
        link = &old->next;
    }
    if (blocks.has_two || warps.has_two) return;
    fresh.next = region->histories[word];
    const uint32_t index = new_record();
    pool.records[index] = fresh;
    region->histories[word] = index;
}

void gk_history_check(const gk_region *region, uintptr_t offset, size_t bytes, const gk_access *access) {
    while (bytes != 0) {
        const size_t skipped = offset % GK_WORD_BYTES;
        const size_t taken = bytes < GK_WORD_BYTES - skipped ? bytes : GK_WORD_BYTES - skipped;
        const uint8_t byte_mask = (uint8_t)(((1U << taken) - 1) << skipped);
        check_word(region, offset / GK_WORD_BYTES, (record){.access = *access, .byte_mask = byte_mask});
        offset += taken;
        bytes -= taken;
    }
}
