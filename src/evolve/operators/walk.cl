/* Many moves of many chains in one launch. An item walks a pack of chains in lanes or, if the
 * objective is scored by group, the group's first item walks one and all help to score it.
 *
 * A chain's present candidate is in `states`, and its best of the generation in `rows` and
 * `scores`. For a greedy walk the two may be one buffer. Random numbers go by the step's number,
 * so where one launch ends and the next begins makes no difference. */
#ifndef CLD_EVOLVE_OPERATORS_WALK_CL
#define CLD_EVOLVE_OPERATORS_WALK_CL

#include "evolve/evaluator.cl"
#include "evolve/operators/chain.cl"

/* A chain while it walks. */
typedef struct cld_walker {
    cld_chain chain;
    cld_score best;
    cld_move move;
    cld_real promise; /* the move's change of score according to delta(), or NaN */
    cld_rng stream;
    uint step, end;
    bool is_waiting; /* for the score of a move that it has made */
} cld_walker;

#if CLD_USER_DELTA

/* Steps of this stride are scored whatever delta() says, to expose one that overstates. */
#define CLD_AUDIT_STRIDE 128
#define CLD_DELTA_TOLERANCE (CLD_REAL_BYTES == 8 ? 1e-9F : 1e-4F)

static cld_real cld_user_delta(cld_candidate cld_c, int cld_i, long cld_j, cld_env cld_e);
#define CLD_USER_DELTA_CALL                                                                        \
    static cld_real cld_user_delta(cld_candidate cld_c, int cld_i, long cld_j, cld_env cld_e) {    \
        return delta(cld_c, cld_i, CLD_DELTA_DECODE(cld_j), cld_e);                                \
    }

/* Asks delta() about the move, and says whether that spares scoring it. Only a move that would be
 * undone is spared, so every value that a chain holds is the objective's own. */
CLD_INLINE bool cld_is_spared(cld_walker *walker, const cld_rule *rule, CLD_VAR const uchar *row,
                              cld_env env) {
    cld_chain *chain = &walker->chain;
    const cld_move *move = &walker->move;
    const uint i = move->i - CLD_DELTA_FIRST;
    walker->promise = NAN;
    if (move->trial.kind == CLD_MOVE_STAY || i >= CLD_DELTA_SIZE)
        return false;
    const long j = move->trial.kind < CLD_MOVE_REPLACE ? move->a : move->j - CLD_DELTA_FIRST;
    const cld_real change = cld_user_delta((cld_candidate)row, (int)i, j, env);
    walker->promise = CLD_MAXIMIZED ? -change : change;

    /* At best, the move also ends all violation. */
    const cld_score old = cld_chain_score(chain);
    const cld_score hope = {{old.goal[0] + walker->promise}, 0};
    const cld_real rise = cld_rise(rule, old, hope);
    if (!isfinite(hope.goal[0]) || cld_can_climb(rise, move->trial.luck) ||
        (walker->step + walker->stream.counter.word[1]) % CLD_AUDIT_STRIDE == 0)
        return false;
    cld_note_trial(chain, rise, false, walker->promise, 0);
    return true;
}

CLD_INLINE bool cld_breaks_promise(cld_walker *walker, cld_score score) {
    cld_chain *chain = &walker->chain;
    const cld_real change = score.goal[0] - chain->value.value;
    if (cld_is_fault(score) || !isfinite(change))
        return false;
    const cld_real size = fmax(fabs(score.goal[0]), fabs(chain->value.value));
    chain->magnitude.value = fmax(chain->magnitude.value, size);
    return fabs(change - walker->promise) > CLD_DELTA_TOLERANCE * chain->magnitude.value;
}

#endif

/* A fault ends the walk, and takes the place of the best so that the monitor finds it. */
CLD_INLINE void cld_keep_best(cld_walker *walker, cld_score score, CLD_VAR const uchar *row,
                              global uchar *best_row) {
    walker->best = score;
    cld_save_row(best_row, row);
    if (cld_is_fault(score))
        walker->end = walker->step;
}

/* Makes the next move that needs a score, if there is one. */
CLD_INLINE void cld_propose(cld_walker *walker, const cld_rule *rule, CLD_VAR uchar *row,
                            global uchar *best_row, bool is_stale, cld_tables tables,
                            global const cld_menu *menu, cld_env env) {
    walker->is_waiting = false;
    while (!walker->is_waiting && walker->step < walker->end) {
        walker->move = is_stale && walker->step == 0
                           ? cld_no_move()
                           : cld_draw_move(row, tables, menu, rule->marks,
                                           cld_rng_block(&walker->stream, walker->step));
        walker->chain.trial = walker->move.trial;
        walker->step++;
        walker->is_waiting = true;
#if CLD_USER_DELTA
        walker->is_waiting = !cld_is_spared(walker, rule, row, env);
        const int fault = (int)cld_lane(env->cld_fault, 0);
        if (fault != 0) {
            cld_keep_best(walker, cld_fault_score(fault), row, best_row);
            walker->is_waiting = false;
        }
#endif
    }
    if (walker->is_waiting)
        cld_make_move(row, &walker->move);
}

CLD_INLINE void cld_settle(cld_walker *walker, const cld_rule *rule, cld_score score,
                           CLD_VAR uchar *row, global uchar *best_row) {
#if CLD_USER_DELTA
    if (cld_breaks_promise(walker, score))
        score = cld_fault_score(CLD_FAULT_BAD_DELTA);
#endif
    walker->chain.nan_count += score.violation == CLD_NO_VALUE;
    if (cld_is_better(score, walker->best) || walker->move.trial.kind == CLD_MOVE_STAY)
        cld_keep_best(walker, score, row, best_row);
    if (!cld_is_fault(score) && !cld_judge_move(&walker->chain, rule, score))
        cld_make_move(row, &walker->move);
}

/* Whether the item has a score to work on. */
CLD_INLINE bool cld_is_called(bool is_waiting, local bool *call) {
#if CLD_BY_GROUP
    if (CLD_ITEM == 0)
        *call = is_waiting;
    CLD_SYNC_GLOBAL();
    return *call;
#else
    return is_waiting;
#endif
}

/* A tile has at most one pack for each item. `policies` may be null. */
CLD_KERNEL cld_walk(uint first_group, cld_batch batch, cld_stretch stretch,
                    global const cld_progress *progress, global uchar *rows,
                    global cld_score *scores, global cld_summary *summaries, global uchar *states,
                    global cld_chain *chains, global const cld_policy *policies,
                    global const cld_menu *restrict menu, cld_tables restrict tables,
                    CLD_ENV_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    local bool call;
    CLD_DECLARE_STAGE(stage);
    CLD_DECLARE_ENV(env);
#if CLD_BY_GROUP
    local cld_share shares[CLD_GROUP];
    env->cld_items = CLD_GROUP;
    env->cld_item = CLD_ITEM;
    env->cld_pad = shares;
#endif
    const bool is_halted = progress->tally.halt[batch.generation % 2] != 0;
    cld_tile tile = cld_tile_at(&batch, first_group + get_group_id(0));
    tile.count = is_halted ? 0 : tile.count;
    CLD_VAR uchar *stage = CLD_OPEN_STAGE(stage, CLD_ROW(states, tile.slot));
    const cld_rule rule = cld_make_rule(policies != 0 ? policies + tile.island : 0, menu);
    const uint first = CLD_ITEM * CLD_LANES;
#define CLD_EACH_LANE(lane, t)                                                                     \
    for (uint lane = 0, t = first; lane < CLD_LANES && t < tile.count; lane++, t++)

    cld_walker walkers[CLD_LANES];
    cld_load_stage(stage, CLD_ROW(states, tile.slot), tile.count);
    CLD_EACH_LANE(lane, t) {
        cld_walker *walker = &walkers[lane];
        walker->chain = chains[tile.slot + t];
        walker->best = scores[tile.slot + t];
        if (stretch.begin == 0) {
            cld_set_chain_score(&walker->chain, walker->best);
            cld_clear_notes(&walker->chain);
        }
        walker->stream = cld_stream(&batch, tile.island, tile.candidate + t, CLD_FOR_MOVES);
        walker->step = stretch.begin;
        const bool rests = tile.candidate + t >= stretch.active || cld_is_fault(walker->best);
        walker->end = rests ? 0 : stretch.end;
    }

    while (true) {
        bool is_waiting = false;
        CLD_EACH_LANE(lane, t) {
            if (CLD_USER_DELTA)
                cld_begin_candidate(env, &batch, &tile, t, CLD_FOR_OPERATORS);
            cld_propose(&walkers[lane], &rule, CLD_STAGED(stage, t), CLD_ROW(rows, tile.slot + t),
                        stretch.is_stale, tables, menu, env);
            is_waiting |= walkers[lane].is_waiting;
        }
        if (!cld_is_called(is_waiting, &call))
            break;
        cld_score pack[CLD_LANES];
        cld_score_lanes(pack, env, stage, &batch, &tile, CLD_BY_GROUP ? 0 : first);
        CLD_EACH_LANE(lane, t) {
            if (walkers[lane].is_waiting)
                cld_settle(&walkers[lane], &rule, pack[lane], CLD_STAGED(stage, t),
                           CLD_ROW(rows, tile.slot + t));
        }
    }

    cld_summary mine = cld_empty_summary();
    CLD_EACH_LANE(lane, t) {
        const cld_walker *walker = &walkers[lane];
        chains[tile.slot + t] = walker->chain;
        scores[tile.slot + t] = walker->best;
        const uint steps = tile.candidate + t < stretch.active ? stretch.end : 0;
        cld_summary own = cld_summary_of(walker->best, tile.slot + t, steps);
        own.nan_count = walker->chain.nan_count;
        mine = cld_merge(mine, own);
    }
    CLD_SYNC_GLOBAL();
    cld_store_stage(CLD_ROW(states, tile.slot), stage, tile.count);
    mine = cld_merge_to_first(mine, tile.count, pad);
    if (CLD_ITEM == 0 && !is_halted)
        summaries[tile.summary] = mine;
#undef CLD_EACH_LANE
}

#endif
