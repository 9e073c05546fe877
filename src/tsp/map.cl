/* The one distance function that tour kernels call, with neighbour lists and fixed edges. */
#ifndef CLD_TSP_MAP_CL
#define CLD_TSP_MAP_CL

#include "runtime/group.cl"
#include "tsp/abi.h"

#ifdef CLD_METRIC
#include "tsp/metric.h"
typedef cld_point cld_cost_source;
#else
typedef int cld_cost_source;
#endif

#define CLD_MAP_PARAMETERS                                                                         \
    uint cities, global const cld_cost_source *restrict costs,                                     \
        global const int2 *restrict neighbors, global const int2 *restrict ranks,                  \
        global const int2 *restrict links

#define CLD_MAP ((cld_map){cities, costs, neighbors, ranks, links})

typedef struct cld_map {
    uint cities; /* at most CLD_CAPACITY */
    global const cld_cost_source *costs;
    global const int2 *neighbors; /* city and cost */
    global const int2 *ranks;     /* as cld_rank on the host */
    global const int2 *links;     /* as cld_links on the host */
} cld_map;

/* The cost of going from one city to another, which differ. */
CLD_INLINE int cld_cost(const cld_map *map, uint from, uint to) {
#ifdef CLD_METRIC
    const double distance = cld_metric_distance(CLD_METRIC, map->costs[from], map->costs[to]);
    if (CLD_METRIC > CLD_METRIC_EARTH)
        return (int)distance;
    return (int)ceil(distance * *(global const double *)(map->costs + map->cities));
#else
    return map->costs[from * map->cities + to];
#endif
}

/* The same for an edge met while walking a tour forwards or `backward`. */
CLD_INLINE long cld_step_cost(const cld_map *map, uint from, uint to, bool backward) {
    return !CLD_SYMMETRIC && backward ? cld_cost(map, to, from) : cld_cost(map, from, to);
}

CLD_INLINE global const int2 *cld_neighbors(const cld_map *map, uint city, bool arriving) {
    return map->neighbors + ((!CLD_SYMMETRIC && arriving ? map->cities : 0) + city) * CLD_NEIGHBORS;
}

#define CLD_EDGES_A_CITY (CLD_NEIGHBORS + CLD_SPARE_EDGES)

/* Which of a city's places in a table of edges holds its edge to another. */
CLD_INLINE uint cld_edge_place(const cld_map *map, uint from, uint to) {
    global const int2 *neighbors = cld_neighbors(map, from, false);
    uint place = CLD_NEIGHBORS + (to * 0x9E3779B9U >> (32 - CLD_SPARE_EDGE_BITS));
    for (uint i = 0; i < CLD_NEIGHBORS; i++)
        place = neighbors[i].x == (int)to ? i : place;
    return place;
}

/* For two cities that are adjacent in a tour. */
CLD_INLINE bool cld_is_fixed(const cld_map *map, uint a, uint b) {
    return CLD_HAS_FIXED_EDGES && (map->links[a].x == (int)b || map->links[a].y == (int)b);
}

#endif
