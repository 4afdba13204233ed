// The scanner: where tokens end, and what they hold.
#include "base/text.h"
#include "lexer/token.h"
#include "unit.h"

static Token first_token(const char *text) {
    Lexer *lexer = lexer_open(&arena, source_of(text), &diagnostics);
    Token token = lexer_next(lexer);
    lexer_close(lexer);
    return token;
}

// Names, integers, floats and strings show as N, I, F and S.
static const char *const sequences[][2] = {
    {"0..n", "I .. N"},
    {"1.5..2", "F .. I"},
    {"1e-5 1E+5 1_0.0_1", "F F F"},
    {"a<<=b>>c>=d->e", "N <<= N >> N >= N -> N"},
    {"a - -b", "N - - N"},
    {"#[unroll]", "#[ N ]"},
    {"a /* b ** / */ c // d\re", "N N N"},
    {"\"//\" kernels kernel", "S N kernel"},
    {"in step", "N N"},
    {"for step in in..step step step { step", "for N in N .. N step N { N"},
};

START_TEST(tokens) {
    Lexer *lexer = lexer_open(&arena, source_of(sequences[_i][0]), &diagnostics);
    Text shown = {.arena = &arena};
    for (Token token = lexer_next(lexer); token.kind != TOKEN_END; token = lexer_next(lexer))
        text_format(&shown, " %s",
                    token.kind <= TOKEN_STRING ? (const char *[]){"N", "I", "F", "S"}[token.kind - TOKEN_NAME]
                                               : token_spelling(token.kind));
    lexer_close(lexer);
    ck_assert_str_eq(text_string(&shown) + 1, sequences[_i][1]);
    ck_assert_uint_eq(diagnostics.error_count, 0);
}

static const TokenKind spelt[] = {
#define X(name, spelling) TOKEN_##name,
    TOKEN_KEYWORDS(X) TOKEN_PUNCTUATION(X)
#undef X
};

START_TEST(each_spelling_is_its_token) {
    ck_assert_int_eq(first_token(token_spelling(spelt[_i])).kind, spelt[_i]);
}

static const struct {
    const char *text;
    uint64_t value;
} integers[] = {
    {"0", 0}, {"1_000", 1000}, {"0xfF_00", 0xff00}, {"0b1_01", 5}, {"18446744073709551615", UINT64_MAX}};

START_TEST(integer_values) {
    ck_assert_uint_eq(first_token(integers[_i].text).integer, integers[_i].value);
    ck_assert_uint_eq(diagnostics.error_count, 0);
}

START_TEST(string_contents) {
    ck_assert_str_eq(first_token("\"a\\n\\t\\\\\\\"\"").text, "a\n\t\\\"");
}

static const char *const rejected[] = {"18446744073709551616",
                                       "0x",
                                       "0b2",
                                       "07",
                                       "1.f",
                                       "1e",
                                       "1x",
                                       "\"a",
                                       "\"a\nb\"",
                                       "/*/",
                                       "$",
                                       "\x01",
                                       "\xff"};

START_TEST(bad_text_is_one_error) {
    first_token(rejected[_i]);
    ck_assert_uint_eq(diagnostics.error_count, 1);
}

void add_lexer_tests(TCase *tests) {
    LOOP_TEST(tests, tokens, sequences);
    LOOP_TEST(tests, each_spelling_is_its_token, spelt);
    LOOP_TEST(tests, integer_values, integers);
    tcase_add_test(tests, string_contents);
    LOOP_TEST(tests, bad_text_is_one_error, rejected);
}
