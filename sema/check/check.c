// Runs the checks in the order in which they hide one another.
#include "sema/check/check.h"

#include "sema/prove/prove.h"

void note_call_path(Diagnostic *diagnostic, const CallPath *path) {
    enum { MOST_NOTES = 4 };
    for (int notes = 0; path; path = path->outer)
        if (notes++ < MOST_NOTES || !path->outer)
            diagnostic_note(diagnostic, path->call->span, "in this call of `%s`", path->call->function->name);
}

int field_offset(const IrExpr *place) {
    if (place->kind == IR_PLACE) return place->var->kind == VAR_ALIAS ? field_offset(place->var->value) : 0;
    return field_offset(ir_operand(place, 0)) + (place->kind == IR_FIELD ? place->field->first_scalar : 0);
}

static void check_kernel(IrKernel *kernel, Solver *solver, CheckOptions options, Diagnostics *diagnostics) {
    static void (*const checks[])(const Check *) = {check_stale_views, check_divergence, check_atomic_alias};
    Arena scratch = {0};
    LoopIntervals intervals = {.arena = &scratch};
    analyse_intervals(kernel, &intervals);
    Check check = {&scratch, kernel, analyse_uniformity(&scratch, kernel), diagnostics};
    uint32_t errors = diagnostics->error_count, reported = diagnostics->list.count;
    for (size_t i = 0; i < COUNT_OF(checks) && diagnostics->error_count == errors; i++) checks[i](&check);
    if (diagnostics->error_count == errors) prove_kernel(&check, &intervals, solver, options);
    note_instance(kernel, diagnostics, reported);
    arena_release(&scratch);
}

void check_kernels(IrKernel *const *kernels, size_t count, CheckOptions options, Diagnostics *diagnostics) {
    Solver *solver = solver_new(diagnostics->arena);
    for (size_t i = 0; i < count; i++) check_kernel(kernels[i], solver, options, diagnostics);
    solver_close(solver);
}
