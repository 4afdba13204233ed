/* The part of the host interface that both back ends share: messages, and checks of arguments. */
#include "backend.h"

#include <stdarg.h>
#include <stdio.h>

static __thread char last_error[GK_MESSAGE_BYTES];

const char *gk_last_error(void) {
    return last_error;
}

gk_status gk_set_error(gk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return status;
}

/* An empty buffer gets a byte, so that NULL always means failure. */
void *gk_alloc(size_t bytes) {
    return gk_backend_alloc(bytes == 0 ? 1 : bytes);
}

static gk_status refuse_null(const char *function, const char *parameter, size_t bytes) {
    return gk_set_error(GK_BAD_ARGUMENT, "%s: the %s of %zu bytes is null", function, parameter, bytes);
}

static gk_status copy(const char *function, void *destination, const void *source, size_t bytes,
                      gk_direction direction) {
    if (bytes == 0) return gk_sync(NULL);
    if (!destination) return refuse_null(function, "destination", bytes);
    if (!source) return refuse_null(function, "source", bytes);
    return gk_backend_copy(destination, source, bytes, direction);
}

gk_status gk_upload(void *destination, const void *source, size_t bytes) {
    return copy("gk_upload", destination, source, bytes, GK_TO_DEVICE);
}

gk_status gk_download(void *destination, const void *source, size_t bytes) {
    return copy("gk_download", destination, source, bytes, GK_TO_HOST);
}

gk_status gk_fill(gk_stream stream, void *memory, int byte, size_t bytes) {
    if (bytes == 0) return GK_OK;
    if (!memory) return refuse_null("gk_fill", "destination", bytes);
    return gk_backend_fill(stream, memory, byte, bytes);
}
