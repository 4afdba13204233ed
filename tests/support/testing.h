// Support for host programs that run gk kernels, on the emulator or on a GPU. It stands in for Check,
// which a GPU machine may lack. Call it from one thread only.
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <gpuc/host.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FORMAT_AT(position) __attribute__((format(printf, position, (position) + 1)))

// Expectations. Each counts as one test, returns whether it passed, and prints its formatted name if not.

bool expect(bool holds, const char *format, ...) FORMAT_AT(2);
// The launch succeeded and so does a gk_sync of the default stream.
bool expect_ran(gk_status launched, const char *format, ...) FORMAT_AT(2);
// The arrays, of `count` elements of `size` bytes, have the same bits.
bool expect_same(const void *actual, const void *expected, size_t count, size_t size, const char *format, ...)
    FORMAT_AT(5);
// Each element differs from the one expected by at most tolerance * (|expected| + floor).
bool expect_close(const float *actual, const double *expected, size_t count, double tolerance, double floor,
                  const char *format, ...) FORMAT_AT(6);
// The text contains each of the fragments, which are separated by '|'.
bool expect_text(const char *text, const char *fragments, const char *format, ...) FORMAT_AT(3);
// Prints "N passed, N failed" and returns the exit status. A program that tested nothing fails.
int test_finish(void);

bool test_on_gpu(void);
// Picks a problem size: `large` on a GPU, but `moderate` on the emulator and under compute-sanitizer.
// The environment variable TEST_SIZE, set to one of those words, overrides the choice.
int64_t test_size(int64_t moderate, int64_t large);

// Random numbers, the same on every run.

uint64_t random_bits(void);
int64_t random_below(int64_t limit);
double random_between(double low, double high);
// These return buffers, as below.
void *random_bytes(size_t bytes);
float *random_floats(size_t count, double low, double high);
// Small odd numbers, whose sums and products are exact in any order.
float *random_whole_floats(size_t count);

// Buffers. They last until release_buffers or test_finish. A failure to get one ends the program.

void *host_zeros(size_t bytes);
void *host_copy(const void *device, size_t bytes);
void *device_filled(int byte, size_t bytes);
void *device_copy(const void *host, size_t bytes);
// The same, for `count` elements of a type. Every byte of a new device array is 0xff: NaN, or -1.
#define HOST_ARRAY(count, type) ((type *)host_zeros((count) * sizeof(type)))
#define DEVICE_ARRAY(count, type) ((type *)device_filled(0xff, (count) * sizeof(type)))
#define DEVICE_ZEROS(count, type) ((type *)device_filled(0, (count) * sizeof(type)))
#define TO_DEVICE(array, count) device_copy(array, (count) * sizeof *(array))
#define TO_HOST(array, count) host_copy(array, (count) * sizeof *(array))
void release_buffers(void);
// Ends the program, with the runtime's message, unless the status is GK_OK.
void require_ok(gk_status status);

// Child processes, for faults, which cost a process its GPU context. CUDA does not survive a fork, so
// these must come before the program's own first buffer or launch.

typedef struct {
    int status;        // the body's result, or -1 if a signal ended the child
    char output[4096]; // the start of what it wrote to stdout and stderr
} child_result;

child_result run_in_child(int (*body)(const void *argument), const void *argument);
// In a child, `launch` returns GK_OK, and gk_sync then gives GK_FAULT and a message with the fragments.
bool expect_fault(gk_status (*launch)(const void *argument), const void *argument, const char *fragments,
                  const char *name);

#ifdef __cplusplus
}
#endif
#endif
