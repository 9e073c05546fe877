/* Builds a tour by going to a near unvisited city, again and again. The visited cities are the
 * front of the tour's array. */
#ifndef CLD_TSP_CONSTRUCT_CL
#define CLD_TSP_CONSTRUCT_CL

#include "tsp/tour.cl"

#include <cladist/math/rng.h>

/* With no neighbour left, the nearest unvisited city among this many ranks is taken. */
#define CLD_WINDOW_BITS 11
#define CLD_WINDOW (1U << CLD_WINDOW_BITS)

/* A neighbour is passed over one time in this many, so that tours differ. Edge assembly has only
 * the starting tours' edges to work with, and asks for more variety. */
#ifndef CLD_SKIP_ODDS
#define CLD_SKIP_ODDS 16
#endif

/* Where an ant may go from one city, and how much it likes each way. The ways are the neighbours
 * and, so that a good tour's long edges can be followed too, two more; those may have no appeal. */
#define CLD_WAYS (CLD_NEIGHBORS + 2)

typedef struct cld_trails {
    uint city[CLD_WAYS];
    float appeal[CLD_WAYS];
} cld_trails;

/* A chain of fixed edges is entered at its end. */
CLD_INLINE bool cld_can_enter(const cld_map *map, uint city) {
    return !CLD_HAS_FIXED_EDGES || map->links[city].y < 0;
}

CLD_INLINE uint cld_nearest_unvisited(const cld_tour *tour, const cld_map *map, uint from,
                                      uint visited) {
    const uint window = min(CLD_WINDOW, tour->cities);
    uint first = cld_wrap(map->ranks[from].y + tour->cities - window / 2, tour->cities);
    for (;; first = cld_wrap(first + window, tour->cities)) {
        uint bid = 0;
        CLD_EACH (i, window) {
            const uint city = map->ranks[cld_wrap(first + i, tour->cities)].x;
            if (tour->at->position[city] >= visited && cld_can_enter(map, city)) {
                const uint nearness = ~as_uint((float)max(cld_cost(map, from, city), 0));
                bid = max(bid, nearness >> CLD_WINDOW_BITS << CLD_WINDOW_BITS | i);
            }
        }
        bid = cld_highest_bid(tour, bid);
        if (bid != 0)
            return map->ranks[cld_wrap(first + bid % CLD_WINDOW, tour->cities)].x;
    }
}

/* Draws one of the open ways in proportion to its appeal. */
CLD_INLINE uint cld_follow_trail(const cld_tour *tour, const cld_map *map,
                                 global const cld_trails *ways, uint visited, cld_rng *rng) {
    float below[CLD_WAYS];
    float total = 0;
    for (uint i = 0; i < CLD_WAYS; i++) {
        const uint city = ways->city[i];
        const bool is_open = tour->at->position[city] >= visited && cld_can_enter(map, city);
        total += is_open ? ways->appeal[i] : 0;
        below[i] = total;
    }
    const float draw = total * cld_rng_uniform_f32(rng);
    uint way = 0;
    for (uint i = 0; i < CLD_WAYS; i++)
        way += below[i] <= draw;
    return way < CLD_WAYS ? ways->city[way] : CLD_CAPACITY;
}

/* CLD_CAPACITY if no listed city will do. */
CLD_INLINE uint cld_choose_next(const cld_tour *tour, const cld_map *map,
                                global const cld_trails *trails, uint from, uint visited,
                                cld_rng *rng) {
    if (CLD_HAS_FIXED_EDGES) {
        const int2 links = map->links[from];
        if (links.x >= 0 && tour->at->position[links.x] >= visited)
            return links.x;
        if (CLD_SYMMETRIC && links.y >= 0 && tour->at->position[links.y] >= visited)
            return links.y;
    }
    if (trails != 0)
        return cld_follow_trail(tour, map, trails + from, visited, rng);
    for (uint i = 0; i < CLD_NEIGHBORS; i++) {
        const uint city = cld_neighbors(map, from, false)[i].x;
        if (tour->at->position[city] >= visited && cld_can_enter(map, city) &&
            cld_rng_u32(rng) % CLD_SKIP_ODDS != 0)
            return city;
    }
    return CLD_CAPACITY;
}

CLD_INLINE void cld_construct(cld_tour *tour, const cld_map *map, global const cld_trails *trails,
                              cld_rng *rng) {
    uint city = cld_rng_below(rng, tour->cities);
    /* If every edge is fixed, there is no end to find and any city serves. */
    for (uint tries = 0; tries < tour->cities && !cld_can_enter(map, city); tries++)
        city = cld_wrap(city + 1, tour->cities);

    for (uint visited = 1;; visited++) {
        CLD_SYNC_TOUR();
        if (CLD_ITEM == 0) {
            const uint displaced = tour->at->order[visited - 1];
            const uint vacated = tour->at->position[city];
            tour->at->order[vacated] = displaced;
            tour->at->position[displaced] = vacated;
            tour->at->order[visited - 1] = city;
            tour->at->position[city] = visited - 1;
        }
        CLD_SYNC_TOUR();
        if (visited == tour->cities)
            break;
        const uint next = cld_choose_next(tour, map, trails, city, visited, rng);
        city = next < CLD_CAPACITY ? next : cld_nearest_unvisited(tour, map, city, visited);
    }
}

#endif
