// The tokens of gk, and the scanner's interface.
#ifndef LEXER_TOKEN_H
#define LEXER_TOKEN_H

#include "base/diagnostic.h"

// clang-format off
#define TOKEN_CLASSES(X)                                                                                     \
    X(END, "the end of the file") X(NAME, "a name") X(INTEGER, "an integer") X(FLOAT, "a float")             \
    X(STRING, "a string")

#define TOKEN_KEYWORDS(X)                                                                                    \
    X(KERNEL, "kernel") X(FN, "fn") X(STRUCT, "struct") X(CONST, "const") X(IMPORT, "import") X(LET, "let")  \
    X(VAR, "var") X(SHARED, "shared") X(MUT, "mut") X(IF, "if") X(ELSE, "else") X(WHILE, "while")            \
    X(FOR, "for") X(BREAK, "break") X(CONTINUE, "continue") X(RETURN, "return") X(UNSAFE, "unsafe")          \
    X(ASM, "asm") X(TRUE, "true") X(FALSE, "false") X(ATOMIC, "Atomic") X(SHARED_ATOMIC, "SharedAtomic")     \
    X(WARP_TILE, "WarpTile")

// Names everywhere but in the header of a `for`.
#define TOKEN_LOOP_WORDS(X) X(IN, "in") X(STEP, "step")

#define TOKEN_PUNCTUATION(X)                                                                                 \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") X(OPEN_BRACE, "{")     \
    X(CLOSE_BRACE, "}") X(OPEN_ATTRIBUTE, "#[") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") X(DOT, ".")    \
    X(DOTS, "..") X(ARROW, "->") X(QUESTION, "?") X(BANG, "!") X(TILDE, "~") X(PLUS, "+") X(MINUS, "-")      \
    X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^")                   \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AND, "&&") X(OR, "||") X(EQUAL, "==") X(NOT_EQUAL, "!=")      \
    X(LESS, "<") X(LESS_EQUAL, "<=") X(GREATER, ">") X(GREATER_EQUAL, ">=") X(ASSIGN, "=")                   \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=")                    \
    X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=") X(BAR_ASSIGN, "|=") X(CARET_ASSIGN, "^=")              \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=")

// clang-format on

#define TOKENS(X) TOKEN_CLASSES(X) TOKEN_KEYWORDS(X) TOKEN_LOOP_WORDS(X) TOKEN_PUNCTUATION(X)

typedef enum {
#define X(name, spelling) TOKEN_##name,
    TOKENS(X)
#undef X
        TOKEN_INVALID, // text that is no token; the scanner has reported it
} TokenKind;

typedef struct {
    TokenKind kind;
    Span span;
    const char *text; // a name; a number without its underscores; a string's contents
    uint64_t integer;
} Token;

typedef struct Lexer Lexer;

Lexer *lexer_open(Arena *arena, const Source *source, Diagnostics *diagnostics);
Token lexer_next(Lexer *lexer);
void lexer_close(Lexer *lexer);

// Whether the last error lies on the span's line, so that another there would likely be its echo.
bool lexer_line_has_error(const Diagnostics *diagnostics, Span span);

// A token's spelling, or a description of its class.
const char *token_spelling(TokenKind kind);

#endif
