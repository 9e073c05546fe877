/* The MAX-MIN ant system of Stuetzle and Hoos (2000), with local search.
 *
 * In a round every ant builds a tour along edges that are short and rich in pheromone, and improves
 * it. Then pheromone evaporates, down to a floor, and one good tour lays more. A colony that has
 * stalled starts afresh. An island is a colony, whose first slot keeps its best tour.
 *
 * A round is one generation, or as many as a huge tour's local search takes. */
#include "tsp/member.cl"

#define CLD_COLONY_PATIENCE 250 /* in rounds */

/* Pheromone lies between this over the cities and 1, the level of an edge that is always laid. */
#define CLD_PHEROMONE_FLOOR 0.5F

#define CLD_ANTS_PARAMETERS                                                                        \
    CLD_TOUR_PARAMETERS, float evaporation, float greed,                                           \
        global const cld_colony *restrict old_colonies, global const float *restrict old_levels,   \
        global cld_colony *colonies, global float *levels, global cld_trails *trails

CLD_INLINE uint cld_part_of_round(ulong generation, uint cities) {
    return generation % ((cities + CLD_SWEEP - 1) / CLD_SWEEP);
}

/* The round's best tour lays the pheromone at first, and the colony's best ever more often. */
CLD_INLINE bool cld_is_bests_turn(uint age) {
    const uint stage_ends[] = {25, 75, 125, 250, UINT_MAX};
    const uint intervals[] = {25, 5, 3, 2, 1};
    uint stage = 0;
    while (age > stage_ends[stage])
        stage++;
    return age % intervals[stage] == 0;
}

/* Notes in each city's last two ways where the tour leads from it. */
CLD_INLINE void cld_mark_tour(global cld_trails *trails, global const int *row, uint cities) {
    CLD_EACH (i, cities) {
        const uint city = row != 0 ? row[i] : i;
        const uint next = row != 0 ? row[cld_wrap(i + 1, cities)] : city;
        const uint before =
            row != 0 && CLD_SYMMETRIC ? row[cld_wrap(i + cities - 1, cities)] : city;
        trails[city].city[CLD_NEIGHBORS] = next;
        trails[city].city[CLD_NEIGHBORS + 1] = before;
    }
    CLD_SYNC_GLOBAL();
}

/* Updates one city's pheromone, or without `old` resets it, and works out its ways' appeal. */
CLD_INLINE void cld_lay_trails(global cld_trails *ways, global float *levels,
                               global const float *old, const cld_map *map, uint city,
                               float evaporation, float greed) {
    const uint laid[2] = {cld_edge_place(map, city, ways->city[CLD_NEIGHBORS]),
                          cld_edge_place(map, city, ways->city[CLD_NEIGHBORS + 1])};
    for (uint i = 0; i < CLD_EDGES_A_CITY; i++) {
        const bool is_laid = i == laid[0] || (CLD_SYMMETRIC && i == laid[1]);
        levels[i] = old == 0 ? 1
                             : fmax(old[i] + evaporation * (is_laid - old[i]),
                                    CLD_PHEROMONE_FLOOR / map->cities);
    }

    /* Costs are shifted to be positive, and taken as multiples of the cheapest to stay in range. */
    global const int2 *near = cld_neighbors(map, city, false);
    const long cheapest = near[0].y;
    const long shift = max(1 - cheapest, 0L);
    for (uint i = 0; i < CLD_WAYS; i++) {
        const uint place = i < CLD_NEIGHBORS ? i : laid[i - CLD_NEIGHBORS];
        const uint to = i < CLD_NEIGHBORS ? near[i].x : ways->city[i];
        float appeal = 0;
        if (i < CLD_NEIGHBORS || (place >= CLD_NEIGHBORS && to != city)) {
            const long cost = i < CLD_NEIGHBORS ? near[i].y : cld_cost(map, city, to);
            const float nearness = (float)(cheapest + shift) / (float)(max(cost, cheapest) + shift);
            appeal = levels[place] * (greed == 2 ? nearness * nearness : powr(nearness, greed));
        }
        ways->city[i] = to;
        ways->appeal[i] = appeal;
    }
}

/* Group 0 is the monitor. Each other group opens a round for one colony, or carries its state over
 * to the next part of one. */
CLD_KERNEL cld_ants_lay(CLD_ANTS_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    const uint group = first_group + get_group_id(0);
    if (group == 0) {
        CLD_MONITOR(pad);
    } else if (!CLD_HALTED) {
        const cld_map map = CLD_MAP;
        const uint island = group - 1;
        cld_colony colony = old_colonies[island];
        levels += (size_t)island * cities * CLD_EDGES_A_CITY;
        old_levels += (size_t)island * cities * CLD_EDGES_A_CITY;
        trails += (size_t)island * cities;
        if (cld_part_of_round(batch.generation, cities) != 0) {
            CLD_EACH (i, cities * CLD_EDGES_A_CITY)
                levels[i] = old_levels[i];
        } else {
            const bool is_new = batch.generation == 0 || colony.since_best >= CLD_COLONY_PATIENCE;
            global const int *laying = 0;
            if (is_new) {
                colony = (cld_colony){LONG_MAX};
            } else {
                const cld_summary ants =
                    cld_survey(old_summaries, &batch, island, 1, batch.population, pad);
                const cld_summary all = cld_merge(old_summaries[island * (batch.tiles + 1)], ants);
                colony =
                    (cld_colony){all.best, colony.age + 1,
                                 all.best < colony.best ? 0 : colony.since_best + 1, all.best_slot};
                const bool is_bests_turn = colony.age == 1 || cld_is_bests_turn(colony.age);
                laying = CLD_CITIES_OF(old_rows, is_bests_turn ? all.best_slot : ants.best_slot);
            }
            cld_mark_tour(trails, laying, cities);
            CLD_EACH (city, cities)
                cld_lay_trails(trails + city, levels + city * CLD_EDGES_A_CITY,
                               is_new ? 0 : old_levels + city * CLD_EDGES_A_CITY, &map, city,
                               evaporation, greed);
        }
        if (CLD_ITEM == 0)
            colonies[island] = colony;
    }
}

CLD_KERNEL cld_ants_walk(CLD_ANTS_PARAMETERS) {
    local cld_tour_notes notes;
    CLD_TOUR_ROOM;
    if (!CLD_HALTED) {
        const cld_map map = CLD_MAP;
        const cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
        const cld_colony colony = colonies[tile.island];
        const uint part = cld_part_of_round(batch.generation, cities);
        const bool keeps_best = part == 0 && colony.age > 0 && tile.candidate == 0;
        const bool is_new = part == 0 && !keeps_best && tile.slot >= batch.given;
        const uint source = keeps_best ? colony.best_slot : tile.slot;
        cld_rng rng = cld_stream(&batch, tile.island, tile.candidate, CLD_FOR_VARIATION);
        cld_tour tour = {cities, CLD_TOUR_ARRAYS(tile.slot), &notes};
        cld_begin_tour(&tour, &map, is_new ? 0 : CLD_CITIES_OF(old_rows, source),
                       trails + (size_t)tile.island * cities, &rng);
        cld_sweep(&tour, &map, part, CLD_SWEEP);
        cld_store_tour((global int *)CLD_ROW(rows, tile.slot), &tour);
        cld_publish_length(scores, summaries, &batch, &tile, tour.length, 1);
    }
}
