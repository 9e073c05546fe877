/* Measures the first front, so that the goals' units do not matter. Step 0 finds the least and the
 * greatest finite value of each goal. Part of survival.cl.
 *
 * With many goals, members that are far from the true front stay undominated and inflate those
 * ranges. So for NSGA-III step 1 finds each axis's extreme, the member that points most nearly
 * along it, and measures the goal by that. */

#define CLD_FAR 1e6F /* in ranges; infinite values lie there */

/* How much more it counts to point along an axis than to be near the ideal point. It must outweigh
 * the error of the ranges. */
#define CLD_OFF_AXIS_WEIGHT 1e4F

/* Halves cannot overflow. It is 0 for a goal that does not vary. */
CLD_INLINE cld_value cld_half_range(global const cld_frame *frame, int g) {
    const cld_value range = frame->high[g].value / 2 - frame->low[g].value / 2;
    return range > 0 ? range : 0;
}

CLD_INLINE float cld_share_of_range(global const cld_frame *frame, cld_value value, int g) {
    const cld_value range = cld_half_range(frame, g);
    const float share = range > 0 ? (float)((value / 2 - frame->low[g].value / 2) / range) : 0;
    return clamp(share, -CLD_FAR, CLD_FAR);
}

CLD_INLINE cld_spot cld_locate(const cld_pool *pool, uint place) {
    const cld_score score = cld_score_at(pool, place);
    cld_spot spot = {{0}, 0};
    for (int g = 0; g < CLD_GOALS; g++)
        spot.at[g] = cld_share_of_range(pool->frame, score.goal[g], g) * pool->frame->stretch[g];
    return spot;
}

CLD_INLINE uint cld_contenders(const cld_pool *pool) {
    return pool->count > 0 ? pool->frame->contenders : 0;
}

/* For the least of goal `probe`, or for the greatest of goal `probe` - CLD_GOALS. */
CLD_INLINE cld_value cld_range_bid(cld_score score, uint probe) {
    const cld_value value = score.goal[probe % CLD_GOALS];
    return !isfinite(value) ? INFINITY : probe < CLD_GOALS ? value : -value;
}

CLD_INLINE cld_value cld_axis_bid(global const cld_frame *frame, cld_score score, uint axis) {
    float along = 0;
    float aside = 0;
    for (int g = 0; g < CLD_GOALS; g++) {
        const float share = cld_share_of_range(frame, score.goal[g], g);
        along = g == axis ? share : along;
        aside = g == axis ? aside : fmax(aside, fabs(share));
    }
    const bool counts = along > 1 / CLD_FAR && along < CLD_FAR;
    return counts ? (along + aside) * (1 + CLD_OFF_AXIS_WEIGHT * aside / along) : INFINITY;
}

CLD_INLINE void cld_note_bid(const cld_pool *pool, uint step, uint probe, cld_bid bid) {
    global cld_frame *frame = pool->frame;
    if (step == 0 && probe >= CLD_GOALS) {
        frame->high[probe - CLD_GOALS].value = -bid.value;
    } else if (step == 0) {
        frame->low[probe].value = bid.value;
        frame->stretch[probe] = 1;
        frame->ends[probe] = bid.place;
    } else if (bid.value < INFINITY) {
        const cld_score extreme = cld_score_at(pool, bid.place);
        frame->stretch[probe] = 1 / cld_share_of_range(frame, extreme.goal[probe], probe);
        frame->ends[probe] = bid.place;
    }
}

/* The first front's members bid for each probe, and the groups share out the probes. */
CLD_KERNEL cld_measure(CLD_POOL_PARAMETERS) {
    local cld_bid pad[CLD_GROUP];
    CLD_DECLARE_POOL(pool);
    const uint leaders = pool.count > 0 ? cld_find_key(&pool, pool.order[0].key + 1) : 0;
    const bool is_first_item = pool.count > 0 && CLD_ITEM == 0;
    if (is_first_item && pool.group == 0) {
        pool.frame->leaders = leaders;
        pool.frame->contenders = cld_find_key(&pool, pool.order[batch.population - 1].key + 1);
    }
    uint step = steps.first;
    do {
        const uint probes = (2 - step) * CLD_GOALS;
        uint probe = pool.group;
        do {
            cld_bid bid = {INFINITY, 0};
            CLD_EACH (place, probe < probes ? leaders : 0) {
                const cld_score score = cld_score_at(&pool, place);
                const cld_bid own = {step == 0 ? cld_range_bid(score, probe)
                                               : cld_axis_bid(pool.frame, score, probe),
                                     place};
                bid = cld_lower_bid(bid, own);
            }
            cld_find_lowest_bid(&bid, pad);
            if (is_first_item && probe < probes)
                cld_note_bid(&pool, step, probe, bid);
            probe += steps.groups;
        } while (probe < probes);
        CLD_SYNC_GLOBAL();
    } while (step++ < steps.last);
}
