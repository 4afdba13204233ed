// The model's passes, as sequences of launches. The host only takes addresses within the device's structs.
#include "model.h"

#include "gpt.gk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WEIGHTS = sizeof(gpt_weights) / sizeof(float),
    STREAM = TOKENS * WIDTH, // elements of the residual stream
    EXPANDED = TOKENS * HIDDEN,
    MAPS = BATCH * HEADS, // of attention
};

typedef struct {
    float in[STREAM], out[STREAM];
    Moments moments[TOKENS];
} norm_values;

typedef struct {
    norm_values attention_norm, perceptron_norm;
    float qkv[TOKENS * QKV], attention[MAPS * LENGTH * LENGTH], mixed[STREAM];
    float expanded[EXPANDED], activated[EXPANDED];
} layer_values;

// The gradients of values, which each layer uses in turn.
typedef struct {
    float stream[STREAM], normed[STREAM], hidden[EXPANDED];
    float mixed[STREAM], attention[MAPS * LENGTH * LENGTH], qkv[TOKENS * QKV];
} value_gradients;

struct gpt {
    gpt_weights weights, gradients;
    AdamAverages averages[WEIGHTS];
    gpt_batch batch;
    layer_values layers[LAYERS];
    norm_values final_norm;
    float logits[TOKENS * VOCABULARY], losses[TOKENS];
    int64_t likeliest[TOKENS];
    value_gradients d;
};

static void must(gk_status status) {
    if (status == GK_OK) return;
    fprintf(stderr, "%s\n", gk_last_error());
    exit(EXIT_FAILURE);
}

static void norm_forward(const norm_weights *w, norm_values *v) {
    must(normalise_launch(NULL, v->in, w->gain, w->bias, v->out, v->moments, TOKENS, WIDTH));
}

// Adds the gradient that comes through the norm, d->normed, to that of the stream.
static void norm_backward(const norm_weights *w, const norm_values *v, norm_weights *g, value_gradients *d) {
    must(normalise_backward_launch(NULL, v->in, w->gain, v->moments, d->normed, d->stream, g->gain, g->bias,
                                   TOKENS, WIDTH));
}

static void attention_forward(const layer_weights *w, layer_values *v, float *out) {
    norm_forward(&w->attention_norm, &v->attention_norm);
    must(linear_launch(NULL, v->attention_norm.out, w->qkv, w->qkv_bias, v->qkv, TOKENS, WIDTH, QKV));
    must(attention_scores_launch(NULL, v->qkv, v->attention, BATCH, LENGTH, HEADS, DIM));
    must(weigh_launch(NULL, v->attention, MAPS, LENGTH));
    must(attention_mix_launch(NULL, v->qkv, v->attention, v->mixed, BATCH, LENGTH, HEADS, DIM));
    must(linear_launch(NULL, v->mixed, w->project, w->project_bias, out, TOKENS, WIDTH, WIDTH));
    must(add_residual_launch(NULL, v->attention_norm.in, out, STREAM));
}

static void attention_backward(const layer_weights *w, const layer_values *v, layer_weights *g,
                               value_gradients *d) {
    must(linear_backward_launch(NULL, v->mixed, w->project, d->stream, d->mixed, g->project, g->project_bias,
                                TOKENS, WIDTH, WIDTH));
    must(attention_weights_backward_launch(NULL, v->qkv, d->mixed, d->attention, BATCH, LENGTH, HEADS, DIM));
    must(weigh_backward_launch(NULL, v->attention, d->attention, MAPS, LENGTH));
    must(attention_qkv_backward_launch(NULL, v->qkv, v->attention, d->attention, d->mixed, d->qkv, BATCH,
                                       LENGTH, HEADS, DIM));
    must(linear_backward_launch(NULL, v->attention_norm.out, w->qkv, d->qkv, d->normed, g->qkv, g->qkv_bias,
                                TOKENS, WIDTH, QKV));
    norm_backward(&w->attention_norm, &v->attention_norm, &g->attention_norm, d);
}

static void perceptron_forward(const layer_weights *w, layer_values *v, float *out) {
    norm_forward(&w->perceptron_norm, &v->perceptron_norm);
    must(linear_launch(NULL, v->perceptron_norm.out, w->expand, w->expand_bias, v->expanded, TOKENS, WIDTH,
                       HIDDEN));
    must(activate_launch(NULL, v->expanded, v->activated, EXPANDED));
    must(linear_launch(NULL, v->activated, w->contract, w->contract_bias, out, TOKENS, HIDDEN, WIDTH));
    must(add_residual_launch(NULL, v->perceptron_norm.in, out, STREAM));
}

static void perceptron_backward(const layer_weights *w, const layer_values *v, layer_weights *g,
                                value_gradients *d) {
    must(linear_backward_launch(NULL, v->activated, w->contract, d->stream, d->hidden, g->contract,
                                g->contract_bias, TOKENS, HIDDEN, WIDTH));
    must(activate_backward_launch(NULL, v->expanded, d->hidden, EXPANDED));
    must(linear_backward_launch(NULL, v->perceptron_norm.out, w->expand, d->hidden, d->normed, g->expand,
                                g->expand_bias, TOKENS, WIDTH, HIDDEN));
    norm_backward(&w->perceptron_norm, &v->perceptron_norm, &g->perceptron_norm, d);
}

// The residual stream as it enters a layer, or leaves the last.
static float *stream_before(gpt *m, int layer) {
    return layer < LAYERS ? m->layers[layer].attention_norm.in : m->final_norm.in;
}

static void forward(gpt *m, const gpt_batch *batch) {
    const gpt_weights *w = &m->weights;
    must(gk_upload(&m->batch, batch, sizeof *batch));
    must(embed_launch(NULL, m->batch.tokens, w->table, w->positions, stream_before(m, 0), BATCH, LENGTH,
                      VOCABULARY, WIDTH));
    for (int i = 0; i < LAYERS; i++) {
        attention_forward(&w->layers[i], &m->layers[i], m->layers[i].perceptron_norm.in);
        perceptron_forward(&w->layers[i], &m->layers[i], stream_before(m, i + 1));
    }
    norm_forward(&w->final_norm, &m->final_norm);
    must(linear_launch(NULL, m->final_norm.out, w->classify, w->classify_bias, m->logits, TOKENS, WIDTH,
                       VOCABULARY));
}

// Starts from the gradient that the loss kernel has left in the logits.
static void backward(gpt *m) {
    const gpt_weights *w = &m->weights;
    gpt_weights *g = &m->gradients;
    must(gk_fill(NULL, g, 0, sizeof *g));
    must(gk_fill(NULL, m->d.stream, 0, sizeof m->d.stream));
    must(linear_backward_launch(NULL, m->final_norm.out, w->classify, m->logits, m->d.normed, g->classify,
                                g->classify_bias, TOKENS, WIDTH, VOCABULARY));
    norm_backward(&w->final_norm, &m->final_norm, &g->final_norm, &m->d);
    for (int i = LAYERS - 1; i >= 0; i--) {
        perceptron_backward(&w->layers[i], &m->layers[i], &g->layers[i], &m->d);
        attention_backward(&w->layers[i], &m->layers[i], &g->layers[i], &m->d);
    }
    must(embed_backward_launch(NULL, m->batch.tokens, m->d.stream, g->table, g->positions, BATCH, LENGTH,
                               WIDTH, VOCABULARY));
}

gpt *gpt_create(const gpt_weights *weights) {
    gpt *model = gk_alloc(sizeof *model);
    must(model ? GK_OK : GK_DEVICE_ERROR);
    must(gk_fill(NULL, model, 0, sizeof *model));
    must(gk_upload(&model->weights, weights, sizeof *weights));
    return model;
}

void gpt_destroy(gpt *model) {
    gk_free(model);
}

float gpt_backpropagate(gpt *model, const gpt_batch *batch) {
    forward(model, batch);
    must(loss_launch(NULL, model->logits, model->batch.targets, model->losses, TOKENS, VOCABULARY));
    backward(model);

    float losses[TOKENS], total = 0;
    must(gk_download(losses, model->losses, sizeof losses));
    for (int i = 0; i < TOKENS; i++) total += losses[i];
    return total / TOKENS;
}

void gpt_read_gradients(const gpt *model, gpt_weights *gradients) {
    must(gk_download(gradients, &model->gradients, sizeof *gradients));
}

void gpt_update(gpt *model, int step, float rate) {
    AdamSettings adam = {.rate = rate, .beta1 = 0.9f, .beta2 = 0.99f, .epsilon = 1e-8f, .decay = 0.01f};
    must(update_launch(NULL, adam, step, (float *)&model->gradients, model->averages,
                       (float *)&model->weights, WEIGHTS));
}

char gpt_predict(gpt *model, const char *text) {
    size_t length = strlen(text), context = length < LENGTH ? length : LENGTH;
    gpt_batch batch = {0};
    for (size_t i = 0; i < context; i++) batch.tokens[i] = (unsigned char)text[length - context + i];
    forward(model, &batch);

    int64_t next = 0;
    must(choose_launch(NULL, model->logits, model->likeliest, LENGTH, VOCABULARY));
    must(gk_download(&next, &model->likeliest[context - 1], sizeof next));
    return (char)next;
}

static void start_near_identity(norm_weights *norm) {
    for (int i = 0; i < WIDTH; i++) norm->gain[i] += 1;
}

void gpt_random_weights(gpt_weights *weights) {
    float *all = (float *)weights;
    for (int i = 0; i < WEIGHTS; i++) all[i] = (float)(rand() % 2001 - 1000) * 2e-4f;
    for (int i = 0; i < LAYERS; i++) {
        start_near_identity(&weights->layers[i].attention_norm);
        start_near_identity(&weights->layers[i].perceptron_norm);
    }
    start_near_identity(&weights->final_norm);
}

void gpt_random_batch(gpt_batch *batch, const char *text) {
    size_t size = strlen(text);
    for (int first = 0; first < TOKENS; first += LENGTH) {
        size_t start = rand() % size;
        for (int i = 0; i < LENGTH; i++) {
            batch->tokens[first + i] = (unsigned char)text[(start + i) % size];
            batch->targets[first + i] = (unsigned char)text[(start + i + 1) % size];
        }
    }
}
