// Newton's law with Plummer softening, in double precision.
#include "nbody.gk.h"
#include "testing.h"

#include <math.h>

static void add_pull(const float *body, const float *other, double softening, double *acceleration) {
    double squared = softening * softening;
    for (int axis = 0; axis < 3; axis++)
        squared += (other[axis] - body[axis]) * (double)(other[axis] - body[axis]);
    double strength = other[3] / (squared * sqrt(squared));
    for (int axis = 0; axis < 3; axis++) acceleration[axis] += strength * (other[axis] - body[axis]);
}

static void check(int64_t n) {
    const float softening = 0.1f;
    float *bodies = random_floats(n * 4, 1, 2), *accelerations = DEVICE_ARRAY(n * 4, float);
    require_ok(nbody_launch(NULL, softening, TO_DEVICE(bodies, n * 4), (void *)accelerations, n));

    double *expected = HOST_ARRAY(n * 4, double);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++) add_pull(bodies + i * 4, bodies + j * 4, softening, expected + i * 4);
    // The pulls, each of about 1, can cancel.
    expect_close(TO_HOST(accelerations, n * 4), expected, n * 4, 1e-5, (double)n, "%ld bodies", n);
}

int main(void) {
    const int64_t sizes[] = {0, 1, 2, NBODY_TILE - 1, NBODY_TILE, NBODY_TILE + 1, test_size(601, 5003)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) check(sizes[i]);
    return test_finish();
}
