/* Builds a starting tour by going to a near unvisited city, again and again. The visited cities are
 * the front of the tour's array. */
#ifndef CLD_TSP_CONSTRUCT_CL
#define CLD_TSP_CONSTRUCT_CL

#include "tsp/tour.cl"

#include <cladist/math/rng.h>

/* With no neighbour left, the nearest unvisited city among this many ranks is taken. */
#define CLD_WINDOW_BITS 11
#define CLD_WINDOW (1U << CLD_WINDOW_BITS)

/* A neighbour is passed over one time in this many, so that tours differ. */
#define CLD_SKIP_ODDS 16

/* A chain of fixed edges is entered at its end. */
CLD_INLINE bool cld_can_enter(const cld_map *map, uint city) {
    return !CLD_HAS_FIXED_EDGES || map->links[city].y < 0;
}

CLD_INLINE uint cld_nearest_unvisited(const cld_tour *tour, const cld_map *map, uint from,
                                      uint visited) {
    const uint window = min(CLD_WINDOW, CLD_CITIES);
    uint first = cld_wrap(map->ranks[from].y + CLD_CITIES - window / 2);
    for (;; first = cld_wrap(first + window)) {
        uint bid = 0;
        CLD_EACH (i, window) {
            const uint city = map->ranks[cld_wrap(first + i)].x;
            if (tour->at->position[city] >= visited && cld_can_enter(map, city)) {
                const uint nearness = ~as_uint((float)max(cld_cost(map, from, city), 0));
                bid = max(bid, nearness >> CLD_WINDOW_BITS << CLD_WINDOW_BITS | i);
            }
        }
        bid = cld_highest_bid(tour, bid);
        if (bid != 0)
            return map->ranks[cld_wrap(first + bid % CLD_WINDOW)].x;
    }
}

CLD_INLINE uint cld_choose_next(const cld_tour *tour, const cld_map *map, uint from, uint visited,
                                cld_rng *rng) {
    if (CLD_HAS_FIXED_EDGES) {
        const int2 links = map->links[from];
        if (links.x >= 0 && tour->at->position[links.x] >= visited)
            return links.x;
        if (CLD_SYMMETRIC && links.y >= 0 && tour->at->position[links.y] >= visited)
            return links.y;
    }
    for (uint i = 0; i < CLD_NEIGHBORS; i++) {
        const uint city = cld_neighbors(map, from, false)[i].x;
        if (tour->at->position[city] >= visited && cld_can_enter(map, city) &&
            cld_rng_u32(rng) % CLD_SKIP_ODDS != 0)
            return city;
    }
    return CLD_CITIES;
}

CLD_INLINE void cld_construct(cld_tour *tour, const cld_map *map, cld_rng *rng) {
    uint city = cld_rng_below(rng, CLD_CITIES);
    /* If every edge is fixed, there is no end to find and any city serves. */
    for (uint tries = 0; tries < CLD_CITIES && !cld_can_enter(map, city); tries++)
        city = cld_wrap(city + 1);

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
        if (visited == CLD_CITIES)
            break;
        const uint next = cld_choose_next(tour, map, city, visited, rng);
        city = next < CLD_CITIES ? next : cld_nearest_unvisited(tour, map, city, visited);
    }
}

#endif
