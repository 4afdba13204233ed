// Prints atomic operations, and the runtime's macros that define a function for each form in use.
#include "emit/print/print.h"

#include <inttypes.h>
#include <string.h>

const char *const space_names[] = {[SPACE_SHARED] = "shared", [SPACE_GLOBAL] = "global"};

// The table's instruction, with the type filled in: "add.+" on i64 is "add.u64".
static const char *instruction_for(Arena *arena, const char *pattern, const Type *type) {
    int stem = (int)strlen(pattern) - 1;
    int letter = (unsigned char)pattern[stem];
    if (letter == '?' || letter == '+')
        letter = type_is(type, FAMILY_FLOAT)                     ? 'f'
                 : type_is(type, FAMILY_SIGNED) && letter == '?' ? 's'
                                                                 : 'u';
    return arena_format(arena, "%.*s%c%d", stem, pattern, letter, type->bytes * 8);
}

// `red` returns nothing and so is cheaper, but it is not a read on which an acquiring fence can build.
static bool can_skip_result(const Printer *printer, const IrExpr *atomic) {
    return atomic_is_fetch(atomic->method) &&
           (atomic->order == ORDER_RELAXED || atomic->order == ORDER_RELEASE) &&
           !printer->facts->has_acquiring_fence;
}

bool is_new_definition(Output *output, const char *name) {
    void **defined = map_string_slot(output->arena, &output->atomic_names, name);
    bool is_new = !*defined;
    *defined = output;
    return is_new;
}

// Returns the name of a function for exactly this operation, and has the output define it once.
static const char *define_atomic(Printer *printer, const IrExpr *atomic, bool is_result_used) {
    Output *output = printer->output;
    output->uses_halves |= type_is_half(ir_operand(atomic, 0)->type);
    const AtomicInfo *info = &ir_atomics[atomic->method == ATOMIC_SUB ? ATOMIC_ADD : atomic->method];
    const IrExpr *cell = ir_operand(atomic, 0);
    bool is_native = info->native_cells >> cell->type->id & 1,
         is_reduction = is_native && !is_result_used && can_skip_result(printer, atomic);
    const char *space = space_names[cell->var->root->space], *order = ir_order_names[atomic->order],
               *scope = ir_scope_names[atomic->scope];
    const char *name =
        arena_format(output->arena, "gk_%s_%s_%s_%s_%s",
                     is_reduction ? arena_format(output->arena, "atomic_%s", info->computes) : info->name,
                     cell->type->name, space, order, scope);
    if (!is_new_definition(output, name)) return name;
    if (type_is_half(cell->type) && info->computes) {
        text_format(&output->atomics, "GK_ATOMIC_ADD_HALF(%s, %s, %s, %s, %s)\n", name, cell->type->name,
                    space, order, scope);
        return name;
    }
    const char *form = atomic->method == ATOMIC_LOAD    ? "LOAD"
                       : atomic->method == ATOMIC_STORE ? "STORE"
                       : atomic->method == ATOMIC_CAS   ? "CAS"
                       : is_reduction                   ? "REDUCE"
                       : is_native                      ? "NATIVE"
                                                        : "LOOP";
    text_format(&output->atomics, "GK_ATOMIC_%s(%s, %s, ", form, name, cell->type->name);
    if (info->computes) text_format(&output->atomics, "%s, ", info->computes);
    if (info->computes && is_native)
        text_format(&output->atomics, "\"%s\", ",
                    instruction_for(output->arena, info->instruction, cell->type));
    text_format(&output->atomics, "%s, %s, %s)\n", space, order, scope);
    return name;
}

void print_atomic(Printer *printer, const IrExpr *atomic, bool is_result_used) {
    text_format(&printer->text, "%s(", define_atomic(printer, atomic, is_result_used));
    if (atomic->method == ATOMIC_SUB) {
        print_argument(printer, ir_operand(atomic, 0));
        text_format(&printer->text, ", gk_neg_%s(", atomic->type->name);
        print_value(printer, ir_operand(atomic, 1));
        text_add(&printer->text, ")");
    } else {
        print_arguments(printer, &atomic->operands);
    }
    text_add(&printer->text, ")");
}

// The bits of a value that changes no cell. For a float that is the -0 of a sum.
static uint64_t identity_of(AtomicMethod method, const Type *type) {
    const Type *word = type_unsigned(type->bytes);
    Wide value = type_is(type, FAMILY_FLOAT) ? (type_highest(word) + 1) / 2
                 : method == ATOMIC_MIN      ? type_highest(type)
                 : method == ATOMIC_MAX      ? type_lowest(type)
                 : method == ATOMIC_AND      ? -1
                                             : method == ATOMIC_MUL;
    return (uint64_t)constant_wrap(word, value).integer;
}

typedef struct {
    AtomicMethod method;
    const Type *type;
    Scope scope;
} Update;

static const char *define_update(Printer *printer, Update update, Space space, bool is_result_used) {
    IrVar root = {.space = space};
    root.root = &root;
    IrExpr cell = {.kind = IR_PLACE, .type = update.type, .var = &root}, *operand = &cell;
    IrExpr atomic = {.operands = {.items = &operand, .count = 1},
                     .method = update.method,
                     .scope = space == SPACE_SHARED ? SCOPE_BLOCK : update.scope};
    return define_atomic(printer, &atomic, is_result_used);
}

// `on_keys` is what the table does in place of a float's extreme.
static const char *define_by_sign(Printer *printer, Update update, Update on_keys) {
    Output *output = printer->output;
    Update reversed = {on_keys.method == ATOMIC_MIN ? ATOMIC_MAX : ATOMIC_MIN,
                       type_unsigned(update.type->bytes), update.scope};
    const char *by_loop = define_update(printer, update, SPACE_GLOBAL, true),
               *name = arena_format(output->arena, "%s_by_sign", by_loop);
    const char *if_positive = define_update(printer, on_keys, SPACE_GLOBAL, true),
               *if_negative = define_update(printer, reversed, SPACE_GLOBAL, true);
    text_format(&output->atomics, "GK_ATOMIC_BY_SIGN(%s, %s, %d, %s, %s, %s)\n", name, update.type->name,
                update.type->bytes * 8, if_positive, if_negative, by_loop);
    return name;
}

static void define_cache(Printer *printer, const char *name, Update update) {
    AtomicMethod method = update.method;
    bool has_keys = type_is(update.type, FAMILY_FLOAT) && method >= ATOMIC_MIN;
    Update stored = update;
    if (has_keys)
        stored = (Update){method == ATOMIC_MIN || method == ATOMIC_MINIMUM ? ATOMIC_MIN : ATOMIC_MAX,
                          update.type == TYPE(F32) ? TYPE(I32) : TYPE(I64), update.scope};
    const char *in_shared = define_update(printer, stored, SPACE_SHARED, false);
    const char *in_global = has_keys && method <= ATOMIC_MAX
                                ? define_by_sign(printer, update, stored)
                                : define_update(printer, update, SPACE_GLOBAL, false);
    text_format(&printer->output->atomics, "GK_CACHE(%s, %s, %s, %s, %s, 0x%" PRIx64 "u, %s, %s)\n", name,
                update.type->name, stored.type->name,
                !has_keys                                          ? "same"
                : method == ATOMIC_MAX || method == ATOMIC_MINIMUM ? "nan_low"
                                                                   : "nan_high",
                ir_atomics[stored.method].computes, identity_of(stored.method, stored.type), in_shared,
                in_global);
}

void print_cache_operation(Printer *printer, const IrExpr *operation) {
    Output *output = printer->output;
    Update update = {operation->method, ir_operand(operation, 0)->type, operation->scope};
    const char *name = arena_format(output->arena, "gk_cached_%s_%s_%s", ir_atomics[update.method].computes,
                                    update.type->name, ir_scope_names[update.scope]);
    output->has_caches = true;
    if (is_new_definition(output, name)) define_cache(printer, name, update);
    text_format(&printer->text, "%s_%s(", name, operation->text);
    print_arguments(printer, &operation->operands);
    if (strcmp(operation->text, "open") == 0) {
        text_add(&printer->text, ", ");
        print_site(printer, operation->span);
    }
    text_add(&printer->text, ")");
}
