/* Makes fibers, and tells AddressSanitizer of each switch if the program has it. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS. */
#include "fiber.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    /* Room for a thread's 512 KiB of arrays and a sanitizer's padding, yet too small for a huge page. */
    STACK_BYTES = 1536 * 1024,
    GUARD_BYTES = 64 * 1024,
    /* Stacks start at different places in a page, or they would all compete for the same cache sets. */
    STAGGER_BYTES = 64,
    STAGGER_STEPS = 64
};

/* The words that gk_switch_stack pops from a new stack. On x86-64 a null return address lies above them. */
#ifdef __x86_64__
enum { FRAME_WORDS = 8, RESUME_WORD = 6 };
#else
enum { FRAME_WORDS = 20, RESUME_WORD = 19 };
#endif

__attribute__((visibility("hidden"))) void gk_switch_stack(void **save, void *resume);

/* Weak, so that one build of the library serves programs with and without the sanitizer. */
__attribute__((weak)) void sanitizer_leave(void **fake_stack, const void *stack,
                                           size_t bytes) __asm__("__sanitizer_start_switch_fiber");
__attribute__((weak)) void sanitizer_arrive(void *fake_stack, const void **old_stack,
                                            size_t *old_bytes) __asm__("__sanitizer_finish_switch_fiber");

/* The target of the switch in progress, from which a new fiber learns who it is. */
static gk_fiber *arriving;

/* The sanitizer names the stack that was left, which is how the host's becomes known. */
static void finish_switch(gk_fiber *self, void *fake_stack) {
    if (sanitizer_arrive) sanitizer_arrive(fake_stack, &self->previous->stack, &self->previous->stack_bytes);
}

static void start(void) {
    finish_switch(arriving, NULL);
    arriving->body();
    __builtin_trap();
}

void gk_fiber_switch(gk_fiber *from, gk_fiber *to) {
    arriving = to;
    if (!sanitizer_leave) {
        gk_switch_stack(&from->stack_pointer, to->stack_pointer);
        return;
    }
    to->previous = from;
    sanitizer_leave(&from->fake_stack, to->stack, to->stack_bytes);
    gk_switch_stack(&from->stack_pointer, to->stack_pointer);
    finish_switch(from, from->fake_stack);
}

static char *map_stack(void) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, flags, -1, 0);
    if (guard == MAP_FAILED) return NULL; /* NOLINT(performance-no-int-to-ptr) */
    if (mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) == 0) return guard + GUARD_BYTES;
    munmap(guard, GUARD_BYTES + STACK_BYTES);
    return NULL;
}

void gk_fiber_rewind(gk_fiber *fiber) {
    uintptr_t *frame = (uintptr_t *)fiber - FRAME_WORDS;
    for (int word = 0; word < FRAME_WORDS; word++) frame[word] = word == RESUME_WORD ? (uintptr_t)start : 0;
    fiber->stack_pointer = frame;
}

/* The fiber lives just above its frames, on a page that a switch touches anyway. */
gk_fiber *gk_fiber_create(void (*body)(void)) {
    static size_t count;
    char *stack = map_stack();
    if (!stack) return NULL;
    gk_fiber *fiber = (gk_fiber *)(stack + STACK_BYTES - count++ % STAGGER_STEPS * STAGGER_BYTES) - 1;
    *fiber = (gk_fiber){.stack = stack, .stack_bytes = STACK_BYTES, .body = body};
    gk_fiber_rewind(fiber);
    return fiber;
}
