// Each fault of a counter or collective must stop the kernel, and name the line and the offending value.
#include "faults.gk.h"
#include "testing.h"

#define TWO_TO(power) (INT64_C(1) << (power))

typedef struct {
    const char *name;
    gk_status (*launch)(gk_stream stream, uint64_t *counters, int64_t k);
    uint64_t first;
    int64_t k;
    const char *message;
} fault;

static const fault faults[] = {
    {"a negative take", take_global_launch, 100, -7, "faults.gk:4:|-7"},
    {"a take beyond 2^31", take_global_launch, 0, TWO_TO(31) + 1, "faults.gk:4:|2147483649"},
    {"a take that passes 2^62", take_global_launch, TWO_TO(62) - 1, 2, "faults.gk:4:|counter"},
    {"a take that wraps the counter", take_global_launch, UINT64_MAX, 2, "faults.gk:4:|counter"},
    {"a negative take from a shared counter", take_shared_launch, 0, -7, "faults.gk:9:|-7"},
    {"a tile's negative take", take_by_tile_launch, 100, -7, "faults.gk:13:|-7"},
    {"a block's take that passes 2^62", take_by_block_launch, TWO_TO(62), 1, "faults.gk:17:|counter"},
    {"a counter outside its array", take_at_index_launch, 0, 2, "faults.gk:21:|index 2|counters"},
    {"a total beyond 2^62", read_total_launch, TWO_TO(62) + 1, 0, "faults.gk:25:|counter"},
    {"a broadcast from outside the tile", broadcast_in_tile_launch, 0, 8, "faults.gk:29:|index 8"},
    {"a broadcast from a negative rank", broadcast_in_block_launch, 0, -1, "faults.gk:33:|index -1"},
    {"a broadcast from outside the block", broadcast_in_block_launch, 0, 96, "faults.gk:33:|index 96"},
    {"a tile's sum that overflows int", sum_in_tile_launch, 0, TWO_TO(58), "faults.gk:37:|overflow"},
    {"a block's scan that overflows int", scan_in_block_launch, 0, TWO_TO(57), "faults.gk:41:|overflow"},
};

static gk_status launch(const void *argument) {
    const fault *which = argument;
    const uint64_t counters[2] = {which->first, 0};
    return which->launch(NULL, device_copy(counters, sizeof counters), which->k);
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_fault(launch, &faults[i], faults[i].message, faults[i].name);
    return test_finish();
}
