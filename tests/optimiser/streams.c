// Loops of one counter, at odd lengths and alignments.
#include "skewed.h"
#include "streams.gk.h"

static const int64_t lengths[] = {0, 1, 3, 15, 16, 17, 31, 33, 64, 255, 1024, 1041, 4096, 9001};

#define DEFINE_MIX(name, T, U)                                                                               \
    static void check_##name(int64_t n) {                                                                    \
        typedef T element;                                                                                   \
        const element *x = random_bytes(n * sizeof(element));                                                \
        const U *y = random_bytes(n * sizeof(U));                                                            \
        element *const expected = random_bytes(n * sizeof(element)), *const out = SKEWED(expected, n);       \
        for (int64_t i = 0; i < n; i++) expected[i] = (element)(x[i] * UINT64_C(3) + y[i] + expected[i]);    \
        expect_ran(name##_launch(NULL, SKEWED(x, n), SKEWED(y, n), out, n), #name);                          \
        EXPECT_SKEWED(out, expected, n, #name);                                                              \
    }
DEFINE_MIX(mix_1_1, uint8_t, uint8_t)
DEFINE_MIX(mix_1_4, uint8_t, uint32_t)
DEFINE_MIX(mix_1_8, uint8_t, uint64_t)
DEFINE_MIX(mix_2_1, uint16_t, uint8_t)
DEFINE_MIX(mix_2_8, uint16_t, uint64_t)
DEFINE_MIX(mix_4_2, uint32_t, uint16_t)
DEFINE_MIX(mix_8_8, uint64_t, uint64_t)

static void (*const mixes[])(int64_t n) = {check_mix_1_1, check_mix_1_4, check_mix_1_8, check_mix_2_1,
                                           check_mix_2_8, check_mix_4_2, check_mix_8_8};

// Each gives an element's new value from its old one, and from `x` at the same index.

static uint32_t both_arms(const uint32_t *x, uint32_t old) {
    return x[0] & 1 ? old + 1 : x[0];
}

static uint32_t skipping(const uint32_t *x, uint32_t old) {
    return x[0] & 1 ? x[0] : old;
}

static uint32_t stored_then_skipping(const uint32_t *x, uint32_t old) {
    (void)old;
    return x[0] + (x[0] & 1) * 2;
}

static uint32_t neighbours(const uint32_t *x, uint32_t old) {
    (void)old;
    return x[0] + 2 * x[1] + 3 * x[7];
}

static uint32_t through_views(const uint32_t *x, uint32_t old) {
    return old + x[3];
}

static uint32_t same_thread(const uint32_t *x, uint32_t old) {
    (void)old;
    return (x[1] + x[2]) * 3;
}

static uint32_t through_shared(const uint32_t *x, uint32_t old) {
    (void)old;
    return x[0] * 3;
}

typedef struct {
    const char *name;
    gk_status (*launch)(gk_stream, const uint32_t *x, uint32_t *out, int64_t start, int64_t m, int64_t n);
    uint32_t (*reference)(const uint32_t *x, uint32_t old);
} kernel;

#define KERNEL(name, reference)                                                                              \
    { #name, name##_launch, reference }
static const kernel kernels[] = {
    KERNEL(both_arms, both_arms),
    KERNEL(skipping, skipping),
    KERNEL(stored_then_skipping, stored_then_skipping),
    KERNEL(neighbours, neighbours),
    KERNEL(through_views, through_views),
    KERNEL(same_thread, same_thread),
    KERNEL(same_thread_as_plain, same_thread),
    KERNEL(through_shared, through_shared),
    KERNEL(unwritten_shared, stored_then_skipping),
};

static void check_kernel(const kernel *subject, int64_t start, int64_t n) {
    const int64_t m = n + 8;
    const uint32_t *x = random_bytes(m * sizeof *x);
    uint32_t *expected = random_bytes(n * sizeof *x), *out = SKEWED(expected, n);
    for (int64_t i = start; i < n; i++) expected[i] = subject->reference(x + i, expected[i]);
    expect_ran(subject->launch(NULL, SKEWED(x, m), out, start, m, n), "%s", subject->name);
    EXPECT_SKEWED(out, expected, n, subject->name);
}

static void check_anywhere(int64_t start, int64_t end) {
    const int64_t n = end > start ? end - start : 0;
    const uint32_t *x = random_bytes(n * sizeof *x);
    uint32_t *expected = HOST_ARRAY(n, uint32_t), *out = SKEWED(expected, n);
    for (int64_t i = 0; i < n; i++) expected[i] = x[i] + (uint32_t)(start + i);
    expect_ran(anywhere_launch(NULL, SKEWED(x, n), out, start, end, n), "anywhere");
    EXPECT_SKEWED(out, expected, n, "anywhere");
}

static void check_length(int64_t n, int repeats) {
    while (repeats-- > 0) {
        for (size_t i = 0; i < COUNT_OF(mixes); i++) mixes[i](n);
        for (size_t i = 0; i < COUNT_OF(kernels); i++)
            check_kernel(&kernels[i], repeats ? random_below(6) : 0, n);
        release_buffers();
    }
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(lengths); i++) check_length(lengths[i], 4);
    check_length(test_size(70001, 5000011), 1);
    check_anywhere(-1000, 1001);
    check_anywhere(INT64_MAX - 1001, INT64_MAX);
    check_anywhere(INT64_MIN, INT64_MIN + 1001);
    check_anywhere(INT64_MAX, INT64_MIN);
    check_anywhere((1 << 30) - 1001, 1 << 30);
    check_anywhere(INT32_MAX - 500, INT32_MAX + INT64_C(500));
    return test_finish();
}
