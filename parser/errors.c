// Words a syntax error: what was expected, and help for the usual slips and for habits from C and Rust.
#include "parser/parser.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    bool has[TOKEN_INVALID];
} Expected;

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
    if (expected->has[TOKEN_KERNEL]) return "`kernel`, `fn` or `const`";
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

static bool is_one_of(Token token, const char *const *words, size_t count) {
    for (size_t i = 0; i < count && token.kind == TOKEN_NAME; i++)
        if (strcmp(token.text, words[i]) == 0) return true;
    return false;
}

static const char *help_for_c_declaration(const Parser *parser, const Expected *expected) {
    static const char *const kernels[] = {"__global__", "extern"}, *const functions[] = {"__device__", "void",
                                                                                         "static"};
    static const char *const shared[] = {"__shared__"};
    if (expected->has[TOKEN_KERNEL] && is_one_of(parser->current, kernels, COUNT_OF(kernels)))
        return "a kernel is written `kernel name(x: [n]f32, out: mut [n]f32) { ... }`";
    if (expected->has[TOKEN_KERNEL] && is_one_of(parser->current, functions, COUNT_OF(functions)))
        return "a function is written `fn name(x: f32) -> f32 { ... }`";
    if (is_one_of(parser->previous, shared, COUNT_OF(shared))) return "write `shared name: [256]f32;`";
    if (parser->previous.kind != TOKEN_NAME) return NULL;
    TokenKind before = parser->before_previous.kind;
    bool is_name = parser->current.kind == TOKEN_NAME;
    if (expected->has[TOKEN_COLON] && (before == TOKEN_OPEN_PAREN || before == TOKEN_COMMA) &&
        (is_name || parser->current.kind == TOKEN_STAR))
        return "the type follows the name: `x: f32`, or `x: [n]f32` for a buffer";
    if (is_name && (before == TOKEN_SEMICOLON || before == TOKEN_OPEN_BRACE || before == TOKEN_CLOSE_BRACE))
        return arena_format(parser->arena,
                            "declare it as `let %s = ...;`, or `var %s: f32 = ...;` if it changes",
                            parser->current.text, parser->current.text);
    return NULL;
}

static const char *help_for_habit(const Parser *parser, const Expected *expected) {
    TokenKind found = parser->current.kind, previous = parser->previous.kind;
    if (previous == TOKEN_FOR && found == TOKEN_OPEN_PAREN) return "write `for i in 0..n { ... }`";
    if (previous == TOKEN_LET && found == TOKEN_MUT) return "a variable that changes is declared with `var`";
    if (found == TOKEN_MUT && expected->has[TOKEN_NAME])
        return "`mut` goes before the type: `name: mut type`";
    if (found == TOKEN_CONST && expected->has[TOKEN_LET]) return "inside a function, write `let`";
    if (previous == TOKEN_DOTS && found == TOKEN_ASSIGN)
        return "a range leaves out its end: write `lo..hi + 1`";
    if (found >= TOKEN_EQUAL && found <= TOKEN_GREATER_EQUAL && expected->has[TOKEN_STAR])
        return "comparisons do not chain: write `a < b && b < c`";
    if (found == TOKEN_SEMICOLON && expected->has[TOKEN_ASSIGN])
        return "a `let` or `var` needs a value: add `= 0`";
    if (found == TOKEN_ASSIGN && expected->has[TOKEN_EQUAL]) return "to compare, write `==`";
    if (found >= TOKEN_KERNEL && found <= TOKEN_WARP_TILE && expected->has[TOKEN_NAME] &&
        !expected->has[TOKEN_FLOAT] && !expected->has[TOKEN_OPEN_BRACE])
        return arena_format(parser->arena, "`%s` is a keyword, so it cannot be a name",
                            token_spelling(found));
    if (expected->has[TOKEN_OPEN_BRACE] && expected->has[TOKEN_STAR] && previous == TOKEN_CLOSE_PAREN)
        return "the body of an `if` or a loop always has braces";
    return help_for_c_declaration(parser, expected);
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
