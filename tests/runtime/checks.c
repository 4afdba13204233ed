/* Each checked operation at the edge of failing, and its message. They run as in a launcher, which goes on.
 */
#include "support.h"

#include <string.h>

static gk_kernel kernel = GK_DESCRIBE("checked", "main.gk", NULL, 1, 1, 1, 0, 0);
static gk_launch launch;

static gk_site fresh_site(void) {
    const gk_context gk = gk_launch_begin(&launch, &kernel, NULL);
    return GK_AT(7);
}

static void expect_passed(int64_t actual, int64_t expected) {
    ck_assert_msg(launch.status == GK_OK, "%s", gk_last_error());
    ck_assert_int_eq(actual, expected);
}

static void expect_failed(const char *message) {
    const char *const prefix = "cannot launch kernel checked: main.gk:7: ";
    ck_assert_msg(launch.status == GK_BAD_ARGUMENT, "no failure for: %s", message);
    expect_message(prefix);
    ck_assert_str_eq(gk_last_error() + strlen(prefix), message);
}

#define PASSES(expected, check, ...)                                                                         \
    expect_passed((int64_t)gk_checked_##check(__VA_ARGS__, fresh_site()), expected)
#define FAILS(message, check, ...) (gk_checked_##check(__VA_ARGS__, fresh_site()), expect_failed(message))
#define HIGHEST "9223372036854775807"
#define LOWEST "-9223372036854775808"

START_TEST(int_overflow) {
    PASSES(INT64_MAX, add_int, INT64_MAX - 1, 1);
    FAILS(HIGHEST " + 1 overflows `int`", add_int, INT64_MAX, 1);
    FAILS(LOWEST " + -1 overflows `int`", add_int, INT64_MIN, -1);
    PASSES(INT64_MAX, sub_int, -1, INT64_MIN);
    FAILS("0 - " LOWEST " overflows `int`", sub_int, 0, INT64_MIN);
    PASSES(INT64_MIN, mul_int, INT64_MIN / 2, 2);
    FAILS("-1 * " LOWEST " overflows `int`", mul_int, -1, INT64_MIN);
    FAILS("4294967296 * 4294967296 overflows `int`", mul_int, INT64_C(1) << 32, INT64_C(1) << 32);
    PASSES(INT64_MAX, neg_int, -INT64_MAX);
    FAILS("-(" LOWEST ") overflows `int`", neg_int, INT64_MIN);
    FAILS("abs(" LOWEST ") overflows `int`", abs_int, INT64_MIN);
}

START_TEST(division) {
    PASSES(INT32_MIN, div_i32, INT32_MIN, -1);
    PASSES(INT64_MIN, ceil_div_i64, INT64_MIN, -1);
    PASSES(0, rem_int, INT64_MIN, -1);
    FAILS(LOWEST " / -1 overflows `int`", div_int, INT64_MIN, -1);
    FAILS(LOWEST " / -1 overflows `int`", ceil_div_int, INT64_MIN, -1);
    FAILS("division of -5 by zero", rem_i8, -5, 0);
    FAILS("division of 18446744073709551615 by zero", div_u64, UINT64_MAX, 0);
}

START_TEST(shifts) {
    PASSES(128, shl_u8, 255, 7);
    PASSES(INT64_MIN, shl_int, -1, 63);
    FAILS("shift count 8 is outside the 8 bits of `u8`", shl_u8, 1, 8);
    FAILS("shift count -1 is outside the 64 bits of `int`", shr_int, 1, -1);
    FAILS("1 << 63 overflows `int`", shl_int, 1, 63);
}

START_TEST(conversions) {
    PASSES(INT64_MAX, convert_int_u64, INT64_MAX);
    FAILS("9223372036854775808 does not fit `int`", convert_int_u64, UINT64_C(1) << 63);
    PASSES(INT64_MIN, convert_int_f32, -0x1p63F);
    PASSES(-2, convert_int_f64, -2.9);
    FAILS("9.22337e18 does not fit `int`", convert_int_f32, 0x1p63F);
    FAILS("-1.00000e300 does not fit `int`", convert_int_f64, -1e300);
    FAILS("-inf does not fit `int`", convert_int_f32, -GK_INF);
    FAILS("nan does not fit `int`", convert_int_f64, GK_NAN);
}

START_TEST(bounds) {
    PASSES(3, index, 3, 4, "x");
    FAILS("index 4 is out of bounds for `x`, whose extent is 4", index, 4, 4, "x");
    FAILS("index -1 is out of bounds for the ranks, whose extent is 4", index, -1, 4, "the ranks");
    PASSES(4, range, 4, 4, 4, "x");
    FAILS("range 2..1 is out of bounds for `x`, whose extent is 4", range, 2, 1, 4, "x");
    FAILS("range -2..-1 is out of bounds for `x`, whose extent is 4", range, -2, -1, 4, "x");
    FAILS("range 0..5 is out of bounds for `x`, whose extent is 4", range, 0, 5, 4, "x");
    FAILS("`x` has extent 3 where 4 is needed", extent, 3, 4, "x");
    PASSES(1, step, 1);
    FAILS("step 0 is not positive", step, 0);
    PASSES(INT64_C(1) << 62, total, UINT64_C(1) << 62);
    FAILS("the counter's total 4611686018427387905 is beyond 2^62", total, (UINT64_C(1) << 62) + 1);
}

START_TEST(the_users_text_is_no_format) {
    FAILS("assertion `a %0 %s %n %A` failed", assert, false, "a %0 %s %n %A");
}

START_TEST(long_text_is_cut_short) {
    static char text[4 * GK_MESSAGE_BYTES];
    memset(text, 'x', sizeof text - 1);
    gk_checked_assert(false, text, fresh_site());
    expect_message("xxx` failed");
}

START_TEST(an_imported_file_is_named) {
    const gk_context gk = gk_launch_begin(&launch, &kernel, NULL);
    gk_checked_step(0, GK_AT_FILE("util.gk", 3));
    expect_message("util.gk:3: step 0");
}

void add_check_tests(TCase *tests) {
    tcase_add_test(tests, int_overflow);
    tcase_add_test(tests, division);
    tcase_add_test(tests, shifts);
    tcase_add_test(tests, conversions);
    tcase_add_test(tests, bounds);
    tcase_add_test(tests, the_users_text_is_no_format);
    tcase_add_test(tests, long_text_is_cut_short);
    tcase_add_test(tests, an_imported_file_is_named);
}
