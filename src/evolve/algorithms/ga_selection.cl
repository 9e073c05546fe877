/* How the genetic algorithm picks parents. Part of ga.cl. */

typedef struct cld_entrant {
    uint index;
    cld_score score;
} cld_entrant;

/* In a large population, a run of neighbouring children draws one place for each entrant, and each
 * child looks as far past it as it is into the run. Its entrants are still independent and uniform,
 * while the run reads neighbouring scores: scattered reads cost a GPU as much as the parents' rows.
 */
#define CLD_LONGEST_RUN 16U
#define CLD_FEWEST_RUNS 256

CLD_INLINE uint cld_place_in_run(uint candidate, uint population) {
    const uint most = clamp(population / CLD_FEWEST_RUNS, 1U, CLD_LONGEST_RUN);
    return candidate & (0x7FFFFFFFU >> clz(most));
}

CLD_INLINE cld_entrant cld_duel(cld_entrant holder, cld_entrant rival) {
    return cld_is_better(rival.score, holder.score) ? rival : holder;
}

/* The best of up to four entrants, whose loads overlap. Scaling random bits favours some candidates
 * by at most population / 2^32. */
CLD_INLINE cld_entrant cld_hold_heat(global const cld_score *scores, uint population, uint size,
                                     cld_philox_block random, uint place) {
    cld_entrant entrants[4];
    CLD_UNROLLED
    for (uint i = 0; i < 4; i++) {
        const uint at =
            cld_high_product(i < size ? random.word[i] : random.word[0], population) + place;
        entrants[i].index = at < population ? at : at - population;
        entrants[i].score = scores[entrants[i].index];
    }
#if CLD_GROUP == 1
    /* The same winner, without the branches that a CPU would mispredict. */
    uint unbeaten = 0;
    CLD_UNROLLED
    for (uint i = 0; i < 4; i++) {
        bool is_beaten = false;
        CLD_UNROLLED
        for (uint j = i + 1; j < 4; j++)
            is_beaten |= cld_is_better(entrants[j].score, entrants[i].score);
        unbeaten |= (uint)!is_beaten << (31 - i);
    }
    return entrants[clz(unbeaten)];
#else
    return cld_duel(cld_duel(entrants[0], entrants[1]), cld_duel(entrants[2], entrants[3]));
#endif
}

CLD_INLINE uint2 cld_by_tournament(global const cld_score *scores, uint population, uint size,
                                   cld_rng stream) {
    const uint place = cld_place_in_run(stream.counter.word[1], population);
    /* In Gray's order, or among alternating candidates a whole run would pair like with like. */
    const uint fathers_place = place ^ place >> 1;
    stream.counter.word[1] -= place;
    cld_entrant a, b;
    uint met = 0;
#pragma unroll 1
    do {
        const cld_entrant new_a = cld_hold_heat(scores, population, size - met,
                                                cld_rng_block(&stream, 1 + met / 2), place);
        const cld_entrant new_b = cld_hold_heat(scores, population, size - met,
                                                cld_rng_block(&stream, 2 + met / 2), fathers_place);
        a = met == 0 ? new_a : cld_duel(a, new_a);
        b = met == 0 ? new_b : cld_duel(b, new_b);
    } while ((met += 4) < size);
    return (uint2)(a.index, b.index);
}

/* Whether each child takes just three blocks, all of its own stream. */
CLD_INLINE bool cld_has_short_tournaments(uint population, const cld_ga_rates *rates) {
    return CLD_SELECTION == CLD_TOURNAMENT && rates->tournament_size <= 4 &&
           population < 2 * CLD_FEWEST_RUNS;
}

/* The same tournaments then, from the second and third blocks of child `t` in the supply. */
CLD_INLINE uint2 cld_by_short_tournament(global const cld_score *scores, uint population, uint size,
                                         cld_supply *supply, uint t) {
    uint picks[2];
    for (uint i = 0; i < 2; i++) {
        const uint4 bits = cld_take_block(supply, t, 1 + i, 3);
        const cld_philox_block random = {{bits.x, bits.y, bits.z, bits.w}};
        picks[i] = cld_hold_heat(scores, population, size, random, 0).index;
    }
    return (uint2)(picks[0], picks[1]);
}

/* A duel that the better wins with a fixed chance picks with a probability linear in rank, so
 * linear ranking needs no sort (Goldberg and Deb, 1991). */
CLD_INLINE uint cld_by_rank(global const cld_score *scores, uint population, float chance,
                            cld_rng *rng) {
    const uint a = cld_rng_below(rng, population);
    const uint b = cld_rng_below(rng, population);
    return cld_is_better(scores[a], scores[b]) == (cld_rng_uniform_f32(rng) < chance) ? a : b;
}

/* The wheel holds running sums of weights. */
CLD_INLINE uint cld_by_roulette(global const ulong *wheel, uint population, cld_rng *rng) {
    const ulong total = wheel[population - 1];
    if (total == 0)
        return cld_rng_below(rng, population);
    const ulong mark = cld_rng_below64(rng, total);
    uint low = 0;
    for (uint high = population - 1; low < high;) {
        const uint middle = (low + high) / 2;
        if (wheel[middle] <= mark)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Two candidates of the island whose scores and wheel these are. Tournaments leave the stream's
 * first block to the caller. */
CLD_INLINE uint2 cld_select(global const cld_score *scores, global const ulong *wheel,
                            uint population, const cld_ga_rates *rates, cld_rng *rng) {
    if (CLD_SELECTION == CLD_TOURNAMENT)
        return cld_by_tournament(scores, population, rates->tournament_size, *rng);
    uint picks[2];
    for (int i = 0; i < 2; i++)
        picks[i] = CLD_SELECTION == CLD_RANK
                       ? cld_by_rank(scores, population, rates->rank_chance, rng)
                       : cld_by_roulette(wheel, population, rng);
    return (uint2)(picks[0], picks[1]);
}

/* What the wheel weighs: the value of a feasible candidate or, if there is none, the violation.
 * Infinity for one that gets no share. */
CLD_INLINE cld_real cld_wheel_key(cld_score score, bool any_feasible) {
    if (!any_feasible)
        return score.violation;
    return score.violation == 0 ? fmax(score.goal[0], -CLD_REAL_MAX) : INFINITY;
}

/* In proportion to the lead over the worst, so that the objective's offset and sign do not matter.
 * Whole numbers add up alike in any order. */
CLD_INLINE ulong cld_wheel_weight(cld_real key, cld_summary keys) {
    if (key == INFINITY)
        return 0;
    const cld_real span = keys.worst / 2 - keys.best / 2;
    return 1 + (span > 0 ? (ulong)((keys.worst / 2 - key / 2) / span * 0x1p30F) : 0);
}

/* One work group an island. */
CLD_KERNEL cld_ga_build_wheel(CLD_SEARCH_PARAMETERS, global ulong *wheel) {
    if (CLD_SELECTION != CLD_ROULETTE)
        return;
    local cld_summary pad[CLD_GROUP];
    local ulong sums[CLD_GROUP];
    const uint island = first_group + get_group_id(0);
    const uint count = CLD_HALTED || batch.generation == 0 ? 0 : batch.population;
    old_scores += island * batch.population;
    wheel += island * batch.population;

    const uint parts = count > 0 ? batch.tiles + 1 : 0;
    const bool any_feasible =
        cld_merge_group(cld_merge_share(old_summaries + island * parts, parts), parts, pad)
            .feasible > 0;

    cld_summary keys = cld_empty_summary();
    CLD_EACH (i, count) {
        const cld_score key = {{cld_wheel_key(old_scores[i], any_feasible)}, 0};
        if (key.goal[0] != INFINITY)
            keys = cld_merge(keys, cld_summary_of(key, i, 0));
    }
    keys = cld_merge_group(keys, count, pad);

    const uint share = (count + CLD_GROUP - 1) / CLD_GROUP;
    const uint begin = min(CLD_ITEM * share, count);
    const uint end = min(begin + share, count);
    ulong sum = 0;
    for (uint i = begin; i < end; i++)
        sum += cld_wheel_weight(cld_wheel_key(old_scores[i], any_feasible), keys);
    sums[CLD_ITEM] = sum;
    CLD_SYNC();
    sum = 0;
    for (uint item = 0; item < CLD_ITEM; item++)
        sum += sums[item];
    for (uint i = begin; i < end; i++) {
        sum += cld_wheel_weight(cld_wheel_key(old_scores[i], any_feasible), keys);
        wheel[i] = sum;
    }
}
