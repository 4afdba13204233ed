// Prints the definitions of structs and tables.
#include "emit/print/print.h"

#include <inttypes.h>

static uint32_t hash_of(const char *text) {
    uint32_t hash = 2166136261U; // FNV-1a
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

// Two headers may define one imported struct, so a guard is named after the definition. Structs that differ
// but share a name then clash, as they should.
static void print_struct(const Output *output, const Type *type, Text *out) {
    const char *name = c_type_name(output, type);
    Text text = {.arena = output->arena};
    text_format(&text, "typedef struct %s {\n", name);
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        // In C++, a field may hide a type of its name.
        text_format(&text, "    %s%s %s", type_is(field->type, FAMILY_STRUCT) ? "struct " : "",
                    c_type_name(output, field->type), c_field_name(output, field));
        for (uint32_t axis = 0; axis < field->rank; axis++)
            text_format(&text, "[%" PRId64 "]", field->extents[axis]);
        text_add(&text, ";\n");
    }
    text_format(&text, "} %s;\n", name);
    const char *guard = arena_format(output->arena, "GK_DEFINES_%s_%08X", name, hash_of(text_string(&text)));
    text_format(out, "\n#ifndef %s\n#define %s\n%s#endif\n", guard, guard, text_string(&text));
}

static void mark_used(Arena *arena, Map *used, const Type *type) {
    if (!type_is(type, FAMILY_STRUCT) || map_string_get(used, type->name)) return;
    *map_string_slot(arena, used, type->name) = used;
    for (int i = 0; i < type->field_count; i++) mark_used(arena, used, type->fields[i].type);
}

void print_structs(const Output *output, Text *out) {
    Map used = {0};
    VEC_EACH (kernel, output->program->kernels)
        VEC_EACH (param, (*kernel)->signature) mark_used(output->arena, &used, (*param)->type);
    VEC_EACH (type, output->program->structs)
        if (!output->is_header || map_string_get(&used, (*type)->name)) print_struct(output, *type, out);
}

// The scalars are listed flat, and C fills aggregates from them in order. A half is a struct of its bits.
static void print_contents(Printer *printer, const IrTable *table) {
    enum { LINE_WIDTH = 90 };
    size_t line_start = 0;
    VEC_EACH (scalar, table->scalars) {
        bool starts_line = !line_start || printer->text.length - line_start > LINE_WIDTH;
        text_add(&printer->text, starts_line ? "\n    " : " ");
        if (starts_line) line_start = printer->text.length;
        if (type_is_half((*scalar)->type)) {
            text_format(&printer->text, "0x%04x", half_bits((*scalar)->type, (*scalar)->constant.real));
        } else {
            print_value(
                printer,
                &(IrExpr){.kind = IR_CONST, .type = (*scalar)->type, .constant = (*scalar)->constant});
        }
        text_add(&printer->text, ",");
    }
}

// A table of literals may be used in several types.
const char *define_table(Output *output, const IrVar *table) {
    const char *key = arena_format(output->arena, "%s %s", table->name, table->type->name);
    void **known = map_string_slot(output->arena, &output->table_names, key);
    if (*known) return *known;
    char *name = *known = arena_format(output->arena, "%s%s_table%zu", *table->name == '_' ? "t" : "",
                                       table->name, output->table_names.count);
    Printer printer = printer_new(output, NULL);
    print_contents(&printer, table->table);
    int64_t size = shape_constant_size(table->shape);
    text_format(&output->tables, "\nGK_TABLE %s %s[%" PRId64 "] = {%s\n};\n", table->type->c_name, name,
                size ? size : 1, size ? text_string(&printer.text) : "0");
    return name;
}
