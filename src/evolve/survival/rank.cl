/* Non-dominated sorting. Among its peers, those with the same violation, a member's front is one
 * past the last front of any that dominate it. They all precede it, so the first goal needs no
 * test. Part of survival.cl.
 *
 * A copy has the score of the member before it. It dominates nothing, and comes after all peers
 * that are no copies. Children precede their parents, so a search can drift along a plateau. */

CLD_INLINE bool cld_is_copy(const cld_pool *pool, uint place, cld_score score) {
    const cld_score before = cld_score_at(pool, max(place, 1U) - 1);
    bool is_same = place > 0 && before.violation == score.violation;
    for (int g = 0; g < CLD_GOALS; g++)
        is_same &= before.goal[g] == score.goal[g];
    return is_same;
}

/* The tie keeps each front in the order of the first goal. */
CLD_INLINE void cld_assign_front(const cld_pool *pool, uint place, uint peers, bool is_copy,
                                 uint front) {
    const cld_entry entry = {upsample(peers, (uint)is_copy << 31 | front), place,
                             pool->order[place].member};
    pool->keys[place] = entry;
}

#if CLD_RANK_BY_SWEEP

/* With two goals, the least second goal of each front rises from front to front. */
CLD_KERNEL cld_rank(CLD_POOL_PARAMETERS) {
    CLD_DECLARE_POOL(pool);
    global cld_value *least = (global cld_value *)pool.spare;
    uint peers = 0;
    uint fronts = 0;
    for (uint place = 0; place < pool.count; place++) {
        const cld_score score = cld_score_at(&pool, place);
        if (score.violation != cld_score_at(&pool, peers).violation) {
            peers = place;
            fronts = 0;
        }
        uint front = 0;
        for (uint high = fronts; front < high;) {
            const uint middle = (front + high) / 2;
            if (least[middle] <= score.goal[1])
                front = middle + 1;
            else
                high = middle;
        }
        const bool is_copy = cld_is_copy(&pool, place, score);
        if (!is_copy) {
            least[front] = score.goal[1];
            fronts = max(fronts, front + 1);
        }
        cld_assign_front(&pool, place, peers, is_copy, front);
    }
}

#else

/* The members of one tile, as others are compared with them. */
typedef struct cld_rivals {
    cld_value goal[CLD_GOALS - 1][CLD_TILE]; /* from the second on */
    uint next_front[CLD_TILE];               /* 0 for a copy */
    uint front[CLD_TILE];
    uint raised[CLD_TILE / 32]; /* a bit for each whose front has risen since others read it */
} __attribute__((aligned(32))) cld_rivals;

CLD_INLINE cld_note cld_first_note(const cld_pool *pool, uint place) {
    const cld_score score = cld_score_at(pool, place);
    uint peers = 0;
    for (uint high = cld_score_at(pool, 0).violation == score.violation ? 0 : place;
         peers < high;) {
        const uint middle = (peers + high) / 2;
        if (cld_score_at(pool, middle).violation < score.violation)
            peers = middle + 1;
        else
            high = middle;
    }
    const cld_note note = {.rank = {peers, 0, cld_is_copy(pool, place, score)}};
    return note;
}

/* Unless they `have_fronts`, all count as the first front. */
CLD_IN_KERNEL void cld_load_rivals(local cld_rivals *rivals, const cld_pool *pool, uint tile,
                                   uint count, bool have_fronts) {
    CLD_EACH_PLACE (place, tile, count) {
        const cld_score score = cld_score_at(pool, place);
        const uint front = have_fronts ? pool->notes[place].rank.front : 0;
        const uint i = place % CLD_TILE;
        for (int g = 1; g < CLD_GOALS; g++)
            rivals->goal[g - 1][i] = score.goal[g];
        rivals->next_front[i] = pool->notes[place].rank.is_copy ? 0 : front + 1;
        rivals->front[i] = front;
    }
    CLD_EACH (word, CLD_TILE / 32)
        rivals->raised[word] = 0;
    CLD_SYNC();
}

/* The front that the rivals from `begin` to `end` - 1 leave a member. */
CLD_IN_KERNEL uint cld_front_behind(local const cld_rivals *rivals, uint begin, uint end,
                                    cld_score score) {
    uint front = 0;
#if CLD_GROUP == 1
    /* PoCL does not vectorise the loop below. */
    uint8 fronts = 0;
    for (; begin + 8 <= end; begin += 8) {
        uint8 next = vload8(0, &rivals->next_front[begin]);
        for (int g = 1; g < CLD_GOALS; g++)
            next &= convert_uint8(vload8(0, &rivals->goal[g - 1][begin]) <= score.goal[g]);
        fronts = next > fronts ? next : fronts;
    }
    const uint4 four = max(fronts.lo, fronts.hi);
    front = max(max(four.x, four.y), max(four.z, four.w));
#endif
    for (uint i = begin; i < end; i++) {
        uint next = rivals->next_front[i];
        for (int g = 1; g < CLD_GOALS; g++)
            next = rivals->goal[g - 1][i] <= score.goal[g] ? next : 0;
        front = next > front ? next : front;
    }
    return front;
}

/* The front that the loaded rivals of `tile` leave the member in `place`. */
CLD_IN_KERNEL uint cld_front_behind_tile(local const cld_rivals *rivals, const cld_pool *pool,
                                         uint tile, uint place) {
    const cld_score score = cld_score_at(pool, place);
    const uint begin = max(pool->notes[place].rank.peers, tile * CLD_TILE) - tile * CLD_TILE;
    const uint end = min(place - tile * CLD_TILE, (uint)CLD_TILE);
    /* A loop of fixed length is much the faster. */
    return begin == 0 && end == CLD_TILE ? cld_front_behind(rivals, 0, CLD_TILE, score)
                                         : cld_front_behind(rivals, begin, end, score);
}

CLD_IN_KERNEL void cld_raise(local cld_rivals *rivals, uint i, uint front) {
    if (front <= rivals->front[i])
        return;
    rivals->front[i] = front;
    if (rivals->next_front[i] > 0)
        cld_group_or(&rivals->raised[i / 32], 1U << 31 >> i % 32);
}

/* The first raised rival from `from` on, or CLD_TILE. */
CLD_IN_KERNEL uint cld_next_raised(local const cld_rivals *rivals, uint from) {
    for (uint word = from / 32; word < CLD_TILE / 32; word++) {
        const uint bits = rivals->raised[word] & UINT_MAX >> (word == from / 32 ? from % 32 : 0);
        if (bits != 0)
            return 32 * word + clz(bits);
    }
    return CLD_TILE;
}

/* Ranks a tile's members among themselves: all at once, and then in turn behind each one that this
 * has raised. */
CLD_IN_KERNEL void cld_settle(local cld_rivals *rivals, const cld_pool *pool, uint tile,
                              uint count) {
    cld_load_rivals(rivals, pool, tile, count, true);
    CLD_EACH_PLACE (place, tile, count)
        cld_raise(rivals, place % CLD_TILE, cld_front_behind_tile(rivals, pool, tile, place));
    uint from = 0;
    do {
        CLD_SYNC();
        const uint rival = cld_next_raised(rivals, from);
        CLD_SYNC();
        from = rival + 1;
        CLD_EACH_PLACE (place, tile, count) {
            const uint i = place % CLD_TILE;
            bool is_dominated = rival < i;
            for (int g = 0; g < CLD_GOALS - 1; g++)
                is_dominated = is_dominated && rivals->goal[g][rival] <= rivals->goal[g][i];
            if (is_dominated && tile * CLD_TILE + rival >= pool->notes[place].rank.peers)
                cld_raise(rivals, i, rivals->front[rival] + 1);
        }
    } while (from < CLD_TILE);
    CLD_EACH_PLACE (place, tile, count) {
        const cld_note note = pool->notes[place];
        const uint front = rivals->front[place % CLD_TILE];
        pool->notes[place].rank.front = front;
        cld_assign_front(pool, place, note.rank.peers, note.rank.is_copy, front);
    }
}

/* Finds the first front alone, for which no tile has to wait for another. For most of a search that
 * front outnumbers the population, and then the others need not be told apart. Step 0 starts the
 * notes. In step 1 several groups take each tile, and share out its rivals. Step 2 counts. */
CLD_KERNEL cld_screen(CLD_POOL_PARAMETERS) {
    local cld_rivals rivals;
    CLD_DECLARE_POOL(pool);
    const uint step = steps.first;
    const uint tiles = max((steps.count + CLD_TILE - 1) / CLD_TILE, 1U);
    const uint tile = tiles - 1 - pool.group % tiles; /* the longest work goes first */
    const uint count = step == 1 && pool.group / tiles <= tile ? pool.count : 0;
    bool is_dominated[CLD_TILE / CLD_GROUP] = {false};
    int rival = (int)tile - (int)(pool.group / tiles);
    do {
        cld_load_rivals(&rivals, &pool, max(rival, 0), count, false);
        CLD_EACH_PLACE (place, tile, count) {
            bool *known = &is_dominated[place % CLD_TILE / CLD_GROUP];
            if (!*known && cld_front_behind_tile(&rivals, &pool, rival, place) > 0) {
                *known = true;
                atomic_max(&pool.notes[place].rank.front, 1U);
            }
        }
        CLD_SYNC();
        rival -= (int)(steps.groups / tiles);
    } while (count > 0 && rival >= 0);

    CLD_EACH_PLACE (place, tile, step == 0 ? pool.count : 0) {
        pool.notes[place] = cld_first_note(&pool, place);
        if (place == 0)
            pool.frame->leaders = 0;
    }
    CLD_EACH_PLACE (place, tile, step == 2 ? pool.count : 0) {
        const cld_note note = pool.notes[place];
        cld_assign_front(&pool, place, note.rank.peers, note.rank.is_copy, note.rank.front);
        if (note.rank.peers == 0 && !note.rank.is_copy && note.rank.front == 0)
            atomic_inc(&pool.frame->leaders);
    }
}

/* Step s ranks the tiles from s on behind tile s - 1, and then settles tile s. */
CLD_KERNEL cld_rank(CLD_POOL_PARAMETERS) {
    local cld_rivals rivals;
    CLD_DECLARE_POOL(pool);
    const uint step = steps.first;
    const uint tile = step + pool.group;
    if (pool.count > 0 && pool.frame->leaders < batch.population) {
        cld_load_rivals(&rivals, &pool, max(step, 1U) - 1, step > 0 ? pool.count : 0, true);
        CLD_EACH_PLACE (place, tile, step > 0 ? pool.count : 0) {
            global uint *front = &pool.notes[place].rank.front;
            *front = max(*front, cld_front_behind_tile(&rivals, &pool, step - 1, place));
        }
        CLD_SYNC();
        cld_settle(&rivals, &pool, tile, tile == step ? pool.count : 0);
    }
}

#endif
