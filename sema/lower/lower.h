// Lowering: types the syntax tree and builds the IR, with a fresh instance of a function for each call.
// This header is what the files of this folder share.
#ifndef SEMA_LOWER_LOWER_H
#define SEMA_LOWER_LOWER_H

#include "sema/ir/build.h"
#include "sema/sema.h"

typedef struct Lowerer Lowerer;
typedef struct Operand Operand;
typedef struct TypeSpec TypeSpec;
typedef struct Call Call;

typedef enum {
    OPERAND_UNBOUND,  // a name whose meaning is not known yet
    OPERAND_ERROR,    // silences every error that would follow from it
    OPERAND_NOTHING,  // expr: a call with no result
    OPERAND_VALUE,    // expr
    OPERAND_PLACE,    // expr: an array, a scalar that has not been read yet, or a Counter
    OPERAND_WRAPPER,  // expr: a place inside Atomic or SharedAtomic
    OPERAND_TYPE,     // type
    OPERAND_GROUP,    // group
    OPERAND_FUNCTION, // callee
    OPERAND_AXES,     // axes: something with .x, .y and .z
    OPERAND_ORDER,    // order
    OPERAND_SCOPE,    // scope
    OPERAND_STRING,
} OperandKind;

typedef enum {
    AXES_THREAD_ID,
    AXES_BLOCK_ID,
    AXES_BLOCK_DIM,
    AXES_GRID_DIM,
    AXES_GLOBAL_ID,
    AXES_GLOBAL_DIM
} Axes;

typedef Operand Builtin(Lowerer *lowerer, const Call *call);

// A function of the user's, else a built-in with a rule of its own, else a pure operation.
typedef struct {
    const AstItem *item;
    Builtin *builtin;
    Op op;
    bool must_be_pure;         // it was passed to `reduce` or `scan`
    const TypeSpec *signature; // of the parameter through which it is called
} Callee;

// What an expression means. Values, places and wrappers exist at run time; the rest only here.
struct Operand {
    OperandKind kind;
    Span span;
    const Span *wrapped_at; // the fixed-width arithmetic, which may have wrapped, that gave this value
    union {
        IrExpr *expr;
        const Type *type;
        Group group;
        const Callee *callee;
        Axes axes;
        Order order;
        Scope scope;
    };
};

// What a written type means: the kind of operand that it describes, and that kind's particulars.
struct TypeSpec {
    OperandKind kind;
    const Type *type;
    Shape shape;
    Space space; // of a wrapper
    Group group;
    VEC(TypeSpec) params;
    const TypeSpec *result;
};

// An argument is lowered once enough is known of the type that it needs; until then `value` is unbound.
typedef struct {
    AstExpr *syntax;
    Operand value;
} Argument;

struct Call {
    const char *name;
    Span span;
    Argument *args;
    uint32_t count;
    const Type *hint; // the type that the context wants, if it wants one
    Operand receiver; // of a method
};

typedef struct Loop {
    struct Loop *outer;
    const AstStmt *syntax;
    bool is_split, has_break;
} Loop;

// One instance of a function, kernel or constant.
typedef struct Frame {
    const AstItem *item;
    Operand *slots;
    struct Frame *caller;
    Span call;
    TypeSpec result;
    IrVar *result_place; // if the result is an array or aggregate
    Loop *loop;
    bool can_repeat; // a loop surrounds this point, here or in a caller
    bool is_unsafe;
} Frame;

typedef struct {
    bool is_reached, is_being_evaluated;
    Operand values[TYPE_COUNT];        // a constant's, by the type that its context wants; a struct's, first
    const IrKernel *users[TYPE_COUNT]; // the kernel whose variable a table in `values` is
} ItemState;

typedef struct {
    IrVar *whole;
    IrVars parts; // of an aggregate that is passed by value
} DeclaredParam;

// What starts afresh with each kernel.
typedef struct {
    IrKernel *kernel;
    DeclaredParam *declared; // by slot
    bool has_failed;
    bool is_probe;    // an uncalled function is being checked, as far as that is possible with no context
    bool knows_block; // the block's shape is known
    bool is_in_grid_clause;
    bool has_reported_launch, has_reported_tile, has_reported_divergence, is_exhausted;
    bool has_plain_use; // of a wrapper, in this statement
    uint32_t nodes;
    Wide local_bytes;
} Unit;

struct Lowerer {
    Arena *arena;
    Diagnostics *diagnostics;
    const AstFile *prelude;
    IrProgram *program;
    const IrFunction *last_expansion; // the prelude's, for the collective that was lowered last
    Map items;                        // AstItem address -> ItemState
    uint32_t copied_nodes, depth;
    Unit unit;
    Frame *frame;
    IrBlock *block;
};

// context.c
Builder builder_at(const Lowerer *lowerer, Span span);
// The span itself, or if it lies in the prelude, that of the user's call.
Span user_span(const Lowerer *lowerer, Span span);
Diagnostic *report(Lowerer *lowerer, DiagnosticCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
// Reports a wrapper that is `how` ("read", say) plainly. Lowering goes on with its cells.
Diagnostic *report_plain_use(Lowerer *lowerer, Operand *wrapper, const char *how);
// ", where `T` is `f32`" and the like, for what a call made known at compile time.
const char *describe_instance(const Lowerer *lowerer, const Frame *frame);
Operand failure(Lowerer *lowerer);
ItemState *item_state(Lowerer *lowerer, const AstItem *item);
Frame *new_frame(Lowerer *lowerer, const AstItem *item, Span call);
// Counts one more node against the limits. Returns false past them.
bool spend_node(Lowerer *lowerer, Span span);
bool can_descend(Lowerer *lowerer, Span span);

// operand.c. What returns an IrExpr returns null after an error.
Operand operand_of(IrExpr *expr, Span span);
Operand group_operand(Group group, Span span);
const char *describe(const Lowerer *lowerer, Operand operand);
const char *describe_spec(const Lowerer *lowerer, const TypeSpec *spec);
Operand mismatch(Lowerer *lowerer, Operand found, const char *wanted);
// Whether it is, or holds, one value.
bool is_readable(Operand operand);
// Whether that value is a vector or struct.
bool is_aggregate(Operand operand);
Operand to_value(Lowerer *lowerer, Operand operand);
bool becomes_int(const Type *type);
IrExpr *coerce(Lowerer *lowerer, Operand operand, const Type *type);
// As an index or shift count, for which any integer type will do.
IrExpr *coerce_index(Lowerer *lowerer, Operand operand);
bool coerce_constant(Lowerer *lowerer, Operand operand, const char *role, int64_t *value);
Operand lower_argument(Lowerer *lowerer, Argument *arg, const Type *hint);
Call make_call(Lowerer *lowerer, const char *name, Span span, AstExprs args, const Type *hint);
bool expect_arguments(Lowerer *lowerer, const Call *call, uint32_t least, uint32_t most);
IrExpr *argument_as(Lowerer *lowerer, const Call *call, uint32_t index, const Type *type);
// Brings the arguments to one type, in which literals follow the others, and leaves values in them.
const Type *unify_arguments(Lowerer *lowerer, Argument *args, uint32_t count, const Type *hint);

// habits.c. Returns null if the name is not one of those.
const char *gk_spelling(Arena *arena, const char *name);

// literal.c
typedef enum { LITERAL_NONE, LITERAL_INTEGER, LITERAL_FLOAT } LiteralKind;

// An expression made of literals takes its type from its context.
typedef struct Literal {
    LiteralKind kind;
    bool is_exact; // an integer whose value is known whatever its type
    Wide value;
    const AstExpr *inexact_division;
} Literal;

const Literal *classify(Lowerer *lowerer, AstExpr *expr);
LiteralKind argument_literal(Lowerer *lowerer, const Argument *arg);
// The type that literals of a kind take in a context.
const Type *literal_type(LiteralKind kind, const Type *hint);
Operand lower_exact_integer(Lowerer *lowerer, const AstExpr *expr, const Type *hint);
Operand lower_float(Lowerer *lowerer, const AstExpr *expr, const Type *hint);

// item.c
// The meaning of a `const` or `struct`, which is worked out once.
Operand lower_constant_item(Lowerer *lowerer, const AstItem *item, Span use, const Type *hint);

Operand reject_variable_constant(Lowerer *lowerer, const AstDecl *decl, Span span);

// table.c
Operand lower_table(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *written);
// Lowers a nested array literal, or one element that fills the shape, and appends its scalars. Sets what
// `spec` leaves open.
bool gather_elements(Lowerer *lowerer, Argument *literal, TypeSpec *spec, IrExprs *scalars);
// What a scalar place holds, if it lies in a table at constant indices; else null.
IrExpr *constant_in_table(Builder at, const IrExpr *place);

// tuple.c. The value of a vector or struct is an IR_TUPLE. Its scalars are evaluated in order and all or
// none, so the first can carry statements that define names for the rest. These take a scalar as a tuple of
// one.
IrExpr *make_tuple(Builder at, const Type *type, IrBlock setup, IrExprs scalars);
void append_scalars(Arena *arena, IrExprs *list, IrExpr *value);
// Evaluates the value now, and returns a leaf for each scalar.
IrExprs take_apart(Builder at, IrExpr *value);
// The part of that type that begins with scalar number `first`.
IrExpr *pick_part(Builder at, IrExpr *value, int first, const Type *type);
IrExpr *load_whole(Builder at, IrExpr *place);
void store_whole(Builder at, IrExpr *place, IrExpr *value);
IrExpr *select_whole(Builder at, IrExpr *condition, IrExpr *then, IrExpr *otherwise);
// Applies `rule` to corresponding scalars of the operands, of which those that are scalars serve for all.
typedef IrExpr *ScalarRule(Builder at, IrExpr *const *scalars, const void *context);
IrExpr *map_scalars(Builder at, const Type *result, IrExpr *const *operands, ScalarRule *rule,
                    const void *context);
// Gives a declaration the value, whose scalars are leaves.
void bind_tuple(Lowerer *lowerer, const AstDecl *decl, const Type *type, IrExprs leaves);

// struct.c
Operand define_struct(Lowerer *lowerer, const AstItem *item);
Operand construct_struct(Lowerer *lowerer, const Type *type, const Call *call);
// Of a struct, or a vector's `.x`.
Operand lower_field(Lowerer *lowerer, Operand whole, const AstExpr *member);

// vector.c
IrExpr *fill_vector(Builder at, const Type *type, IrExpr *lane);
Operand construct_vector(Lowerer *lowerer, const Type *type, const Call *call);
// `index` is an int, and gets checked.
Operand pick_lane(Lowerer *lowerer, Operand vector, IrExpr *index, Span span);
// The value of that type with the same bytes. Padding reads as zero.
IrExpr *reinterpret_whole(Builder at, const Type *to, IrExpr *value);

// expr.c
Operand lower_expr(Lowerer *lowerer, AstExpr *expr, const Type *hint);
IrExpr *lower_as(Lowerer *lowerer, AstExpr *expr, const Type *type);
Operand lower_reference(Lowerer *lowerer, const AstReference *reference, const Type *hint);
Operand apply_op(Lowerer *lowerer, Op op, const Call *call);

// builtin.c
Operand lower_builtin_name(Lowerer *lowerer, const AstReference *reference, const Type *hint);
Operand lower_conversion(Lowerer *lowerer, const Type *type, const Call *call);
Operand lower_type_member(Lowerer *lowerer, const Type *type, const AstExpr *member);
Operand lower_from_bits(Lowerer *lowerer, const Call *call);

// group.c
Operand lower_tile(Lowerer *lowerer, AstExprs args, Span span);
// Whether the block's shape is known here and divides into these groups.
bool check_group(Lowerer *lowerer, Group group, Span span);
Operand lower_axis(Lowerer *lowerer, Axes axes, const AstExpr *member);
Operand lower_group_member(Lowerer *lowerer, Group group, const AstExpr *member);
Builtin lower_lane_id;

// collective.c
Builtin lower_collective, lower_sync_threads;
// Whether a group's method, with that many arguments, gives a value whose type is that of the first alone.
bool collective_follows_first(const char *name, uint32_t count);

// atomic.c
Operand lower_wrap(Lowerer *lowerer, const AstExpr *expr);
Builtin lower_atomic_method, lower_counter_method, lower_fence;
bool check_cell_type(Lowerer *lowerer, const Type *type, Span span);
IrExpr *coerce_counter(Lowerer *lowerer, Operand operand);

// unsafe.c
Builtin lower_asm, lower_assume_uniform, lower_sync_warp, lower_sync_unaligned;

// array.c
Operand lower_index(Lowerer *lowerer, const AstExpr *expr, const Type *hint);
Operand lower_array_literal(Lowerer *lowerer, const AstExpr *expr, const Type *hint);
Builtin lower_len;
bool check_constant_shape(Lowerer *lowerer, Shape shape, Span span, const char *role);
// Counts a thread's array against the limit; its extents must be constant.
bool reserve_local(Lowerer *lowerer, const Type *type, Shape shape, Span span);
// Emits `target = value` for a place of any rank.
void assign_place(Lowerer *lowerer, IrExpr *target, Operand value, Span span);
bool check_writable(Lowerer *lowerer, Operand place);
// Whether the operand is the place or wrapper that the spec describes, extents aside.
bool match_place(Lowerer *lowerer, const TypeSpec *spec, Operand given);
// Whether the operand is an array of exactly the spec's type and constant shape.
bool match_copy(Lowerer *lowerer, const TypeSpec *spec, Operand source);
// Whether two extents can be equal, which they can unless they are different constants.
bool match_extent(Lowerer *lowerer, const IrExpr *actual, const IrExpr *wanted, Span span);

// type.c. Lowering a type emits a `let` for each extent that is not a constant or a name.
TypeSpec lower_type(Lowerer *lowerer, const AstType *type);

// inline.c. Like `lower_as`, but leaves no call of a function that only does arithmetic.
IrExpr *lower_for_launcher(Lowerer *lowerer, AstExpr *syntax, const Type *type);

// call.c
Operand lower_call(Lowerer *lowerer, AstExpr *expr, const Type *hint);
Operand call_callee(Lowerer *lowerer, const Callee *callee, const Call *call);

// instance.c
// Sets `made` to the call's node, unless it fails.
Operand instantiate(Lowerer *lowerer, const AstItem *item, const Call *call, IrExpr **made);
// Lowers the body of the current frame's function or kernel.
void lower_body(Lowerer *lowerer);
// Marks the buffer behind a parameter that has `#[streaming]`.
void apply_attributes(const AstDecl *param, IrVar *var);
TypeSpec lower_param_type(Lowerer *lowerer, const AstDecl *param);
// Checks a function that nothing calls, as far as that is possible.
void probe_function(Lowerer *lowerer, const AstItem *item);

// infer.c. Binds the generics of `frame`, and lowers the call's arguments in the caller's frame.
bool infer_generics(Lowerer *lowerer, Frame *frame, const Call *call);
const AstDecl *generic_named_by(const AstType *type);
// The extents of a written array type, through wrappers and nested arrays.
AstExprs written_extents(Lowerer *lowerer, const AstType *type);

// stmt.c. Returns whether control can reach the statement's end.
bool lower_stmt(Lowerer *lowerer, const AstStmt *stmt);
bool lower_stmt_into(Lowerer *lowerer, const AstStmt *stmt, IrBlock *block);

// declaration.c
void lower_declaration(Lowerer *lowerer, const AstDecl *decl, Span span);
void bind_var(Lowerer *lowerer, const AstDecl *decl, IrVar *var, OperandKind kind);
// Declares a thread's own storage, with that initial value.
void declare_local(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec, Operand value, Span span);
// Whether a place is a scalar `var`, or a `mut` parameter that stands for one.
bool is_variable(const IrExpr *place);
Operand match_group(Lowerer *lowerer, const TypeSpec *spec, Operand operand);

// loop.c
bool lower_loop(Lowerer *lowerer, const AstStmt *stmt);

// kernel.c
// Binds the parameters of a kernel, or of a function that nothing calls, to new variables.
void declare_signature(Lowerer *lowerer);
// Lowers the current frame's kernel, whose launcher gets that name.
void lower_kernel(Lowerer *lowerer, AstName name);

// generic.c. Makes the generic kernel's frame the current one, with the instance's arguments bound.
bool enter_generic_kernel(Lowerer *lowerer, const AstItem *instance);

// print.c
Builtin lower_print;

#endif
