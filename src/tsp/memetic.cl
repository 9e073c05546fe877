/* One generation of the memetic genetic algorithm for tours, in one launch. Group 0 is the monitor,
 * and each other group owns a tour.
 *
 * The tour has several children in turn, each by crossover with a mate or by mutation, followed by
 * local search. A child that is no longer than its parent takes its place. Competing only with the
 * parent keeps the population varied, and never loses the best tour. */
#include "evolve/monitor.cl"
#include "tsp/breed.cl"
#include "tsp/construct.cl"
#include "tsp/local_search.cl"

CLD_INLINE void cld_try_child(cld_tour *tour, const cld_map *map, global const uchar *mates,
                              global const cld_score *mate_scores, uint population,
                              float crossover_rate, cld_rng *rng) {
    tour->reversals = 0;
    const cld_tour parent = *tour;
    bool crossed = false;
    if (cld_rng_uniform_f32(rng) < crossover_rate) {
        const uint a = cld_rng_below(rng, population);
        const uint b = cld_rng_below(rng, population);
        const uint mate = cld_is_better(mate_scores[a], mate_scores[b]) ? a : b;
        crossed = cld_cross_tours(tour, map, (global const int *)CLD_ROW(mates, mate), rng);
    }
    if (!crossed)
        cld_mutate_tour(tour, map, rng);
    cld_improve(tour, map, 0, 0, CLD_JOURNAL_SIZE);
    if (tour->length > parent.length)
        cld_undo(tour, &parent);
}

/* A new tour's first local search covers `sweep` cities a generation, so that no launch is long.
 * Until it is through, `children` is 0. */
CLD_KERNEL cld_tour_generation(CLD_SEARCH_PARAMETERS, uint sweep, uint children,
                               float crossover_rate, global cld_tour_arrays *workspace,
                               CLD_MAP_PARAMETERS) {
    local union {
        cld_summary pad[CLD_GROUP];
        cld_tour_notes notes;
    } memory;
#if CLD_TOUR_IS_LOCAL
    local cld_tour_arrays arrays;
#endif
    const uint group = first_group + get_group_id(0);
    if (group == 0) {
        CLD_MONITOR(memory.pad);
    } else if (!CLD_HALTED) {
        const cld_map map = {costs, neighbors, ranks, links};
        const cld_tile tile = cld_tile_at(&batch, group - 1);
        cld_rng rng = cld_stream(&batch, tile.island, tile.candidate, CLD_FOR_VARIATION);
#if CLD_TOUR_IS_LOCAL
        cld_tour tour = {&arrays, &memory.notes};
#else
        cld_tour tour = {workspace + tile.slot, &memory.notes};
#endif
        const bool is_new = batch.generation == 0 && tile.slot >= batch.given;
        cld_load_tour(&tour, is_new ? 0 : (global const int *)CLD_ROW(old_rows, tile.slot));
        if (is_new)
            cld_construct(&tour, &map, &rng);
        if (batch.generation == 0)
            cld_measure_tour(&tour, &map);
        else
            tour.length = old_scores[tile.slot].goal[0];

        if (CLD_CITIES >= 3 && children == 0) {
            const uint first = (uint)batch.generation * sweep;
            cld_improve(&tour, &map, first, min(first + sweep, CLD_CITIES), 8 * sweep);
        }
        const uint island = tile.island * batch.population;
        for (uint child = 0; CLD_CITIES >= 3 && child < children; child++)
            cld_try_child(&tour, &map, CLD_ROW(old_rows, island), old_scores + island,
                          batch.population, crossover_rate, &rng);

        cld_store_tour((global int *)CLD_ROW(rows, tile.slot), &tour);
        if (CLD_ITEM == 0) {
            const cld_score score = {{tour.length}, 0};
            scores[tile.slot] = score;
            summaries[tile.summary] = cld_summary_of(score, tile.slot, max(children, 1U));
            if (tile.candidate == 0)
                summaries[tile.summary + batch.tiles] = cld_empty_summary();
        }
    }
}
