/* A child of edge assembly, held as its parent with some joints changed. Until it is repaired it
 * may be several subtours. Making and dropping one costs what it changes, and not what the tour
 * holds.
 *
 * Item 0 does the serial steps and shares their outcome; all items share the loops. */
#ifndef CLD_TSP_EAX_CHILD_CL
#define CLD_TSP_EAX_CHILD_CL

#include "tsp/tour.cl"

#define CLD_CHANGES (CLD_CAPACITY < CLD_MOST_CHANGES ? CLD_CAPACITY : CLD_MOST_CHANGES)

/* A city's two edges. In the parent, and in any asymmetric tour, side 0 leads onwards. */
typedef struct cld_joint {
    int cost[2];
    cld_city to[2];
} cld_joint;

typedef struct cld_child_arrays {
    cld_joint joints[CLD_CAPACITY];
    cld_city position[CLD_CAPACITY]; /* in the parent */
    cld_city changed[CLD_CHANGES];
    cld_city saved[CLD_CHANGES][3]; /* the best child's changed cities, and where each leads */

    /* The child's missing edges cut the parent into segments. */
    cld_city unsorted[CLD_CHANGES];
    cld_city ends[CLD_CHANGES]; /* their last positions, rising */

    /* For subtours.cl. */
    cld_city subtour[CLD_CHANGES];  /* of each segment */
    cld_city sizes[CLD_CHANGES];    /* of each subtour; 0 once it has joined another */
    cld_city members[CLD_CAPACITY]; /* of the one that is being joined */

    /* For cycles.cl. */
    cld_city mate[CLD_CAPACITY][2];
    cld_city path[2 * CLD_CAPACITY + 1];
    cld_city seen[CLD_CAPACITY][2]; /* half the city's latest even and odd place on the path */
    uchar unused[CLD_CAPACITY];

    uchar is_member[CLD_CAPACITY];
    uchar is_changed[CLD_CAPACITY];
} cld_child_arrays;

typedef char cld_child_fits_its_room[sizeof(cld_child_arrays) <= CLD_CHILD_BYTES ? 1 : -1];

typedef struct cld_child {
    uint cities;
    global cld_child_arrays *at;
    local long *pad; /* an entry for each item */
    global const int *parent;
    long twice_gain; /* known to item 0; each edge counts at both ends */
    uint changes;
    uint segments;
} cld_child;

/* These three also make each item's writes visible to the others. */

CLD_INLINE long cld_from_first(const cld_child *child, long value) {
#if CLD_GROUP > 1
    if (CLD_ITEM == 0)
        child->pad[0] = value;
    CLD_SYNC_GLOBAL();
    value = child->pad[0];
    CLD_SYNC();
#endif
    return value;
}

CLD_INLINE long cld_least_of_all(const cld_child *child, long value) {
#if CLD_GROUP > 1
    child->pad[CLD_ITEM] = value;
    CLD_SYNC_GLOBAL();
    for (uint item = 0; item < CLD_GROUP; item++)
        value = min(value, child->pad[item]);
    CLD_SYNC();
#endif
    return value;
}

CLD_INLINE long cld_sum_of_all(const cld_child *child, long value) {
#if CLD_GROUP > 1
    child->pad[CLD_ITEM] = value;
    CLD_SYNC_GLOBAL();
    value = 0;
    for (uint item = 0; item < CLD_GROUP; item++)
        value += child->pad[item];
    CLD_SYNC();
#endif
    return value;
}

CLD_INLINE uint cld_beside(const cld_child *child, uint position, uint side) {
    return cld_wrap(position + (side ? child->cities - 1 : 1), child->cities);
}

CLD_INLINE uint cld_in_parent(const cld_child *child, uint city, uint side) {
    return child->parent[cld_beside(child, child->at->position[city], side)];
}

/* Whether a joint's `to` holds an edge that another tour has on this `side`. */
CLD_INLINE bool cld_leads_to(global const cld_city *to, uint side, uint city) {
    return (to[side] == city) | (CLD_SYMMETRIC & (to[1 - side] == city));
}

/* Starts the child as a copy of its parent. */
CLD_INLINE void cld_load_parent(cld_child *child, const cld_map *map) {
    global cld_child_arrays *at = child->at;
    CLD_EACH (i, child->cities) {
        const uint city = child->parent[i];
        const uint next = child->parent[cld_beside(child, i, 0)];
        at->joints[city].to[0] = next;
        at->joints[next].to[1] = city;
        at->joints[city].cost[0] = at->joints[next].cost[1] = cld_cost(map, city, next);
        at->position[city] = i;
    }
    CLD_EACH (city, child->cities)
        at->is_member[city] = at->is_changed[city] = false;
    CLD_SYNC_GLOBAL();
}

/* For item 0: turns the edge from `city` to `old` towards `to`, at this end only. An asymmetric
 * tour needs the edge's `side`, as a subtour of two cities has both edges alike. */
CLD_INLINE void cld_turn_edge(cld_child *child, const cld_map *map, uint city, uint side, uint old,
                              uint to) {
    global cld_joint *joint = &child->at->joints[city];
    if (CLD_SYMMETRIC)
        side = joint->to[1] == old;
    const long cost = cld_step_cost(map, city, to, side);
    child->twice_gain += joint->cost[side] - cost;
    joint->to[side] = to;
    joint->cost[side] = cost;
    if (!child->at->is_changed[city]) {
        child->at->is_changed[city] = true;
        child->at->changed[child->changes++] = city;
    }
}

CLD_INLINE bool cld_has_room(const cld_child *child, uint changes) {
    return CLD_CHANGES == CLD_CAPACITY || child->changes + changes <= CLD_CHANGES;
}

/* Makes the child its parent again. */
CLD_INLINE void cld_drop_changes(cld_child *child, const cld_map *map) {
    CLD_SYNC_GLOBAL();
    CLD_EACH (i, child->changes) {
        const uint city = child->at->changed[i];
        global cld_joint *joint = &child->at->joints[city];
        for (uint side = 0; side < 2; side++) {
            const uint to = cld_in_parent(child, city, side);
            if (joint->to[side] != to) {
                joint->to[side] = to;
                joint->cost[side] = cld_step_cost(map, city, to, side);
            }
        }
        child->at->is_changed[city] = false;
    }
    child->changes = 0;
    child->twice_gain = 0;
    CLD_SYNC_GLOBAL();
}

/* Returns the count that cld_restore_changes() takes. */
CLD_INLINE uint cld_save_changes(const cld_child *child) {
    CLD_EACH (i, child->changes) {
        const uint city = child->at->changed[i];
        child->at->saved[i][0] = child->at->joints[city].to[0];
        child->at->saved[i][1] = child->at->joints[city].to[1];
        child->at->saved[i][2] = city;
    }
    return child->changes;
}

/* Leaves out the costs, so the child is then only fit to be counted and stored. */
CLD_INLINE void cld_restore_changes(cld_child *child, uint count) {
    CLD_EACH (i, count) {
        const uint city = child->at->changed[i] = child->at->saved[i][2];
        child->at->joints[city].to[0] = child->at->saved[i][0];
        child->at->joints[city].to[1] = child->at->saved[i][1];
    }
    child->changes = count;
    CLD_SYNC_GLOBAL();
}

/* Finds the segments. They are few, so they are sorted by counting. */
CLD_INLINE void cld_cut_parent(cld_child *child) {
    global cld_child_arrays *at = child->at;
    uint cuts = 0;
    CLD_EACH (i, child->changes) {
        const uint city = at->changed[i];
        const bool is_cut = !cld_leads_to(at->joints[city].to, 0, cld_in_parent(child, city, 0));
        at->unsorted[i] = is_cut ? at->position[city] : child->cities;
        cuts += is_cut;
    }
    child->segments = cld_sum_of_all(child, cuts);
    CLD_EACH (i, child->changes) {
        const cld_city end = at->unsorted[i];
        if (end == child->cities)
            continue;
        uint rank = 0;
        for (uint other = 0; other < child->changes; other++)
            rank += at->unsorted[other] < end;
        at->ends[rank] = end;
    }
    CLD_SYNC_GLOBAL();
}

CLD_INLINE uint cld_segment_start(const cld_child *child, uint segment) {
    return cld_wrap(child->at->ends[(segment > 0 ? segment : child->segments) - 1] + 1,
                    child->cities);
}

CLD_INLINE uint cld_segment_size(const cld_child *child, uint segment) {
    return cld_wrap(child->cities + child->at->ends[segment] - cld_segment_start(child, segment),
                    child->cities) +
           1;
}

CLD_INLINE uint cld_segment_at(const cld_child *child, uint position) {
    uint low = 0;
    for (uint high = child->segments; low < high;) {
        const uint middle = (low + high) / 2;
        const bool is_beyond = child->at->ends[middle] < position;
        low = is_beyond ? middle + 1 : low;
        high = is_beyond ? high : middle;
    }
    return low < child->segments ? low : 0;
}

/* A walk along the child, a segment at a time. */
typedef struct cld_walk {
    uint segment;
    bool backward;
    uint from; /* the city before the segment; CLD_CAPACITY at the start */
} cld_walk;

CLD_INLINE void cld_walk_on(cld_walk *walk, const cld_child *child) {
    const uint start = cld_segment_start(child, walk->segment);
    const uint end = child->at->ends[walk->segment];
    const uint exit = walk->backward ? start : end;
    const uint city = child->parent[exit];
    const uint before =
        start == end ? walk->from : child->parent[cld_beside(child, exit, !walk->backward)];
    global const cld_city *to = child->at->joints[city].to;
    const uint entry = child->at->position[to[CLD_SYMMETRIC && to[0] == before]];
    walk->segment = cld_segment_at(child, entry);
    walk->backward = entry != cld_segment_start(child, walk->segment);
    walk->from = city;
}

/* For a child that is one tour and differs from its parent. */
CLD_INLINE void cld_store_child(global int *row, cld_child *child) {
    cld_cut_parent(child);
    cld_walk walk = {0, false, CLD_CAPACITY};
    for (uint done = 0; done < child->segments; done++) {
        const uint start = cld_segment_start(child, walk.segment);
        const uint size = cld_segment_size(child, walk.segment);
        CLD_EACH (i, size)
            row[walk.backward ? size - 1 - i : i] =
                child->parent[cld_wrap(start + i, child->cities)];
        row += size;
        cld_walk_on(&walk, child);
    }
}

#endif
