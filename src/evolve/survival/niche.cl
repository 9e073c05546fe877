/* NSGA-III's niches. Step 0 puts each contender in the niche of its nearest reference direction.
 * The further steps find each niche's winner, one key at a time: the best front, then the least
 * penalised distance from the ideal point, then the first place. Part of survival.cl. */

/* What a step aside from the direction costs, against a step along it (Yuan et al., 2016). The
 * distance aside alone would not draw the members of one front towards the ideal point. */
#define CLD_ASIDE_PENALTY 5.0F

CLD_INLINE cld_note cld_enter_niche(const cld_pool *pool, uint place, global const float *vectors,
                                    uint directions) {
    const cld_spot spot = cld_locate(pool, place);
    uint nearest = 0;
    float least = INFINITY;
    float squares = 0;
    for (int g = 0; g < CLD_GOALS; g++)
        squares = fma(spot.at[g], spot.at[g], squares);
    const float length = sqrt(squares);
    /* Cosines near 1 would not tell fine directions apart. */
    for (uint direction = 0; direction < directions; direction++) {
        float chord = 0;
        for (int g = 0; g < CLD_GOALS; g++) {
            const float part = fma(-length, vectors[direction * CLD_GOALS + g], spot.at[g]);
            chord = fma(part, part, chord);
        }
        nearest = chord < least ? direction : nearest;
        least = chord < least ? chord : least;
    }
    float distance = length + CLD_ASIDE_PENALTY * sqrt(least);
    /* The extremes always win, or the frame would drift. */
    for (int g = 0; g < CLD_GOALS; g++)
        distance = place == pool->frame->ends[g] ? 0 : distance;
    const uint front = cld_find_key(pool, pool->order[place].key);
    const cld_note note = {.niche = {nearest, {front, cld_sortable(distance), place}}};
    return note;
}

/* Whether a member is level with the best of its niche in the first `keys`. */
CLD_INLINE bool cld_leads_niche(const cld_pool *pool, uint place, uint keys) {
    global const cld_note *note = &pool->notes[place];
    bool leads = true;
    for (uint key = 0; key < keys; key++)
        leads &=
            note->niche.keys[key] == pool->niches[note->niche.direction * CLD_NICHE_KEYS + key];
    return leads;
}

CLD_KERNEL cld_niche(CLD_POOL_PARAMETERS) {
    CLD_DECLARE_POOL(pool);
    uint step = steps.first;
    do {
        const uint cleared = step == 0 && pool.count > 0 ? steps.directions * CLD_NICHE_KEYS : 0;
        for (uint i = pool.group * CLD_GROUP + CLD_ITEM; i < cleared; i += steps.groups * CLD_GROUP)
            pool.niches[i] = UINT_MAX;
        CLD_EACH_PLACE (place, pool.group, cld_contenders(&pool)) {
            global cld_note *note = &pool.notes[place];
            if (step == 0)
                *note = cld_enter_niche(&pool, place, vectors, steps.directions);
            else if (cld_leads_niche(&pool, place, step - 1))
                atomic_min(&pool.niches[note->niche.direction * CLD_NICHE_KEYS + step - 1],
                           note->niche.keys[step - 1]);
        }
        CLD_SYNC_GLOBAL();
    } while (step++ < steps.last);
}
