// Constant folding, at the edges where gk differs from C.
#include "unit.h"

#include <math.h>

#define FAULTS .faults = true
#define REAL(value)                                                                                          \
    { .real = (value) }

static const struct {
    Op op;
    TypeId from, to;
    Constant operands[OP_MAX_ARITY], result;
    bool faults;
} cases[] = {
#define CASE(operation, source, target) .op = OP_##operation, .from = TYPE_ID_##source, .to = TYPE_ID_##target
    {CASE(ADD, INT, INT), {{INT64_MAX}, {1}}, FAULTS},
    {CASE(ADD, I64, I64), {{INT64_MAX}, {1}}, .result = {INT64_MIN}},
    {CASE(SUB, U8, U8), {{0}, {1}}, .result = {255}},
    {CASE(MUL, U64, U64), {{-1}, {-1}}, .result = {1}},
    {CASE(MUL, INT, INT), {{1LL << 32}, {1LL << 31}}, FAULTS},
    {CASE(NEG, INT, INT), {{INT64_MIN}}, FAULTS},
    {CASE(ABS, I8, I8), {{-128}}, .result = {-128}},
    {CASE(DIV, INT, INT), {{-7}, {2}}, .result = {-3}},
    {CASE(DIV, INT, INT), {{INT64_MIN}, {-1}}, FAULTS},
    {CASE(DIV, I32, I32), {{INT32_MIN}, {-1}}, .result = {INT32_MIN}},
    {CASE(DIV, U32, U32), {{1}, {0}}, FAULTS},
    {CASE(REM, INT, INT), {{-7}, {2}}, .result = {-1}},
    {CASE(REM, I32, I32), {{INT32_MIN}, {-1}}, .result = {0}},
    {CASE(CEIL_DIV, INT, INT), {{-7}, {2}}, .result = {-3}},
    {CASE(CEIL_DIV, INT, INT), {{INT64_MAX}, {2}}, .result = {1LL << 62}},
    {CASE(SHL, INT, INT), {{1}, {63}}, FAULTS},
    {CASE(SHL, INT, INT), {{-1}, {63}}, .result = {INT64_MIN}},
    {CASE(SHL, I8, I8), {{3}, {7}}, .result = {-128}},
    {CASE(SHR, U32, U32), {{1}, {32}}, FAULTS},
    {CASE(SHR, I32, I32), {{-5}, {1}}, .result = {-3}},
    {CASE(LT, U64, BOOL), {{1}, {-1}}, .result = {true}},
    {CASE(MUL_HIGH, U64, U64), {{-1}, {-1}}, .result = {-2}},
    {CASE(MUL_HIGH, I32, I32), {{-1}, {1}}, .result = {-1}},
    {CASE(POPCOUNT, I16, INT), {{-1}}, .result = {16}},
    {CASE(LEADING_ZEROS, U8, INT), {{0}}, .result = {8}},
    {CASE(REVERSE_BITS, I16, I16), {{1}}, .result = {INT16_MIN}},
    {CASE(CONVERT, U64, INT), {{-1}}, FAULTS},
    {CASE(CONVERT, INT, I8), {{200}}, .result = {-56}},
    {CASE(CONVERT, F32, U8), {REAL(300)}, .result = {255}},
    {CASE(CONVERT, F64, I32), {REAL(NAN)}, .result = {0}},
    {CASE(CONVERT, F64, I32), {REAL(-2.9)}, .result = {-2}},
    {CASE(CONVERT, F64, INT), {REAL(0x1p63)}, FAULTS},
    {CASE(CONVERT, F64, INT), {REAL(NAN)}, FAULTS},
    {CASE(CONVERT, INT, F32), {{(1LL << 60) + (1LL << 36) + 1}}, .result = REAL(0x1.000002p60)},
    {CASE(REINTERPRET, F32, U32), {REAL(-2)}, .result = {0xc0000000}},
    {CASE(ADD, F32, F32), {REAL(0x1p24), REAL(1)}, .result = REAL(0x1p24)},
    {CASE(NE, F32, BOOL), {REAL(NAN), REAL(NAN)}, .result = {true}},
    {CASE(GE, F32, BOOL), {REAL(NAN), REAL(NAN)}, .result = {false}},
    {CASE(MIN, F32, F32), {REAL(0.0), REAL(-0.0)}, .result = REAL(-0.0)},
    {CASE(MAXIMUM, F32, F32), {REAL(-0.0), REAL(0.0)}, .result = REAL(0.0)},
    {CASE(MAX, F32, F32), {REAL(NAN), REAL(-1)}, .result = REAL(-1)},
    {CASE(MINIMUM, F32, F32), {REAL(1), REAL(NAN)}, .result = REAL(NAN)},
};

START_TEST(edges) {
    const Type *from = &ir_types[cases[_i].from], *to = &ir_types[cases[_i].to];
    Constant result;
    ck_assert(op_fold(cases[_i].op, from, to, cases[_i].operands, &result) != cases[_i].faults);
    if (cases[_i].faults) {
        ck_assert(op_can_fault(cases[_i].op, from, to));
    } else {
        ck_assert_int_eq(result.integer, cases[_i].result.integer);
    }
}

START_TEST(what_would_fault_is_left_for_run_time) {
    Builder at = {.kernel = &random_world()->kernel};
    ck_assert(ir_is_integer(build_binary(at, OP_DIV, build_int(at, 6), build_int(at, 3)), 2));
    ck_assert(build_binary(at, OP_DIV, build_int(at, 6), build_int(at, 0))->is_checked);
    ck_assert(!ir_can_fault(build_check(at, CHECK_INDEX, "x", OPERANDS(build_int(at, 3), build_int(at, 4)))));
    ck_assert(ir_can_fault(build_check(at, CHECK_INDEX, "x", OPERANDS(build_int(at, 4), build_int(at, 4)))));
}

void add_folding_tests(TCase *tests) {
    LOOP_TEST(tests, edges, cases);
    tcase_add_test(tests, what_would_fault_is_left_for_run_time);
}
