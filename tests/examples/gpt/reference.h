// The model's mean loss in plain C and double precision, which is fine enough for finite differences.
#ifndef TESTS_EXAMPLES_GPT_REFERENCE_H
#define TESTS_EXAMPLES_GPT_REFERENCE_H

#include "model.h"

double reference_loss(const gpt_weights *weights, const gpt_batch *batch);

#endif
