// The table of types, and their ranges.
#include "sema/ir/type.h"

#include "base/arena.h"

#include <string.h>

const Type ir_types[TYPE_COUNT] = {
#define X(which, gk, c, size, kin)                                                                           \
    {.name = (gk),                                                                                           \
     .c_name = (c),                                                                                          \
     .id = TYPE_ID_##which,                                                                                  \
     .family = (kin),                                                                                        \
     .bytes = (size),                                                                                        \
     .alignment = (size),                                                                                    \
     .scalar_count = 1},
    IR_TYPES(X)
#undef X
};

#define VECTOR(which, gk, size, lanes)                                                                       \
    {                                                                                                        \
        .name = gk "x" #lanes, .c_name = "gk_" gk "x" #lanes, .lane = TYPE(which),                           \
        .fields = &(const Field){"v", TYPE(which), 1, (const int64_t[]){lanes}, lanes, 0, 0},                \
        .id = TYPE_COUNT, .family = FAMILY_VECTOR, .bytes = (size) * (lanes), .alignment = (size) * (lanes), \
        .field_count = 1, .scalar_count = (lanes)                                                            \
    }
#define UP_TO_4(which, gk, size) VECTOR(which, gk, size, 2), VECTOR(which, gk, size, 4)
#define UP_TO_8(which, gk, size) UP_TO_4(which, gk, size), VECTOR(which, gk, size, 8)

static const Type vector_types[] = {
    UP_TO_8(I8, "i8", 1),   UP_TO_8(I16, "i16", 2),   UP_TO_4(I32, "i32", 4), VECTOR(I64, "i64", 8, 2),
    UP_TO_8(U8, "u8", 1),   UP_TO_8(U16, "u16", 2),   UP_TO_4(U32, "u32", 4), VECTOR(U64, "u64", 8, 2),
    UP_TO_8(F16, "f16", 2), UP_TO_8(BF16, "bf16", 2), UP_TO_4(F32, "f32", 4), VECTOR(F64, "f64", 8, 2),
};

const Type *type_named(const char *name) {
    for (int i = 0; i < TYPE_COUNT; i++)
        if (strcmp(ir_types[i].name, name) == 0) return &ir_types[i];
    for (size_t i = 0; i < COUNT_OF(vector_types); i++)
        if (strcmp(vector_types[i].name, name) == 0) return &vector_types[i];
    return NULL;
}

const Field *type_descend(const Type *type, int *scalar, int *element) {
    int low = 0;
    for (int high = type->field_count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(type->fields[middle].first_scalar <= *scalar ? &low : &high) = middle;
    }
    const Field *field = &type->fields[low];
    *element = (*scalar - field->first_scalar) / field->type->scalar_count;
    *scalar = (*scalar - field->first_scalar) % field->type->scalar_count;
    return field;
}

Scalar type_scalar(const Type *type, int scalar) {
    int offset = 0, element;
    while (!type_is_scalar(type)) {
        const Field *field = type_descend(type, &scalar, &element);
        type = field->type;
        offset += field->offset + element * type->bytes;
    }
    return (Scalar){type, offset};
}

bool type_contains(const Type *type, Family families) {
    for (int i = 0; i < type->field_count; i++)
        if (type_contains(type->fields[i].type, families)) return true;
    return type_is(type, families);
}

const Type *type_unsigned(int bytes) {
    for (int i = 0; i < TYPE_COUNT; i++)
        if (ir_types[i].family == FAMILY_UNSIGNED && ir_types[i].bytes == bytes) return &ir_types[i];
    return NULL;
}

static bool has_sign(const Type *type) {
    return type_is(type, FAMILY_INT | FAMILY_SIGNED);
}

Wide type_highest(const Type *type) {
    return type == TYPE(BOOL) ? 1 : ((Wide)1 << (type->bytes * 8 - has_sign(type))) - 1;
}

Wide type_lowest(const Type *type) {
    return has_sign(type) ? -type_highest(type) - 1 : 0;
}

Interval interval_of_type(const Type *type) {
    return (Interval){type_lowest(type), type_highest(type)};
}

bool type_holds(const Type *type, Wide value) {
    return value >= type_lowest(type) && value <= type_highest(type);
}

bool type_includes(const Type *to, const Type *from) {
    return type_holds(to, type_lowest(from)) && type_holds(to, type_highest(from));
}

Wide constant_widen(const Type *type, Constant constant) {
    return has_sign(type) ? (Wide)constant.integer : (Wide)(uint64_t)constant.integer;
}

Constant constant_wrap(const Type *type, Wide value) {
    Wide span = type_highest(type) - type_lowest(type) + 1;
    value &= span - 1;
    if (value > type_highest(type)) value -= span;
    return (Constant){.integer = (int64_t)(uint64_t)value};
}
