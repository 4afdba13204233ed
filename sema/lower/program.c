// Lowers each item of a file.
#include "sema/lower/lower.h"

#include "base/limits.h"

#include <string.h>

// runtime/prelude.gk, as the build embeds it.
extern const unsigned char prelude_text[];

static const AstFile *load_prelude(Arena *arena, Diagnostics *diagnostics) {
    Source *source =
        source_new(arena, "<prelude>", (const char *)prelude_text, strlen((const char *)prelude_text));
    source->is_prelude = true;
    AstFile *file = parse_file(arena, source, diagnostics);
    REQUIRE(file);
    resolve_names(arena, file, diagnostics);
    return file;
}

static void begin_unit(Lowerer *lowerer, const AstItem *item, bool is_probe) {
    IrKernel *kernel = NEW(lowerer->arena, IrKernel, .arena = lowerer->arena,
                           .function = {.name = item->decl->name.text, .span = item->decl->name.span},
                           .plain_uses = NEW(lowerer->arena, Diagnostics, .arena = lowerer->arena));
    lowerer->unit = (Unit){.kernel = kernel, .is_probe = is_probe};
    lowerer->block = &kernel->function.body;
    lowerer->frame = NULL;
    lowerer->frame = new_frame(lowerer, item, item->span);
}

// A literal is checked where it is used, in the type that it gets there. The host sees it in the widest.
static void add_constant(Lowerer *lowerer, const AstItem *item, IrProgram *program) {
    const Literal *literal = classify(lowerer, item->decl->value);
    const Type *widest = literal->kind == LITERAL_FLOAT ? TYPE(F64) : TYPE(INT);
    if (!item->decl->type && literal->is_exact) {
        if (!type_holds(widest, literal->value)) widest = TYPE(U64);
        if (!type_holds(widest, literal->value)) return;
    }
    Operand value = lower_constant_item(lowerer, item, item->span, widest);
    if (value.kind == OPERAND_VALUE && value.expr->kind == IR_CONST)
        VEC_PUSH(lowerer->arena, program->constants,
                 (IrConstant){item->decl->name.text, value.expr->type, value.expr->constant});
}

// For a unit that the checks will not see.
static void release_plain_uses(Lowerer *lowerer) {
    if (!lowerer->unit.has_reported_divergence)
        diagnostics_append(lowerer->diagnostics, lowerer->unit.kernel->plain_uses);
}

static bool finish_kernel(IrKernel *kernel, Diagnostics *diagnostics) {
    uint32_t errors = diagnostics->error_count;
    ir_flatten(kernel);
    ir_split_aggregates(kernel);
    ir_verify(kernel);
    plan_launch(kernel, diagnostics);
    return diagnostics->error_count == errors;
}

void note_instance(const IrKernel *kernel, Diagnostics *diagnostics, uint32_t first) {
    for (uint32_t i = first; kernel->instance.source && i < diagnostics->list.count; i++)
        diagnostic_note(diagnostics->list.items[i], kernel->instance, "in the instance `%s`%s",
                        kernel->function.name, kernel->arguments);
}

static void add_kernel(Lowerer *lowerer, const AstItem *item, IrProgram *program) {
    IrKernel *kernel = lowerer->unit.kernel;
    if (item->kind == ITEM_INSTANCE && !enter_generic_kernel(lowerer, item)) return;
    uint32_t reported = lowerer->diagnostics->list.count;
    lower_kernel(lowerer, item->decl->name);
    if (!lowerer->unit.has_failed && finish_kernel(kernel, lowerer->diagnostics)) {
        VEC_PUSH(lowerer->arena, program->kernels, kernel);
    } else {
        release_plain_uses(lowerer);
    }
    note_instance(kernel, lowerer->diagnostics, reported);
}

static void lower_item(Lowerer *lowerer, const AstItem *item, IrProgram *program) {
    switch (item->kind) {
    case ITEM_STRUCT: lower_constant_item(lowerer, item, item->span, NULL); break;
    case ITEM_CONST: add_constant(lowerer, item, program); break;
    case ITEM_INSTANCE:
    case ITEM_KERNEL:
        if (!item->generics.count) add_kernel(lowerer, item, program);
        break;
    case ITEM_IMPORT:
    case ITEM_FUNCTION: break;
    }
}

static void probe_if_unreached(Lowerer *lowerer, const AstItem *item) {
    if ((item->kind != ITEM_FUNCTION && !item->generics.count) || item_state(lowerer, item)->is_reached)
        return;
    begin_unit(lowerer, item, true);
    probe_function(lowerer, item);
    release_plain_uses(lowerer);
}

// After a limit, later errors would only be echoes.
IrProgram *lower_program(Arena *arena, const AstFile *file, Diagnostics *diagnostics) {
    IrProgram *program = NEW(arena, IrProgram, .source = file->source);
    Lowerer lowerer = {.arena = arena,
                       .diagnostics = diagnostics,
                       .prelude = load_prelude(arena, diagnostics),
                       .program = program};
    VEC_EACH (item, file->items) {
        if (lowerer.unit.is_exhausted) break;
        begin_unit(&lowerer, *item, false);
        lower_item(&lowerer, *item, program);
    }
    for (uint32_t i = file->program.count; i-- > 0;)
        VEC_EACH (item, file->program.items[i]->items)
            if (!lowerer.unit.is_exhausted) probe_if_unreached(&lowerer, *item);
    return program;
}
