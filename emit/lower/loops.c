// Split loops become strided loops. The indices are numbered in order, and number k goes to member k modulo
// the count of members; so loops with equal ranges give an index to the same member, as the language
// promises.
#include "emit/emit.h"

#include "sema/ir/build.h"

static void define_counter(Builder at, const IrStmt *loop, uint32_t counter, IrExpr *offset) {
    IrExpr *value = build_unchecked(at, OP_ADD, build_copy(at, stmt_operand(loop, 2 * counter)), offset);
    build_stmt(at, IR_LET, OPERANDS(value))->var = loop->counters.items[counter];
}

// Defines the first `count` counters from the number of their index, the last one fastest.
static void define_counters(Builder at, const IrStmt *loop, uint32_t count, IrExpr *number,
                            IrExpr *const *lengths) {
    REQUIRE(lengths);
    while (count-- > 1) {
        define_counter(at, loop, count,
                       build_unchecked(at, OP_REM, build_copy(at, number), build_copy(at, lengths[count])));
        number = build_leaf(at, "rest", build_unchecked(at, OP_DIV, number, build_copy(at, lengths[count])));
    }
    define_counter(at, loop, 0, number);
}

// With constant bounds, all members make the same number of trips, which nvcc can then unroll. Where a trip
// covers whole rows, a member stays in its column.
static void lower_constant_split(Builder at, IrStmt *loop, IrExprs lengths, IrExpr *total, IrExpr *members) {
    IrExpr *member = build_leaf(at, "member", build_member(at, loop->group, loop->member));
    IrStmt *trips = build_for(at, "first", build_int(at, 0), total, members);
    trips->unroll = loop->unroll;
    at.block = &trips->body;
    IrExpr *first = build_use(at, trips->counters.items[0]);
    IrExpr *number = build_leaf(at, "number", build_unchecked(at, OP_ADD, first, member));
    if (total->constant.integer % members->constant.integer)
        at = build_if(at, build_binary(at, OP_LT, number, total));
    uint32_t count = lengths.count;
    REQUIRE(count && lengths.items);
    IrExpr *row = VEC_LAST(lengths);
    if (count > 1 && members->constant.integer % row->constant.integer == 0) {
        define_counter(at, loop, --count, build_unchecked(at, OP_REM, member, row));
        number = build_leaf(at, "rest",
                            build_unchecked(at, OP_ADD, build_unchecked(at, OP_DIV, first, row),
                                            build_unchecked(at, OP_DIV, member, row)));
    }
    define_counters(at, loop, count, number, lengths.items);
    VEC_EACH (stmt, loop->body) VEC_PUSH(at.kernel->arena, *at.block, *stmt);
}

static bool lower_if_constant(Builder at, IrStmt *loop) {
    enum { MOST_INDICES = 1 << 20 };
    IrExprs lengths = {0};
    for (uint32_t i = 0; i < loop->counters.count; i++)
        VEC_PUSH(at.kernel->arena, lengths, build_split_length(at, loop, i));
    IrExpr *members = build_member_count(at, loop->group, loop->member);
    int64_t total = shape_constant_size((Shape){lengths.count, lengths.items});
    if (members->kind != IR_CONST || total < 1 || total > MOST_INDICES) return false;
    lower_constant_split(at, loop, lengths, build_int(at, total), members);
    return true;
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
    if (!is_direct)
        define_counters(at, loop, loop->counters.count, build_use(at, strided->counters.items[0]),
                        lengths.items);
    VEC_EACH (stmt, loop->body) VEC_PUSH(arena, strided->body, *stmt);
}

static void lower_loop(void *context, IrStmt *stmt, IrBlock *out) {
    static const char *const names[] = {"start", "end", "stride"};
    Builder at = {.kernel = context, .block = out, .span = stmt->span};
    for (uint32_t i = 0; (stmt->kind == IR_FOR || stmt->kind == IR_SPLIT) && i < stmt->operands.count; i++)
        stmt->operands.items[i] =
            build_leaf(at, names[i % (stmt->kind == IR_FOR ? 3 : 2)], stmt_operand(stmt, i));
    if (stmt->kind == IR_SPLIT) {
        if (!lower_if_constant(at, stmt)) lower_split(at, stmt);
    } else {
        VEC_PUSH(at.kernel->arena, *out, stmt);
    }
}

void lower_loops(IrKernel *kernel) {
    ir_rewrite(&kernel->function.body, lower_loop, kernel);
}
