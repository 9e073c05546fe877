/* A tour that one work group edits. All items run the same steps on the same values, and share out
 * whatever takes a loop over cities. CLD_TOUR is the address space of the tour's arrays. */
#ifndef CLD_TSP_TOUR_CL
#define CLD_TSP_TOUR_CL

#include "tsp/map.cl"

#if CLD_CAPACITY <= 0xFFFF
typedef ushort cld_city;
#else
typedef uint cld_city;
#endif

#if CLD_TOUR_IS_LOCAL
#define CLD_TOUR local
#define CLD_SYNC_TOUR() CLD_SYNC()
#else
#define CLD_TOUR global
#define CLD_SYNC_TOUR() CLD_SYNC_GLOBAL()
#endif

#define CLD_QUEUE_SIZE 512
#define CLD_JOURNAL_SIZE 256

typedef struct cld_tour_arrays {
    cld_city order[CLD_CAPACITY];
    cld_city position[CLD_CAPACITY];
    uchar is_queued[CLD_CAPACITY];
} cld_tour_arrays;

typedef struct cld_reversal {
    cld_city first, length;
} cld_reversal;

/* An exchange of two or three edges, named as by Lin and Kernighan: (t1, t2), (t3, t4) and (t5, t6)
 * go, and (t2, t3), (t4, t5) and (t6, t1) come. */
typedef enum cld_move_kind {
    CLD_TWO_OPT,       /* t1 [t2..t4] t3 reverses its segment */
    CLD_TWO_OPT_TWICE, /* and then reverses [t4..t6] */
    CLD_OR_OPT,        /* t1 [t2..t5] [t6..t3] t4 swaps its segments */
    CLD_OR_OPT_TURNED  /* t1 [t2..t6] [t5..t3] t4 reverses each */
} cld_move_kind;

typedef struct cld_move {
    long gain;
    uint t1, t2, t3, t4, t5, t6;
    uint kind;
    uint backward; /* t2 comes before t1 in the tour */
} cld_move;

typedef struct cld_tour_notes {
    cld_move winner;
    long sums[CLD_GROUP];
    uint bid;
    cld_city queue[CLD_QUEUE_SIZE]; /* cities whose surroundings have changed */
    cld_reversal journal[CLD_JOURNAL_SIZE];
} cld_tour_notes;

typedef struct cld_tour {
    uint cities;
    CLD_TOUR cld_tour_arrays *at;
    local cld_tour_notes *notes;
    long length;
    bool mirrored; /* the tour runs from the array's end to its start */
    uint head;     /* of the queue; all items know it, and its tail */
    uint tail;
    uint reversals; /* since the last commit */
} cld_tour;

CLD_INLINE uint cld_wrap(uint position, uint cities) {
    return position < cities ? position : position - cities;
}

CLD_INLINE uint cld_next(const cld_tour *tour, uint city, bool backward) {
    const uint step = backward != tour->mirrored ? tour->cities - 1 : 1;
    return tour->at->order[cld_wrap(tour->at->position[city] + step, tour->cities)];
}

/* How many steps lead from one city to another. */
CLD_INLINE uint cld_steps(const cld_tour *tour, uint from, uint to, bool backward) {
    const uint a = tour->at->position[from];
    const uint b = tour->at->position[to];
    return cld_wrap(tour->cities + (backward != tour->mirrored ? a - b : b - a), tour->cities);
}

/* The largest of the items' bids. */
CLD_INLINE uint cld_highest_bid(const cld_tour *tour, uint bid) {
#if CLD_GROUP > 1
    if (CLD_ITEM == 0)
        tour->notes->bid = 0;
    CLD_SYNC();
    if (bid != 0)
        atomic_max(&tour->notes->bid, bid);
    CLD_SYNC();
    bid = tour->notes->bid;
    CLD_SYNC();
#endif
    return bid;
}

CLD_INLINE void cld_load_tour(cld_tour *tour, global const int *row) {
    CLD_EACH (i, tour->cities) {
        const uint city = row != 0 ? row[i] : i;
        tour->at->order[i] = city;
        tour->at->position[city] = i;
        tour->at->is_queued[i] = false;
    }
    CLD_SYNC_TOUR();
}

CLD_INLINE void cld_store_tour(global int *row, const cld_tour *tour) {
    CLD_EACH (i, tour->cities)
        row[i] = tour->at->order[tour->mirrored ? tour->cities - 1 - i : i];
}

CLD_INLINE void cld_measure_tour(cld_tour *tour, const cld_map *map) {
    long sum = 0;
    CLD_EACH (city, tour->cities > 1 ? tour->cities : 0)
        sum += cld_cost(map, city, cld_next(tour, city, false));
    tour->notes->sums[CLD_ITEM] = sum;
    CLD_SYNC();
    tour->length = 0;
    for (uint item = 0; item < CLD_GROUP; item++)
        tour->length += tour->notes->sums[item];
}

CLD_INLINE void cld_reverse(const cld_tour *tour, uint first, uint length) {
    CLD_SYNC_TOUR();
    CLD_EACH (i, length / 2) {
        const uint left = cld_wrap(first + i, tour->cities);
        const uint right = cld_wrap(first + length - 1 - i, tour->cities);
        const uint a = tour->at->order[left];
        const uint b = tour->at->order[right];
        tour->at->order[left] = b;
        tour->at->order[right] = a;
        tour->at->position[a] = right;
        tour->at->position[b] = left;
    }
    CLD_SYNC_TOUR();
}

/* Reverses the path from b to c, where a is b's neighbour outside it. Reversing the rest gives the
 * same cycle, so the shorter is taken, and the tour's direction is lost. */
CLD_INLINE void cld_flip(cld_tour *tour, uint a, uint b, uint c) {
    const bool rising = cld_wrap(tour->at->position[a] + 1, tour->cities) == tour->at->position[b];
    uint first = tour->at->position[rising ? b : c];
    uint length =
        cld_wrap(tour->cities + tour->at->position[rising ? c : b] - first, tour->cities) + 1;
    if (2 * length > tour->cities) {
        first = cld_wrap(first + length, tour->cities);
        length = tour->cities - length;
    }
    if (CLD_ITEM == 0 && tour->reversals < CLD_JOURNAL_SIZE) {
        tour->notes->journal[tour->reversals].first = first;
        tour->notes->journal[tour->reversals].length = length;
    }
    tour->reversals++;
    cld_reverse(tour, first, length);
}

/* Queues the ends of a move's edges. A full queue drops them, which only costs some quality. */
CLD_INLINE void cld_queue_move(cld_tour *tour, const cld_move *move) {
    if (CLD_ITEM == 0) {
        const uint cities[] = {move->t1, move->t2, move->t3, move->t4, move->t5, move->t6};
        for (uint i = 0; i < 6; i++) {
            if (!tour->at->is_queued[cities[i]] && tour->tail - tour->head < CLD_QUEUE_SIZE) {
                tour->at->is_queued[cities[i]] = true;
                tour->notes->queue[tour->tail++ % CLD_QUEUE_SIZE] = cities[i];
            }
        }
    }
    tour->tail = cld_highest_bid(tour, tour->tail);
}

CLD_INLINE uint cld_pop_city(cld_tour *tour) {
    const uint city = tour->notes->queue[tour->head++ % CLD_QUEUE_SIZE];
    if (CLD_ITEM == 0)
        tour->at->is_queued[city] = false;
    return city;
}

#define CLD_MOST_REVERSALS 3 /* in one move */

CLD_INLINE void cld_apply(cld_tour *tour, const cld_move *m) {
    const bool is_turned = m->kind == CLD_OR_OPT_TURNED;
    cld_flip(tour, m->t1, m->t2, m->kind == CLD_OR_OPT ? m->t3 : is_turned ? m->t6 : m->t4);
    if (m->kind == CLD_TWO_OPT_TWICE) {
        cld_flip(tour, m->t1, m->t4, m->t6);
    } else if (is_turned) {
        cld_flip(tour, m->t2, m->t5, m->t3);
    } else if (m->kind == CLD_OR_OPT) {
        cld_flip(tour, m->t1, m->t3, m->t6);
        cld_flip(tour, m->t3, m->t5, m->t2);
    }
    /* t6 now follows t1 as t2 did; in a 2-opt move t6 is t4. */
    tour->mirrored ^= cld_next(tour, m->t1, m->backward) != m->t6;
    tour->length -= m->gain;
    cld_queue_move(tour, m);
}

/* Goes back to `before`, a copy of the tour from when its journal was empty. */
CLD_INLINE void cld_undo(cld_tour *tour, const cld_tour *before) {
    while (tour->reversals > 0) {
        const cld_reversal last = tour->notes->journal[--tour->reversals];
        cld_reverse(tour, last.first, last.length);
    }
    tour->length = before->length;
    tour->mirrored = before->mirrored;
}

#endif
