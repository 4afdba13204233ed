/* Launches the tests' kernels, and reads their messages. */
#include "support.h"

#include <string.h>

gk_status run_kernel(gk_kernel *kernel, int64_t blocks, void *data, size_t bytes) {
    void *copy = gk_alloc(bytes);
    ck_assert_int_eq(gk_upload(copy, data, bytes), GK_OK);
    gk_launch launch;
    gk_context gk = gk_launch_begin(&launch, kernel, NULL);
    const int64_t shape[] = {(int64_t)bytes};
    const gk_buffer buffer = {"data", copy, 1, 1, shape, true, 1};
    gk_launch_buffers(&launch, &buffer, 1);
    gk_launch_grid(&launch, blocks, 1, 1);
    void *arguments[] = {&gk, &copy};
    gk_status status = gk_launch_run(&launch, arguments);
    if (status == GK_OK) status = gk_download(data, copy, bytes);
    gk_free(copy);
    return status;
}

void expect_message(const char *text) {
    ck_assert_msg(strstr(gk_last_error(), text), "`%s` is not in: %s", text, gk_last_error());
}

uint64_t next_random(void) {
    static uint64_t state = 88172645463325252;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}
