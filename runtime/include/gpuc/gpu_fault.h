/* What a failed check does on a GPU. The first thread to fail writes its message to the host for gk_sync, and
 * hands it to CUDA's assert, which stops the kernel and prints it for those who synchronise through CUDA. */
#ifndef GK_GPU_FAULT_H
#define GK_GPU_FAULT_H

#include "gpu_thread.h"
#include "launch.h"

#ifdef __CUDA_ARCH__

extern "C" __attribute__((device)) void __assertfail(const char *message, const char *file, unsigned line,
                                                     const char *function, size_t character_bytes);

GK_FUNCTION bool gk_claim(uint32_t *flag) {
    uint32_t old;
    GK_RAW_CAS(32, global, relaxed, device, flag, 0, 1, old);
    return old == 0;
}

GK_FUNCTION bool gk_is_claimed(uint32_t *flag) {
    uint32_t value;
    GK_RAW_LOAD(32, global, relaxed, device, flag, value);
    return value != 0;
}

GK_FUNCTION void gk_publish(gk_fault_record *record, const char *text) {
    char *out = record->text;
    GK_UNROLL_BY(1)
    while ((*out++ = *text++) != '\0') {
    }
    GK_FENCE(seq_cst, system);
    GK_RAW_STORE(32, global, relaxed, system, &record->is_complete, 1);
    GK_FENCE(seq_cst, system);
}

GK_FUNCTION void gk_report_ids(gk_report *report) {
    report->values[GK_REPORT_THREAD] = gk_thread_id_x();
    report->values[GK_REPORT_THREAD + 1] = gk_thread_id_y();
    report->values[GK_REPORT_THREAD + 2] = gk_thread_id_z();
    report->values[GK_REPORT_BLOCK] = gk_block_id_x();
    report->values[GK_REPORT_BLOCK + 1] = gk_block_id_y();
    report->values[GK_REPORT_BLOCK + 2] = gk_block_id_z();
}

/* Its arguments are scalars and its state is static, so that a kernel needs no stack frame to call it. */
static __attribute__((device, noinline)) void gk_fault(gk_fault_record *record, const char *kernel,
                                                       const char *file, int line, const char *format,
                                                       const char *name, int64_t first, int64_t second,
                                                       int64_t third) {
    static uint32_t is_claimed;
    static gk_report report;
    /* The flag in device memory keeps the crowd off the bus; the record's decides between source files. */
    if (gk_claim(&is_claimed) && gk_claim(&record->is_claimed)) {
        const gk_context context = {0, record, kernel, false};
        gk_report_begin(&report, gk_site_at(context, file, line), format, name, first, second, third);
        gk_report_ids(&report);
        gk_report_finish(&report);
        gk_publish(record, report.text);
        __assertfail(report.text, file, (unsigned)line, "gpuc", 1);
    }
    /* To trap would cut the message short, and to exit would release a barrier. The wait has no end, but
     * nvcc must not know it, or it would delete the exit that follows the call. */
    while (gk_is_claimed(&is_claimed)) gk_sleep(1000000);
}

#endif

GK_ANYWHERE void gk_fail(gk_site at, const char *format, const char *name, int64_t first, int64_t second,
                         int64_t third) {
#ifdef __CUDA_ARCH__
    gk_fault(at.context.record, at.context.kernel, at.file, at.line, format, name, first, second, third);
    /* Never reached. ptxas knows nothing of noreturn, and would keep this thread's state alive past the call.
     * After a `trap` it would also give up the registers that the rest of the warp shares and still uses. */
    asm volatile("exit;");
    __builtin_unreachable();
#else
    gk_launch_fail(at, format, name, first, second, third);
#endif
}

#endif
