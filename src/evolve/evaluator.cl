/* Scores staged candidates with the user's objective, inside an algorithm's kernel or alone. */
#ifndef CLD_EVOLVE_EVALUATOR_CL
#define CLD_EVOLVE_EVALUATOR_CL

#include "evolve/env.cl"
#include "evolve/summary.cl"

/* A kernel that needs `env` ends its parameters with these; cld_evaluator_pass() passes them. */
#define CLD_DATA_PARAMETER(type, name, rank, at) , global const type *restrict cld_data_##name
#define CLD_ENV_PARAMETERS                                                                         \
    global const long *restrict cld_shapes,                                                        \
        global uchar *cld_scratch CLD_DATA_LIST(CLD_DATA_PARAMETER, CLD_DATA_PARAMETER)

#define CLD_SET_SHAPE(type, name, rank, at)                                                        \
    for (int axis = 0; axis < rank; axis++)                                                        \
        cld_made.shape.name[axis] = cld_shapes[at + axis];
#define CLD_SET_ARRAY(type, name, rank, at)                                                        \
    cld_made.name = cld_data_##name;                                                               \
    CLD_SET_SHAPE(type, name, rank, at)
#define CLD_SET_NUMBER(type, name, rank, at) cld_made.name = *cld_data_##name;

#define CLD_DECLARE_ENV(env)                                                                       \
    cld_environment cld_made;                                                                      \
    cld_made.cld_shapes = cld_shapes;                                                              \
    cld_made.cld_scratch = cld_scratch;                                                            \
    cld_made.cld_items = 1;                                                                        \
    cld_made.cld_item = 0;                                                                         \
    CLD_DATA_LIST(CLD_SET_ARRAY, CLD_SET_NUMBER)                                                   \
    CLD_SCRATCH_LIST(CLD_SET_SHAPE)                                                                \
    const cld_env env = &cld_made

#if defined(__NV_CL_C_VERSION) && CLD_GROUP > 32

#define CLD_WARP 32
#define CLD_SECTOR_BYTES 32
#define CLD_WARM_BYTES 16384UL
#define CLD_WARM_ARRAY(type, name, rank, at)                                                       \
    bytes = sizeof(type);                                                                          \
    for (int axis = 0; axis < rank; axis++)                                                        \
        bytes *= env->shape.name[axis];                                                            \
    for (uint i = CLD_ITEM % CLD_WARP; i * CLD_SECTOR_BYTES < min(bytes, CLD_WARM_BYTES);          \
         i += CLD_WARP)                                                                            \
        seen += ((global const uchar *)env->name)[i * CLD_SECTOR_BYTES];

/* A generation begins with empty caches, and a small tile would wait for the data line by line. So
 * its last warp, which has no candidates, reads the start of each array at once. */
CLD_INLINE void cld_warm_data(cld_env env, uint count) {
    if (CLD_FUSED && CLD_ITEM >= CLD_GROUP - CLD_WARP && count <= CLD_GROUP - CLD_WARP) {
        ulong bytes;
        uint seen = 0;
        CLD_DATA_LIST(CLD_WARM_ARRAY, CLD_NOTHING)
        /* Never true, but it keeps the loads. A prefetch does not reach the first cache. */
        if (seen == UINT_MAX)
            asm volatile("pmevent 0;");
    }
}

#else
#define cld_warm_data(env, count)
#endif

#define CLD_SET_SCRATCH(type, name, rank, at)                                                      \
    env->name = (global type *)(env->cld_scratch + env->cld_shapes[at + 1]) +                      \
                (tile->seat + t) * env->shape.name[0];
#define CLD_CLEAR_GOAL(name, index) env->name = NAN;

/* Readies `env` for candidate `t` of the tile, and for those that follow it in the lanes. */
CLD_INLINE void cld_begin_candidate(cld_env env, const cld_batch *batch, const cld_tile *tile,
                                    uint t, cld_purpose purpose) {
    for (uint lane = 0; lane < CLD_LANES; lane++)
        env->rng[lane] = cld_stream(batch, tile->island, tile->candidate + t + lane, purpose);
    CLD_SCRATCH_LIST(CLD_SET_SCRATCH)
    CLD_GOAL_LIST(CLD_CLEAR_GOAL)
    env->cld_violation = 0;
    env->cld_fault = 0;
    env->cld_counts = env->cld_item == 0;
}

#if !CLD_ON_HOST

/* Defined after the user's source, by CLD_CALL_OBJECTIVE. */
static cld_vreal cld_call_objective(cld_vcandidate cld_c, cld_env cld_e);
#define CLD_CALL_OBJECTIVE                                                                         \
    static cld_vreal cld_call_objective(cld_vcandidate cld_c, cld_env cld_e) {                     \
        return objective(cld_c, cld_e);                                                            \
    }

#define CLD_GET_GOAL(name, index) score.goal[index] = cld_lane(env->name, lane);

CLD_INLINE cld_score cld_make_score(cld_env env, cld_vreal value, uint lane) {
    cld_score score;
    score.goal[0] = cld_lane(value, lane);
    CLD_GOAL_LIST(CLD_GET_GOAL)
    const cld_real violation = cld_lane(env->cld_violation, lane);
    bool valid = !isnan(violation);
    for (int g = 0; g < CLD_GOALS; g++)
        valid = valid && !isnan(score.goal[g]);
    for (int g = 0; g < CLD_GOALS; g++)
        score.goal[g] = !valid ? NAN : CLD_MAXIMIZED >> g & 1 ? -score.goal[g] : score.goal[g];
    score.violation = valid ? clamp(violation, (cld_real)0, CLD_REAL_MAX) : CLD_NO_VALUE;
    const cld_real fault = cld_lane(env->cld_fault, lane);
    return fault != 0 ? cld_fault_score((int)fault) : score;
}

#define CLD_GATHER(type, name, size, declarator)                                                   \
    for (uint i = 0; i < size; i++) {                                                              \
        typedef type __attribute__((may_alias)) cld_part;                                          \
        CLD_UNROLLED                                                                               \
        for (uint lane = 0; lane < CLD_LANES; lane++)                                              \
            ((cld_part *)&wide.name)[i * CLD_LANES + lane] =                                       \
                ((CLD_VAR const type *)&pack[lane]->name)[i];                                      \
    }

/* Scores the pack that starts at candidate `t`. Lanes past the tile's end repeat its last. */
CLD_INLINE cld_vreal cld_score_pack(cld_env env, CLD_VAR const uchar *stage, uint t, uint count) {
#if CLD_LANES > 1
    cld_wide_genes wide;
    cld_candidate pack[CLD_LANES];
    CLD_UNROLLED
    for (uint lane = 0; lane < CLD_LANES; lane++)
        pack[lane] = (cld_candidate)CLD_STAGED(stage, min(t + lane, count - 1));
    CLD_VARIABLES(CLD_GATHER)
    return cld_call_objective(&wide, env);
#else
    return cld_call_objective((cld_candidate)CLD_STAGED(stage, t), env);
#endif
}

/* Readies `env` to score a pack. */
CLD_INLINE void cld_begin_draw(cld_env env, const cld_batch *batch, const cld_tile *tile, uint t,
                               uint draw) {
    cld_begin_candidate(env, batch, tile, t, CLD_FOR_OBJECTIVE);
    for (uint lane = 0; lane < CLD_LANES; lane++) {
        if (CLD_NOISY)
            env->rng[lane] = cld_stream(batch, 0, draw, CLD_FOR_OBJECTIVE);
        if (CLD_PAIRED)
            env->rng[lane] = cld_stream(batch, 0, tile->candidate + t + lane, CLD_FOR_REFEREE);
    }
}

/* The draws that make up a score, each divided by their number. */
typedef struct cld_draws {
    cld_score sum;
    uint valued; /* those that gave no NaN */
} cld_draws;

/* A NaN has no share in the mean, and counts as a violation of 1. The first fault stays. */
CLD_INLINE void cld_add_draw(cld_draws *draws, cld_score drawn, uint count) {
    if (cld_is_fault(draws->sum))
        return;
    if (!CLD_NOISY || cld_is_fault(drawn)) {
        draws->sum = drawn;
        return;
    }
    const bool has_value = drawn.violation != CLD_NO_VALUE;
    for (int g = 0; has_value && g < CLD_GOALS; g++)
        draws->sum.goal[g] += drawn.goal[g] / (cld_real)count;
    draws->valued += has_value;
    if (drawn.violation > 0)
        draws->sum.violation +=
            fmax((has_value ? drawn.violation : 1) / (cld_real)count, (cld_real)FLT_MIN);
}

CLD_INLINE cld_score cld_mean_score(cld_draws draws, uint count) {
    cld_score mean = draws.sum;
    if (!CLD_NOISY || cld_is_fault(mean))
        return mean;
    bool valid = draws.valued > 0;
    for (int g = 0; g < CLD_GOALS; g++)
        valid = valid && !isnan(mean.goal[g]);
    for (int g = 0; g < CLD_GOALS; g++)
        mean.goal[g] = valid ? mean.goal[g] * ((cld_real)count / draws.valued) : NAN;
    mean.violation = valid ? fmin(mean.violation, CLD_REAL_MAX) : CLD_NO_VALUE;
    return mean;
}

/* Gives the score of each lane of the pack that starts at candidate `t`. Where a group scores one
 * candidate, all items call it. */
CLD_INLINE void cld_score_lanes(cld_score scores[CLD_LANES], cld_env env,
                                CLD_VAR const uchar *stage, const cld_batch *batch,
                                const cld_tile *tile, uint t) {
    cld_draws draws[CLD_LANES] = {{{{0}}}};
    uint draw = 0;
    do {
        cld_begin_draw(env, batch, tile, t, draw);
        const cld_vreal value = cld_score_pack(env, stage, t, tile->count);
#if CLD_BY_GROUP
        env->cld_violation = cld_group_sum(env, env->cld_violation);
        env->cld_fault = cld_group_max(env, env->cld_fault);
#endif
        for (uint lane = 0; lane < CLD_LANES; lane++)
            cld_add_draw(&draws[lane], cld_make_score(env, value, lane), batch->draws);
    } while (CLD_NOISY && ++draw < batch->draws);
    for (uint lane = 0; lane < CLD_LANES; lane++)
        scores[lane] = cld_mean_score(draws[lane], batch->draws);
}

/* Each item scores its own candidates of the tile, and gets their summary. With `keep_faults`, a
 * fault that is in `scores` already stays. */
CLD_INLINE cld_summary cld_score_stage(global cld_score *scores, cld_env env,
                                       CLD_VAR const uchar *stage, const cld_batch *batch,
                                       const cld_tile *tile, bool keep_faults) {
    cld_summary mine = cld_empty_summary();
    CLD_EACH_PACK(t, tile->count) {
        cld_score pack[CLD_LANES];
        cld_score_lanes(pack, env, stage, batch, tile, t);
        for (uint lane = 0; lane < CLD_LANES && t + lane < tile->count; lane++) {
            const uint slot = tile->slot + t + lane;
            cld_score score = pack[lane];
            if (keep_faults && cld_is_fault(scores[slot]))
                score = scores[slot];
            scores[slot] = score;
            mine = cld_merge(mine, cld_summary_of(score, slot, 1));
        }
    }
    return mine;
}

#endif

#if !CLD_FUSED

/* These kernels follow the launch of their own generation, and so obey its monitor. */
#define CLD_ALONE_PARAMETERS                                                                       \
    uint first_group, cld_batch batch, global const cld_progress *progress, global cld_score *scores
#define CLD_TOLD_TO_HALT (progress != 0 && progress->tally.halt[batch.generation % 2] != 0)

#if CLD_BY_GROUP

CLD_KERNEL cld_evaluate(CLD_ALONE_PARAMETERS, global uchar *rows, CLD_ENV_PARAMETERS) {
    CLD_DECLARE_STAGE(stage);
    local cld_share pad[CLD_GROUP];
    if (!CLD_TOLD_TO_HALT) {
        batch.tile = 1;
        batch.tiles = batch.population - batch.kept;
        const cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
        CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(rows, tile.slot));
        cld_load_stage(stage, CLD_ROW(rows, tile.slot), 1);
        CLD_DECLARE_ENV(env);
        env->cld_items = CLD_GROUP;
        env->cld_item = CLD_ITEM;
        env->cld_pad = pad;
        cld_score score;
        cld_score_lanes(&score, env, stage, &batch, &tile, 0);
        if (CLD_ITEM == 0 && !cld_is_fault(scores[tile.slot]))
            scores[tile.slot] = score;
    }
}

#elif !CLD_ON_HOST

CLD_KERNEL cld_evaluate(CLD_ALONE_PARAMETERS, global uchar *rows, CLD_ENV_PARAMETERS) {
    CLD_DECLARE_STAGE(stage);
    cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
    tile.count = CLD_TOLD_TO_HALT ? 0 : tile.count;
    CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(rows, tile.slot));
    cld_load_stage(stage, CLD_ROW(rows, tile.slot), tile.count);
    CLD_DECLARE_ENV(env);
    cld_score_stage(scores, env, stage, &batch, &tile, true);
}

#endif

CLD_KERNEL cld_summarize(CLD_ALONE_PARAMETERS, global cld_summary *summaries) {
    local cld_summary pad[CLD_GROUP];
    if (!CLD_TOLD_TO_HALT) {
        const cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
        cld_summary mine = cld_empty_summary();
        CLD_EACH (t, tile.count)
            mine = cld_merge(mine, cld_summary_of(scores[tile.slot + t], tile.slot + t, 1));
        cld_publish_summary(summaries, &tile, mine, pad);
    }
}

#endif

#endif
