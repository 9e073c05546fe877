/* The edges that only one of two tours has fall into cycles that alternate between the parent's
 * edges and its mate's: the AB-cycles. A random walk finds them one at a time. In an asymmetric
 * problem it follows the parent forwards and the mate backwards. */
#ifndef CLD_TSP_EAX_CYCLES_CL
#define CLD_TSP_EAX_CYCLES_CL

#include "tsp/eax/child.cl"

#include <cladist/math/rng.h>

/* A city's bit in `unused` for the edge on one side of it, in the parent (0) or the mate (1). */
#define CLD_EDGE_BIT(tour, side) (1U << (2 * (tour) + (side)))
#define CLD_OPENING_EDGES (CLD_EDGE_BIT(0, 0) | (CLD_SYMMETRIC ? CLD_EDGE_BIT(0, 1) : 0))

typedef struct cld_tracer {
    uint offset, stride; /* a random order of the cities, in which walks start from them */
    uint passed;         /* cities of that order with no edge left */
    uint steps;          /* on the path; it leaves even places by the parent's edges */
    uint length;         /* of the latest cycle, which lies on the path after those steps */
} cld_tracer;

CLD_INLINE bool cld_are_coprime(uint a, uint b) {
    while (b != 0) {
        const uint rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/* The child must be a copy of its parent. */
CLD_INLINE cld_tracer cld_meet_mate(const cld_child *child, global const int *mate, cld_rng *rng) {
    global cld_child_arrays *at = child->at;
    CLD_EACH (i, child->cities) {
        at->mate[mate[i]][0] = mate[cld_beside(child, i, 0)];
        at->mate[mate[i]][1] = mate[cld_beside(child, i, 1)];
    }
    CLD_SYNC_GLOBAL();
    CLD_EACH (city, child->cities) {
        global const cld_city *own = at->joints[city].to;
        uint unused = 0;
        for (uint side = 0; side < 2; side++)
            unused |= !cld_leads_to(at->mate[city], side, own[side]) * CLD_EDGE_BIT(0, side) |
                      !cld_leads_to(own, side, at->mate[city][side]) * CLD_EDGE_BIT(1, side);
        at->unused[city] = unused;
        at->seen[city][0] = at->seen[city][1] = 0;
    }
    CLD_SYNC_GLOBAL();
    cld_tracer tracer = {cld_rng_below(rng, child->cities)};
    do {
        tracer.stride = 1 + cld_rng_below(rng, child->cities);
    } while (!cld_are_coprime(child->cities, tracer.stride));
    return tracer;
}

CLD_INLINE uint cld_shuffled_city(const cld_tracer *tracer, const cld_child *child, uint index) {
    return (tracer->offset + (ulong)index * tracer->stride) % child->cities;
}

/* Passes over the cities from which no walk can start; false if that is all of them. */
CLD_INLINE bool cld_find_start(cld_tracer *tracer, const cld_child *child) {
    const uint leap = CLD_GROUP * tracer->stride % child->cities;
    uint index = tracer->passed + CLD_ITEM;
    uint city = cld_shuffled_city(tracer, child, index);
    for (; index < child->cities && !(child->at->unused[city] & CLD_OPENING_EDGES);
         index += CLD_GROUP)
        city = cld_wrap(city + leap, child->cities);
    tracer->passed = cld_least_of_all(child, index);
    return tracer->passed < child->cities;
}

/* For item 0: extends the path until its end meets it after an even number of steps. */
CLD_INLINE void cld_close_cycle(cld_tracer *tracer, const cld_child *child, cld_rng *rng) {
    global cld_child_arrays *at = child->at;
    if (tracer->steps == 0) {
        at->path[0] = cld_shuffled_city(tracer, child, tracer->passed);
        at->seen[at->path[0]][0] = 0;
    }
    for (uint city = at->path[tracer->steps];;) {
        const uint tour = tracer->steps % 2;
        const uint sides = at->unused[city] / CLD_EDGE_BIT(tour, 0) % 4;
        const uint side = !CLD_SYMMETRIC ? tour : sides == 3 ? cld_rng_u32(rng) % 2 : sides / 2;
        at->unused[city] &= ~CLD_EDGE_BIT(tour, side);
        city = tour == 0 ? cld_in_parent(child, city, side) : at->mate[city][side];
        at->unused[city] &= ~CLD_EDGE_BIT(tour, 1 - side);

        const uint place = ++tracer->steps;
        const uint earlier = 2 * at->seen[city][place % 2] + place % 2;
        at->path[place] = city;
        if (earlier < place && at->path[earlier] == city) {
            tracer->steps = earlier;
            tracer->length = place - earlier;
            return;
        }
        at->seen[city][place % 2] = place / 2;
    }
}

/* For item 0: swaps the parent's edges in the latest cycle for the mate's. */
CLD_INLINE void cld_apply_cycle(cld_child *child, const cld_tracer *tracer, const cld_map *map) {
    global const cld_city *cycle = child->at->path + tracer->steps;
    for (uint i = 0; i < tracer->length; i++) {
        const uint before = cycle[(i > 0 ? i : tracer->length) - 1];
        const uint after = cycle[i + 1];
        const uint side = (tracer->steps + i) % 2;
        cld_turn_edge(child, map, cycle[i], side, side ? before : after, side ? after : before);
    }
}

/* Takes the next cycle into the child, unless it is too long; false if none is left. */
CLD_INLINE bool cld_take_cycle(cld_child *child, cld_tracer *tracer, const cld_map *map,
                               cld_rng *rng) {
    if (tracer->steps == 0 && !cld_find_start(tracer, child))
        return false;
    if (CLD_ITEM == 0) {
        cld_close_cycle(tracer, child, rng);
        if (cld_has_room(child, tracer->length))
            cld_apply_cycle(child, tracer, map);
    }
    tracer->steps = cld_from_first(child, tracer->steps);
    child->changes = cld_from_first(child, child->changes);
    return true;
}

#endif
