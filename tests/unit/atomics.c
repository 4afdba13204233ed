// The table of atomic methods, against the manual and against what the compiler accepts.
#include "base/text.h"
#include "driver/files.h"
#include "sema/sema.h"
#include "unit.h"

static void add_set(Text *row, unsigned set, unsigned all, const char *const *names, size_t count) {
    text_add(row, set == all ? " all" : "");
    for (size_t i = 0; i < count && set != all; i++)
        if (set >> i & 1) text_format(row, " `%s`", names[i]);
    text_add(row, set ? " |" : " none |");
}

START_TEST(the_manual_has_the_table) {
    const char *types[TYPE_COUNT];
    for (int i = 0; i < TYPE_COUNT; i++) types[i] = ir_types[i].name;
    Text table = {.arena = &arena};
    for (const AtomicInfo *info = ir_atomics; info < ir_atomics + ATOMIC_COUNT; info++) {
        text_format(&table, "| `%s(%s)` |", info->name, info->values);
        add_set(&table, info->cells, CELLS_ALL, types, TYPE_COUNT);
        add_set(&table, info->orders, ORDERS_ALL, ir_order_names, ORDER_COUNT);
        add_set(&table, info->cells & ~info->native_cells, info->cells, types, TYPE_COUNT);
        text_add(&table, "\n");
    }
    const Source *manual = read_source(&arena, "docs/sync.md");
    ck_assert_msg(manual && strstr(manual->text, arena_format(&arena, "---|\n%s\n", text_string(&table))),
                  "docs/sync.md should have these rows:\n%s", text_string(&table));
}

// Returns the code of the one error, or "accepted".
static const char *verdict(const AtomicInfo *info, const Type *type, Order order) {
    diagnostics = (Diagnostics){.arena = &arena};
    const char *text =
        arena_format(&arena, "kernel k(cell: Atomic<%s>, v: %s) { cell.%s(%.*s%s); }", type->name, type->name,
                     info->name, (int)info->value_count * 2, "v,v,", ir_order_names[order]);
    AstFile *file = parse_file(&arena, source_of(text), &diagnostics);
    resolve_names(&arena, file, &diagnostics);
    lower_program(&arena, file, &diagnostics);
    ck_assert_uint_le(diagnostics.list.count, 1);
    return diagnostics.list.count ? diagnostic_code_name(diagnostics.list.items[0]->code) : "accepted";
}

START_TEST(typing_follows_the_table) {
    const AtomicInfo *info = &ir_atomics[_i];
    for (const Type *type = ir_types; type < TYPE(COUNTER); type++) {
        for (Order order = 0; order < ORDER_COUNT; order++) {
            const char *expected = !(info->cells >> type->id & 1) ? "type"
                                   : info->orders >> order & 1    ? "accepted"
                                                                  : "ordering";
            ck_assert_str_eq(verdict(info, type, order), expected);
        }
    }
}

START_TEST(two_orderings_merge) {
    ck_assert_int_eq(order_merge(ORDER_RELEASE, ORDER_ACQUIRE), ORDER_ACQ_REL);
    ck_assert_int_eq(order_merge(ORDER_RELAXED, ORDER_ACQUIRE), ORDER_ACQUIRE);
    ck_assert_int_eq(order_merge(ORDER_RELEASE, ORDER_RELAXED), ORDER_RELEASE);
    ck_assert_int_eq(order_merge(ORDER_ACQ_REL, ORDER_SEQ_CST), ORDER_SEQ_CST);
}

void add_atomic_tests(TCase *tests) {
    tcase_add_test(tests, the_manual_has_the_table);
    LOOP_TEST(tests, typing_follows_the_table, ir_atomics);
    tcase_add_test(tests, two_orderings_merge);
}
