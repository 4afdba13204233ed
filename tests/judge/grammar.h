// A grammar's rules, as grammar.c reads them and generate.c expands them.
#ifndef TESTS_JUDGE_GRAMMAR_H
#define TESTS_JUDGE_GRAMMAR_H

#include "base/map.h"
#include "base/text.h"
#include "base/vector.h"
#include "generate.h"

#include <stdbool.h>

typedef struct {
    uint32_t weight;
    Text text;
} Alternative;

typedef struct {
    bool is_pattern;
    uint32_t total_weight;
    VEC(Alternative) alternatives;
} Rule;

struct Grammar {
    Map rules; // by name
};

#endif
