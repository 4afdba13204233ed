// The references, written for plainness. Each job's plan gives the meaning of its extents and inputs.
#include "reference.h"
#include "parallel.h"

// Starts the definition of NAME_reference, whose body sees `task` and `expected`.
#define REFERENCE(name)                                                                                      \
    KERNEL void name##_steps(problem task, answer *expected);                                                \
    void name##_reference(const problem *task, answer *expected) {                                           \
        RUN(name##_steps, INT32_MAX, NULL, *task, expected);                                                 \
    }                                                                                                        \
    KERNEL void name##_steps(problem task, answer *expected)

#define ROWS (task.size.rows)
#define COLS (task.size.cols)
#define DEPTH (task.size.depth)
#define REAL(input, i) real_at(task.in[input], task.type, i)
#define KEY(input, i) ((int64_t)whole_at(task.in[input], U32, i))

// --- Set A.

REFERENCE(sum_of_squares) {
    double total = 0;
    EACH(i, ROWS) total += REAL(0, i) * REAL(0, i);
    ADD_TO(expected->real, total);
}

REFERENCE(histogram) {
    enum { SHARES = 1 << 15 };
    EACH(share, ROWS < SHARES ? ROWS : SHARES) {
        uint32_t counts[256] = {0};
        for (int64_t i = share; i < ROWS; i += SHARES) counts[whole_at(task.in[0], U8, i)]++;
        for (int bin = 0; bin < 256; bin++) ADD_TO(expected[bin].whole, counts[bin]);
    }
}

// The count, and a digest that does not depend on the order.
REFERENCE(compaction) {
    unsigned long long count = 0, digest = 0;
    EACH(i, ROWS) {
        if (REAL(0, i) <= 0) continue;
        count++;
        digest += mix_bits(whole_at(task.in[0], U32, i));
    }
    ADD_TO(expected[0].whole, count);
    ADD_TO(expected[1].whole, digest);
}

REFERENCE(scatter_add) {
    int64_t width = DEPTH ? DEPTH : 1;
    EACH(i, ROWS * width) ADD_TO(expected[KEY(0, i / width) * width + i % width].real, REAL(1, i));
}

REFERENCE(scatter_max) {
    EACH(i, ROWS) {
        answer *cell = &expected[KEY(0, i)], seen = *cell, mine;
        mine.real = REAL(1, i);
        while (seen.real < mine.real) seen.whole = SWAP_IF(cell->whole, seen.whole, mine.whole);
    }
}

REFERENCE(warp_max) {
    EACH(group, ROWS) {
        for (int round = 0; round < COLLECTIVE_ROUNDS; round++) {
            double top = -INFINITY;
            for (int lane = 0; lane < 32; lane++)
                top = fmax(top, REAL(0, group * 32 + lane) * (2 * round - COLLECTIVE_ROUNDS + 1));
            expected[group].real += top;
        }
    }
}

// Of warps for u64, and of tiles of four for u32.
REFERENCE(tile_sum) {
    int size = task.type == U64 ? 32 : 4;
    EACH(group, ROWS) {
        uint64_t sum = 0, total = 0;
        for (int rank = 0; rank < size; rank++) sum += whole_at(task.in[0], task.type, group * size + rank);
        for (int round = 0; round < COLLECTIVE_ROUNDS; round++) total ^= sum * (2 * round + 1);
        expected[group].whole = task.type == U64 ? total : (uint32_t)total;
    }
}

// --- Set B.

REFERENCE(add) {
    EACH(i, ROWS) expected[i].real = REAL(0, i) + REAL(1, i);
}

REFERENCE(gelu) {
    EACH(i, ROWS) expected[i].real = REAL(0, i) * erfc(-REAL(0, i) / sqrt(2.0)) / 2;
}

// The inputs are too small to overflow, so there is no need to subtract their maximum.
REFERENCE(softmax) {
    EACH(r, ROWS) {
        double total = 0;
        for (int64_t i = r * COLS; i < (r + 1) * COLS; i++) total += exp(REAL(0, i));
        for (int64_t i = r * COLS; i < (r + 1) * COLS; i++) expected[i].real = exp(REAL(0, i)) / total;
    }
}

REFERENCE(layernorm) {
    EACH(r, ROWS) {
        double mean = 0, mean_square = 0, share = 1 / (double)COLS;
        for (int64_t i = r * COLS; i < (r + 1) * COLS; i++) {
            mean += REAL(0, i) * share;
            mean_square += REAL(0, i) * REAL(0, i) * share;
        }
        double scale = 1 / sqrt(mean_square - mean * mean + VARIANCE_FLOOR);
        for (int64_t c = 0; c < COLS; c++)
            expected[r * COLS + c].real = (REAL(0, r * COLS + c) - mean) * scale * REAL(1, c) + REAL(2, c);
    }
}

HELPER double strided_sum(const void *x, int64_t first, int64_t count, int64_t stride) {
    double total = 0;
    for (int64_t i = 0; i < count; i++) total += real_at(x, F32, first + i * stride);
    return total;
}

REFERENCE(row_sums) {
    EACH(r, ROWS) expected[r].real = strided_sum(task.in[0], r * COLS, COLS, 1);
}

REFERENCE(column_sums) {
    EACH(c, COLS) expected[c].real = strided_sum(task.in[0], c, ROWS, COLS);
}

// --- Set C.

REFERENCE(saxpy) {
    EACH(i, ROWS) expected[i].real += SCALE_FACTOR * REAL(0, i);
}

REFERENCE(sum) {
    double total = 0;
    EACH(i, ROWS) total += REAL(0, i);
    ADD_TO(expected->real, total);
}

REFERENCE(transpose) {
    EACH(i, ROWS * COLS) expected[i].real = REAL(0, i % ROWS * COLS + i / ROWS);
}

HELPER double product_at(problem task, int64_t r, int64_t c) {
    double total = 0;
    for (int64_t k = 0; k < DEPTH; k++) total += REAL(0, r * DEPTH + k) * REAL(1, k * COLS + c);
    return total;
}

REFERENCE(product) {
    EACH(i, ROWS * COLS) expected[i].real = product_at(task, i / COLS, i % COLS);
}

REFERENCE(sgemm) {
    EACH(i, ROWS * COLS) expected[i].real = SCALE_FACTOR * product_at(task, i / COLS, i % COLS);
}

REFERENCE(stencil) {
    EACH(i, ROWS * COLS) {
        int64_t r = i / COLS, c = i % COLS;
        double around = REAL(0, r > 0 ? i - COLS : i) + REAL(0, r < ROWS - 1 ? i + COLS : i) +
                        REAL(0, c > 0 ? i - 1 : i) + REAL(0, c < COLS - 1 ? i + 1 : i);
        expected[i].real = REAL(0, i) + DIFFUSION_RATE * (around - 4 * REAL(0, i));
    }
}

REFERENCE(spmv) {
    EACH(r, ROWS) {
        for (int64_t e = KEY(0, r); e < KEY(0, r + 1); e++)
            expected[r].real += REAL(2, e) * REAL(3, KEY(1, e));
    }
}

REFERENCE(nbody) {
    EACH(i, ROWS) {
        double pull[3] = {0};
        for (int64_t j = 0; j < ROWS; j++) {
            double apart[3], square = SOFTENING * SOFTENING;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = REAL(0, j * 4 + axis) - REAL(0, i * 4 + axis);
                square += apart[axis] * apart[axis];
            }
            double strength = REAL(0, j * 4 + 3) / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++) pull[axis] += apart[axis] * strength;
        }
        for (int axis = 0; axis < 3; axis++) expected[i * 4 + axis].real = pull[axis];
    }
}

enum { SCAN_CHUNK = 1 << 14 };

// Leaves at the start of each chunk the sum of all earlier ones.
KERNEL void carry_chunks(problem task, answer *expected) {
    EACH(chunk, (ROWS - 1) / SCAN_CHUNK) {
        unsigned long long total = 0;
        for (int64_t i = 0; i < SCAN_CHUNK; i++) total += KEY(0, chunk * SCAN_CHUNK + i);
        for (int64_t i = (chunk + 1) * SCAN_CHUNK; i < ROWS; i += SCAN_CHUNK)
            ADD_TO(expected[i].whole, total);
    }
}

KERNEL void scan_chunks(problem task, answer *expected) {
    EACH(chunk, (ROWS - 1) / SCAN_CHUNK + 1) {
        int64_t first = chunk * SCAN_CHUNK;
        uint32_t running = (uint32_t)expected[first].whole;
        for (int64_t i = first; i < first + SCAN_CHUNK && i < ROWS; i++)
            expected[i].whole = running += KEY(0, i);
    }
}

void scan_reference(const problem *task, answer *expected) {
    RUN(carry_chunks, INT32_MAX, NULL, *task, expected);
    RUN(scan_chunks, INT32_MAX, NULL, *task, expected);
}

REFERENCE(attention) {
    enum { WIDTH = ATTENTION_WIDTH };
    EACH(query, ROWS * COLS) {
        double total = 0, sums[WIDTH] = {0};
        for (int64_t key = query - query % COLS; key <= query; key++) {
            double score = 0;
            for (int d = 0; d < WIDTH; d++) score += REAL(0, query * WIDTH + d) * REAL(1, key * WIDTH + d);
            double weight = exp(score / sqrt((double)WIDTH));
            total += weight;
            for (int d = 0; d < WIDTH; d++) sums[d] += weight * REAL(2, key * WIDTH + d);
        }
        for (int d = 0; d < WIDTH; d++) expected[query * WIDTH + d].real = sums[d] / total;
    }
}
