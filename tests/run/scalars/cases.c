// Lists the cases: each operation on each of its types, with operands that are variables, constants or both.
#include "cases.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const scalar_type types[] = {
    {"bool", BOOLEAN, 1},  {"int", EXACT, 64},    {"i8", SIGNED, 8},   {"i16", SIGNED, 16},
    {"i32", SIGNED, 32},   {"i64", SIGNED, 64},   {"u8", UNSIGNED, 8}, {"u16", UNSIGNED, 16},
    {"u32", UNSIGNED, 32}, {"u64", UNSIGNED, 64}, {"f32", FLOAT, 32},  {"f64", FLOAT, 64},
};
static const scalar_type *const bool_type = &types[0], *const int_type = &types[1];
static const scalar_type *const types_end = types + sizeof types / sizeof *types;

// The first edge values, by their names as integers. TOP_BIT is a signed type's lowest value.
enum { ZERO, MINUS_ONE, TWO, MINUS_SEVEN, TOP_BIT, BELOW_TOP_BIT, LAST_SHIFT, ONE };

static uint64_t integer_edge(const scalar_type *type, size_t index) {
    const uint64_t one = 1, top = one << (type->width - 1), half = one << (type->width / 2);
    const uint64_t edges[EDGE_COUNT] = {
        0,
        -one,
        2,
        -7 * one,
        top,
        top - 1,
        type->width - 1,
        1,
        -2 * one,
        3,
        7,
        10,
        top + 1,
        top - 2,
        top / 2,
        half,
        half - 1,
        -half,
        127,
        128,
        255,
        256,
        0x7fffffff,
        0x80000000,
        -(one << 31),
        0xffffffff,
        one << 32,
        0x1000001,
        0x1000003,
        0x20000000000001,
        0x4000004000000001,
        0xa5c3a5c3a5c3a5c3,
    };
    return wrap_integer(type, edges[index]);
}

static uint64_t float_edge(const scalar_type *type, size_t index) {
    const bool single = type->width == 32;
    const double largest = single ? FLT_MAX : DBL_MAX, smallest = single ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double below_half = 0.5 - (single ? FLT_EPSILON : DBL_EPSILON) / 4;
    const double edges[EDGE_COUNT] = {
        0.0,    -0.0,      2.5,    -1.5,    NAN,      INFINITY, 0.1,           1,
        -1,     -INFINITY, -NAN,   largest, -largest, smallest, below_half,    -0.5,
        127.5,  128,       -129,   255.5,   256,      32768,    -32769,        65536,
        0x1p31, -0x1p31,   0x1p32, 0x1p63,  -0x1p63,  0x1p64,   0x1.000001p24, 3,
    };
    return encode_float(type, edges[index]);
}

uint64_t edge_value(const scalar_type *type, size_t index) {
    return (type->family == FLOAT ? float_edge : integer_edge)(type, index % EDGE_COUNT);
}

typedef struct {
    scalar_case *cases;
    size_t count, capacity;
} case_list;

static void append(case_list *list, scalar_case test) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + CASES_PER_KERNEL;
        scalar_case *grown = realloc(list->cases, list->capacity * sizeof test);
        if (!grown) abort();
        list->cases = grown;
    }
    list->cases[list->count++] = test;
}

// Leaves the case out if it would fault on these values.
static void append_with_constants(case_list *list, scalar_case test, unsigned mask, size_t a, size_t b) {
    test.constant_mask = mask;
    test.constants[0] = edge_value(test.type, a);
    test.constants[1] = edge_value(test.type, b);
    test.constants[2] = edge_value(test.type, a + b + 1);
    uint64_t result;
    if (evaluate(&test, test.constants, &result)) append(list, test);
}

// Constants are costly to compile, so each case gets the most telling few, and others that differ by case.
static void append_variants(case_list *list, scalar_case test) {
    enum { LEFT = 1, RIGHT = 2, ALL = 7 };
    static const size_t pairs[][2] = {{TOP_BIT, MINUS_ONE}, {BELOW_TOP_BIT, BELOW_TOP_BIT},
                                      {MINUS_SEVEN, TWO},   {MINUS_ONE, LAST_SHIFT},
                                      {ZERO, MINUS_ONE},    {LAST_SHIFT, MINUS_SEVEN}};
    size_t turn = list->count;
    append(list, test);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        append_with_constants(list, test, ALL, pairs[i][0], pairs[i][1]);
    append_with_constants(list, test, ALL, turn, turn / 3);
    append_with_constants(list, test, ALL, turn + EDGE_COUNT / 2, turn / 5);
    if (test.operand_count == 1) return;
    append_with_constants(list, test, RIGHT, ONE, TWO);
    append_with_constants(list, test, RIGHT, ONE, MINUS_ONE);
    append_with_constants(list, test, RIGHT, ZERO, turn);
    append_with_constants(list, test, LEFT, turn, ONE);
}

static void append_operation(case_list *list, scalar_case test, int families, result_rule rule) {
    for (const scalar_type *type = types; type < types_end; type++) {
        test.type = type;
        test.result_type = rule == BOOL_TYPE ? bool_type : rule == INT_TYPE ? int_type : type;
        if (type->family & families) append_variants(list, test);
    }
}

static void append_conversions(case_list *list, const scalar_type *target) {
    for (const scalar_type *type = types; type < types_end; type++) {
        scalar_case test = {.operation = CONVERT, .operand_count = 1, .type = type, .result_type = target};
        snprintf(test.expression, sizeof test.expression, "%s(a)", target->name);
        append_variants(list, test);
    }
}

#define OPERATION_ROW(name, text, operands, families, rule)                                                  \
    {{.operation = (name), text, operands}, families, rule},
static const struct {
    scalar_case pattern;
    int families;
    result_rule rule;
} operations[] = {OPERATIONS(OPERATION_ROW)};

scalar_case *list_cases(size_t *count) {
    case_list list = {0};
    for (int i = 0; i < CONVERT; i++)
        append_operation(&list, operations[i].pattern, operations[i].families, operations[i].rule);
    for (const scalar_type *target = int_type; target < types_end; target++)
        append_conversions(&list, target);
    *count = list.count;
    return list.cases;
}
