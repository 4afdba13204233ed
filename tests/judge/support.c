// Seeded random numbers, files, and giving up.
#include "support.h"

#include "driver/files.h"

#include <stdio.h>
#include <stdlib.h>

// A Weyl sequence, scrambled by two rounds of folded multiplication.
uint64_t random_draw(Random *random, uint64_t bound) {
    uint64_t bits = random->state += UINT64_C(0xa0761d6478bd642f);
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (bits ^ bits >> 32) % bound;
}

void give_up(const char *format, ...) {
    fputs("judge: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_GAVE_UP);
}

const char *read_text(Arena *arena, const char *path) {
    const Source *source = read_source(arena, path);
    if (!source) exit(EXIT_GAVE_UP);
    return source->text;
}
