// C names for gk's. Locals keep their own unless C, C++, CUDA or the runtime has a claim on them. Names at
// file scope could meet any function of any header, so they always get a suffix.
#include "emit/print/print.h"

#include <ctype.h>
#include <string.h>

// Keywords, and the macros in lower or mixed case that the compilers' own headers define.
static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t class "
    "co_await"
    " co_return co_yield compl concept const_cast consteval constexpr constinit decltype default delete do "
    "double"
    " dynamic_cast enum explicit export extern float friend goto inline int long mutable namespace new "
    "noexcept"
    " not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "restrict"
    " short signed sizeof static static_assert static_cast switch template this thread_local throw try "
    "typedef"
    " typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t xor xor_eq "
    "complex"
    " imaginary noreturn errno stdin stdout stderr linux unix i386 math_errhandling ";
// What generated functions themselves refer to.
static const char used_words[] = " threadIdx blockIdx blockDim gridDim warpSize stream gk printf ";

typedef struct {
    bool is_taken;
    unsigned last_number;
} NameState;

static bool ends_with(const char *name, size_t length, const char *suffix) {
    return length >= strlen(suffix) && strncmp(name + length - strlen(suffix), suffix, strlen(suffix)) == 0;
}

static bool looks_like_macro(const char *name) {
    size_t capitals = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return isupper((unsigned char)name[0]) && (capitals >= 3 || name[capitals] == '_');
}

static bool looks_like_file_scope(const char *name) {
    size_t length = strlen(name);
    while (isdigit((unsigned char)name[length - 1])) length--;
    return ends_with(name, length, "_t") || ends_with(name, length, "_fn") ||
           ends_with(name, length, "_kernel") || ends_with(name, length, "_thunk") ||
           ends_with(name, length, "_struct") || ends_with(name, length, "_table");
}

static bool is_among(Arena *arena, const char *words, const char *name) {
    return strstr(words, arena_format(arena, " %s ", name));
}

static bool has_reserved_prefix(const char *name) {
    return (name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]))) ||
           !strncmp(name, "gk_", 3) || !strncmp(name, "GK_", 3) || !strncmp(name, "cuda", 4);
}

// "p_lanes_2" for "p.lanes[2]".
static const char *as_identifier(Arena *arena, const char *name) {
    Text text = {.arena = arena};
    for (; *name; name++)
        if (*name != ']') text_append(&text, *name == '.' || *name == '[' ? "_" : name, 1);
    return text_string(&text);
}

static const char *make_safe(Arena *arena, const char *wanted) {
    const char *name = strpbrk(wanted, ".[") ? as_identifier(arena, wanted) : wanted;
    if (has_reserved_prefix(name)) return arena_format(arena, "v%s_", name);
    bool is_reserved = looks_like_macro(name) || looks_like_file_scope(name) ||
                       is_among(arena, keywords, name) || is_among(arena, used_words, name);
    return is_reserved ? arena_format(arena, "%s_", name) : name;
}

static NameState *state_of(Printer *printer, const char *name) {
    void **state = map_string_slot(printer->text.arena, &printer->names, name);
    if (!*state) *state = NEW(printer->text.arena, NameState, .last_number = 1);
    return *state;
}

const char *claim_name(Printer *printer, const char *wanted) {
    Arena *arena = printer->text.arena;
    const char *stem = make_safe(arena, wanted), *name = stem;
    NameState *family = state_of(printer, stem);
    if (!family->is_taken) family->last_number = 1;
    const char *separator = ends_with(stem, strlen(stem), "_") ? "v" : "_";
    while (state_of(printer, name)->is_taken || map_string_get(&printer->output->struct_names, name))
        name = arena_format(arena, "%s%s%u", stem, separator, ++family->last_number);
    state_of(printer, name)->is_taken = true;
    VEC_PUSH(arena, printer->in_scope, name);
    return name;
}

const char *declare_name(Printer *printer, const IrVar *var) {
    return printer->facts->names[var->id] = claim_name(printer, var->name);
}

void release_names(Printer *printer, uint32_t count) {
    while (printer->in_scope.count > count)
        state_of(printer, printer->in_scope.items[--printer->in_scope.count])->is_taken = false;
}

// Octal escapes cannot swallow what follows them, and an escaped `?` starts no trigraph.
void print_string(Text *text, const char *string) {
    text_add(text, "\"");
    for (const char *byte = string; *byte; byte++) {
        if (*byte == '"' || *byte == '\\' || (*byte == '?' && byte > string && byte[-1] == '?'))
            text_add(text, "\\");
        if (*byte == '\n') {
            text_add(text, "\\n");
        } else if (*byte >= ' ' && *byte <= '~') {
            text_append(text, byte, 1);
        } else {
            text_format(text, "\\%03o", (unsigned char)*byte);
        }
    }
    text_add(text, "\"");
}

static bool is_in_host_header(Arena *arena, const char *name) {
    bool is_integer_type = !strncmp(name + (name[0] == 'u'), "int", 3) && ends_with(name, strlen(name), "_t");
    return is_integer_type || !strncmp(name, "gk_", 3) || !strncmp(name, "GK_", 3) ||
           is_among(arena, " NULL size_t ptrdiff_t max_align_t nullptr_t ", name);
}

// A header keeps the user's name unless no C or C++ program that includes it could write it. `class_` makes
// way for `class`.
static const char *exported_name(Arena *arena, const char *name) {
    size_t length = strlen(name);
    while (length > 1 && name[length - 1] == '_') length--;
    const char *stem = arena_string(arena, name, length);
    return is_among(arena, keywords, stem) || is_in_host_header(arena, stem)
               ? arena_format(arena, "%s_", name)
               : name;
}

const char *c_field_name(const Output *output, const Field *field) {
    bool may_clash = has_reserved_prefix(field->name) || looks_like_macro(field->name);
    return may_clash && !output->is_header ? make_safe(output->arena, field->name)
                                           : exported_name(output->arena, field->name);
}

// No kernel's own suffix ends in a digit, so a variant's name is never another kernel's.
const char *c_kernel_name(const IrKernel *kernel, const char *suffix) {
    return arena_format(kernel->arena, "%s_%s%s", kernel->function.name, suffix, kernel->is_fast ? "2" : "");
}

const char *c_type_name(const Output *output, const Type *type) {
    if (!output->is_header || !type_is(type, FAMILY_STRUCT)) return type->c_name;
    // A launcher's first parameter would hide it.
    return strcmp(type->name, "stream") ? exported_name(output->arena, type->name) : "stream_";
}

const char *c_type_of(const Output *output, const IrVar *var) {
    const char *name = c_type_name(output, var->type);
    if (var->kind == VAR_VALUE) return arena_format(output->arena, "%s ", name);
    return arena_format(output->arena, "%s%s *", var->is_writable ? "" : "const ", name);
}

Output output_new(Arena *arena, const IrProgram *program, bool is_header) {
    Output output = {.arena = arena,
                     .program = program,
                     .atomics.arena = arena,
                     .tables.arena = arena,
                     .functions.arena = arena,
                     .is_header = is_header};
    VEC_EACH (type, program->structs)
        *map_string_slot(arena, &output.struct_names, c_type_name(&output, *type)) = arena;
    return output;
}

Printer printer_new(Output *output, KernelFacts *facts) {
    return (Printer){.output = output, .facts = facts, .text.arena = output->arena};
}

static void find_acquiring_fence(void *context, IrExpr *expr) {
    *(bool *)context |= (ir_is_intrinsic(expr, INTRINSIC_FENCE) && expr->order != ORDER_RELEASE) ||
                        ir_is_intrinsic(expr, INTRINSIC_ASM);
}

KernelFacts *kernel_facts(Arena *arena, const IrKernel *kernel) {
    KernelFacts *facts =
        NEW(arena, KernelFacts, .kernel = kernel, .names = NEW_ARRAY(arena, const char *, kernel->var_count),
            .layouts = NEW_ARRAY(arena, const IrArray *, kernel->var_count));
    VEC_EACH (array, kernel->launch.fixed_shared) facts->layouts[array->var->id] = array;
    VEC_EACH (array, kernel->launch.sized_shared) facts->layouts[array->var->id] = array;
    ir_walk(&kernel->function.body,
            &(IrVisitor){.expr = find_acquiring_fence, .context = &facts->has_acquiring_fence});
    return facts;
}
