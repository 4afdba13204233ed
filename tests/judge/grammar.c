// Reads the files of a grammar.
#include "grammar.h"

#include "support.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

static Rule *start_rule(Arena *arena, Grammar *grammar, const char *name, bool is_pattern) {
    void **slot = map_string_slot(arena, &grammar->rules, name);
    if (*slot) give_up("the rule `%s` is defined twice", name);
    return *slot = NEW(arena, Rule, .is_pattern = is_pattern);
}

static void start_alternative(Arena *arena, Rule *rule, uint32_t weight) {
    VEC_PUSH(arena, rule->alternatives, (Alternative){weight, {.arena = arena}});
    rule->total_weight += weight;
}

// Returns the rule that the following lines belong to.
static Rule *read_line(Arena *arena, Grammar *grammar, Rule *rule, const char *line) {
    const char *text = line + strspn(line, " "), *colon = strchr(line, ':');
    if (*text == '#' || *text == '\0') return rule;
    if (isalpha((unsigned char)*line) && colon) {
        bool is_pattern = strncmp(line, "pattern ", strlen("pattern ")) == 0;
        const char *name = is_pattern ? line + strlen("pattern ") : line;
        rule = start_rule(arena, grammar, arena_string(arena, name, (size_t)(colon - name)), is_pattern);
        text = colon + 1 + strspn(colon + 1, " ");
        if (*text == '\0') return rule;
    }
    if (!rule) give_up("this line belongs to no rule: %s", line);
    size_t digits = strspn(text, "0123456789");
    bool has_bar = text[digits] == '|' && text[digits + 1] != '|';
    if (has_bar || !rule->alternatives.count)
        start_alternative(arena, rule, has_bar && digits ? (uint32_t)strtoul(text, NULL, 10) : 1);
    if (has_bar) text += digits + 1 + strspn(text + digits + 1, " ");
    Text *alternative = &VEC_LAST(rule->alternatives).text;
    text_format(alternative, "%s%s", alternative->length ? " " : "", text);
    return rule;
}

const Grammar *grammar_read(Arena *arena, const char *folder) {
    Grammar *grammar = NEW_ARRAY(arena, Grammar, 1);
    glob_t files;
    if (glob(arena_format(arena, "%s/*.rules", folder), 0, NULL, &files) != 0)
        give_up("there is no grammar in '%s'", folder);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Rule *rule = NULL;
        for (const char *line = read_text(arena, files.gl_pathv[i]); *line;) {
            size_t length = strcspn(line, "\n");
            rule = read_line(arena, grammar, rule, arena_string(arena, line, length));
            line += length + (line[length] != '\0');
        }
    }
    globfree(&files);
    return grammar;
}
