// The passes of the compiler, in order.
#include "driver/compile.h"

#include "emit/emit.h"
#include "sema/ir/intervals.h"

IrProgram *compile_source(Arena *arena, const Source *source, Inputs *inputs, CheckOptions options,
                          Diagnostics *diagnostics) {
    inputs->imported = (Sources){0};
    AstFile *file = load_files(arena, source, inputs->folders, &inputs->imported, diagnostics);
    if (file) apply_definitions(arena, file->program, inputs->definitions, diagnostics);
    if (!file || diagnostics->error_count) return NULL;
    resolve_names(arena, file, diagnostics);
    IrProgram *program = lower_program(arena, file, diagnostics);
    check_kernels(program->kernels.items, program->kernels.count, options, diagnostics);
    warn_of_unused_names(file, diagnostics);
    return diagnostics->error_count ? NULL : program;
}

// Lowering brings checks and loops of its own.
static void prove_by_intervals(IrKernel *kernel) {
    analyse_intervals(kernel, NULL);
}

static const struct {
    const char *name;
    void (*run)(IrKernel *kernel);
} passes[] = {
#define PASS(function)                                                                                       \
    { #function, function }
    PASS(expand_collectives),
    PASS(lower_arrays),
    PASS(join_lanes),
    PASS(lower_loops),
    PASS(prove_by_intervals),
    PASS(drop_proved_checks),
    PASS(ir_flatten_checks),
    PASS(lower_addresses),
    PASS(hoist_shared),
    PASS(narrow_integers),
    PASS(tidy),
};

static void run_passes(IrKernel *kernel, FILE *dump) {
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        passes[i].run(kernel);
        if (dump) fprintf(dump, "; after %s\n%s", passes[i].name, ir_dump(kernel));
    }
    ir_verify(kernel);
}

void compile_for_printing(IrProgram *program, Preparation preparation) {
    VEC_EACH (each, program->kernels) {
        IrKernel *kernel = *each;
        if (preparation.dump) fprintf(preparation.dump, "; as checked\n%s", ir_dump(kernel));
        if (preparation.optimises)
            optimise(kernel,
                     preparation.remarks ? preparation.remarks : &(Diagnostics){.arena = kernel->arena});
        run_passes(kernel, preparation.dump);
        if (kernel->fast) run_passes(kernel->fast, preparation.dump);
        if (preparation.remarks) remark_on_checks(kernel->fast ? kernel->fast : kernel, preparation.remarks);
    }
}
