/* The launch that opens a generation of annealing. Group 0 is the monitor, the next steer the
 * islands, and each of the rest chooses where a tile of chains starts. Then the chains walk. If the
 * host scores, each makes one move here instead, and learns its fate in the next generation. */
#include "evolve/algorithms/anneal.h"
#include "evolve/evaluator.cl"
#include "evolve/monitor.cl"
#include "evolve/operators/chain.cl"
#if !CLD_ON_HOST
#include "evolve/operators/walk.cl"
#endif

#include "evolve/algorithms/anneal_cooling.cl"
#include "evolve/algorithms/anneal_steering.cl"

typedef struct cld_old_generation {
    global const uchar *rows, *states;
    global const cld_score *scores;
    global const cld_chain *chains;
} cld_old_generation;

/* Gives the row at which a chain ended the old generation. */
CLD_INLINE global const uchar *cld_resume_chain(cld_chain *chain, const cld_old_generation *old,
                                                const cld_rule *rule, uint slot) {
    *chain = old->chains[slot];
    cld_clear_notes(chain);
    if (CLD_ON_HOST && cld_judge_move(chain, rule, old->scores[slot]))
        return CLD_ROW(old->rows, slot);
    return CLD_ROW(old->states, slot);
}

/* A chain meets another, and may copy it if that is better. Over the island this resamples by
 * Boltzmann's weights, as population annealing does, and it needs no sum over the chains. */
CLD_INLINE global const uchar *cld_start_chain(cld_chain *chain, const cld_old_generation *old,
                                               const cld_rule *rule, const cld_batch *batch,
                                               const cld_tile *tile, uint t,
                                               const cld_anneal_phase *last) {
    cld_rng rng = cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_SELECTION);
    const uint slot = tile->island * batch->population + cld_rng_below(&rng, last->active);
    cld_chain rival;
    global const uchar *rivals_row = cld_resume_chain(&rival, old, rule, slot);
    global const uchar *row = cld_resume_chain(chain, old, rule, tile->slot + t);
    const cld_real lag = cld_rise(rule, cld_chain_score(&rival), cld_chain_score(chain));
    const bool has_rested = tile->candidate + t >= last->active;
    if (!has_rested && cld_can_climb(lag * last->selection, cld_rng_uniform_f32(&rng)))
        return row;
    cld_set_chain_score(chain, cld_chain_score(&rival));
    return rivals_row;
}

CLD_KERNEL cld_anneal_begin(CLD_SEARCH_PARAMETERS, cld_anneal_phase last, cld_anneal_phase phase,
                            global const uchar *old_states, global const cld_chain *old_chains,
                            global const cld_policy *old_policies,
                            global const cld_anneal_memory *old_memories, global uchar *states,
                            global cld_chain *chains, global cld_policy *policies,
                            global cld_anneal_memory *memories, global const cld_menu *menu,
                            cld_tables tables) {
    local cld_summary pad[CLD_GROUP];
    local float sums[CLD_SEEN_FIELDS];
    CLD_DECLARE_STAGE(stage);
    const uint group = first_group + get_group_id(0);

    if (group == 0) {
        CLD_MONITOR(pad);
    } else if (CLD_HALTED) {
        /* An earlier launch of this batch met a limit. */
    } else if (group <= batch.islands) {
        const uint island = group - 1;
        if (CLD_ITEM == 0)
            summaries[island * (batch.tiles + 1) + batch.tiles] = cld_empty_summary();
        const uint parts = batch.generation > 0 ? batch.tiles : 0;
        const cld_summary found = cld_merge_to_first(
            cld_merge_share(old_summaries + island * (batch.tiles + 1), parts), parts, pad);
        cld_steer(policies + island, memories + island, old_policies + island,
                  old_memories + island, old_chains + island * batch.population, found, &last,
                  &phase, menu, sums);
    } else {
        const cld_tile tile = cld_tile_at(&batch, group - 1 - batch.islands);
        CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(rows, tile.slot));
        const cld_old_generation old = {old_rows, old_states, old_scores, old_chains};
        const cld_rule rule = cld_make_rule(old_policies + tile.island, menu);
        CLD_EACH_OWN(t, tile.count) {
            const uint slot = tile.slot + t;
            CLD_VAR uchar *row = CLD_STAGED(stage, t);
            cld_rng rng = cld_stream(&batch, tile.island, tile.candidate + t, CLD_FOR_VARIATION);
            cld_chain chain = {0};
            if (batch.generation > 0)
                cld_fetch_row(row, cld_start_chain(&chain, &old, &rule, &batch, &tile, t, &last));
            else if (slot < batch.given)
                cld_fetch_row(row, CLD_ROW(old_rows, slot));
            else
                cld_draw_candidate(row, tables, &rng);
            cld_save_row(CLD_ROW(states, slot), row);
            if (CLD_ON_HOST) {
                cld_move move = phase.is_stale ? cld_no_move()
                                               : cld_draw_move(row, tables, menu, rule.marks,
                                                               cld_rng_block(&rng, 0));
                chain.trial = move.trial;
                cld_make_move(row, &move);
            }
            chains[slot] = chain;
            scores[slot] = cld_chain_score(&chain);
        }
        cld_store_stage(CLD_ROW(rows, tile.slot), stage, tile.count);
    }
}

/* Follows a generation 0 in which only the `active` chains were scored, and gives the others copies
 * of them. A GPU's thousands of chains would otherwise use up a small budget at once. */
CLD_KERNEL cld_anneal_fill(CLD_SEARCH_PARAMETERS, uint active, global uchar *states,
                           global cld_chain *chains) {
    local cld_summary pad[CLD_GROUP];
    const cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
    cld_summary mine = cld_empty_summary();
    CLD_EACH (t, tile.count) {
        const uint slot = tile.slot + t;
        const uint model = tile.island * batch.population + (tile.candidate + t) % active;
        if (model != slot) {
            for (uint i = 0; i < CLD_ROW_PIECES; i++)
                ((global cld_piece *)CLD_ROW(states, slot))[i] =
                    ((global cld_piece *)CLD_ROW(rows, slot))[i] =
                        ((global const cld_piece *)CLD_ROW(rows, model))[i];
            scores[slot] = scores[model];
            chains[slot] = chains[model];
        }
        mine = cld_merge(mine, cld_summary_of(scores[model], slot, model == slot));
    }
    cld_publish_summary(summaries, &tile, mine, pad);
}
