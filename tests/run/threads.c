// Launches from several host threads at once.
#include "launch.gk.h"
#include "testing.h"

#include <pthread.h>
#include <string.h>

enum { HOST_THREADS = 4, LAUNCHES = 25 };

typedef struct {
    pthread_t thread;
    int64_t n;
    const int32_t *x;
    int32_t *totals, *expected;
    int surprises;
} worker;

// Half of the workers are refused for one reason and half for another, and each must see its own.
static void *work(void *argument) {
    worker *self = argument;
    bool odd = self->n % 2;
    self->surprises += gk_last_error()[0] != '\0';
    for (int i = 0; i < LAUNCHES; i++) {
        self->surprises += add_reversed_launch(NULL, NULL, self->totals, odd) != GK_BAD_ARGUMENT;
        self->surprises += add_reversed_launch(NULL, self->x, self->totals, self->n) != GK_OK;
        self->surprises += !strstr(gk_last_error(), odd ? "null" : "n > 0");
    }
    self->surprises += gk_sync(NULL) != GK_OK;
    return NULL;
}

static worker prepare_worker(int64_t n) {
    int32_t *x = host_zeros(n * sizeof *x), *expected = host_zeros(n * sizeof *x);
    for (int64_t i = 0; i < n; i++) {
        x[i] = (int32_t)random_below(1000);
        expected[n - 1 - i] = x[i] * LAUNCHES;
    }
    return (worker){.n = n,
                    .x = device_copy(x, n * sizeof *x),
                    .totals = device_filled(0, n * sizeof *x),
                    .expected = expected};
}

// These are the kernel's first launches, and two of them need more than 48 KiB of shared memory.
int main(void) {
    const int64_t sizes[HOST_THREADS] = {16000, 77, 13001, 512};
    worker workers[HOST_THREADS];
    for (int i = 0; i < HOST_THREADS; i++) workers[i] = prepare_worker(sizes[i]);
    for (int i = 0; i < HOST_THREADS; i++)
        expect(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0, "host thread %d starts", i);
    for (int i = 0; i < HOST_THREADS; i++) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < HOST_THREADS; i++) {
        const worker *done = &workers[i];
        expect(done->surprises == 0, "host thread %d gets its own statuses and messages", i);
        expect_same(host_copy(done->totals, done->n * sizeof(int32_t)), done->expected, done->n,
                    sizeof(int32_t), "host thread %d's totals", i);
    }
    return test_finish();
}
