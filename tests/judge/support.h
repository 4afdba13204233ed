// What all parts of the judge use: seeded random numbers, files, and giving up.
#ifndef TESTS_JUDGE_SUPPORT_H
#define TESTS_JUDGE_SUPPORT_H

#include "base/arena.h"

#include <stdint.h>

// Any value is a good seed.
typedef struct {
    uint64_t state;
} Random;

uint64_t random_draw(Random *random, uint64_t bound);

#define RANDOM_ITEM(random, array) ((array)[random_draw(random, COUNT_OF(array))])

// Ends the process with status 2: for trouble of the judge's own, which says nothing about gpuc.
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);
enum { EXIT_GAVE_UP = 2 };

const char *read_text(Arena *arena, const char *path);

#endif
