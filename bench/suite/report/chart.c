// An SVG chart of sets A and B at their large sizes: a bar for each row, from 1× on a logarithmic axis.
#include "report.h"

#include <math.h>

enum { WIDTH = 860, PLOT_LEFT = 290, PLOT_RIGHT = 660, TOP = 76, LINE = 18, HEADING = 34, BAR = 12 };

static const char charted_sets[] = "AB";

// In powers of two.
typedef struct {
    int low, high;
} axis;

static double charted_ratio(const contest *trial, char set) {
    return trial->set == set && is_headline(trial) ? speed_up(trial, false) : 0;
}

static double position(axis scale, double ratio) {
    return PLOT_LEFT + (log2(ratio) - scale.low) / (scale.high - scale.low) * (PLOT_RIGHT - PLOT_LEFT);
}

static void write_text(FILE *file, double x, int y, const char *style, const char *text) {
    fprintf(file, "<text x=\"%.1f\" y=\"%d\" class=\"%s\">", x, y, style);
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&') {
            fprintf(file, "&#%d;", *text);
        } else {
            fputc(*text, file);
        }
    }
    fprintf(file, "</text>\n");
}

static void write_axis(FILE *file, axis scale, int bottom) {
    int step = 1 + (scale.high - scale.low) / 9;
    for (int power = scale.low; power <= scale.high; power++) {
        if (power % step != 0) continue;
        char label[32];
        double x = position(scale, exp2(power));
        snprintf(label, sizeof label, power < 0 ? "1/%.0f×" : "%.0f×", exp2(fabs((double)power)));
        fprintf(file, "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/>\n", x, TOP, bottom,
                power ? "#e1e4e8" : "#57606a");
        write_text(file, x, TOP - 6, "middle faint", label);
    }
}

static void write_bar(FILE *file, axis scale, int y, const contest *trial) {
    double ratio = speed_up(trial, false), origin = position(scale, 1), end = position(scale, ratio);
    char label[32];
    snprintf(label, sizeof label, "%.2f×", ratio);
    write_text(file, PLOT_LEFT - 12, y, "end", trial->row);
    fprintf(file, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", fmin(origin, end),
            y - BAR + 2, fabs(end - origin), BAR, ratio >= 1 ? "#0969da" : "#d1570a");
    write_text(file, fmax(origin, end) + 5, y, "value", label);
    write_text(file, PLOT_RIGHT + 56, y, "faint", fastest_peer(trial, false)->name);
}

// Returns the y below the set.
static int write_set(FILE *file, const results *all, char set, axis scale, int y) {
    char heading[FIELD_BYTES];
    double mean = mean_speed_up(all, set, false);
    if (mean == 0) return y;
    snprintf(heading, sizeof heading, "%s: geometric mean %.2f×", set_title(set), mean);
    write_text(file, PLOT_LEFT - 12, (y += HEADING) - 4, "end bold", heading);
    EACH_CONTEST(trial, all) {
        if (charted_ratio(trial, set) > 0) write_bar(file, scale, y += LINE, trial);
    }
    return y;
}

void write_chart(const results *all, FILE *file) {
    axis scale = {-1, 1};
    int height = TOP + LINE;
    for (const char *set = charted_sets; *set; set++) {
        if (mean_speed_up(all, *set, false) > 0) height += HEADING;
        EACH_CONTEST(trial, all) {
            double ratio = charted_ratio(trial, *set);
            if (ratio == 0) continue;
            scale =
                (axis){(int)fmin(scale.low, floor(log2(ratio))), (int)fmax(scale.high, ceil(log2(ratio)))};
            height += LINE;
        }
    }
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" role=\"img\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#1f2328\">\n"
            "<style>.end{text-anchor:end}.middle{text-anchor:middle}.faint{fill:#57606a}"
            ".bold{font-weight:bold}.title{font-size:16px}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, height, WIDTH);
    write_text(file, 16, 26, "bold title", "Speed-up of plain gk kernels over the fastest peer");
    const contest *copy = find_contest(all, '-', "copy", "large");
    if (copy) write_text(file, 16, 45, "faint", copy->machine);
    write_text(file, PLOT_RIGHT + 56, TOP - 6, "faint", "Fastest peer");
    write_axis(file, scale, height - LINE / 2);
    int y = TOP;
    for (const char *set = charted_sets; *set; set++) y = write_set(file, all, *set, scale, y);
    fprintf(file, "</svg>\n");
}
