// The syntax tree. The parser builds it; the fields marked "sema" are filled in by name resolution.
#ifndef PARSER_AST_H
#define PARSER_AST_H

#include "lexer/token.h"

typedef struct AstExpr AstExpr;
typedef struct AstType AstType;
typedef struct AstStmt AstStmt;
typedef struct AstDecl AstDecl;
typedef struct AstItem AstItem;
typedef struct AstFile AstFile;

typedef VEC(AstExpr *) AstExprs;
typedef VEC(AstType *) AstTypes;
typedef VEC(AstStmt *) AstStmts;
typedef VEC(AstDecl *) AstDecls;

typedef struct {
    const char *text;
    Span span;
} AstName;

// A use of a name.
typedef struct {
    AstName name;
    AstDecl *decl;          // sema: null for a built-in or unknown name
    const char *suggestion; // sema: for an unknown name, a declared one that looks like it
    bool is_in_extent;      // sema: of a parameter
} AstReference;

// An attribute, `#[name(args)]`, or a kernel's clause, `name(args)`.
typedef struct {
    AstName name;
    AstExprs args;
    Span span;
} AstTag;

typedef VEC(AstTag) AstTags;

typedef enum {
    AST_INTEGER,
    AST_FLOAT,
    AST_BOOL,
    AST_STRING,
    AST_NAME,
    AST_TILE,   // operands: size[, stride]
    AST_ARRAY,  // operands: the elements
    AST_UNARY,  // op; operands: one
    AST_BINARY, // op; operands: two
    AST_SELECT, // operands: condition, then, otherwise
    AST_RANGE,  // operands: start, end
    AST_CALL,   // base(operands)
    AST_INDEX,  // base[operands]
    AST_MEMBER, // base.member
    AST_WRAP,   // op: TOKEN_ATOMIC or TOKEN_SHARED_ATOMIC; operands: one
    AST_ASM,    // operands: the arguments
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    TokenKind op;
    Span span;
    uint32_t depth;
    AstExpr *base;
    AstExprs operands;
    union {
        uint64_t integer; // AST_INTEGER, AST_BOOL
        const char *text; // AST_FLOAT, AST_STRING
        AstReference reference;
        AstName member;
    };
    const struct Literal *literal; // sema: what is known of its type before it has a context
};

typedef enum {
    AST_TYPE_NAMED,
    AST_TYPE_ARRAY,
    AST_TYPE_WRAPPER,
    AST_TYPE_TILE,
    AST_TYPE_FUNCTION
} AstTypeKind;

struct AstType {
    AstTypeKind kind;
    Span span;
    uint32_t depth;
    AstReference reference; // AST_TYPE_NAMED
    TokenKind wrapper;      // AST_TYPE_WRAPPER: TOKEN_ATOMIC or TOKEN_SHARED_ATOMIC
    AstExprs args;          // an array's extents; a tile's size and stride
    AstTypes params;        // AST_TYPE_FUNCTION
    AstType *inner;         // an array's element; what a wrapper wraps; a function's result, if any
};

typedef enum {
    DECL_ITEM,
    DECL_GENERIC_TYPE,
    DECL_GENERIC_CONST,
    DECL_PARAM,
    DECL_EXTENT, // made by sema for a bare name in an extent of a signature
    DECL_FIELD,
    DECL_LET,
    DECL_VAR,
    DECL_SHARED,
    DECL_COUNTER,
} AstDeclKind;

// Anything that introduces a name.
struct AstDecl {
    AstDeclKind kind;
    AstName name;
    AstType *type;  // if written
    AstExpr *value; // if written
    bool is_mut;
    AstTags attributes;
    AstItem *item; // DECL_ITEM
    uint32_t slot; // sema: its place among its function's declarations, or among the file's items
    bool is_used;  // sema
};

typedef enum {
    AST_DECLARE,  // decls: one
    AST_EVALUATE, // value
    AST_ASSIGN,   // target op value
    AST_IF,       // value, body[, otherwise]
    AST_WHILE,    // attributes, value, body
    AST_FOR,      // attributes, decls, value[, step], body
    AST_BREAK,
    AST_CONTINUE,
    AST_RETURN, // [value]
    AST_BLOCK,  // statements
    AST_UNSAFE, // body
} AstStmtKind;

struct AstStmt {
    AstStmtKind kind;
    TokenKind op; // AST_ASSIGN: TOKEN_ASSIGN, or the binary operator of a compound assignment
    Span span;
    uint32_t depth;
    AstTags attributes;
    AstDecls decls;
    AstExpr *target, *value, *step;
    AstStmt *body, *otherwise;
    AstStmts statements;
};

typedef enum { ITEM_IMPORT, ITEM_CONST, ITEM_STRUCT, ITEM_FUNCTION, ITEM_KERNEL, ITEM_INSTANCE } AstItemKind;

struct AstItem {
    AstItemKind kind;
    Span span;
    AstDecl *decl;             // the name, with a constant's type and value; an import's path
    AstDecls generics, params; // a struct's fields are its params
    AstType *result;
    AstTags clauses;
    AstStmt *body;
    AstReference generic; // ITEM_INSTANCE: the kernel, with its args
    AstExprs args;
    uint32_t file;       // the number of the file that it is in; for ITEM_IMPORT, of the one that it names
    AstDecls extents;    // sema: the DECL_EXTENTs, in the order in which their names first occur
    uint32_t slot_count; // sema
};

typedef VEC(AstFile *) AstFiles;

struct AstFile {
    const Source *source;
    VEC(AstItem *) items;
    // The program's files by number, each after those that it imports, and this one last. Until imports have
    // been loaded it is alone.
    AstFiles program;
};

// Returns null if the text has errors.
AstFile *parse_file(Arena *arena, const Source *source, Diagnostics *diagnostics);

#endif
