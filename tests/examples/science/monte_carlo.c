// The count of hits is exact, and the reference's generator gives Philox4x32-10's published first block.
#include "monte_carlo.gk.h"
#include "testing.h"

#include <math.h>

static void philox(uint64_t counter, uint64_t seed, uint32_t out[4]) {
    uint32_t a = (uint32_t)counter, b = (uint32_t)(counter >> 32), c = 0, d = 0;
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = UINT64_C(0xd2511f53) * a, second = UINT64_C(0xcd9e8d57) * c;
        a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)seed + round * 0x9e3779b9U);
        b = (uint32_t)second;
        c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(seed >> 32) + round * 0xbb67ae85U);
        d = (uint32_t)first;
    }
    out[0] = a, out[1] = b, out[2] = c, out[3] = d;
}

static void check(int64_t pairs) {
    uint64_t seed = random_bits(), *hits = DEVICE_ZEROS(1, uint64_t), expected = 0;
    require_ok(monte_carlo_launch(NULL, seed, pairs, hits));

    for (int64_t pair = 0; pair < pairs; pair++) {
        uint32_t random[4];
        philox(pair, seed, random);
        for (int i = 0; i < 4; i += 2) {
            uint64_t x = random[i] / 2, y = random[i + 1] / 2;
            expected += x * x + y * y < UINT64_C(1) << 62;
        }
    }
    uint64_t *actual = TO_HOST(hits, 1);
    expect_same(actual, &expected, 1, sizeof expected, "the hits of %ld pairs", pairs);
    if (pairs < 1000) return;
    double estimate = 2 * (double)*actual / (double)pairs, deviation = 1.17 / sqrt((double)pairs);
    expect(fabs(estimate - acos(-1)) < 4 * deviation, "pi is about %g", estimate);
}

int main(void) {
    const uint32_t published[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    uint32_t first[4];
    philox(0, 0, first);
    expect_same(first, published, 4, sizeof *first, "the reference's generator");
    const int64_t sizes[] = {0, 1, 257, test_size(100003, 10000019)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
