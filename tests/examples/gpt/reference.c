// Works through a sequence one token at a time, as inference does, keeping each layer's keys and values.
#include "reference.h"

#include <math.h>

typedef struct {
    double qkv[LENGTH][3][HEADS][DIM];
} history;

static void normalise(const norm_weights *w, const double *x, double *out) {
    double mean = 0, variance = 0;
    for (int c = 0; c < WIDTH; c++) mean += x[c] / WIDTH;
    for (int c = 0; c < WIDTH; c++) variance += (x[c] - mean) * (x[c] - mean) / WIDTH;
    for (int c = 0; c < WIDTH; c++) out[c] = (x[c] - mean) / sqrt(variance + 1e-5) * w->gain[c] + w->bias[c];
}

static void add_linear(const float *weight, const float *bias, const double *x, int inputs, double *out,
                       int outputs) {
    for (int o = 0; o < outputs; o++) {
        out[o] += bias[o];
        for (int i = 0; i < inputs; i++) out[o] += weight[o * inputs + i] * x[i];
    }
}

static void attend(const history *seen, int t, int head, double *out) {
    double weights[LENGTH], total = 0;
    for (int key = 0; key <= t; key++) {
        double score = 0;
        for (int d = 0; d < DIM; d++) score += seen->qkv[t][0][head][d] * seen->qkv[key][1][head][d];
        total += weights[key] = exp(score / sqrt(DIM));
    }
    for (int key = 0; key <= t; key++)
        for (int d = 0; d < DIM; d++) out[d] += weights[key] / total * seen->qkv[key][2][head][d];
}

static void add_layer(const layer_weights *w, history *seen, int t, double *x) {
    double normed[WIDTH], mixed[HEADS][DIM] = {0}, hidden[HIDDEN] = {0};
    normalise(&w->attention_norm, x, normed);
    add_linear(w->qkv, w->qkv_bias, normed, WIDTH, (double *)seen->qkv[t], QKV);
    for (int head = 0; head < HEADS; head++) attend(seen, t, head, mixed[head]);
    add_linear(w->project, w->project_bias, (double *)mixed, WIDTH, x, WIDTH);

    normalise(&w->perceptron_norm, x, normed);
    add_linear(w->expand, w->expand_bias, normed, WIDTH, hidden, HIDDEN);
    for (int i = 0; i < HIDDEN; i++) hidden[i] *= erfc(-hidden[i] / sqrt(2)) / 2;
    add_linear(w->contract, w->contract_bias, hidden, HIDDEN, x, WIDTH);
}

static double token_loss(const gpt_weights *w, history seen[LAYERS], int t, int token, int target) {
    double x[WIDTH], normed[WIDTH], logits[VOCABULARY] = {0}, total = 0;
    for (int c = 0; c < WIDTH; c++) x[c] = (double)w->table[token * WIDTH + c] + w->positions[t * WIDTH + c];
    for (int layer = 0; layer < LAYERS; layer++) add_layer(&w->layers[layer], &seen[layer], t, x);
    normalise(&w->final_norm, x, normed);
    add_linear(w->classify, w->classify_bias, normed, WIDTH, logits, VOCABULARY);
    for (int i = 0; i < VOCABULARY; i++) total += exp(logits[i]);
    return log(total) - logits[target];
}

double reference_loss(const gpt_weights *weights, const gpt_batch *batch) {
    double total = 0;
    for (int first = 0; first < TOKENS; first += LENGTH) {
        history seen[LAYERS] = {0};
        for (int t = 0; t < LENGTH; t++)
            total += token_loss(weights, seen, t, batch->tokens[first + t], batch->targets[first + t]);
    }
    return total / TOKENS;
}
