// Words a syntax error: what was expected, what was found, and which bracket is still open.
#include "parser/parser.h"

#include "base/text.h"

static const char *describe_kind(Arena *arena, TokenKind kind) {
    return kind <= TOKEN_STRING ? token_spelling(kind) : arena_format(arena, "`%s`", token_spelling(kind));
}

static const char *describe_token(Arena *arena, Token token) {
    if (token.kind == TOKEN_END) return token_spelling(token.kind);
    return arena_format(arena, "`%s`", span_quote(arena, token.span));
}

static bool continues_expression(TokenKind kind) {
    return kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_DOT ||
           kind == TOKEN_DOTS || (kind >= TOKEN_QUESTION && kind <= TOKEN_SHIFT_RIGHT_ASSIGN);
}

static const char *describe_expected(Arena *arena, const Expected *expected) {
    if (expected->has[TOKEN_KERNEL]) return "`kernel`, `fn`, `struct`, `const` or `import`";
    if (expected->has[TOKEN_LET]) return "a statement or `}`";
    if (expected->has[TOKEN_FLOAT]) return "an expression";
    if (expected->has[TOKEN_ATOMIC]) return "a type";
    // Any operator could follow an operand; listing them would hide the token that is missing.
    bool after_operand = expected->has[TOKEN_STAR];
    VEC(TokenKind) kinds = {0};
    for (TokenKind kind = 0; kind < TOKEN_INVALID; kind++) {
        if (!expected->has[kind] || kind == TOKEN_OPEN_ATTRIBUTE) continue;
        if (!after_operand || !continues_expression(kind)) VEC_PUSH(arena, kinds, kind);
    }
    if (!kinds.count) return "an operator";
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < kinds.count; i++)
        text_add_alternative(&text, describe_kind(arena, kinds.items[i]), i, kinds.count);
    return text_string(&text);
}

static void note_open_bracket(const Parser *parser, const Expected *expected, Diagnostic *error) {
    TokenKind found = parser->current.kind;
    bool wants_closing = expected->has[TOKEN_CLOSE_PAREN] || expected->has[TOKEN_CLOSE_BRACKET];
    bool ends_statement = found == TOKEN_SEMICOLON || found == TOKEN_OPEN_BRACE || found == TOKEN_CLOSE_BRACE;
    bool ends_item = found == TOKEN_END || found == TOKEN_KERNEL || found == TOKEN_FN;
    if (!parser->open_brackets.count || !(ends_item || (wants_closing && ends_statement))) return;
    Token open = VEC_LAST(parser->open_brackets);
    diagnostic_note(error, open.span, "this `%s` is not closed", token_spelling(open.kind));
}

void parser_report_unexpected(Parser *parser, const TokenKind *kinds, size_t count) {
    Token found = parser->current, previous = parser->previous;
    // After an error, the braces that recovery skipped make the end of the file a surprise.
    if (found.kind == TOKEN_END && parser->diagnostics->error_count > parser->first_error) return;
    if (lexer_line_has_error(parser->diagnostics, found.span)) return;
    Expected expected = {0};
    for (size_t i = 0; i < count; i++) expected.has[kinds[i]] = true;
    Span after_previous = {previous.span.source, previous.span.end, previous.span.end};
    bool ends_line = found.kind == TOKEN_CLOSE_BRACE || span_line(found.span) > span_line(after_previous);
    if (expected.has[TOKEN_SEMICOLON] && ends_line) {
        diagnostic_error(parser->diagnostics, CODE_SYNTAX, after_previous, "expected `;` after %s",
                         describe_token(parser->arena, previous));
        return;
    }
    Diagnostic *error =
        diagnostic_error(parser->diagnostics, CODE_SYNTAX,
                         found.kind == TOKEN_END ? after_previous : found.span, "expected %s, found %s",
                         describe_expected(parser->arena, &expected), describe_token(parser->arena, found));
    note_open_bracket(parser, &expected, error);
    const char *help = help_for_habit(parser, &expected);
    if (help) diagnostic_help(error, "%s", help);
}
