// Loads or stores of all lanes of a vector in memory, one after another, become a single access.
#include "emit/emit.h"

#include "sema/ir/build.h"

// The place that the statement reads into a `let`, or writes a leaf to.
static IrExpr *accessed_place(const IrStmt *stmt) {
    if (stmt->kind == IR_STORE) return ir_is_leaf(stmt_operand(stmt, 1)) ? stmt_operand(stmt, 0) : NULL;
    return stmt->kind == IR_LET && stmt_operand(stmt, 0)->kind == IR_LOAD
               ? ir_operand(stmt_operand(stmt, 0), 0)
               : NULL;
}

// The vector of which the statement accesses that lane.
static IrExpr *vector_of(const IrStmt *stmt, int lane) {
    const IrExpr *place = accessed_place(stmt);
    if (!place || place->kind != IR_ELEMENT || !ir_is_integer(ir_operand(place, 1), lane) ||
        ir_operand(place, 0)->kind != IR_FIELD)
        return NULL;
    IrExpr *whole = ir_operand(ir_operand(place, 0), 0);
    return whole->type->lane && whole->var->root->space != SPACE_LOCAL && ir_is_stable(whole) ? whole : NULL;
}

static bool covers_vector(IrStmt *const *run, uint32_t count, const IrExpr *vector) {
    if (!vector || count < (uint32_t)vector->type->scalar_count) return false;
    for (int lane = 1; lane < vector->type->scalar_count; lane++) {
        const IrExpr *next = vector_of(run[lane], lane);
        if (!next || run[lane]->kind != run[0]->kind || !ir_equal(next, vector)) return false;
    }
    return true;
}

static void join_run(Builder at, IrStmt *const *run, const Type *type) {
    IrExpr *in_memory = build_copy(at, accessed_place(run[0]));
    IrVar *lanes = build_temporary(at, "lanes", type->lane, ir_operand(in_memory, 0)->shape);
    IrExpr *in_registers = build_nth_element(at, build_use(at, lanes), 0);
    if (run[0]->kind == IR_LET) build_move(at, in_registers, in_memory, type->bytes);
    for (int lane = 0; lane < type->scalar_count; lane++) {
        *accessed_place(run[lane]) = *build_nth_element(at, build_use(at, lanes), lane);
        VEC_PUSH(at.kernel->arena, *at.block, run[lane]);
    }
    if (run[0]->kind == IR_STORE) build_move(at, in_memory, in_registers, type->bytes);
}

static void join_in_block(void *context, IrBlock *block) {
    IrKernel *kernel = context;
    IrBlock out = {0};
    for (uint32_t i = 0; i < block->count;) {
        const IrExpr *vector = vector_of(block->items[i], 0);
        if (covers_vector(block->items + i, block->count - i, vector)) {
            const Type *type = vector->type;
            join_run((Builder){.kernel = kernel, .block = &out, .span = block->items[i]->span},
                     block->items + i, type);
            i += (uint32_t)type->scalar_count;
        } else {
            VEC_PUSH(kernel->arena, out, block->items[i++]);
        }
    }
    *block = out;
}

void join_lanes(IrKernel *kernel) {
    ir_each_block(&kernel->function.body, join_in_block, kernel);
}
