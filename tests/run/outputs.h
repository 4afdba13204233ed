// Checks kernels of the form `kernel name(x: int, out: mut [n]int)` against a list of the values to expect.
// The input keeps the compiler from folding the computation away.
#ifndef TESTS_RUN_OUTPUTS_H
#define TESTS_RUN_OUTPUTS_H

#include "testing.h"

typedef gk_status output_launcher(gk_stream stream, int64_t x, int64_t *out, int64_t n);

static inline void expect_output(const char *name, output_launcher *launch, int64_t x,
                                 const int64_t *expected, size_t count) {
    int64_t *out = device_filled(0x5a, count * sizeof *out);
    if (expect_ran(launch(NULL, x, out, (int64_t)count), "%s(%lld) runs", name, (long long)x))
        expect_same(host_copy(out, count * sizeof *out), expected, count, sizeof *out, "%s(%lld)", name,
                    (long long)x);
}

#define EXPECT_OUTPUT(kernel, x, ...)                                                                        \
    expect_output(#kernel, kernel##_launch, x, (const int64_t[]){__VA_ARGS__},                               \
                  COUNT_OF(((int64_t[]){__VA_ARGS__})))

#endif
