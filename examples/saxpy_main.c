// Runs the kernel in saxpy.gk. The same program serves a GPU and the emulator.
#include "saxpy.h"

#include <stdio.h>
#include <stdlib.h>

static void check(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "%s\n", gk_last_error());
    exit(EXIT_FAILURE);
}

int main(void) {
    float x[4] = {1, 2, 3, 4}, y[4] = {10, 20, 30, 40};
    float *device_x = gk_alloc(sizeof x), *device_y = gk_alloc(sizeof y);
    check(device_x && device_y);
    check(gk_upload(device_x, x, sizeof x) == GK_OK);
    check(gk_upload(device_y, y, sizeof y) == GK_OK);

    check(saxpy_launch(NULL, 2, device_x, device_y, 4) == GK_OK);
    check(gk_sync(NULL) == GK_OK);

    check(gk_download(y, device_y, sizeof y) == GK_OK);
    printf("saxpy on the %s: %g %g %g %g\n", gk_backend(), y[0], y[1], y[2], y[3]);
    gk_free(device_x);
    gk_free(device_y);
    return EXIT_SUCCESS;
}
