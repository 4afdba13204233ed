// The containers, source positions, suggestions and the list of diagnostics.
#include "base/spelling.h"
#include "base/text.h"
#include "base/trie.h"
#include "unit.h"

#include <stdalign.h>

START_TEST(arena_memory_is_zeroed_and_aligned) {
    for (size_t size = 1; size < 1 << 20; size = size * 3 + 1) {
        char *bytes = arena_allocate(&arena, size, 1);
        ck_assert((uintptr_t)bytes % alignof(max_align_t) == 0);
        for (size_t i = 0; i < size; i++) EXPECT(bytes[i]++ == 0, "byte %zu of %zu is not zero", i, size);
    }
}

START_TEST(text_grows) {
    Text text = {.arena = &arena};
    ck_assert_str_eq(text_string(&text), "");
    text_repeat(&text, 'a', 300);
    text_format(&text, "%s!", text_string(&text));
    ck_assert_uint_eq(strspn(text_string(&text), "a"), 600);
    ck_assert_str_eq(text_string(&text) + 600, "!");
    ck_assert_str_eq(text_alternatives(&arena, (const char *[]){"a", "b", "c"}, 3), "`a`, `b` or `c`");
}

START_TEST(vectors_and_maps_keep_their_items) {
    VEC(char *) keys = {0};
    Map map = {0};
    for (int i = 0; i < 5000; i++) {
        VEC_PUSH(&arena, keys, arena_format(&arena, "%d", i));
        *map_string_slot(&arena, &map, VEC_LAST(keys)) = VEC_LAST(keys);
    }
    ck_assert_uint_eq(keys.count, 5000);
    VEC_EACH (key, keys) EXPECT(map_string_get(&map, *key) == *key, "%s is lost", *key);
    ck_assert_ptr_null(map_string_get(&map, "5000"));
}

static const void *keep_later(void *context, uint32_t key, const void *left, const void *right) {
    ((bool *)context)[key] = true;
    return left > right ? left : right;
}

START_TEST(tries_match_arrays) {
    enum { KEYS = 300 };
    static const char values[3] = {0};
    const void *expected[2][KEYS] = {{0}};
    const Trie *tries[2] = {0};
    for (int i = 0; i < KEYS * 2; i++) {
        uint32_t key = (uint32_t)random_below(KEYS);
        expected[i % 2][key] = &RANDOM_ITEM(values);
        tries[i % 2] = trie_set(&arena, tries[i % 2], key, expected[i % 2][key]);
    }
    bool was_merged[KEYS] = {0};
    const Trie *both = trie_merge(&arena, tries[0], tries[1], keep_later, was_merged);
    for (uint32_t key = 0; key < KEYS; key++) {
        const void *left = expected[0][key], *right = expected[1][key];
        ck_assert_ptr_eq(trie_get(tries[0], key), left);
        ck_assert_ptr_eq(trie_get(both, key), !left || (right && right > left) ? right : left);
        ck_assert(was_merged[key] == (left && right && left != right));
    }
    ck_assert_ptr_eq(trie_merge(&arena, both, tries[1], keep_later, was_merged), both);
}

static const struct {
    const char *text;
    uint32_t line, column; // of the `@`
} places[] = {{"@", 1, 1},     {"a\n\nb@", 3, 2},       {"a\r\n@", 2, 1},        {"a\rb\r@", 3, 1},
              {"\t\t@", 1, 3}, {"\xef\xbb\xbf@", 1, 1}, {"\xe2\x82\xac @", 1, 3}};

START_TEST(lines_and_columns) {
    const Source *source = source_of(places[_i].text);
    Span span = {source, (uint32_t)strcspn(source->text, "@"), source->length};
    ck_assert_uint_eq(span_line(span), places[_i].line);
    ck_assert_uint_eq(span_column(span), places[_i].column);
}

START_TEST(quotes_are_one_short_line) {
    const Source *source = source_of(arena_format(&arena, "a +\r\n\t b%0100d", 0));
    ck_assert_str_eq(span_quote(&arena, (Span){source, 0, 8}), "a + b");
    const char *quote = span_quote(&arena, (Span){source, 0, source->length});
    ck_assert_uint_lt(strlen(quote), 80);
    ck_assert_ptr_nonnull(strstr(quote, "0..."));
}

static const char *const misspellings[][2] = {
    {"lenght", "length"}, {"LENGTH", "length"}, {"widt", "width"}, {"height", NULL}, {"m", NULL}};

START_TEST(suggestions) {
    Suggestion suggestion = {.wanted = misspellings[_i][0]};
    for (const char *const *name = (const char *[]){"n", "lengths", "length", "width", NULL}; *name; name++)
        suggestion_offer(&suggestion, *name);
    ck_assert_pstr_eq(suggestion.best, misspellings[_i][1]);
}

START_TEST(diagnostics_are_sorted_and_not_repeated) {
    const Source *source = source_of("abc");
    Diagnostics aside = {.arena = &arena};
    diagnostic_error(&aside, CODE_TYPE, (Span){source, 2, 3}, "repeated");
    diagnostic_warning(&aside, CODE_UNUSED, (Span){source, 0, 1}, "first");
    diagnostic_error(&diagnostics, CODE_TYPE, (Span){source, 2, 3}, "second");
    diagnostics_append(&diagnostics, &aside);
    diagnostics_sort(&diagnostics);
    ck_assert_uint_eq(diagnostics.list.count, 2);
    ck_assert_str_eq(diagnostics.list.items[0]->message, "first");
    ck_assert_str_eq(diagnostics.list.items[1]->message, "second");
}

void add_base_tests(TCase *tests) {
    tcase_add_test(tests, arena_memory_is_zeroed_and_aligned);
    tcase_add_test(tests, text_grows);
    tcase_add_test(tests, vectors_and_maps_keep_their_items);
    tcase_add_test(tests, tries_match_arrays);
    LOOP_TEST(tests, lines_and_columns, places);
    tcase_add_test(tests, quotes_are_one_short_line);
    LOOP_TEST(tests, suggestions, misspellings);
    tcase_add_test(tests, diagnostics_are_sorted_and_not_repeated);
}
