// Lanes of one warp, and blocks, contend for the same locks.
#include "spin_lock.gk.h"
#include "testing.h"

#include <math.h>

enum { K = SPIN_LOCK_K };

static void insert(float *list, float score) {
    if (score <= list[K - 1]) return;
    int place = K - 1;
    for (; place > 0 && list[place - 1] < score; place--) list[place] = list[place - 1];
    list[place] = score;
}

static void check(int64_t n, int64_t groups) {
    float *scores = random_floats(n, -1, 1), *expected = HOST_ARRAY(groups * K, float);
    int32_t *group_of = HOST_ARRAY(n, int32_t);
    for (int64_t i = 0; i < n; i++) group_of[i] = (int32_t)random_below(groups);
    for (int64_t i = 0; i < groups * K; i++) expected[i] = -INFINITY;
    float *best = TO_DEVICE(expected, groups * K);
    uint32_t *locks = DEVICE_ZEROS(groups, uint32_t);
    require_ok(keep_best_launch(NULL, TO_DEVICE(scores, n), TO_DEVICE(group_of, n), locks, best, n, groups));

    for (int64_t i = 0; i < n; i++) insert(&expected[(int64_t)group_of[i] * K], scores[i]);
    expect_same(TO_HOST(best, groups * K), expected, groups * K, sizeof *best, "%ld scores in %ld groups", n,
                groups);
    expect_same(TO_HOST(locks, groups), HOST_ARRAY(groups, uint32_t), groups, sizeof *locks,
                "all locks are free");
}

int main(void) {
    check(0, 3);
    check(3, 1);
    check(test_size(37, 1001), 1);
    check(test_size(601, 200003), test_size(97, 30011));
    return test_finish();
}
