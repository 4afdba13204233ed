// Random numbers from a fixed seed, by the SplitMix64 algorithm.
#include "testing.h"

#include <string.h>

uint64_t random_bits(void) {
    static uint64_t state;
    state += 0x9e3779b97f4a7c15U;
    uint64_t bits = (state ^ state >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

int64_t random_below(int64_t limit) {
    return (int64_t)(random_bits() % (uint64_t)limit);
}

double random_between(double low, double high) {
    return low + (high - low) * ((double)(random_bits() >> 11) * 0x1p-53);
}

void *random_bytes(size_t bytes) {
    size_t count = bytes / sizeof(uint64_t) + 1;
    char *buffer = host_zeros(count * sizeof(uint64_t));
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = random_bits();
        memcpy(buffer + i * sizeof bits, &bits, sizeof bits);
    }
    return buffer;
}

float *random_floats(size_t count, double low, double high) {
    float *values = host_zeros(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = (float)random_between(low, high);
    return values;
}

float *random_whole_floats(size_t count) {
    float *values = HOST_ARRAY(count, float);
    for (size_t i = 0; i < count; i++) values[i] = (float)(random_below(16) * 2 - 15);
    return values;
}
