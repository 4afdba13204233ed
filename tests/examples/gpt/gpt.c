// The GPT example: its loss and gradients against the reference's, and that training lowers the loss.
#include "reference.h"
#include "testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char TEXT[] = "the quick brown fox jumps over the lazy dog. ";

// The weights are checked a run at a time, which covers them all in a few hundred differences.
enum { WEIGHTS = sizeof(gpt_weights) / sizeof(float), RUN = 64 };
enum { FEW_STEPS = 8, FULL_STEPS = 200 };

// Moves `count` weights a little along a random direction, and back. A wrong gradient for any of them would
// change the slope that the gradients predict.
static bool slope_matches(const gpt_weights *weights, const gpt_weights *gradients, const gpt_batch *batch,
                          int first, int count) {
    gpt_weights above = *weights, below = *weights;
    double predicted = 0, scale = 0;
    for (int i = first; i < first + count; i++) {
        float *high = (float *)&above + i, *low = (float *)&below + i,
              step = random_below(2) ? 0x1p-14f : -0x1p-14f;
        *high += step;
        *low -= step;
        double change = ((const float *)gradients)[i] * ((double)*high - *low);
        predicted += change;
        scale += change * change;
    }
    double measured = reference_loss(&above, batch) - reference_loss(&below, batch);
    return expect(fabs(measured - predicted) <= 1e-3 * sqrt(scale) + 1e-11,
                  "weights %d to %d change the loss by %g, not by %g", first, first + count, measured,
                  predicted);
}

static void check_gradients(gpt *model, const gpt_weights *weights, const gpt_batch *batch) {
    float loss = gpt_backpropagate(model, batch);
    double expected = reference_loss(weights, batch);
    expect_close(&loss, &expected, 1, 1e-5, 0, "the loss");
    gpt_weights gradients;
    gpt_read_gradients(model, &gradients);
    for (int first = 0; first < WEIGHTS; first += RUN)
        if (!slope_matches(weights, &gradients, batch, first, WEIGHTS - first < RUN ? WEIGHTS - first : RUN))
            break;
}

static void check_training(gpt *model, const gpt_batch *probe, int steps) {
    float before = gpt_backpropagate(model, probe);
    for (int step = 1; step <= steps; step++) {
        gpt_batch batch;
        gpt_random_batch(&batch, TEXT);
        gpt_backpropagate(model, &batch);
        gpt_update(model, step, 0.01f * (float)(steps - step + 1) / (float)steps);
    }
    float after = gpt_backpropagate(model, probe);
    printf("loss %.3f, and %.3f after %d steps; ", before, after, steps);
    expect(after < before * (steps == FULL_STEPS ? 0.1 : 0.75), "the loss falls");
}

static void check_recital(gpt *model) {
    char recital[sizeof TEXT] = "the quick";
    for (size_t i = strlen(recital); i < strlen(TEXT); i++) recital[i] = gpt_predict(model, recital);
    expect_text(recital, TEXT, "the model has learnt its text");
}

int main(void) {
    gpt_weights weights;
    gpt_batch batch;
    gpt_random_weights(&weights);
    gpt_random_batch(&batch, TEXT);
    gpt *model = gpt_create(&weights);
    check_gradients(model, &weights, &batch);
    int steps = (int)test_size(FEW_STEPS, FULL_STEPS);
    check_training(model, &batch, steps);
    if (steps == FULL_STEPS) check_recital(model);
    gpt_destroy(model);
    return test_finish();
}
