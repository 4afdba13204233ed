// The intermediate representation: typed, monomorphic and structured, with the user's names.
//
// Each call owns a copy of its function, so a variable has one definition and a kernel is a tree. Operands
// are evaluated left to right. An expression is a value or a place; arrays are reached only through places.
// Once `ir_flatten` has run there are no sequences, and a call or intrinsic is the last operand of a
// statement. A value is always a scalar: vectors and structs exist only as places.
#ifndef SEMA_IR_IR_H
#define SEMA_IR_IR_H

#include "base/source.h"
#include "sema/ir/atomic.h"
#include "sema/ir/intrinsic.h"
#include "sema/ir/op.h"

typedef struct IrExpr IrExpr;
typedef struct IrStmt IrStmt;
typedef struct IrVar IrVar;
typedef struct IrFunction IrFunction;

typedef VEC(IrExpr *) IrExprs;
typedef VEC(IrStmt *) IrBlock;
typedef VEC(IrVar *) IrVars;

// Extents are IR_CONST or IR_NAME leaves, which shapes may share. A scalar has rank 0.
typedef struct {
    uint32_t rank;
    IrExpr **extents;
} Shape;

// The contents of a `const` array, which lies in global memory.
typedef struct {
    const char *name;
    IrExprs scalars; // constants, in the order of memory
    Interval values; // if they are integers
} IrTable;

typedef enum { SPACE_LOCAL, SPACE_SHARED, SPACE_GLOBAL } Space;

typedef enum {
    VAR_VALUE,   // a scalar that never changes: a `let`, parameter or loop counter
    VAR_STORAGE, // a `var`, a shared array or a kernel's buffer
    VAR_ALIAS,   // a name for a place: a view, or a parameter passed by reference
} VarKind;

struct IrVar {
    VarKind kind;
    uint32_t id; // unique in its kernel
    const char *name;
    Span span;
    const Type *type;
    Shape shape;
    Space space;          // VAR_STORAGE
    IrVar *root;          // the storage behind an alias; storage is its own root
    IrExpr *value;        // what a `let` or a function's parameter is bound to
    const IrTable *table; // storage that no statement declares
    const IrVar *whole;   // the launcher's vector or struct of which this parameter is scalar number `part`
    int part;
    int64_t bound; // if not 0, the launcher has checked that this parameter is no larger in size
    bool is_writable;
    bool is_streaming;
    bool is_result;    // the parameter through which an array or aggregate is returned
    bool is_temporary; // made by the compiler
    bool is_extent;    // the launcher has checked that it lies in 0 ..= 2^LIMIT_EXTENT_BITS
    bool is_param;
};

// A team is the optimiser's stand-in for a block, whose size the launcher chooses.
typedef enum {
    ID_THREAD,
    ID_BLOCK,
    ID_GRID_DIM,
    ID_RESIDENT_BLOCKS,
    ID_TEAM_SIZE,
    ID_TEAM_INDEX,
    ID_TEAM_COUNT
} IdKind;

// A check gives its first operand.
typedef enum {
    CHECK_INDEX,  // index, extent
    CHECK_RANGE,  // start, end, extent
    CHECK_STEP,   // step
    CHECK_EXTENT, // actual, wanted
    CHECK_ASSERT, // condition
    CHECK_TOTAL,  // a counter's contents, given as an int
} CheckKind;

typedef enum {
    // Values.
    IR_CONST,
    IR_NAME,   // var
    IR_ID,     // id, axis
    IR_PURE,   // op
    IR_SELECT, // condition, then, otherwise: evaluates one arm. `&&` and `||` are selects.
    IR_CHECK,  // check, text
    IR_LOAD,   // a scalar place
    IR_TUPLE,  // the scalars of an aggregate; only while lowering
    // Places.
    IR_PLACE,   // var
    IR_ELEMENT, // place, index: drops the first axis
    IR_SLICE,   // place, start: the new first extent is in the shape
    IR_FIELD,   // place of an aggregate; field
    // Effects.
    IR_CALL,      // function; one operand for each of its parameters
    IR_INTRINSIC, // intrinsic, group, and what the kind needs; `function` if the prelude implements it
    IR_SEQUENCE,  // runs `block`, then gives its operand
} IrExprKind;

struct IrExpr {
    IrExprKind kind;
    bool is_checked;  // may fault, or for a shuffle reach outside its tile. Cleared once that is ruled out.
    bool is_unsafe;   // written inside `unsafe`
    bool is_streamed; // a place that the kernel will not access again soon
    bool is_offset;   // a step from indices to an element's number, so it lies within its array's size
    bool has_whole_warp; // a tile's collective that all of its warp reach together
    Span span;
    const Type *type; // of a value or a place's elements; null if there is no result
    IrExprs operands;
    const char *text; // a constant's name, what a check is about, or the text of `asm`
    union {
        Constant constant;
        struct {
            IrVar *var; // also the variable that any other place starts from
            Shape shape;
            const Field *field;
        };
        struct {
            IdKind id;
            int axis;
        };
        CheckKind check;
        struct {
            Op op; // also what a reduction or scan applies; OP_COUNT for a function of the user's
            Intrinsic intrinsic;
            Group group;
            AtomicMethod method;
            Order order;
            Scope scope;
            IrFunction *function;
        };
    };
    IrBlock *block;
    const char *doubt; // why the prover left this check in
};

typedef enum {
    IR_LET,      // var = operand
    IR_DECLARE,  // storage `var`. A local scalar may have an operand; filled shared memory has its element's
                 // scalars.
    IR_STORE,    // scalar place, value
    IR_FILL,     // array place, value
    IR_COPY,     // destination, source; reads everything first. With `bytes`, the places are where it starts.
    IR_EVALUATE, // operand
    IR_IF,       // condition; body, otherwise
    IR_WHILE,    // condition; body
    IR_FOR,      // start, end, step, evaluated once; one of `counters`, body
    IR_SPLIT,    // a start and an end for each of `counters`; group, member, body
    IR_BREAK,
    IR_CONTINUE,
    IR_RETURN, // the result, if it is a scalar
} IrStmtKind;

enum { UNROLL_FULLY = -1 };
enum { WIDEST_ACCESS = 16, SHARED_ALIGNMENT = WIDEST_ACCESS }; // in bytes; the second is of an array

struct IrStmt {
    IrStmtKind kind;
    uint32_t id; // unique in its kernel
    Span span;   // of a compound statement, only its head
    IrVar *var;
    IrExprs operands;
    IrBlock body, otherwise;
    IrVars counters;
    Group group, member;
    const Type *whole;  // IR_STORE: the struct or vector that it helps to assign, if any
    int bytes;          // IR_COPY, once lowered: it is one access of this size, to which it is aligned
    bool may_be_skewed; // or else it is tested, and falls back on narrower ones
    int unroll;         // 0 if the user asked for nothing
    bool is_checked;    // IR_FOR: the counter may overflow in its last step
    bool is_unsafe;
    bool has_small_count; // IR_SPLIT: each length is below 2^62, and so is their product
    bool can_repeat;      // IR_DECLARE: it lies in a loop
};

struct IrFunction {
    const char *name;
    Span span;
    IrVars params;
    const Type *result; // null for none; an array or aggregate is returned through the last parameter
    IrBlock body;
};

typedef struct {
    IrVar *var;
    Shape shape;         // a buffer's or sized array's extents, as the launcher computes them
    uint32_t offset;     // a fixed shared array's, in bytes
    IrVar *offset_param; // a sized shared array's
} IrArray;

typedef struct {
    IrExpr *indices;
    uint32_t loop; // its id
    int members_per_block;
    int width, ahead; // a member takes `width` indices at a time, and is at its best with `ahead` such chunks
} IrWork;

// What the launcher computes. Its expressions use the kernel's parameters and its own `let`s.
typedef struct {
    IrBlock lets; // a fault among these refuses the launch
    VEC(IrArray) buffers, fixed_shared, sized_shared;
    uint32_t fixed_shared_bytes;
    IrExprs requirements;
    IrExprs grid;          // three, or none without a `grid` clause
    IrBlock advisory_lets; // for `work`
    VEC(IrWork) work;      // of each grid loop; `indices` is null if only the kernel can tell
    IrExpr *team_chunks;   // if the blocks are teams: how many chunks the longest loop of one has
    int team_ahead;        // and how many of them a thread should get
    bool is_cooperative, has_grid_loops, is_long_lived;
} IrLaunch;

typedef struct IrKernel {
    Arena *arena;
    IrFunction function;
    IrVars signature;       // the launcher's parameters: the function's, but with aggregates whole
    uint32_t written_count; // of those, the ones before the extents that the signature declares
    Span instance;          // `kernel a = b<...>`, if that made it
    const char *arguments;  // then what the generics stand for, in words
    int block_dim[3];
    bool has_block_clause;
    int blocks_per_sm;          // 0 without the clause
    IrExprs grid, requirements; // the clauses, as written
    bool names_block_size;      // or anything else that would tell a block of another size from this one
    IrLaunch launch;
    // A variant that the launcher prefers, where its `is_suited` holds and, if it `is_small`, so is the
    // launch.
    struct IrKernel *fast;
    IrExpr *is_suited;
    bool is_fast, is_small;
    struct Diagnostics *plain_uses; // of wrappers: errors that wait for the check of `atomic-alias`
    uint32_t var_count, stmt_count;
} IrKernel;

typedef struct {
    const char *name;
    const Type *type;
    Constant value;
} IrConstant;

typedef struct {
    const Source *source;
    VEC(IrKernel *) kernels;
    VEC(const Type *) structs; // each after those that it holds
    VEC(IrConstant) constants; // the top-level scalars, for the header
} IrProgram;

// In a small launch, no extent or axis of the grid has more than this, and no buffer 2^31 elements.
enum { SMALL_LIMIT = 1 << 30 };
// The launcher chooses no grid of more threads, but for one of teams.
enum { MOST_CHOSEN_THREADS = 1 << 26 };

static inline int kernel_block_size(const IrKernel *kernel) {
    return kernel->block_dim[0] * kernel->block_dim[1] * kernel->block_dim[2];
}

static inline IrExpr *ir_operand(const IrExpr *expr, uint32_t index) {
    return expr->operands.items[index];
}

static inline IrExpr *stmt_operand(const IrStmt *stmt, uint32_t index) {
    return stmt->operands.items[index];
}

static inline bool stmt_is_loop(const IrStmt *stmt) {
    return stmt->kind == IR_WHILE || stmt->kind == IR_FOR || stmt->kind == IR_SPLIT;
}

// Its first operand is the place that it writes.
static inline bool stmt_is_assignment(const IrStmt *stmt) {
    return stmt->kind == IR_STORE || stmt->kind == IR_FILL || stmt->kind == IR_COPY;
}

static inline bool stmt_fills_shared(const IrStmt *stmt) {
    return stmt->kind == IR_DECLARE && stmt->var->space == SPACE_SHARED && stmt->operands.count;
}

// A thread's own scalar, which analyses can follow through assignments.
static inline bool ir_is_scalar_variable(const IrVar *root) {
    return root->space == SPACE_LOCAL && !root->shape.rank && type_is_scalar(root->type);
}

// A joint collective combines aggregates. It takes their scalars, and writes each operand that is a place.
static inline bool ir_is_joint(const IrExpr *expr) {
    return expr->kind == IR_INTRINSIC &&
           (expr->intrinsic == INTRINSIC_JOINT_REDUCE || expr->intrinsic == INTRINSIC_JOINT_SCAN);
}

static inline bool ir_output_is_uniform(const IrExpr *joint, uint32_t operand) {
    return joint->intrinsic == INTRINSIC_JOINT_REDUCE || !joint->function->params.items[operand]->is_result;
}

// Whether only a jump can leave the loop.
bool loop_is_endless(const IrStmt *loop);
bool ir_is_place(const IrExpr *expr);
bool ir_is_intrinsic(const IrExpr *expr, Intrinsic intrinsic);
bool ir_is_collective(const IrExpr *expr);
// Whether it orders memory among all threads of a group of that kind, which is a block or the grid.
bool ir_is_barrier(const IrExpr *expr, GroupKind kind);
// Whether it is this constant of an integer type or bool.
bool ir_is_integer(const IrExpr *expr, int64_t value);
// Whether it is a constant, or a tuple of them.
bool ir_is_constant(const IrExpr *expr);
// Whether it is a constant, or a name whose meaning never changes.
bool ir_is_leaf(const IrExpr *expr);
// Whether evaluating it runs a call, an intrinsic or a sequence.
bool ir_has_effects(const IrExpr *expr);
// Whether it holds a run-time check.
bool ir_can_fault(const IrExpr *expr);
// Whether it gives the same whenever it is evaluated, and does nothing else.
bool ir_is_stable(const IrExpr *expr);
// Whether two expressions without effects are written alike, and so are equal when evaluated together.
bool ir_equal(const IrExpr *a, const IrExpr *b);
// Follows names back to the first that is not just another's copy.
const IrExpr *ir_origin(const IrExpr *expr);
// The number of elements, at most 2^62, or -1 if an extent is not constant.
int64_t shape_constant_size(Shape shape);
// The shape of an `outer` array of `inner` arrays.
Shape shape_join(Arena *arena, Shape outer, Shape inner);

// Calls `stmt` before a statement's parts, and `expr` after an expression's operands. Either may be null.
// The walk enters called functions, and the prelude's only if `enters_prelude` is set.
typedef struct {
    void (*stmt)(void *context, IrStmt *stmt);
    void (*expr)(void *context, IrExpr *expr);
    void *context;
    bool enters_prelude, skips_calls;
} IrVisitor;

void ir_walk(const IrBlock *block, const IrVisitor *visitor);
void ir_walk_stmt(IrStmt *stmt, const IrVisitor *visitor);
void ir_walk_expr(IrExpr *expr, const IrVisitor *visitor);

// Replaces each statement of a block, and of the blocks and functions in it, innermost first, with what
// `rewrite` appends to `out`.
typedef void IrRewrite(void *context, IrStmt *stmt, IrBlock *out);
void ir_rewrite(IrBlock *block, IrRewrite *rewrite, void *context);

void ir_clear_checks(IrExpr *expr);

// Calls `visit` on each block, those of called functions too, innermost first.
void ir_each_block(IrBlock *block, void (*visit)(void *context, IrBlock *block), void *context);

// A table, by variable, for `load_may_race`.
const unsigned char *ir_find_writes(Arena *arena, const IrKernel *kernel);
// Whether `unsafe` exempts a load from the array, and some write to it, from the check for races.
bool load_may_race(const unsigned char *writes, const IrVar *root, bool is_unsafe);

// Moves calls, intrinsics and sequences out of expressions into statements, keeping their order.
void ir_flatten(IrKernel *kernel);
// Makes a variable of each scalar of those local vectors and structs whose parts are reached by constants.
void ir_split_aggregates(IrKernel *kernel);
// Flattens the run-time checks too, whose order C would leave open.
void ir_flatten_checks(IrKernel *kernel);
// Aborts if the kernel breaks an invariant of flat IR.
void ir_verify(const IrKernel *kernel);
const char *ir_dump(const IrKernel *kernel);

#endif
