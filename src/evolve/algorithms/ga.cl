/* One generation of the genetic algorithm in one launch. Group 0 is the monitor, the next are the
 * islands' keepers, and each of the rest breeds a tile of children:
 *
 * 1. each item picks the parents of its own children;
 * 2. the group crosses them together, so that it reads the parents' rows in wide, adjacent loads;
 * 3. each item finishes its own children on the stage: permutations, mutation and repair;
 * 4. the group stores the tile together, and each item scores its own children from the stage.
 *
 * With local search, scoring is left to the walk that follows. */
#include "evolve/algorithms/ga.h"
#include "evolve/evaluator.cl"
#include "evolve/operators/breeding.cl"
#include "evolve/relay.cl"

#include "evolve/algorithms/ga_keeper.cl"
#include "evolve/algorithms/ga_selection.cl"

#define CLD_SCORES_CHILDREN (CLD_FUSED && !CLD_LOCAL_SEARCH)

CLD_INLINE cld_parents cld_choose_parents(const cld_batch *batch, const cld_tile *tile, uint t,
                                          bool collapsed, const cld_ga_rates *rates,
                                          cld_supply *supply, global const cld_score *old_scores,
                                          global const ulong *wheel) {
    cld_parents parents = {CLD_NO_SLOT, CLD_NO_SLOT};
    if (batch->generation == 0) {
        if (tile->slot + t < batch->given)
            parents.mother = tile->slot + t;
    } else {
        cld_rng rng = cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_SELECTION);
        const uint first = tile->island * batch->population;
        const bool is_supplied =
            CLD_GROUP == 1 && cld_has_short_tournaments(batch->population, rates);
        const uint luck = is_supplied ? cld_take_block(supply, t, 0, 3).x : cld_rng_u32(&rng);
        const bool is_crossed = cld_unit_f32(luck) < rates->variation.crossover_rate;
        const uint2 picks =
            is_supplied
                ? cld_by_short_tournament(old_scores + first, batch->population,
                                          rates->tournament_size, supply, t)
                : cld_select(old_scores + first, wheel + first, batch->population, rates, &rng);
        /* Asked last, so that the loads of the selection need not wait for the answer. */
        const bool is_bred =
            !collapsed | (tile->candidate + t < batch->population - rates->reseeded);
        parents.mother = is_bred ? first + picks.x : CLD_NO_SLOT;
        parents.father = is_bred & is_crossed ? first + picks.y : CLD_NO_SLOT;
    }
    return parents;
}

CLD_KERNEL cld_ga_generation(CLD_RELAY_PARAMETERS, cld_ga_rates rates,
                             global cld_ga_island *islands, global const ulong *restrict wheel,
                             cld_tables restrict tables, CLD_ENV_PARAMETERS) {
    local cld_parents families[CLD_MAX_TILE];
    CLD_DECLARE_STAGE_WITH(stage, pad);
    CLD_EACH_ROLE (relay) {
        CLD_DECLARE_LAP(relay);
        const uint group = relay.role;
        const bool halted = relay.lap == 0 && CLD_HALTED;
        global const cld_ga_island *old_islands =
            islands + (batch.generation + 1) % 2 * batch.islands;

        if (group == 0) {
            CLD_MONITOR_IF(halted, pad);
        } else if (halted) {
            /* An earlier launch of this batch met a limit. */
        } else if (group <= batch.islands) {
            const uint island = group - 1;
            global cld_summary *summary = &summaries[island * (batch.tiles + 1) + batch.tiles];
            if (batch.generation > 0) {
                const cld_ga_island before = old_islands[island];
                const cld_summary best = cld_keep_elites(&batch, island, old_rows, old_scores,
                                                         old_summaries, rows, scores, summary, pad);
                const cld_ga_island state =
                    cld_watch_island(before, best, &batch, island, &rates, old_rows, tables, pad);
                if (CLD_ITEM == 0)
                    islands[batch.generation % 2 * batch.islands + island] = state;
            } else if (CLD_ITEM == 0) {
                *summary = cld_empty_summary();
            }
        } else {
            const cld_tile tile = cld_tile_at(&batch, group - 1 - batch.islands);
            CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(rows, tile.slot));
            CLD_DECLARE_ENV(env);
            cld_warm_data(env, tile.count);

            const bool collapsed = old_islands[tile.island].collapsed;
            cld_supply supply;
            cld_open_supply(&supply, &batch, &tile, CLD_FOR_SELECTION);
            CLD_EACH_OWN(t, tile.count)
            families[t] =
                cld_choose_parents(&batch, &tile, t, collapsed, &rates, &supply, old_scores, wheel);
            CLD_SYNC_STAGE();

            cld_cross_tile(stage, families, &batch, &tile, &rates.variation, old_rows, tables);
            CLD_SYNC_STAGE();

            CLD_EACH_OWN(t, tile.count) {
                cld_rng rng =
                    cld_stream(&batch, tile.island, tile.candidate + t, CLD_FOR_VARIATION);
                cld_begin_candidate(env, &batch, &tile, t, CLD_FOR_OPERATORS);
                cld_finish_child(CLD_STAGED(stage, t), families[t], batch.generation > 0,
                                 &rates.variation, old_rows, tables, env, &rng);
                if (CLD_USER_OPERATORS || !CLD_SCORES_CHILDREN)
                    scores[tile.slot + t] = cld_fault_score((int)cld_lane(env->cld_fault, 0));
            }
            cld_store_stage(CLD_ROW(rows, tile.slot), stage, tile.count);
#if CLD_SCORES_CHILDREN
            const cld_summary mine =
                cld_score_stage(scores, env, stage, &batch, &tile, CLD_USER_OPERATORS);
            CLD_SYNC();
            cld_publish_summary(summaries, &tile, mine, pad);
#endif
        }
        CLD_END_ROLE(relay);
    }
}
