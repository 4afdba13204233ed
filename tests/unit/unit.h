// What the unit tests of the compiler share.
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include "base/diagnostic.h"
#include "sema/ir/build.h"

#include <check.h>

// Each test starts with these empty, and with the same random numbers.
extern Arena arena;
extern Diagnostics diagnostics;

const Source *source_of(const char *text);
int64_t random_below(int64_t limit);
#define RANDOM_ITEM(array) ((array)[random_below(COUNT_OF(array))])

#define LOOP_TEST(tests, test, table) tcase_add_loop_test(tests, test, 0, COUNT_OF(table))
// As ck_assert_msg, which is too slow for inner loops because it records each success.
#define EXPECT(holds, ...) ((holds) ? (void)0 : ck_abort_msg(__VA_ARGS__))

void add_base_tests(TCase *tests);
void add_lexer_tests(TCase *tests);
void add_parser_tests(TCase *tests);
void add_folding_tests(TCase *tests);
void add_variance_tests(TCase *tests);
void add_range_tests(TCase *tests);
void add_atomic_tests(TCase *tests);

// expressions.c: random integer expressions of thread ids and unknowns, for comparing analyses with
// brute force.
enum { UNKNOWN_COUNT = 3 };

typedef struct {
    IrKernel kernel;
    IrVar *unknowns[UNKNOWN_COUNT]; // ints, whose ids are their places here
} World;

typedef struct {
    int rank;
    int64_t unknowns[UNKNOWN_COUNT];
} Point;

World *random_world(void);
IrExpr *random_expr(World *world, const Type *type, int depth);
// Mostly small, and sometimes near the end of a type.
int64_t random_integer(void);
// Returns false if evaluating it faults.
bool value_at(const World *world, const IrExpr *expr, const Point *point, Wide *value);
const char *show_expr(World *world, IrExpr *expr);

#endif
