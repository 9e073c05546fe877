/* A merge sort from `keys` into `order`. Step 0 fetches the keys, and each further step doubles the
 * length of the sorted runs. Part of survival.cl. */

#define CLD_ITEM_SHARE (CLD_TILE / CLD_GROUP)

/* The key is a coarse form of the score, which settles most comparisons. */
CLD_INLINE cld_entry cld_entry_by_score(const cld_pool *pool, uint member) {
    const cld_score score = cld_member_score(pool, member);
    const uint goal = score.violation == 0 ? cld_sortable((float)score.goal[0]) : UINT_MAX;
    const cld_entry entry = {upsample(cld_sortable((float)score.violation), goal), 0, member};
    return entry;
}

CLD_INLINE bool cld_precedes(cld_entry a, cld_entry b, const cld_pool *pool, bool by_score) {
    if (a.key != b.key)
        return a.key < b.key;
    bool precedes = upsample(a.tie, a.member) < upsample(b.tie, b.member);
    if (!by_score)
        return precedes;
    const cld_score x = cld_member_score(pool, a.member);
    const cld_score y = cld_member_score(pool, b.member);
    for (int g = CLD_GOALS - 1; g >= 0; g--)
        precedes = x.goal[g] == y.goal[g] ? precedes : x.goal[g] < y.goal[g];
    return x.violation == y.violation ? precedes : x.violation < y.violation;
}

/* Writes places `begin` to `end` - 1 of the merger of two runs of `width`. A binary search finds
 * how many of each run come before them, so items need not wait for each other. */
CLD_INLINE void cld_merge_runs(global cld_entry *to, global const cld_entry *from, uint begin,
                               uint end, uint width, const cld_pool *pool, bool by_score) {
    const uint first = begin & ~(2 * width - 1);
    const uint middle = min(first + width, pool->count);
    const uint last = min(middle + width, pool->count);
    uint a = begin - min(begin - first, last - middle);
    for (uint high = min(begin, middle); a < high;) {
        const uint trial = (a + high) / 2;
        if (cld_precedes(from[trial], from[middle + begin - trial - 1], pool, by_score))
            a = trial + 1;
        else
            high = trial;
    }
    uint b = middle + begin - a;
    for (uint place = begin; place < end; place++) {
        const bool takes_a =
            b == last || (a < middle && cld_precedes(from[a], from[b], pool, by_score));
        to[place] = from[takes_a ? a : b];
        a += takes_a;
        b += !takes_a;
    }
}

CLD_KERNEL cld_sort(CLD_POOL_PARAMETERS) {
    CLD_DECLARE_POOL(pool);
    const uint begin = pool.group * CLD_TILE + CLD_ITEM * CLD_ITEM_SHARE;
    const uint end = min(begin + CLD_ITEM_SHARE, pool.count);
    uint step = steps.first;
    do {
        const bool is_to_order = (steps.passes - step) % 2 == 0;
        global cld_entry *to = is_to_order ? pool.order : pool.spare;
        const uint length = 1U << step;
        for (uint place = begin; place < end; place += length) {
            if (step > 0)
                cld_merge_runs(to, is_to_order ? pool.spare : pool.order, place,
                               min(place + length, end), length / 2, &pool, steps.by_score);
            else
                to[place] = steps.by_score ? cld_entry_by_score(&pool, place) : pool.keys[place];
        }
        CLD_SYNC_GLOBAL();
    } while (step++ < steps.last);
}
