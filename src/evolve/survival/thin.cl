/* Orders each front by crowding. Of its two closest members, the one whose second neighbour is
 * nearer is taken out, and so on (Zitzler et al., 2001; Kukkonen and Deb, 2006). Measuring crowding
 * only once would take out both, and leave holes. Part of survival.cl.
 *
 * Two members that are each other's nearest stay so until their turn comes. So a round deals with
 * all such pairs at once, and notes their gaps, which give the order. An odd step finds neighbours,
 * and the next takes members out. */

/* Places that are read together, so that their loads overlap. */
#define CLD_STRIDE 8

/* A member that lies off the front is farther from its neighbours, and would win by that alone. So
 * the sum of its goals counts against it, too lightly to outweigh a move along the front. */
#define CLD_HEIGHT_WEIGHT 0.7F

#define CLD_PRESENT (-1.0F)
#define CLD_HELD (-2.0F) /* is never taken out */

/* NSGA-II holds the best of each goal, and NSGA-III the winner of each niche. */
CLD_INLINE void cld_begin_thinning(const cld_pool *pool, uint place, bool has_niches) {
    bool is_held = place == 0 || (has_niches && cld_leads_niche(pool, place, CLD_NICHE_KEYS));
    for (int g = 0; g < CLD_GOALS && !has_niches; g++)
        is_held |= place == pool->frame->ends[g];
    cld_spot spot = cld_locate(pool, place);
    spot.fate = is_held ? CLD_HELD : CLD_PRESENT;
    pool->spots[place] = spot;
    const ulong key = pool->order[place].key;
    const cld_note note = {
        .thin = {cld_find_key(pool, key), cld_find_key(pool, key + 1), place, place, 0, 0}};
    pool->notes[place] = note;
}

/* Orders neighbours by their squared gaps. Ties go by the places' common bits, so that evenly
 * spaced members still form pairs. */
CLD_INLINE ulong cld_neighbor_key(float gap, uint place, uint other_place) {
    return upsample(as_uint(gap), place ^ other_place);
}

CLD_INLINE float cld_gap_of(ulong key) {
    return as_float((uint)(key >> 32));
}

/* Looks at a stride of places, from `offset` on in `direction` and up to `last`, for members that
 * are nearer than the two in `found`. Says whether more may lie beyond. Held members ignore each
 * other. */
CLD_INLINE bool cld_look(ulong2 *found, global const cld_spot *spots, uint place, cld_spot own,
                         int direction, uint offset, uint last) {
    float gaps[CLD_STRIDE];
    float least = INFINITY;
    float along = 0;
#pragma unroll
    for (uint i = 0; i < CLD_STRIDE; i++) {
        const cld_spot other = spots[place + direction * min(offset + i, last)];
        float gap = 0;
        for (int g = 0; g < CLD_GOALS; g++)
            gap = fma(other.at[g] - own.at[g], other.at[g] - own.at[g], gap);
        const bool counts = (offset + i <= last) & (other.fate < 0) &
                            ((other.fate == CLD_PRESENT) | (own.fate == CLD_PRESENT));
        gaps[i] = counts ? gap : INFINITY;
        least = gaps[i] < least ? gaps[i] : least;
        along = other.at[0] - own.at[0];
    }
    if (least <= cld_gap_of(found->y)) {
#pragma unroll
        for (uint i = 0; i < CLD_STRIDE; i++) {
            const ulong key = cld_neighbor_key(gaps[i], place, place + direction * (offset + i));
            *found = (ulong2)(min(found->x, key), min(found->y, max(found->x, key)));
        }
    }
    return offset + CLD_STRIDE <= last && along * along < cld_gap_of(found->y);
}

/* A front is sorted by the first goal, so the search spreads from the member's own place. One that
 * finds no neighbour notes itself. */
CLD_INLINE void cld_find_neighbors(const cld_pool *pool, uint place, uint reach) {
    const cld_spot own = pool->spots[place];
    global cld_note *note = &pool->notes[place];
    const uint before = min(place - note->thin.begin, reach);
    const uint after = min(note->thin.end - 1 - place, reach);
    ulong2 found = cld_neighbor_key(FLT_MAX, place, place);
    bool goes_back = true;
    bool goes_on = true;
    for (uint offset = 1; goes_back || goes_on; offset += CLD_STRIDE) {
        goes_back = goes_back && cld_look(&found, pool->spots, place, own, -1, offset, before);
        goes_on = goes_on && cld_look(&found, pool->spots, place, own, 1, offset, after);
    }
    note->thin.nearest = place ^ (uint)found.x;
    note->thin.second = place ^ (uint)found.y;
    note->thin.gap = cld_gap_of(found.x);
    float claim = sqrt(cld_gap_of(found.y));
    for (int g = 0; g < CLD_GOALS; g++)
        claim -= CLD_HEIGHT_WEIGHT * own.at[g];
    note->thin.claim = own.fate == CLD_HELD ? INFINITY : claim;
}

CLD_INLINE bool cld_has_lost_a_neighbor(const cld_pool *pool, uint place) {
    const cld_note note = pool->notes[place];
    return pool->spots[note.thin.nearest].fate >= 0 || pool->spots[note.thin.second].fate >= 0;
}

CLD_INLINE bool cld_yields(const cld_pool *pool, uint place) {
    const cld_note own = pool->notes[place];
    const cld_note other = pool->notes[own.thin.nearest];
    return own.thin.nearest != place && other.thin.nearest == place &&
           (own.thin.claim < other.thin.claim ||
            (own.thin.claim == other.thin.claim && place > own.thin.nearest));
}

/* Chance breaks a tie, but the best in the first goal always comes first. */
CLD_INLINE cld_entry cld_entry_by_merit(const cld_pool *pool, const cld_batch *batch, uint place,
                                        bool has_niches) {
    cld_entry entry = {ULONG_MAX, 0, pool->order[place].member};
    if (place < cld_contenders(pool)) {
        const cld_note note = pool->notes[place];
        const cld_spot spot = pool->spots[place];
        float gap = spot.fate < 0 ? note.thin.gap : spot.fate;
        /* With many goals, the loneliest members are those that lag outside the frame. */
        float lag = 1;
        for (int g = 0; g < CLD_GOALS && has_niches; g++)
            lag = fmax(lag, spot.at[g] * fabs(spot.at[g]));
        gap = spot.fate == CLD_HELD ? INFINITY : gap / lag / lag;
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
            }
        }
        CLD_EACH_PLACE (place, pool.group, step == CLD_THINNING_STEPS - 1 ? pool.count : 0)
            pool.keys[place] = cld_entry_by_merit(&pool, &batch, place, steps.directions > 0);
        CLD_SYNC_GLOBAL();
    } while (step++ < steps.last);
}
