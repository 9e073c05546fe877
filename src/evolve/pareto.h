/* Dominance among points on the host. Every goal is minimised, and no number is NaN. */
#ifndef CLD_EVOLVE_PARETO_H
#define CLD_EVOLVE_PARETO_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cld_point {
    const double *at;
    int goals;
} cld_point;

typedef struct cld_corner {
    double x, y;
} cld_corner;

/* The points of a plane that no other dominates, by rising x. They lie at both ends of `corners`,
 * around a gap where the latest went in, so that additions in order move nothing. */
typedef struct cld_staircase {
    cld_corner *corners;
    int64_t room;
    int64_t left, right; /* the gap */
    cld_corner limit;
    double area; /* dominated, up to the limit */
} cld_staircase;

/* `corners` has room for every point that will be added. */
cld_staircase cld_staircase_start(cld_corner *corners, int64_t room, cld_corner limit);

/* False if a corner dominates or equals `corner`, which is then left out. */
bool cld_staircase_add(cld_staircase *stairs, cld_corner corner);

/* Sorts by the first goal, then by the next, and equal points by their address. */
void cld_points_sort(cld_point *points, int64_t count);

/* Keeps those of the sorted points that no earlier one dominates or equals, and returns how many
 * they are. `corners` is scratch for `count`. Adds the comparisons that it made to `work`, and
 * gives up once it has kept more than `most`. */
int64_t cld_points_filter(cld_point *points, int64_t count, int64_t most, cld_corner *corners,
                          int64_t *work);

#endif
