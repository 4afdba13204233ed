// Mutations that mostly keep a program's syntax, so that they reach the later passes.
#include "base/text.h"
#include "lexer/token.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { TRIES = 50, ONE_BY_BYTES_IN = 16 };

// A word may stand for any other of its family.
static const char *const families[] = {
    " int i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 bool f32x4 f32x2 u8x4 bf16x8 Counter ",
    " 0 1 2 3 4 7 8 16 31 32 33 64 256 1024 65536 2147483647 4294967296 9223372036854775807 0.5 1e38 inf ",
    " + - * / % & | ^ << >> ",
    " == != < <= > >= && || ",
    " = += -= *= /= %= &= |= ^= <<= >>= ",
    " let var shared ",
    " if while ",
    " break continue return ",
    " grid block warp WarpTile<4> WarpTile<8,4> ",
    " threads blocks tiles ",
    " rank size index count x y z ",
    " thread_id block_id block_dim grid_dim global_id global_dim ",
    " sum min max inclusive_sum exclusive_sum any all ballot match ",
    " broadcast shuffle shuffle_xor shuffle_up shuffle_down reduce scan take ",
    " fetch_add fetch_sub fetch_mul fetch_min fetch_max fetch_minimum fetch_or fetch_inc exchange store ",
    " relaxed acquire release acq_rel seq_cst ",
    " abs sqrt exp floor popcount bits len is_nan assert sleep ",
    " Atomic SharedAtomic ",
};

typedef struct {
    Arena *arena;
    const char *text;
    VEC(Token) tokens;
    unsigned seed;
} Program;

// The tokens from `first` to `last`, inclusive.
typedef struct {
    uint32_t first, last;
} Piece;

static uint32_t below(Program *program, size_t count) {
    return (uint32_t)((size_t)rand_r(&program->seed) % count);
}

static TokenKind kind_at(const Program *program, uint32_t index) {
    return index < program->tokens.count ? program->tokens.items[index].kind : TOKEN_END;
}

static const char *text_of(const Program *program, Piece piece) {
    uint32_t start = program->tokens.items[piece.first].span.start;
    return arena_string(program->arena, program->text + start,
                        program->tokens.items[piece.last].span.end - start);
}

static int nesting_step(TokenKind kind) {
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE ||
        kind == TOKEN_OPEN_ATTRIBUTE)
        return 1;
    return kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE ? -1 : 0;
}

static bool ends_statement(TokenKind kind) {
    return kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE;
}

static bool pick_statement(Program *program, Piece *piece) {
    piece->first = below(program, program->tokens.count);
    TokenKind before = kind_at(program, piece->first - 1);
    if (!ends_statement(before) && before != TOKEN_OPEN_BRACE) return false;
    int depth = 0;
    for (piece->last = piece->first; piece->last < program->tokens.count && depth >= 0; piece->last++) {
        depth += nesting_step(kind_at(program, piece->last));
        if (!depth && ends_statement(kind_at(program, piece->last)) &&
            kind_at(program, piece->last + 1) != TOKEN_ELSE)
            return true;
    }
    return false;
}

// A name or a number, with its indices, arguments and fields.
static bool pick_operand(Program *program, Piece *piece) {
    piece->first = piece->last = below(program, program->tokens.count);
    TokenKind kind = kind_at(program, piece->first), before = kind_at(program, piece->first - 1);
    if (kind < TOKEN_NAME || kind > TOKEN_FLOAT || before == TOKEN_DOT || before < TOKEN_IN) return false;
    for (int depth = 0;; piece->last++) {
        TokenKind next = kind_at(program, piece->last + 1);
        if (next == TOKEN_END) return false;
        bool goes_on = depth || next == TOKEN_OPEN_PAREN || next == TOKEN_OPEN_BRACKET || next == TOKEN_DOT ||
                       kind_at(program, piece->last) == TOKEN_DOT;
        if (!goes_on) return next != TOKEN_COLON;
        depth += nesting_step(next);
    }
}

static const char *word_of(Program *program, const char *family) {
    const char *start = family + below(program, strlen(family) - 1);
    while (*start != ' ') start--;
    return arena_string(program->arena, start + 1, strcspn(start + 1, " "));
}

// Each of these picks a piece and returns what replaces it, or null if its pick was no good.
static const char *change_word(Program *program, Piece *piece) {
    piece->first = piece->last = below(program, program->tokens.count);
    bool is_number = kind_at(program, piece->first) == TOKEN_INTEGER;
    const char *word = arena_format(program->arena, " %s ", is_number ? "0" : text_of(program, *piece));
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (strstr(families[i], word)) return word_of(program, families[i]);
    return NULL;
}

static const char *change_operand(Program *program, Piece *piece) {
    Piece other;
    if (!pick_operand(program, piece) || !pick_operand(program, &other)) return NULL;
    const char *own = text_of(program, *piece), *given = text_of(program, other);
    switch (below(program, 5)) {
    case 0: return arena_format(program->arena, "(%s %s %s)", own, word_of(program, families[2]), given);
    case 1:
        return arena_format(program->arena, "(%s %s %s)", own, word_of(program, families[2]),
                            word_of(program, families[1]));
    case 2: return arena_format(program->arena, "%s(%s)", word_of(program, families[0]), own);
    case 3: return arena_format(program->arena, "(%s > 0 ? %s : 0)", given, own);
    default: return given;
    }
}

static const char *change_statement(Program *program, Piece *piece) {
    static const char *const heads[] = {"unsafe",
                                        "if thread_id.x < 32",
                                        "if block.rank == 0",
                                        "for _ in 0..3",
                                        "#[unroll] for _ in 0..2",
                                        "for _ in block.threads(4)",
                                        "while true",
                                        "if false",
                                        "sync_threads();"};
    Piece other;
    if (!pick_statement(program, piece)) return NULL;
    const char *own = text_of(program, *piece);
    switch (below(program, 4)) {
    case 0: return "";
    case 1: return arena_format(program->arena, "%s { %s }", heads[below(program, COUNT_OF(heads))], own);
    default:
        for (int i = 0; i < TRIES; i++)
            if (pick_statement(program, &other))
                return arena_format(program->arena, "%s %s", own, text_of(program, other));
        return NULL;
    }
}

static const char *mutate(Program *program) {
    static const char *(*const changes[])(Program *, Piece *) = {change_word, change_operand,
                                                                 change_statement};
    const char *(*change)(Program *, Piece *) = changes[below(program, COUNT_OF(changes))];
    for (int i = 0; i < TRIES && program->tokens.count; i++) {
        Piece piece;
        const char *replacement = change(program, &piece);
        if (replacement)
            return arena_format(program->arena, "%.*s%s%s",
                                (int)program->tokens.items[piece.first].span.start, program->text,
                                replacement, program->text + program->tokens.items[piece.last].span.end);
    }
    return NULL;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    Arena arena = {0};
    const Source *source =
        source_new(&arena, "input.gk", arena_string(&arena, (const char *)data, size), size);
    Program program = {.arena = &arena, .text = source->text, .seed = seed};
    Lexer *lexer = lexer_open(&arena, source, &(Diagnostics){.arena = &arena});
    for (Token token = lexer_next(lexer); token.kind != TOKEN_END; token = lexer_next(lexer))
        VEC_PUSH(&arena, program.tokens, token);
    lexer_close(lexer);
    const char *text = below(&program, ONE_BY_BYTES_IN) ? mutate(&program) : NULL;
    if (text && strlen(text) <= most) {
        size = strlen(text);
        memcpy(data, text, size);
    } else {
        size = LLVMFuzzerMutate(data, size, most);
    }
    arena_release(&arena);
    return size;
}
