// A small GPT: embeddings, pre-norm layers of causal attention and a GELU perceptron, and a classifier.
// All of its arithmetic is in gk kernels. Any failure ends the program with the runtime's message.
#ifndef EXAMPLES_GPT_MODEL_H
#define EXAMPLES_GPT_MODEL_H

#include <stdint.h>

enum {
    VOCABULARY = 128,
    BATCH = 4,
    LENGTH = 15,
    HEADS = 3,
    DIM = 8, // of a head
    LAYERS = 2,
    WIDTH = HEADS * DIM,
    QKV = 3 * WIDTH,
    HIDDEN = 4 * WIDTH,
    TOKENS = BATCH * LENGTH,
};

typedef struct {
    float gain[WIDTH], bias[WIDTH];
} norm_weights;

typedef struct {
    norm_weights attention_norm;
    float qkv[QKV * WIDTH], qkv_bias[QKV];
    float project[WIDTH * WIDTH], project_bias[WIDTH];
    norm_weights perceptron_norm;
    float expand[HIDDEN * WIDTH], expand_bias[HIDDEN];
    float contract[WIDTH * HIDDEN], contract_bias[WIDTH];
} layer_weights;

// Nothing but floats, so the optimiser takes it as one array. Gradients have the same layout.
typedef struct {
    float table[VOCABULARY * WIDTH], positions[LENGTH * WIDTH];
    layer_weights layers[LAYERS];
    norm_weights final_norm;
    float classify[VOCABULARY * WIDTH], classify_bias[VOCABULARY];
} gpt_weights;

// Each target is the token that should follow.
typedef struct {
    int32_t tokens[TOKENS], targets[TOKENS];
} gpt_batch;

// The model lives in device memory.
typedef struct gpt gpt;

// These two draw from rand(). The text, which is ASCII and not empty, is taken to repeat for ever.
void gpt_random_weights(gpt_weights *weights);
void gpt_random_batch(gpt_batch *batch, const char *text);

gpt *gpt_create(const gpt_weights *weights);
void gpt_destroy(gpt *model);
// Returns the mean loss, and keeps its gradient for the next two functions.
float gpt_backpropagate(gpt *model, const gpt_batch *batch);
void gpt_read_gradients(const gpt *model, gpt_weights *gradients);
// Steps count from 1.
void gpt_update(gpt *model, int step, float rate);
// The likeliest character to follow a text that is not empty.
char gpt_predict(gpt *model, const char *text);

#endif
