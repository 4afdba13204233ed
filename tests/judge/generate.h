// Makes random kernels from a grammar. grammar/README.md gives its notation.
#ifndef TESTS_JUDGE_GENERATE_H
#define TESTS_JUDGE_GENERATE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct Grammar Grammar;

// Reads every .rules file in the folder. A fault in them ends the program, here or when a kernel is made.
const Grammar *grammar_read(Arena *arena, const char *folder);
// The same seed gives the same kernel. Its first line names its patterns and counts its mutations.
const char *generate_kernel(Arena *arena, const Grammar *grammar, const char *rule, uint64_t seed);

#endif
