// Prints a kernel's launcher, which describes the launch to the runtime step by step; the runtime checks it.
#include "emit/print/print.h"

#include "sema/ir/build.h"

static const char *name_of(const Printer *printer, const IrVar *var) {
    return printer->facts->names[var->id];
}

void print_launcher_head(Printer *printer) {
    const IrKernel *kernel = printer->facts->kernel;
    text_format(&printer->text, "GK_EXTERN gk_status %s_launch(gk_stream stream", kernel->function.name);
    VEC_EACH (param, kernel->signature)
        text_format(&printer->text, ", %s%s", c_type_of(printer->output, *param),
                    declare_name(printer, *param));
    text_add(&printer->text, ")");
}

// The emulator cannot call a function of any signature, so each kernel unpacks its own arguments.
static void print_thunk(const Output *output, Text *text, const IrKernel *kernel) {
    IrVars arguments = kernel_arguments(kernel);
    text_format(text, "#ifdef GK_EMULATOR\nstatic void %s(void **gk_args) {\n",
                c_kernel_name(kernel, "thunk"));
    text_format(text, "    %s(*(gk_context *)gk_args[0]", c_kernel_name(kernel, "kernel"));
    for (uint32_t i = 0; i < arguments.count; i++)
        text_format(text, ", *(%s*)gk_args[%u]", c_type_of(output, arguments.items[i]), i + 1);
    text_add(text, ");\n}\n#endif\n\n");
}

static void print_description(Text *text, const IrKernel *kernel) {
    const IrLaunch *launch = &kernel->launch;
    Text flags = {.arena = text->arena};
    if (launch->is_cooperative) text_add(&flags, " | GK_COOPERATIVE");
    if (launch->has_grid_loops) text_add(&flags, " | GK_GRID_LOOPS");
    if (launch->has_grid_loops && launch->is_long_lived) text_add(&flags, " | GK_LONG_LIVED");
    text_format(text, "    static gk_kernel gk_%s = GK_DESCRIBE(\"%s\", ", kernel->is_fast ? "fast" : "this",
                kernel->function.name);
    print_string(text, kernel->function.span.source->path);
    text_format(text, ", GK_ENTRY(%s, %s), %d, %d, %d, %u, %s);\n", c_kernel_name(kernel, "kernel"),
                c_kernel_name(kernel, "thunk"), kernel->block_dim[0], kernel->block_dim[1],
                kernel->block_dim[2], launch->fixed_shared_bytes, flags.length ? flags.bytes + 3 : "0");
}

// The kernel takes the scalars of a vector or struct one by one.
static void print_parts(Printer *printer, const IrKernel *kernel) {
    VEC_EACH (each, kernel->function.params) {
        const IrVar *part = *each;
        if (!part->whole) continue;
        text_format(&printer->text, "    %s%s = ", c_type_of(printer->output, part),
                    declare_name(printer, part));
        IrVar whole = *part->whole;
        whole.kind = VAR_STORAGE;
        whole.root = &whole;
        Builder at = {.kernel = (IrKernel *)kernel, .span = part->span};
        IrExpr *place = build_scalar_place(at, build_use(at, &whole), part->part);
        lower_address(at.kernel, place);
        print_place(printer, place);
        text_add(&printer->text, ";\n");
    }
}

// Defines an array of the extents, and returns the arguments that describe the array's size with it.
static const char *print_shape(Printer *printer, const IrArray *array) {
    Arena *arena = printer->text.arena;
    const char *name = "NULL";
    if (array->shape.rank) {
        name = claim_name(printer, arena_format(arena, "%s_shape", array->var->name));
        text_format(&printer->text, "    const int64_t %s[] = {", name);
        print_arguments(printer, &(IrExprs){.items = array->shape.extents, .count = array->shape.rank});
        text_add(&printer->text, "};\n");
    }
    return arena_format(arena, "%d, %u, %s", array->var->type->bytes, array->shape.rank, name);
}

static void print_buffers(Printer *printer, const IrLaunch *launch) {
    if (!launch->buffers.count) return;
    Text rows = {.arena = printer->text.arena};
    VEC_EACH (buffer, launch->buffers)
        text_format(&rows, "        {\"%s\", %s, %s, %s, %d},\n", buffer->var->name,
                    name_of(printer, buffer->var), print_shape(printer, buffer),
                    buffer->var->is_writable ? "true" : "false", buffer->var->type->alignment);
    text_format(&printer->text, "    const gk_buffer gk_buffers[] = {\n%s    };\n", text_string(&rows));
    text_format(&printer->text, "    gk_launch_buffers(&gk_call, gk_buffers, %u);\n", launch->buffers.count);
}

static void print_requirement(Printer *printer, const IrExpr *requirement) {
    Text *text = &printer->text;
    text_add(text, "    gk_launch_require(&gk_call, ");
    print_value(printer, requirement);
    text_add(text, ", ");
    print_string(text, span_quote(text->arena, requirement->span));
    text_format(text, ", %u);\n", span_line(requirement->span));
}

static void print_shared(Printer *printer, const IrArray *array) {
    const char *size = print_shape(printer, array);
    if (array->offset_param)
        text_format(&printer->text, "    int64_t %s = gk_launch_shared(&gk_call, \"%s\", %s);\n",
                    declare_name(printer, array->offset_param), array->var->name, size);
    text_format(&printer->text, "    GK_NAME_SHARED(&gk_call, \"%s\", %s, %s);\n", array->var->name,
                shared_offset(printer, array), size);
}

static void print_grid(Printer *printer, const IrLaunch *launch) {
    Text *text = &printer->text;
    if (launch->grid.count) {
        text_add(text, "    gk_launch_grid(&gk_call, ");
        print_arguments(printer, &launch->grid);
        text_add(text, ");\n");
    }
    if (!launch->work.count) return;
    text_add(text, "    gk_launch_seal(&gk_call);\n");
    print_block(printer, &launch->advisory_lets);
    VEC_EACH (work, launch->work) {
        text_add(text, work->indices ? "    gk_launch_work(&gk_call, " : "    gk_launch_work(&gk_call, -1");
        if (work->indices) print_value(printer, work->indices);
        text_format(text, ", %d, %d);\n", work->members_per_block * work->width, work->ahead);
    }
    if (!launch->team_chunks) return;
    text_add(text, "    gk_launch_teams(&gk_call, ");
    print_value(printer, launch->team_chunks);
    text_format(text, ", %d);\n", launch->team_ahead);
}

static void print_choice(Printer *printer, const IrKernel *fast) {
    text_format(&printer->text, "    gk_launch_prefer(&gk_call, &gk_fast, %s(",
                fast->is_small ? "gk_launch_is_small(&gk_call) && " : "");
    print_value(printer, fast->is_suited);
    text_add(&printer->text, "));\n");
}

static void print_run(Printer *printer, const IrKernel *kernel) {
    IrVars arguments = kernel_arguments(kernel);
    text_add(&printer->text, "    void *gk_args[] = {&gk");
    VEC_EACH (argument, arguments) text_format(&printer->text, ", &%s", name_of(printer, *argument));
    text_add(&printer->text, "};\n    return gk_launch_run(&gk_call, gk_args);\n}\n");
}

static void print_prototype(Output *output, const IrKernel *kernel, Text *out) {
    Printer printer = printer_new(output, kernel_facts(output->arena, kernel));
    print_kernel_head(&printer);
    text_format(out, "\n%s;\n\n", text_string(&printer.text));
    print_thunk(output, out, kernel);
}

void print_launcher(Output *output, KernelFacts *facts, Text *out) {
    const IrKernel *kernel = facts->kernel;
    const IrLaunch *launch = &kernel->launch;
    Printer printer = printer_new(output, facts);
    print_prototype(output, kernel, out);
    if (kernel->fast) print_prototype(output, kernel->fast, out);
    print_launcher_head(&printer);
    text_format(out, "%s;\n", text_string(&printer.text));
    text_add(&printer.text, " {\n");
    printer.indent = 1;
    print_description(&printer.text, kernel);
    if (kernel->fast) print_description(&printer.text, kernel->fast);
    text_add(&printer.text,
             "    gk_launch gk_call;\n    gk_context gk = gk_launch_begin(&gk_call, &gk_this, stream);\n");
    print_parts(&printer, kernel);
    print_block(&printer, &launch->lets);
    print_buffers(&printer, launch);
    VEC_EACH (requirement, launch->requirements) print_requirement(&printer, *requirement);
    VEC_EACH (array, launch->fixed_shared) print_shared(&printer, array);
    VEC_EACH (array, launch->sized_shared) print_shared(&printer, array);
    print_grid(&printer, launch);
    if (kernel->fast) print_choice(&printer, kernel->fast);
    print_run(&printer, kernel);
    text_add(out, text_string(&printer.text));
}
