/* The message of a failed check. A GPU thread writes its own, since device memory is lost with the context,
 * so this code is small and uses neither a library nor the stack. */
#ifndef GK_REPORT_H
#define GK_REPORT_H

#include "target.h"

enum { GK_MESSAGE_BYTES = 2048, GK_QUOTED_BYTES = 512 };

/* Where a GPU thread leaves its message: host memory that the device can write. */
typedef struct gk_fault_record {
    uint32_t is_claimed;
    uint32_t is_complete;
    char text[GK_MESSAGE_BYTES];
} gk_fault_record;

/* Who hears of a failed check. `launch` is set in a launcher, and the rest in a kernel. */
typedef struct gk_context {
    struct gk_launch *launch;
    gk_fault_record *record;
    const char *kernel;
    bool is_brief; /* The launcher chose a grid in which each thread has one chunk of a loop at most, and that
                      leaves the device half idle. */
} gk_context;

typedef struct gk_site {
    gk_context context;
    const char *file;
    int line;
} gk_site;

GK_ANYWHERE gk_site gk_site_at(gk_context context, const char *file, int line) {
    const gk_site site = {context, file, line};
    return site;
}

#define GK_AT_FILE(file, line) gk_site_at(gk, file, line)
#define GK_AT(line) GK_AT_FILE(__FILE__, line)

/* The formats are joined. In them %0 to %9 stand for `values` and %A to %C for `texts`, which are copied
 * as they are. %N is the first text, in backquotes unless it is a phrase of several words.
 * %u is the first value without a sign, and %e the same with a point after its first digit. */
typedef struct gk_report {
    const char *formats[3];
    const char *texts[3];
    int64_t values[10];
    char text[GK_MESSAGE_BYTES];
} gk_report;

enum { GK_REPORT_LINE = 3, GK_REPORT_THREAD = 4, GK_REPORT_BLOCK = 7 };

/* Describes a failed check, whose format may use %0 to %2 and, for `name`, %A. In a kernel, the caller adds
 * the ids of the thread and the block. */
GK_ANYWHERE void gk_report_begin(gk_report *report, gk_site at, const char *format, const char *name,
                                 int64_t first, int64_t second, int64_t third) {
    report->formats[0] = "%B:%3: ";
    report->formats[1] = format;
    report->formats[2] =
        at.context.launch ? "" : ", in thread (%4, %5, %6) of block (%7, %8, %9) of kernel %C";
    report->texts[0] = name;
    report->texts[1] = at.file;
    report->texts[2] = at.context.kernel;
    report->values[0] = first;
    report->values[1] = second;
    report->values[2] = third;
    report->values[GK_REPORT_LINE] = at.line;
}

GK_ANYWHERE char *gk_report_put_text(char *out, const char *text) {
    GK_UNROLL_BY(1)
    for (int index = 0; index < GK_QUOTED_BYTES && text[index] != '\0'; index++) *out++ = text[index];
    return out;
}

GK_ANYWHERE bool gk_is_phrase(const char *text) {
    GK_UNROLL_BY(1)
    while (*text != '\0' && *text != ' ') text++;
    return *text == ' ';
}

GK_ANYWHERE char *gk_report_put_number(char *out, int64_t value, char style) {
    uint64_t magnitude = (uint64_t)value;
    if (value < 0 && style != 'u') {
        *out++ = '-';
        magnitude = 0 - magnitude;
    }
    char *end = out + (style == 'e' ? 2 : 1);
    GK_UNROLL_BY(1)
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10) end++;
    GK_UNROLL_BY(1)
    for (char *place = end; place-- != out;) {
        const bool is_point = style == 'e' && place == out + 1;
        *place = (char)(is_point ? '.' : '0' + magnitude % 10);
        if (!is_point) magnitude /= 10;
    }
    return end;
}

/* Fills `text`. Three texts, ten numbers and the runtime's own formats always fit. */
GK_ANYWHERE void gk_report_finish(gk_report *report) {
    char *out = report->text;
    GK_UNROLL_BY(1)
    for (int part = 0; part < 3; part++) {
        GK_UNROLL_BY(1)
        for (const char *next = report->formats[part]; *next != '\0'; next++) {
            if (*next != '%') {
                *out++ = *next;
                continue;
            }
            const char key = *++next;
            if (key >= 'A' && key <= 'N') {
                const bool is_quoted = key == 'N' && !gk_is_phrase(report->texts[0]);
                if (is_quoted) *out++ = '`';
                out = gk_report_put_text(out, report->texts[key == 'N' ? 0 : key - 'A']);
                if (is_quoted) *out++ = '`';
            } else {
                out = gk_report_put_number(out, report->values[key <= '9' ? key - '0' : 0], key);
            }
        }
    }
    *out = '\0';
}

#endif
