/* What the runtime's tests share: their suites, and kernels written by hand as the compiler would emit them.
 */
#ifndef TESTS_RUNTIME_SUPPORT_H
#define TESTS_RUNTIME_SUPPORT_H

#include <check.h>
#include <gpuc/kernel.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#ifdef GK_EMULATOR
#define TEST_THUNK(name)                                                                                     \
    static void name##_thunk(void **arguments) {                                                             \
        name(*(gk_context *)arguments[0], *(name##_data **)arguments[1]);                                    \
    }
#else
#define TEST_THUNK(name)
#endif

/* Starts the definition of a kernel with the parameters `gk` and `Data *data`. */
#define TEST_KERNEL(name, Data)                                                                              \
    typedef Data name##_data;                                                                                \
    GK_KERNEL(1024) void name(gk_context gk, name##_data *data);                                             \
    TEST_THUNK(name)                                                                                         \
    GK_KERNEL(1024)                                                                                          \
    void name(__attribute__((unused)) gk_context gk, __attribute__((unused)) name##_data *data)

/* Every test kernel has this much shared memory. */
enum { TEST_SHARED_BYTES = 4096 };

#define DESCRIBE(name, threads, flags)                                                                       \
    GK_DESCRIBE(#name, "test.gk", GK_ENTRY(name, name##_thunk), threads, 1, 1, TEST_SHARED_BYTES, flags)

/* Runs a kernel on a copy of `*data`, and copies it back. Gives what the launcher or the wait returned. */
gk_status run_kernel(gk_kernel *kernel, int64_t blocks, void *data, size_t bytes);

#define EXPECT_STATUS(status, name, blocks, threads, flags, object)                                          \
    do {                                                                                                     \
        gk_kernel kernel = DESCRIBE(name, threads, flags);                                                   \
        const gk_status outcome = run_kernel(&kernel, blocks, &(object), sizeof(object));                    \
        ck_assert_msg(outcome == (status), "status %d: %s", outcome, gk_last_error());                       \
    } while (0)
#define RUN(name, blocks, threads, object) EXPECT_STATUS(GK_OK, name, blocks, threads, 0, object)

/* Asserts that gk_last_error holds the text. */
void expect_message(const char *text);

/* The next of a fixed sequence of random numbers. */
uint64_t next_random(void);

void add_atomic_tests(TCase *tests);
void add_check_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_float_tests(TCase *tests);
void add_integer_tests(TCase *tests);
void add_launch_tests(TCase *tests);
void add_scheduler_tests(TCase *tests);
void add_tile_tests(TCase *tests);

#endif
