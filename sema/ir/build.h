// Constructors for IR nodes. They fold constants, and mark what can fault as checked.
#ifndef SEMA_IR_BUILD_H
#define SEMA_IR_BUILD_H

#include "sema/ir/ir.h"

// Nodes get the builder's span, and statements are appended to its block.
typedef struct {
    IrKernel *kernel;
    IrBlock *block;
    Span span;
    bool is_unsafe;
} Builder;

// `operands` ends at its first null.
IrExpr *build_expr(Builder at, IrExprKind kind, const Type *type, IrExpr *const *operands);
IrStmt *build_stmt(Builder at, IrStmtKind kind, IrExpr *const *operands);
#define OPERANDS(...) ((IrExpr *const[]){__VA_ARGS__, NULL})

IrExpr *build_constant(Builder at, const Type *type, Constant constant);
IrExpr *build_int(Builder at, int64_t value);
IrExpr *build_bool(Builder at, bool value);
IrExpr *build_id(Builder at, IdKind id, int axis);
// A value variable's value; any other variable's place.
IrExpr *build_use(Builder at, IrVar *var);
IrExpr *build_op(Builder at, Op op, IrExpr *const *operands);
IrExpr *build_binary(Builder at, Op op, IrExpr *left, IrExpr *right);
// For arithmetic that is known not to fault.
IrExpr *build_unchecked(Builder at, Op op, IrExpr *left, IrExpr *right);
// `op` is OP_CONVERT or OP_REINTERPRET.
IrExpr *build_conversion(Builder at, Op op, const Type *to, IrExpr *value);
IrExpr *build_select(Builder at, IrExpr *condition, IrExpr *then, IrExpr *otherwise);
IrExpr *build_check(Builder at, CheckKind check, const char *about, IrExpr *const *operands);
IrExpr *build_load(Builder at, IrExpr *place);
// These do not check the index or start.
IrExpr *build_element(Builder at, IrExpr *place, IrExpr *index);
IrExpr *build_slice(Builder at, IrExpr *place, IrExpr *start, IrExpr *length);
IrExpr *build_field(Builder at, IrExpr *place, const Field *field);
// The place of an aggregate's scalar, by its number; a scalar place itself.
IrExpr *build_scalar_place(Builder at, IrExpr *place, int scalar);
// Element number `element` of an array with constant extents, counted in the order of memory.
IrExpr *build_nth_element(Builder at, IrExpr *place, int64_t element);
// "p.inner.y", for that scalar of the aggregate "p".
const char *scalar_name(Arena *arena, const char *whole, const Type *type, int scalar);
IrExpr *build_intrinsic(Builder at, Intrinsic intrinsic, Group group, const Type *type,
                        IrExpr *const *operands);
IrExpr *build_sequence(Builder at, IrBlock block, IrExpr *result);
// A deep copy of an expression without effects.
IrExpr *build_copy(Builder at, const IrExpr *expr);

IrVar *build_var(Builder at, VarKind kind, const char *name, const Type *type);
// A variable bound to a value or place, with no statement that defines it.
IrVar *build_bound_var(Builder at, const char *name, IrExpr *value);
IrVar *build_let(Builder at, const char *name, IrExpr *value);
// Evaluates `value` now, into a temporary unless it is a leaf, and returns a leaf for it.
IrExpr *build_leaf(Builder at, const char *name, IrExpr *value);
// Like `build_leaf`, for a value that a shape will hold.
IrExpr *build_extent(Builder at, const char *name, IrExpr *value);
// States a fact that costs nothing at run time.
void build_assume(Builder at, IrExpr *condition);
// Declares storage; `value` may be null.
IrStmt *build_declare(Builder at, const char *name, Space space, const Type *type, Shape shape,
                      IrExpr *value);
// Declares local storage for the compiler's own use.
IrVar *build_temporary(Builder at, const char *name, const Type *type, Shape shape);

// One access of `bytes` between a thread's array and memory that is aligned to that. The places are elements.
IrStmt *build_move(Builder at, IrExpr *to, IrExpr *from, int bytes);
IrExpr *build_is_aligned(Builder at, IrExpr *place, int bytes);
// A call of the runtime's `gk_<name>`.
IrExpr *build_runtime_call(Builder at, const char *name, const Type *type, IrExpr *const *operands);
Shape build_row_shape(Builder at, int64_t length);
// Returns a builder for the branch's body.
Builder build_if(Builder at, IrExpr *condition);
IrStmt *build_for(Builder at, const char *counter, IrExpr *start, IrExpr *end, IrExpr *step);
// Arithmetic on the way from indices to the number of an element.
IrExpr *build_offset(Builder at, Op op, IrExpr *left, IrExpr *right);
// The product of `value` and the extents from that axis on, which is known not to overflow.
IrExpr *build_times_extents(Builder at, IrExpr *value, Shape shape, uint32_t first_axis);
void build_barrier(Builder at, Group group);
// `for counter in block.threads(count)`
IrStmt *build_block_loop(Builder at, const char *counter, IrExpr *count);
// A loop over `0..count step step`, unrolled if it is short.
IrStmt *build_element_loop(Builder at, int64_t count, int64_t step);

// A thread's rank in a group; a group's size; a tile's index in its block, or a block's in the grid.
IrExpr *build_rank(Builder at, Group group);
IrExpr *build_size(Builder at, Group group);
IrExpr *build_index(Builder at, Group group);
// How many tiles a block has, or blocks the grid.
IrExpr *build_count(Builder at, Group group);
// Which of a group's members this thread belongs to, and how many there are. A split loop numbers its
// indices in order, and gives number k to member k modulo that count.
IrExpr *build_member(Builder at, Group group, Group member);
IrExpr *build_member_count(Builder at, Group group, Group member);
// How many indices a split loop over these starts and ends has. They must be leaves.
IrExpr *build_range_length(Builder at, IrExpr *start, IrExpr *end);
IrExpr *build_index_count(Builder at, IrExpr *const *lengths, uint32_t count);
// The same for a loop, without the checks that the prover has found needless.
IrExpr *build_split_length(Builder at, const IrStmt *loop, uint32_t counter);
IrExpr *build_split_count(Builder at, const IrStmt *loop, IrExpr *const *lengths);

#endif
