/* Crossover and mutation of tours. Both edit the tour by moves, so a child costs what it changes,
 * keeps the fixed edges, and can be undone. */
#ifndef CLD_TSP_BREED_CL
#define CLD_TSP_BREED_CL

#include "tsp/tour.cl"

#include <cladist/math/rng.h>

#define CLD_STRETCH 200 /* the most cities of a mate's path that a child takes */
#define CLD_IMPORTS 8   /* and the most new edges */
#define CLD_WALK 8      /* steps over neighbour lists between a mutation's cuts */

/* Makes t1 [t2..t5] [t6..t3] t4 into t1 [t6..t3] [t2..t5] t4, or without `keep_direction` into
 * t1 [t6..t2] and on. False if that would cut a fixed edge. */
CLD_INLINE bool cld_bring_next(cld_tour *tour, const cld_map *map, uint t1, uint t6, uint t3,
                               bool backward, bool keep_direction) {
    cld_move m = {.t1 = t1, .t6 = t6, .backward = backward};
    m.t2 = cld_next(tour, t1, backward);
    if (keep_direction) {
        m.kind = CLD_OR_OPT;
        m.t3 = t3;
        m.t4 = cld_next(tour, t3, backward);
        m.t5 = cld_next(tour, t6, !backward);
        m.gain = cld_step_cost(map, m.t5, t6, backward) - cld_step_cost(map, m.t5, m.t4, backward);
    } else {
        m.kind = CLD_TWO_OPT;
        m.t3 = cld_next(tour, t6, backward);
        m.t4 = m.t5 = t6;
    }
    if (cld_is_fixed(map, t1, m.t2) || cld_is_fixed(map, m.t3, m.t4) || cld_is_fixed(map, m.t5, t6))
        return false;
    m.gain += cld_step_cost(map, t1, m.t2, backward) + cld_step_cost(map, m.t3, m.t4, backward) -
              cld_step_cost(map, m.t3, m.t2, backward) - cld_step_cost(map, t1, t6, backward);
    cld_apply(tour, &m);
    return true;
}

/* The child follows a stretch of its mate's path and is otherwise itself. Runs of edges that both
 * share move whole, so only the few joins are edges of neither. False if nothing changed. */
CLD_INLINE bool cld_cross_tours(cld_tour *tour, const cld_map *map, global const int *mate,
                                cld_rng *rng) {
    const uint start = cld_rng_below(rng, tour->cities);
    const uint stretch = min((uint)CLD_STRETCH, tour->cities - 1);
    uint imports = 1 + cld_rng_below(rng, CLD_IMPORTS);
    const bool backward = CLD_SYMMETRIC && cld_next(tour, mate[start], true) ==
                                               (uint)mate[cld_wrap(start + 1, tour->cities)];
    for (uint i = 0; i < stretch && imports > 0; i++) {
        const uint city = mate[cld_wrap(start + i, tour->cities)];
        const uint wanted = mate[cld_wrap(start + i + 1, tour->cities)];
        if (cld_next(tour, city, backward) == wanted)
            continue;
        uint last = wanted;
        while (i + 1 < stretch &&
               cld_next(tour, last, backward) == (uint)mate[cld_wrap(start + i + 2, tour->cities)])
            last = mate[cld_wrap(start + ++i + 1, tour->cities)];
        if (!cld_bring_next(tour, map, city, wanted, last, backward,
                            !CLD_SYMMETRIC || last != wanted))
            break;
        imports--;
    }
    return tour->reversals > 0;
}

/* A double bridge between four cities that lie near each other. It is the smallest change that the
 * local search cannot take back in one move. */
CLD_INLINE void cld_mutate_tour(cld_tour *tour, const cld_map *map, cld_rng *rng) {
    const uint a = cld_rng_below(rng, tour->cities);
    uint cuts[3];
    uint city = a;
    for (uint k = 0; k < 3; k++) {
        for (uint step = 0, bits = cld_rng_u32(rng); step < CLD_WALK; step++, bits >>= 4)
            city = cld_neighbors(map, city, false)[bits % 16 % CLD_NEIGHBORS].x;
        cuts[k] = cld_steps(tour, a, city, false);
    }
    const uint low = min(cuts[0], min(cuts[1], cuts[2]));
    const uint high = max(cuts[0], max(cuts[1], cuts[2]));
    const uint middle = cuts[0] + cuts[1] + cuts[2] - low - high;
    if (middle == 0 || middle == high)
        return;

    /* a X Y Z becomes a Z X Y, and then a Z Y X. Where the cuts leave no X, one move has to do. */
    const uint steps[3] = {low, middle, high};
    uint ends[3];
    for (uint k = 0; k < 3; k++)
        ends[k] = tour->at->order[cld_wrap(
            tour->at->position[a] + (tour->mirrored ? tour->cities - steps[k] : steps[k]),
            tour->cities)];
    const uint y = cld_next(tour, ends[0], false);
    if (cld_bring_next(tour, map, a, cld_next(tour, ends[1], false), ends[2], false, true) &&
        low > 0 && low < middle)
        cld_bring_next(tour, map, ends[2], y, ends[1], false, true);
}

#endif
