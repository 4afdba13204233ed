// Parses the notes that give a counterexample.
#include "witness.h"

#include "support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *note, *next;
} Reader;

static bool accept(Reader *reader, const char *words) {
    if (strncmp(reader->next, words, strlen(words)) != 0) return false;
    reader->next += strlen(words);
    return true;
}

static void require(const Reader *reader, bool holds) {
    if (!holds) give_up("cannot read this note from \"%s\" on: %s", reader->next, reader->note);
}

static void expect(Reader *reader, const char *words) {
    require(reader, accept(reader, words));
}

static int64_t read_number(Reader *reader) {
    if (accept(reader, "true")) return 1;
    if (accept(reader, "false")) return 0;
    char *end;
    int64_t number =
        *reader->next == '-' ? strtoll(reader->next, &end, 10) : (int64_t)strtoull(reader->next, &end, 10);
    require(reader, end != reader->next);
    reader->next = end;
    return number;
}

static int read_numbers(Reader *reader, int64_t *numbers, int most) {
    int count = 0;
    do numbers[count++] = read_number(reader);
    while (count < most && accept(reader, ", "));
    return count;
}

static void read_triple(Reader *reader, const char *before, int64_t triple[static 3]) {
    expect(reader, before);
    expect(reader, "(");
    require(reader, read_numbers(reader, triple, 3) == 3);
    expect(reader, ")");
}

static Element read_element(Reader *reader) {
    const char *start = reader->next;
    while (isalnum((unsigned char)*reader->next) || *reader->next == '_') reader->next++;
    Element element = {.name = arena_string(reader->arena, start, (size_t)(reader->next - start))};
    if (accept(reader, "[")) {
        element.rank = read_numbers(reader, element.indices, MOST_AXES);
        expect(reader, "]");
    }
    const size_t length = strcspn(reader->next, " `");
    element.member = arena_string(reader->arena, reader->next, length);
    reader->next += length;
    return element;
}

static void read_example(Reader *reader, Witness *witness) {
    do {
        ThreadIds *ids = &witness->threads[witness->thread_count++];
        read_triple(reader, "thread ", ids->thread);
        read_triple(reader, " of block ", ids->block);
    } while (witness->thread_count < 2 && accept(reader, " and "));
    if (accept(reader, " uses ")) {
        witness->claim = CLAIM_OVERRUN;
        witness->has_index = accept(reader, "index ");
        if (witness->has_index) witness->index = read_number(reader);
        return;
    }
    witness->claim = witness->thread_count == 2 ? CLAIM_COLLISION : CLAIM_UNWRITTEN_READ;
    expect(reader, witness->thread_count == 2 ? " both reach `" : " reads `");
    witness->element = read_element(reader);
    expect(reader, "`");
}

static void read_settings(Reader *reader, Witness *witness) {
    do {
        Element element = read_element(reader);
        expect(reader, " = ");
        VEC_PUSH(reader->arena, witness->settings, (Setting){element, read_number(reader)});
    } while (accept(reader, ", "));
    require(reader, *reader->next == '\0');
}

const Witness *witness_of(Arena *arena, const Diagnostic *diagnostic) {
    Witness *witness = NULL;
    VEC_EACH (note, diagnostic->notes) {
        Reader reader = {arena, note->message, note->message};
        if (note->is_help) continue;
        if (!witness && accept(&reader, "for example, ")) {
            witness = NEW(arena, Witness, .line = span_line(diagnostic->span));
            read_example(&reader, witness);
        } else if (witness && (accept(&reader, "when ") || accept(&reader, "given the data: "))) {
            read_settings(&reader, witness);
        } else if (witness && accept(&reader, "with a grid of")) {
            read_triple(&reader, " ", witness->grid);
        }
    }
    return witness;
}

const Setting *witness_setting(const Witness *witness, const char *name) {
    VEC_EACH (setting, witness->settings) {
        const size_t length = strlen(setting->element.name);
        if (strncmp(setting->element.name, name, length) == 0 &&
            strcmp(setting->element.member, name + length) == 0)
            return setting;
    }
    return NULL;
}
