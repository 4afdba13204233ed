// Runs the grammar: feeds it tokens and builds its nodes.
#include "parser/parser.h"

#include "base/limits.h"
#include "parser/grammar.h"

#include <string.h>

static void track_brackets(Parser *parser, Token token) {
    switch (token.kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_ATTRIBUTE:
    case TOKEN_OPEN_BRACE: VEC_PUSH(parser->arena, parser->open_brackets, token); break;
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET:
        if (parser->open_brackets.count && VEC_LAST(parser->open_brackets).kind != TOKEN_OPEN_BRACE)
            parser->open_brackets.count--;
        break;
    case TOKEN_CLOSE_BRACE:
        while (parser->open_brackets.count)
            if (parser->open_brackets.items[--parser->open_brackets.count].kind == TOKEN_OPEN_BRACE) break;
        break;
    default: break;
    }
}

static bool has_given_up(const Parser *parser) {
    return parser->is_too_deep ||
           parser->diagnostics->error_count - parser->first_error >= LIMIT_SYNTAX_ERRORS;
}

void parser_advance(Parser *parser) {
    TokenKind passed = parser->current.kind;
    if (passed >= TOKEN_KERNEL && passed <= TOKEN_IMPORT && !parser->open_brackets.count)
        parser->item = passed;
    track_brackets(parser, parser->current);
    parser->before_previous = parser->previous;
    parser->previous = parser->current;
    if (has_given_up(parser)) {
        parser->current.kind = TOKEN_END;
    } else {
        parser->current = lexer_next(parser->lexer);
    }
}

void parser_report_too_deep(Parser *parser, Span span) {
    if (parser->is_too_deep) return;
    parser->is_too_deep = true;
    Diagnostic *error = diagnostic_error(parser->diagnostics, CODE_LIMIT, span,
                                         "this is nested more than %d deep", LIMIT_NESTING);
    diagnostic_help(error, "split it up with `let` or with functions");
}

#define DEEPEN(node, child)                                                                                  \
    ((node).depth = (child) && (child)->depth > (node).depth ? (child)->depth : (node).depth)

// Later passes recurse over the tree, and the size of bison's stack does not bound a left-leaning chain.
static void enter_level(Parser *parser, uint32_t *depth, Span span) {
    if (++*depth > LIMIT_NESTING) parser_report_too_deep(parser, span);
}

AstExpr *parser_expr(Parser *parser, AstExpr expr) {
    DEEPEN(expr, expr.base);
    VEC_EACH (operand, expr.operands) DEEPEN(expr, *operand);
    enter_level(parser, &expr.depth, expr.span);
    return arena_copy(parser->arena, &expr, sizeof expr);
}

AstType *parser_type(Parser *parser, AstType type) {
    DEEPEN(type, type.inner);
    VEC_EACH (param, type.params) DEEPEN(type, *param);
    enter_level(parser, &type.depth, type.span);
    return arena_copy(parser->arena, &type, sizeof type);
}

AstStmt *parser_stmt(Parser *parser, AstStmt stmt) {
    DEEPEN(stmt, stmt.body);
    DEEPEN(stmt, stmt.otherwise);
    VEC_EACH (inner, stmt.statements) DEEPEN(stmt, *inner);
    enter_level(parser, &stmt.depth, stmt.span);
    return arena_copy(parser->arena, &stmt, sizeof stmt);
}

AstExprs parser_operands(Parser *parser, AstExpr *first, AstExpr *second, AstExpr *third) {
    AstExprs operands = {0};
    VEC_PUSH(parser->arena, operands, first);
    if (second) VEC_PUSH(parser->arena, operands, second);
    if (third) VEC_PUSH(parser->arena, operands, third);
    return operands;
}

void parser_add_item(Parser *parser, AstItem item) {
    item.decl->item = arena_copy(parser->arena, &item, sizeof item);
    VEC_PUSH(parser->arena, parser->file->items, item.decl->item);
}

// UTF-16 shows in its byte order mark, or in a NUL beside the first letter.
static bool is_utf16(const Source *source) {
    if (source->length < 2) return false;
    return memcmp(source->text, "\xff\xfe", 2) == 0 || memcmp(source->text, "\xfe\xff", 2) == 0 ||
           !source->text[0] != !source->text[1];
}

AstFile *parse_file(Arena *arena, const Source *source, Diagnostics *diagnostics) {
    Span start = {source, 0, 0};
    if (source->length > LIMIT_SOURCE_BYTES) {
        diagnostic_error(diagnostics, CODE_LIMIT, start, "this file is larger than %d MiB",
                         LIMIT_SOURCE_BYTES >> 20);
        return NULL;
    }
    if (is_utf16(source)) {
        diagnostic_help(diagnostic_error(diagnostics, CODE_SYNTAX, start, "this file is in UTF-16"),
                        "save it as UTF-8");
        return NULL;
    }
    Parser parser = {.arena = arena,
                     .diagnostics = diagnostics,
                     .lexer = lexer_open(arena, source, diagnostics),
                     .file = NEW(arena, AstFile, .source = source),
                     .current.span = start,
                     .first_error = diagnostics->error_count};
    VEC_PUSH(arena, parser.file->program, parser.file);
    grammar_parse(&parser);
    lexer_close(parser.lexer);
    return diagnostics->error_count == parser.first_error ? parser.file : NULL;
}
