/* Makes a child's subtours into one tour. Again and again the smallest joins another, by the
 * cheapest exchange of two edges that connects neighbours. */
#ifndef CLD_TSP_EAX_SUBTOURS_CL
#define CLD_TSP_EAX_SUBTOURS_CL

#include "tsp/eax/child.cl"

/* A join replaces (a, b) in the subtour and (c, d) outside it by (a, c) and (b, d). As one number
 * it is its cost, then a, c, and the sides of b and d, so the least does not depend on who looks.
 */
#define CLD_CITY_BITS 18
#define CLD_CHOICE_BITS 6 /* of c's place in its list */
#define CLD_JOIN_BITS (CLD_CITY_BITS + CLD_CHOICE_BITS + 2)
#define CLD_NO_JOIN LONG_MAX

/* For item 0: numbers the subtours and returns how many there are. */
CLD_INLINE uint cld_find_subtours(const cld_child *child) {
    global cld_child_arrays *at = child->at;
    for (uint segment = 0; segment < child->segments; segment++)
        at->subtour[segment] = CLD_CHANGES;
    uint count = 0;
    for (uint first = 0; first < child->segments; first++) {
        if (at->subtour[first] != CLD_CHANGES)
            continue;
        cld_walk walk = {first, false, CLD_CAPACITY};
        uint size = 0;
        do {
            at->subtour[walk.segment] = count;
            size += cld_segment_size(child, walk.segment);
            cld_walk_on(&walk, child);
        } while (walk.segment != first);
        at->sizes[count++] = size;
    }
    return count;
}

CLD_INLINE uint cld_smallest_subtour(const cld_child *child, uint count) {
    long least = LONG_MAX;
    CLD_EACH (i, count)
        if (child->at->sizes[i] > 0)
            least = min(least, (long)child->at->sizes[i] * CLD_MOST_CHANGES + i);
    return cld_least_of_all(child, least) % CLD_MOST_CHANGES;
}

/* Lists and marks a subtour's cities, and returns their count. */
CLD_INLINE uint cld_list_members(const cld_child *child, uint subtour) {
    uint count = 0;
    for (uint segment = 0; segment < child->segments; segment++) {
        if (child->at->subtour[segment] != subtour)
            continue;
        const uint start = cld_segment_start(child, segment);
        const uint size = cld_segment_size(child, segment);
        CLD_EACH (i, size) {
            const uint city = child->parent[cld_wrap(start + i, child->cities)];
            child->at->members[count + i] = city;
            child->at->is_member[city] = true;
        }
        count += size;
    }
    CLD_SYNC_GLOBAL();
    return count;
}

/* The least of `best` and the joins that connect a to c at `cost`, with b on the given `side`. */
CLD_INLINE long cld_try_joins(long best, const cld_child *child, const cld_map *map, uint a,
                              uint side, uint c, uint choice, long cost) {
    global const cld_joint *inner = &child->at->joints[a];
    global const cld_joint *outer = &child->at->joints[c];
    const uint b = inner->to[side];
    /* Few joins could win even if d were b's nearest city, and that saves computing their cost. */
    const long nearest = cld_neighbors(map, b, !side)[0].y;
    for (uint far_side = 0; far_side < 2; far_side++) {
        const uint d = outer->to[far_side];
        const long rest = cost - inner->cost[side] - outer->cost[far_side];
        if ((!CLD_SYMMETRIC && far_side == side) || rest + nearest > best >> CLD_JOIN_BITS ||
            cld_is_fixed(map, a, b) || cld_is_fixed(map, c, d))
            continue;
        const long total = rest + max(cld_step_cost(map, d, b, side), nearest);
        best = min(best, total * (1L << CLD_JOIN_BITS) +
                             ((a << CLD_CHOICE_BITS | choice) << 2 | side << 1 | far_side));
    }
    return best;
}

CLD_INLINE long cld_best_near_join(const cld_child *child, const cld_map *map, uint members) {
    long best = CLD_NO_JOIN;
    CLD_EACH (i, members) {
        const uint a = child->at->members[i];
        for (uint list = 0; list < (CLD_SYMMETRIC ? 1 : 2); list++) {
            global const int2 *near = cld_neighbors(map, a, list);
            uint outside = 0; /* as bits, to spare a branch that is hard to predict */
            for (uint choice = 0; choice < CLD_NEIGHBORS; choice++)
                outside |= (uint)!child->at->is_member[near[choice].x] << choice;
            while (outside != 0) {
                const uint choice = 31 - clz(outside & -outside);
                outside &= outside - 1;
                for (uint side = list; side <= (CLD_SYMMETRIC ? 1 : list); side++)
                    best = cld_try_joins(best, child, map, a, side, near[choice].x, choice,
                                         near[choice].y);
            }
        }
    }
    return cld_least_of_all(child, best);
}

/* A subtour with no neighbour outside is a remote cluster. It joins where the child has changed,
 * because the edges that led to it ended there. */
CLD_INLINE long cld_best_far_join(const cld_child *child, const cld_map *map, uint members) {
    long best = CLD_NO_JOIN;
    for (uint choice = 0; choice < min(child->changes, 1U << CLD_CHOICE_BITS); choice++) {
        const uint c = child->at->changed[choice];
        CLD_EACH (i, child->at->is_member[c] ? 0 : 2 * members) {
            const uint a = child->at->members[i / 2];
            best = cld_try_joins(best, child, map, a, i % 2, c, choice,
                                 cld_step_cost(map, a, c, i % 2));
        }
    }
    return cld_least_of_all(child, best);
}

/* For item 0: returns the subtour that the smallest has become part of. */
CLD_INLINE uint cld_apply_join(cld_child *child, const cld_map *map, long join, bool is_near,
                               uint smallest) {
    global cld_child_arrays *at = child->at;
    const uint far_side = join & 1;
    const uint side = join >> 1 & 1;
    const uint choice = join >> 2 & ((1U << CLD_CHOICE_BITS) - 1);
    const uint a = join >> (CLD_CHOICE_BITS + 2) & ((1U << CLD_CITY_BITS) - 1);
    const uint c = is_near ? cld_neighbors(map, a, side)[choice].x : at->changed[choice];
    const uint b = at->joints[a].to[side];
    const uint d = at->joints[c].to[far_side];
    const uint turns[4][3] = {{a, b, c}, {b, a, d}, {d, c, b}, {c, d, a}};
    for (uint i = 0; i < 4; i++)
        cld_turn_edge(child, map, turns[i][0], side ^ i % 2, turns[i][1], turns[i][2]);
    const uint other = at->subtour[cld_segment_at(child, at->position[c])];
    at->sizes[other] += at->sizes[smallest];
    at->sizes[smallest] = 0;
    return other;
}

/* False if the child cannot be repaired within its limit of changes. */
CLD_INLINE bool cld_join_subtours(cld_child *child, const cld_map *map) {
    cld_cut_parent(child);
    const uint count = cld_from_first(child, CLD_ITEM == 0 ? cld_find_subtours(child) : 0);
    bool is_possible = count > 0;
    for (uint left = count; is_possible && left > 1; left--) {
        const uint smallest = cld_smallest_subtour(child, count);
        const uint members = cld_list_members(child, smallest);
        long join = cld_best_near_join(child, map, members);
        const bool is_near = join != CLD_NO_JOIN;
        if (!is_near)
            join = cld_best_far_join(child, map, members);
        is_possible = join != CLD_NO_JOIN && cld_has_room(child, 4);

        uint other = smallest;
        if (CLD_ITEM == 0 && is_possible)
            other = cld_apply_join(child, map, join, is_near, smallest);
        other = cld_from_first(child, other);
        CLD_EACH (segment, child->segments)
            if (child->at->subtour[segment] == smallest)
                child->at->subtour[segment] = other;
        CLD_EACH (i, members)
            child->at->is_member[child->at->members[i]] = false;
        child->changes = cld_from_first(child, child->changes);
    }
    return is_possible;
}

#endif
