/* Measures the first front, so that the goals' units do not matter. Step 0 finds the least and the
 * greatest finite value of each goal. For NSGA-III, step 1 finds the member nearest to each axis,
 * and step 2 the plane through those. Part of survival.cl. */

#define CLD_FAR 1e6F /* in ranges; infinite values lie there */

/* How much more it counts to be near an axis than to be low on it. */
#define CLD_OFF_AXIS_WEIGHT 1e3F

/* Halves cannot overflow. It is 0 for a goal that does not vary. */
CLD_INLINE cld_value cld_half_range(global const cld_frame *frame, int g) {
    const cld_value range = frame->high[g].value / 2 - frame->low[g].value / 2;
    return range > 0 ? range : 0;
}

CLD_INLINE float cld_share_of_range(global const cld_frame *frame, cld_score score, int g) {
    const cld_value range = cld_half_range(frame, g);
    const float share =
        range > 0 ? (float)((score.goal[g] / 2 - frame->low[g].value / 2) / range) : 0;
    return clamp(share, -CLD_FAR, CLD_FAR);
}

/* What the first front's members bid: for the least of goal `probe`, for the greatest of goal
 * `probe` - CLD_GOALS, or in step 1 for an axis. */
CLD_INLINE cld_value cld_frame_bid(global const cld_frame *frame, cld_score score, uint step,
                                   uint probe) {
    cld_value bid = step == 0 ? INFINITY : -INFINITY;
    for (int g = 0; g < CLD_GOALS; g++) {
        if (step > 0)
            bid = fmax(bid, (cld_value)(fabs(cld_share_of_range(frame, score, g)) *
                                        (g == probe ? 1 : CLD_OFF_AXIS_WEIGHT)));
        else if (g == probe % CLD_GOALS && isfinite(score.goal[g]))
            bid = probe < CLD_GOALS ? score.goal[g] : -score.goal[g];
    }
    return bid;
}

/* By Gauss-Jordan elimination. The ranges stay as they are if the plane does not cut every axis,
 * and no range grows. */
CLD_IN_KERNEL void cld_fit_plane(const cld_pool *pool, local float rows[CLD_GOALS][CLD_GOALS + 1]) {
    global cld_frame *frame = pool->frame;
    for (int row = 0; row < CLD_GOALS; row++) {
        const cld_score score = cld_score_at(pool, frame->extreme[row]);
        for (int g = 0; g < CLD_GOALS; g++)
            rows[row][g] = cld_share_of_range(frame, score, g);
        rows[row][CLD_GOALS] = 1;
    }
    /* Each extreme lies near its own axis, which makes the diagonal good pivots. */
#pragma unroll 1
    for (int pivot = 0; pivot < CLD_GOALS; pivot++) {
        if (!(rows[pivot][pivot] > 1 / CLD_FAR))
            return;
#pragma unroll 1
        for (int row = 0; row < CLD_GOALS; row++) {
            const float factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = pivot; column <= CLD_GOALS; column++)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    for (int g = 0; g < CLD_GOALS; g++) {
        rows[g][CLD_GOALS] /= rows[g][g];
        if (!(rows[g][CLD_GOALS] > 0 && rows[g][CLD_GOALS] < CLD_FAR))
            return;
    }
    for (int g = 0; g < CLD_GOALS; g++)
        frame->stretch[g] = fmax(rows[g][CLD_GOALS], 1.0F);
}

CLD_INLINE cld_spot cld_locate(const cld_pool *pool, uint place) {
    const cld_score score = cld_score_at(pool, place);
    cld_spot spot = {{0}, 0};
    for (int g = 0; g < CLD_GOALS; g++)
        spot.at[g] = cld_share_of_range(pool->frame, score, g) * pool->frame->stretch[g];
    return spot;
}

CLD_INLINE uint cld_contenders(const cld_pool *pool) {
    return pool->count > 0 ? pool->frame->contenders : 0;
}

CLD_INLINE void cld_note_probe(global cld_frame *frame, uint step, uint probe, cld_bid bid) {
    if (step == 1) {
        frame->extreme[probe] = bid.place;
    } else if (probe < CLD_GOALS) {
        frame->low[probe].value = bid.value;
        frame->best[probe] = bid.place;
        frame->stretch[probe] = 1;
    } else {
        frame->high[probe - CLD_GOALS].value = -bid.value;
    }
}

/* The groups share out the probes. */
CLD_KERNEL cld_measure(CLD_POOL_PARAMETERS) {
    local cld_bid pad[CLD_GROUP];
    local float rows[CLD_GOALS][CLD_GOALS + 1];
    CLD_DECLARE_POOL(pool);
    const uint leaders = pool.count > 0 ? cld_find_key(&pool, pool.order[0].key + 1) : 0;
    const bool is_first_item = pool.count > 0 && CLD_ITEM == 0;
    uint step = steps.first;
    do {
        const uint probes = (2 - step) * CLD_GOALS;
        uint probe = pool.group;
        do {
            cld_bid bid = {INFINITY, 0};
            CLD_EACH (place, probe < probes ? leaders : 0) {
                const cld_score score = cld_score_at(&pool, place);
                const cld_bid own = {cld_frame_bid(pool.frame, score, step, probe), place};
                bid = cld_lower_bid(bid, own);
            }
            cld_find_lowest_bid(&bid, pad);
            if (is_first_item && probe < probes)
                cld_note_probe(pool.frame, step, probe, bid);
            probe += steps.groups;
        } while (probe < probes);

        if (is_first_item && pool.group == 0 && step == 0) {
            pool.frame->leaders = leaders;
            pool.frame->contenders = cld_find_key(&pool, pool.order[batch.population - 1].key + 1);
        }
        if (is_first_item && pool.group == 0 && step == 2)
            cld_fit_plane(&pool, rows);
        CLD_SYNC_GLOBAL();
    } while (step++ < steps.last);
}
