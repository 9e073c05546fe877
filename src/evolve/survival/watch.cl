/* Notes whether the front has moved, with one work group for each mark. Part of survival.cl.
 *
 * A front of limited size never comes to rest: its members shift along it, and some slip back. So
 * progress is measured against marks that only ever improve: the best value of each goal, the
 * front's greatest size, and samples of it. The last two are taken afresh each time the count of
 * generations doubles, because the front may have spread to where there was no sample. */

/* A gain below this share of the front's range is no progress. */
#define CLD_LEAST_GAIN 1e-3F
#define CLD_ROUNDING (sizeof(cld_value) == 8 ? 0x1p-52F : 0x1p-23F)

#define CLD_SIZE_MARK CLD_GOALS
/* A member of the first front. Where the front is one point and has no range, a gain must show
 * beside the way come since. */
#define CLD_ORIGIN_MARK (CLD_GOALS + 1)

/* The mark of a goal heeds only that goal. */
CLD_INLINE bool cld_passes_mark(cld_score score, cld_score mark, cld_score origin, uint index,
                                global const cld_frame *frame) {
    bool gains = false;
    bool loses = false;
    for (int g = 0; g < CLD_GOALS; g++) {
        const bool counts = index == g || index > CLD_ORIGIN_MARK;
        const cld_value rounding = CLD_ROUNDING * fabs(origin.goal[g] - mark.goal[g]);
        const cld_value least =
            fmax(2 * CLD_LEAST_GAIN * cld_half_range(frame, g), isfinite(rounding) ? rounding : 0);
        gains |= counts && score.goal[g] < mark.goal[g] - least;
        loses |= counts && score.goal[g] > mark.goal[g];
    }
    return score.violation == mark.violation ? gains && !loses : score.violation < mark.violation;
}

CLD_KERNEL cld_watch(CLD_POOL_PARAMETERS) {
    local cld_bid pad[CLD_GROUP];
    CLD_DECLARE_POOL(pool);
    const uint index = pool.group;
    const size_t all = (size_t)batch.islands * CLD_MARKS(CLD_GOALS);
    const size_t own = (size_t)pool.island * CLD_MARKS(CLD_GOALS) + index;
    const uint leaders = pool.count > 0 ? min(pool.frame->leaders, batch.population) : 0;
    const bool is_first = batch.generation == 1;
    const bool is_new_epoch = popcount(batch.generation) == 1;
    cld_score mark = marks[(batch.generation + 1) % 2 * all + own];
    const cld_score origin =
        marks[(batch.generation + 1) % 2 * all + own - index + CLD_ORIGIN_MARK];

    cld_bid bid = {INFINITY, CLD_NO_SLOT};
    CLD_EACH (place, index == CLD_SIZE_MARK || index == CLD_ORIGIN_MARK ? 0 : leaders) {
        const cld_score score = cld_score_at(&pool, place);
        cld_bid offer = {0, place};
        for (int g = 0; g < CLD_GOALS; g++)
            offer.value = g == index ? score.goal[g] : offer.value;
        if (is_first || cld_passes_mark(score, mark, origin, index, pool.frame))
            bid = cld_lower_bid(bid, offer);
    }
    cld_find_lowest_bid(&bid, pad);
    if (CLD_ITEM != 0 || pool.count == 0)
        return;

    bool has_moved = bid.place != CLD_NO_SLOT;
    if (index == CLD_SIZE_MARK) {
        has_moved = (cld_value)leaders > mark.goal[0];
        mark.goal[0] = has_moved || is_new_epoch ? (cld_value)leaders : mark.goal[0];
    } else if (index == CLD_ORIGIN_MARK && is_first) {
        mark = cld_score_at(&pool, 0);
    } else if (index > CLD_ORIGIN_MARK && is_new_epoch) {
        mark =
            cld_score_at(&pool, (ulong)(index - CLD_ORIGIN_MARK - 1) * leaders / CLD_SAMPLE_MARKS);
    } else if (has_moved) {
        mark = cld_score_at(&pool, bid.place);
    }
    marks[batch.generation % 2 * all + own] = mark;
    moved[own] = has_moved;
}
