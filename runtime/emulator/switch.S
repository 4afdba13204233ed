/* void gk_switch_stack(void **save, void *resume): pushes the registers that a call preserves, stores the
 * stack pointer in *save, and pops the same from `resume`. Unlike swapcontext it makes no system call.
 * fiber.c lays out a new stack to match. */
    .text
    .p2align 4
    .globl gk_switch_stack
    .hidden gk_switch_stack
    .type gk_switch_stack, %function
gk_switch_stack:
#if defined(__x86_64__)
    push %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    ret
#elif defined(__aarch64__)
    sub sp, sp, #160
    stp x19, x20, [sp, #0]
    stp x21, x22, [sp, #16]
    stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48]
    stp x27, x28, [sp, #64]
    stp d8, d9, [sp, #80]
    stp d10, d11, [sp, #96]
    stp d12, d13, [sp, #112]
    stp d14, d15, [sp, #128]
    stp x29, x30, [sp, #144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x19, x20, [sp, #0]
    ldp x21, x22, [sp, #16]
    ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48]
    ldp x27, x28, [sp, #64]
    ldp d8, d9, [sp, #80]
    ldp d10, d11, [sp, #96]
    ldp d12, d13, [sp, #112]
    ldp d14, d15, [sp, #128]
    ldp x29, x16, [sp, #144]
    add sp, sp, #160
    /* A new fiber starts with no return address, which ends a backtrace. */
    mov x30, xzr
    ret x16
#else
#error "the emulator runs on x86-64 and aarch64"
#endif
    .size gk_switch_stack, . - gk_switch_stack

    .section .note.GNU-stack, "", %progbits
