/* The CUDA back end with every GPU hidden: calls fail and say why, and arguments are still checked first. */
#include <check.h>
#include <gpuc/launch.h>
#include <stdlib.h>
#include <string.h>

static void expect_no_device(gk_status status) {
    ck_assert_int_eq(status, GK_DEVICE_ERROR);
    ck_assert_msg(strstr(gk_last_error(), "needs an NVIDIA GPU and its driver"), "%s", gk_last_error());
}

static gk_status launch_blocks(int64_t blocks) {
    static gk_kernel kernel = GK_DESCRIBE("idle", "idle.gk", NULL, 1, 1, 1, 0, 0);
    gk_launch launch;
    gk_context gk = gk_launch_begin(&launch, &kernel, NULL);
    gk_launch_grid(&launch, blocks, 1, 1);
    void *arguments[] = {&gk};
    return gk_launch_run(&launch, arguments);
}

START_TEST(calls_say_what_is_missing) {
    ck_assert_str_eq(gk_backend(), "gpu");
    ck_assert_int_eq(launch_blocks(-1), GK_BAD_ARGUMENT);
    ck_assert_int_eq(launch_blocks(0), GK_OK);
    expect_no_device(launch_blocks(1));
    expect_no_device(gk_sync(NULL));
    ck_assert_ptr_null(gk_alloc(1));
    ck_assert_ptr_nonnull(strstr(gk_last_error(), "cannot allocate device memory"));
}

int main(void) {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    TCase *tests = tcase_create("no device");
    tcase_set_timeout(tests, 300);
    tcase_add_test(tests, calls_say_what_is_missing);
    Suite *suite = suite_create("CUDA back end");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed;
}
