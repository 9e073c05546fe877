/* One generation of the genetic algorithm in one launch. Group 0 is the monitor, the next are the
 * islands' keepers, and each of the rest breeds a tile of children:
 *
 * 1. each item picks the parents of its own children;
 * 2. the group crosses them together, so that it reads the parents' rows in wide, adjacent loads;
 * 3. each item finishes its own children on the stage: permutations, mutation and repair;
 * 4. the group stores the tile together, and each item scores its own children from the stage. */
#include "evolve/algorithms/ga.h"
#include "evolve/evaluator.cl"
#include "evolve/monitor.cl"
#include "evolve/operators/crossover.cl"
#include "evolve/operators/mutation.cl"

#include "evolve/algorithms/ga_keeper.cl"
#include "evolve/algorithms/ga_selection.cl"

/* The user's operators come later in the program, each followed by its _CALL. */
#if CLD_USER_CROSSOVER
static void cld_user_crossover(cld_child cld_c, cld_parent cld_a, cld_parent cld_b, cld_env cld_e);
#define CLD_USER_CROSSOVER_CALL                                                                    \
    static void cld_user_crossover(cld_child cld_c, cld_parent cld_a, cld_parent cld_b,            \
                                   cld_env cld_e) {                                                \
        crossover(cld_c, cld_a, cld_b, cld_e);                                                     \
    }
#endif
#if CLD_USER_MUTATE
static void cld_user_mutate(cld_child cld_c, cld_env cld_e);
#define CLD_USER_MUTATE_CALL                                                                       \
    static void cld_user_mutate(cld_child cld_c, cld_env cld_e) {                                  \
        mutate(cld_c, cld_e);                                                                      \
    }
#endif
#if CLD_USER_REPAIR
static void cld_user_repair(cld_child cld_c, cld_env cld_e);
#define CLD_USER_REPAIR_CALL                                                                       \
    static void cld_user_repair(cld_child cld_c, cld_env cld_e) {                                  \
        repair(cld_c, cld_e);                                                                      \
    }
#endif

#define CLD_USER_OPERATORS (CLD_USER_CROSSOVER || CLD_USER_MUTATE || CLD_USER_REPAIR)

/* The slots of a child's parents. Without a father it starts as a copy of its mother, and without a
 * mother it is drawn at random. */
typedef struct cld_parents {
    uint mother, father;
} __attribute__((aligned(8))) cld_parents;

CLD_INLINE cld_parents cld_choose_parents(const cld_batch *batch, const cld_tile *tile, uint t,
                                          bool collapsed, const cld_ga_rates *rates,
                                          global const cld_score *old_scores,
                                          global const ulong *wheel) {
    cld_parents parents = {CLD_NO_SLOT, CLD_NO_SLOT};
    if (batch->generation == 0) {
        if (tile->slot + t < batch->given)
            parents.mother = tile->slot + t;
    } else if (!collapsed || tile->candidate + t < batch->population - rates->reseeded) {
        cld_rng rng = cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_SELECTION);
        const uint first = tile->island * batch->population;
        const uint2 picks =
            cld_select(old_scores + first, wheel + first, batch->population, rates, &rng);
        parents.mother = first + picks.x;
        if (cld_rng_uniform_f32(&rng) < rates->crossover_rate)
            parents.father = first + picks.y;
    }
    return parents;
}

/* The user's crossover starts from a copy of the mother. */
CLD_INLINE uint cld_crossed_with(cld_parents parents) {
    return CLD_USER_CROSSOVER || parents.father == CLD_NO_SLOT ? parents.mother : parents.father;
}

CLD_INLINE void cld_cross_tile(CLD_VAR uchar *stage, local const cld_parents *families,
                               const cld_batch *batch, const cld_tile *tile,
                               const cld_ga_rates *rates, global const uchar *old_rows,
                               cld_tables tables) {
#if CLD_REAL_PARTS > 0
    CLD_EACH_PART (t, part, tile->count, CLD_REAL_PARTS) {
        const cld_parents parents = families[t];
        const cld_rng stream =
            cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_CROSSOVER);
        if (parents.mother != CLD_NO_SLOT)
            cld_cross_reals(CLD_STAGED(stage, t), CLD_ROW(old_rows, parents.mother),
                            CLD_ROW(old_rows, cld_crossed_with(parents)), tables, part, &stream,
                            &rates->variation);
    }
#endif
#if CLD_DISCRETE_PARTS > 0
    CLD_EACH_PART (t, part, tile->count, CLD_DISCRETE_PARTS) {
        const cld_parents parents = families[t];
        const cld_rng stream =
            cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_CROSSOVER);
        if (parents.mother != CLD_NO_SLOT)
            cld_cross_discretes(CLD_STAGED(stage, t), CLD_ROW(old_rows, parents.mother),
                                CLD_ROW(old_rows, cld_crossed_with(parents)), part, &stream);
    }
#endif
}

/* Follows a user's operator. A child beyond saving is drawn again, so that no later code meets an
 * invalid one. */
CLD_INLINE void cld_check_child(CLD_VAR uchar *child, cld_tables tables, cld_env env, cld_rng *rng,
                                int fault) {
    if (!cld_confine(child, tables)) {
        cld_draw_candidate(child, tables, rng);
        env->cld_fault = env->cld_fault == 0 ? (cld_real)fault : env->cld_fault;
    }
}

CLD_INLINE void cld_finish_child(CLD_VAR uchar *child, cld_parents parents, bool is_bred,
                                 const cld_ga_rates *rates, global const uchar *old_rows,
                                 cld_tables tables, cld_env env, cld_rng *rng) {
    if (parents.mother == CLD_NO_SLOT) {
        cld_draw_candidate(child, tables, rng);
    } else {
        global const uchar *mother = CLD_ROW(old_rows, parents.mother);
        cld_cross_compounds(child, mother, CLD_ROW(old_rows, cld_crossed_with(parents)), tables,
                            rng);
#if CLD_USER_CROSSOVER
        if (parents.father != CLD_NO_SLOT) {
            cld_user_crossover((cld_child)child, (cld_parent)mother,
                               (cld_parent)CLD_ROW(old_rows, parents.father), env);
            cld_check_child(child, tables, env, rng, CLD_FAULT_BAD_CROSSOVER);
        }
#endif
#if CLD_USER_MUTATE
        cld_normalize_all(child, tables);
        if (is_bred && cld_rng_uniform_f32(rng) < rates->mutation_rate) {
            cld_user_mutate((cld_child)child, env);
            cld_check_child(child, tables, env, rng, CLD_FAULT_BAD_MUTATION);
        }
#else
        if (is_bred)
            cld_mutate(child, tables, rng, &rates->variation);
        cld_normalize_all(child, tables);
#endif
    }
#if CLD_USER_REPAIR
    cld_user_repair((cld_child)child, env);
    cld_check_child(child, tables, env, rng, CLD_FAULT_BAD_REPAIR);
#endif
}

CLD_KERNEL cld_ga_generation(CLD_SEARCH_PARAMETERS, cld_ga_rates rates,
                             global cld_ga_island *islands, global const ulong *restrict wheel,
                             cld_tables restrict tables, CLD_ENV_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    local cld_parents families[CLD_MAX_TILE];
    CLD_DECLARE_STAGE(stage);
    const uint group = first_group + get_group_id(0);
    global const cld_ga_island *old_islands = islands + (batch.generation + 1) % 2 * batch.islands;

    if (group == 0) {
        CLD_MONITOR(pad);
    } else if (CLD_HALTED) {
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

        const bool collapsed = old_islands[tile.island].collapsed;
        CLD_EACH_OWN(t, tile.count)
        families[t] = cld_choose_parents(&batch, &tile, t, collapsed, &rates, old_scores, wheel);
        CLD_SYNC_STAGE();

        cld_cross_tile(stage, families, &batch, &tile, &rates, old_rows, tables);
        CLD_SYNC_STAGE();

        CLD_EACH_OWN(t, tile.count) {
            cld_rng rng = cld_stream(&batch, tile.island, tile.candidate + t, CLD_FOR_VARIATION);
            cld_begin_candidate(env, &batch, &tile, t, CLD_FOR_OPERATORS);
            cld_finish_child(CLD_STAGED(stage, t), families[t], batch.generation > 0, &rates,
                             old_rows, tables, env, &rng);
            if (CLD_USER_OPERATORS || !CLD_FUSED)
                scores[tile.slot + t] = cld_fault_score((int)cld_lane(env->cld_fault, 0));
        }
        cld_store_stage(CLD_ROW(rows, tile.slot), stage, tile.count);
#if CLD_FUSED
        cld_publish_summary(summaries, &tile,
                            cld_score_stage(scores, env, stage, &batch, &tile, CLD_USER_OPERATORS),
                            pad);
#endif
    }
}
