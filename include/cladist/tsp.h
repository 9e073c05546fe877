/* Travelling-salesman problems. Cities are numbered from 0. */
#ifndef CLADIST_TSP_H
#define CLADIST_TSP_H

#include <cladist/metric.h>
#include <cladist/search.h>

#define CLD_MAX_CITIES 200000       /* where they have coordinates */
#define CLD_MAX_MATRIX_CITIES 10000 /* where the distances are given as a matrix */

/* Cities, the distances between them, and any fixed edges. It needs no device. */
typedef struct cld_tsp cld_tsp;

/* What kind of problem it is. */
typedef struct cld_tsp_info {
    size_t size;
    const char *name; /* TSPLIB's NAME, or ""; lives as long as the problem */
    int64_t cities;
    int64_t fixed_edges;
    bool is_symmetric;
    bool has_whole_distances;
    bool has_positions; /* cld_tsp_get_position() works */
} cld_tsp_info;

/* Makes a problem from two or three finite coordinates a city. Whole-number distances must fit an
 * int32. */
CLD_API cld_status cld_tsp_from_coordinates(cld_tsp **tsp, cld_metric metric, int64_t cities,
                                            const double *coordinates);

/* Makes a problem from a row-major matrix of finite distances, from row to column. It need not be
 * symmetric, and its diagonal is ignored. */
CLD_API cld_status cld_tsp_from_matrix(cld_tsp **tsp, int64_t cities, const double *distances);

/* Reads a TSPLIB file of type TSP or ATSP. A message names the file and the line. */
CLD_API cld_status cld_tsp_read(cld_tsp **tsp, const char *path);

/* Ends the caller's hold. A search keeps the problem alive. */
CLD_API void cld_tsp_release(cld_tsp *tsp);

/* Requires every tour to hold this edge; in an asymmetric problem, in this direction. An edge that
 * no tour could hold with the earlier ones is CLD_ERROR_ARGUMENT; while a search uses the problem,
 * any edge is CLD_ERROR_STATE. */
CLD_API cld_status cld_tsp_fix_edge(cld_tsp *tsp, int64_t from, int64_t to);

/* Gives the problem's name, size and kind. */
CLD_API cld_status cld_tsp_describe(cld_tsp_info *info, const cld_tsp *tsp);

/* Gives the distance from one city to another, as a tour's length counts it. */
CLD_API cld_status cld_tsp_get_distance(double *distance, const cld_tsp *tsp, int64_t from,
                                        int64_t to);

/* Gives a city's place on a flat map, x to the right and y upwards, on one scale. */
CLD_API cld_status cld_tsp_get_position(double position[2], const cld_tsp *tsp, int64_t city);

/* Makes a search for the shortest closed tour. Its candidates are the cities in the order of the
 * visit, and its value is the tour's length. `algorithm` is "eax", "aco" or "ga", or "auto" or NULL
 * to let Cladist choose; docs/tours.md lists their settings. */
CLD_API cld_status cld_tsp_search_create(cld_search **search, cld_context *context, cld_tsp *tsp,
                                         const char *algorithm);

#endif
