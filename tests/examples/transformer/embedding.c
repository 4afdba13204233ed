// The vocabulary is small, so that tokens repeat.
#include "embedding.gk.h"
#include "reals.h"

enum { BATCH = 3, VOCABULARY = 11 };

static int32_t *random_tokens(int64_t count) {
    int32_t *tokens = HOST_ARRAY(count, int32_t);
    for (int64_t i = 0; i < count; i++) tokens[i] = (int32_t)random_below(VOCABULARY);
    return tokens;
}

static void check_forward(real_type type, shape size) {
    int64_t length = size.rows, width = size.cols, count = BATCH * length * width;
    int32_t *tokens = random_tokens(BATCH * length);
    reals table = random_reals(type, VOCABULARY * width, -1, 1),
          positions = random_reals(type, length * width, -1, 1);
    reals out = random_reals(type, count, 8, 9);
    LAUNCH(type, embedding, TO_DEVICE(tokens, BATCH * length), table.device, positions.device, out.device,
           BATCH, length, VOCABULARY, width);

    double *expected = HOST_ARRAY(count, double);
    for (int64_t i = 0; i < count; i++)
        expected[i] = (double)table.values[tokens[i / width] * width + i % width] +
                      positions.values[i % positions.count];
    expect_reals(out, expected, 0, "the output", size);
}

static void check_backward(real_type type, shape size) {
    int64_t length = size.rows, width = size.cols, count = BATCH * length * width;
    int32_t *tokens = random_tokens(BATCH * length);
    reals d_out = random_reals(type, count, -1, 1), d_table = random_reals(F32, VOCABULARY * width, -1, 1);
    reals d_positions = random_reals(F32, length * width, -1, 1);
    LAUNCH(type, embedding_backward, TO_DEVICE(tokens, BATCH * length), d_out.device, d_table.device,
           d_positions.device, BATCH, length, width, VOCABULARY);

    double *table = as_doubles(d_table), *positions = as_doubles(d_positions);
    for (int64_t i = 0; i < count; i++) {
        table[tokens[i / width] * width + i % width] += d_out.values[i];
        positions[i % d_positions.count] += d_out.values[i];
    }
    expect_reals(d_table, table, 1 + (double)length / VOCABULARY, "the table's gradient", size);
    expect_reals(d_positions, positions, 1, "the positions' gradient", size);
}

int main(void) {
    check_each_shape(check_forward);
    check_each_shape(check_backward);
    return test_finish();
}
