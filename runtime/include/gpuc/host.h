/* The host interface: what a program needs, beside its launchers, to run on a GPU or on the emulator. */
#ifndef GK_HOST_H
#define GK_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GK_EXTERN extern "C"
#else
#define GK_EXTERN extern
#endif

#define GK_INF (__builtin_inff())
#define GK_NAN (__builtin_nanf(""))

typedef enum gk_status {
    GK_OK = 0,
    GK_BAD_ARGUMENT = 1, /* The call was refused and nothing ran. */
    GK_FAULT = 2,        /* A kernel failed a run-time check; the context is lost. */
    GK_DEVICE_ERROR = 3  /* No driver, no device, no memory, or another error from CUDA. */
} gk_status;

/* The same type as cudaStream_t. NULL is the default stream. */
typedef struct CUstream_st *gk_stream;

/* Why the calling thread's last failed call failed; empty if none has. */
GK_EXTERN const char *gk_last_error(void);

/* "gpu" or "emulator". */
GK_EXTERN const char *gk_backend(void);

/* Device memory, aligned to 256 bytes. NULL means failure, also for a size of 0. */
GK_EXTERN void *gk_alloc(size_t bytes);
GK_EXTERN void gk_free(void *memory);

/* These two wait for the default stream, and return when the copy is complete. */
GK_EXTERN gk_status gk_upload(void *destination, const void *source, size_t bytes);
GK_EXTERN gk_status gk_download(void *destination, const void *source, size_t bytes);

GK_EXTERN gk_status gk_fill(gk_stream stream, void *memory, int byte, size_t bytes);

/* Waits for the stream's work, and reports a fault in it. */
GK_EXTERN gk_status gk_sync(gk_stream stream);

#endif
