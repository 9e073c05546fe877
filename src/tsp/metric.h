/* The distance formulas, one text for the host and the kernels. They need doubles: in single
 * precision TSPLIB's rounding goes wrong. */
#ifndef CLD_TSP_METRIC_H
#define CLD_TSP_METRIC_H

#include <cladist/math/portable.h>
#include <cladist/metric.h>

#define CLD_EARTH_RADIUS 6371.0088 /* the IUGG's mean radius, in kilometres */
#define CLD_GEO_RADIUS 6378.388    /* TSPLIB's */

/* A city's coordinates as the formulas take them: a unit vector for EARTH, and latitude and
 * longitude in radians for GEO. In a plane, z is 0. */
typedef struct cld_point {
    double x, y, z;
} cld_point;

CLD_INLINE double cld_nearest_whole(double x) {
    return floor(x + 0.5);
}

CLD_INLINE double cld_geo_distance(cld_point a, cld_point b) {
    const double q1 = cos(a.y - b.y);
    const double q2 = cos(a.x - b.x);
    const double q3 = cos(a.x + b.x);
    const double cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3);
    return floor(CLD_GEO_RADIUS * acos(fmin(fmax(cosine, -1.0), 1.0)) + 1.0);
}

/* The time that the slowest of a diffractometer's three motors takes. The first turns both ways. */
CLD_INLINE double cld_xray_distance(cld_point angles, cld_point speeds) {
    const double turn = fmin(angles.x, fabs(angles.x - 360.0));
    return cld_nearest_whole(100.0 *
                             fmax(turn / speeds.x, fmax(angles.y / speeds.y, angles.z / speeds.z)));
}

CLD_INLINE double cld_metric_distance(cld_metric metric, cld_point a, cld_point b) {
    const cld_point d = {fabs(a.x - b.x), fabs(a.y - b.y), fabs(a.z - b.z)};
    const cld_point equal_speeds = {1.0, 1.0, 1.0};
    const cld_point unequal_speeds = {1.25, 1.5, 1.15};
    const double square = d.x * d.x + d.y * d.y;
    switch (metric) {
    case CLD_METRIC_PLANE:
        return sqrt(square);
    case CLD_METRIC_SPACE:
        return sqrt(square + d.z * d.z);
    case CLD_METRIC_EARTH:
        return 2.0 * CLD_EARTH_RADIUS * asin(fmin(0.5 * sqrt(square + d.z * d.z), 1.0));
    case CLD_METRIC_EUC_2D:
        return cld_nearest_whole(sqrt(square));
    case CLD_METRIC_EUC_3D:
        return cld_nearest_whole(sqrt(square + d.z * d.z));
    case CLD_METRIC_CEIL_2D:
        return ceil(sqrt(square));
    case CLD_METRIC_MAN_2D:
    case CLD_METRIC_MAN_3D:
        return cld_nearest_whole(d.x + d.y + d.z);
    case CLD_METRIC_MAX_2D:
    case CLD_METRIC_MAX_3D:
        return cld_nearest_whole(fmax(d.x, fmax(d.y, d.z)));
    case CLD_METRIC_ATT:
        return ceil(sqrt(square / 10.0));
    case CLD_METRIC_GEO:
        return cld_geo_distance(a, b);
    default:
        return cld_xray_distance(d, metric == CLD_METRIC_XRAY1 ? equal_speeds : unequal_speeds);
    }
}

#endif
