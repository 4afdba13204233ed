// Inputs from a hash of each element's index, and the comparison of an output with its reference.
#include "data.h"
#include "parallel.h"

HELPER double unit_interval(uint64_t bits) {
    return (double)(bits >> 11) * 0x1p-53;
}

HELPER uint64_t draw_whole(array_plan form, int64_t i, int64_t count, uint64_t bits) {
    switch (form.values) {
    case CONSTANT: return 77;
    case UNIFORM: return bits % form.limit;
    case ZIPF: // a density of 1 / x on [1/2, limit + 1/2), rounded
        return mix_bits((uint64_t)(0.5 * pow(2.0 * (double)form.limit + 1, unit_interval(bits)) + 0.5)) %
               form.limit;
    case SORTED: return i * form.limit / count;
    case BOUNDARIES: {
        int64_t step = form.limit / (count - 1);
        return i * step + (i == 0 || i == count - 1 ? 0 : bits % step);
    }
    default: return bits;
    }
}

HELPER uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

HELPER uint32_t draw_float(distribution values, uint64_t bits) {
    return float_bits(values == FRACTIONS ? (float)(bits % 129) / 64 - 1
                                          : (float)(8 * unit_interval(bits) - 4));
}

KERNEL void generate(void *array, array_plan form, int64_t count, uint64_t seed) {
    EACH(i, count) {
        uint64_t bits = mix_bits((i + (seed << 40) + 1) * 0x9e3779b97f4a7c15);
        switch (form.type) {
        case U8: ((uint8_t *)array)[i] = (uint8_t)draw_whole(form, i, count, bits); break;
        case U32: ((uint32_t *)array)[i] = (uint32_t)draw_whole(form, i, count, bits); break;
        case U64: ((uint64_t *)array)[i] = draw_whole(form, i, count, bits); break;
        case F32: ((uint32_t *)array)[i] = draw_float(form.values, bits); break;
        case BF16: ((uint16_t *)array)[i] = (uint16_t)(draw_float(form.values, bits) >> 16); break;
        }
    }
}

void generate_input(void *array, array_plan form, int seed) {
    RUN(generate, array_count(form), NULL, array, form, array_count(form), seed);
}

static float starting_value(output_use use) {
    return use == MAXIMISED ? -INFINITY : use == UPDATED ? 1 : 0;
}

KERNEL void clear(float *out, int64_t count, float value, uint64_t *counters, int64_t counter_count) {
    EACH(i, count) out[i] = value;
    EACH(i, counter_count) counters[i] = 0;
}

// Outputs with a starting value have elements of four bytes.
void clear_output(const problem *task, const plan *layout) {
    int64_t count = layout->use == OVERWRITTEN || layout->use == PACKED ? 0 : array_count(layout->output);
    if (count + layout->counters == 0) return;
    RUN(clear, (count + layout->counters) / 4, task->stream, (float *)task->out, count,
        starting_value(layout->use), task->counters, layout->counters);
}

KERNEL void fill_answers(answer *expected, int64_t count, double value) {
    EACH(i, count) expected[i].real = value;
}

void clear_answers(answer *expected, const plan *layout) {
    int64_t count = array_count(layout->output);
    RUN(fill_answers, count, NULL, expected, count, starting_value(layout->use));
}

KERNEL void compare(const void *out, plan layout, int64_t count, const answer *expected, findings *found) {
    element_type type = layout.output.type;
    unsigned long long wrong = 0;
    EACH(i, count) {
        double actual, due;
        if (type == F32 || type == BF16) {
            actual = real_at(out, type, i);
            due = expected[i].real;
            if (actual == due) continue;
            if (isfinite(due) && fabs(actual - due) <= layout.tolerance * (fabs(due) + layout.floor))
                continue;
        } else {
            if (whole_at(out, type, i) == expected[i].whole) continue;
            actual = (double)whole_at(out, type, i);
            due = (double)expected[i].whole;
        }
        if (wrong++ == 0 && SWAP_IF(found->wrong, 0, 1) == 0) {
            found->sample = i;
            found->actual = actual;
            found->expected = due;
            wrong = 0;
        }
    }
    if (wrong) ADD_TO(found->wrong, wrong);
}

KERNEL void digest(const uint32_t *out, const uint64_t *written, int64_t capacity, findings *found) {
    int64_t count = *written < (uint64_t)capacity ? (int64_t)*written : capacity;
    unsigned long long sum = 0;
    EACH(i, count) sum += mix_bits(out[i]);
    ADD_TO(found->digest, sum);
}

// The reference gives the count and the digest, and they are reported as elements 0 and 1.
KERNEL void compare_packed(const uint64_t *written, const answer *expected, findings *found) {
    EACH(only, 1) {
        found->wrong = *written != expected[0].whole || found->digest != expected[1].whole;
        found->sample = *written == expected[0].whole;
        found->actual = (double)(found->sample ? found->digest : *written);
        found->expected = (double)expected[found->sample].whole;
    }
}

KERNEL void count_strays(const uint8_t *out, int64_t bytes, findings *found) {
    EACH(i, GUARD_BYTES) {
        unsigned long long strays = (out[-1 - i] != POISON) + (out[bytes + i] != POISON);
        if (strays) ADD_TO(found->strays, strays);
    }
}

void inspect_output(const problem *task, const plan *layout, const answer *expected, findings *found) {
    int64_t count = array_count(layout->output);
    if (layout->use == PACKED) {
        RUN(digest, count, NULL, (const uint32_t *)task->out, task->counters, count, found);
        RUN(compare_packed, 1, NULL, task->counters, expected, found);
    } else {
        RUN(compare, count, NULL, task->out, *layout, count, expected, found);
    }
    RUN(count_strays, GUARD_BYTES, NULL, (const uint8_t *)task->out, array_bytes(layout->output), found);
}
