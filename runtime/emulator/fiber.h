/* Fibers: stacks between which one host thread switches by itself. They are never destroyed. */
#ifndef GK_FIBER_H
#define GK_FIBER_H

#include <stddef.h>

/* A zeroed fiber stands for the host thread's own stack. Any other lies at the top of its stack. */
typedef struct gk_fiber {
    _Alignas(16) void *stack_pointer;
    const void *stack;
    size_t stack_bytes;
    void *fake_stack; /* Where AddressSanitizer keeps the frames that it has moved off the stack. */
    void (*body)(void);
    struct gk_fiber *previous; /* The fiber that last switched to this one. */
    struct gk_fiber *next_idle;
} gk_fiber;

/* `body` starts at the first switch to the fiber, and must not return. Gives NULL if memory runs out. */
gk_fiber *gk_fiber_create(void (*body)(void));

/* Makes a fiber that is not running start `body` afresh at the next switch to it. */
void gk_fiber_rewind(gk_fiber *fiber);

/* Suspends `from`, which is running, until something switches back to it. */
void gk_fiber_switch(gk_fiber *from, gk_fiber *to);

#endif
