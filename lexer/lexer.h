// What the flex rules in scanner.l share with lexer.c.
#ifndef LEXER_LEXER_H
#define LEXER_LEXER_H

#include "lexer/token.h"

struct Lexer {
    Arena *arena;
    Diagnostics *diagnostics;
    void *scanner;
    Token token; // the one being scanned
    TokenKind previous;
    enum { OUTSIDE_LOOP_HEADER, BEFORE_IN, AFTER_IN } loop_header;
};

// In scanner.l.
void scanner_open(Lexer *lexer, char *text, size_t length);
TokenKind scanner_next(void *scanner);
void scanner_close(Lexer *lexer);

// Each of these finishes the token that was just matched, and returns its kind.
TokenKind lexer_word(Lexer *lexer, const char *text);
TokenKind lexer_punctuation(const char *text);
TokenKind lexer_integer(Lexer *lexer, const char *text, int base);
TokenKind lexer_float(Lexer *lexer, const char *text);
TokenKind lexer_string(Lexer *lexer);
TokenKind lexer_bad_number(Lexer *lexer, const char *text);
TokenKind lexer_stray(Lexer *lexer);
TokenKind lexer_reject(Lexer *lexer, const char *message, const char *help);

#endif
