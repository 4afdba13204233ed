// Split loops become strided loops. The indices are numbered in order, and number k goes to member k modulo
// the count of members; so loops with equal ranges give an index to the same member, as the language
// promises.
#include "emit/emit.h"

#include "sema/ir/build.h"

// Defines the counters from the number of their index, the last one fastest.
static void define_counters(Builder at, const IrStmt *loop, IrVar *number, IrExpr *const *lengths) {
    REQUIRE(lengths);
    IrExpr *rest = build_use(at, number);
    for (uint32_t i = loop->counters.count; i-- > 0;) {
        IrExpr *offset =
            i ? build_unchecked(at, OP_REM, build_copy(at, rest), build_copy(at, lengths[i])) : rest;
        IrExpr *value = build_unchecked(at, OP_ADD, build_copy(at, stmt_operand(loop, 2 * i)), offset);
        build_stmt(at, IR_LET, OPERANDS(value))->var = loop->counters.items[i];
        if (i) rest = build_leaf(at, "rest", build_unchecked(at, OP_DIV, rest, build_copy(at, lengths[i])));
    }
}

static void lower_split(Builder at, IrStmt *loop) {
    Arena *arena = at.kernel->arena;
    IrExprs lengths = {0};
    bool is_direct = loop->counters.count == 1 && ir_is_integer(stmt_operand(loop, 0), 0);
    for (uint32_t i = 0; !is_direct && i < loop->operands.count; i += 2)
        VEC_PUSH(arena, lengths, build_leaf(at, "length", build_split_length(at, loop, i / 2)));
    IrExpr *total = is_direct ? stmt_operand(loop, 1)
                              : build_leaf(at, "indices", build_split_count(at, loop, lengths.items));
    IrStmt *strided = build_stmt(at, IR_FOR,
                                 OPERANDS(build_member(at, loop->group, loop->member), total,
                                          build_member_count(at, loop->group, loop->member)));
    strided->unroll = loop->unroll;
    strided->is_checked = !loop->has_small_count;
    VEC_PUSH(arena, strided->counters,
             is_direct ? loop->counters.items[0] : build_var(at, VAR_VALUE, "number", TYPE(INT)));
    at.block = &strided->body;
    if (!is_direct) define_counters(at, loop, strided->counters.items[0], lengths.items);
    VEC_EACH (stmt, loop->body) VEC_PUSH(arena, strided->body, *stmt);
}

static void lower_loop(void *context, IrStmt *stmt, IrBlock *out) {
    static const char *const names[] = {"start", "end", "stride"};
    Builder at = {.kernel = context, .block = out, .span = stmt->span};
    for (uint32_t i = 0; (stmt->kind == IR_FOR || stmt->kind == IR_SPLIT) && i < stmt->operands.count; i++)
        stmt->operands.items[i] =
            build_leaf(at, names[i % (stmt->kind == IR_FOR ? 3 : 2)], stmt_operand(stmt, i));
    if (stmt->kind == IR_SPLIT) {
        lower_split(at, stmt);
    } else {
        VEC_PUSH(at.kernel->arena, *out, stmt);
    }
}

void lower_loops(IrKernel *kernel) {
    ir_rewrite(&kernel->function.body, lower_loop, kernel);
}
