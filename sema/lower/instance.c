// Makes the instance of a function that one call needs: binds its parameters and lowers its body.
#include "sema/lower/lower.h"

#include <string.h>

typedef struct {
    Lowerer *lowerer;
    const Call *call;
    Frame *frame;
    IrFunction *function;
    IrVars *params; // by argument: one for each scalar of a value, none for what exists only at compile time
    IrVars extents; // further parameters
} Instance;

// An argument's faults are the caller's, so they are reported in the caller's frame.
static Lowerer *as_caller(const Instance *instance) {
    instance->lowerer->frame = instance->frame->caller;
    return instance->lowerer;
}

static Lowerer *as_callee(const Instance *instance) {
    instance->lowerer->frame = instance->frame;
    return instance->lowerer;
}

static IrVar *new_param(const Instance *instance, AstName name, IrExpr *argument) {
    IrVar *var = build_bound_var(builder_at(instance->lowerer, name.span), name.text, argument);
    var->is_param = true;
    return var;
}

// A parameter that is passed a constant is one.
static void bind_value(const Instance *instance, const AstDecl *decl, IrVar *var) {
    bind_var(as_callee(instance), decl, var, OPERAND_VALUE);
    if (var->value->kind == IR_CONST) instance->frame->slots[decl->slot].expr = var->value;
}

static void bind_aggregate(const Instance *instance, const AstDecl *decl, const IrExpr *tuple,
                           IrVars *params) {
    Lowerer *lowerer = as_callee(instance);
    IrExprs leaves = {0};
    VEC_EACH (scalar, tuple->operands) {
        AstName name = {scalar_name(lowerer->arena, decl->name.text, tuple->type, (int)leaves.count),
                        decl->name.span};
        VEC_PUSH(lowerer->arena, *params, new_param(instance, name, *scalar));
        VEC_PUSH(lowerer->arena, leaves,
                 (*scalar)->kind == IR_CONST ? *scalar
                                             : build_use(builder_at(lowerer, name.span), VEC_LAST(*params)));
    }
    bind_tuple(lowerer, decl, tuple->type, leaves);
}

static IrVar *pass_extent(Instance *instance, AstName name, IrExpr *actual) {
    IrVar *var = new_param(instance, name, actual);
    var->is_extent = true;
    VEC_PUSH(instance->lowerer->arena, instance->extents, var);
    return var;
}

static bool bind_by_reference(Instance *instance, uint32_t index, const TypeSpec *spec) {
    const AstDecl *decl = instance->frame->item->params.items[index];
    Lowerer *lowerer = as_caller(instance);
    Operand arg = instance->call->args[index].value;
    TypeSpec wanted = *spec;
    if (spec->kind == OPERAND_VALUE) {
        if (arg.kind == OPERAND_WRAPPER) to_value(lowerer, arg);
        if (arg.kind != OPERAND_PLACE || !is_variable(arg.expr)) {
            Diagnostic *error =
                report(lowerer, CODE_TYPE, arg.span, "this argument is written to, so it must be a `var`");
            if (!decl->name.span.source->is_prelude)
                diagnostic_note(error, decl->name.span, "`%s` is `mut`", decl->name.text);
            return false;
        }
        wanted.kind = OPERAND_PLACE;
    }
    if (!match_place(lowerer, &wanted, arg) || (decl->is_mut && !check_writable(lowerer, arg))) return false;
    IrVar *var = new_param(instance, decl->name, arg.expr);
    VEC_PUSH(lowerer->arena, instance->params[index], var);
    apply_attributes(decl, var);
    var->shape = spec->shape;
    var->is_writable = decl->is_mut || spec->kind == OPERAND_WRAPPER || spec->type == TYPE(COUNTER);
    for (uint32_t axis = 0; axis < spec->shape.rank; axis++) {
        IrExpr *actual = arg.expr->shape.extents[axis], *declared = spec->shape.extents[axis];
        if (!match_extent(as_caller(instance), actual, declared, arg.span)) return false;
        if (ir_equal(ir_origin(actual), ir_origin(declared))) continue;
        Builder at = builder_at(as_callee(instance), arg.span);
        IrVar *passed = pass_extent(
            instance, (AstName){arena_format(lowerer->arena, "%s_extent", var->name), decl->name.span},
            actual);
        build_stmt(
            at, IR_EVALUATE,
            OPERANDS(build_check(at, CHECK_EXTENT, var->name, OPERANDS(build_use(at, passed), declared))));
    }
    bind_var(as_callee(instance), decl, var, wanted.kind);
    return true;
}

static bool bind_function(Instance *instance, const AstDecl *decl, const TypeSpec *spec, Operand arg) {
    Lowerer *lowerer = as_caller(instance);
    if (arg.kind != OPERAND_FUNCTION)
        return mismatch(lowerer, arg, "the name of a function").kind != OPERAND_ERROR;
    Callee *callee = arena_copy(lowerer->arena, arg.callee, sizeof *callee);
    uint32_t arity = callee->item      ? callee->item->params.count
                     : callee->builtin ? spec->params.count
                                       : ir_ops[callee->op].arity;
    if (arity != spec->params.count) {
        report(lowerer, CODE_TYPE, arg.span, "expected a function of %u argument%s, found one of %u",
               spec->params.count, spec->params.count == 1 ? "" : "s", arity);
        return false;
    }
    callee->signature = arena_copy(lowerer->arena, spec, sizeof *spec);
    instance->frame->slots[decl->slot] = (Operand){.kind = OPERAND_FUNCTION, .callee = callee};
    return true;
}

static bool bind_param(Instance *instance, uint32_t index) {
    const AstDecl *decl = instance->frame->item->params.items[index];
    Operand arg = instance->call->args[index].value;
    TypeSpec spec = lower_param_type(as_callee(instance), decl);
    if (spec.kind == OPERAND_ERROR) return false;
    if (spec.kind == OPERAND_FUNCTION) return bind_function(instance, decl, &spec, arg);
    if (spec.kind == OPERAND_GROUP) {
        instance->frame->slots[decl->slot] = match_group(as_caller(instance), &spec, arg);
        return instance->frame->slots[decl->slot].kind != OPERAND_ERROR;
    }
    if (spec.kind != OPERAND_VALUE || decl->is_mut) return bind_by_reference(instance, index, &spec);
    IrExpr *value = coerce(as_caller(instance), arg, spec.type);
    if (!value) return false;
    if (value->kind == IR_TUPLE) {
        bind_aggregate(instance, decl, value, &instance->params[index]);
    } else {
        VEC_PUSH(instance->lowerer->arena, instance->params[index], new_param(instance, decl->name, value));
        bind_value(instance, decl, instance->params[index].items[0]);
    }
    return true;
}

// An extent that the signature names takes its value from the first argument that has it.
static bool bind_named_extents(Instance *instance, uint32_t index) {
    Lowerer *lowerer = as_caller(instance);
    AstExprs extents = written_extents(lowerer, instance->frame->item->params.items[index]->type);
    Operand arg = instance->call->args[index].value;
    if (!extents.count) return true;
    if ((arg.kind != OPERAND_PLACE && arg.kind != OPERAND_WRAPPER) || arg.expr->shape.rank != extents.count) {
        Span type = instance->frame->item->params.items[index]->type->span;
        mismatch(lowerer, arg, arena_format(lowerer->arena, "`%s`", span_quote(lowerer->arena, type)));
        return false;
    }
    for (uint32_t axis = 0; axis < extents.count; axis++) {
        const AstDecl *decl =
            extents.items[axis]->kind == AST_NAME ? extents.items[axis]->reference.decl : NULL;
        if (decl && decl->kind == DECL_EXTENT && instance->frame->slots[decl->slot].kind == OPERAND_UNBOUND)
            bind_value(instance, decl, pass_extent(instance, decl->name, arg.expr->shape.extents[axis]));
    }
    return true;
}

// Scalars and extents come first, since the types of the other parameters may name them in any order.
static bool bind_params(Instance *instance) {
    AstDecls params = instance->frame->item->params;
    for (uint32_t i = 0; i < params.count; i++)
        if (!(params.items[i]->type->kind == AST_TYPE_NAMED ? bind_param(instance, i)
                                                            : bind_named_extents(instance, i)))
            return false;
    for (uint32_t i = 0; i < params.count; i++)
        if (params.items[i]->type->kind != AST_TYPE_NAMED && !bind_param(instance, i)) return false;
    return true;
}

TypeSpec lower_param_type(Lowerer *lowerer, const AstDecl *param) {
    TypeSpec spec = lower_type(lowerer, param->type);
    VEC_EACH (attribute, param->attributes) {
        if (strcmp(attribute->name.text, "streaming") != 0) {
            report(lowerer, CODE_NAME, attribute->name.span,
                   "a parameter has no attribute `%s`; it has `streaming`", attribute->name.text);
        } else if (attribute->args.count) {
            report(lowerer, CODE_TYPE, attribute->span, "`#[streaming]` takes no argument");
        } else if (spec.kind != OPERAND_ERROR && !spec.shape.rank) {
            report(lowerer, CODE_TYPE, attribute->span, "`#[streaming]` is for arrays, and this is %s",
                   describe_spec(lowerer, &spec));
        }
    }
    return spec;
}

void apply_attributes(const AstDecl *param, IrVar *var) {
    var->root->is_streaming |=
        param->attributes.count && var->root->space == SPACE_GLOBAL && !var->root->table;
}

static bool lower_result_type(Lowerer *lowerer) {
    Frame *frame = lowerer->frame;
    const AstType *syntax = frame->item->result;
    if (!syntax) return true;
    TypeSpec *result = &frame->result;
    *result = lower_type(lowerer, syntax);
    if (result->kind == OPERAND_VALUE && type_is_scalar(result->type)) return true;
    if ((result->kind == OPERAND_PLACE || result->kind == OPERAND_VALUE) && result->type != TYPE(COUNTER)) {
        frame->result_place = build_var(builder_at(lowerer, syntax->span), VAR_ALIAS, "result", result->type);
        frame->result_place->root = frame->result_place;
        frame->result_place->shape = result->shape;
        frame->result_place->is_param = frame->result_place->is_writable = frame->result_place->is_result =
            true;
        if ((result->kind == OPERAND_VALUE && !result->type->has_arrays) ||
            reserve_local(lowerer, result->type, result->shape, syntax->span))
            return true;
    } else if (result->kind != OPERAND_ERROR) {
        report(lowerer, CODE_TYPE, syntax->span, "a function cannot return %s",
               describe_spec(lowerer, result));
    }
    result->kind = OPERAND_ERROR;
    return false;
}

void lower_body(Lowerer *lowerer) {
    const Frame *frame = lowerer->frame;
    const AstStmt *body = frame->item->body;
    item_state(lowerer, frame->item)->is_reached = true;
    bool needs_value = frame->result.kind == OPERAND_VALUE || frame->result.kind == OPERAND_PLACE;
    if (!lower_stmt(lowerer, body) || !needs_value || lowerer->unit.is_probe || lowerer->unit.is_exhausted)
        return;
    Span closing_brace = {body->span.source, body->span.end - 1, body->span.end};
    report(lowerer, CODE_TYPE, closing_brace, "`%s` can get here without returning %s",
           frame->item->decl->name.text, describe_spec(lowerer, &frame->result));
}

static bool check_not_recursive(Lowerer *lowerer, const AstItem *item, Span span) {
    for (const Frame *frame = lowerer->frame; frame; frame = frame->caller) {
        // A collective may meet itself again, inside the function that it was given.
        if (frame->item != item || item->span.source->is_prelude) continue;
        Diagnostic *error = report(lowerer, CODE_TYPE, span, "`%s` calls itself, and gk has no recursion",
                                   item->decl->name.text);
        diagnostic_help(error, "use a loop");
        return false;
    }
    return true;
}

static IrExpr *build_call(const Instance *instance, Builder at) {
    Arena *arena = instance->lowerer->arena;
    IrFunction *function = instance->function;
    for (uint32_t i = 0; i < instance->call->count; i++)
        VEC_EACH (param, instance->params[i]) VEC_PUSH(arena, function->params, *param);
    VEC_EACH (extent, instance->extents) VEC_PUSH(arena, function->params, *extent);
    if (instance->frame->result_place) VEC_PUSH(arena, function->params, instance->frame->result_place);
    if (instance->frame->result.kind == OPERAND_VALUE && !instance->frame->result_place)
        function->result = instance->frame->result.type;
    IrExpr *call = build_expr(at, IR_CALL, function->result, NULL);
    call->function = function;
    VEC_EACH (param, function->params) VEC_PUSH(arena, call->operands, (*param)->value);
    return call;
}

Operand instantiate(Lowerer *lowerer, const AstItem *item, const Call *call, IrExpr **made) {
    if (!expect_arguments(lowerer, call, item->params.count, item->params.count) ||
        !check_not_recursive(lowerer, item, call->span) || !can_descend(lowerer, call->span))
        return failure(lowerer);
    Instance instance = {.lowerer = lowerer,
                         .call = call,
                         .frame = new_frame(lowerer, item, call->span),
                         .function = NEW(lowerer->arena, IrFunction, .name = item->decl->name.text,
                                         .span = item->decl->name.span),
                         .params = NEW_ARRAY(lowerer->arena, IrVars, call->count)};
    if (!infer_generics(lowerer, instance.frame, call)) return failure(lowerer);
    IrBlock setup = {0}, *outer = lowerer->block;
    Builder at = builder_at(lowerer, call->span);
    at.block = &setup;
    lowerer->block = &instance.function->body;
    bool is_bound = bind_params(&instance) && lower_result_type(as_callee(&instance));
    IrVar *result = is_bound ? instance.frame->result_place : NULL;
    if (result) {
        result->root = build_temporary(at, "returned", result->type, result->shape);
        result->root->is_writable = false;
        result->value = build_use(at, result->root);
    }
    if (is_bound) lower_body(as_callee(&instance));
    as_caller(&instance)->block = outer;
    if (!is_bound) return failure(lowerer);
    *made = build_call(&instance, at);
    if (!result) return operand_of(*made, call->span);
    build_stmt(at, IR_EVALUATE, OPERANDS(*made));
    if (!result->shape.rank)
        return operand_of(
            make_tuple(at, result->type, setup, load_whole(at, build_use(at, result->root))->operands),
            call->span);
    return operand_of(build_sequence(at, setup, build_use(at, result->root)), call->span);
}

void probe_function(Lowerer *lowerer, const AstItem *item) {
    VEC_EACH (generic, item->generics) lowerer->frame->slots[(*generic)->slot].kind = OPERAND_ERROR;
    declare_signature(lowerer);
    lower_result_type(lowerer);
    lower_body(lowerer);
}
