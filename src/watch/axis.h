/* A chart's axis: its scale and its ticks. */
#ifndef CLD_WATCH_AXIS_H
#define CLD_WATCH_AXIS_H

#include <math.h>
#include <stdbool.h>

enum {
    CLD_MAX_TICKS = 12
};

/* Of finite values. */
typedef struct cld_range {
    double low, high;
    double least_size; /* of those that are not 0 */
} cld_range;

#define CLD_EMPTY_RANGE ((cld_range){INFINITY, -INFINITY, INFINITY})

void cld_range_add(cld_range *range, double value);

typedef struct cld_tick {
    double value;
    char label[32];
} cld_tick;

/* A logarithmic axis is linear next to 0, so that it can hold 0 and both signs. */
typedef struct cld_axis {
    bool is_log;
    double zero_exponent; /* the power of ten whose place 0 takes */
    double start, end;    /* after scaling */
    int tick_count;
    cld_tick ticks[CLD_MAX_TICKS];
} cld_axis;

/* With about `ticks` round ticks, which are at least `least_step` apart. */
cld_axis cld_linear_axis(cld_range range, int ticks, double least_step);

/* Logarithmic if the values span orders of magnitude, and otherwise linear. */
cld_axis cld_fitting_axis(cld_range range, int ticks);

/* Where a finite value lies, from 0 to 1. */
double cld_axis_place(const cld_axis *axis, double value);

#endif
