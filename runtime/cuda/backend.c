/* The CUDA back end. It works on the calling thread's current device. */
#include "../host/backend.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

enum {
    PAGE_BYTES = 64 * 1024,
    NAME_BYTES = (size_t)4 * PAGE_BYTES - sizeof(gk_fault_record) * GK_MAX_DEVICES
};

/* Host memory that every device can reach, for faults and for the kernel names in their messages. */
typedef struct mailbox {
    gk_fault_record records[GK_MAX_DEVICES];
    char names[NAME_BYTES];
} mailbox;

static struct {
    pthread_mutex_t lock;
    mailbox *on_host;
    mailbox *on_device;
    size_t name_bytes;
} mapping = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const char *advice(cudaError_t error) {
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary || error == cudaErrorNoDevice) {
        return "; this program needs an NVIDIA GPU and its driver, or else build it for the emulator with "
               "`gpuc --cpu`";
    }
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion) {
        return "; compile the kernel for this GPU, for example with `nvcc -arch=native`";
    }
    return "";
}

static const char *recorded_fault(void) {
    const mailbox *box = LOAD(mapping.on_host);
    int device = 0;
    if (!box || cudaGetDevice(&device) != cudaSuccess || device >= GK_MAX_DEVICES) return NULL;
    return LOAD(box->records[device].is_complete) ? box->records[device].text : NULL;
}

/* After a fault every CUDA call fails, and the fault is what the caller needs to hear. */
static gk_status convert(cudaError_t error, const char *action, const char *subject) {
    if (error == cudaSuccess) return GK_OK;
    const char *fault = recorded_fault();
    if (fault) return gk_set_error(GK_FAULT, "%s", fault);
    /* The error is reported here, so the program's own next check should not find it again. */
    cudaGetLastError();
    return gk_set_error(GK_DEVICE_ERROR, "cannot %s %s: %s (%s)%s", action, subject,
                        cudaGetErrorString(error), cudaGetErrorName(error), advice(error));
}

static gk_status convert_for_kernel(cudaError_t error, const gk_kernel *kernel) {
    return convert(error, "launch kernel", kernel->name);
}

static cudaError_t current_device(int *device) {
    const cudaError_t error = cudaGetDevice(device);
    return error == cudaSuccess && *device >= GK_MAX_DEVICES ? cudaErrorInvalidDevice : error;
}

static const void *entry_of(const gk_kernel *kernel) {
    return (const void *)kernel->entry;
}

/* The memory is the process's own, so it stays readable whatever becomes of the context. */
static cudaError_t map_mailbox(void) {
    mailbox *box = (mailbox *)aligned_alloc(PAGE_BYTES, sizeof *box);
    if (!box) return cudaErrorMemoryAllocation;
    memset(box, 0, sizeof *box);

    /* A stream capture forbids this in its usual mode, though it adds nothing to any stream. */
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t error = cudaHostRegister(box, sizeof *box, cudaHostRegisterPortable | cudaHostRegisterMapped);
    if (error == cudaSuccess) {
        error = cudaHostGetDevicePointer((void **)&mapping.on_device, box, 0);
        if (error != cudaSuccess) cudaHostUnregister(box);
    }
    cudaThreadExchangeStreamCaptureMode(&mode);

    if (error != cudaSuccess) {
        free(box);
        return error;
    }
    STORE(mapping.on_host, box);
    return cudaSuccess;
}

/* Once the space is used up, further kernels get its last byte: an empty name. */
static const char *map_name(const char *name) {
    const size_t bytes = strlen(name) + 1;
    const size_t offset = mapping.name_bytes;
    if (bytes >= NAME_BYTES - offset) return &mapping.on_device->names[NAME_BYTES - 1];
    memcpy(&mapping.on_host->names[offset], name, bytes);
    mapping.name_bytes += bytes;
    return &mapping.on_device->names[offset];
}

static cudaError_t prepare_faults(gk_kernel *kernel) {
    if (LOAD(kernel->cache.mapped_name)) return cudaSuccess;
    pthread_mutex_lock(&mapping.lock);
    const cudaError_t error = mapping.on_host ? cudaSuccess : map_mailbox();
    if (error == cudaSuccess && !kernel->cache.mapped_name) {
        const char *name = map_name(kernel->name);
        STORE(kernel->cache.mapped_name, name);
    }
    pthread_mutex_unlock(&mapping.lock);
    return error;
}

/* The kernel opts in to all that the device has, so that launches of different sizes cannot undo each other.
 */
static cudaError_t opt_in(gk_kernel *kernel, int device) {
    int limit = 0;
    cudaError_t error = cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    if (error != cudaSuccess) return error;
    error = cudaFuncSetAttribute(entry_of(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize, limit);
    if (error == cudaSuccess) STORE(kernel->cache.shared_limit[device], (uint32_t)limit);
    return error;
}

gk_status gk_backend_shared_limit(gk_kernel *kernel, int64_t *bytes) {
    int device = 0;
    cudaError_t error = current_device(&device);
    if (error == cudaSuccess && LOAD(kernel->cache.shared_limit[device]) == 0) error = opt_in(kernel, device);
    if (error == cudaSuccess) *bytes = LOAD(kernel->cache.shared_limit[device]);
    return convert_for_kernel(error, kernel);
}

static cudaError_t query_resident_blocks(const gk_kernel *kernel, int device, int64_t shared_bytes,
                                         int64_t *blocks) {
    int multiprocessors = 0;
    int each = 0;
    cudaError_t error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (error != cudaSuccess) return error;
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, entry_of(kernel), gk_block_threads(kernel),
                                                          (size_t)shared_bytes);
    *blocks = (int64_t)each * multiprocessors;
    return error;
}

/* The cache holds the last answer, below the size of shared memory that it is for. */
gk_status gk_backend_resident_blocks(gk_kernel *kernel, int64_t shared_bytes, int64_t *blocks) {
    int device = 0;
    cudaError_t error = current_device(&device);
    if (error != cudaSuccess) return convert_for_kernel(error, kernel);
    const uint64_t cached = LOAD(kernel->cache.occupancy[device]);
    if (cached != 0 && cached >> 32 == (uint64_t)shared_bytes) {
        *blocks = (uint32_t)cached;
        return GK_OK;
    }
    error = query_resident_blocks(kernel, device, shared_bytes, blocks);
    if (error == cudaSuccess) STORE(kernel->cache.occupancy[device], (uint64_t)shared_bytes << 32 | *blocks);
    return convert_for_kernel(error, kernel);
}

static cudaError_t start(const gk_launch *launch, void **arguments) {
    const gk_kernel *kernel = launch->kernel;
    const dim3 grid = {(unsigned)launch->grid[0], (unsigned)launch->grid[1], (unsigned)launch->grid[2]};
    const dim3 block = {(unsigned)launch->block[0], (unsigned)launch->block[1], (unsigned)launch->block[2]};
    const size_t shared_bytes = (size_t)launch->shared_bytes;
    return kernel->flags & GK_COOPERATIVE
               ? cudaLaunchCooperativeKernel(entry_of(kernel), grid, block, arguments, shared_bytes,
                                             launch->stream)
               : cudaLaunchKernel(entry_of(kernel), grid, block, arguments, shared_bytes, launch->stream);
}

gk_status gk_backend_launch(const gk_launch *launch, void **arguments) {
    gk_kernel *kernel = launch->kernel;
    int device = 0;
    cudaError_t error = current_device(&device);
    if (error == cudaSuccess) error = prepare_faults(kernel);
    if (error != cudaSuccess) return convert_for_kernel(error, kernel);
    *(gk_context *)arguments[0] = (gk_context){.record = &mapping.on_device->records[device],
                                               .kernel = LOAD(kernel->cache.mapped_name),
                                               .is_brief = launch->is_brief};
    return convert_for_kernel(start(launch, arguments), kernel);
}

const char *gk_backend(void) {
    return "gpu";
}

void *gk_backend_alloc(size_t bytes) {
    void *memory = NULL;
    return convert(cudaMalloc(&memory, bytes), "allocate", "device memory") == GK_OK ? memory : NULL;
}

void gk_free(void *memory) {
    if (memory) convert(cudaFree(memory), "free", "device memory");
}

/* cudaMemcpy may return from an upload while the bytes are still on their way. */
gk_status gk_backend_copy(void *destination, const void *source, size_t bytes, gk_direction direction) {
    const bool is_upload = direction == GK_TO_DEVICE;
    cudaError_t error =
        cudaMemcpy(destination, source, bytes, is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
    if (error == cudaSuccess && is_upload) error = cudaStreamSynchronize(NULL);
    return convert(error, is_upload ? "upload to" : "download from", "the device");
}

gk_status gk_backend_fill(gk_stream stream, void *memory, int byte, size_t bytes) {
    return convert(cudaMemsetAsync(memory, byte, bytes, stream), "fill", "device memory");
}

gk_status gk_sync(gk_stream stream) {
    return convert(cudaStreamSynchronize(stream), "finish", "the stream's work");
}
