// Asks gpuc's passes for a verdict on a kernel, and translates it regardless.
#include "subject.h"

#include "base/text.h"
#include "driver/compile.h"
#include "driver/files.h"
#include "emit/emit.h"
#include "sema/sema.h"
#include "support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

IrProgram *lower_text(Arena *arena, const char *path, const char *text, Diagnostics *diagnostics) {
    AstFile *file = load_files(arena, source_new(arena, path, text, strlen(text)), (Strings){0},
                               &(Sources){0}, diagnostics);
    if (!file) return NULL;
    resolve_names(arena, file, diagnostics);
    IrProgram *program = lower_program(arena, file, diagnostics);
    return diagnostics->error_count ? NULL : program;
}

typedef struct {
    Arena *arena;
    IrExprs found;
} Checks;

static void collect_check(void *context, IrExpr *expr) {
    Checks *checks = context;
    if (expr->is_checked) VEC_PUSH(checks->arena, checks->found, expr);
}

static void mark_as_proved(Arena *arena, IrExpr *check) {
    Source *twin = arena_copy(arena, check->span.source, sizeof *twin);
    twin->path = PROVED_CHECK_FILE;
    check->span.source = twin;
}

static void restore_check(void *arena, IrExpr *expr) {
    if (expr->kind == IR_CHECK && !expr->is_checked) mark_as_proved(arena, expr);
    if (expr->kind == IR_CHECK && expr->check == CHECK_ASSERT && !expr->text) expr->text = "an assumption";
    if (expr->span.source && strcmp(expr->span.source->path, PROVED_CHECK_FILE) == 0) expr->is_checked = true;
}

// The linker puts this in the place of the pass that drops proved checks. Dropping one wrongly may do no
// visible harm, as when an index overruns into the next row. So it stays, marked to give it away if it fails.
void keep_proved_checks(IrKernel *kernel) __asm__("__wrap_drop_proved_checks");
void keep_proved_checks(IrKernel *kernel) {
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = restore_check, .context = kernel->arena});
}

static IrKernel *find_kernel(const IrProgram *program, const char *name) {
    VEC_EACH (kernel, program->kernels)
        if (!name || strcmp((*kernel)->function.name, name) == 0) return *kernel;
    return NULL;
}

const IrExpr *barrier_of(const IrStmt *stmt) {
    const bool is_barrier =
        stmt->kind == IR_EVALUATE && ir_is_intrinsic(stmt_operand(stmt, 0), INTRINSIC_SYNC);
    return is_barrier ? stmt_operand(stmt, 0) : NULL;
}

bool is_same_place(Span a, Span b) {
    return a.start == b.start && strcmp(a.source->path, b.source->path) == 0;
}

static void delete_barrier(void *context, IrStmt *stmt, IrBlock *out) {
    const Subject *subject = context;
    if (!barrier_of(stmt) || !is_same_place(barrier_of(stmt)->span, subject->deleted))
        VEC_PUSH(subject->kernel->arena, *out, stmt);
}

void subject_check(Arena *arena, Subject *subject, CheckOptions options) {
    subject->diagnostics = (Diagnostics){.arena = arena};
    const IrProgram *program = lower_text(arena, subject->path, subject->text, &subject->diagnostics);
    subject->program = program;
    subject->kernel = program ? find_kernel(program, subject->kernel_name) : NULL;
    if (!subject->kernel) return;
    if (subject->deleted.source) ir_rewrite(&subject->kernel->function.body, delete_barrier, subject);
    Checks checks = {.arena = arena};
    ir_walk(&subject->kernel->function.body, &(IrVisitor){.expr = collect_check, .context = &checks});
    check_kernels(&subject->kernel, 1, options, &subject->diagnostics);
    VEC_EACH (check, checks.found)
        if (!(*check)->is_checked) mark_as_proved(arena, *check);
}

const Diagnostic *subject_error(const Subject *subject) {
    VEC_EACH (diagnostic, subject->diagnostics.list)
        if ((*diagnostic)->severity == SEVERITY_ERROR) return *diagnostic;
    return NULL;
}

const char *translate_unchecked(Arena *arena, IrProgram *program) {
    compile_for_printing(program, (Preparation){0});
    return print_cuda(arena, program);
}

static void print_launcher(Text *out, const IrKernel *kernel) {
    text_format(out, "gk_status %s_run(void *const *buffers) {\n", kernel->function.name);
    text_format(out, "    return %s_launch(NULL", kernel->function.name);
    for (uint32_t i = 0; i < kernel->signature.count; i++) {
        const IrVar *param = kernel->signature.items[i];
        const bool is_buffer = param->kind != VAR_VALUE && param->space == SPACE_GLOBAL;
        text_format(out, is_buffer ? ", (%s *)buffers[%u]" : ", *(%s *)buffers[%u]", param->type->c_name, i);
    }
    text_add(out, ");\n}\n");
}

static void rename_table(void *context, IrExpr *expr) {
    const IrKernel *kernel = context;
    const char *prefix = kernel->function.name;
    if (expr->kind == IR_PLACE && expr->var->table && strncmp(expr->var->name, prefix, strlen(prefix)) != 0)
        expr->var->name = arena_format(kernel->arena, "%s_%s", prefix, expr->var->name);
}

// Subjects come from different files, whose names may clash.
static void add_renamed(Arena *arena, IrProgram *program, const Subject *subject) {
    IrKernel *kernel = subject->kernel;
    kernel->function.name = arena_format(arena, "subject%u", program->kernels.count);
    VEC_PUSH(arena, program->kernels, kernel);
    VEC_EACH (type, subject->program->structs) {
        ((Type *)*type)->c_name = arena_format(arena, "%s_%s", kernel->function.name, (*type)->c_name);
        VEC_PUSH(arena, program->structs, *type);
    }
    ir_walk(&kernel->function.body, &(IrVisitor){.expr = rename_table, .context = kernel});
}

// The three renamed functions are run.c's.
static const char *translate_together(Arena *arena, Subjects subjects) {
    IrProgram program = {.source = source_new(arena, "subjects", "", 0)};
    Text launchers = {.arena = arena};
    VEC_EACH (subject, subjects) {
        if (!subject->kernel) continue;
        add_renamed(arena, &program, subject);
        IrProgram alone = {.kernels = {.items = &subject->kernel, .count = 1}};
        compile_for_printing(&alone,
                             (Preparation){.optimises = subject->optimises && !subject_error(subject)});
        print_launcher(&launchers, subject->kernel);
    }
    return arena_format(arena,
                        "#define gk_launch_run run_launch\n#define gk_emulator_fault run_fail\n"
                        "#define gk_launch_resident_blocks run_resident_blocks\n%s%s",
                        print_cuda(arena, &program), text_string(&launchers));
}

static void *compile_and_open(Arena *arena, const char *code, const char *compiler) {
    const char *temporary = getenv("TMPDIR");
    char *folder = arena_format(arena, "%s/judge-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) give_up("cannot make the folder '%s'", folder);
    const char *source = arena_format(arena, "%s/subjects.c", folder),
               *binary = arena_format(arena, "%s/subjects.so", folder),
               *command =
                   arena_format(arena, "%s -g0 -pipe -fPIC -shared '%s' -o '%s'", compiler, source, binary);
    if (!write_outputs(arena, &(OutputFile){source, code}, 1) || system(command) != 0)
        give_up("this failed: %s", command);
    void *library = dlopen(binary, RTLD_NOW);
    if (!library) give_up("%s", dlerror());
    unlink(source);
    unlink(binary);
    rmdir(folder);
    return library;
}

void subjects_load(Arena *arena, Subjects subjects, const char *compiler) {
    void *library = compile_and_open(arena, translate_together(arena, subjects), compiler);
    VEC_EACH (subject, subjects)
        if (subject->kernel)
            subject->launcher =
                (Launcher *)dlsym(library, arena_format(arena, "%s_run", subject->kernel->function.name));
}
