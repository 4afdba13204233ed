// Runs a case in a child process and collects what it prints.
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

child_result run_in_child(int (*body)(const void *argument), const void *argument) {
    fflush(NULL);
    FILE *output = tmpfile();
    pid_t child = output ? fork() : -1;
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        int status = body(argument);
        fflush(NULL);
        _exit(status);
    }
    int ending = 0;
    if (child < 0 || waitpid(child, &ending, 0) < 0) {
        perror("cannot run a child process");
        exit(EXIT_FAILURE);
    }
    child_result result = {.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -1};
    rewind(output);
    result.output[fread(result.output, 1, sizeof result.output - 1, output)] = '\0';
    fclose(output);
    return result;
}

typedef struct {
    gk_status (*launch)(const void *argument);
    const void *argument;
} fault_case;

// Prints only the runtime's own message. CUDA's report on stderr, a line for each thread, is dropped.
static int provoke_fault(const void *argument) {
    const fault_case *fault = argument;
    if (!freopen("/dev/null", "w", stderr)) return EXIT_FAILURE;
    require_ok(fault->launch(fault->argument));
    gk_status status = gk_sync(NULL);
    printf("%s", status == GK_OK ? "the kernel ran to its end" : gk_last_error());
    return status == GK_FAULT ? EXIT_SUCCESS : EXIT_FAILURE;
}

bool expect_fault(gk_status (*launch)(const void *argument), const void *argument, const char *fragments,
                  const char *name) {
    child_result result = run_in_child(provoke_fault, &(fault_case){launch, argument});
    if (result.status == EXIT_SUCCESS) return expect_text(result.output, fragments, "%s", name);
    return expect(false, "%s: no fault, status %d: %s", name, result.status, result.output);
}
