/* The grammar of gk. Actions only build nodes; all meaning belongs to sema. */
%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {GRAMMAR_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {Parser *parser}

%code requires {
#include "parser/parser.h"
}

%code {
#include "base/limits.h"

#define YYMAXDEPTH (LIMIT_NESTING * 10)
#define YYLLOC_DEFAULT(whole, parts, count)                                                                  \
    ((whole) = (count) ? span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count))                                \
                      : (Span){parser->file->source, parser->current.span.start, YYRHSLOC(parts, 0).end})

#define EXPR(...) parser_expr(parser, (AstExpr){__VA_ARGS__})
#define TYPE(...) parser_type(parser, (AstType){__VA_ARGS__})
#define STMT(...) parser_stmt(parser, (AstStmt){__VA_ARGS__})
#define DECL(...) NEW(parser->arena, AstDecl, __VA_ARGS__)
#define ITEM(...) parser_add_item(parser, (AstItem){__VA_ARGS__})
#define OPERANDS(a, b, c) parser_operands(parser, a, b, c)
#define BINARY(token, where, a, b) EXPR(.kind = AST_BINARY, .op = token, .span = where, .operands = OPERANDS(a, b, NULL))
#define APPEND(list, item) VEC_PUSH(parser->arena, list, item)
#define START(list, item) do { list = (__typeof__(list)){0}; APPEND(list, item); } while (0)

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Parser *parser);
static void grammar_error(const Span *span, Parser *parser, const char *message);
}

%token END 0
%token <Token> NAME INTEGER FLOAT STRING
%token KERNEL "kernel" FN "fn" STRUCT "struct" CONST "const" IMPORT "import" LET "let" VAR "var"
%token SHARED "shared" MUT "mut" IF "if" ELSE "else" WHILE "while" FOR "for" BREAK "break"
%token CONTINUE "continue" RETURN "return" UNSAFE "unsafe" ASM "asm" TRUE "true" FALSE "false"
%token ATOMIC "Atomic" SHARED_ATOMIC "SharedAtomic" WARP_TILE "WarpTile" IN "in" STEP "step"
%token OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}"
%token OPEN_ATTRIBUTE "#[" COMMA "," SEMICOLON ";" COLON ":" DOT "." DOTS ".." ARROW "->" QUESTION "?"
%token BANG "!" TILDE "~" PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AMPERSAND "&" BAR "|" CARET "^"
%token SHIFT_LEFT "<<" SHIFT_RIGHT ">>" AND "&&" OR "||" EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<="
%token GREATER ">" GREATER_EQUAL ">=" ASSIGN "=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" STAR_ASSIGN "*="
%token SLASH_ASSIGN "/=" PERCENT_ASSIGN "%=" AMPERSAND_ASSIGN "&=" BAR_ASSIGN "|=" CARET_ASSIGN "^="
%token SHIFT_LEFT_ASSIGN "<<=" SHIFT_RIGHT_ASSIGN ">>="

%type <AstName> name
%type <AstDecl *> item_name generic param field counter declaration
%type <AstDecls> generics generic_list params param_list fields field_list counter_list
%type <AstTag> attribute
%type <AstTags> attributes attribute_list clauses
%type <AstType *> type annotation result
%type <AstTypes> types type_list
%type <AstStmt *> block statement if_statement loop
%type <AstStmts> statements
%type <AstExpr *> expr range argument disjunction conjunction comparison bit_or bit_xor bit_and shift sum
%type <AstExpr *> product unary postfix primary atom
%type <AstExprs> expr_list arguments argument_list atom_list tile_shape
%type <TokenKind> wrapper assignment comparison_op shift_op sum_op product_op unary_op
%type <bool> mut

%%

file: %empty | file item;

item
    : "import" STRING ";"
        { ITEM(.kind = ITEM_IMPORT, .span = @$, .decl = DECL(.name = {$2.text, @2})); }
    | "const" item_name annotation "=" expr ";"
        { $2->type = $3; $2->value = $5; ITEM(.kind = ITEM_CONST, .span = @$, .decl = $2); }
    | "struct" item_name "{" fields "}"
        { ITEM(.kind = ITEM_STRUCT, .span = @$, .decl = $2, .params = $4); }
    | "fn" item_name generics "(" params ")" result block
        { ITEM(.kind = ITEM_FUNCTION, .span = @$, .decl = $2, .generics = $3, .params = $5, .result = $7, .body = $8); }
    | "kernel" item_name generics "(" params ")" clauses block
        { ITEM(.kind = ITEM_KERNEL, .span = @$, .decl = $2, .generics = $3, .params = $5, .clauses = $7, .body = $8); }
    | "kernel" item_name "=" name "<" atom_list comma ">" ";"
        { ITEM(.kind = ITEM_INSTANCE, .span = @$, .decl = $2, .generic = {.name = $4}, .args = $6); }
    | error block { yyerrok; }
    | error ";"
    ;

name: NAME { $$ = (AstName){$1.text, @1}; };
item_name: name { $$ = DECL(.kind = DECL_ITEM, .name = $1); };
comma: %empty | ",";

generics: %empty { $$ = (AstDecls){0}; } | "<" generic_list comma ">" { $$ = $2; };
generic_list: generic { START($$, $1); } | generic_list "," generic { $$ = $1; APPEND($$, $3); };
generic: name { $$ = DECL(.kind = DECL_GENERIC_TYPE, .name = $1); } | "const" name { $$ = DECL(.kind = DECL_GENERIC_CONST, .name = $2); };

params: %empty { $$ = (AstDecls){0}; } | param_list comma;
param_list: param { START($$, $1); } | param_list "," param { $$ = $1; APPEND($$, $3); };
param: attributes name ":" mut type { $$ = DECL(.kind = DECL_PARAM, .name = $2, .type = $5, .is_mut = $4, .attributes = $1); };
mut: %empty { $$ = false; } | "mut" { $$ = true; };

fields: %empty { $$ = (AstDecls){0}; } | field_list comma;
field_list: field { START($$, $1); } | field_list "," field { $$ = $1; APPEND($$, $3); };
field: name ":" type { $$ = DECL(.kind = DECL_FIELD, .name = $1, .type = $3); };

clauses
    : %empty                               { $$ = (AstTags){0}; }
    | clauses name "(" expr_list comma ")" { $$ = $1; APPEND($$, ((AstTag){$2, $4, span_join(@2, @6)})); }
    ;

attributes: %empty { $$ = (AstTags){0}; } | attribute_list;
attribute_list: attribute { START($$, $1); } | attribute_list attribute { $$ = $1; APPEND($$, $2); };
attribute
    : "#[" name "]"              { $$ = (AstTag){.name = $2, .span = @$}; }
    | "#[" name "(" expr ")" "]" { $$ = (AstTag){$2, OPERANDS($4, NULL, NULL), @$}; }
    ;

/* Types */

type
    : name                         { $$ = TYPE(.kind = AST_TYPE_NAMED, .span = @$, .reference = {.name = $1}); }
    | "[" expr_list comma "]" type { $$ = TYPE(.kind = AST_TYPE_ARRAY, .span = @$, .args = $2, .inner = $5); }
    | wrapper "<" type ">"         { $$ = TYPE(.kind = AST_TYPE_WRAPPER, .span = @$, .wrapper = $1, .inner = $3); }
    | "WarpTile" tile_shape        { $$ = TYPE(.kind = AST_TYPE_TILE, .span = @$, .args = $2); }
    | "fn" "(" types ")" result    { $$ = TYPE(.kind = AST_TYPE_FUNCTION, .span = @$, .params = $3, .inner = $5); }
    ;

types: %empty { $$ = (AstTypes){0}; } | type_list comma;
type_list: type { START($$, $1); } | type_list "," type { $$ = $1; APPEND($$, $3); };
annotation: %empty { $$ = NULL; } | ":" type { $$ = $2; };
result: %empty { $$ = NULL; } | "->" type { $$ = $2; };
wrapper: "Atomic" { $$ = TOKEN_ATOMIC; } | "SharedAtomic" { $$ = TOKEN_SHARED_ATOMIC; };

tile_shape
    : "<" atom comma ">"          { $$ = OPERANDS($2, NULL, NULL); }
    | "<" atom "," atom comma ">" { $$ = OPERANDS($2, $4, NULL); }
    ;

/* Statements. After an error the parser skips to the end of a statement, or into the next block. */

block
    : "{" statements "}"       { $$ = STMT(.kind = AST_BLOCK, .span = @$, .statements = $2); }
    | "{" statements error "}" { $$ = STMT(.kind = AST_BLOCK, .span = @$, .statements = $2); }
    ;

statements
    : %empty                      { $$ = (AstStmts){0}; }
    | statements statement        { $$ = $1; APPEND($$, $2); }
    | statements error ";"        { $$ = $1; yyerrok; }
    | statements error skipped_if { $$ = $1; yyerrok; }
    ;

skipped_if: block {} | block "else" block {} | block "else" if_statement {};

statement
    : declaration ";"          { AstDecls one; START(one, $1); $$ = STMT(.kind = AST_DECLARE, .span = @$, .decls = one); }
    | expr ";"                 { $$ = STMT(.kind = AST_EVALUATE, .span = @$, .value = $1); }
    | expr assignment expr ";" { $$ = STMT(.kind = AST_ASSIGN, .op = $2, .span = @$, .target = $1, .value = $3); }
    | if_statement
    | loop
    | attribute_list loop      { $$ = $2; $$->attributes = $1; }
    | "break" ";"              { $$ = STMT(.kind = AST_BREAK, .span = @$); }
    | "continue" ";"           { $$ = STMT(.kind = AST_CONTINUE, .span = @$); }
    | "return" ";"             { $$ = STMT(.kind = AST_RETURN, .span = @$); }
    | "return" expr ";"        { $$ = STMT(.kind = AST_RETURN, .span = @$, .value = $2); }
    | block
    | "unsafe" block           { $$ = STMT(.kind = AST_UNSAFE, .span = @$, .body = $2); }
    ;

declaration
    : "let" name annotation "=" expr  { $$ = DECL(.kind = DECL_LET, .name = $2, .type = $3, .value = $5); }
    | "var" name annotation "=" expr  { $$ = DECL(.kind = DECL_VAR, .name = $2, .type = $3, .value = $5); }
    | "shared" name ":" type          { $$ = DECL(.kind = DECL_SHARED, .name = $2, .type = $4); }
    | "shared" name ":" type "=" expr { $$ = DECL(.kind = DECL_SHARED, .name = $2, .type = $4, .value = $6); }
    ;

assignment
    : "="  { $$ = TOKEN_ASSIGN; }    | "+=" { $$ = TOKEN_PLUS; }  | "-=" { $$ = TOKEN_MINUS; }
    | "*=" { $$ = TOKEN_STAR; }      | "/=" { $$ = TOKEN_SLASH; } | "%=" { $$ = TOKEN_PERCENT; }
    | "&=" { $$ = TOKEN_AMPERSAND; } | "|=" { $$ = TOKEN_BAR; }   | "^=" { $$ = TOKEN_CARET; }
    | "<<=" { $$ = TOKEN_SHIFT_LEFT; } | ">>=" { $$ = TOKEN_SHIFT_RIGHT; }
    ;

if_statement
    : "if" expr block                     { $$ = STMT(.kind = AST_IF, .span = @$, .value = $2, .body = $3); }
    | "if" expr block "else" block        { $$ = STMT(.kind = AST_IF, .span = @$, .value = $2, .body = $3, .otherwise = $5); }
    | "if" expr block "else" if_statement { $$ = STMT(.kind = AST_IF, .span = @$, .value = $2, .body = $3, .otherwise = $5); }
    ;

loop
    : "while" expr block
        { $$ = STMT(.kind = AST_WHILE, .span = @$, .value = $2, .body = $3); }
    | "for" counter_list comma "in" argument block
        { $$ = STMT(.kind = AST_FOR, .span = @$, .decls = $2, .value = $5, .body = $6); }
    | "for" counter_list comma "in" range "step" expr block
        { $$ = STMT(.kind = AST_FOR, .span = @$, .decls = $2, .value = $5, .step = $7, .body = $8); }
    ;

counter_list: counter { START($$, $1); } | counter_list "," counter { $$ = $1; APPEND($$, $3); };
counter: name { $$ = DECL(.kind = DECL_COUNTER, .name = $1); };

/* Expressions, one level of precedence a rule, loosest first. */

expr_list: expr { START($$, $1); } | expr_list "," expr { $$ = $1; APPEND($$, $3); };
atom_list: atom { START($$, $1); } | atom_list "," atom { $$ = $1; APPEND($$, $3); };
arguments: %empty { $$ = (AstExprs){0}; } | argument_list comma;
argument_list: argument { START($$, $1); } | argument_list "," argument { $$ = $1; APPEND($$, $3); };
argument: expr | range;

range: expr ".." expr { $$ = EXPR(.kind = AST_RANGE, .span = @$, .operands = OPERANDS($1, $3, NULL)); };

expr
    : disjunction
    | disjunction "?" expr ":" expr { $$ = EXPR(.kind = AST_SELECT, .span = @$, .operands = OPERANDS($1, $3, $5)); }
    ;

disjunction: conjunction | disjunction "||" conjunction { $$ = BINARY(TOKEN_OR, @$, $1, $3); };
conjunction: comparison  | conjunction "&&" comparison  { $$ = BINARY(TOKEN_AND, @$, $1, $3); };
comparison:  bit_or      | bit_or comparison_op bit_or  { $$ = BINARY($2, @$, $1, $3); };
bit_or:      bit_xor     | bit_or "|" bit_xor           { $$ = BINARY(TOKEN_BAR, @$, $1, $3); };
bit_xor:     bit_and     | bit_xor "^" bit_and          { $$ = BINARY(TOKEN_CARET, @$, $1, $3); };
bit_and:     shift       | bit_and "&" shift            { $$ = BINARY(TOKEN_AMPERSAND, @$, $1, $3); };
shift:       sum         | shift shift_op sum           { $$ = BINARY($2, @$, $1, $3); };
sum:         product     | sum sum_op product           { $$ = BINARY($2, @$, $1, $3); };
product:     unary       | product product_op unary     { $$ = BINARY($2, @$, $1, $3); };
unary:       postfix     | unary_op unary               { $$ = EXPR(.kind = AST_UNARY, .op = $1, .span = @$, .operands = OPERANDS($2, NULL, NULL)); };

comparison_op
    : "==" { $$ = TOKEN_EQUAL; }   | "!=" { $$ = TOKEN_NOT_EQUAL; }
    | "<"  { $$ = TOKEN_LESS; }    | "<=" { $$ = TOKEN_LESS_EQUAL; }
    | ">"  { $$ = TOKEN_GREATER; } | ">=" { $$ = TOKEN_GREATER_EQUAL; }
    ;
shift_op: "<<" { $$ = TOKEN_SHIFT_LEFT; } | ">>" { $$ = TOKEN_SHIFT_RIGHT; };
sum_op: "+" { $$ = TOKEN_PLUS; } | "-" { $$ = TOKEN_MINUS; };
product_op: "*" { $$ = TOKEN_STAR; } | "/" { $$ = TOKEN_SLASH; } | "%" { $$ = TOKEN_PERCENT; };
unary_op: "-" { $$ = TOKEN_MINUS; } | "!" { $$ = TOKEN_BANG; } | "~" { $$ = TOKEN_TILDE; };

postfix
    : primary
    | postfix "(" arguments ")" { $$ = EXPR(.kind = AST_CALL, .span = @$, .base = $1, .operands = $3); }
    | postfix "[" arguments "]" { $$ = EXPR(.kind = AST_INDEX, .span = @$, .base = $1, .operands = $3); }
    | postfix "." name          { $$ = EXPR(.kind = AST_MEMBER, .span = @$, .base = $1, .member = $3); }
    ;

primary
    : atom
    | FLOAT                   { $$ = EXPR(.kind = AST_FLOAT, .span = @$, .text = $1.text); }
    | STRING                  { $$ = EXPR(.kind = AST_STRING, .span = @$, .text = $1.text); }
    | "WarpTile" tile_shape   { $$ = EXPR(.kind = AST_TILE, .span = @$, .operands = $2); }
    | "[" expr_list comma "]" { $$ = EXPR(.kind = AST_ARRAY, .span = @$, .operands = $2); }
    | wrapper "(" expr ")"    { $$ = EXPR(.kind = AST_WRAP, .op = $1, .span = @$, .operands = OPERANDS($3, NULL, NULL)); }
    | "asm" "(" arguments ")" { $$ = EXPR(.kind = AST_ASM, .span = @$, .operands = $3); }
    ;

/* What may stand between angle brackets. */
atom
    : INTEGER      { $$ = EXPR(.kind = AST_INTEGER, .span = @$, .integer = $1.integer); }
    | name         { $$ = EXPR(.kind = AST_NAME, .span = @$, .reference = {.name = $1}); }
    | "true"       { $$ = EXPR(.kind = AST_BOOL, .span = @$, .integer = 1); }
    | "false"      { $$ = EXPR(.kind = AST_BOOL, .span = @$, .integer = 0); }
    | "(" expr ")" { $$ = $2; }
    ;

%%

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Parser *parser) {
    parser_advance(parser);
    value->GRAMMAR_NAME = parser->current;
    *span = parser->current.span;
    switch (parser->current.kind) {
#define X(name, spelling) case TOKEN_##name: return GRAMMAR_##name;
        TOKENS(X)
#undef X
    case TOKEN_INVALID: break;
    }
    return GRAMMAR_GRAMMAR_error;
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    enum { YYSYMBOL_END = YYSYMBOL_YYEOF };
    static const TokenKind kinds[YYNTOKENS] = {
#define X(name, spelling) [YYSYMBOL_##name] = TOKEN_##name,
        TOKENS(X)
#undef X
    };
    yysymbol_kind_t symbols[YYNTOKENS];
    TokenKind expected[YYNTOKENS] = {0};
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    if (count < 0) return 2;
    for (int i = 0; i < count; i++) expected[i] = kinds[symbols[i]];
    parser_report_unexpected(parser, expected, (size_t)count);
    return 0;
}

// bison calls this only when its stack is full.
static void grammar_error(const Span *span, Parser *parser, const char *message) {
    (void)message;
    parser_report_too_deep(parser, *span);
}
