/* One generation of the memetic genetic algorithm for tours, in one launch. Group 0 is the monitor,
 * and each other group owns a tour.
 *
 * The tour has several children in turn, each by crossover with a mate or by mutation, followed by
 * local search. A child that is no longer than its parent takes its place. Competing only with the
 * parent keeps the population varied, and never loses the best tour. */
#include "tsp/breed.cl"
#include "tsp/member.cl"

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
        crossed = cld_cross_tours(tour, map, CLD_CITIES_OF(mates, mate), rng);
    }
    if (!crossed)
        cld_mutate_tour(tour, map, rng);
    cld_improve(tour, map, 0, 0, CLD_JOURNAL_SIZE);
    if (tour->length > parent.length)
        cld_undo(tour, &parent);
}

/* Until the first local search is through, `children` is 0. */
CLD_KERNEL cld_memetic_generation(CLD_TOUR_PARAMETERS, uint children, float crossover_rate) {
    local union {
        cld_summary pad[CLD_GROUP];
        cld_tour_notes notes;
    } memory;
    CLD_TOUR_ROOM;
    const uint group = first_group + get_group_id(0);
    if (group == 0) {
        CLD_MONITOR(memory.pad);
    } else if (!CLD_HALTED) {
        const cld_map map = CLD_MAP;
        const cld_tile tile = cld_tile_at(&batch, group - 1);
        cld_rng rng = cld_stream(&batch, tile.island, tile.candidate, CLD_FOR_VARIATION);
        cld_tour tour = {cities, CLD_TOUR_ARRAYS(tile.slot), &memory.notes};
        global const int *row = CLD_CITIES_OF(old_rows, tile.slot);
        if (batch.generation == 0) {
            cld_begin_tour(&tour, &map, tile.slot < batch.given ? row : 0, 0, &rng);
        } else {
            cld_load_tour(&tour, row);
            tour.length = old_scores[tile.slot].goal[0];
        }

        if (children == 0)
            cld_sweep(&tour, &map, batch.generation, CLD_SWEEP);
        const uint island = tile.island * batch.population;
        for (uint child = 0; cities >= 3 && child < children; child++)
            cld_try_child(&tour, &map, CLD_ROW(old_rows, island), old_scores + island,
                          batch.population, crossover_rate, &rng);

        cld_store_tour((global int *)CLD_ROW(rows, tile.slot), &tour);
        cld_publish_length(scores, summaries, &batch, &tile, tour.length, max(children, 1U));
    }
}
