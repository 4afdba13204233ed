// What the printers of generated C share.
#ifndef EMIT_PRINT_PRINT_H
#define EMIT_PRINT_PRINT_H

#include "base/map.h"
#include "base/text.h"
#include "emit/emit.h"

// What the whole output file needs, gathered while its kernels are printed.
typedef struct {
    Arena *arena;
    const IrProgram *program;
    Text atomics, tables, functions;
    Map table_names, struct_names;
    Map atomic_names;   // those already defined
    Map function_names; // a function's text -> its C name
    Map function_counts;
    bool is_header, prints, uses_halves, is_scheduled, has_caches;
} Output;

typedef struct {
    const IrKernel *kernel;
    const char **names;      // by variable
    const IrArray **layouts; // by shared root
    bool has_acquiring_fence;
} KernelFacts;

// Prints one C function.
typedef struct {
    Output *output;
    KernelFacts *facts;
    Text text;
    Map names; // C name -> its state
    VEC(const char *) in_scope;
    const Source *source; // of the `#line` in force, if any
    uint32_t line;        // that the next line of text counts as
    size_t indent;
    bool uses_context;
} Printer;

// names.c
Output output_new(Arena *arena, const IrProgram *program, bool is_header);
Printer printer_new(Output *output, KernelFacts *facts);
KernelFacts *kernel_facts(Arena *arena, const IrKernel *kernel);
// A name like `wanted` that C, C++ and CUDA leave free, and that nothing in scope has.
const char *claim_name(Printer *printer, const char *wanted);
const char *declare_name(Printer *printer, const IrVar *var);
// Frees the names that were claimed since `in_scope` had that count.
void release_names(Printer *printer, uint32_t count);
void print_string(Text *text, const char *string);
const char *c_field_name(const Output *output, const Field *field);
const char *c_kernel_name(const IrKernel *kernel, const char *suffix);
const char *c_type_name(const Output *output, const Type *type);
// The C type of a parameter or `let`, ready for its name to follow.
const char *c_type_of(const Output *output, const IrVar *var);

// expr.c
void print_value(Printer *printer, const IrExpr *expr);
void print_arguments(Printer *printer, const IrExprs *operands);
// As an operand of `<`.
void print_comparand(Printer *printer, const IrExpr *expr);
void print_cast(Printer *printer, const Type *type, const IrExpr *expr);
// The argument that tells a check where it is.
void print_site(Printer *printer, Span span);
// The C operator that computes it exactly, or null.
const char *c_operator(const IrExpr *expr);

// place.c
void print_place(Printer *printer, const IrExpr *place);
// A value, or a place's address.
void print_argument(Printer *printer, const IrExpr *expr);
void print_load(Printer *printer, const IrExpr *place);
void print_store(Printer *printer, const IrStmt *store);
void print_move(Printer *printer, const IrStmt *move);

// data.c
// All the program's structs, or for a header those that its launchers use.
void print_structs(const Output *output, Text *out);
// Returns the table's C name, and has the output define it once.
const char *define_table(Output *output, const IrVar *table);

// atomic.c
void print_atomic(Printer *printer, const IrExpr *atomic, bool is_result_used);
void print_cache_operation(Printer *printer, const IrExpr *operation);
// Whether the output has yet to define that name. From now on it counts as defined.
bool is_new_definition(Output *output, const char *name);
extern const char *const space_names[];

// intrinsic.c
void print_intrinsic(Printer *printer, const IrExpr *expr, bool is_result_used);

// function.c
void print_call(Printer *printer, const IrExpr *call);
void print_block(Printer *printer, const IrBlock *block);
const char *shared_offset(const Printer *printer, const IrArray *layout);
// What the launcher passes to the kernel, after the context.
IrVars kernel_arguments(const IrKernel *kernel);
// Prints `GK_KERNEL(...) void name(...)`, and brings the parameters into scope.
void print_kernel_head(Printer *printer);
void print_kernel(Printer *printer);

// launcher.c
void print_launcher_head(Printer *printer);
void print_launcher(Output *output, KernelFacts *facts, Text *out);

#endif
