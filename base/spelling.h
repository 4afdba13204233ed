// Suggestions for misspelt names.
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include <stddef.h>

// Set `wanted`, offer each known name, then read `best`, which stays null if none is close.
typedef struct {
    const char *wanted;
    const char *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

#endif
