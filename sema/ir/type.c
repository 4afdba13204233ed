// The table of types, and their ranges.
#include "sema/ir/type.h"

#include "base/arena.h"

#include <string.h>

const Type ir_types[TYPE_COUNT] = {
#define X(id, name, c_name, bytes, family) {TYPE_ID_##id, name, c_name, bytes, family},
    IR_TYPES(X)
#undef X
};

const Type *type_named(const char *name) {
    for (int i = 0; i < TYPE_COUNT; i++)
        if (strcmp(ir_types[i].name, name) == 0) return &ir_types[i];
    return NULL;
}

const Type *type_unsigned(int bytes) {
    for (int i = 0; i < TYPE_COUNT; i++)
        if (ir_types[i].family == FAMILY_UNSIGNED && ir_types[i].bytes == bytes) return &ir_types[i];
    UNREACHABLE();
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
