/* A generation in which each member makes one trial, and gives way to it unless it is worse. The
 * file that includes this one says how a trial is made, by defining:
 *
 *   cld_rates, cld_recipe    its settings, and what it picks for one trial
 *   cld_choose_recipe        by the member's own item
 *   cld_make_trials          by the group, for a tile
 *   cld_note_outcome         by the member's own item, once the trial is scored
 *   cld_begin_run, cld_learn by the island's keeper
 *   CLD_CAN_PROBE            whether it has the functions of de_probes.cl
 *   CLD_SETS_TRIALS_ASIDE    whether the row set aside is the last trial, or the last one replaced
 *
 * In a launch of one generation, group 0 is the monitor, the next are the islands' keepers, and
 * each of the rest takes a tile. In a span, a keeper also takes its island's tiles, and the
 * generations alternate between the spare buffers and the new ones. */
#include "evolve/algorithms/trials_keeper.cl"

#define CLD_TRIALS_PARAMETERS                                                                      \
    CLD_RELAY_PARAMETERS, cld_trials_shape shape, cld_rates rates, global uchar *odd_own,   \
        global uchar *even_own, global uchar *spare_rows, global cld_score *spare_scores,               \
        global uchar *spare_own, cld_tables restrict tables

CLD_INLINE cld_view cld_view_of(const cld_step *step, global const uchar *rows,
                                global const cld_score *scores, global const uchar *own) {
    const size_t island = step->island;
    const size_t first = island * step->batch.population;
    const cld_view view = {
        (global uchar *)CLD_ROW(rows, first), (global cld_score *)scores + first,
        (global cld_island *)own + island,
        (global uchar *)own + step->shape.notes_at + island * step->shape.noted * CLD_NOTE_BYTES,
        (global uchar *)CLD_ROW(own + step->shape.aside_at, island * step->shape.aside)};
    return view;
}

CLD_INLINE bool cld_is_fresh(const cld_step *step) {
    return cld_is_new_island(step) || step->old.island->is_spent;
}

CLD_INLINE bool cld_is_probing(const cld_step *step) {
    return CLD_CAN_PROBE && !cld_is_fresh(step) && step->old.island->probed > 0;
}

/* Whether the trials replace their members whatever they score. */
CLD_INLINE bool cld_is_uncontested(const cld_step *step) {
    return cld_is_fresh(step) || cld_is_probing(step);
}

/* All items call it. Afterwards each can read its own trials. */
CLD_INLINE void cld_propose(CLD_VAR uchar *stage, local cld_recipe *recipes, const cld_step *step,
                            const cld_tile *tile, const cld_rates *rates) {
    const bool is_fresh = cld_is_fresh(step);
    cld_tile bred = *tile;
    bred.count = cld_is_uncontested(step) ? 0 : tile->count;
    CLD_EACH_OWN(t, bred.count)
    recipes[t] = cld_choose_recipe(step, tile->candidate + t, rates);
    CLD_SYNC_STAGE();
    cld_make_trials(stage, recipes, step, &bred, rates);
#if CLD_CAN_PROBE
    cld_make_probes(stage, step, tile, cld_is_probing(step) ? tile->count : 0);
#else
    CLD_SYNC_STAGE();
#endif
    CLD_EACH_OWN(t, tile->count) {
        CLD_VAR uchar *trial = CLD_STAGED(stage, t);
        if (!is_fresh) {
            cld_normalize_all(trial, step->tables);
        } else if (tile->slot + t < step->batch.given) {
#pragma unroll 1
            for (uint piece = 0; piece < CLD_ROW_PIECES; piece++)
                cld_load_piece(trial, CLD_ROW(step->old.rows, tile->candidate + t), piece);
        } else {
            cld_rng rng =
                cld_stream(&step->batch, tile->island, tile->candidate + t, CLD_FOR_VARIATION);
            cld_draw_candidate(trial, step->tables, &rng);
        }
    }
}

/* Picks between a member and its trial, and returns the summary of that. A fault wins. */
CLD_INLINE cld_summary cld_contest(local uint *outcome, cld_score member, cld_score trial,
                                   cld_recipe recipe, const cld_step *step, uint index) {
    const bool is_uncontested = cld_is_uncontested(step);
    global const cld_island *island = step->old.island;
    const cld_score eased_member = cld_ease(member, island), eased_trial = cld_ease(trial, island);
    /* Whatever the slack, a new best is never lost. */
    const bool wins =
        is_uncontested || !cld_is_better(eased_member, eased_trial) ||
        (island->slack.value > 0 && cld_is_better(trial, member) &&
         cld_beats(trial.goal[0], trial.violation, island->best.value, island->violation.value));
    *outcome = wins;
    step->new.scores[index] = wins ? trial : member;
    cld_note_outcome(step, index, recipe, eased_member, eased_trial, is_uncontested);
    const bool scores_both = CLD_NOISY && step->batch.generation > 0;
    cld_summary summary = cld_summary_of(
        wins ? trial : member, step->island * step->batch.population + index, 1 + scores_both);
    summary.nan_count =
        (trial.violation == CLD_NO_VALUE) + (scores_both && member.violation == CLD_NO_VALUE);
    return summary;
}

/* Writes one piece of a member's new row, and of the row that it has set aside. */
CLD_INLINE void cld_keep_piece(const cld_step *step, uint index, uint piece, cld_piece trial,
                               bool has_won, bool is_uncontested) {
    const size_t at = (size_t)index * CLD_ROW_PIECES + piece;
    global const cld_piece *old = (global const cld_piece *)step->old.rows;
    if (index < step->shape.aside) {
        global const cld_piece *from = has_won ? old : (global const cld_piece *)step->old.aside;
        ((global cld_piece *)step->new.aside)[at] =
            CLD_SETS_TRIALS_ASIDE || is_uncontested ? trial : from[at];
    }
    ((global cld_piece *)step->new.rows)[at] = has_won ? trial : old[at];
}

#if CLD_FUSED

CLD_INLINE cld_summary cld_try_tile(CLD_VAR uchar *stage, local cld_recipe *recipes,
                                    local uint *outcomes, const cld_step *step,
                                    const cld_tile *tile, cld_env env) {
    cld_summary mine = cld_empty_summary();
    CLD_EACH_PACK(t, tile->count) {
        cld_score pack[CLD_LANES];
        cld_score_lanes(pack, env, stage, &step->batch, tile, t);
        for (uint lane = 0; lane < CLD_LANES && t + lane < tile->count; lane++) {
            const uint index = tile->candidate + t + lane;
            mine = cld_merge(mine, cld_contest(&outcomes[t + lane], step->old.scores[index],
                                               pack[lane], recipes[t + lane], step, index));
        }
    }
    CLD_SYNC_STAGE();
    CLD_SYNC();
    const bool is_uncontested = cld_is_uncontested(step);
    CLD_EACH_PART (t, piece, tile->count, CLD_ROW_PIECES)
        cld_keep_piece(step, tile->candidate + t, piece,
                       cld_staged_piece(CLD_STAGED(stage, t), piece), outcomes[t], is_uncontested);
    return mine;
}

#else

/* Leaves the trials in the spare rows, and after them the members if those are scored again. */
CLD_INLINE void cld_hand_over(global uchar *spare_rows, global cld_score *spare_scores,
                              CLD_VAR const uchar *stage, const cld_step *step,
                              const cld_tile *tile) {
    const size_t again = tile->slot + (size_t)step->batch.islands * step->batch.population;
    cld_store_stage(CLD_ROW(spare_rows, tile->slot), stage, tile->count);
    /* A new island has no members yet, and only valid rows may be scored. */
    CLD_SYNC_GLOBAL();
    global const uchar *members = cld_is_new_island(step)
                                      ? CLD_ROW(spare_rows, tile->slot)
                                      : CLD_ROW(step->old.rows, tile->candidate);
    CLD_EACH (t, tile->count) {
        spare_scores[tile->slot + t] = cld_fault_score(0);
        if (CLD_NOISY)
            spare_scores[again + t] = cld_fault_score(0);
    }
    CLD_EACH (i, CLD_NOISY ? tile->count * CLD_ROW_PIECES : 0)
        ((global cld_piece *)CLD_ROW(spare_rows, again))[i] =
            ((global const cld_piece *)members)[i];
}

/* Follows the scoring of the spare rows. */
CLD_KERNEL cld_trials_settle(CLD_TRIALS_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    local uint outcomes[CLD_MAX_TILE];
    const cld_relay relay = {0, first_group + get_group_id(0)};
    CLD_DECLARE_LAP(relay);
    CLD_DECLARE_TWICE(relay, uchar, own);
    if (!CLD_TOLD_TO_HALT) {
        const cld_tile tile = cld_tile_at(&batch, relay.role);
        cld_step step = {batch, shape, tile.island, .tables = tables};
        step.old = cld_view_of(&step, old_rows, old_scores, old_own);
        step.new = cld_view_of(&step, rows, scores, own);
        const bool is_uncontested = cld_is_uncontested(&step);
        global const cld_score *members =
            CLD_NOISY ? spare_scores + (size_t)batch.islands * batch.population : old_scores;
        cld_summary mine = cld_empty_summary();
        CLD_EACH (t, tile.count) {
            cld_recipe recipe = {0};
            if (!is_uncontested)
                recipe = cld_choose_recipe(&step, tile.candidate + t, &rates);
            mine = cld_merge(mine, cld_contest(&outcomes[t], members[tile.slot + t],
                                               spare_scores[tile.slot + t], recipe, &step,
                                               tile.candidate + t));
        }
        CLD_SYNC();
        CLD_EACH (i, tile.count * CLD_ROW_PIECES)
            cld_keep_piece(&step, tile.candidate + i / CLD_ROW_PIECES, i % CLD_ROW_PIECES,
                           ((global const cld_piece *)CLD_ROW(spare_rows, tile.slot))[i],
                           outcomes[i / CLD_ROW_PIECES], is_uncontested);
        cld_publish_summary(summaries, &tile, mine, pad);
    }
}

#endif

CLD_KERNEL cld_trials_generation(CLD_TRIALS_PARAMETERS, CLD_ENV_PARAMETERS) {
    local cld_recipe recipes[CLD_MAX_TILE];
    local uint outcomes[CLD_MAX_TILE];
    CLD_DECLARE_STAGE_WITH(stage, pad);
    CLD_EACH_ROLE(relay) {
    CLD_DECLARE_LAP(relay);
    CLD_DECLARE_TWICE(relay, uchar, own);
    const uint group = relay.role;
    const bool halted = relay.lap == 0 && CLD_HALTED;
 TR_BEGIN
    if (group == 0) {
        CLD_MONITOR_IF(halted, pad);
    } else if (!halted) {
        const bool keeps = group <= batch.islands;
        const uint first_tile = keeps ? (group - 1) * batch.tiles : group - 1 - batch.islands;
        const uint end_tile = first_tile + (!keeps ? 1 : CLD_SPANS && batch.span > 1 ? batch.tiles : 0);
        cld_step step = {batch, shape, cld_tile_at(&batch, first_tile).island, .tables = tables};
        const uint first_summary = step.island * (batch.tiles + 1);
        global const cld_summary *before = old_summaries;
        cld_summary champion = cld_empty_summary();
        step.new = cld_view_of(&step, old_rows, old_scores, old_own);
        CLD_DECLARE_ENV(env);

        uint age = CLD_SPANS ? batch.span - 1 : 0;
#pragma unroll 1
        do {
            global cld_summary *now = summaries + (size_t)age * batch.islands * (batch.tiles + 1);
            step.old = step.new;
            step.new = age % 2 == 0 ? cld_view_of(&step, rows, scores, own)
                                    : cld_view_of(&step, spare_rows, spare_scores, spare_own);
            if (keeps) {
                const uint count = cld_is_new_island(&step) ? 0 : batch.tiles;
                const cld_summary old =
                    cld_merge_group(cld_merge_share(before + first_summary, count), count, pad);
#if CLD_SPANS
                if (before != old_summaries &&
                    cld_beats(old.best, old.violation, champion.best, champion.violation)) {
                    champion = old;
                    cld_copy_row(
                        CLD_ROW(rows, cld_champion_slot(&batch, batch.islands, step.island)),
                        CLD_ROW(step.old.rows, old.best_slot % batch.population));
                }
#endif
                cld_keep_island(&step, old, &rates, pad);
                if (CLD_ITEM == 0)
                    now[first_summary + batch.tiles] = cld_empty_summary();
            }
#pragma unroll 1
            for (uint index = first_tile; index < end_tile; index++) {
                const cld_tile tile = cld_tile_at(&batch, index);
                CLD_VAR uchar *stage =
                    CLD_OPEN_STAGE(stage, CLD_FUSED ? CLD_ROW(step.new.rows, tile.candidate)
                                                    : CLD_ROW(spare_rows, tile.slot));
                TR(1)
 cld_warm_data(env, tile.count);
                cld_propose(stage, recipes, &step, &tile, &rates);
                TR(2)
#if CLD_FUSED
                const cld_summary mine = cld_try_tile(stage, recipes, outcomes, &step, &tile, env);
                TR(5)
 CLD_SYNC();
                cld_publish_summary(now, &tile, mine, pad);
#else
                cld_hand_over(spare_rows, spare_scores, stage, &step, &tile);
#endif
                CLD_SYNC_GLOBAL();
            }
            before = now;
            step.batch.generation++;
            step.batch.old_islands = batch.islands;
        } while (age-- > 0);
    }
    TR_END
    CLD_END_ROLE(relay);
    }
}
