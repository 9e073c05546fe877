#include "evolve/pareto.h"

#include <stdlib.h>

cld_staircase cld_staircase_start(cld_corner *corners, int64_t room, cld_corner limit) {
    return (cld_staircase){.corners = corners, .room = room, .right = room, .limit = limit};
}

/* Leaves the corners that lie before `x` to the left of the gap. */
static void move_gap(cld_staircase *stairs, double x) {
    cld_corner *corners = stairs->corners;
    while (stairs->left > 0 && corners[stairs->left - 1].x >= x)
        corners[--stairs->right] = corners[--stairs->left];
    while (stairs->right < stairs->room && corners[stairs->right].x < x)
        corners[stairs->left++] = corners[stairs->right++];
}

static bool is_covered(const cld_staircase *stairs, cld_corner corner) {
    const cld_corner *corners = stairs->corners;
    const bool is_right = stairs->right < stairs->room && corners[stairs->right].x <= corner.x;
    const int64_t first = is_right ? stairs->right : 0;
    int64_t low = first;
    for (int64_t high = is_right ? stairs->room : stairs->left; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (corners[middle].x <= corner.x)
            low = middle + 1;
        else
            high = middle;
    }
    return low > first && corners[low - 1].y <= corner.y;
}

bool cld_staircase_add(cld_staircase *stairs, cld_corner corner) {
    if (is_covered(stairs, corner))
        return false;
    move_gap(stairs, corner.x);
    cld_corner *corners = stairs->corners;
    cld_corner step = {corner.x, stairs->left > 0 ? corners[stairs->left - 1].y : stairs->limit.y};
    while (stairs->right < stairs->room && corners[stairs->right].y >= corner.y) {
        stairs->area += (corners[stairs->right].x - step.x) * (step.y - corner.y);
        step = corners[stairs->right++];
    }
    const double end = stairs->right < stairs->room ? corners[stairs->right].x : stairs->limit.x;
    stairs->area += (end - step.x) * (step.y - corner.y);
    corners[stairs->left++] = corner;
    return true;
}

static int compare_points(const void *first, const void *second) {
    const cld_point *a = first;
    const cld_point *b = second;
    for (int g = 0; g < a->goals; g++)
        if (a->at[g] != b->at[g])
            return a->at[g] < b->at[g] ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

void cld_points_sort(cld_point *points, int64_t count) {
    qsort(points, (size_t)count, sizeof *points, compare_points);
}

/* Whether one of the `count` points that come before `point` is as good in every goal. */
static bool is_dominated(cld_point point, const cld_point *earlier, int64_t count, int64_t *work) {
    for (int64_t i = count - 1; i >= 0; i--) {
        bool is_as_good = true;
        for (int g = 1; g < point.goals; g++)
            is_as_good &= earlier[i].at[g] <= point.at[g];
        *work += point.goals;
        if (is_as_good)
            return true;
    }
    return false;
}

int64_t cld_points_filter(cld_point *points, int64_t count, int64_t most, cld_corner *corners,
                          int64_t *work) {
    cld_staircase stairs = cld_staircase_start(corners, count, (cld_corner){0, 0});
    int64_t kept = 0;
    for (int64_t i = 0; i < count && kept <= most; i++) {
        const cld_point point = points[i];
        /* With two goals the first test decides, since the second falls along the kept points. */
        const int64_t rivals = point.goals <= 2 && kept > 0 ? 1 : kept;
        if (point.goals == 3 ? cld_staircase_add(&stairs, (cld_corner){point.at[1], point.at[2]})
                             : !is_dominated(point, points + kept - rivals, rivals, work))
            points[kept++] = point;
    }
    return kept;
}
