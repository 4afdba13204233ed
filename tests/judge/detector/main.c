// Runs each kernel of cases.gk under the race detector, as a user's program would, and checks the message.
// A line `// expect: TEXT` stands before each kernel. TEXT is `clean`, or fragments separated by '|'. The
// message must also name each line up to the next case that ends in `// here`.
#include "saxpy.gk.h"
#include "testing.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 512, BUFFER_BYTES = 1 << 16, HOST_STEPS = 100000 };

// Every kernel takes at most three buffers, and nothing else.
typedef gk_status launcher(gk_stream stream, void *first, void *second, void *third);

typedef struct {
    char name[LONGEST], fragments[4 * LONGEST];
} test_case;

static gk_status launch(const void *argument) {
    const test_case *subject = argument;
    char symbol[2 * LONGEST];
    snprintf(symbol, sizeof symbol, "%s_launch", subject->name);
    launcher *function = (launcher *)dlsym(dlopen(NULL, RTLD_NOW), symbol);
    return function(NULL, device_filled(0, BUFFER_BYTES), device_filled(0, BUFFER_BYTES),
                    device_filled(0, BUFFER_BYTES));
}

static int run_twice(const void *argument) {
    for (int round = 0; round < 2; round++) require_ok(launch(argument));
    require_ok(gk_sync(NULL));
    return EXIT_SUCCESS;
}

static void expect_success(int (*body)(const void *), const void *argument, const char *name) {
    const child_result result = run_in_child(body, argument);
    expect(result.status == EXIT_SUCCESS, "%s: %s", name, result.output);
}

static void run_case(const test_case *subject) {
    if (strcmp(subject->fragments, "clean") == 0) {
        expect_success(run_twice, subject, subject->name);
    } else if (subject->fragments[0] != '\0') {
        expect_fault(launch, subject, subject->fragments, subject->name);
    }
}

static void run_cases(const char *path) {
    FILE *file = fopen(path, "r");
    if (!expect(file, "open %s", path)) return;
    test_case subject = {"", ""};
    char line[LONGEST];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        if (strncmp(line, "// expect: ", strlen("// expect: ")) == 0) run_case(&subject);
        sscanf(line, "// expect: %[^\n]", subject.fragments);
        sscanf(line, "kernel %[a-z_]", subject.name);
        const size_t length = strlen(subject.fragments);
        if (strstr(line, "// here\n"))
            snprintf(subject.fragments + length, sizeof subject.fragments - length, "|%s:%d", path, number);
    }
    fclose(file);
    run_case(&subject);
}

static int launch_unseen(const void *argument) {
    (void)argument;
    require_ok(saxpy_launch(NULL, 1, device_filled(0, sizeof(float)), device_filled(0, sizeof(float)), 1));
    const gk_status status = gk_sync(NULL);
    printf("%s", gk_last_error());
    return (int)status;
}

static int launch_without_lines(const void *argument) {
    setenv("PATH", "", true);
    require_ok(launch(argument));
    const gk_status status = gk_sync(NULL);
    printf("%s", gk_last_error());
    return (int)status;
}

static void *count_steps(void *steps) {
    for (int step = 0; step < HOST_STEPS; step++) atomic_fetch_add((atomic_int *)steps, 1);
    return NULL;
}

// This file is instrumented too. Its threads must work as usual, and not be taken for the kernel's.
static int run_beside_host_thread(const void *argument) {
    atomic_int steps = 0;
    pthread_t other;
    if (pthread_create(&other, NULL, count_steps, &steps) != 0) return EXIT_FAILURE;
    run_twice(argument);
    count_steps(&steps);
    pthread_join(other, NULL);
    return atomic_load(&steps) == 2 * HOST_STEPS ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void expect_report(int (*body)(const void *), const void *argument, gk_status status,
                          const char *fragments) {
    const child_result result = run_in_child(body, argument);
    expect(result.status == (int)status, "the status with %s", fragments);
    expect_text(result.output, fragments, "the message");
}

int main(int count, char **words) {
    if (count == 2) run_cases(words[1]);
    expect_report(launch_unseen, NULL, GK_DEVICE_ERROR,
                  "cannot see into kernel saxpy|--detect-races --cflags");
    expect_report(launch_without_lines, &(test_case){"missing_barrier", ""}, GK_FAULT,
                  "data race on|cases.gk (address 0x");
    expect_success(run_beside_host_thread, &(test_case){"block_barrier", ""}, "a host thread");
    return test_finish();
}
