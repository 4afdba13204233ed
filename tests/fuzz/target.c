// libFuzzer's entry point: takes an input through every pass and printer.
#include "driver/compile.h"
#include "emit/emit.h"
#include "sema/prove/prove.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { LEAVE_OUT_OF_CORPUS = -1, ONE_PROVED_IN = 17 };

// The linker puts the first in place of `prove_kernel`, which takes a hundred times as long as the rest.
__typeof__(prove_kernel) prove_sometimes __asm__("__wrap_prove_kernel"), prove_really
    __asm__("__real_prove_kernel");

void prove_sometimes(const Check *check, LoopIntervals *intervals, Solver *solver, CheckOptions options) {
    if (check->kernel->function.span.source->length % ONE_PROVED_IN == 0)
        prove_really(check, intervals, solver, options);
}

static void translate(Arena *arena, const Source *source, bool optimises) {
    Diagnostics diagnostics = {.arena = arena};
    IrProgram *program =
        compile_source(arena, source, &(Inputs){0}, (CheckOptions){.drops_checks = true}, &diagnostics);
    REQUIRE(program || diagnostics.error_count);
    if (!program) return;
    compile_for_printing(program, (Preparation){.optimises = optimises, .remarks = &diagnostics});
    print_cuda(arena, program);
    print_header(arena, program);
}

// An import would make the outcome depend on other files.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    const char *text = arena_string(&arena, (const char *)data, size);
    bool imports = strstr(text, "import") || strlen(text) < size;
    if (!imports) translate(&arena, source_new(&arena, "input.gk", text, size), size % 4 != 0);
    arena_release(&arena);
    return imports ? LEAVE_OUT_OF_CORPUS : 0;
}
