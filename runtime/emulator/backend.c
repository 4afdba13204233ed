/* The emulator as a back end. A launch runs to its end in the launcher, one at a time, so streams need no
 * ordering; but what goes wrong in it is heard only at the next call that waits, as on a GPU. */
#include "machine.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { ALLOCATION_ALIGNMENT = 256 };

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;

/* What the last wait found. Until a wait has found a fault, launches succeed and do nothing. */
static gk_status known_status;

static gk_status report_known_status(void) {
    return known_status == GK_OK ? GK_OK : gk_set_error(known_status, "%s", gk_device.message);
}

static gk_status read_seed(uint64_t *seed) {
    const char *text = getenv("GK_SEED");
    *seed = 0;
    if (!text || *text == '\0') return GK_OK;
    errno = 0;
    *seed = strtoull(text, NULL, 10);
    if (errno == 0 && text[strspn(text, "0123456789")] == '\0') return GK_OK;
    return gk_set_error(GK_DEVICE_ERROR, "GK_SEED is `%s`, but must be a decimal number below 2^64", text);
}

const char *gk_backend(void) {
    return "emulator";
}

gk_status gk_backend_shared_limit(gk_kernel *kernel, int64_t *bytes) {
    (void)kernel;
    *bytes = GK_SHARED_BYTES_PER_SM - GK_RESERVED_SHARED_BYTES;
    return GK_OK;
}

gk_status gk_backend_resident_blocks(gk_kernel *kernel, int64_t shared_bytes, int64_t *blocks) {
    *blocks = gk_blocks_that_fit(kernel, shared_bytes);
    return GK_OK;
}

gk_status gk_backend_launch(const gk_launch *launch, void **arguments) {
    uint64_t seed;
    gk_status status = read_seed(&seed);
    if (status != GK_OK) return status;
    *(gk_context *)arguments[0] = (gk_context){.kernel = launch->kernel->name, .is_brief = launch->is_brief};
    pthread_mutex_lock(&device_lock);
    if (gk_device.status == GK_OK) {
        gk_device.launch = launch;
        gk_device.arguments = arguments;
        gk_schedule_launch(seed);
    }
    status = report_known_status();
    pthread_mutex_unlock(&device_lock);
    return status;
}

gk_status gk_sync(gk_stream stream) {
    (void)stream;
    pthread_mutex_lock(&device_lock);
    known_status = gk_device.status;
    const gk_status status = report_known_status();
    pthread_mutex_unlock(&device_lock);
    return status;
}

static gk_status status_without_waiting(void) {
    pthread_mutex_lock(&device_lock);
    const gk_status status = report_known_status();
    pthread_mutex_unlock(&device_lock);
    return status;
}

void *gk_backend_alloc(size_t bytes) {
    void *memory = NULL;
    if (status_without_waiting() != GK_OK) return NULL;
    if (posix_memalign(&memory, ALLOCATION_ALIGNMENT, bytes) == 0) return memory;
    gk_set_error(GK_DEVICE_ERROR, "cannot allocate device memory: no room for %zu bytes", bytes);
    return NULL;
}

void gk_free(void *memory) {
    free(memory);
}

gk_status gk_backend_copy(void *destination, const void *source, size_t bytes, gk_direction direction) {
    (void)direction;
    const gk_status status = gk_sync(NULL);
    if (status == GK_OK) memmove(destination, source, bytes);
    return status;
}

gk_status gk_backend_fill(gk_stream stream, void *memory, int byte, size_t bytes) {
    (void)stream;
    const gk_status status = status_without_waiting();
    if (status == GK_OK) memset(memory, byte, bytes);
    return status;
}
