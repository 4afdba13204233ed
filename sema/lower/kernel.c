// A kernel's signature and clauses.
#include "sema/lower/lower.h"

#include "base/limits.h"

#include <string.h>

enum { DEFAULT_BLOCK_SIZE = 256 };

static bool check_kernel_param(Lowerer *lowerer, const AstDecl *decl, const TypeSpec *spec) {
    if (spec->kind == OPERAND_VALUE && decl->is_mut) {
        Diagnostic *error =
            report(lowerer, CODE_TYPE, decl->type->span, "a kernel's scalar parameter cannot be `mut`");
        diagnostic_help(error, "to give a value to the host, take a buffer: `%s: mut [1]%s`", decl->name.text,
                        spec->type->name);
        return false;
    }
    if (spec->kind == OPERAND_VALUE || spec->kind == OPERAND_PLACE ||
        (spec->kind == OPERAND_WRAPPER && spec->space == SPACE_GLOBAL))
        return true;
    report(lowerer, CODE_TYPE, decl->type->span, "the host cannot pass %s to a kernel",
           describe_spec(lowerer, spec));
    return false;
}

// The launcher takes a vector or struct apart, and passes its scalars.
static void declare_parts(Lowerer *lowerer, const AstDecl *decl, const IrVar *whole) {
    Builder at = builder_at(lowerer, decl->name.span);
    IrExprs leaves = {0};
    for (int i = 0; i < whole->type->scalar_count; i++) {
        IrVar *part = build_var(at, VAR_VALUE, scalar_name(lowerer->arena, whole->name, whole->type, i),
                                type_scalar(whole->type, i).type);
        part->is_param = true;
        part->whole = whole;
        part->part = i;
        VEC_PUSH(lowerer->arena, lowerer->unit.declared[decl->slot].parts, part);
        VEC_PUSH(lowerer->arena, leaves, build_use(at, part));
    }
    bind_tuple(lowerer, decl, whole->type, leaves);
}

static void declare_param(Lowerer *lowerer, const AstDecl *decl) {
    Operand *slot = &lowerer->frame->slots[decl->slot];
    TypeSpec spec =
        decl->type ? lower_param_type(lowerer, decl) : (TypeSpec){.kind = OPERAND_VALUE, .type = TYPE(INT)};
    slot->kind = OPERAND_ERROR;
    bool is_from_host = decl->type && !lowerer->unit.is_probe;
    if (spec.kind == OPERAND_ERROR || (is_from_host && !check_kernel_param(lowerer, decl, &spec))) return;
    if (spec.kind == OPERAND_GROUP) *slot = group_operand(spec.group, decl->name.span);
    if (spec.kind == OPERAND_GROUP || spec.kind == OPERAND_FUNCTION) return;
    bool is_value = spec.kind == OPERAND_VALUE && !decl->is_mut;
    IrVar *var = build_var(builder_at(lowerer, decl->name.span), is_value ? VAR_VALUE : VAR_STORAGE,
                           decl->name.text, spec.type);
    var->is_param = true;
    var->is_writable =
        !is_value && (decl->is_mut || spec.kind == OPERAND_WRAPPER || spec.type == TYPE(COUNTER));
    var->shape = spec.shape;
    var->space = spec.kind == OPERAND_WRAPPER ? spec.space
                 : spec.kind == OPERAND_PLACE ? SPACE_GLOBAL
                                              : SPACE_LOCAL;
    lowerer->unit.declared[decl->slot].whole = var;
    if (!is_value) apply_attributes(decl, var);
    if (is_value && !type_is_scalar(spec.type)) {
        declare_parts(lowerer, decl, var);
        return;
    }
    bind_var(lowerer, decl, var, is_value || spec.kind == OPERAND_WRAPPER ? spec.kind : OPERAND_PLACE);
}

// Scalars and extents come first, since the types of the other parameters may name them in any order.
void declare_signature(Lowerer *lowerer) {
    const AstItem *item = lowerer->frame->item;
    lowerer->unit.declared = NEW_ARRAY(lowerer->arena, DeclaredParam, item->slot_count);
    VEC_EACH (extent, item->extents) declare_param(lowerer, *extent);
    VEC_EACH (param, item->params)
        if ((*param)->type->kind == AST_TYPE_NAMED) declare_param(lowerer, *param);
    VEC_EACH (param, item->params)
        if ((*param)->type->kind != AST_TYPE_NAMED) declare_param(lowerer, *param);
}

static void list_params(Lowerer *lowerer, AstDecls decls) {
    IrKernel *kernel = lowerer->unit.kernel;
    VEC_EACH (decl, decls) {
        DeclaredParam param = lowerer->unit.declared[(*decl)->slot];
        if (!param.whole) continue;
        VEC_PUSH(lowerer->arena, kernel->signature, param.whole);
        if (!param.parts.count) VEC_PUSH(lowerer->arena, kernel->function.params, param.whole);
        VEC_EACH (part, param.parts) VEC_PUSH(lowerer->arena, kernel->function.params, *part);
    }
}

static bool clause_constant(Lowerer *lowerer, AstExpr *arg, const char *role, int most, int *result) {
    Operand operand = lower_expr(lowerer, arg, TYPE(INT));
    IrExpr *expr = coerce(lowerer, operand, TYPE(INT));
    if (!expr) return false;
    if (expr->kind != IR_CONST || expr->constant.integer < 1 || expr->constant.integer > most) {
        report(lowerer, CODE_LAUNCH, arg->span, "%s must be a constant from 1 to %d", role, most);
        return false;
    }
    *result = (int)expr->constant.integer;
    return true;
}

static void lower_block_clause(Lowerer *lowerer, const AstTag *clause) {
    static const char *const roles[] = {"a block's x", "a block's y", "a block's z"};
    static const int most[] = {LIMIT_BLOCK_THREADS, LIMIT_BLOCK_THREADS, 64};
    IrKernel *kernel = lowerer->unit.kernel;
    int dim[] = {1, 1, 1};
    for (uint32_t axis = 0; axis < clause->args.count && axis < COUNT_OF(dim); axis++)
        if (!clause_constant(lowerer, clause->args.items[axis], roles[axis], most[axis], &dim[axis])) return;
    int threads = dim[0] * dim[1] * dim[2];
    if (threads > LIMIT_BLOCK_THREADS) {
        report(lowerer, CODE_LAUNCH, clause->span, "a block may have at most %d threads, and this has %d",
               LIMIT_BLOCK_THREADS, threads);
        return;
    }
    memcpy(kernel->block_dim, dim, sizeof dim);
    kernel->has_block_clause = true;
}

static void lower_clause_list(Lowerer *lowerer, const AstTag *clause, const Type *type, IrExprs *list) {
    VEC_EACH (arg, clause->args) {
        IrExpr *value = lower_for_launcher(lowerer, *arg, type);
        if (!value) value = build_constant(builder_at(lowerer, (*arg)->span), type, (Constant){0});
        value->span = (*arg)->span;
        VEC_PUSH(lowerer->arena, *list, value);
    }
}

static void lower_grid_clause(Lowerer *lowerer, const AstTag *clause) {
    IrExprs grid = {0};
    lowerer->unit.is_in_grid_clause = true;
    lower_clause_list(lowerer, clause, TYPE(INT), &grid);
    lowerer->unit.is_in_grid_clause = false;
    lowerer->unit.kernel->grid = grid;
}

static void lower_blocks_per_sm_clause(Lowerer *lowerer, const AstTag *clause) {
    enum { MOST_RESIDENT_BLOCKS = 32, MOST_RESIDENT_THREADS = 2048 };
    IrKernel *kernel = lowerer->unit.kernel;
    int most = MOST_RESIDENT_THREADS / kernel_block_size(kernel);
    clause_constant(lowerer, clause->args.items[0], "`blocks_per_sm`, for a block of this size,",
                    most < MOST_RESIDENT_BLOCKS ? most : MOST_RESIDENT_BLOCKS, &kernel->blocks_per_sm);
}

static void lower_requires_clause(Lowerer *lowerer, const AstTag *clause) {
    lower_clause_list(lowerer, clause, TYPE(BOOL), &lowerer->unit.kernel->requirements);
}

// In the order in which they are lowered: the others may use the block's shape.
static const struct {
    const char *name;
    void (*lower)(Lowerer *, const AstTag *);
    uint32_t most_arguments;
} clauses[] = {
    {"block", lower_block_clause, 3},
    {"grid", lower_grid_clause, 3},
    {"blocks_per_sm", lower_blocks_per_sm_clause, 1},
    {"requires", lower_requires_clause, UINT32_MAX},
};

static void lower_clause(Lowerer *lowerer, size_t kind) {
    bool is_repeat = false, is_list = clauses[kind].most_arguments == UINT32_MAX;
    VEC_EACH (clause, lowerer->frame->item->clauses) {
        if (strcmp(clause->name.text, clauses[kind].name) != 0) continue;
        if (is_repeat && !is_list) {
            report(lowerer, CODE_LAUNCH, clause->span, "this kernel has a `%s` clause already",
                   clause->name.text);
        } else if (clause->args.count > clauses[kind].most_arguments) {
            report(lowerer, CODE_LAUNCH, clause->span, "`%s` takes at most %u value%s", clause->name.text,
                   clauses[kind].most_arguments, clauses[kind].most_arguments == 1 ? "" : "s");
        } else {
            clauses[kind].lower(lowerer, clause);
        }
        is_repeat = true;
    }
}

static void check_clause_names(Lowerer *lowerer) {
    VEC_EACH (clause, lowerer->frame->item->clauses) {
        size_t kind = 0;
        while (kind < COUNT_OF(clauses) && strcmp(clause->name.text, clauses[kind].name) != 0) kind++;
        if (kind < COUNT_OF(clauses)) continue;
        Diagnostic *error =
            report(lowerer, CODE_NAME, clause->name.span, "a kernel has no clause `%s`", clause->name.text);
        diagnostic_help(error, "it may have `block`, `grid`, `blocks_per_sm` and `requires`");
    }
}

// The prover and the optimiser may rely on what the launcher has checked.
static void assume_requirements(Lowerer *lowerer) {
    VEC_EACH (requirement, lowerer->unit.kernel->requirements) {
        Builder at = builder_at(lowerer, (*requirement)->span);
        if (!ir_has_effects(*requirement)) build_assume(at, build_copy(at, *requirement));
    }
}

void lower_kernel(Lowerer *lowerer, AstName name) {
    Unit *unit = &lowerer->unit;
    const AstItem *item = lowerer->frame->item;
    if (strcmp(name.text, "gk") == 0 || strncmp(name.text, "gk_", 3) == 0)
        report(lowerer, CODE_NAME, name.span,
               "a kernel's name cannot be `gk` or begin with `gk_`, which the runtime uses");
    declare_signature(lowerer);
    list_params(lowerer, item->params);
    lowerer->unit.kernel->written_count = lowerer->unit.kernel->signature.count;
    list_params(lowerer, item->extents);
    memcpy(unit->kernel->block_dim, (int[]){DEFAULT_BLOCK_SIZE, 1, 1}, sizeof unit->kernel->block_dim);
    uint32_t errors = lowerer->diagnostics->error_count;
    check_clause_names(lowerer);
    for (size_t kind = 0; kind < COUNT_OF(clauses); kind++) {
        lower_clause(lowerer, kind);
        unit->knows_block = true;
    }
    // What a faulty clause was meant to say is unknown, so nothing that depends on it is reported.
    if (lowerer->diagnostics->error_count > errors)
        unit->has_reported_launch = unit->has_reported_tile = true;
    assume_requirements(lowerer);
    lower_body(lowerer);
}
