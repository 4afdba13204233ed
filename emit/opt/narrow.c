// Computes in 32 bits those `int`s that are known to fit them. It runs on a fast variant, whose launcher has
// bounded the parameters, once addresses are offsets.
#include "emit/opt/opt.h"

#include "sema/ir/intervals.h"

// An `int` in a 32-bit register. It never wraps either, so C's own operators serve.
static const Type narrow_int = {.name = "i32",
                                .c_name = "int32_t",
                                .id = TYPE_ID_I32,
                                .family = FAMILY_INT,
                                .bytes = 4,
                                .alignment = 4,
                                .scalar_count = 1};

typedef struct {
    IrKernel *kernel;
    LoopIntervals found;
    bool *stays_wide;       // by variable, for a thread's scalars
    IrVar **stands_for;     // by parameter of the kernel
    bool has_small_offsets; // the place being rewritten is in an array of fewer than 2^31 elements
} Narrower;

static IrExpr *rewrite(Narrower *narrower, IrExpr *expr);
static void rewrite_block(Narrower *narrower, IrBlock *block);

static Builder beside(const Narrower *narrower, const IrExpr *expr) {
    return (Builder){.kernel = narrower->kernel, .span = expr->span};
}

// A call or intrinsic must stay the whole of its statement's operand, so no conversion can go around one.
static bool fits(Narrower *narrower, const IrExpr *expr) {
    if (expr->type != TYPE(INT) || ir_is_place(expr) || expr->kind >= IR_CALL) return false;
    Interval interval = interval_of_value(&narrower->found, expr);
    return interval.low >= INT32_MIN && interval.high <= INT32_MAX;
}

static IrExpr *rewrite_as(Narrower *narrower, IrExpr *expr, const Type *type) {
    IrExpr *value = rewrite(narrower, expr);
    if (value->type == type || ir_is_place(value)) return value;
    const IrExpr *inner =
        value->kind == IR_PURE && value->op == OP_CONVERT && !value->is_checked ? ir_operand(value, 0) : NULL;
    bool only_widens =
        inner && type_is(inner->type, FAMILY_BITWISE) && type_includes(value->type, inner->type);
    IrExpr *converted = build_conversion(beside(narrower, expr), OP_CONVERT, type,
                                         only_widens ? ir_operand(value, 0) : value);
    if (converted->kind == IR_CONST) converted->text = value->text;
    return converted;
}

static bool can_be_narrow(Narrower *narrower, const IrExpr *expr) {
    if (expr->is_offset && narrower->has_small_offsets) return true;
    Op op = expr->op;
    bool has_narrow_form = op <= OP_BIT_NOT || (op >= OP_EQ && op <= OP_CEIL_DIV) || op == OP_CONVERT;
    if (expr->is_checked || !has_narrow_form || (expr->type == TYPE(INT) && !fits(narrower, expr)))
        return false;
    VEC_EACH (operand, expr->operands)
        if (!fits(narrower, *operand)) return false;
    // In C, the least value modulo -1 overflows although the result fits.
    if (op == OP_REM && interval_of_value(&narrower->found, ir_operand(expr, 0)).low == INT32_MIN)
        return false;
    return !(ir_ops[op].flags & OP_SHIFT) ||
           interval_of_value(&narrower->found, ir_operand(expr, 1)).high < 32;
}

// An unsigned division needs no fixing of signs, and by a divisor that does not change it is a
// multiplication.
static bool divides_naturals(Narrower *narrower, const IrExpr *expr) {
    return (expr->op == OP_DIV || expr->op == OP_REM) &&
           interval_of_value(&narrower->found, ir_operand(expr, 0)).low >= 0 &&
           interval_of_value(&narrower->found, ir_operand(expr, 1)).low >= 0;
}

static IrExpr *rewrite_pure(Narrower *narrower, const IrExpr *expr, IrExpr *copy) {
    const Type *type = !can_be_narrow(narrower, expr)     ? NULL
                       : divides_naturals(narrower, expr) ? TYPE(U32)
                                                          : &narrow_int;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        IrExpr *operand = ir_operand(expr, i);
        bool is_count = i == 1 && ir_ops[expr->op].flags & OP_SHIFT;
        copy->operands.items[i] = rewrite_as(narrower, operand, type && !is_count ? type : operand->type);
    }
    if (type && expr->type == TYPE(INT)) copy->type = type;
    return copy->type == TYPE(U32) && expr->type == TYPE(INT)
               ? build_conversion(beside(narrower, expr), OP_CONVERT, &narrow_int, copy)
               : copy;
}

static void rewrite_place(Narrower *narrower, IrExpr *copy) {
    const IrVar *root = copy->var->root;
    bool were_small = narrower->has_small_offsets;
    narrower->has_small_offsets = narrower->kernel->is_small || root->space != SPACE_GLOBAL;
    VEC_EACH (operand, copy->operands) *operand = rewrite(narrower, *operand);
    narrower->has_small_offsets = were_small;
    if (copy->kind == IR_PLACE) copy->type = copy->var->type;
}

static void rewrite_call(Narrower *narrower, IrExpr *copy) {
    for (uint32_t i = 0; i < copy->operands.count; i++) {
        IrVar *param = copy->function->params.items[i];
        if (fits(narrower, ir_operand(copy, i))) param->type = &narrow_int;
        copy->operands.items[i] = rewrite_as(narrower, ir_operand(copy, i), param->type);
    }
    rewrite_block(narrower, &copy->function->body);
}

// Returns a copy, of whichever type is handier: a node may stand at several points.
static IrExpr *rewrite(Narrower *narrower, IrExpr *expr) {
    Arena *arena = narrower->kernel->arena;
    IrExpr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->operands.items = NEW_ARRAY(arena, IrExpr *, copy->operands.capacity = expr->operands.count);
    for (uint32_t i = 0; i < expr->operands.count; i++) copy->operands.items[i] = ir_operand(expr, i);
    if (expr->kind == IR_PURE) return rewrite_pure(narrower, expr, copy);
    if (ir_is_place(expr)) {
        rewrite_place(narrower, copy);
    } else if (expr->kind == IR_CALL) {
        rewrite_call(narrower, copy);
    } else if (expr->kind == IR_NAME) {
        if (narrower->stands_for[expr->var->id]) copy->var = narrower->stands_for[expr->var->id];
        copy->type = copy->var->type;
    } else if (expr->kind == IR_CHECK && expr->check == CHECK_INDEX && fits(narrower, ir_operand(expr, 0)) &&
               fits(narrower, ir_operand(expr, 1))) {
        copy->type = &narrow_int;
        VEC_EACH (operand, copy->operands) *operand = rewrite_as(narrower, *operand, copy->type);
    } else if (expr->kind == IR_SELECT) {
        if (fits(narrower, ir_operand(expr, 1)) && fits(narrower, ir_operand(expr, 2)))
            copy->type = &narrow_int;
        for (uint32_t i = 0; i < 3; i++)
            copy->operands.items[i] = rewrite_as(narrower, ir_operand(expr, i), i ? copy->type : TYPE(BOOL));
    } else {
        // The runtime's checks are functions of 64-bit values, so C converts for them.
        VEC_EACH (operand, copy->operands)
            *operand = expr->kind == IR_CHECK ? rewrite(narrower, *operand)
                                              : rewrite_as(narrower, *operand, (*operand)->type);
        if (expr->kind == IR_LOAD) copy->type = ir_operand(copy, 0)->type;
    }
    return copy;
}

static bool counts_narrowly(Narrower *narrower, const IrStmt *loop) {
    VEC_EACH (bound, loop->operands)
        if (!fits(narrower, *bound)) return false;
    return interval_of_value(&narrower->found, stmt_operand(loop, 1)).high +
               interval_of_value(&narrower->found, stmt_operand(loop, 2)).high <=
           INT32_MAX;
}

// The type that the statement needs of its last operand, or for a loop of all.
static const Type *settle_type(Narrower *narrower, IrStmt *stmt) {
    IrVar *var = stmt->kind == IR_FOR ? stmt->counters.items[0] : stmt->var;
    if (stmt->kind == IR_STORE)
        return stmt_operand(stmt, 0)->kind == IR_PLACE ? stmt_operand(stmt, 0)->var->type
                                                       : stmt_operand(stmt, 0)->type;
    if (!var) return NULL;
    bool is_narrow = stmt->kind == IR_FOR   ? counts_narrowly(narrower, stmt)
                     : stmt->kind == IR_LET ? fits(narrower, stmt_operand(stmt, 0))
                                            : var->type == TYPE(INT) && ir_is_scalar_variable(var) &&
                                                  !narrower->stays_wide[var->id];
    if (is_narrow) var->type = &narrow_int;
    stmt->is_checked &= !is_narrow;
    return var->type;
}

static void rewrite_block(Narrower *narrower, IrBlock *block) {
    VEC_EACH (each, *block) {
        IrStmt *stmt = *each;
        const Type *type = settle_type(narrower, stmt);
        VEC_EACH (operand, stmt->operands)
            *operand = rewrite_as(narrower, *operand, type ? type : (*operand)->type);
        rewrite_block(narrower, &stmt->body);
        rewrite_block(narrower, &stmt->otherwise);
    }
}

static void inspect_stmt(void *context, IrStmt *stmt) {
    Narrower *narrower = context;
    const IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
    if (!last) return;
    const IrVar *root = stmt->kind == IR_STORE ? stmt_operand(stmt, 0)->var->root
                        : stmt->var            ? stmt->var->root
                                               : NULL;
    if (root && !fits(narrower, last)) narrower->stays_wide[root->id] = true;
    VEC_EACH (operand, last->operands)
        if (last->kind >= IR_CALL && ir_is_place(*operand))
            narrower->stays_wide[(*operand)->var->root->id] = true;
}

// The launcher passes 64 bits, so a narrow copy takes over a parameter's name.
static void narrow_parameters(Narrower *narrower, IrBlock *body) {
    Builder at = {.kernel = narrower->kernel, .block = body, .span = narrower->kernel->function.span};
    VEC_EACH (each, narrower->kernel->function.params) {
        IrVar *param = *each;
        if (!param->bound) continue;
        narrower->stands_for[param->id] =
            build_let(at, param->name, build_conversion(at, OP_CONVERT, &narrow_int, build_use(at, param)));
        param->name = arena_format(at.kernel->arena, "wide_%s", param->name);
    }
}

void narrow_integers(IrKernel *kernel) {
    if (!kernel->is_fast) return;
    Arena scratch = {0};
    Narrower narrower = {kernel,
                         {.arena = &scratch, .notes_values = true},
                         NEW_ARRAY(&scratch, bool, kernel->var_count),
                         NEW_ARRAY(&scratch, IrVar *, kernel->var_count),
                         false};
    analyse_intervals(kernel, &narrower.found);
    drop_proved_checks(kernel);
    ir_walk(&kernel->function.body, &(IrVisitor){.stmt = inspect_stmt, .context = &narrower});
    IrBlock body = {0};
    narrow_parameters(&narrower, &body);
    rewrite_block(&narrower, &kernel->function.body);
    VEC_EACH (stmt, kernel->function.body) VEC_PUSH(kernel->arena, body, *stmt);
    kernel->function.body = body;
    arena_release(&scratch);
}
