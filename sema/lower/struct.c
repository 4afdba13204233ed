// Structs: their layout, their constructors and their fields.
#include "sema/lower/lower.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static int round_up(int bytes, int alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

static bool add_field(Lowerer *lowerer, Type *whole, Field *field, const AstDecl *decl) {
    lowerer->depth++;
    TypeSpec spec = lower_type(lowerer, decl->type);
    lowerer->depth--;
    if (spec.kind == OPERAND_ERROR) return false;
    int64_t count = shape_constant_size(spec.shape);
    if ((spec.kind != OPERAND_VALUE && spec.kind != OPERAND_PLACE) || spec.type == TYPE(COUNTER) ||
        count < 1) {
        Diagnostic *error = report(lowerer, CODE_TYPE, decl->type->span, "a struct cannot hold %s",
                                   describe_spec(lowerer, &spec));
        if (spec.kind == OPERAND_WRAPPER)
            diagnostic_help(error, "declare it plainly, and wrap it where it is used: `Atomic(a[i].%s)`",
                            decl->name.text);
        if (count < 1) diagnostic_note(error, (Span){0}, "its arrays need constant extents of at least 1");
        return false;
    }
    if ((Wide)count * spec.type->scalar_count + whole->scalar_count > LIMIT_STRUCT_SCALARS) {
        report(lowerer, CODE_LIMIT, decl->type->span, "a struct may hold at most %d scalars",
               LIMIT_STRUCT_SCALARS);
        return false;
    }
    int64_t *extents = NEW_ARRAY(lowerer->arena, int64_t, spec.shape.rank);
    for (uint32_t axis = 0; axis < spec.shape.rank; axis++)
        extents[axis] = spec.shape.extents[axis]->constant.integer;
    *field = (Field){decl->name.text,    spec.type,
                     spec.shape.rank,    extents,
                     (int)count,         round_up(whole->bytes, spec.type->alignment),
                     whole->scalar_count};
    whole->bytes = field->offset + field->count * spec.type->bytes;
    whole->scalar_count += field->count * spec.type->scalar_count;
    whole->has_arrays |= spec.shape.rank || spec.type->has_arrays;
    if (spec.type->alignment > whole->alignment) whole->alignment = spec.type->alignment;
    return true;
}

// CUDA's and C's own headers leave names such as `Particle` alone, and may use any other.
static const char *c_name_for(Arena *arena, const char *name) {
    bool is_free = isupper((unsigned char)name[0]) && islower((unsigned char)name[1]);
    return is_free ? name : arena_format(arena, "%s%s_struct", *name == '_' ? "s" : "", name);
}

Operand define_struct(Lowerer *lowerer, const AstItem *item) {
    AstName name = item->decl->name;
    if (!item->params.count) {
        report(lowerer, CODE_TYPE, name.span, "a struct needs at least one field");
        return failure(lowerer);
    }
    Field *fields = NEW_ARRAY(lowerer->arena, Field, item->params.count);
    Type *type = NEW(lowerer->arena, Type, .name = name.text, .c_name = c_name_for(lowerer->arena, name.text),
                     .fields = fields, .id = TYPE_COUNT, .family = FAMILY_STRUCT, .alignment = 1);
    VEC_EACH (decl, item->params)
        if (!add_field(lowerer, type, &fields[type->field_count++], *decl)) return failure(lowerer);
    type->bytes = round_up(type->bytes, type->alignment);
    VEC_PUSH(lowerer->arena, lowerer->program->structs, type);
    return (Operand){.kind = OPERAND_TYPE, .type = type};
}

static Shape shape_of(Builder at, const Field *field) {
    return build_field(at, &(IrExpr){.kind = IR_PLACE}, field)->shape;
}

Operand construct_struct(Lowerer *lowerer, const Type *type, const Call *call) {
    if (!expect_arguments(lowerer, call, (uint32_t)type->field_count, (uint32_t)type->field_count))
        return failure(lowerer);
    Builder at = builder_at(lowerer, call->span);
    IrExprs scalars = {0};
    bool is_right = true;
    for (uint32_t i = 0; i < call->count; i++) {
        const Field *field = &type->fields[i];
        TypeSpec spec = {.kind = OPERAND_PLACE, .type = field->type, .shape = shape_of(at, field)};
        is_right &= gather_elements(lowerer, &call->args[i], &spec, &scalars);
    }
    return is_right ? operand_of(make_tuple(at, type, (IrBlock){0}, scalars), call->span) : failure(lowerer);
}

// An array needs a place, which a value has not.
static IrExpr *array_in_value(Lowerer *lowerer, IrExpr *whole, const Field *field, Span span) {
    IrBlock setup = {0};
    Builder at = builder_at(lowerer, span);
    at.block = &setup;
    if (!reserve_local(lowerer, whole->type, (Shape){0}, span)) return NULL;
    IrVar *copy = build_temporary(at, "copy", whole->type, (Shape){0});
    store_whole(at, build_use(at, copy), whole);
    copy->is_writable = false;
    return build_field(at, build_sequence(at, setup, build_use(at, copy)), field);
}

static Operand unknown_field(Lowerer *lowerer, const Type *type, AstName name) {
    static const char *const lanes[] = {"x", "y", "z", "w"};
    Diagnostic *error =
        report(lowerer, CODE_NAME, name.span, "`%s` has no field `%s`", type->name, name.text);
    enum { MOST_LISTED = 12 };
    const char *names[MOST_LISTED];
    int count = !type->lane ? type->field_count : type->scalar_count < 4 ? type->scalar_count : 4;
    for (int i = 0; i < count && i < MOST_LISTED; i++)
        names[i] = type->lane ? lanes[i] : type->fields[i].name;
    if (count <= MOST_LISTED)
        diagnostic_help(error, "it has %s%s", text_alternatives(lowerer->arena, names, (size_t)count),
                        type->lane ? ", and can be indexed" : "");
    return failure(lowerer);
}

Operand lower_field(Lowerer *lowerer, Operand whole, const AstExpr *member) {
    const Type *type = whole.expr->type;
    const char *name = member->member.text;
    Builder at = builder_at(lowerer, member->span);
    if (type->lane) {
        int lane = (int)strcspn("xyzw", name);
        if (name[1] || lane >= 4 || lane >= type->scalar_count)
            return unknown_field(lowerer, type, member->member);
        return pick_lane(lowerer, whole, build_int(at, lane), member->span);
    }
    const Field *field = type->fields, *end = field + type->field_count;
    while (field < end && strcmp(field->name, name) != 0) field++;
    if (field == end) return unknown_field(lowerer, type, member->member);
    IrExpr *part = whole.kind != OPERAND_VALUE ? build_field(at, whole.expr, field)
                   : field->rank               ? array_in_value(lowerer, whole.expr, field, member->span)
                                               : pick_part(at, whole.expr, field->first_scalar, field->type);
    return part ? operand_of(part, member->span) : failure(lowerer);
}
