// Chooses arguments and fills buffers. Sizes cluster round the usual blocks' edges, where mistakes show.
#include "inputs.h"

#include "runtime/host/backend.h"
#include "sema/ir/build.h"

#include <string.h>

// A parameter of this name bounds no loop, so it can have values that make arithmetic overflow.
static const char unbounded_name[] = "big";

int64_t choose_value(Random *random, const IrKernel *kernel, const IrVar *param, const Witness *witness) {
    static const int64_t extents[] = {0,  1,  2,  2,  3,  3,  4,   5,   7,   8,   16,  17,  31,  32,
                                      33, 40, 63, 64, 65, 70, 100, 128, 129, 130, 200, 256, 257, 300},
                         others[] = {-33, -2, -1, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 7, 8, 32, 33, 64},
                         huge[] = {INT64_MIN,
                                   INT64_MIN + 1,
                                   -(INT64_C(1) << 62),
                                   INT32_MIN,
                                   -1,
                                   0,
                                   1,
                                   INT32_MAX,
                                   UINT32_MAX,
                                   INT64_C(1) << 32,
                                   INT64_C(1) << 57,
                                   INT64_C(1) << 62,
                                   INT64_MAX - 8,
                                   INT64_MAX};
    const Setting *setting = witness ? witness_setting(witness, param->name) : NULL;
    if (setting) return setting->value;
    if (param->type == TYPE(BOOL)) return (int64_t)random_draw(random, 2);
    if (strcmp(param->name, unbounded_name) == 0) return RANDOM_ITEM(random, huge);
    const int64_t block = kernel_block_size(kernel),
                  past_a_block[] = {block + 1, block + 9, 2 * block, 2 * block + 3};
    if (param->is_extent && random_draw(random, 3) == 0) return RANDOM_ITEM(random, past_a_block);
    return param->is_extent ? RANDOM_ITEM(random, extents) : RANDOM_ITEM(random, others);
}

typedef enum { ZEROS, ONES, FEW_VALUES, ASCENDING, INDICES, EITHER_SIGN, ANY_BITS, STYLE_COUNT } Style;

static int64_t choose_datum(Random *random, Style style, int64_t position, int64_t count) {
    switch (style) {
    case ONES: return 1;
    case FEW_VALUES: return (int64_t)random_draw(random, 4);
    case ASCENDING: return position;
    case INDICES: return (int64_t)random_draw(random, (uint64_t)count);
    case EITHER_SIGN: return (int64_t)random_draw(random, 17) - 8;
    case ANY_BITS: return (int64_t)random_draw(random, UINT64_MAX);
    case ZEROS:
    case STYLE_COUNT: break;
    }
    return 0;
}

// Hosts are little-endian, so a narrow integer is the start of a wide one.
void store_scalar(void *whole, const Type *type, int scalar, int64_t value) {
    const Scalar part = type_scalar(type, scalar);
    const float single = (float)value;
    const double real = (double)value;
    if (type_is_half(part.type)) value = half_bits(part.type, real_round(part.type, real));
    if (part.type == TYPE(BOOL)) value &= 1;
    const void *bytes = part.type == TYPE(F32)   ? (const void *)&single
                        : part.type == TYPE(F64) ? (const void *)&real
                                                 : &value;
    memcpy((char *)whole + part.offset, bytes, (size_t)part.type->bytes);
}

int64_t element_position(const Element *element, const gk_buffer *array) {
    if (element->rank != array->rank || strcmp(element->name, array->name) != 0) return -1;
    int64_t position = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        if (element->indices[axis] < 0 || element->indices[axis] >= array->shape[axis]) return -1;
        position = position * array->shape[axis] + element->indices[axis];
    }
    return position;
}

void fill_buffer(Arena *arena, Random *random, const IrVar *param, const gk_buffer *buffer,
                 const Witness *witness) {
    static const Style counter_styles[] = {ZEROS, ZEROS, FEW_VALUES};
    const Style style = param->type == TYPE(COUNTER) ? RANDOM_ITEM(random, counter_styles)
                                                     : (Style)random_draw(random, STYLE_COUNT);
    const int64_t count = gk_buffer_bytes(buffer) / buffer->element_bytes;
    const Type *type = param->type;
    char *const data = (char *)buffer->data;
    for (int64_t position = 0; position < count; position++)
        for (int scalar = 0; scalar < type->scalar_count; scalar++)
            store_scalar(data + position * type->bytes, type, scalar,
                         choose_datum(random, style, position, count));
    if (!witness) return;
    VEC_EACH (setting, witness->settings) {
        const int64_t position = element_position(&setting->element, buffer);
        for (int scalar = 0; position >= 0 && scalar < type->scalar_count; scalar++)
            if (strcmp(scalar_name(arena, "", type, scalar), setting->element.member) == 0)
                store_scalar(data + position * type->bytes, type, scalar, setting->value);
    }
}
