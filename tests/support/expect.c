// Expectations, and the tally that decides a host program's exit status.
#include "testing.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long passed, failed;

static void record(bool holds, const char *format, va_list arguments) {
    if (holds) {
        passed++;
        return;
    }
    failed++;
    printf("FAILED: ");
    vprintf(format, arguments);
    printf("\n");
    fflush(stdout);
}

// Records a verdict under the name in the enclosing function's variable arguments.
#define RECORD(holds, format)                                                                                \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        record(holds, format, arguments);                                                                    \
        va_end(arguments);                                                                                   \
    } while (0)

bool expect(bool holds, const char *format, ...) {
    RECORD(holds, format);
    return holds;
}

bool expect_ran(gk_status launched, const char *format, ...) {
    bool ran = launched == GK_OK && gk_sync(NULL) == GK_OK;
    RECORD(ran, format);
    if (!ran) printf("  %s\n", gk_last_error());
    return ran;
}

static void print_element(const char *label, const void *array, size_t index, size_t size) {
    const unsigned char *bytes = (const unsigned char *)array + index * size;
    printf("  element %zu %s 0x", index, label);
    while (size > 0) printf("%02x", bytes[--size]);
    printf("\n");
}

bool expect_same(const void *actual, const void *expected, size_t count, size_t size, const char *format,
                 ...) {
    bool same = count == 0 || memcmp(actual, expected, count * size) == 0;
    RECORD(same, format);
    if (same) return true;
    size_t byte = 0;
    while (((const char *)actual)[byte] == ((const char *)expected)[byte]) byte++;
    print_element("is       ", actual, byte / size, size);
    print_element("should be", expected, byte / size, size);
    return false;
}

bool expect_close(const float *actual, const double *expected, size_t count, double tolerance, double floor,
                  const char *format, ...) {
    size_t i = 0;
    while (i < count && fabs(actual[i] - expected[i]) <= tolerance * (fabs(expected[i]) + floor)) i++;
    RECORD(i == count, format);
    if (i < count) printf("  element %zu is %.9g, should be %.9g\n", i, actual[i], expected[i]);
    return i == count;
}

static bool contains(const char *text, const char *fragment, size_t length) {
    while (*text && strncmp(text, fragment, length) != 0) text++;
    return *text != '\0';
}

bool expect_text(const char *text, const char *fragments, const char *format, ...) {
    bool found = true;
    for (const char *rest = fragments; *rest; rest += strspn(rest, "|")) {
        size_t length = strcspn(rest, "|");
        found = found && contains(text, rest, length);
        rest += length;
    }
    RECORD(found, format);
    if (!found) printf("  wanted: %s\n  within: %s\n", fragments, text);
    return found;
}

int test_finish(void) {
    release_buffers();
    printf("%ld passed, %ld failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

bool test_on_gpu(void) {
    return strcmp(gk_backend(), "gpu") == 0;
}

int64_t test_size(int64_t moderate, int64_t large) {
    const char *choice = getenv("TEST_SIZE");
    return (choice ? strcmp(choice, "large") == 0 : test_on_gpu()) ? large : moderate;
}
