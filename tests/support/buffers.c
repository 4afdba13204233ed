// Host and device buffers that are all freed together.
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct buffer {
    struct buffer *older;
    void *data;
    bool on_device;
} buffer;

static buffer *newest;

static _Noreturn void give_up(const char *reason) {
    printf("FAILED: %s\n", reason);
    exit(EXIT_FAILURE);
}

void require_ok(gk_status status) {
    if (status != GK_OK) give_up(gk_last_error());
}

static void *allocate(size_t bytes, bool on_device) {
    if (bytes == 0) bytes = 1;
    buffer *entry = malloc(sizeof *entry);
    void *data = on_device ? gk_alloc(bytes) : calloc(bytes, 1);
    if (!data && on_device) give_up(gk_last_error());
    if (!data || !entry) give_up("out of memory");
    *entry = (buffer){newest, data, on_device};
    newest = entry;
    return data;
}

void *host_zeros(size_t bytes) {
    return allocate(bytes, false);
}

void *host_copy(const void *device, size_t bytes) {
    void *host = allocate(bytes, false);
    require_ok(gk_download(host, device, bytes));
    return host;
}

void *device_filled(int byte, size_t bytes) {
    void *device = allocate(bytes, true);
    require_ok(gk_fill(NULL, device, byte, bytes));
    require_ok(gk_sync(NULL));
    return device;
}

void *device_copy(const void *host, size_t bytes) {
    void *device = allocate(bytes, true);
    require_ok(gk_upload(device, host, bytes));
    return device;
}

void release_buffers(void) {
    while (newest) {
        buffer *entry = newest;
        newest = entry->older;
        if (entry->on_device) {
            gk_free(entry->data);
        } else {
            free(entry->data);
        }
        free(entry);
    }
}
