/* Charts that fill any width with no script. Text is placed by percentages, so it keeps its size,
 * and only the paths are stretched. */
#ifndef CLD_WATCH_CHART_H
#define CLD_WATCH_CHART_H

#include "watch/axis.h"

#include <stdint.h>
#include <stdio.h>

typedef struct cld_chart {
    FILE *out;
    cld_axis x, y;
} cld_chart;

/* Draws the axes. `kind` is the figure's class, and the titles are markup. */
void cld_chart_open(const cld_chart *chart, const char *kind, const char *x_title,
                    const char *y_title);
void cld_chart_close(const cld_chart *chart);

/* Between these, paths have coordinates from 0 to CLD_CANVAS across and down the chart. */
#define CLD_CANVAS 1000
void cld_canvas_open(FILE *out);
void cld_canvas_close(FILE *out);

/* Joins points on a canvas, and leaves a gap where `y` is not finite. Of a long line it keeps the
 * ends and extremes of each stretch; it returns the points in a stretch, 1 if it drew them all. */
int64_t cld_chart_line(const cld_chart *chart, const char *kind, const double *x, const double *y,
                       int64_t count);

/* Outside a canvas. Pointing at the dot shows its values. */
void cld_chart_dot(const cld_chart *chart, double x, double y);

#endif
