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
    Map generic_kernels; // name -> AstDecl, of the imported files
    const bool *sees;    // by file: the one being resolved is it, or imports it at some remove
    uint32_t file;
} Resolver;

static void resolve_stmt(Resolver *resolver, AstStmt *stmt);

static void report_clash(const Resolver *resolver, const AstDecl *decl, const AstDecl *first) {
    Diagnostic *error = diagnostic_error(resolver->diagnostics, CODE_NAME, decl->name.span,
                                         "`%s` is declared twice", decl->name.text);
    diagnostic_note(error, first->name.span, "the first is here");
    if (first->name.span.source != decl->name.span.source)
        diagnostic_help(error, "rename one: a file and all that it imports share one set of names");
}

static void declare(Resolver *resolver, AstDecl *decl) {
    decl->slot = (*resolver->slot_count)++;
    void **innermost = map_string_slot(resolver->arena, &resolver->innermost, decl->name.text);
    Binding *hidden = *innermost;
    bool is_discarded = decl->name.text[0] == '_' && !decl->name.text[1] && decl->kind != DECL_ITEM;
    if (hidden && hidden->depth == resolver->depth && !is_discarded)
        report_clash(resolver, decl, hidden->decl);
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

static bool is_visible(const Resolver *resolver, const AstDecl *decl) {
    return decl->kind != DECL_ITEM || resolver->sees[decl->item->file];
}

static AstDecl *look_up(const Resolver *resolver, const char *name) {
    Binding *binding = map_string_get(&resolver->innermost, name);
    while (binding && !is_visible(resolver, binding->decl)) binding = binding->hidden;
    return binding ? binding->decl : NULL;
}

static void resolve_reference(Resolver *resolver, AstReference *reference) {
    reference->decl = look_up(resolver, reference->name.text);
    if (reference->decl) {
        reference->decl->is_used = true;
    } else if (!is_builtin_name(reference->name.text) && resolver->suggestions++ < MOST_SUGGESTIONS) {
        Suggestion suggestion = {.wanted = reference->name.text};
        for (uint32_t i = resolver->stack.count; i-- > 0;)
            if (is_visible(resolver, resolver->stack.items[i]->decl))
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

static void warn_of_hidden_constant(const Resolver *resolver, AstName name, const AstDecl *constant) {
    Diagnostic *warning =
        diagnostic_warning(resolver->diagnostics, CODE_NAME, name.span,
                           "this declares an extent `%s`, and hides the imported constant", name.text);
    diagnostic_note(warning, constant->name.span,
                    "a bare name in a signature means a `const` only in its own file");
    diagnostic_help(warning, "for the constant, write `1 * %s`; for a new extent, choose another name",
                    name.text);
}

static void declare_extents(Resolver *resolver, const AstType *type) {
    for (; has_extents(type); type = type->inner) {
        VEC_EACH (extent, type->args) {
            if ((*extent)->kind != AST_NAME) continue;
            AstName name = (*extent)->reference.name;
            AstDecl *known = look_up(resolver, name.text);
            const AstItem *item = known && known->kind == DECL_ITEM ? known->item : NULL;
            if (item && item->kind == ITEM_CONST && item->file != resolver->file)
                warn_of_hidden_constant(resolver, name, known);
            if (!known || (item && (item->kind != ITEM_CONST || item->file != resolver->file)))
                declare(resolver, NEW(resolver->arena, AstDecl, .kind = DECL_EXTENT, .name = name));
        }
    }
}

// A name may first occur inside an expression, before the bare use that declares it.
static void list_extents(Resolver *resolver, AstItem *item, AstExpr *expr) {
    if (expr->kind == AST_NAME) expr->reference.is_in_extent = true;
    AstDecl *decl = expr->kind == AST_NAME ? look_up(resolver, expr->reference.name.text) : NULL;
    if (decl && decl->kind == DECL_EXTENT && !decl->is_used) {
        decl->is_used = true;
        VEC_PUSH(resolver->arena, item->extents, decl);
    }
    if (expr->base) list_extents(resolver, item, expr->base);
    VEC_EACH (operand, expr->operands) list_extents(resolver, item, *operand);
}

static void resolve_parts(Resolver *resolver, AstItem *item) {
    VEC_EACH (param, item->params) declare_extents(resolver, (*param)->type);
    VEC_EACH (param, item->params)
        for (const AstType *type = (*param)->type; has_extents(type); type = type->inner)
            VEC_EACH (extent, type->args) list_extents(resolver, item, *extent);
    VEC_EACH (param, item->params) resolve_decl(resolver, *param);
    resolve_decl(resolver, item->decl);
    resolve_type(resolver, item->result);
    resolve_tags(resolver, item->clauses);
    resolve_stmt(resolver, item->body);
}

static void resolve_instance(Resolver *resolver, AstItem *item) {
    resolve_reference(resolver, &item->generic);
    AstDecl *imported = map_string_get(&resolver->generic_kernels, item->generic.name.text);
    // An instance may take the name of the imported kernel that it is made from.
    if (imported && (!item->generic.decl || item->generic.decl->item->kind != ITEM_KERNEL))
        item->generic.decl = imported;
    VEC_EACH (arg, item->args) resolve_expr(resolver, *arg);
}

static void resolve_item(Resolver *resolver, AstItem *item) {
    if (item->kind == ITEM_INSTANCE) resolve_instance(resolver, item);
    resolver->slot_count = &item->slot_count;
    resolver->depth++;
    VEC_EACH (generic, item->generics) declare(resolver, *generic);
    // A struct's fields are reached only through it, so its types may name constants that are spelt like
    // them.
    if (item->kind == ITEM_STRUCT)
        VEC_EACH (field, item->params) resolve_decl(resolver, *field);
    VEC_EACH (param, item->params) declare(resolver, *param);
    if (item->kind != ITEM_STRUCT) resolve_parts(resolver, item);
    leave_scope(resolver);
}

// An imported file's kernels are its own business, but for generic ones, of which others may make instances.
static void declare_item(Resolver *resolver, AstItem *item, bool is_imported) {
    if (item->kind == ITEM_IMPORT) return;
    if (!is_imported || (item->kind != ITEM_KERNEL && item->kind != ITEM_INSTANCE)) {
        declare(resolver, item->decl);
    } else if (item->generics.count) {
        void **known = map_string_slot(resolver->arena, &resolver->generic_kernels, item->decl->name.text);
        if (*known) report_clash(resolver, item->decl, *known);
        *known = item->decl;
    }
}

void resolve_names(Arena *arena, AstFile *root, Diagnostics *diagnostics) {
    AstFiles files = root->program;
    uint32_t item_count = 0;
    Resolver resolver = {.arena = arena, .diagnostics = diagnostics, .slot_count = &item_count};
    VEC_EACH (file, files)
        VEC_EACH (item, (*file)->items) declare_item(&resolver, *item, *file != root);
    bool **sees = NEW_ARRAY(arena, bool *, files.count);
    for (uint32_t file = 0; file < files.count; file++) {
        resolver.file = file;
        resolver.sees = sees[file] = NEW_ARRAY(arena, bool, files.count);
        sees[file][file] = true;
        VEC_EACH (item, files.items[file]->items)
            for (uint32_t other = 0; (*item)->kind == ITEM_IMPORT && other < file; other++)
                sees[file][other] |= sees[(*item)->file][other];
        VEC_EACH (item, files.items[file]->items) resolve_item(&resolver, *item);
    }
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
    VEC_EACH (item, file->items)
        has_kernels |=
            (*item)->kind == ITEM_INSTANCE || ((*item)->kind == ITEM_KERNEL && !(*item)->generics.count);
    VEC_EACH (item, file->items) {
        if ((*item)->kind == ITEM_FUNCTION && has_kernels) warn_if_unused(diagnostics, (*item)->decl);
        if ((*item)->kind == ITEM_STRUCT) continue;
        if ((*item)->generics.count && (*item)->kind == ITEM_KERNEL && has_kernels && !(*item)->decl->is_used)
            diagnostic_help(diagnostic_warning(diagnostics, CODE_UNUSED, (*item)->decl->name.span,
                                               "`%s` has no instance, so it has no launcher",
                                               (*item)->decl->name.text),
                            "make one, as in `kernel NAME = %s<...>;`", (*item)->decl->name.text);
        VEC_EACH (param, (*item)->params) warn_if_unused(diagnostics, *param);
        warn_in_stmt(diagnostics, (*item)->body);
    }
}
