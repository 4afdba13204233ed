/* Tile operations in all 21 shapes, against loops over the threads that the definition puts in each tile. */
#include "support.h"

enum { THREADS = 64, SHAPES = 21, MODES = 4 };

typedef struct {
    int64_t value, key, far, near;
    double real;
} input;

typedef struct {
    int64_t far[MODES], near[MODES];
    int64_t sum, min, max, parity, narrow_sum, narrow_max;
    uint64_t real_sum, real_min, single_max;
    int64_t mask, ballot, any, all, match, real_match;
} output;

typedef struct {
    int size, stride;
    input inputs[THREADS];
    output outputs[THREADS];
} trial;

static const int64_t fallback = -77;

/* Any NaN stands for all, once the members are known to agree. */
GK_ANYWHERE uint64_t real_bits(double value) {
    return value != value ? 1 : gk_bits_f64(value);
}

GK_FUNCTION uint64_t agreed_bits(double value, int size, int stride) {
    const bool is_agreed = gk_tile_match_u64(gk_bits_f64(value), size, stride) == UINT32_MAX >> (32 - size);
    return is_agreed ? real_bits(value) : 2;
}

TEST_KERNEL(exercise, trial) {
    const int size = data->size, stride = data->stride;
    const input in = data->inputs[gk_thread_id_x()];
    output *out = &data->outputs[gk_thread_id_x()];
#define SHUFFLE(mode, name)                                                                                  \
    out->far[mode] = gk_##name##_i64(in.value, in.far, fallback, size, stride);                              \
    out->near[mode] = gk_near_##name##_i64(in.value, in.near, fallback, size, stride)
    SHUFFLE(0, shuffle);
    SHUFFLE(1, shuffle_xor);
    SHUFFLE(2, shuffle_up);
    SHUFFLE(3, shuffle_down);
    out->sum = gk_tile_add_i64(in.value, size, stride);
    out->min = gk_tile_min_int(in.value, size, stride);
    out->max = (int64_t)gk_tile_max_u64((uint64_t)in.value, size, stride);
    out->parity = gk_tile_bit_xor_i64(in.value, size, stride);
    out->narrow_sum = gk_tile_add_u8((uint8_t)in.value, size, stride);
    out->narrow_max = gk_tile_max_i16((int16_t)in.value, size, stride);
    out->real_sum = agreed_bits(gk_tile_add_f64(in.real, size, stride), size, stride);
    out->real_min = agreed_bits(gk_tile_min_f64(in.real, size, stride), size, stride);
    out->single_max = agreed_bits(gk_tile_max_f32((float)in.real, size, stride), size, stride);
    gk_tile_sync(size, stride);
    out->mask = gk_tile_mask(size, stride);
    out->ballot = gk_tile_ballot(in.key != 0, size, stride);
    out->any = gk_tile_any(in.key != 0, size, stride);
    out->all = gk_tile_all(in.key != 0, size, stride);
    out->match = gk_tile_match_i8((int8_t)in.key, size, stride);
    out->real_match = gk_tile_match_f64(in.real, size, stride);
}

static int rank_of(const trial *t, int thread) {
    return thread / t->stride % t->size;
}

static int member(const trial *t, int thread, int rank) {
    return thread + (rank - rank_of(t, thread)) * t->stride;
}

static int64_t shuffled(const trial *t, int thread, int mode, gk_int128 k) {
    const gk_int128 rank = rank_of(t, thread);
    const gk_int128 sources[MODES] = {k, rank ^ k, rank - k, rank + k};
    const bool is_inside = sources[mode] >= 0 && sources[mode] < t->size;
    return is_inside ? t->inputs[member(t, thread, (int)sources[mode])].value : fallback;
}

static void verify_shuffles(const trial *t, int thread) {
    for (int mode = 0; mode < MODES; mode++) {
        ck_assert_int_eq(t->outputs[thread].far[mode], shuffled(t, thread, mode, t->inputs[thread].far));
        ck_assert_int_eq(t->outputs[thread].near[mode], shuffled(t, thread, mode, t->inputs[thread].near));
    }
}

static void verify_reductions(const trial *t, int thread) {
    uint64_t sum = 0, max = 0;
    int64_t min = INT64_MAX, parity = 0, narrow_max = INT16_MIN;
    double real_sum = -0.0, real_min = GK_NAN, real_max = GK_NAN;
    for (int rank = 0; rank < t->size; rank++) {
        const input *in = &t->inputs[member(t, thread, rank)];
        sum += (uint64_t)in->value;
        parity ^= in->value;
        if (in->value < min) min = in->value;
        if ((uint64_t)in->value > max) max = (uint64_t)in->value;
        if ((int16_t)in->value > narrow_max) narrow_max = (int16_t)in->value;
        real_sum += in->real;
        real_min = gk_min_f64(real_min, in->real);
        real_max = gk_max_f64(real_max, in->real);
    }
    const output *out = &t->outputs[thread];
    ck_assert(out->sum == (int64_t)sum && out->narrow_sum == (uint8_t)sum && out->parity == parity);
    ck_assert(out->min == min && out->max == (int64_t)max && out->narrow_max == narrow_max);
    ck_assert_uint_eq(out->real_sum, real_bits(real_sum));
    ck_assert_uint_eq(out->real_min, real_bits(real_min));
    ck_assert_uint_eq(out->single_max, real_bits(real_max));
}

static void verify_votes(const trial *t, int thread) {
    int64_t mask = 0, ballot = 0, match = 0, real_match = 0;
    for (int rank = 0; rank < t->size; rank++) {
        const input *in = &t->inputs[member(t, thread, rank)];
        mask |= INT64_C(1) << member(t, thread, rank) % 32;
        ballot |= (int64_t)(in->key != 0) << rank;
        match |= (int64_t)(in->key == t->inputs[thread].key) << rank;
        real_match |= (int64_t)(in->real == t->inputs[thread].real) << rank;
    }
    const output *out = &t->outputs[thread];
    ck_assert(out->mask == mask && out->ballot == ballot);
    ck_assert(out->any == (ballot != 0) && out->all == (ballot == (INT64_C(1) << t->size) - 1));
    ck_assert(out->match == match && out->real_match == real_match);
}

/* Round by round, the floats are zeros, numbers, numbers with NaNs, and NaNs with differing payloads. */
static double random_real(int round) {
    if (round == 3 || (round == 2 && next_random() % 4 == 0)) {
        return gk_from_bits_f64(next_random() | UINT64_C(0x7ff8000000000000));
    }
    return (round == 0 ? 0.0 : (double)(next_random() % 9)) * (next_random() % 2 ? 1 : -1);
}

static void fill(trial *t, int round) {
    const int64_t distant[] = {-1, 32, 33, INT64_C(1) << 32, INT64_MAX, INT64_MIN, -t->size, t->size};
    for (int thread = 0; thread < THREADS; thread++) {
        input *in = &t->inputs[thread];
        /* Few different high halves, so that the low ones decide. */
        in->value = (int64_t)(next_random() & (round % 2 ? UINT64_C(0x80000001ffffffff) : UINT64_MAX));
        in->key = round == 0 ? thread / 32 : (int64_t)(next_random() % 3) - 1;
        in->near = (int64_t)(next_random() % (uint64_t)t->size);
        in->far = next_random() % 2 ? in->near : distant[next_random() % COUNT(distant)];
        in->real = random_real(round);
    }
}

START_TEST(operations_follow_their_definitions) {
    static trial t;
    t.size = t.stride = 1;
    for (int shape = 0; shape < _i; shape++) {
        t.stride = t.size * t.stride == 32 ? (t.size *= 2, 1) : t.stride * 2;
    }
    for (int round = 0; round < 4; round++) {
        fill(&t, round);
        RUN(exercise, 1, THREADS, t);
        for (int thread = 0; thread < THREADS; thread++) {
            verify_shuffles(&t, thread);
            verify_reductions(&t, thread);
            verify_votes(&t, thread);
        }
    }
}

void add_tile_tests(TCase *tests) {
    tcase_add_loop_test(tests, operations_follow_their_definitions, 0, SHAPES);
}
