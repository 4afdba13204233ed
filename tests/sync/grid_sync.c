// Tests grid.sync() on the default stream. streams.c has launches that run at the same time.
#include "roll_call.h"

#include <pthread.h>

enum { ROUNDS = 5, HOST_THREADS = 4 };

static void check_plain_memory_is_ordered(int64_t n) {
    size_t bytes = (size_t)n * sizeof(uint32_t);
    uint32_t *a = random_bytes(bytes), *b = host_zeros(bytes), *device_a = device_copy(a, bytes);
    expect_ran(stir_launch(NULL, device_a, device_filled(0, bytes), ROUNDS, n), "stir");
    for (int round = 0; round < ROUNDS; round++) {
        for (int64_t i = 0; i < n; i++) b[i] = a[(i + n / 2) % n] * 3;
        for (int64_t i = 0; i < n; i++) a[i] = b[n - 1 - i] + (uint32_t)i;
    }
    expect_same(host_copy(device_a, bytes), a, (size_t)n, sizeof *a, "stir of %lld", (long long)n);
}

static void check_a_buffer_changes_mode(int64_t n) {
    size_t bytes = (size_t)n * sizeof(uint32_t);
    uint32_t *x = random_bytes(bytes), *device_x = device_copy(x, bytes), total = 0;
    expect_ran(subtract_total_launch(NULL, device_x, device_filled(0xa5, sizeof total), n), "subtract_total");
    for (int64_t i = 0; i < n; i++) total += x[i];
    for (int64_t i = 0; i < n; i++) x[i] -= total;
    expect_same(host_copy(device_x, bytes), x, (size_t)n, sizeof *x, "subtract_total of %lld", (long long)n);
}

static void check_grid(int64_t x, int64_t y, int64_t z, const char *name) {
    uint64_t *tally = new_tally();
    expect_ran(roll_call_launch(NULL, tally, ROUNDS, x, y, z, 0), "%s", name);
    expect_all_present(tally, x * y * z * ROLL_CALL_THREADS * ROUNDS, name);
}

static void *launch_from_thread(void *tally) {
    bool ran = roll_call_launch(NULL, tally, ROUNDS, 3, 1, 1, 0) == GK_OK && gk_sync(NULL) == GK_OK;
    return ran ? tally : NULL;
}

static void check_host_threads(void) {
    pthread_t threads[HOST_THREADS];
    int started = 0;
    while (started < HOST_THREADS &&
           !pthread_create(&threads[started], NULL, launch_from_thread, new_tally())) {
        started++;
    }
    expect(started == HOST_THREADS, "the host threads start");
    for (int i = 0; i < started; i++) {
        void *tally = NULL;
        if (!expect(pthread_join(threads[i], &tally) == 0 && tally, "host thread %d launches", i)) continue;
        expect_all_present(tally, INT64_C(3) * ROLL_CALL_THREADS * ROUNDS, "a launch from a host thread");
    }
}

int main(void) {
    const int64_t sizes[] = {0, 1, 1001, test_size(5003, 3000017)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_plain_memory_is_ordered(sizes[i]);
        check_a_buffer_changes_mode(sizes[i]);
    }
    check_grid(1, 1, 1, "one block");
    check_grid(2, 2, 2, "a grid of three dimensions");
    check_grid(0, 1, 1, "all resident blocks");
    expect(roll_call_launch(NULL, new_tally(), ROUNDS, 0, 1, 1, 1) == GK_BAD_ARGUMENT,
           "one block more than can be resident is refused");
    check_host_threads();
    return test_finish();
}
