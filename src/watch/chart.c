#include "watch/chart.h"

#include "runtime/util.h"
#include "watch/markup.h"

enum {
    USUAL_LABEL = 5, /* characters; most charts get the same margin, and line up */
    STRETCHES = 300,
    KEPT = 4 /* points of a stretch */
};

static double across(const cld_chart *chart, double x) {
    return cld_axis_place(&chart->x, x);
}

static double down(const cld_chart *chart, double y) {
    return 1 - cld_axis_place(&chart->y, y);
}

void cld_chart_open(const cld_chart *chart, const char *kind, const char *x_title,
                    const char *y_title) {
    FILE *out = chart->out;
    int64_t widest = USUAL_LABEL;
    for (int i = 0; i < chart->y.tick_count; i++)
        widest = cld_max(widest, (int64_t)strlen(chart->y.ticks[i].label));
    fprintf(out,
            "<figure class=\"chart %s\"><div class=\"y-title\">%s%s</div>"
            "<div class=\"x-title\">%s</div>\n"
            "<div class=\"plot\" style=\"margin-left:%dch\">"
            "<svg role=\"img\" aria-label=\"%s against %s\">\n",
            kind, y_title, chart->y.is_log ? ", log scale" : "", x_title, (int)widest + 2, y_title,
            x_title);
    for (int i = 0; i < chart->y.tick_count; i++) {
        const double y = 100 * down(chart, chart->y.ticks[i].value);
        fprintf(out,
                "<line x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
                "<text class=\"y\" x=\"-8\" y=\"%.2f%%\" dy=\"4\">%s</text>\n",
                y, y, y, chart->y.ticks[i].label);
    }
    for (int i = 0; i < chart->x.tick_count; i++) {
        const double x = 100 * across(chart, chart->x.ticks[i].value);
        fprintf(out,
                "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>"
                "<text class=\"x\" x=\"%.2f%%\" y=\"100%%\" dy=\"16\">%s</text>\n",
                x, x, x, chart->x.ticks[i].label);
    }
}

void cld_chart_close(const cld_chart *chart) {
    fputs("</svg></div></figure>\n", chart->out);
}

void cld_canvas_open(FILE *out) {
    fprintf(out, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n", CLD_CANVAS,
            CLD_CANVAS);
}

void cld_canvas_close(FILE *out) {
    fputs("</svg>\n", out);
}

/* The finite points of a stretch that shape its picture, as in Jugel and others' M4. */
typedef struct outline {
    int64_t first, lowest, highest, last; /* -1 if there are none */
} outline;

static outline outline_of(const double *y, int64_t start, int64_t end) {
    outline found = {-1, -1, -1, -1};
    for (int64_t i = start; i < end; i++) {
        if (!isfinite(y[i]))
            continue;
        if (found.first < 0)
            found = (outline){i, i, i, i};
        found.lowest = y[i] < y[found.lowest] ? i : found.lowest;
        found.highest = y[i] > y[found.highest] ? i : found.highest;
        found.last = i;
    }
    return found;
}

int64_t cld_chart_line(const cld_chart *chart, const char *kind, const double *x, const double *y,
                       int64_t count) {
    const int64_t stretch = count > (int64_t)KEPT * STRETCHES ? cld_divide_up(count, STRETCHES) : 1;
    fprintf(chart->out, "<path class=\"%s\" d=\"", kind);
    bool is_joined = false;
    for (int64_t start = 0; start < count; start += stretch) {
        const int64_t end = cld_min(start + stretch, count);
        const outline kept = outline_of(y, start, end);
        is_joined &= kept.first >= 0;
        for (int64_t i = start; i < end; i++) {
            if (i != kept.first && i != kept.lowest && i != kept.highest && i != kept.last)
                continue;
            /* A stroke of no length shows a point that has no neighbours. */
            fprintf(chart->out, is_joined ? "L%.1f %.1f" : "M%.1f %.1fh0",
                    CLD_CANVAS * across(chart, x[i]), CLD_CANVAS * down(chart, y[i]));
            is_joined = true;
        }
    }
    fputs("\"/>\n", chart->out);
    return stretch;
}

void cld_chart_dot(const cld_chart *chart, double x, double y) {
    fprintf(chart->out,
            "<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"2.5\"><title>%.6g, %.6g</title></circle>\n",
            100 * across(chart, x), 100 * down(chart, y), x, y);
}
