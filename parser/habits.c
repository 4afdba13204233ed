// Help for a syntax error that comes from a usual slip, or from a habit of C, CUDA or Rust.
#include "parser/parser.h"

#include <string.h>

static bool is_word(Token token, const char *word) {
    return token.kind == TOKEN_NAME && strcmp(token.text, word) == 0;
}

static bool starts_with(Token token, const char *prefix) {
    return token.kind == TOKEN_NAME && strncmp(token.text, prefix, strlen(prefix)) == 0;
}

static const char *help_for_item(const Parser *parser) {
    static const char kernel[] = "a kernel is written `kernel name(x: [n]f32, out: mut [n]f32) { ... }`",
                      function[] = "a function is written `fn name(x: f32) -> f32 { ... }`";
    static const char *const words[][2] = {
        {"__global__", kernel},
        {"extern", kernel},
        {"__device__", function},
        {"void", function},
        {"static", function},
        {"inline", function},
        {"template",
         "generics follow the name, as in `fn twice<T>(x: T) -> T` or `kernel sum<T, const N>(...)`"},
        {"typedef", "a struct is written `struct Name { a: f32, b: f32 }`, and a type has no other name"},
        {"__constant__", "a table is written `const NAME: [2]f32 = [1, 2];`"},
        {"constexpr", "write `const NAME = value;`"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (is_word(parser->current, words[i][0])) return words[i][1];
    bool follows_brace =
        parser->current.kind == TOKEN_SEMICOLON && parser->previous.kind == TOKEN_CLOSE_BRACE;
    return follows_brace ? "no `;` follows a closing brace" : NULL;
}

static const char *help_for_head(const Parser *parser) {
    TokenKind found = parser->current.kind;
    if (parser->previous.kind == TOKEN_IMPORT) return "name the file in quotes: `import \"common.gk\";`";
    if (parser->item == TOKEN_KERNEL && found == TOKEN_SEMICOLON && !parser->open_brackets.count &&
        parser->before_previous.kind == TOKEN_ASSIGN)
        return "an instance gives each generic a value: `kernel sum_f32 = sum<f32>;`";
    if (parser->item != TOKEN_STRUCT) return NULL;
    if (found == TOKEN_LESS) return "a struct cannot be generic; declare one for each type";
    return parser->open_brackets.count == 1 ? "fields are written `struct Name { a: f32, b: f32 }`" : NULL;
}

static const char *help_for_expression(const Parser *parser, const Expected *expected) {
    Token found = parser->current, previous = parser->previous, before = parser->before_previous;
    bool wants_operand = expected->has[TOKEN_FLOAT], follows_operand = expected->has[TOKEN_STAR];
    bool ends_condition = follows_operand && expected->has[TOKEN_OPEN_BRACE];
    if (follows_operand && (is_word(found, "as") || (!ends_condition && previous.kind == TOKEN_CLOSE_PAREN &&
                                                     before.kind == TOKEN_NAME && found.kind >= TOKEN_NAME &&
                                                     found.kind <= TOKEN_FLOAT)))
        return "a conversion is written as a call: `f32(x)`";
    if (follows_operand && found.kind == TOKEN_GREATER && before.kind == TOKEN_LESS &&
        before.span.end == previous.span.start && previous.span.end == found.span.start)
        return "a call takes its generics from its arguments, and a conversion is written `f32(x)`";
    if (wants_operand && found.kind == TOKEN_AMPERSAND && starts_with(before, "atomic"))
        return "write `cells[i].fetch_add(v)` and the like, where `cells: Atomic<[n]f32>`";
    if (wants_operand && (found.kind == TOKEN_AMPERSAND || found.kind == TOKEN_STAR))
        return "gk has no pointers: name an element as `x[i]`, and a part of an array as `x[i..j]`";
    if (follows_operand && found.kind == TOKEN_ARROW) return "a field is reached with `.`";
    if (wants_operand && found.kind == TOKEN_OPEN_BRACE && previous.kind == TOKEN_ASSIGN)
        return "an array is written `[1, 2]`, and a struct `Name(1, 2)`";
    if (follows_operand && found.kind == TOKEN_OPEN_BRACE && previous.kind == TOKEN_NAME &&
        before.kind != TOKEN_DOT)
        return arena_format(parser->arena, "a struct is built from its fields in order: `%s(1, 2)`",
                            previous.text);
    return NULL;
}

static const char *help_for_c_declaration(const Parser *parser, const Expected *expected) {
    if (is_word(parser->previous, "__shared__")) return "write `shared name: [256]f32;`";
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

static const char *help_for_slip(const Parser *parser, const Expected *expected) {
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

const char *help_for_habit(const Parser *parser, const Expected *expected) {
    const char *help = expected->has[TOKEN_KERNEL] ? help_for_item(parser) : help_for_head(parser);
    if (!help) help = help_for_expression(parser, expected);
    return help ? help : help_for_slip(parser, expected);
}
