// The reference stores each query's scores, and takes their softmax in the plain way.
#include "flash_attention.gk.h"
#include "testing.h"

#include <math.h>

enum { DIM = FLASH_ATTENTION_DIM };

static void attend(const float *query, const float *keys, const float *values, int64_t count, double *out) {
    double total = 0;
    for (int64_t key = 0; key < count; key++) {
        double score = 0;
        for (int d = 0; d < DIM; d++) score += (double)query[d] * keys[key * DIM + d];
        double weight = exp(score / sqrt(DIM));
        total += weight;
        for (int d = 0; d < DIM; d++) out[d] += weight * values[key * DIM + d];
    }
    for (int d = 0; d < DIM; d++) out[d] /= total;
}

// An offset of 4 gives scores near 128, whose exponentials overflow an f32.
static void check(int64_t heads, int64_t length, double offset) {
    int64_t count = heads * length * DIM;
    float *q = random_floats(count, offset - 2, offset + 2),
          *k = random_floats(count, offset - 2, offset + 2);
    float *v = random_floats(count, -1, 1), *out = DEVICE_ARRAY(count, float);
    require_ok(flash_attention_launch(NULL, TO_DEVICE(q, count), TO_DEVICE(k, count), TO_DEVICE(v, count),
                                      out, heads, length));

    double *expected = HOST_ARRAY(count, double);
    for (int64_t head = 0; head < count; head += length * DIM)
        for (int64_t i = 0; i < length; i++)
            attend(q + head + i * DIM, k + head, v + head, i + 1, expected + head + i * DIM);
    expect_close(TO_HOST(out, count), expected, count, offset == 0 ? 1e-5 : 2e-4, 1, "%ld heads of %ld",
                 heads, length);
}

int main(void) {
    check(0, 5, 0);
    check(2, 0, 0);
    check(1, 1, 0);
    check(3, 63, 0);
    check(1, 64, 0);
    check(1, 131, 4);
    check(test_size(2, 5), test_size(65, 777), 0);
    return test_finish();
}
