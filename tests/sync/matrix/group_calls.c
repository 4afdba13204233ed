// Lists the shapes of groups and the calls on them.
#include "group_calls.h"

#include <assert.h>
#include <stdio.h>

static const group_call members[] = {
    {"g.sum(v)", REDUCE, OP_ADD, .kinds = NUMBER_KINDS},
    {"g.min(v)", REDUCE, OP_MIN, .kinds = NUMBER_KINDS},
    {"g.max(v)", REDUCE, OP_MAX, .kinds = NUMBER_KINDS},
    {"g.reduce(v, minimum)", REDUCE, OP_MINIMUM, .kinds = KIND_FLOAT},
    {"g.reduce(v, maximum)", REDUCE, OP_MAXIMUM, .kinds = KIND_FLOAT},
    {"g.reduce(v, mul)", REDUCE, OP_MUL, .kinds = FIXED_KINDS},
    {"g.reduce(v, bit_and)", REDUCE, OP_AND, .kinds = INTEGER_KINDS},
    {"g.reduce(v, bit_or)", REDUCE, OP_OR, .kinds = INTEGER_KINDS},
    {"g.reduce(v, bit_xor)", REDUCE, OP_XOR, .kinds = INTEGER_KINDS | KIND_BOOL},
    {"g.all(v)", REDUCE, OP_AND, .kinds = KIND_BOOL},
    {"g.any(v)", REDUCE, OP_OR, .kinds = KIND_BOOL},
    {"g.sum(v * w)", SUM_OF_PRODUCTS, OP_ADD, .kinds = KIND_FLOAT},
    {"g.reduce(v, lopsided)", SAME_BITS, .kinds = ALL_KINDS},
    {"g.inclusive_sum(v)", INCLUSIVE_SCAN, OP_ADD, .kinds = NUMBER_KINDS},
    {"g.exclusive_sum(v)", EXCLUSIVE_SCAN, OP_ADD, .kinds = NUMBER_KINDS},
    {"g.scan(v, twist)", INCLUSIVE_SCAN, OP_TWIST, .kinds = ALL_KINDS},
    {"g.inclusive_sum(v, total)", INCLUSIVE_SCAN, OP_ADD, .kinds = NUMBER_KINDS, .gives_total = true},
    {"g.exclusive_sum(v, total)", EXCLUSIVE_SCAN, OP_ADD, .kinds = NUMBER_KINDS, .gives_total = true},
    {"g.scan(v, twist, total)", INCLUSIVE_SCAN, OP_TWIST, .kinds = ALL_KINDS, .gives_total = true},
    {"g.broadcast(v, choice[1])", BROADCAST, .kinds = ALL_KINDS},
    {"g.broadcast(v, g.size - 1)", BROADCAST_LAST, .kinds = ALL_KINDS},
    {"g.ballot(v)", BALLOT, .kinds = KIND_BOOL, .tiles_only = true, .gives_integer = true},
    {"g.match(v)", MATCH, .kinds = ALL_KINDS, .tiles_only = true, .gives_integer = true},
    {"pass_round(g, v)", PASS_ROUND, .kinds = ALL_KINDS, .tiles_only = true},
    {"g.take(counter, choice[2])", TAKE, .kinds = ALL_KINDS, .gives_integer = true},
    {"split_loop(g)", SPLIT_LOOP, .kinds = ALL_KINDS, .tiles_only = true, .gives_integer = true},
    {"g.size", SIZE, .kinds = KIND_INT},
    {"g.rank", RANK, .kinds = KIND_INT},
    {"g.index", INDEX, .kinds = KIND_INT, .tiles_only = true},
    {"g.count", COUNT, .kinds = KIND_INT, .tiles_only = true},
    {"g.mask", MASK, .kinds = KIND_INT, .tiles_only = true, .gives_integer = true},
};

static group_call shuffle_call(group_member member, operand_source source, int constant, bool has_fallback) {
    static const char *const names[] = {"shuffle", "shuffle_xor", "shuffle_up", "shuffle_down"};
    group_call call = {
        .member = member, .source = source, .constant = constant, .has_fallback = has_fallback};
    char number[16];
    snprintf(number, sizeof number, "%d", constant);
    const char *operand = source == CONSTANT ? number : source == PER_THREAD ? "k" : "k & (g.size - 1)";
    snprintf(call.text, sizeof call.text, "g.%s(v, %s%s)", names[member - SHUFFLE], operand,
             has_fallback ? ", w" : "");
    return call;
}

// The operand decides the path and the type only its width, so one type of each width gets all constants.
static int add_shuffles(const group_site *site, group_member member, group_call *calls, int count) {
    const int constants[] = {1, site->size - 1, site->size, -1, 33};
    bool in_full = scalar_is_typical(site->type);
    for (int fallback = 0; fallback < 2; fallback++) {
        calls[count++] = shuffle_call(member, PER_THREAD, 0, fallback);
        if (in_full || fallback) calls[count++] = shuffle_call(member, PER_THREAD_IN_RANGE, 0, fallback);
        int wanted = in_full ? LENGTH(constants) : !fallback;
        for (int i = 0; i < wanted; i++)
            calls[count++] = shuffle_call(member, CONSTANT, constants[i], fallback);
    }
    return count;
}

int group_calls(const group_site *site, group_call calls[MOST_CALLS]) {
    int count = 0;
    for (const group_call *call = members; call < members + LENGTH(members); call++) {
        if (call->kinds & site->type->kind && (site->is_tile || !call->tiles_only)) calls[count++] = *call;
    }
    for (group_member member = SHUFFLE; site->is_tile && member <= SHUFFLE_DOWN; member++) {
        count = add_shuffles(site, member, calls, count);
    }
    return count;
}

// The blocks and the divergence take turns, so that each shape meets all of them over the types. A block of
// 48 ends in half a warp.
static group_site tile_site(const scalar *type, int size, int stride, int turn) {
    static const int blocks[][3] = {{64, 1, 1}, {4, 8, 2}, {3, 16, 1}};
    const int *block = blocks[turn % (size * stride < 32 ? 3 : 2)];
    bool diverges = (type - scalars + size / 2 + (type - scalars) / 4) % 2;
    return (group_site){type, {block[0], block[1], block[2]}, size, stride, true, diverges};
}

int group_sites(group_site sites[MOST_GROUP_SITES]) {
    static const int blocks[][3] = {{32, 1, 1}, {8, 8, 1}, {3, 4, 8}, {5, 32, 1}, {256, 1, 1}};
    static const int large_blocks[][3] = {{1024, 1, 1}, {992, 1, 1}, {16, 2, 17}};
    int count = 0;
    for (int t = 0; t < SCALAR_COUNT; t++) {
        int turn = t;
        for (int size = 1; size <= 32; size *= 2) {
            for (int stride = 1; size * stride <= 32; stride *= 2) {
                sites[count++] = tile_site(&scalars[t], size, stride, turn++);
            }
        }
        for (int b = 0; b <= LENGTH(blocks); b++) {
            const int *block = b < LENGTH(blocks) ? blocks[b] : large_blocks[t % LENGTH(large_blocks)];
            group_site site = {.type = &scalars[t], .block = {block[0], block[1], block[2]}, .stride = 1};
            site.size = group_site_threads(&site);
            sites[count++] = site;
        }
    }
    assert(count <= MOST_GROUP_SITES);
    return count;
}

int group_site_threads(const group_site *site) {
    return site->block[0] * site->block[1] * site->block[2];
}

phrase group_site_name(const group_site *site) {
    phrase name;
    if (site->is_tile) {
        snprintf(name.text, sizeof name.text, "tile_%d_%d_%s", site->size, site->stride, site->type->name);
    } else {
        snprintf(name.text, sizeof name.text, "block_%d_%d_%d_%s", site->block[0], site->block[1],
                 site->block[2], site->type->name);
    }
    return name;
}
