// Random arguments and data for any kernel, chosen by the types of its parameters.
#ifndef TESTS_JUDGE_INPUTS_H
#define TESTS_JUDGE_INPUTS_H

#include "subject.h"
#include "support.h"
#include "witness.h"

#include <gpuc/launch.h>

// A witness, if there is one, has the last word.
int64_t choose_value(Random *random, const IrKernel *kernel, const IrVar *param, const Witness *witness);
// Sets one scalar of a value of that type.
void store_scalar(void *whole, const Type *type, int scalar, int64_t value);
void fill_buffer(Arena *arena, Random *random, const IrVar *param, const gk_buffer *buffer,
                 const Witness *witness);

// The element's place in the array, or -1 if it is no element of that array.
int64_t element_position(const Element *element, const gk_buffer *array);

#endif
