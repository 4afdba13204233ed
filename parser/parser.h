// What the grammar shares with the code that feeds it tokens, builds its nodes and words its errors.
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "parser/ast.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Lexer *lexer;
    AstFile *file;
    Token current, previous, before_previous; // the last three tokens read
    VEC(Token) open_brackets;                 // unclosed before `current`
    TokenKind item;                           // the keyword that began the one before `current`
    bool is_too_deep;
    uint32_t first_error; // the count of errors when this file began
} Parser;

typedef struct {
    bool has[TOKEN_INVALID];
} Expected;

// Reads one more token into `current`.
void parser_advance(Parser *parser);
// Reports that `current` is not of one of those kinds.
void parser_report_unexpected(Parser *parser, const TokenKind *kinds, size_t count);
// What the user may have meant by `current`, or null.
const char *help_for_habit(const Parser *parser, const Expected *expected);
void parser_report_too_deep(Parser *parser, Span span);

// These copy a node into the arena and enforce the limit on depth.
AstExpr *parser_expr(Parser *parser, AstExpr expr);
AstType *parser_type(Parser *parser, AstType type);
AstStmt *parser_stmt(Parser *parser, AstStmt stmt);
// The list of those of the three that are not null.
AstExprs parser_operands(Parser *parser, AstExpr *first, AstExpr *second, AstExpr *third);
void parser_add_item(Parser *parser, AstItem item);

#endif
