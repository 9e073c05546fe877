/* The two ends of a generation of NSGA-II or NSGA-III. The first breeds and scores the brood, as
 * ga.cl does. Then survival/ puts the pool of children and parents in order of merit, and the
 * second makes the best of them the population, in that order. */
#include "evolve/algorithms/nsga.h"
#include "evolve/evaluator.cl"
#include "evolve/monitor.cl"
#include "evolve/operators/breeding.cl"

/* The lower slot wins a duel. The starting population is in no order, so there it is one pick. */
CLD_INLINE uint cld_pick_parent(const cld_batch *batch, cld_rng *rng) {
    const uint first = cld_rng_below(rng, batch->population);
    return batch->generation == 1 ? first : min(first, cld_rng_below(rng, batch->population));
}

/* Where scores are noisy, copies of the parents follow the children in the brood. */
CLD_INLINE cld_parents cld_choose_parents(const cld_batch *batch, uint island, uint candidate,
                                          float crossover_rate) {
    const uint first = island * batch->population;
    cld_parents parents = {CLD_NO_SLOT, CLD_NO_SLOT};
    if (batch->generation == 0) {
        if (first + candidate < batch->given)
            parents.mother = first + candidate;
    } else if (candidate >= batch->population) {
        parents.mother = first + candidate - batch->population;
    } else {
        cld_rng rng = cld_stream(batch, island, candidate, CLD_FOR_SELECTION);
        parents.mother = first + cld_pick_parent(batch, &rng);
        if (cld_rng_uniform_f32(&rng) < crossover_rate)
            parents.father = first + cld_pick_parent(batch, &rng);
    }
    return parents;
}

/* Crossing members from far apart on a front finds neither the last digits nor a stretch of it that
 * was lost. So a share of the children mutate their reals by shorter or longer steps than usual. */
constant float cld_step_factors[] = {0x1p-14F, 0x1p-7F, 0x1p-5F, 0x1p-3F, 4, 8, 12, 16};

CLD_INLINE cld_variation cld_own_variation(cld_variation variation, float rescale_rate,
                                           cld_rng *rng) {
    const uint bits = cld_rng_u32(rng);
    if (cld_unit_f32(bits) < rescale_rate)
        variation.mutation_shape *=
            cld_step_factors[bits % (sizeof cld_step_factors / sizeof(float))];
    return variation;
}

CLD_KERNEL cld_nsga_breed(CLD_SEARCH_PARAMETERS, cld_batch brood, global uchar *brood_rows,
                          global cld_score *brood_scores, cld_variation variation,
                          float rescale_rate, cld_tables restrict tables, CLD_ENV_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    local cld_parents families[CLD_MAX_TILE];
    CLD_DECLARE_STAGE(stage);
    const uint group = first_group + get_group_id(0);

    if (group == 0) {
        CLD_MONITOR(pad);
    } else if (!CLD_HALTED) {
        const cld_tile tile = cld_tile_at(&brood, group - 1);
        CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(brood_rows, tile.slot));
        CLD_DECLARE_ENV(env);

        CLD_EACH_OWN(t, tile.count)
        families[t] =
            cld_choose_parents(&batch, tile.island, tile.candidate + t, variation.crossover_rate);
        CLD_SYNC_STAGE();

        cld_cross_tile(stage, families, &brood, &tile, &variation, old_rows, tables);
        CLD_SYNC_STAGE();

        CLD_EACH_OWN(t, tile.count) {
            cld_rng rng = cld_stream(&brood, tile.island, tile.candidate + t, CLD_FOR_VARIATION);
            cld_begin_candidate(env, &brood, &tile, t, CLD_FOR_OPERATORS);
            if (CLD_NOISY && tile.candidate + t >= batch.population) {
                for (uint piece = 0; piece < CLD_ROW_PIECES; piece++)
                    cld_load_piece(CLD_STAGED(stage, t), CLD_ROW(old_rows, families[t].mother),
                                   piece);
            } else {
                const cld_variation own = cld_own_variation(variation, rescale_rate, &rng);
                cld_finish_child(CLD_STAGED(stage, t), families[t], batch.generation > 0, &own,
                                 old_rows, tables, env, &rng);
            }
            if (CLD_USER_OPERATORS || !CLD_FUSED)
                brood_scores[tile.slot + t] = cld_fault_score((int)cld_lane(env->cld_fault, 0));
        }
        cld_store_stage(CLD_ROW(brood_rows, tile.slot), stage, tile.count);
#if CLD_FUSED
        cld_score_stage(brood_scores, env, stage, &brood, &tile, CLD_USER_OPERATORS);
#endif
    }
}

/* `order` has two entries for each slot, and `brood` is the size of an island's. */
CLD_KERNEL cld_nsga_survive(CLD_SEARCH_PARAMETERS, uint brood,
                            global const uchar *restrict brood_rows,
                            global const cld_score *restrict brood_scores,
                            global const cld_entry *restrict order,
                            global const uint *restrict moved) {
    local cld_summary pad[CLD_GROUP];
    if (progress->tally.halt[batch.generation % 2] == 0) {
        const cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
        const uint first = tile.island * batch.population;
        order += 2 * (size_t)first + tile.candidate;
        brood_rows = CLD_ROW(brood_rows, tile.island * brood);
        brood_scores += tile.island * brood;

        CLD_EACH (i, tile.count * CLD_ROW_PIECES) {
            const uint t = i / CLD_ROW_PIECES;
            const uint member = batch.generation > 0 ? order[t].member : tile.candidate + t;
            global const uchar *row = member < brood ? CLD_ROW(brood_rows, member)
                                                     : CLD_ROW(old_rows, first + member - brood);
            ((global cld_piece *)CLD_ROW(rows, tile.slot))[i] =
                ((global const cld_piece *)row)[i % CLD_ROW_PIECES];
        }

        cld_summary mine = cld_empty_summary();
        CLD_EACH (t, tile.count) {
            const uint member = batch.generation > 0 ? order[t].member : tile.candidate + t;
            const cld_score score =
                member < brood ? brood_scores[member] : old_scores[first + member - brood];
            scores[tile.slot + t] = score;
            mine = cld_merge(mine, cld_summary_of(score, tile.slot + t, 0));
            /* The evaluations are the brood's, whether they survived or not. */
            for (uint bred = tile.candidate + t; bred < brood; bred += batch.population) {
                mine.evaluations++;
                mine.nan_count += brood_scores[bred].violation == CLD_NO_VALUE;
            }
        }
        cld_publish_summary(summaries, &tile, mine, pad);

        if (tile.candidate == 0 && CLD_ITEM == 0) {
            cld_summary front = cld_empty_summary();
            for (uint mark = 0; batch.generation > 0 && mark < CLD_MARKS(CLD_GOALS); mark++)
                front.advances |= moved[tile.island * CLD_MARKS(CLD_GOALS) + mark];
            summaries[tile.summary + batch.tiles] = front;
        }
    }
}
