/* A tour as a member of a search's population: where a kernel holds it, and how it gets there from
 * a row and back. */
#ifndef CLD_TSP_MEMBER_CL
#define CLD_TSP_MEMBER_CL

#include "evolve/monitor.cl"
#include "tsp/construct.cl"
#include "tsp/local_search.cl"

/* cld_tour_base_call() passes these. */
#define CLD_TOUR_PARAMETERS                                                                        \
    CLD_SEARCH_PARAMETERS, global cld_tour_arrays *workspace, CLD_MAP_PARAMETERS

#define CLD_CITIES_OF(rows, slot) ((global const int *)CLD_ROW(rows, slot))

/* A kernel declares the room for a tour at its top, and later takes it for a slot. */
#if CLD_TOUR_IS_LOCAL
#define CLD_TOUR_ROOM local cld_tour_arrays tour_arrays
#define CLD_TOUR_ARRAYS(slot) (&tour_arrays)
#else
#define CLD_TOUR_ROOM
#define CLD_TOUR_ARRAYS(slot) (workspace + (slot))
#endif

#define CLD_REVERSALS_A_CITY 8 /* bounds a sweep's time */

/* Takes a tour from a row, or without one builds a new tour along the `trails`, which may be 0. */
CLD_INLINE void cld_begin_tour(cld_tour *tour, const cld_map *map, global const int *row,
                               global const cld_trails *trails, cld_rng *rng) {
    cld_load_tour(tour, row);
    if (row == 0)
        cld_construct(tour, map, trails, rng);
    cld_measure_tour(tour, map);
}

/* One part of a new tour's local search, which takes `length` cities a generation. */
CLD_INLINE void cld_sweep(cld_tour *tour, const cld_map *map, uint part, uint length) {
    if (tour->cities >= 3)
        cld_improve(tour, map, part * length, min((part + 1) * length, tour->cities),
                    CLD_REVERSALS_A_CITY * CLD_SWEEP);
}

CLD_INLINE void cld_publish_length(global cld_score *scores, global cld_summary *summaries,
                                   const cld_batch *batch, const cld_tile *tile, long length,
                                   uint evaluations) {
    if (CLD_ITEM != 0)
        return;
    const cld_score score = {{length}, 0};
    scores[tile->slot] = score;
    summaries[tile->summary] = cld_summary_of(score, tile->slot, evaluations);
    if (tile->candidate == 0)
        summaries[tile->summary + batch->tiles] = cld_empty_summary();
}

/* The summary of an island's candidates from `first` up to `end`. All items call it. */
CLD_INLINE cld_summary cld_survey(global const cld_summary *summaries, const cld_batch *batch,
                                  uint island, uint first, uint end, local cld_summary *pad) {
    summaries += island * (batch->tiles + 1) + first;
    return cld_merge_group(cld_merge_share(summaries, end - first), end - first, pad);
}

#endif
