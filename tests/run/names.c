// Awkward names compile, and keep their own values. The system headers define some of them as macros.
#include <errno.h>
#include <stdio.h>

#include "names.gk.h"
#include "outputs.h"

static gk_status parameters_launch(gk_stream stream, int64_t x, int64_t *out, int64_t n) {
    const int64_t values[] = {0, 200};
    return switch_launch(stream, x, device_copy(values, sizeof values), 10, out, 20, 30, COUNT_OF(values), n);
}

static gk_status struct_names_launch(gk_stream stream, int64_t x, int64_t *out, int64_t n) {
    return fields_launch(stream, (point_t){.class_ = {.NULL_ = 1, .int64_t_ = 2, .cuda_index = x}}, out, n);
}

int main(void) {
    EXPECT_OUTPUT(keywords, 1, 18, 2 + 40 + 4 + 2, 5);
    EXPECT_OUTPUT(macros, 1, 21);
    EXPECT_OUTPUT(generated_names, 1, 5, 234562);
    EXPECT_OUTPUT(shadowed_builtins, 1, 9);
    EXPECT_OUTPUT(parameters, 4, 200 + 10 + 1 + 20 + 30 + 4 + 1000);
    EXPECT_OUTPUT(struct_names, 3, 312);
    return test_finish();
}
