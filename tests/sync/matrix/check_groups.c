// Runs each call on each shape of tile and block, over several sets of inputs, and holds what every member
// got against the reference.
#include "checks.h"
#include "group_calls.h"
#include "history.h"
#include "launchers.h"
#include "testing.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MOST_MEMBERS = 1024, FIRST_TICKET = 5 };

// Each set of inputs has one of these. An odd one out among low or high values shows a member that is left
// out, or a padding that is no identity.
typedef enum { FEW_VALUES, ROUGH, SPECIAL, ZEROS, MOSTLY_LOW, MOSTLY_HIGH, ALL_ALIKE, DIET_END } diet;

typedef struct {
    const group_site *site;
    int sets, threads, groups, calls;
    group_input *inputs;
    group_choice *choices;
    group_result *results;
    int64_t tickets; // the counter's last value
} trial;

// One call, as the members of one group saw it, by rank.
typedef struct {
    const group_site *site;
    const group_call *call;
    int index;
    group_choice choice;
    int threads[MOST_MEMBERS];
    group_input inputs[MOST_MEMBERS];
    group_result results[MOST_MEMBERS];
} meeting;

// --- Inputs

// Sums must not overflow: `int` would fault, and a float would depend on the order.
static uint64_t bounded(const scalar *type, uint64_t bits) {
    if (type->kind == KIND_INT) return (uint64_t)((int64_t)bits % (INT64_C(1) << 50));
    if (type->kind != KIND_FLOAT) return bits;
    double number = scalar_to_float(type, bits);
    return isfinite(number) && fabs(number) > 1e9 ? scalar_from_number(type, copysign(1e9, number)) : bits;
}

static uint64_t draw(const group_site *site, diet food) {
    const scalar *type = site->type;
    bool odd_one_out = (food == MOSTLY_LOW || food == MOSTLY_HIGH) && random_below(site->size + 1) == 0;
    double size = type->kind == KIND_BOOL ? food == MOSTLY_HIGH : (double)(1 + random_below(100));
    if (food == SPECIAL || odd_one_out) return scalar_special(type, (int)random_below(SPECIAL_COUNT));
    if (food == FEW_VALUES) return scalar_from_number(type, (double)(random_below(4) - 1));
    if (food == ROUGH) return scalar_rough(type, random_bits());
    if (food == ZEROS) return scalar_wrap(type, random_below(site->size + 1) ? scalar_sign_bit(type) : 0);
    if (food == ALL_ALIKE) return scalar_special(type, 13); // a NaN among floats
    return scalar_from_number(type, food == MOSTLY_LOW ? -size : size);
}

static int64_t draw_operand(int size) {
    static const int64_t far[] = {31,
                                  32,
                                  33,
                                  64,
                                  -32,
                                  INT32_MIN,
                                  UINT32_MAX,
                                  INT64_C(1) << 32,
                                  (INT64_C(1) << 32) + 1,
                                  INT64_MAX,
                                  INT64_MIN,
                                  INT64_MIN + 1};
    if (random_below(4) == 0) return far[random_below(LENGTH(far))];
    return random_below(2) ? random_below(size) : random_below(2 * size + 3) - size - 1;
}

static void plan(trial *run) {
    const group_site *site = run->site;
    run->inputs = host_zeros(sizeof *run->inputs * run->sets * run->threads);
    run->choices = host_zeros(sizeof *run->choices * run->sets * run->groups);
    for (int i = 0; i < run->sets * run->threads; i++) {
        diet food = (diet)(i / run->threads % DIET_END);
        run->inputs[i] = (group_input){bounded(site->type, draw(site, food)),
                                       bounded(site->type, draw(site, ROUGH)), draw_operand(site->size)};
    }
    for (int i = 0; i < run->sets * run->groups; i++) {
        run->choices[i] = (group_choice){random_below(3), random_below(site->size), 1 + random_below(9)};
    }
}

static void launch(trial *run, group_launcher *launcher) {
    size_t threads = (size_t)run->sets * run->threads;
    size_t result_bytes = sizeof *run->results * threads * run->calls;
    uint64_t *results = device_filled(0xa5, result_bytes);
    uint64_t *counter = device_copy(&(uint64_t){FIRST_TICKET}, sizeof *counter);
    require_ok(launcher(NULL, device_copy(run->inputs, sizeof *run->inputs * threads),
                        device_copy(run->choices, sizeof *run->choices * run->sets * run->groups), counter,
                        results, run->sets));
    require_ok(gk_sync(NULL));
    run->results = host_copy(results, result_bytes);
    run->tickets = *(int64_t *)host_copy(counter, sizeof *counter);
}

// --- Reductions and scans

// What is known of the first few inputs combined. A sum of floats may be grouped in any way, so it is known
// only to within its rounding errors.
typedef struct {
    int count;
    uint64_t in_order;
    long double sum, sum_of_sizes;
} prefix;

static void extend(prefix *so_far, const meeting *group) {
    const scalar *type = group->site->type;
    group_input input = group->inputs[so_far->count];
    uint64_t v =
        group->call->member == SUM_OF_PRODUCTS ? reference_apply(OP_MUL, type, input.v, input.w) : input.v;
    so_far->in_order = so_far->count++ ? reference_apply(group->call->op, type, so_far->in_order, v) : v;
    if (type->kind != KIND_FLOAT || group->call->op != OP_ADD) return;
    so_far->sum += scalar_to_float(type, v);
    so_far->sum_of_sizes += fabs(scalar_to_float(type, v));
}

static bool agrees(const prefix *so_far, const meeting *group, uint64_t got) {
    const scalar *type = group->site->type;
    if (!reference_is_arithmetic(group->call->op, type)) return got == so_far->in_order;
    if (scalar_canonical(type, got) == scalar_canonical(type, so_far->in_order)) return true;
    // The sign of a sum of zeros is fixed, unless the sum starts from the +0 of an exclusive scan.
    bool may_round = so_far->sum_of_sizes > 0 || group->call->member == EXCLUSIVE_SCAN;
    if (group->call->op != OP_ADD || !may_round || !isfinite(so_far->sum_of_sizes)) return false;
    long double error = type->bytes == 4 ? FLT_EPSILON * so_far->sum_of_sizes + FLT_TRUE_MIN
                                         : DBL_EPSILON * so_far->sum_of_sizes + DBL_TRUE_MIN;
    return fabsl(scalar_to_float(type, got) - so_far->sum) <= so_far->count * error / 2;
}

// Each of these returns the rank of a member with a wrong result, or -1.

static int judge_same_bits(const meeting *group) {
    for (int rank = 0; rank < group->site->size; rank++) {
        if (group->results[rank].value != group->results[0].value) return rank;
    }
    return -1;
}

static int judge_reduction(const meeting *group) {
    prefix all = {0};
    while (all.count < group->site->size) extend(&all, group);
    return agrees(&all, group, group->results[0].value) ? judge_same_bits(group) : 0;
}

static int judge_scan(const meeting *group) {
    prefix so_far = {0};
    for (int rank = 0; rank < group->site->size; rank++) {
        prefix before = so_far;
        extend(&so_far, group);
        bool inclusive = group->call->member == INCLUSIVE_SCAN;
        if (!agrees(inclusive ? &so_far : &before, group, group->results[rank].value)) return rank;
        if (group->call->gives_total && group->results[rank].total != group->results[0].total) return rank;
    }
    return !group->call->gives_total || agrees(&so_far, group, group->results[0].total) ? -1 : 0;
}

// --- The other members

static int judge_split_loop(const meeting *group) {
    uint64_t given = 0;
    for (int rank = 0; rank < group->site->size; rank++) {
        if (given & group->results[rank].value) return rank;
        given |= group->results[rank].value;
    }
    return given == (UINT64_C(1) << SPLIT_INDICES) - 1 ? -1 : 0;
}

static uint64_t shuffled(const meeting *group, int rank) {
    const group_call *call = group->call;
    group_input own = group->inputs[rank];
    int size = group->site->size;
    uint64_t k = (uint64_t)(call->source == CONSTANT ? call->constant : own.k);
    if (call->source == PER_THREAD_IN_RANGE) k %= (uint64_t)size;
    // Unsigned arithmetic wraps a negative source, or one beyond 2^63, to somewhere outside the tile.
    const uint64_t sources[] = {k, rank ^ k, rank - k, rank + k};
    uint64_t source = sources[call->member - SHUFFLE];
    return source < (uint64_t)size ? group->inputs[source].v : call->has_fallback ? own.w : own.v;
}

static bool are_equal(const scalar *type, uint64_t a, uint64_t b) {
    return type->kind == KIND_FLOAT ? scalar_to_float(type, a) == scalar_to_float(type, b) : a == b;
}

static uint64_t ranks_holding(const meeting *group, uint64_t value) {
    uint64_t ranks = 0;
    for (int rank = 0; rank < group->site->size; rank++) {
        ranks |= (uint64_t)are_equal(group->site->type, group->inputs[rank].v, value) << rank;
    }
    return ranks;
}

static uint64_t lanes(const meeting *group) {
    uint64_t mask = 0;
    for (int rank = 0; rank < group->site->size; rank++) mask |= UINT64_C(1) << group->threads[rank] % 32;
    return mask;
}

static uint64_t exact_result(const meeting *group, int rank) {
    int size = group->site->size;
    switch (group->call->member) {
    case BROADCAST: return group->inputs[group->choice.rank].v;
    case BROADCAST_LAST: return group->inputs[size - 1].v;
    case BALLOT: return ranks_holding(group, true);
    case MATCH: return ranks_holding(group, group->inputs[rank].v);
    case PASS_ROUND: return group->inputs[(rank + 1) % size].v;
    case SIZE: return (uint64_t)size;
    case RANK: return (uint64_t)rank;
    case INDEX: return (uint64_t)group->index;
    case COUNT: return (uint64_t)(group_site_threads(group->site) / size);
    case MASK: return lanes(group);
    default: return shuffled(group, rank);
    }
}

static int judge_exactly(const meeting *group) {
    for (int rank = 0; rank < group->site->size; rank++) {
        if (group->results[rank].value != exact_result(group, rank)) return rank;
    }
    return -1;
}

static int judge(const meeting *group) {
    switch (group->call->member) {
    case REDUCE:
    case SUM_OF_PRODUCTS: return judge_reduction(group);
    case SAME_BITS:
    case TAKE: return judge_same_bits(group);
    case INCLUSIVE_SCAN:
    case EXCLUSIVE_SCAN: return judge_scan(group);
    case SPLIT_LOOP: return judge_split_loop(group);
    default: return judge_exactly(group);
    }
}

// --- All groups of a launch

static void gather(meeting *group, const trial *run, int set, int call) {
    const group_site *site = run->site;
    int first = group->index / site->stride * site->size * site->stride + group->index % site->stride;
    group->choice = run->choices[set * run->groups + group->index];
    for (int rank = 0; rank < site->size; rank++) {
        group->threads[rank] = first + rank * site->stride;
        int at = set * run->threads + group->threads[rank];
        group_result got = run->results[at * run->calls + call];
        if (!group->call->gives_integer) {
            got = (group_result){scalar_wrap(site->type, got.value), scalar_wrap(site->type, got.total)};
        }
        group->inputs[rank] = run->inputs[at];
        group->results[rank] = got;
    }
}

static void describe(const meeting *group, int set, int rank) {
    printf("set %d, group %d: rank %d, with k = %" PRId64 ", got %#" PRIx64 " and the total %#" PRIx64
           " from",
           set, group->index, rank, group->inputs[rank].k, group->results[rank].value,
           group->results[rank].total);
    for (int i = 0; i < group->site->size && i < 32; i++) printf(" %" PRIx64, group->inputs[i].v);
    printf("\n");
}

static bool call_is_right(const trial *run, const group_call *call, int index) {
    history_step *takes = host_zeros(sizeof *takes * run->sets * run->groups);
    meeting group = {.site = run->site, .call = call};
    int met = 0;
    for (int set = 0; set < run->sets; set++) {
        for (group.index = 0; group.index < run->groups; group.index++) {
            gather(&group, run, set, index);
            uint64_t start = group.results[0].value;
            takes[met++] = (history_step){start, start + (uint64_t)group.choice.amount};
            int wrong = judge(&group);
            if (wrong < 0) continue;
            describe(&group, set, wrong);
            return false;
        }
    }
    return call->member != TAKE || history_is_serial(takes, met, FIRST_TICKET, (uint64_t)run->tickets);
}

static void check_site(const group_site *site, group_launcher *launcher) {
    group_call calls[MOST_CALLS];
    trial run = {.site = site, .sets = DIET_END * (int)test_size(1, 4), .threads = group_site_threads(site)};
    run.groups = run.threads / site->size;
    run.calls = group_calls(site, calls);
    plan(&run);
    launch(&run, launcher);
    for (int i = 0; i < run.calls; i++) {
        expect(call_is_right(&run, &calls[i], i), "%s: %s", group_site_name(site).text, calls[i].text);
    }
    release_buffers();
}

void check_groups(void) {
    group_site sites[MOST_GROUP_SITES];
    for (int i = 0, count = group_sites(sites); i < count; i++) check_site(&sites[i], group_launchers[i]);
}
