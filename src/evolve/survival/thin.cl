/* Orders each front by crowding. Of its two closest members, the one whose second neighbour is
 * nearer is taken out, and so on (Zitzler et al., 2001; Kukkonen and Deb, 2006). Measuring crowding
 * only once would take out both, and leave holes. Part of survival.cl.
 *
 * Two members that are each other's nearest stay so until their turn comes. So a round deals with
 * all such pairs at once, and notes their gaps, which give the order. An odd step finds neighbours,
 * and the next takes members out. */

#define CLD_PRESENT (-1.0F)
#define CLD_HELD (-2.0F) /* is never taken out */

/* NSGA-II holds the best of each goal, and NSGA-III the winner of each niche. */
CLD_INLINE void cld_begin_thinning(const cld_pool *pool, uint place, bool has_niches) {
    bool is_held = place == 0 || (has_niches && cld_leads_niche(pool, place, CLD_NICHE_KEYS));
    for (int g = 0; g < CLD_GOALS && !has_niches; g++)
        is_held |= place == pool->frame->best[g];
    cld_spot spot = cld_locate(pool, place);
    spot.fate = is_held ? CLD_HELD : CLD_PRESENT;
    pool->spots[place] = spot;
    const ulong key = pool->order[place].key;
    const cld_note note = {
        .thin = {cld_find_key(pool, key), cld_find_key(pool, key + 1), place, place, 0, 0}};
    pool->notes[place] = note;
}

/* Notes a neighbour, and says whether a nearer one may lie beyond it. Two held members ignore each
 * other. Ties go by the places' common bits, so that evenly spaced members still form pairs. */
CLD_INLINE bool cld_meet(cld_note *note, cld_spot own, uint place, cld_spot other,
                         uint other_place) {
    float gap = 0;
    for (int g = 0; g < CLD_GOALS; g++)
        gap = fma(other.at[g] - own.at[g], other.at[g] - own.at[g], gap);
    const bool counts =
        other.fate == CLD_PRESENT || (other.fate == CLD_HELD && own.fate != CLD_HELD);
    if (counts && gap <= note->thin.second_gap) {
        const bool is_nearest =
            gap < note->thin.gap ||
            (gap == note->thin.gap && (other_place ^ place) < (note->thin.nearest ^ place));
        note->thin.second = is_nearest ? note->thin.nearest : other_place;
        note->thin.second_gap = is_nearest ? note->thin.gap : gap;
        note->thin.nearest = is_nearest ? other_place : note->thin.nearest;
        note->thin.gap = is_nearest ? gap : note->thin.gap;
    }
    const float along = other.at[0] - own.at[0];
    return !counts || along * along < note->thin.second_gap;
}

/* A front is sorted by the first goal, so the search spreads from the member's own place. */
CLD_INLINE void cld_find_neighbors(const cld_pool *pool, uint place, uint reach) {
    const cld_spot own = pool->spots[place];
    cld_note note = pool->notes[place];
    note.thin.nearest = note.thin.second = place;
    note.thin.gap = note.thin.second_gap = FLT_MAX;
    uint before = min(place - note.thin.begin, reach);
    uint after = min(note.thin.end - 1 - place, reach);
    for (uint offset = 1; offset <= max(before, after); offset++) {
        const cld_spot left = pool->spots[place - min(offset, before)];
        const cld_spot right = pool->spots[place + min(offset, after)];
        if (offset <= before && !cld_meet(&note, own, place, left, place - offset))
            before = 0;
        if (offset <= after && !cld_meet(&note, own, place, right, place + offset))
            after = 0;
    }
    pool->notes[place] = note;
}

CLD_INLINE bool cld_has_lost_a_neighbor(const cld_pool *pool, uint place) {
    const cld_note note = pool->notes[place];
    return pool->spots[note.thin.nearest].fate >= 0 || pool->spots[note.thin.second].fate >= 0;
}

/* A held member's second gap is made the greatest, so its partner always yields. */
CLD_INLINE bool cld_yields(const cld_pool *pool, uint place) {
    const cld_note own = pool->notes[place];
    const cld_note other = pool->notes[own.thin.nearest];
    return own.thin.nearest != place && other.thin.nearest == place &&
           (own.thin.second_gap < other.thin.second_gap ||
            (own.thin.second_gap == other.thin.second_gap && place > own.thin.nearest));
}

/* Chance breaks a tie, but the best in the first goal always comes first. */
CLD_INLINE cld_entry cld_entry_by_merit(const cld_pool *pool, const cld_batch *batch, uint place) {
    cld_entry entry = {ULONG_MAX, 0, pool->order[place].member};
    if (place < cld_contenders(pool)) {
        const cld_note note = pool->notes[place];
        const float fate = pool->spots[place].fate;
        const float gap = fate == CLD_HELD ? INFINITY : fate == CLD_PRESENT ? note.thin.gap : fate;
        cld_rng rng = cld_stream(batch, pool->island, place, CLD_FOR_ISLAND);
        entry.key = upsample(note.thin.begin, ~cld_sortable(gap));
        entry.tie = place > 0 ? cld_rng_u32(&rng) | 1 : 0;
    }
    return entry;
}

CLD_KERNEL cld_thin(CLD_POOL_PARAMETERS) {
    CLD_DECLARE_POOL(pool);
    uint step = steps.first;
    do {
        CLD_EACH_PLACE (place, pool.group, cld_contenders(&pool)) {
            if (step == 0) {
                cld_begin_thinning(&pool, place, steps.directions > 0);
                continue;
            }
            const float fate = pool.spots[place].fate;
            if (step % 2 == 0) {
                if (fate == CLD_PRESENT && cld_yields(&pool, place))
                    pool.spots[place].fate = pool.notes[place].thin.gap;
            } else if (fate < 0 && (step == 1 || cld_has_lost_a_neighbor(&pool, place))) {
                cld_find_neighbors(&pool, place, steps.reach);
                if (fate == CLD_HELD)
                    pool.notes[place].thin.second_gap = INFINITY;
            }
        }
        CLD_EACH_PLACE (place, pool.group, step == CLD_THINNING_STEPS - 1 ? pool.count : 0)
            pool.keys[place] = cld_entry_by_merit(&pool, &batch, place);
        CLD_SYNC_GLOBAL();
    } while (step++ < steps.last);
}
