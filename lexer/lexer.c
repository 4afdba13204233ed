// The scanner's actions: the values of tokens, and messages for text that is none.
#include "lexer/lexer.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *token_spelling(TokenKind kind) {
    static const char *const spellings[] = {
#define X(name, spelling) spelling,
        TOKENS(X)
#undef X
            "invalid text"};
    return spellings[kind];
}

Lexer *lexer_open(Arena *arena, const Source *source, Diagnostics *diagnostics) {
    Lexer *lexer = NEW(arena, Lexer, .arena = arena, .diagnostics = diagnostics, .token.span.source = source);
    char *text = memcpy(NEW_ARRAY(arena, char, (size_t)source->length + 2), source->text, source->length);
    scanner_open(lexer, text, source->length);
    return lexer;
}

Token lexer_next(Lexer *lexer) {
    TokenKind kind = scanner_next(lexer->scanner);
    if (kind == TOKEN_END) lexer->token.span.start = lexer->token.span.end;
    if (kind == TOKEN_FOR) lexer->loop_header = BEFORE_IN;
    if (kind == TOKEN_IN) lexer->loop_header = AFTER_IN;
    if (kind == TOKEN_OPEN_BRACE || kind == TOKEN_SEMICOLON) lexer->loop_header = OUTSIDE_LOOP_HEADER;
    lexer->previous = lexer->token.kind = kind;
    return lexer->token;
}

void lexer_close(Lexer *lexer) {
    scanner_close(lexer);
}

#define MATCH(name, spelling)                                                                                \
    if (text[0] == (spelling)[0] && strcmp(text, spelling) == 0) return TOKEN_##name;

// Only where an operand has just ended is `step` a keyword, so `for i in 0..n step step` works.
static bool ends_operand(TokenKind kind) {
    return kind == TOKEN_NAME || kind == TOKEN_INTEGER || kind == TOKEN_FLOAT || kind == TOKEN_CLOSE_PAREN ||
           kind == TOKEN_CLOSE_BRACKET;
}

TokenKind lexer_word(Lexer *lexer, const char *text) {
    TOKEN_KEYWORDS(MATCH)
    if (lexer->loop_header == BEFORE_IN) MATCH(IN, "in")
    if (lexer->loop_header == AFTER_IN && ends_operand(lexer->previous)) MATCH(STEP, "step")
    lexer->token.text = arena_string(lexer->arena, text, strlen(text));
    return TOKEN_NAME;
}

TokenKind lexer_punctuation(const char *text) {
    TOKEN_PUNCTUATION(MATCH)
    UNREACHABLE();
}

bool lexer_line_has_error(const Diagnostics *diagnostics, Span span) {
    if (!diagnostics->list.count) return false;
    Span last = VEC_LAST(diagnostics->list)->span;
    return last.source == span.source && span_line(last) == span_line(span);
}

TokenKind lexer_reject(Lexer *lexer, const char *message, const char *help) {
    if (lexer_line_has_error(lexer->diagnostics, lexer->token.span)) return TOKEN_INVALID;
    Diagnostic *error = diagnostic_error(lexer->diagnostics, CODE_SYNTAX, lexer->token.span, "%s", message);
    if (help) diagnostic_help(error, "%s", help);
    return TOKEN_INVALID;
}

TokenKind lexer_float(Lexer *lexer, const char *text) {
    char *digits = NEW_ARRAY(lexer->arena, char, strlen(text) + 1);
    lexer->token.text = digits;
    for (; *text; text++)
        if (*text != '_') *digits++ = *text;
    return TOKEN_FLOAT;
}

TokenKind lexer_integer(Lexer *lexer, const char *text, int base) {
    lexer_float(lexer, text);
    errno = 0;
    lexer->token.integer = strtoull(lexer->token.text, NULL, base);
    if (errno == ERANGE)
        diagnostic_error(lexer->diagnostics, CODE_TYPE, lexer->token.span,
                         "this integer does not fit in 64 bits");
    return TOKEN_INTEGER;
}

// The gk spelling of a number in C's style, or null if it is not one.
static const char *respell_number(Arena *arena, const char *text) {
    char *suffix;
    strtod(text, &suffix);
    if (strspn(suffix, "uUlLfF") != strlen(suffix) && !strchr("iuf", *suffix)) return NULL;
    int length = (int)(suffix - text);
    bool is_float = strcspn(text, ".eE") < (size_t)length;
    if (!is_float && text[0] == '0' && isdigit((unsigned char)text[1])) return NULL;
    const char *tail = text[length - 1] == '.' ? "0" : !is_float && tolower(*suffix) == 'f' ? ".0" : "";
    return arena_format(arena, "%s%.*s%s", text[0] == '.' ? "0" : "", length, text, tail);
}

// The token stays a number, so that the parser finds nothing more to complain of.
TokenKind lexer_bad_number(Lexer *lexer, const char *text) {
    const char *spelling = respell_number(lexer->arena, text), *help = NULL;
    if (spelling) {
        help = arena_format(lexer->arena, "write `%s`; a literal takes the type that its context needs",
                            spelling);
    } else if (text[0] == '0' && isdigit((unsigned char)text[1])) {
        help = "gk has no octal: leave out the leading zero, or write it as `0x...` or `0b...`";
    }
    lexer_reject(
        lexer,
        arena_format(lexer->arena, "`%s` is not a gk number", span_quote(lexer->arena, lexer->token.span)),
        help);
    return lexer_integer(lexer, "0", 10);
}

TokenKind lexer_string(Lexer *lexer) {
    static const char escapes[] = "nt\\\"", meanings[] = "\n\t\\\"";
    Span span = lexer->token.span;
    Text contents = {.arena = lexer->arena};
    for (uint32_t i = span.start + 1; i + 1 < span.end; i++) {
        const char *byte = &span.source->text[i];
        if (*byte == '\0') return lexer_reject(lexer, "this string holds a NUL byte", NULL);
        if (*byte == '\\') {
            const char *escape = memchr(escapes, span.source->text[++i], sizeof escapes - 1);
            if (!escape)
                return lexer_reject(lexer, "this string has an unknown escape",
                                    "the escapes are `\\n`, `\\t`, `\\\\` and `\\\"`");
            byte = &meanings[escape - escapes];
        }
        text_append(&contents, byte, 1);
    }
    lexer->token.text = text_string(&contents);
    return TOKEN_STRING;
}

TokenKind lexer_stray(Lexer *lexer) {
    static const struct {
        const char *bytes, *message, *help;
    } causes[] = {
        {"\xc2\xa0", "a non-breaking space is not white space", "replace it with an ordinary space"},
        {"\xe2\x80\x9c", "typographic quotes do not make a string", "write `\"`"},
        {"\xe2\x80\x9d", "typographic quotes do not make a string", "write `\"`"},
        {"\xe2\x88\x92", "a typographic minus sign is not an operator", "write `-`"},
        {"\xe2\x80\x93", "a dash is not an operator", "write `-`"},
        {"\xe2\x80\x8b", "there is an invisible zero-width space here", "delete it"},
        {"\xef\xbb\xbf", "there is an invisible byte order mark here", "delete it"},
    };
    const char *text = lexer->token.span.source->text + lexer->token.span.start;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strncmp(text, causes[i].bytes, strlen(causes[i].bytes)) == 0)
            return lexer_reject(lexer, causes[i].message, causes[i].help);
    unsigned char byte = (unsigned char)*text;
    if (byte >= 0x80)
        return lexer_reject(lexer, "only comments and strings may hold text that is not ASCII", NULL);
    return lexer_reject(
        lexer, arena_format(lexer->arena, isprint(byte) ? "stray `%c`" : "stray byte 0x%02x", byte), NULL);
}
