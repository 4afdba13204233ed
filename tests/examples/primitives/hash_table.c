// Keys are made from small ids, so that the reference is a plain array.
#include "hash_table.gk.h"
#include "testing.h"

static uint32_t key_of(int64_t id) {
    return (uint32_t)id * 40507U << 1; // distinct for distinct ids, and even, so never EMPTY
}

// Inserts n values under `ids` keys, and then looks up those keys and as many absent ones.
static void check(int64_t n, int64_t ids, int64_t capacity) {
    uint32_t *keys = HOST_ARRAY(n, uint32_t), *values = random_bytes(n * sizeof *values);
    uint32_t *queries = HOST_ARRAY(2 * ids, uint32_t), *expected = HOST_ARRAY(2 * ids, uint32_t);
    int64_t *uses = HOST_ARRAY(ids, int64_t);
    for (int64_t id = 0; id < 2 * ids; id++) queries[id] = key_of(id);
    for (int64_t i = 0; i < n; i++) {
        int64_t id = i < ids ? i : random_below(ids);
        keys[i] = key_of(id);
        expected[id] += values[i];
        uses[id]++;
    }
    uint32_t *slots = DEVICE_ARRAY(capacity, uint32_t), *sums = DEVICE_ZEROS(capacity, uint32_t);
    uint32_t *out = DEVICE_ARRAY(2 * ids, uint32_t);
    uint64_t *dropped = DEVICE_ZEROS(1, uint64_t);
    require_ok(hash_insert_launch(NULL, TO_DEVICE(keys, n), TO_DEVICE(values, n), slots, sums, dropped, n,
                                  capacity));
    require_ok(hash_find_launch(NULL, TO_DEVICE(queries, 2 * ids), slots, sums, out, 2 * ids, capacity));

    // Which keys a full table turns away is a matter of timing, but not how many.
    uint32_t *found = TO_HOST(out, 2 * ids);
    int64_t lost_keys = 0, lost_values = 0;
    for (int64_t id = 0; id < ids; id++) {
        if (found[id] != 0) continue;
        expected[id] = 0;
        lost_keys++;
        lost_values += uses[id];
    }
    expect(lost_keys == (ids > capacity ? ids - capacity : 0), "%ld of %ld keys lost", lost_keys, ids);
    expect_same(TO_HOST(dropped, 1), &lost_values, 1, sizeof *dropped, "the values dropped of %ld", n);
    expect_same(found, expected, 2 * ids, sizeof *found, "%ld keys in %ld slots", ids, capacity);
}

int main(void) {
    check(0, 0, 7);
    check(5, 3, 0);
    check(300, 1, 1);
    check(1001, 61, 61);
    check(1001, 90, 61);
    check(test_size(10007, 3000017), test_size(3001, 700001), test_size(4099, 1000003));
    return test_finish();
}
