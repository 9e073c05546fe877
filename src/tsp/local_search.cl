/* 2-opt and Or-opt over neighbour lists, from a queue of cities. Or-opt here moves a segment of any
 * length; an asymmetric tour only gets the form that reverses nothing. */
#ifndef CLD_TSP_LOCAL_SEARCH_CL
#define CLD_TSP_LOCAL_SEARCH_CL

#include "tsp/tour.cl"

/* A search from t1 opens with a direction, a side of t3 on which t4 lies, and a neighbour t3. With
 * 8 neighbours each item of a GPU's group of 32 has one opening. */
#define CLD_OPENINGS (4 * CLD_NEIGHBORS)
#define CLD_OPENING_BITS 6

CLD_INLINE void cld_consider(cld_move *best, cld_move move, cld_move_kind kind, uint t6, long gain,
                             const cld_tour *tour, const cld_map *map) {
    if (t6 == move.t1 || cld_is_fixed(map, move.t5, t6))
        return;
    move.gain = gain + cld_step_cost(map, move.t5, t6, move.backward) -
                cld_step_cost(map, move.t1, t6, move.backward);
    if (move.gain > best->gain) {
        *best = move;
        best->kind = kind;
        best->t6 = t6;
    }
}

/* Completes a move whose t1 to t4 are set, and whose edges so far gain `gain`. */
CLD_INLINE void cld_close_move(cld_move *best, cld_move move, bool t4_follows, long gain,
                               const cld_tour *tour, const cld_map *map) {
    const bool backward = move.backward;
    if (!t4_follows) {
        move.gain = gain - cld_cost(map, move.t4, move.t1);
        if (move.gain > best->gain) {
            *best = move;
            best->kind = CLD_TWO_OPT;
            best->t5 = best->t6 = move.t4;
        }
    }
    global const int2 *neighbors = cld_neighbors(map, move.t4, !backward);
    const uint span = cld_steps(tour, move.t2, move.t3, backward);
    for (uint i = 0; i < CLD_NEIGHBORS; i++) {
        const long open_gain = gain - neighbors[i].y;
        if (open_gain <= 0)
            break;
        move.t5 = neighbors[i].x;
        if (move.t5 == move.t3 || move.t5 == move.t1)
            continue;
        const bool inside = cld_steps(tour, move.t2, move.t5, backward) < span;
        if (!t4_follows) {
            const uint t6 = cld_next(tour, move.t5, backward == inside);
            cld_consider(best, move, CLD_TWO_OPT_TWICE, t6, open_gain, tour, map);
        } else if (inside) {
            cld_consider(best, move, CLD_OR_OPT, cld_next(tour, move.t5, backward), open_gain, tour,
                         map);
            if (CLD_SYMMETRIC)
                cld_consider(best, move, CLD_OR_OPT_TURNED, cld_next(tour, move.t5, !backward),
                             open_gain, tour, map);
        }
    }
}

/* Finds the best move that removes an edge of t1; false if none gains. Every partial gain has to be
 * positive, which loses no improving move and prunes most of the rest. */
CLD_INLINE bool cld_find_move(cld_move *best, uint t1, const cld_tour *tour, const cld_map *map) {
    uint bid = 0;
    CLD_EACH (opening, CLD_OPENINGS) {
        const bool t4_follows = opening % 2;
        cld_move move = {.t1 = t1, .backward = opening / 2 % 2};
        move.t2 = cld_next(tour, t1, move.backward);
        const int2 neighbor = cld_neighbors(map, move.t2, !move.backward)[opening / 4];
        const long gain = cld_step_cost(map, t1, move.t2, move.backward) - neighbor.y;
        if (gain <= 0 || (!CLD_SYMMETRIC && !t4_follows))
            continue;
        move.t3 = neighbor.x;
        move.t4 = cld_next(tour, move.t3, move.backward == t4_follows);
        if (move.t4 == move.t2 || cld_is_fixed(map, t1, move.t2) ||
            cld_is_fixed(map, move.t3, move.t4))
            continue;

        cld_move found = {0};
        cld_close_move(&found, move, t4_follows,
                       gain + cld_step_cost(map, move.t3, move.t4, move.backward), tour, map);
        /* Positive floats order as their bits do. The opening makes a bid unique, so the winner
         * does not depend on the group's size. */
        const uint offer =
            as_uint((float)found.gain) >> CLD_OPENING_BITS << CLD_OPENING_BITS | opening;
        if (found.gain > 0 && offer > bid) {
            bid = offer;
            *best = found;
        }
    }
    const uint highest = cld_highest_bid(tour, bid);
#if CLD_GROUP > 1
    if (highest != 0) {
        if (bid == highest)
            tour->notes->winner = *best;
        CLD_SYNC();
        *best = tour->notes->winner;
    }
#endif
    return highest != 0;
}

/* Improves around the queued cities, and then around those from `city` up to `end`, until no move
 * gains or the tour has had `most_reversals`. */
CLD_INLINE void cld_improve(cld_tour *tour, const cld_map *map, uint city, uint end,
                            uint most_reversals) {
    while (tour->head != tour->tail || city < end) {
        const uint t1 = tour->head != tour->tail ? cld_pop_city(tour) : city++;
        cld_move move;
        if (tour->reversals + CLD_MOST_REVERSALS <= most_reversals &&
            cld_find_move(&move, t1, tour, map))
            cld_apply(tour, &move);
    }
}

#endif
