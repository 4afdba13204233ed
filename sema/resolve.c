// Name resolution. It also declares the extents that a signature names, and numbers each function's
// declarations, so that an instance of the function can keep their meanings in an array.
#include "sema/sema.h"

#include "base/spelling.h"

enum { MOST_SUGGESTIONS = 50 }; // each costs a pass over all names in scope

typedef struct Binding {
    AstDecl *decl;
    struct Binding *hidden;
    uint32_t depth;
} Binding;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Map innermost;        // name -> Binding
    VEC(Binding *) stack; // in scope, outermost first
    uint32_t depth;
    uint32_t *slot_count;
    uint32_t suggestions;
} Resolver;

static void resolve_stmt(Resolver *resolver, AstStmt *stmt);

static void declare(Resolver *resolver, AstDecl *decl) {
    decl->slot = (*resolver->slot_count)++;
    void **innermost = map_string_slot(resolver->arena, &resolver->innermost, decl->name.text);
    Binding *hidden = *innermost;
    bool is_discarded = decl->name.text[0] == '_' && !decl->name.text[1] && decl->kind != DECL_ITEM;
    if (hidden && hidden->depth == resolver->depth && !is_discarded) {
        Diagnostic *error = diagnostic_error(resolver->diagnostics, CODE_NAME, decl->name.span,
                                             "`%s` is declared twice", decl->name.text);
        diagnostic_note(error, hidden->decl->name.span, "the first is here");
    }
    *innermost = NEW(resolver->arena, Binding, decl, hidden, resolver->depth);
    VEC_PUSH(resolver->arena, resolver->stack, *innermost);
}

static void leave_scope(Resolver *resolver) {
    while (resolver->stack.count && VEC_LAST(resolver->stack)->depth == resolver->depth) {
        Binding *binding = resolver->stack.items[--resolver->stack.count];
        *map_string_slot(resolver->arena, &resolver->innermost, binding->decl->name.text) = binding->hidden;
    }
    resolver->depth--;
}

static AstDecl *look_up(const Resolver *resolver, const char *name) {
    Binding *binding = map_string_get(&resolver->innermost, name);
    return binding ? binding->decl : NULL;
}

static void resolve_reference(Resolver *resolver, AstReference *reference) {
    reference->decl = look_up(resolver, reference->name.text);
    if (reference->decl) {
        reference->decl->is_used = true;
    } else if (!is_builtin_name(reference->name.text) && resolver->suggestions++ < MOST_SUGGESTIONS) {
        Suggestion suggestion = {.wanted = reference->name.text};
        for (uint32_t i = resolver->stack.count; i-- > 0;)
            suggestion_offer(&suggestion, resolver->stack.items[i]->decl->name.text);
        reference->suggestion = suggestion.best;
    }
}

static void resolve_expr(Resolver *resolver, AstExpr *expr) {
    if (!expr) return;
    if (expr->kind == AST_NAME) resolve_reference(resolver, &expr->reference);
    resolve_expr(resolver, expr->base);
    VEC_EACH (operand, expr->operands) resolve_expr(resolver, *operand);
}

static void resolve_type(Resolver *resolver, AstType *type) {
    if (!type) return;
    if (type->kind == AST_TYPE_NAMED) resolve_reference(resolver, &type->reference);
    VEC_EACH (arg, type->args) resolve_expr(resolver, *arg);
    VEC_EACH (param, type->params) resolve_type(resolver, *param);
    resolve_type(resolver, type->inner);
}

static void resolve_tags(Resolver *resolver, AstTags tags) {
    VEC_EACH (tag, tags)
        VEC_EACH (arg, tag->args) resolve_expr(resolver, *arg);
}

static void resolve_decl(Resolver *resolver, AstDecl *decl) {
    resolve_tags(resolver, decl->attributes);
    resolve_type(resolver, decl->type);
    resolve_expr(resolver, decl->value);
}

static void resolve_stmt(Resolver *resolver, AstStmt *stmt) {
    if (!stmt) return;
    resolve_tags(resolver, stmt->attributes);
    resolve_expr(resolver, stmt->target);
    resolve_expr(resolver, stmt->value);
    resolve_expr(resolver, stmt->step);
    if (stmt->kind != AST_DECLARE) resolver->depth++;
    VEC_EACH (decl, stmt->decls) {
        resolve_decl(resolver, *decl);
        declare(resolver, *decl);
    }
    VEC_EACH (inner, stmt->statements) resolve_stmt(resolver, *inner);
    resolve_stmt(resolver, stmt->body);
    resolve_stmt(resolver, stmt->otherwise);
    if (stmt->kind != AST_DECLARE) leave_scope(resolver);
}

static bool has_extents(const AstType *type) {
    return type->kind == AST_TYPE_ARRAY || type->kind == AST_TYPE_WRAPPER;
}

static void declare_extents(Resolver *resolver, const AstType *type) {
    for (; has_extents(type); type = type->inner) {
        VEC_EACH (extent, type->args) {
            if ((*extent)->kind != AST_NAME) continue;
            AstName name = (*extent)->reference.name;
            AstDecl *known = look_up(resolver, name.text);
            if (!known || (known->kind == DECL_ITEM && known->item->kind != ITEM_CONST))
                declare(resolver, NEW(resolver->arena, AstDecl, .kind = DECL_EXTENT, .name = name));
        }
    }
}

// A name may first occur inside an expression, before the bare use that declares it.
static void list_extents(Resolver *resolver, AstItem *item, const AstExpr *expr) {
    AstDecl *decl = expr->kind == AST_NAME ? look_up(resolver, expr->reference.name.text) : NULL;
    if (decl && decl->kind == DECL_EXTENT && !decl->is_used) {
        decl->is_used = true;
        VEC_PUSH(resolver->arena, item->extents, decl);
    }
    if (expr->base) list_extents(resolver, item, expr->base);
    VEC_EACH (operand, expr->operands) list_extents(resolver, item, *operand);
}

static void resolve_item(Resolver *resolver, AstItem *item) {
    resolver->slot_count = &item->slot_count;
    resolver->depth++;
    VEC_EACH (generic, item->generics) declare(resolver, *generic);
    VEC_EACH (param, item->params) declare(resolver, *param);
    VEC_EACH (param, item->params) declare_extents(resolver, (*param)->type);
    VEC_EACH (param, item->params)
        for (const AstType *type = (*param)->type; has_extents(type); type = type->inner)
            VEC_EACH (extent, type->args) list_extents(resolver, item, *extent);
    VEC_EACH (param, item->params) resolve_decl(resolver, *param);
    resolve_decl(resolver, item->decl);
    resolve_type(resolver, item->result);
    resolve_tags(resolver, item->clauses);
    resolve_stmt(resolver, item->body);
    leave_scope(resolver);
}

void resolve_names(Arena *arena, AstFile *file, Diagnostics *diagnostics) {
    uint32_t item_count = 0;
    Resolver resolver = {.arena = arena, .diagnostics = diagnostics, .slot_count = &item_count};
    VEC_EACH (item, file->items)
        if ((*item)->kind != ITEM_IMPORT) declare(&resolver, (*item)->decl);
    VEC_EACH (item, file->items) resolve_item(&resolver, *item);
}

static void warn_if_unused(Diagnostics *diagnostics, const AstDecl *decl) {
    if (decl->is_used || decl->name.text[0] == '_') return;
    Diagnostic *warning =
        diagnostic_warning(diagnostics, CODE_UNUSED, decl->name.span, "`%s` is never used", decl->name.text);
    diagnostic_help(warning, "if that is intended, name it `_%s`", decl->name.text);
}

static void warn_in_stmt(Diagnostics *diagnostics, const AstStmt *stmt) {
    if (!stmt) return;
    VEC_EACH (decl, stmt->decls) warn_if_unused(diagnostics, *decl);
    VEC_EACH (inner, stmt->statements) warn_in_stmt(diagnostics, *inner);
    warn_in_stmt(diagnostics, stmt->body);
    warn_in_stmt(diagnostics, stmt->otherwise);
}

// A file with no kernels is a library, whose functions others call.
void warn_of_unused_names(const AstFile *file, Diagnostics *diagnostics) {
    bool has_kernels = false;
    VEC_EACH (item, file->items) has_kernels |= (*item)->kind == ITEM_KERNEL;
    VEC_EACH (item, file->items) {
        if ((*item)->kind == ITEM_FUNCTION && has_kernels) warn_if_unused(diagnostics, (*item)->decl);
        VEC_EACH (param, (*item)->params) warn_if_unused(diagnostics, *param);
        warn_in_stmt(diagnostics, (*item)->body);
    }
}
