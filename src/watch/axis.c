#include "watch/axis.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double LOG_FROM_RATIO = 100;
static const double PADDING = 0.04;     /* of the span, at each end */
static const double RESOLUTION = 1e-13; /* A relative span below this counts as one value. */
static const double LEAST_SPAN = 1e-300;

enum {
    /* Longer round numbers get an exponent. */
    PLAIN_DIGITS = 6,
    PLAIN_LOG_DIGITS = 4
};

void cld_range_add(cld_range *range, double value) {
    if (!isfinite(value))
        return;
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
    if (value != 0)
        range->least_size = fmin(range->least_size, fabs(value));
}

/* A linear axis holds quarters, so that no difference overflows. */
static double scale(const cld_axis *axis, double value) {
    if (!axis->is_log || value == 0)
        return value / 4;
    const double decades = log10(fabs(value)) - axis->zero_exponent;
    return copysign(decades >= 1 ? decades : pow(10, decades - 1), value);
}

double cld_axis_place(const cld_axis *axis, double value) {
    return (scale(axis, value) - axis->start) / (axis->end - axis->start);
}

static void span_range(cld_axis *axis, cld_range range) {
    const double low = scale(axis, range.low);
    const double high = scale(axis, range.high);
    axis->start = low - PADDING * (high - low);
    axis->end = high + PADDING * (high - low);
}

static void add_tick(cld_axis *axis, double value, int digits) {
    const double place = cld_axis_place(axis, value);
    if (!(place >= 0 && place <= 1) || axis->tick_count == CLD_MAX_TICKS)
        return;
    cld_tick *tick = &axis->ticks[axis->tick_count++];
    tick->value = value;
    snprintf(tick->label, sizeof tick->label, "%.*g", digits, value + 0.0);
    char *exponent = strchr(tick->label, 'e');
    if (exponent != NULL)
        snprintf(exponent, sizeof "e-308", "e%hd", (short)strtol(exponent + 1, NULL, 10));
}

/* The least of 1, 2 or 5 times a power of ten that reaches `least`. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    const double lead = least / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

cld_axis cld_linear_axis(cld_range range, int ticks, double least_step) {
    if (range.low > range.high)
        range.low = range.high = 0;
    const double size = fmax(fabs(range.low), fabs(range.high));
    if (range.high - range.low <= fmax(RESOLUTION * size, LEAST_SPAN)) {
        const double margin = size > LEAST_SPAN / RESOLUTION ? size / 10 : 1;
        range.low = fmax(range.low - margin, -DBL_MAX);
        range.high = fmin(range.high + margin, DBL_MAX);
    }
    cld_axis axis = {0};
    span_range(&axis, range);
    const double step = round_step(fmax(range.high / ticks - range.low / ticks, least_step));
    const int digits =
        (int)fmax(floor(log10(fmax(size, step))) - floor(log10(step)) + 1, PLAIN_DIGITS);
    for (int i = 0; i <= ticks + 2; i++)
        add_tick(&axis, (floor(range.low / step) + i) * step, digits);
    return axis;
}

cld_axis cld_fitting_axis(cld_range range, int ticks) {
    /* With both signs, the detail that matters is on the scale of the shorter side. */
    const double small =
        range.low < 0 && range.high > 0 ? fmin(-range.low, range.high) : range.least_size;
    const double large = fmax(-range.low, range.high);
    if (!(large / LOG_FROM_RATIO > fmax(small, LEAST_SPAN)))
        return cld_linear_axis(range, ticks, 0);
    const double step = round_step(fmax((log10(large) - log10(small)) / ticks, 1));
    cld_axis axis = {.is_log = true, .zero_exponent = step * floor((log10(small) - 1) / step)};
    span_range(&axis, range);
    for (int i = -ticks - 2; i <= ticks + 2; i++) {
        const double size = pow(10, axis.zero_exponent + abs(i) * step);
        if (i == 0 || size >= DBL_MIN)
            add_tick(&axis, i == 0 ? 0 : copysign(size, i), PLAIN_LOG_DIGITS);
    }
    return axis;
}
