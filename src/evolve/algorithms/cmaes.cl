/* A generation of CMA-ES, in two launches. In the first, group 0 is the monitor and each of the
 * others brings an island's model up to date. In the second, each group samples and scores a tile.
 *
 * A generation's size is fixed, so a larger run gathers several into one round before it adapts.
 * Rounds fill two stores in turn, so that the generation after one can be dropped and bred again.
 */
#include "evolve/evaluator.cl"
#include "evolve/monitor.cl"

#include "evolve/algorithms/cmaes_model.cl"
#include "evolve/algorithms/cmaes_ranking.cl"
#include "evolve/algorithms/cmaes_run.cl"

#define CLD_CMAES_PARAMETERS                                                                       \
    CLD_SEARCH_PARAMETERS, cld_cmaes_setup setup, global cld_run *runs, global cld_quad *models,   \
        global cld_quad *stores, cld_axes axes, cld_tables restrict tables

/* Runs and models are held twice. This indexes an island's, `age` generations ago. */
#define CLD_HELD(island, age) ((batch.generation + (age)) % 2 * batch.islands + (island))
#define CLD_MODEL(island, age) (models + CLD_HELD(island, age) * CLD_MODEL_QUADS)
#define CLD_STORE(island, side) CLD_NORMALS(stores, ((size_t)(island)*2 + (side)) * setup.capacity)

/* Where an island's first run starts: at the best of its starting candidates, of which the user's
 * go before drawn ones. Islands that got none of the user's share them out. */
CLD_INLINE uint cld_starting_slot(const cld_batch *batch, uint island, uint given,
                                  global const cld_score *scores, local cld_summary *pad) {
    const uint first = island * batch->population;
    const uint count =
        given == 0 ? batch->population : min(sub_sat(given, first), batch->population);
    cld_summary mine = cld_empty_summary();
    CLD_EACH (t, count)
        mine = cld_merge(mine, cld_summary_of(scores[first + t], first + t, 0));
    const uint best = cld_merge_group(mine, count, pad).best_slot;
    return best != CLD_NO_SLOT ? best : island % max(given, 1U);
}

/* An island's share of the buffers. */
typedef struct cld_island {
    global cld_quad *model;
    global const cld_quad *old_model;
    global const cld_quad *samples; /* of the round that is being gathered, */
    global cld_score *keys;         /* and their scores */
    global cld_weight *weights;
    global uint *orders;
} cld_island;

/* Ranks and weighs a full round, finds its best sample, and says whether its run is over. */
CLD_INLINE bool cld_close_round(cld_run *run, uint *best, const cld_island *island, uint population,
                                const cld_cmaes_rates *rates, local cld_real *partial) {
    const uint count = population << run->level;
    const cld_real coarseness = cld_coarseness(island->old_model, island->model, partial);
    global const uint *order = cld_sort_samples(island->orders, island->keys, count, population);
    CLD_EACH (place, count)
        island->weights[order[place]] =
            cld_weigh(cld_rank_at(place, count, population), count,
                      CLD_NORMALS(island->samples, order[place]), rates);
    CLD_SYNC_GLOBAL();
    *best = order[0];
    run->gathered = 0;
    run->side ^= 1;
    const uint quartile = ((CLD_NOISY ? population : count) + 2) / 4;
    return cld_judge_round(run, island->keys[*best], island->keys[order[quartile]], coarseness,
                           rates);
}

CLD_KERNEL cld_cmaes_adapt(CLD_CMAES_PARAMETERS, global const cld_cmaes_rates *restrict levels,
                           global cld_score *keys, global uint *orders, global cld_weight *weights,
                           global const uint *guest) {
    local cld_summary pad[CLD_GROUP];
    local cld_real partial[CLD_PARTIAL_SUMS];
    const uint group = first_group + get_group_id(0);
    if (group == 0) {
        CLD_MONITOR(pad);
    } else if (!CLD_HALTED) {
        const uint index = group - 1;
        const size_t first = (size_t)index * setup.capacity;
        cld_run run = runs[CLD_HELD(index, 1)];
        const cld_island island = {.model = CLD_MODEL(index, 0),
                                   .old_model = CLD_MODEL(index, 1),
                                   .samples = CLD_STORE(index, run.side),
                                   .keys = keys + first,
                                   .weights = weights + first,
                                   .orders = orders + 2 * first};
        const cld_cmaes_rates rates = levels[run.level];
        const cld_rng rng = cld_stream(&batch, index, 0, CLD_FOR_ISLAND);
        CLD_EACH (t, batch.generation > 1 ? batch.population : 0)
            island.keys[run.gathered * batch.population + t] =
                old_scores[index * batch.population + t];

        uint best;
        if (batch.generation == 0) {
            run = (cld_run){cld_no_score(), cld_no_score(), cld_no_score(), .given = batch.given};
        } else if (batch.generation == 1) {
            const uint slot = cld_starting_slot(&batch, index, run.given, old_scores, pad);
            cld_begin_model(island.model, CLD_ROW(old_rows, slot), setup.first_sigma, &rng, axes,
                            tables);
        } else if (++run.gathered < 1U << run.level) {
            CLD_EACH (q, CLD_MODEL_QUADS)
                island.model[q] = island.old_model[q];
        } else if (cld_close_round(&run, &best, &island, batch.population, &rates, partial)) {
            run = cld_next_run(run, setup.levels);
            global const uchar *start = 0;
            if (index == 0 && run.level != run.wide_level && run.ticket != *guest) {
                run.ticket = *guest;
                start = (global const uchar *)guest + CLD_CMAES_GUEST_ROW;
            }
            cld_begin_model(island.model, start, cld_starting_sigma(&run, levels, &rng), &rng, axes,
                            tables);
        } else {
            cld_adapt_model(island.model, island.old_model, island.samples, island.weights,
                            batch.population << run.level, best, run.rounds, &rates, axes, partial);
        }
        if (CLD_ITEM == 0) {
            runs[CLD_HELD(index, 0)] = run;
            summaries[index * (batch.tiles + 1) + batch.tiles] = cld_empty_summary();
        }
    }
}

/* Quad `q` of a candidate's z, by the method of Box and Muller. Single precision is plenty: these
 * are only directions, and are stored as they were used. */
CLD_INLINE cld_quad cld_draw_normals(const cld_rng *rng, uint q) {
    const cld_philox_block bits = cld_rng_block(rng, q);
    const float2 radius = (float2)(cld_unit_f32(bits.word[0]), cld_unit_f32(bits.word[1]));
    const float2 turns = (float2)(cld_unit_f32(bits.word[2]), cld_unit_f32(bits.word[3]));
    const float4 normals =
        sqrt(-2 * log(radius.xxyy)) * cospi(2 * turns.xxyy + (float4)(0, 0.5F, 0, 0.5F));
    const uint4 genes = q * CLD_CMAES_QUAD + (uint4)(0, 1, 2, 3);
    return CLD_PASTE(convert_,
                     CLD_PASTE(CLD_REAL, CLD_CMAES_QUAD))(genes < CLD_GENES ? normals : (float4)0);
}

/* All items call it. `samples` starts at the tile's first. */
CLD_INLINE void cld_sample_tile(CLD_VAR uchar *stage, global cld_quad *samples,
                                global const cld_quad *model, const cld_batch *batch,
                                const cld_tile *tile, uint count, cld_axes axes,
                                cld_tables tables) {
    CLD_EACH_PART (t, q, count, CLD_QUADS) {
        const cld_rng rng = cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_VARIATION);
        CLD_NORMALS(samples, t)[q] = cld_draw_normals(&rng, q);
    }
    CLD_SYNC_GLOBAL();
    CLD_EACH_PART (t, q, count, CLD_QUADS) {
        if (CLD_FULL)
            CLD_STEP(samples, t)[q] = cld_apply_factor(model, CLD_NORMALS(samples, t), q);
        const union {
            cld_quad all;
            cld_real each[CLD_CMAES_QUAD];
        } position = {fma(CLD_VECTOR(model, CLD_MODEL_SPREAD)[q], CLD_STEP(samples, t)[q],
                          CLD_VECTOR(model, CLD_MODEL_MEAN)[q])};
        for (uint i = 0; i < CLD_CMAES_QUAD && q * CLD_CMAES_QUAD + i < CLD_GENES; i++)
            cld_write_gene(CLD_STAGED(stage, t), q * CLD_CMAES_QUAD + i, position.each[i], axes,
                           tables);
    }
    CLD_SYNC_STAGE();
}

CLD_KERNEL cld_cmaes_sample(CLD_CMAES_PARAMETERS, CLD_ENV_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    CLD_DECLARE_STAGE(stage);
    /* The monitor of this generation's first launch has had its say. */
    if (progress->tally.halt[batch.generation % 2] == 0) {
        const cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
        CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(rows, tile.slot));
        global const cld_run *run = &runs[CLD_HELD(tile.island, 0)];
        const uint first = run->gathered * batch.population + tile.candidate;
        cld_sample_tile(stage, CLD_NORMALS(CLD_STORE(tile.island, run->side), first),
                        CLD_MODEL(tile.island, 0), &batch, &tile,
                        batch.generation > 0 ? tile.count : 0, axes, tables);

        CLD_EACH_OWN(t, tile.count) {
            cld_rng rng = cld_stream(&batch, tile.island, tile.candidate + t, CLD_FOR_VARIATION);
            if (batch.generation > 0)
                cld_normalize_all(CLD_STAGED(stage, t), tables);
            else if (tile.slot + t >= batch.given)
                cld_draw_candidate(CLD_STAGED(stage, t), tables, &rng);
            else
                for (uint piece = 0; piece < CLD_ROW_PIECES; piece++)
                    cld_load_piece(CLD_STAGED(stage, t), CLD_ROW(old_rows, tile.slot + t), piece);
            if (!CLD_FUSED)
                scores[tile.slot + t] = cld_fault_score(0);
        }
        cld_store_stage(CLD_ROW(rows, tile.slot), stage, tile.count);
#if CLD_FUSED
        CLD_DECLARE_ENV(env);
        cld_publish_summary(summaries, &tile,
                            cld_score_stage(scores, env, stage, &batch, &tile, false), pad);
#endif
    }
}
