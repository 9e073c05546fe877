/* The distance functions of tour problems. Valid as both C and OpenCL C. */
#ifndef CLADIST_METRIC_H
#define CLADIST_METRIC_H

/* How distance follows from coordinates. All but the first three are TSPLIB's, and whole numbers.
 */
typedef enum cld_metric {
    CLD_METRIC_PLANE = 0, /* x, y: the straight line */
    CLD_METRIC_SPACE = 1, /* x, y, z: likewise */
    CLD_METRIC_EARTH = 2, /* latitude, longitude in degrees: the great circle in kilometres */
    CLD_METRIC_EUC_2D = 3,
    CLD_METRIC_CEIL_2D = 4,
    CLD_METRIC_MAN_2D = 5,
    CLD_METRIC_MAX_2D = 6,
    CLD_METRIC_ATT = 7,
    CLD_METRIC_GEO = 8,
    CLD_METRIC_EUC_3D = 9, /* This and the following take three coordinates. */
    CLD_METRIC_MAN_3D = 10,
    CLD_METRIC_MAX_3D = 11,
    CLD_METRIC_XRAY1 = 12,
    CLD_METRIC_XRAY2 = 13
} cld_metric;

#endif
