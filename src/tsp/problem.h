/* A tour problem on the host. */
#ifndef CLD_TSP_PROBLEM_H
#define CLD_TSP_PROBLEM_H

#include "runtime/util.h"
#include "tsp/metric.h"

#include <cladist/tsp.h>

#include <stdatomic.h>

#define CLD_NO_CITY (-1)
#define CLD_CAPACITY_STEP 1024

/* Keeps squares of coordinates, and sums of distances, finite. */
#define CLD_MAX_MAGNITUDE 1e100

/* The cities that fixed edges join to one city. In an asymmetric problem these are its successor
 * and its predecessor; in a symmetric one, `first` is filled first. Either way a tour can enter a
 * chain of fixed edges only where `second` is CLD_NO_CITY. */
typedef struct cld_links {
    int32_t first, second;
} cld_links;

struct cld_tsp {
    atomic_int references;
    char name[128];
    int64_t cities;
    bool symmetric;
    bool whole;

    /* Distances come from one of these. */
    double *matrix;
    cld_point *points;
    cld_metric metric;

    /* Kernels add and compare whole-number costs, so that no rounding can make a local search
     * cycle. A cost is a distance times this power of two, rounded up so that a tour that meets a
     * target in costs meets it in distances. It is 1 for whole distances. */
    double scale;
    bool has_barriers; /* distances that mean "forbidden", whose cost is INT32_MAX */

    double *positions; /* x and y of each city, or NULL */
    cld_links *links;
    int32_t *chain_ends; /* for a city at one end of a chain of fixed edges, the other end */
    int64_t fixed_edges;
};

/* Like cld_tsp_from_matrix(), but takes over `matrix`, also on failure. */
cld_status cld_tsp_adopt_matrix(cld_tsp **tsp, int64_t cities, double *matrix);

/* The cities that kernels and rows have room for. Problems with the same room share a program,
 * which takes longer to compile than most of them take to solve. */
static inline int64_t cld_tsp_capacity(const cld_tsp *tsp) {
    return cld_round_up(tsp->cities, CLD_CAPACITY_STEP);
}

static inline int cld_metric_dimensions(cld_metric metric) {
    return metric == CLD_METRIC_SPACE || metric >= CLD_METRIC_EUC_3D ? 3 : 2;
}

/* A city in a space where the straight line ranks distances about as the metric does. */
cld_point cld_tsp_embed(const cld_tsp *tsp, int64_t city);

static inline double cld_tsp_between(const cld_tsp *tsp, int64_t from, int64_t to) {
    if (from == to)
        return 0;
    return tsp->matrix != NULL
               ? tsp->matrix[from * tsp->cities + to]
               : cld_metric_distance(tsp->metric, tsp->points[from], tsp->points[to]);
}

static inline int32_t cld_tsp_cost(const cld_tsp *tsp, int64_t from, int64_t to) {
    return (int32_t)fmin(ceil(cld_tsp_between(tsp, from, to) * tsp->scale), INT32_MAX);
}

static inline bool cld_tsp_is_fixed(const cld_tsp *tsp, int64_t from, int64_t to) {
    return tsp->links[from].first == to || (tsp->symmetric && tsp->links[from].second == to);
}

#endif
