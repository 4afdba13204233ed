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

/* Halves hold their bits, as do CUDA's __half and __nv_bfloat16, so buffers of either may be passed. */
typedef struct gk_f16 {
    uint16_t bits;
} gk_f16;
typedef struct gk_bf16 {
    uint16_t bits;
} gk_bf16;

/* Vectors such as gk_f32x4 are aligned to their size. The lanes are `v`, and the first four also x, y, z, w.
 */
#define GK_DEFINE_VECTOR(name, C, lanes, ...)                                                                \
    typedef union __attribute__((aligned(sizeof(C) * (lanes)))) name {                                       \
        C v[lanes];                                                                                          \
        __extension__ struct { C __VA_ARGS__; };                                                             \
    } name;
#define GK_DEFINE_2_LANES(T, C) GK_DEFINE_VECTOR(gk_##T##x2, C, 2, x, y)
#define GK_DEFINE_4_LANES(T, C) GK_DEFINE_2_LANES(T, C) GK_DEFINE_VECTOR(gk_##T##x4, C, 4, x, y, z, w)
#define GK_DEFINE_8_LANES(T, C) GK_DEFINE_4_LANES(T, C) GK_DEFINE_VECTOR(gk_##T##x8, C, 8, x, y, z, w)
GK_DEFINE_8_LANES(i8, int8_t)
GK_DEFINE_8_LANES(u8, uint8_t)
GK_DEFINE_8_LANES(i16, int16_t)
GK_DEFINE_8_LANES(u16, uint16_t)
GK_DEFINE_8_LANES(f16, gk_f16)
GK_DEFINE_8_LANES(bf16, gk_bf16)
GK_DEFINE_4_LANES(i32, int32_t)
GK_DEFINE_4_LANES(u32, uint32_t)
GK_DEFINE_4_LANES(f32, float)
GK_DEFINE_2_LANES(i64, int64_t)
GK_DEFINE_2_LANES(u64, uint64_t)
GK_DEFINE_2_LANES(f64, double)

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
