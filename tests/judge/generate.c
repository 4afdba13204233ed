// Expands a grammar into a kernel: once as it stands, to count the places that can be mutated, and then again
// with a few of them mutated.
#include "grammar.h"
#include "support.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// Below this depth of rules each takes its first alternative, so that recursion ends.
enum { DEEPEST = 16, MOST_MUTATIONS = 2, MOST_CHOICES = 32, INDENT = 4 };

typedef struct {
    const char *start, *end;
} Piece;

typedef struct Binding {
    const char *name, *text;
    const struct Binding *earlier;
} Binding;

typedef struct {
    Arena *arena;
    const Grammar *grammar;
    Random random;
    const Binding *bindings;
    Text functions, patterns;
    uint32_t depth, serial_count;
    uint32_t place_count, mutation_count;
    uint32_t mutated_places[MOST_MUTATIONS]; // counted from 1
} Generator;

static void expand(Generator *generator, Piece piece, Text *out);

// Splits the group that opens at `open` at its backslashes. Returns the number of pieces.
static uint32_t split_group(const char *open, Piece pieces[static MOST_CHOICES]) {
    uint32_t count = 0;
    pieces[0].start = open + 1;
    for (int depth = 0; *open && count + 1 < MOST_CHOICES; open++) {
        depth += (*open == '(') - (*open == ')');
        if (depth != 0 && !(depth == 1 && *open == '\\')) continue;
        pieces[count++].end = open;
        if (depth == 0) return count;
        pieces[count].start = open + 1;
    }
    give_up("this group does not end: %s", pieces[0].start);
}

static Piece trim(Piece piece) {
    while (piece.start < piece.end && *piece.start == ' ') piece.start++;
    while (piece.start < piece.end && piece.end[-1] == ' ') piece.end--;
    return piece;
}

static bool is_next_place_mutated(Generator *generator) {
    generator->place_count++;
    for (int i = 0; i < MOST_MUTATIONS; i++)
        if (generator->mutated_places[i] == generator->place_count) return ++generator->mutation_count;
    return false;
}

// Expands one piece of the group, and returns what follows the group.
static const char *expand_group(Generator *generator, const char *open, bool is_mutable, Text *out) {
    Piece pieces[MOST_CHOICES];
    uint32_t count = split_group(open, pieces);
    uint64_t chosen = !is_mutable                        ? random_draw(&generator->random, count)
                      : is_next_place_mutated(generator) ? 1 + random_draw(&generator->random, count - 1)
                                                         : 0;
    expand(generator, trim(pieces[chosen]), out);
    return pieces[count - 1].end + 1;
}

static void expand_rule(Generator *generator, const char *name, Text *out) {
    const Rule *rule = map_string_get(&generator->grammar->rules, name);
    if (!rule || !rule->total_weight) give_up("there is no rule or binding `%s`", name);
    uint64_t ticket = generator->depth < DEEPEST ? random_draw(&generator->random, rule->total_weight) : 0;
    const Alternative *chosen = rule->alternatives.items;
    while (ticket >= chosen->weight) ticket -= chosen++->weight;
    const Binding *outer = generator->bindings;
    if (rule->is_pattern) text_format(&generator->patterns, " %s", name);
    const char *text = text_string(&chosen->text);
    generator->depth++;
    expand(generator, (Piece){text, text + chosen->text.length}, out);
    generator->depth--;
    if (rule->is_pattern) generator->bindings = outer;
}

static const char *remember(Generator *generator, const char *name, const Text *text) {
    generator->bindings = NEW(generator->arena, Binding, name, text_string(text), generator->bindings);
    return generator->bindings->text;
}

static const char *recall(Generator *generator, const char *name) {
    for (const Binding *binding = generator->bindings; binding; binding = binding->earlier)
        if (strcmp(binding->name, name) == 0) return binding->text;
    Text text = {.arena = generator->arena};
    expand_rule(generator, name, &text);
    return remember(generator, name, &text);
}

static const char *expand_name(Generator *generator, const char *start, Text *out) {
    const char *end = start;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    const char *name = arena_string(generator->arena, start, (size_t)(end - start));
    if (end[0] == '=' && end[1] == '(') {
        Text text = {.arena = generator->arena};
        end = expand_group(generator, end + 1, false, &text);
        remember(generator, name, &text);
    } else if (isupper((unsigned char)*name)) {
        text_add(out, recall(generator, name));
    } else {
        expand_rule(generator, name, out);
    }
    return end;
}

// `next` follows a dollar sign. Returns what follows the construct.
static const char *expand_construct(Generator *generator, const char *next, Text *out) {
    if (*next == '(') return expand_group(generator, next, false, out);
    if (*next == '#') {
        text_format(out, "%u", ++generator->serial_count);
        return next + 1;
    }
    if (*next != '>') return expand_name(generator, next, out);
    Text function = {.arena = generator->arena};
    next = expand_group(generator, next + 1, false, &function);
    text_add(&generator->functions, text_string(&function));
    return next;
}

static void expand(Generator *generator, Piece piece, Text *out) {
    for (const char *next = piece.start; next < piece.end;) {
        if (*next == '$') {
            next = expand_construct(generator, next + 1, out);
        } else if (*next == '@') {
            next = expand_group(generator, next + 1, true, out);
        } else {
            text_append(out, next++, 1);
        }
    }
}

// Gives each statement a line of its own, since barriers and checks are told apart by their lines.
static void lay_out(const char *code, Text *out) {
    size_t depth = 0;
    bool is_line_empty = true;
    for (const char *next = code; *next; next++) {
        if (*next == ' ' && (is_line_empty || next[1] == ' ')) continue;
        depth -= *next == '}' && depth;
        if (is_line_empty) text_repeat(out, ' ', INDENT * depth);
        text_append(out, next, 1);
        depth += *next == '{';
        bool is_before_else = strncmp(next + 1 + strspn(next + 1, " "), "else", strlen("else")) == 0;
        is_line_empty = strchr(";{}", *next) && !is_before_else;
        if (is_line_empty) text_add(out, "\n");
    }
}

static Generator start_generator(Arena *arena, const Grammar *grammar, uint64_t seed) {
    return (Generator){arena, grammar, {seed}, .functions.arena = arena, .patterns.arena = arena};
}

const char *generate_kernel(Arena *arena, const Grammar *grammar, const char *rule, uint64_t seed) {
    static const int mutation_counts[] = {0, 0, 1, 1, 1, 1, 1, MOST_MUTATIONS};
    Generator plain = start_generator(arena, grammar, seed), mutated = plain;
    expand_rule(&plain, rule, &(Text){.arena = arena});
    for (int i = RANDOM_ITEM(&plain.random, mutation_counts); plain.place_count && i-- > 0;)
        mutated.mutated_places[i] = 1 + (uint32_t)random_draw(&plain.random, plain.place_count);
    Text code = {.arena = arena}, out = {.arena = arena};
    expand_rule(&mutated, rule, &code);
    text_format(&out, "// Seed %" PRIu64 "; mutations: %u; patterns:%s\n", seed, mutated.mutation_count,
                text_string(&mutated.patterns));
    lay_out(text_string(&code), &out);
    lay_out(text_string(&mutated.functions), &out);
    return text_string(&out);
}
