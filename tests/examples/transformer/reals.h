// Arrays of f32 or bf16 on the device, so that one test serves both instances of a generic kernel.
#ifndef TESTS_EXAMPLES_TRANSFORMER_REALS_H
#define TESTS_EXAMPLES_TRANSFORMER_REALS_H

#include "testing.h"

typedef enum { F32, BF16 } real_type;

typedef struct {
    real_type type;
    int64_t count;
    const float *values; // what the device's array held at first
    void *device;
} reals;

typedef struct {
    int64_t rows, cols;
} shape;

// Launches the kernel's instance for the type on the default stream. A refusal ends the program.
#define LAUNCH(type, kernel, ...)                                                                            \
    require_ok((type) == BF16 ? kernel##_bf16_launch(NULL, __VA_ARGS__)                                      \
                              : kernel##_f32_launch(NULL, __VA_ARGS__))

// Cuts the values, in place, to the type's precision.
reals reals_from(real_type type, float *values, int64_t count);
reals random_reals(real_type type, int64_t count, double low, double high);
// A copy of the first values, for a reference to add to.
double *as_doubles(reals array);
// As expect_close, with a tolerance for f32 arithmetic and one rounding to the array's type.
void expect_reals(reals actual, const double *expected, double floor, const char *name, shape size);
// Calls `check` for both types, with empty, ragged and large shapes.
void check_each_shape(void (*check)(real_type, shape));

#endif
