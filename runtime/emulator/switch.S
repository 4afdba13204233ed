/* The two routines that handle a fiber's registers. Both begin by pushing those that a call preserves.
 *
 * void gk_switch_stack(void **save, void *resume) stores the stack pointer in *save, and pops the registers
 * from `resume`. Unlike swapcontext it makes no system call. fiber.c lays out a new stack to match.
 *
 * void gk_watchdog_observe(void) calls gk_watchdog_examine with the stack pointer, above which lies the
 * thread's whole state. It then wipes what the emulator left on the stack and in the result register, since
 * that would turn up in the unused slots of later frames and make equal states look different. */
#define WIPED_BYTES 2048

.macro function name
    .p2align 4
    .globl \name
    .hidden \name
    .type \name, %function
\name:
.endm

    .text

#if defined(__x86_64__)

.macro push_registers
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .endr
.endm

.macro pop_registers_and_return
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret
.endm

function gk_switch_stack
    push_registers
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop_registers_and_return

function gk_watchdog_observe
    push_registers
    mov %rsp, %rdi
    push %rdi
    call gk_watchdog_examine@PLT
    pop %rdi
    sub $WIPED_BYTES, %rdi
    mov $WIPED_BYTES, %ecx
    xor %eax, %eax
    rep stosb
    pop_registers_and_return

#elif defined(__aarch64__)

.macro move_registers instruction, return_address
    \instruction x19, x20, [sp, #0]
    \instruction x21, x22, [sp, #16]
    \instruction x23, x24, [sp, #32]
    \instruction x25, x26, [sp, #48]
    \instruction x27, x28, [sp, #64]
    \instruction d8, d9, [sp, #80]
    \instruction d10, d11, [sp, #96]
    \instruction d12, d13, [sp, #112]
    \instruction d14, d15, [sp, #128]
    \instruction x29, \return_address, [sp, #144]
.endm

.macro push_registers
    sub sp, sp, #160
    move_registers stp, x30
.endm

/* The link register is cleared, so that a backtrace ends at the start of a new fiber. */
.macro pop_registers_and_return
    move_registers ldp, x16
    add sp, sp, #160
    mov x30, xzr
    ret x16
.endm

function gk_switch_stack
    push_registers
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    pop_registers_and_return

function gk_watchdog_observe
    push_registers
    mov x0, sp
    bl gk_watchdog_examine
    sub x0, sp, #WIPED_BYTES
1:  stp xzr, xzr, [x0], #16
    cmp sp, x0
    b.ne 1b
    pop_registers_and_return

#else
#error "the emulator runs on x86-64 and aarch64"
#endif

    .section .note.GNU-stack, "", %progbits
