// The grammar: precedence, the forms of items and statements, and recovery.
#include "base/text.h"
#include "parser/ast.h"
#include "unit.h"

// The expression's text, with brackets around each operand that has operands of its own.
static void bracket(Text *out, const AstExpr *expr) {
    uint32_t done = expr->span.start;
    for (uint32_t i = !expr->base; i <= expr->operands.count; i++) {
        const AstExpr *part = i ? expr->operands.items[i - 1] : expr->base;
        text_append(out, expr->span.source->text + done, part->span.start - done);
        text_add(out, part->depth > 1 ? "{" : "");
        bracket(out, part);
        text_add(out, part->depth > 1 ? "}" : "");
        done = part->span.end;
    }
    text_append(out, expr->span.source->text + done, expr->span.end - done);
}

static const char *const groupings[] = {"{a - b} - c",
                                        "a + {b * c}",
                                        "{-a} * b",
                                        "-{a.b}",
                                        "!{~a}",
                                        "a << {b + c}",
                                        "a & {b << c}",
                                        "a ^ {b & c}",
                                        "a | {b ^ c}",
                                        "{a & b} == {c | d}",
                                        "a && {b < c}",
                                        "a || {b && c}",
                                        "{a || b} ? c : d",
                                        "a ? b : {c ? d : e}",
                                        "{{{a[b]}.c}(d)}[e]",
                                        "a[{{b + c}..{d ? e : f}}]",
                                        "{{WarpTile<8>}.size} < a"};

START_TEST(precedence) {
    Text plain = {.arena = &arena}, shown = {.arena = &arena};
    for (const char *byte = groupings[_i]; *byte; byte++) text_append(&plain, byte, !strchr("{}", *byte));
    const AstFile *file = parse_file(
        &arena, source_of(arena_format(&arena, "const C = %s;", text_string(&plain))), &diagnostics);
    ck_assert_ptr_nonnull(file);
    bracket(&shown, file->items.items[0]->decl->value);
    ck_assert_str_eq(text_string(&shown), groupings[_i]);
}

static const struct {
    const char *text;
    AstItemKind kind;
} items[] = {
    {"import \"a.gk\";", ITEM_IMPORT},
    {"const A: [2]f32 = [1, 2,];", ITEM_CONST},
    {"struct Pair { a: f32, b: [2]u8, }", ITEM_STRUCT},
    {"fn f<T, const N,>(g: fn(T, T,) -> T, t: WarpTile<(N / 2), 2>,) -> T { return g(1, 2,); }",
     ITEM_FUNCTION},
    {"kernel k(#[streaming] x: mut [n, m + 1][2]f32, a: Atomic<[n]u32>) block(1, 2,) grid(n) {}",
     ITEM_KERNEL},
    {"kernel k() { #[unroll(2)] for i, j, in a(0..n, m) { if a {} else if b {} else { unsafe {} } } }",
     ITEM_KERNEL},
    {"kernel k = g<f32, 4, true, (1 + 2)>;", ITEM_INSTANCE},
};

START_TEST(item_forms) {
    const AstFile *file = parse_file(&arena, source_of(items[_i].text), &diagnostics);
    ck_assert(file && file->items.count == 1);
    ck_assert_int_eq(file->items.items[0]->kind, items[_i].kind);
    ck_assert_uint_eq(file->items.items[0]->span.end, strlen(items[_i].text));
}

START_TEST(every_cut_of_an_item_is_rejected) {
    for (size_t length = 1; length < strlen(items[_i].text); length++) {
        ck_assert_ptr_null(
            parse_file(&arena, source_of(arena_string(&arena, items[_i].text, length)), &diagnostics));
        ck_assert_uint_eq(diagnostics.error_count, length);
    }
}

START_TEST(recovery_finds_each_mistake_once) {
    parse_file(&arena,
               source_of("fn f( {\n}\n"
                         "kernel k() {\n"
                         "    let = 1;\n"
                         "    if + {\n"
                         "        let a b;\n"
                         "    } else {}\n"
                         "    fine();\n"
                         "}\n"
                         "const;\n"),
               &diagnostics);
    Text lines = {.arena = &arena};
    VEC_EACH (error, diagnostics.list) text_format(&lines, " %u", span_line((*error)->span));
    ck_assert_str_eq(text_string(&lines), " 1 4 5 6 10");
}

void add_parser_tests(TCase *tests) {
    LOOP_TEST(tests, precedence, groupings);
    LOOP_TEST(tests, item_forms, items);
    LOOP_TEST(tests, every_cut_of_an_item_is_rejected, items);
    tcase_add_test(tests, recovery_finds_each_mistake_once);
}
