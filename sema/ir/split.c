// Replaces a thread's vectors and structs with a variable for each of their scalars, so that every analysis
// follows them one by one. One that has an array, or a lane chosen at run time, stays whole.
#include "sema/ir/build.h"

typedef struct {
    IrKernel *kernel;
    bool *stays_whole; // by root
    IrVar ***parts;    // by variable, for a root or an alias
    uint32_t var_count;
} Splitter;

static bool is_split(const Splitter *splitter, const IrVar *var) {
    const IrVar *root = var->root;
    return var->id < splitter->var_count && root->space == SPACE_LOCAL && !root->shape.rank &&
           !type_is_scalar(root->type) && !root->type->has_arrays && !splitter->stays_whole[root->id];
}

static void inspect_operands(const Splitter *splitter, const IrExprs *operands, bool picks_constant_lane) {
    VEC_EACH (operand, *operands)
        if (ir_is_place(*operand) && (*operand)->shape.rank && !picks_constant_lane)
            splitter->stays_whole[(*operand)->var->root->id] = true;
}

static void inspect_expr(void *context, IrExpr *expr) {
    inspect_operands(context, &expr->operands,
                     expr->kind == IR_ELEMENT && ir_operand(expr, 1)->kind == IR_CONST);
}

static void inspect_stmt(void *context, IrStmt *stmt) {
    inspect_operands(context, &stmt->operands, false);
}

// The variables of the place's scalars.
static IrVar **parts_of(const Splitter *splitter, const IrExpr *place) {
    if (place->kind == IR_PLACE) return splitter->parts[place->var->id];
    return parts_of(splitter, ir_operand(place, 0)) +
           (place->kind == IR_FIELD ? place->field->first_scalar : ir_operand(place, 1)->constant.integer);
}

static void split_block(Splitter *splitter, IrBlock *block);

static IrExpr *use_part(const Splitter *splitter, const IrExpr *place, int scalar) {
    Builder at = {.kernel = splitter->kernel, .span = place->span, .is_unsafe = place->is_unsafe};
    return build_use(at, parts_of(splitter, place)[scalar]);
}

// A parameter that stands for a split place becomes one for each scalar.
static void split_parameters(Splitter *splitter, IrExpr *call) {
    Arena *arena = splitter->kernel->arena;
    IrVars params = {0};
    IrExprs operands = {0};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        IrVar *param = call->function->params.items[i];
        IrExpr *given = ir_operand(call, i);
        if (!ir_is_place(given) || !is_split(splitter, given->var)) {
            VEC_PUSH(arena, params, param);
            VEC_PUSH(arena, operands, given);
            continue;
        }
        splitter->parts[param->id] = NEW_ARRAY(arena, IrVar *, param->type->scalar_count);
        for (int scalar = 0; scalar < param->type->scalar_count; scalar++) {
            VEC_PUSH(arena, operands, use_part(splitter, given, scalar));
            IrVar *part =
                build_bound_var((Builder){.kernel = splitter->kernel, .span = param->span},
                                scalar_name(arena, param->name, param->type, scalar), VEC_LAST(operands));
            part->is_param = true;
            part->is_result = param->is_result;
            part->is_writable = param->is_writable;
            VEC_PUSH(arena, params, splitter->parts[param->id][scalar] = part);
        }
    }
    call->function->params = params;
    call->operands = operands;
}

static void split_expr(Splitter *splitter, IrExpr *expr) {
    if (ir_is_place(expr) && is_split(splitter, expr->var)) {
        *expr = *use_part(splitter, expr, 0);
        return;
    }
    bool has_function = expr->kind >= IR_CALL && expr->function;
    if (has_function) split_parameters(splitter, expr);
    VEC_EACH (operand, expr->operands) split_expr(splitter, *operand);
    if (has_function) split_block(splitter, &expr->function->body);
}

// Whether the statement gives scalar number `scalar` of the variable its first value.
static bool initialises(const IrStmt *stmt, const IrVar *var, int scalar, Builder at) {
    return stmt->kind == IR_STORE && ir_is_leaf(stmt_operand(stmt, 1)) &&
           ir_equal(stmt_operand(stmt, 0), build_scalar_place(at, build_use(at, (IrVar *)var), scalar));
}

// Returns how many of the `count` statements after the declaration it has taken in as initial values.
static uint32_t split_declaration(Splitter *splitter, IrStmt *const *declaration, uint32_t count,
                                  IrBlock *out) {
    const IrVar *var = (*declaration)->var;
    Builder at = {splitter->kernel, out, (*declaration)->span, (*declaration)->is_unsafe};
    IrVar **parts = splitter->parts[var->id] = NEW_ARRAY(at.kernel->arena, IrVar *, var->type->scalar_count);
    uint32_t taken = 0;
    for (int scalar = 0; scalar < var->type->scalar_count; scalar++) {
        bool has_value = taken == (uint32_t)scalar && taken < count &&
                         initialises(declaration[taken + 1], var, scalar, at);
        parts[scalar] = build_declare(at, scalar_name(at.kernel->arena, var->name, var->type, scalar),
                                      SPACE_LOCAL, type_scalar(var->type, scalar).type, (Shape){0},
                                      has_value ? stmt_operand(declaration[++taken], 1) : NULL)
                            ->var;
        parts[scalar]->span = var->span;
        parts[scalar]->is_temporary = var->is_temporary;
    }
    return taken;
}

static void split_block(Splitter *splitter, IrBlock *block) {
    IrBlock out = {0};
    for (uint32_t i = 0; i < block->count; i++) {
        IrStmt *stmt = block->items[i];
        if (!stmt->var || stmt->var->kind == VAR_VALUE || !is_split(splitter, stmt->var)) {
            VEC_EACH (operand, stmt->operands) split_expr(splitter, *operand);
            split_block(splitter, &stmt->body);
            split_block(splitter, &stmt->otherwise);
            VEC_PUSH(splitter->kernel->arena, out, stmt);
        } else if (stmt->kind == IR_LET) {
            splitter->parts[stmt->var->id] = parts_of(splitter, stmt_operand(stmt, 0));
        } else {
            i += split_declaration(splitter, block->items + i, block->count - i - 1, &out);
        }
    }
    *block = out;
}

void ir_split_aggregates(IrKernel *kernel) {
    Splitter splitter = {kernel, NEW_ARRAY(kernel->arena, bool, kernel->var_count),
                         NEW_ARRAY(kernel->arena, IrVar **, kernel->var_count), kernel->var_count};
    ir_walk(&kernel->function.body,
            &(IrVisitor){
                .stmt = inspect_stmt, .expr = inspect_expr, .context = &splitter, .enters_prelude = true});
    split_block(&splitter, &kernel->function.body);
}
