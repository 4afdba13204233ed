/* What the shared half of the host library and a back end, CUDA or the emulator, ask of each other. A back
 * end also defines gk_backend, gk_free and gk_sync. Each failure sets the calling thread's message. */
#ifndef GK_BACKEND_H
#define GK_BACKEND_H

#include <gpuc/launch.h>

/* The shared memory that every device gives a block without being asked. */
enum { GK_DEFAULT_SHARED_BYTES = 48 * 1024 };

typedef enum gk_direction { GK_TO_DEVICE, GK_TO_HOST } gk_direction;

/* Sets the message of gk_last_error, and returns `status`. */
__attribute__((format(printf, 2, 3))) gk_status gk_set_error(gk_status status, const char *format, ...);

/* The size of a buffer whose extents have been accepted. */
int64_t gk_buffer_bytes(const gk_buffer *buffer);

/* How many blocks to start for a kernel with no `grid` clause. For teams it also shapes the block. */
int64_t gk_choose_blocks(gk_launch *launch);

static inline int gk_block_threads(const gk_kernel *kernel) {
    return kernel->block[0] * kernel->block[1] * kernel->block[2];
}

/* The most shared memory that a block can have. Once this has been asked, the kernel may use that much. */
gk_status gk_backend_shared_limit(gk_kernel *kernel, int64_t *bytes);
gk_status gk_backend_resident_blocks(gk_kernel *kernel, int64_t shared_bytes, int64_t *blocks);

/* Starts a launch that is valid and not empty. */
gk_status gk_backend_launch(const gk_launch *launch, void **arguments);

/* These get no null pointer and no size of zero. */
void *gk_backend_alloc(size_t bytes);
gk_status gk_backend_copy(void *destination, const void *source, size_t bytes, gk_direction direction);
gk_status gk_backend_fill(gk_stream stream, void *memory, int byte, size_t bytes);

#endif
