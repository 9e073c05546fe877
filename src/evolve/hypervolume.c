/* The exact hypervolume: a sweep for up to three goals, and beyond that the recursion of While,
 * Bradstreet and Barone (2012), which takes off one goal at each level. */
#include "evolve/pareto.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/front.h>

#include <inttypes.h>
#include <math.h>

enum {
    SWEPT_GOALS = 3,
    MAX_RECURSED = 11000, /* undominated points; for more, sorting alone is too much work */
    SORT_WORK = 64        /* for one point, in comparisons of two numbers */
};

static const double MAX_WORK = 4e9;

/* Points are measured from the reference, so each of their numbers is negative. */
typedef struct workspace {
    int goals;
    int64_t count;
    double *numbers[CLD_MAX_GOALS + 1]; /* for the level with that many goals */
    cld_point *points[CLD_MAX_GOALS + 1];
    cld_corner *corners;
    int64_t work;
    bool is_too_large;
} workspace;

/* The goals that are missing count as a thickness of 1. */
static double sweep(const workspace *space, int goals, int64_t count) {
    const cld_point *points = space->points[goals];
    cld_staircase stairs = cld_staircase_start(space->corners, count, (cld_corner){0, 0});
    double volume = 0;
    for (int64_t i = 0; i < count; i++) {
        const double *at = points[i].at;
        cld_staircase_add(&stairs, (cld_corner){goals > 1 ? at[1] : -1, goals > 2 ? at[2] : -1});
        const double depth = (i + 1 < count ? points[i + 1].at[0] : 0) - at[0];
        volume += depth > 0 ? stairs.area * depth : 0;
    }
    return volume;
}

/* Hands the next level what the points before `last` cover of it, without their first goal. */
static double project(workspace *space, int goals, int64_t last) {
    const cld_point *points = space->points[goals];
    const double *own = points[last].at + 1;
    const int rest = goals - 1;
    for (int64_t i = 0; i < last; i++) {
        double *at = space->numbers[rest] + i * rest;
        for (int g = 0; g < rest; g++)
            at[g] = points[i].at[g + 1] > own[g] ? points[i].at[g + 1] : own[g];
        space->points[rest][i] = (cld_point){at, rest};
    }
    double box = 1;
    for (int g = 0; g < rest; g++)
        box *= -own[g];
    return box;
}

// NOLINTNEXTLINE(misc-no-recursion): there is one level for each goal
static double measure(workspace *space, int goals, int64_t count) {
    cld_point *points = space->points[goals];
    cld_points_sort(points, count);
    space->work += count * SORT_WORK;
    if (goals <= SWEPT_GOALS)
        return sweep(space, goals, count);

    count = cld_points_filter(points, count, MAX_RECURSED, space->corners, &space->work);
    space->is_too_large |= count > MAX_RECURSED;
    const int64_t before = space->work;
    double volume = 0;
    for (int64_t i = 0; i < count && !space->is_too_large; i++) {
        const double box = project(space, goals, i);
        volume += -points[i].at[0] * (box - measure(space, goals - 1, i));
        /* A point has more before it than the last had, so the work grows at least as a square. */
        const double share = (double)(i + 1) / (double)count;
        space->is_too_large |=
            (double)before + (double)(space->work - before) / (share * share) > MAX_WORK;
    }
    return volume;
}

static cld_status take_points(workspace *space, const double *points, int64_t count,
                              const double *reference, const cld_direction *directions) {
    const int goals = space->goals;
    for (int64_t i = 0; i < count; i++) {
        double *at = space->numbers[goals] + space->count * goals;
        bool is_inside = true;
        for (int g = 0; g < goals; g++) {
            const double value = points[i * goals + g];
            CLD_CHECK(!isnan(value), CLD_ERROR_ARGUMENT, "goal %d of point %" PRId64 " is NaN", g,
                      i);
            const bool is_maximized = directions != NULL && directions[g] == CLD_MAXIMIZE;
            at[g] = is_maximized ? reference[g] - value : value - reference[g];
            is_inside &= at[g] < 0;
        }
        if (is_inside)
            space->points[goals][space->count++] = (cld_point){at, goals};
    }
    return CLD_OK;
}

/* Gives each level its part of two blocks, in which the caller's points come first. */
static void lay_out(workspace *space, double *numbers, cld_point *points, int64_t count) {
    for (int level = space->goals; level > 0; level--) {
        space->numbers[level] = numbers;
        space->points[level] = points;
        const int64_t room = level == space->goals ? count : cld_min(count, MAX_RECURSED);
        numbers += room * level;
        points += room;
    }
}

static cld_status measure_all(double *volume, workspace *space) {
    const int goals = space->goals;
    const int64_t count = space->count;
    for (int64_t i = 0; i < count * goals; i++) {
        if (isinf(space->numbers[goals][i])) {
            *volume = INFINITY;
            return CLD_OK;
        }
    }
    const double measured = measure(space, goals, count);
    CLD_CHECK(!space->is_too_large, CLD_ERROR_LIMIT,
              "the exact hypervolume of %" PRId64 " points with %d goals would take too long; "
              "measure fewer points",
              count, goals);
    /* Only an overflow gives NaN. */
    *volume = isnan(measured) ? INFINITY : measured;
    return CLD_OK;
}

cld_status cld_hypervolume(double *volume, const double *points, int64_t count, int goals,
                           const double *reference, const cld_direction *directions) {
    CLD_CHECK_GIVEN(volume);
    CLD_CHECK(goals >= 1 && goals <= CLD_MAX_GOALS, CLD_ERROR_ARGUMENT,
              "a point has %d goals, which is outside 1..%d", goals, CLD_MAX_GOALS);
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "the count of points is %" PRId64, count);
    CLD_CHECK(count == 0 || points != NULL, CLD_ERROR_ARGUMENT, "the points are NULL");
    CLD_CHECK_GIVEN(reference);
    for (int g = 0; g < goals; g++) {
        CLD_CHECK(isfinite(reference[g]), CLD_ERROR_ARGUMENT,
                  "goal %d of the reference is %g, and must be finite", g, reference[g]);
        CLD_CHECK(directions == NULL || directions[g] == CLD_MINIMIZE ||
                      directions[g] == CLD_MAXIMIZE,
                  CLD_ERROR_ARGUMENT, "direction %d is neither CLD_MINIMIZE nor CLD_MAXIMIZE", g);
    }
    const int64_t rows = count + (goals - 1) * cld_min(count, MAX_RECURSED);
    double *numbers = cld_allocate(rows, (size_t)goals * sizeof(double));
    cld_point *lists = cld_allocate(rows, sizeof(cld_point));
    cld_corner *corners = cld_allocate(count, sizeof(cld_corner));
    workspace space = {.goals = goals, .corners = corners};
    cld_status status = numbers && lists && corners ? CLD_OK : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK) {
        lay_out(&space, numbers, lists, count);
        status = take_points(&space, points, count, reference, directions);
    }
    if (status == CLD_OK)
        status = measure_all(volume, &space);
    free(numbers);
    free(lists);
    free(corners);
    return status;
}
