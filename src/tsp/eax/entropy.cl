/* How many of an island's tours hold each edge, and what a child does to the entropy of those
 * counts, which measures the island's diversity. */
#ifndef CLD_TSP_EAX_ENTROPY_CL
#define CLD_TSP_EAX_ENTROPY_CL

#include "tsp/eax/child.cl"

/* Entropy is summed as whole numbers of this unit, so that the order does not matter. */
#define CLD_ENTROPY_UNIT 0x1p-16F

CLD_INLINE uint cld_count_index(const cld_map *map, uint from, uint to) {
    const uint owner = CLD_SYMMETRIC ? min(from, to) : from;
    return owner * CLD_EDGES_A_CITY + cld_edge_place(map, owner, from + to - owner);
}

CLD_INLINE void cld_count_tour(global int *counts, const cld_tour *tour, const cld_map *map) {
    CLD_EACH (city, tour->cities)
        atomic_inc(&counts[cld_count_index(map, city, cld_next(tour, city, false))]);
}

/* A changed city answers for three edges: the parent's that leaves it, and its own two. Gives the
 * index of edge `i` of all those, and -1 if the child has lost it, 1 if it is new, or 0. */
CLD_INLINE int cld_edge_change(uint *index, const cld_child *child, const cld_map *map, uint i) {
    const uint city = child->at->changed[i / 3];
    const uint side = i % 3;
    global const cld_city *to = child->at->joints[city].to;
    const uint next = cld_in_parent(child, city, 0);
    const uint other = side == 2 ? next : to[side];
    int change;
    if (side == 2)
        change = cld_leads_to(to, 0, next) ? 0 : -1;
    else if (CLD_SYMMETRIC)
        change = city < other && other != next && other != cld_in_parent(child, city, 1);
    else
        change = side == 0 && other != next;
    *index = change != 0 ? cld_count_index(map, city, other) : 0;
    return change;
}

CLD_INLINE void cld_count_changes(global int *counts, const cld_child *child, const cld_map *map) {
    CLD_EACH (i, 3 * child->changes) {
        uint index;
        const int change = cld_edge_change(&index, child, map, i);
        if (change != 0)
            atomic_add(&counts[index], change);
    }
}

/* What `count` times its logarithm gains when the count rises by one. */
CLD_INLINE long cld_crowding(int count) {
    const float n = count;
    return count > 0 ? (long)((log(n + 1) + n * log1p(1 / n)) / CLD_ENTROPY_UNIT) : 0;
}

/* The entropy that is lost if the child replaces its parent, times the number of tours. */
CLD_INLINE long cld_entropy_loss(const cld_child *child, const cld_map *map,
                                 global const int *counts) {
    long loss = 0;
    CLD_EACH (i, 3 * child->changes) {
        uint index;
        const int change = cld_edge_change(&index, child, map, i);
        if (change != 0)
            loss += change * cld_crowding(counts[index] + min(change, 0));
    }
    return cld_sum_of_all(child, loss);
}

#endif
