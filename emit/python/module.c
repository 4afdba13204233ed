// Prints what follows the support code in a Python module: constants, a class for each struct, and for each
// kernel a description and a typed function.
#include "base/checksum.h"
#include "base/map.h"
#include "emit/python/entry.h"
#include "emit/python/python.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char keywords[] =
    "False None True and as assert async await break class continue def del elif else except finally for "
    "from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield ";

// The global names, without a leading underscore, that the support code or the module's own text relies on.
static const char globals[] =
    "Array AttributeError BACKEND DTYPES ImportError KernelError OSError OverflowError RuntimeError "
    "TypeError "
    "ValueError annotations bool bytes dict float getattr int isinstance len list object property set "
    "staticmethod str tuple type zip ";

typedef struct {
    Arena *arena;
    Text out;
    Map scope;   // the module's names
    Map classes; // a struct's type -> its Python name
} Module;

static void take_names(Arena *arena, Map *scope, const char *names) {
    for (; *names; names = strchr(names, ' ') + 1)
        *map_string_slot(arena, scope, arena_string(arena, names, strcspn(names, " "))) = scope;
}

static Map new_scope(Arena *arena) {
    Map scope = {0};
    take_names(arena, &scope, keywords);
    return scope;
}

// Names that begin with an underscore belong to the support code and to Python.
static const char *claim(Arena *arena, Map *scope, const char *wanted) {
    char *name = arena_format(arena, "%s%s", *wanted == '_' ? "v" : "", wanted);
    while (map_string_get(scope, name)) name = arena_format(arena, "%s_", name);
    return *map_string_slot(arena, scope, name) = name;
}

static const char **class_of(Module *module, const Type *type) {
    return (const char **)map_slot(module->arena, &module->classes, &type, sizeof type);
}

static const char *annotation_of(Module *module, const Type *type) {
    if (type->family == FAMILY_STRUCT) return *class_of(module, type);
    if (type->lane)
        return arena_format(module->arena, "_typing.Sequence[%s]", annotation_of(module, type->lane));
    return type->family == FAMILY_FLOAT ? "float" : type->family == FAMILY_BOOL ? "bool" : "int";
}

static const char *description_of(Arena *arena, const Type *type) {
    if (type->lane)
        return arena_format(arena, "_Sequence(\"%s\", %s, %d)", type->name, description_of(arena, type->lane),
                            type->scalar_count);
    return arena_format(arena, "_%s[\"%s\"]", type_is_scalar(type) ? "scalars" : "structs",
                        type_is_scalar(type) ? type->name : type->c_name);
}

static void print_struct(Module *module, const Type *type) {
    Arena *arena = module->arena;
    const char *name = *class_of(module, type) = claim(arena, &module->scope, type->name);
    Map scope = new_scope(arena);
    take_names(arena, &scope, "bool float int ");
    Text fields = {.arena = arena};
    text_format(&module->out, "\n\n@_dataclasses.dataclass\nclass %s:\n", name);
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        const char *annotation = annotation_of(module, field->type),
                   *description = description_of(arena, field->type);
        for (uint32_t axis = field->rank; axis-- > 0;) {
            annotation = arena_format(arena, "_typing.Sequence[%s]", annotation);
            description =
                arena_format(arena, "_Sequence(\"\", %s, %" PRId64 ")", description, field->extents[axis]);
        }
        text_format(&module->out, "    %s: %s\n", claim(arena, &scope, field->name), annotation);
        text_format(&fields, "    (\"%s\", %d, %s),\n", field->name, field->offset, description);
    }
    const char *description = description_of(arena, type);
    text_format(&module->out, "\n\n%s = _Struct(\"%s\", %s, %d, [\n%s])\nDTYPES[\"%s\"] = %s.layout\n",
                description, name, name, type->bytes, text_string(&fields), name, description);
}

static void print_constant(Module *module, const IrConstant *constant) {
    Text *out = &module->out;
    text_format(out, "%s: %s = ", claim(module->arena, &module->scope, constant->name),
                annotation_of(module, constant->type));
    if (constant->type->family == FAMILY_FLOAT) {
        text_format(out, isfinite(constant->value.real) ? "%#.17g\n" : "float(\"%g\")\n",
                    constant->value.real);
    } else if (constant->type->family == FAMILY_BOOL) {
        text_add(out, constant->value.integer ? "True\n" : "False\n");
    } else {
        text_format(out, constant->type->family == FAMILY_UNSIGNED ? "%" PRIu64 "\n" : "%" PRId64 "\n",
                    constant->value.integer);
    }
}

// For a docstring, in which any other character could be an escape, the end, or invalid UTF-8.
static const char *harmless(Arena *arena, const char *text) {
    char *copy = arena_format(arena, "%s", text);
    for (char *byte = copy; *byte; byte++)
        if (*byte < ' ' || *byte > '~' || *byte == '"' || *byte == '\\') *byte = '?';
    return copy;
}

static const char *spelling_of_extent(Arena *arena, const IrExpr *extent) {
    extent = ir_origin(extent);
    if (extent->kind == IR_CONST) return arena_format(arena, "%" PRId64, extent->constant.integer);
    if (extent->kind == IR_NAME && !extent->var->value) return extent->var->name;
    return harmless(arena, span_quote(arena, (extent->kind == IR_NAME ? extent->var->value : extent)->span));
}

static void document_param(Text *doc, const char *name, const IrVar *param, Shape shape) {
    text_format(doc, "    %s: %s", name, param->is_writable ? "mut " : "");
    for (uint32_t axis = 0; axis < shape.rank; axis++)
        text_format(doc, "%s%s%s", axis ? ", " : "[", spelling_of_extent(doc->arena, shape.extents[axis]),
                    axis + 1 == shape.rank ? "]" : "");
    text_format(doc, "%s\n", param->type->name);
}

static void print_function(Module *module, const IrKernel *kernel) {
    Arena *arena = module->arena;
    Map scope = new_scope(arena);
    Text head = {.arena = arena}, doc = head, buffers = head, scalars = head, arrays = head, values = head;
    const IrArray *buffer = kernel->launch.buffers.items;
    for (uint32_t i = 0; i < kernel->written_count; i++) {
        const IrVar *param = kernel->signature.items[i];
        bool is_value = param->kind == VAR_VALUE;
        const char *name = claim(arena, &scope, param->name),
                   *description = description_of(arena, param->type);
        text_format(&head, "%s%s: %s", i ? ", " : "", name,
                    is_value ? annotation_of(module, param->type) : "Array");
        document_param(&doc, name, param, is_value ? (Shape){0} : buffer->shape);
        Text *passed = is_value ? &values : &arrays;
        text_format(passed, "%s%s", passed->length ? ", " : "", name);
        if (is_value) {
            text_format(&scalars, "    (\"%s\", %s),\n", name, description);
        } else {
            text_format(&buffers, "    _Buffer(\"%s\", %s, %u, %s),\n", name, description,
                        buffer++->shape.rank, param->is_writable ? "True" : "False");
        }
    }
    const char *kernel_name = kernel->function.name;
    text_format(&module->out, "\n\n_kernel_%s = _Kernel(\"%s\", _ENTRY + \"%s\", [\n%s], [\n%s])\n",
                kernel_name, kernel_name, kernel_name, text_string(&buffers), text_string(&scalars));
    text_format(
        &module->out,
        "\n\ndef %s(%s) -> None:\n    \"\"\"Launches the kernel on the current stream.\n\n%s    \"\"\"\n",
        claim(arena, &module->scope, kernel_name), text_string(&head), text_string(&doc));
    text_format(&module->out, "    _kernel_%s.launch([%s], [%s])\n", kernel_name, text_string(&arrays),
                text_string(&values));
}

// The entries are named after the module's text, so a module cannot call a library that it does not describe.
PythonBinding print_python(Arena *arena, const IrProgram *program, const char *support) {
    Module module = {.arena = arena, .out.arena = arena, .scope = new_scope(arena)};
    take_names(arena, &module.scope, globals);
    VEC_EACH (constant, program->constants) print_constant(&module, constant);
    VEC_EACH (type, program->structs) print_struct(&module, *type);
    VEC_EACH (kernel, program->kernels) print_function(&module, *kernel);
    const char *body = text_string(&module.out),
               *prefix = arena_format(arena, "gk_python_%016" PRIx64 "_", checksum(body));
    Text entries = {.arena = arena};
    text_add(&entries, "\n#line 1 \"<gpuc python>\"");
    VEC_EACH (kernel, program->kernels)
        print_entry(&entries, *kernel, arena_format(arena, "%s%s", prefix, (*kernel)->function.name));
    text_add(&entries, "\n");
    return (PythonBinding){arena_format(arena,
                                        "\"\"\"Generated by gpuc from %s. Edit that file, not this "
                                        "one.\"\"\"%s\n\n# --- The program.\n\n_ENTRY = \"%s\"\n%s",
                                        harmless(arena, program->source->path), strchr(support, '\n'), prefix,
                                        body),
                           text_string(&entries)};
}
