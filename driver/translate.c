// Reads an input, runs the passes, and writes all of its outputs or none.
#include "driver/translate.h"

#include "driver/compile.h"
#include "driver/depfile.h"
#include "driver/files.h"
#include "driver/resource.h"
#include "driver/standalone.h"
#include "emit/emit.h"
#include "emit/python/python.h"

#include <string.h>

typedef VEC(OutputFile) OutputFiles;

static bool outputs_are_distinct(Arena *arena, OutputFiles outputs, Strings inputs) {
    VEC_EACH (output, outputs) {
        VEC_EACH (input, inputs)
            if (is_same_file(arena, *input, output->path))
                return complain("'%s' is %s, so it cannot be an output too", *input,
                                input == inputs.items ? "the input" : "imported");
        for (const OutputFile *earlier = outputs.items; earlier < output; earlier++)
            if (is_same_file(arena, earlier->path, output->path))
                return complain("two outputs name the same file, '%s'", output->path);
    }
    return true;
}

static bool write_all(Arena *arena, const Options *options, const IrProgram *program, Strings inputs) {
    OutputFiles outputs = {0};
    if (options->writes_depfile) {
        const char *rules = print_depfile(arena, options, inputs);
        if (!rules) return false;
        VEC_PUSH(arena, outputs, (OutputFile){depfile_path(arena, options), rules});
    }
    if (options->header) {
        const char *header = print_header(arena, program);
        VEC_PUSH(
            arena, outputs,
            (OutputFile){options->header, options->standalone ? standalone_header(arena, header) : header});
    }
    if (options->output) {
        const char *cuda = print_cuda(arena, program);
        if (options->python) {
            PythonBinding binding = print_python(arena, program, resource_text("runtime/python/binding.py"));
            cuda = arena_format(arena, "%s%s", cuda, binding.entries);
            VEC_PUSH(arena, outputs, (OutputFile){options->python, binding.module});
        }
        VEC_PUSH(arena, outputs,
                 (OutputFile){options->output, options->standalone ? standalone_cuda(arena, cuda) : cuda});
    }
    return outputs_are_distinct(arena, outputs, inputs) && write_outputs(arena, outputs.items, outputs.count);
}

ExitStatus translate(Arena *arena, const Options *options, const char *path, Report *report) {
    const Source *source = read_source(arena, path);
    if (!source) return EXIT_TROUBLE;
    Diagnostics diagnostics = {.arena = arena, .muted = options->muted};
    if (strspn(source->text, " \t\r\n") == source->length)
        diagnostic_warning(&diagnostics, CODE_UNUSED, (Span){source, 0, 0}, "this file is empty");
    Inputs inputs = {.folders = options->folders, .definitions = options->definitions};
    bool needs_code = options->output || options->dump_ir || options->remarks;
    IrProgram *program =
        compile_source(arena, source, &inputs, (CheckOptions){.drops_checks = needs_code}, &diagnostics);
    if (program && needs_code)
        compile_for_printing(program, (Preparation){.optimises = options->optimises,
                                                    .dump = options->dump_ir ? stdout : NULL,
                                                    .remarks = options->remarks ? &diagnostics : NULL});
    if (!report_add(report, &diagnostics) || !program) return EXIT_REJECTED;
    Strings paths = {0};
    VEC_PUSH(arena, paths, path);
    VEC_EACH (imported, inputs.imported) VEC_PUSH(arena, paths, (*imported)->path);
    return write_all(arena, options, program, paths) ? EXIT_OK : EXIT_TROUBLE;
}
