// Finds the kernels of a file, and deletes their barriers one at a time.
#include "files.h"

#include "sema/sema.h"
#include "support.h"

typedef struct {
    Arena *arena;
    bool has_unsafe;
    VEC(Span) barriers;
} Survey;

static void survey_stmt(void *context, IrStmt *stmt) {
    Survey *survey = context;
    survey->has_unsafe |= stmt->is_unsafe;
    if (!barrier_of(stmt)) return;
    const Span span = barrier_of(stmt)->span;
    VEC_EACH (known, survey->barriers)
        if (is_same_place(*known, span)) return;
    VEC_PUSH(survey->arena, survey->barriers, span);
}

static void survey_expr(void *context, IrExpr *expr) {
    ((Survey *)context)->has_unsafe |= expr->is_unsafe;
}

static Survey survey_kernel(Arena *arena, const IrKernel *kernel) {
    Survey survey = {.arena = arena};
    ir_walk(&kernel->function.body,
            &(IrVisitor){.stmt = survey_stmt, .expr = survey_expr, .context = &survey});
    return survey;
}

static IrProgram lower_file(Arena *arena, const char *path) {
    const IrProgram *program =
        lower_text(arena, path, read_text(arena, path), &(Diagnostics){.arena = arena});
    return program ? *program : (IrProgram){0};
}

static Subject subject_of(Arena *arena, const Source *source, const IrKernel *kernel) {
    const char *name = kernel->function.name;
    return (Subject){source->path, source->text, name,
                     .label = arena_format(arena, "%s in %s", name, source->path)};
}

void add_kernels(Arena *arena, const char *path, Subjects *subjects) {
    const IrProgram program = lower_file(arena, path);
    VEC_EACH (kernel, program.kernels)
        if (!survey_kernel(arena, *kernel).has_unsafe)
            VEC_PUSH(arena, *subjects, subject_of(arena, program.source, *kernel));
}

static Subject without_barrier(Arena *arena, Subject subject, Span barrier) {
    subject.deleted = barrier;
    subject.label = arena_format(arena, "%s, without the barrier at %s:%u", subject.label,
                                 barrier.source->path, span_line(barrier));
    return subject;
}

void add_barrier_deletions(Arena *arena, const char *path, Subjects *subjects) {
    const IrProgram program = lower_file(arena, path);
    VEC_EACH (kernel, program.kernels) {
        const Survey survey = survey_kernel(arena, *kernel);
        if (survey.has_unsafe || !survey.barriers.count) continue;
        Diagnostics diagnostics = {.arena = arena};
        check_kernels(kernel, 1, (CheckOptions){0}, &diagnostics);
        if (diagnostics.error_count) continue;
        VEC_EACH (barrier, survey.barriers)
            VEC_PUSH(arena, *subjects,
                     without_barrier(arena, subject_of(arena, program.source, *kernel), *barrier));
    }
}
