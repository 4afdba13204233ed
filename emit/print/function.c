// Prints statements, functions and kernels, each line of C tied by `#line` to its line of gk.
#include "emit/print/print.h"

#include <inttypes.h>
#include <string.h>

enum { INDENT = 4, DEEPEST_INDENT = 24 };

static void end_line(Printer *printer, const char *text) {
    text_format(&printer->text, "%s\n", text);
    printer->line++;
}

static void indent(Printer *printer) {
    text_repeat(&printer->text, ' ',
                INDENT * (printer->indent < DEEPEST_INDENT ? printer->indent : DEEPEST_INDENT));
}

// The launcher has no `#line`, and so no source.
static void start_line(Printer *printer, Span span) {
    uint32_t line = span_line(span);
    if (printer->source == span.source && printer->line + 1 == line) end_line(printer, "");
    if (printer->source && (printer->source != span.source || printer->line != line)) {
        text_format(&printer->text, "#line %u", line);
        if (printer->source != span.source) {
            text_add(&printer->text, " ");
            print_string(&printer->text, span.source->path);
        }
        text_add(&printer->text, "\n");
        printer->source = span.source;
        printer->line = line;
    }
    indent(printer);
}

static void print_body(Printer *printer, const IrBlock *block) {
    uint32_t names = printer->in_scope.count;
    printer->indent++;
    print_block(printer, block);
    printer->indent--;
    release_names(printer, names);
    indent(printer);
    text_add(&printer->text, "}");
}

static void print_definition(Printer *printer, const char *type, const IrStmt *stmt) {
    text_format(&printer->text, "%s%s", type, declare_name(printer, stmt->var));
    if (!stmt->operands.count) return;
    text_add(&printer->text, " = ");
    print_argument(printer, stmt_operand(stmt, 0));
}

static void print_let(Printer *printer, const IrStmt *stmt) {
    if (stmt->var->kind == VAR_VALUE) text_add(&printer->text, "const ");
    print_definition(printer, c_type_of(printer->output, stmt->var), stmt);
}

const char *shared_offset(const Printer *printer, const IrArray *layout) {
    return layout->offset_param ? printer->facts->names[layout->offset_param->id]
                                : arena_format(printer->text.arena, "%u", layout->offset);
}

static void print_declare(Printer *printer, const IrStmt *stmt) {
    const IrVar *var = stmt->var;
    Text *text = &printer->text;
    if (var->space == SPACE_LOCAL) {
        print_definition(printer, arena_format(text->arena, "%s ", var->type->c_name), stmt);
        int64_t size = shape_constant_size(var->shape);
        if (var->shape.rank) text_format(text, "[%" PRId64 "]", size ? size : 1);
        return;
    }
    if (!var->is_param) {
        print_definition(printer, c_type_of(printer->output, var), stmt);
        text_format(text, " = GK_SHARED(%s, %s)%s", var->type->c_name,
                    shared_offset(printer, printer->facts->layouts[var->root->id]),
                    stmt->can_repeat ? "; " : "");
    }
    if (stmt->can_repeat) text_format(text, "GK_UNWRITTEN(%s)", printer->facts->names[var->id]);
}

static void print_if(Printer *printer, const IrStmt *stmt) {
    text_add(&printer->text, "if (");
    print_value(printer, stmt_operand(stmt, 0));
    end_line(printer, ") {");
    print_body(printer, &stmt->body);
    if (!stmt->otherwise.count) return;
    const IrStmt *first = stmt->otherwise.items[0];
    if (stmt->otherwise.count == 1 && first->kind == IR_IF) {
        text_add(&printer->text, " else ");
        print_if(printer, first);
    } else {
        end_line(printer, " else {");
        print_body(printer, &stmt->otherwise);
    }
}

static void print_for_head(Printer *printer, const IrStmt *loop) {
    Text *text = &printer->text;
    const IrExpr *end = stmt_operand(loop, 1), *step = stmt_operand(loop, 2);
    const char *counter = declare_name(printer, loop->counters.items[0]);
    text_format(text, "for (%s %s = ", loop->counters.items[0]->type->c_name, counter);
    print_value(printer, stmt_operand(loop, 0));
    text_format(text, "; %s < ", counter);
    print_comparand(printer, end);
    if (ir_is_integer(step, 1)) {
        text_format(text, "; %s++", counter);
        return;
    }
    text_format(text, "; %s ", counter);
    text_add(text, loop->is_checked ? arena_format(text->arena, "= gk_next(%s, ", counter) : "+= ");
    print_value(printer, step);
    if (!loop->is_checked) return;
    text_add(text, ", ");
    print_value(printer, end);
    text_add(text, ")");
}

static void print_loop(Printer *printer, const IrStmt *loop) {
    uint32_t names = printer->in_scope.count;
    if (loop->unroll == UNROLL_FULLY) text_add(&printer->text, "GK_UNROLL ");
    if (loop->unroll > 0) text_format(&printer->text, "GK_UNROLL_BY(%d) ", loop->unroll);
    if (loop->kind == IR_FOR) {
        print_for_head(printer, loop);
        end_line(printer, ") {");
    } else {
        text_add(&printer->text, "while (");
        print_value(printer, stmt_operand(loop, 0));
        end_line(printer, ") { GK_KEEP_LOOP();");
    }
    print_body(printer, &loop->body);
    release_names(printer, names);
}

static void print_evaluation(Printer *printer, const IrExpr *expr) {
    if (expr->kind == IR_INTRINSIC) {
        print_intrinsic(printer, expr, false);
    } else {
        print_value(printer, expr);
    }
}

static void print_return(Printer *printer, const IrStmt *stmt) {
    text_add(&printer->text, stmt->operands.count ? "return " : "return");
    print_arguments(printer, &stmt->operands);
}

static void print_stmt(Printer *printer, const IrStmt *stmt) {
    start_line(printer, stmt->span);
    switch (stmt->kind) {
    case IR_LET: print_let(printer, stmt); break;
    case IR_DECLARE: print_declare(printer, stmt); break;
    case IR_STORE: print_store(printer, stmt); break;
    case IR_EVALUATE: print_evaluation(printer, stmt_operand(stmt, 0)); break;
    case IR_IF: print_if(printer, stmt); break;
    case IR_WHILE:
    case IR_FOR: print_loop(printer, stmt); break;
    case IR_BREAK: text_add(&printer->text, "break"); break;
    case IR_CONTINUE: text_add(&printer->text, "continue"); break;
    case IR_RETURN: print_return(printer, stmt); break;
    case IR_COPY: print_move(printer, stmt); break;
    case IR_FILL:
    case IR_SPLIT: UNREACHABLE();
    }
    end_line(printer, stmt->kind == IR_IF || stmt_is_loop(stmt) ? "" : ";");
}

void print_block(Printer *printer, const IrBlock *block) {
    VEC_EACH (stmt, *block) print_stmt(printer, *stmt);
}

// Returns the `#line` that must stand before the function's head.
static const char *begin_function(Printer *printer, Span span) {
    Text directive = {.arena = printer->text.arena};
    printer->source = span.source;
    printer->line = span_line(span);
    text_format(&directive, "\n#line %u ", printer->line);
    print_string(&directive, span.source->path);
    return text_string(&directive);
}

static void finish_function(Printer *printer, const IrFunction *function) {
    end_line(printer, " {");
    print_body(printer, &function->body);
    end_line(printer, "");
}

typedef struct {
    const char *name;
    bool uses_context;
} Definition;

// Copies that print alike are one C function.
static const Definition *define_function(const Printer *caller, const IrFunction *function) {
    Output *output = caller->output;
    Arena *arena = output->arena;
    Printer printer = printer_new(output, caller->facts);
    const char *directive = begin_function(&printer, function->span);
    VEC_EACH (param, function->params)
        text_format(&printer.text, "%s%s%s", param == function->params.items ? "" : ", ",
                    c_type_of(output, *param), declare_name(&printer, *param));
    text_add(&printer.text, ")");
    finish_function(&printer, function);
    const char *result = function->result ? function->result->c_name : "void";
    void **known = map_string_slot(
        arena, &output->function_names,
        arena_format(arena, "%s %s %s %s", directive, result, function->name, text_string(&printer.text)));
    if (*known) return *known;
    const char *stem = function->name;
    void **copies = map_string_slot(arena, &output->function_counts, stem);
    if (!*copies) *copies = NEW_ARRAY(arena, unsigned, 1);
    unsigned number = ++*(unsigned *)*copies;
    const char *name =
        number == 1 ? arena_format(arena, "%s_fn", stem) : arena_format(arena, "%s_fn%u", stem, number);
    const char *context = printer.uses_context
                              ? (function->params.count ? "gk_context gk, " : "gk_context gk")
                          : function->params.count ? ""
                                                   : "void";
    text_format(&output->functions, "%s\nGK_FUNCTION %s %s(%s%s", directive, result, name, context,
                text_string(&printer.text));
    return *known = NEW(arena, Definition, name, printer.uses_context);
}

void print_call(Printer *printer, const IrExpr *call) {
    const Definition *definition = define_function(printer, call->function);
    printer->uses_context |= definition->uses_context;
    text_format(&printer->text, "%s(%s", definition->name,
                !definition->uses_context ? ""
                : call->operands.count    ? "gk, "
                                          : "gk");
    print_arguments(printer, &call->operands);
    text_add(&printer->text, ")");
}

IrVars kernel_arguments(const IrKernel *kernel) {
    IrVars arguments = {0};
    VEC_EACH (param, kernel->function.params) VEC_PUSH(kernel->arena, arguments, *param);
    VEC_EACH (array, kernel->launch.sized_shared) VEC_PUSH(kernel->arena, arguments, array->offset_param);
    return arguments;
}

// The launcher refuses a written buffer that overlaps another, so one that is only read never changes.
void print_kernel_head(Printer *printer) {
    const IrKernel *kernel = printer->facts->kernel;
    Text *text = &printer->text;
    if (kernel->blocks_per_sm) {
        text_format(text, "GK_KERNEL_RESIDENT(%d, %d)", kernel_block_size(kernel), kernel->blocks_per_sm);
    } else {
        text_format(text, "GK_KERNEL(%d)", kernel_block_size(kernel));
    }
    text_format(text, " void %s(gk_context gk", c_kernel_name(kernel, "kernel"));
    IrVars arguments = kernel_arguments(kernel);
    VEC_EACH (each, arguments) {
        bool is_restricted = (*each)->kind == VAR_STORAGE && !(*each)->is_writable;
        text_format(text, ", %s%s%s", c_type_of(printer->output, *each), is_restricted ? "GK_RESTRICT " : "",
                    declare_name(printer, *each));
    }
    text_add(text, ")");
}

void print_kernel(Printer *printer) {
    const IrFunction *function = &printer->facts->kernel->function;
    text_format(&printer->text, "%s\n", begin_function(printer, function->span));
    print_kernel_head(printer);
    finish_function(printer, function);
}
