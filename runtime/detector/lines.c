/* Finds the line of an address with binutils' addr2line. Generated code's #line makes that a line of gk. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr, pipe2 and environ. */
#include "detector.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct location {
    uintptr_t address; /* In the process, and once found, in the binary. */
    gk_phrase binary;
} location;

static int search_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    location *wanted = context;
    for (int index = 0; index < module->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[index];
        const uintptr_t address = wanted->address - module->dlpi_addr;
        if (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_memsz) continue;
        wanted->address = address;
        wanted->binary = gk_say("%s", module->dlpi_name);
        if (module->dlpi_name[0] == '\0') wanted->binary = gk_say("/proc/%ld/exe", (long)getpid());
        return 1;
    }
    return 0;
}

/* Gives the command's first line of output, or an empty one if it cannot run. */
static gk_phrase first_line_of(char *const command[]) {
    gk_phrase line = {{0}};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return line;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    const bool has_started = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (has_started) waitpid(child, NULL, 0);
    if (read(ends[0], line.text, sizeof line.text - 1) > 0) line.text[strcspn(line.text, "\n")] = '\0';
    close(ends[0]);
    return line;
}

/* addr2line puts the compiler's folder before a relative path. Other messages name the file without it. */
static const char *shorten(const char *site, const char *colon, const char *kernel_file) {
    const size_t length = strlen(kernel_file);
    const bool ends_so = (size_t)(colon - site) > length &&
                         memcmp(colon - length, kernel_file, length) == 0 && *(colon - length - 1) == '/';
    return ends_so ? colon - length : site;
}

gk_phrase gk_describe_site(const void *return_address) {
    const char *kernel_file = gk_device.launch->kernel->file;
    location call = {.address = (uintptr_t)return_address - 1};
    dl_iterate_phdr(search_module, &call);
    gk_phrase address = gk_say("0x%" PRIxPTR, call.address);
    gk_phrase site = first_line_of((char *[]){"addr2line", "-e", call.binary.text, address.text, NULL});
    char *colon = strrchr(site.text, ':');
    if (!colon || colon[1] < '1' || colon[1] > '9')
        return gk_say("%s (address %s)", kernel_file, address.text);
    colon[strcspn(colon, " ")] = '\0';
    return gk_say("%s", shorten(site.text, colon, kernel_file));
}
