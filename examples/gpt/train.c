// train [STEPS]: teaches the model one sentence, and has it recite the sentence from its first words.
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char TEXT[] = "write the obvious kernel; it is safe. ";
enum { PROMPT = 9, DEFAULT_STEPS = 100 };

int main(int argc, char **argv) {
    int steps = argc > 1 ? atoi(argv[1]) : DEFAULT_STEPS;
    if (argc > 2 || steps < 1) {
        fprintf(stderr, "usage: train [STEPS]\n");
        return EXIT_FAILURE;
    }
    gpt_weights weights;
    gpt_random_weights(&weights);
    gpt *model = gpt_create(&weights);

    for (int step = 1; step <= steps; step++) {
        gpt_batch batch;
        gpt_random_batch(&batch, TEXT);
        float loss = gpt_backpropagate(model, &batch);
        gpt_update(model, step, 0.01f * (float)(steps - step + 1) / (float)steps);
        if (step == 1 || step % 20 == 0) printf("step %3d: loss %.3f\n", step, loss);
    }

    char recital[sizeof TEXT] = {0};
    memcpy(recital, TEXT, PROMPT);
    for (size_t i = PROMPT; i < strlen(TEXT); i++) recital[i] = gpt_predict(model, recital);
    printf("%s\n", recital);
    gpt_destroy(model);
    return EXIT_SUCCESS;
}
