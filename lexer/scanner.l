/* Cuts gk text into tokens. The actions are in lexer.c. */
%top{
#include "lexer/lexer.h"
}

%option reentrant 8bit nodefault never-interactive noyywrap nounput noinput warn
%option prefix="scanner_" extra-type="Lexer *"

%{
#define YY_DECL TokenKind scanner_next(yyscan_t yyscanner)
#define YY_USER_ACTION                                                                                       \
    yyextra->token.span.start = yyextra->token.span.end;                                                     \
    yyextra->token.span.end += (uint32_t)yyleng;
%}

DIGITS      [0-9][0-9_]*
DECIMAL     0|[1-9][0-9_]*
EXPONENT    [eE][+-]?{DIGITS}
WORD_TAIL   [A-Za-z0-9_]*
BLOCK_TEXT  ([^*]|\*+[^*/])*
STRING_TEXT ([^"\\\r\n]|\\[^\r\n])*

%%

[ \t\r\n\f\v]+                  ;
"//"[^\r\n]*                    ;
"/*"{BLOCK_TEXT}\*+"/"          ;
"/*"{BLOCK_TEXT}\**             {
    yyextra->token.span.end = yyextra->token.span.start + 2;
    return lexer_reject(yyextra, "this comment never ends", "close it with `*/`");
}

[A-Za-z_]{WORD_TAIL}            return lexer_word(yyextra, yytext);

{DECIMAL}                       return lexer_integer(yyextra, yytext, 10);
0[xX][0-9a-fA-F][0-9a-fA-F_]*   return lexer_integer(yyextra, yytext + 2, 16);
0[bB][01][01_]*                 return lexer_integer(yyextra, yytext + 2, 2);
{DIGITS}"."{DIGITS}{EXPONENT}?  |
{DIGITS}{EXPONENT}              return lexer_float(yyextra, yytext);
{DIGITS}"."/[^.]                return lexer_bad_number(yyextra, yytext);
{DIGITS}"."[A-Za-z]{WORD_TAIL}  |
({DIGITS}("."{DIGITS})?|"."{DIGITS}){EXPONENT}?{WORD_TAIL} return lexer_bad_number(yyextra, yytext);

\"{STRING_TEXT}\"               return lexer_string(yyextra);
\"{STRING_TEXT}                 return lexer_reject(yyextra, "this string never ends", "close it with `\"` on the same line");

"#["|".."|"->"|"&&"|"||"        |
([-+*/%&|^<>=!]|"<<"|">>")=?    |
[][(){},;:.?~]                  return lexer_punctuation(yytext);

"++"                            return lexer_reject(yyextra, "gk has no `++`", "write `+= 1`");
"--"                            return lexer_reject(yyextra, "gk has no `--`", "write `-= 1`");
"#"[ \t]*"include"[^\r\n]*      {
    return lexer_reject(yyextra, "gk has no preprocessor", "write `import \"common.gk\";` to use another file");
}
"#"[ \t]*[a-z]+[^\r\n]*         {
    return lexer_reject(yyextra, "gk has no preprocessor",
                        "write `const NAME = value;` for a definition, or `#[unroll]` before a loop");
}

[\x80-\xff]+|.                  return lexer_stray(yyextra);
<<EOF>>                         return TOKEN_END;

%%

// flex scans in place, and wants two NULs after the text.
void scanner_open(Lexer *lexer, char *text, size_t length) {
    REQUIRE(scanner_lex_init_extra(lexer, &lexer->scanner) == 0);
    REQUIRE(scanner__scan_buffer(text, length + 2, lexer->scanner));
}

void scanner_close(Lexer *lexer) {
    scanner_lex_destroy(lexer->scanner);
}
