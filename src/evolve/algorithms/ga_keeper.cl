/* An island's keeper is the work group that carries its elites over and watches for collapse, while
 * the other groups breed. Part of ga.cl. */

#define CLD_DIVERSITY_SAMPLES 128

/* Reals closer than this share of their range count as the same. */
#define CLD_SAME_REAL 0.01F

/* The best that an island's old generation holds after `last`, or of all if `is_first`. Only a tile
 * whose own best is taken already has to be read again. */
CLD_INLINE cld_summary cld_next_best(cld_summary last, bool is_first, const cld_batch *old_batch,
                                     uint island, global const cld_score *old_scores,
                                     global const cld_summary *old_summaries,
                                     local cld_summary *pad) {
    cld_summary mine = cld_empty_summary();
#pragma unroll 1
    CLD_EACH (i, old_batch->tiles + 1) {
        const cld_summary summary = old_summaries[island * (old_batch->tiles + 1) + i];
        if (is_first || cld_ranks_before(last, summary)) {
            mine = cld_merge(mine, summary);
            continue;
        }
        const cld_tile tile = cld_tile_at(old_batch, island * old_batch->tiles + i);
        const bool is_tile = i < old_batch->tiles;
        const uint first = is_tile ? tile.slot : island * old_batch->population;
#pragma unroll 1
        for (uint slot = first; slot < first + (is_tile ? tile.count : old_batch->kept); slot++) {
            const cld_summary one = cld_summary_of(old_scores[slot], slot, 0);
            if (cld_ranks_before(last, one))
                mine = cld_merge(mine, one);
        }
    }
    return cld_merge_group(mine, old_batch->tiles + 1, pad);
}

CLD_INLINE bool cld_genes_differ(global const uchar *a, global const uchar *b, cld_tables tables,
                                 uint gene) {
    if (gene >= CLD_ITEM_FIRST) {
        const uint i = gene - CLD_ITEM_FIRST;
        return ((global const int *)(a + CLD_ITEM_AT))[i] !=
               ((global const int *)(b + CLD_ITEM_AT))[i];
    }
    if (gene >= CLD_REALS)
        return CLD_GET_DISCRETE(global, a, gene) != CLD_GET_DISCRETE(global, b, gene);
    const cld_real x = ((global const cld_real *)a)[gene];
    const cld_real y = ((global const cld_real *)b)[gene];
    const cld_real low = CLD_LOW(tables)[gene];
    const cld_real high = CLD_HIGH(tables)[gene];
    if (CLD_IS_LOG(gene))
        return fabs(log(x) - log(y)) > CLD_SAME_REAL * (log(high) - log(low));
    return fabs(x - y) > CLD_SAME_REAL * (high - low);
}

/* Estimates the chance that two candidates differ in a gene. */
CLD_INLINE float cld_diversity(const cld_batch *batch, uint island, global const uchar *old_rows,
                               cld_tables tables, local cld_summary *pad) {
    global const uchar *rows = CLD_ROW(old_rows, island * batch->population);
    const cld_rng stream = cld_stream(batch, island, 0, CLD_FOR_ISLAND);
    cld_summary counter = cld_empty_summary();
#pragma unroll 1
    CLD_EACH (sample, CLD_DIVERSITY_SAMPLES) {
        const cld_philox_block random = cld_rng_block(&stream, sample);
        const uint a = cld_high_product(random.word[0], batch->population);
        const uint b = cld_high_product(random.word[1], batch->population - 1);
        counter.evaluations +=
            cld_genes_differ(CLD_ROW(rows, a), CLD_ROW(rows, b + (b >= a)), tables,
                             cld_high_product(random.word[2], (uint)CLD_GENES));
    }
    counter = cld_merge_group(counter, CLD_DIVERSITY_SAMPLES, pad);
    return (float)counter.evaluations / CLD_DIVERSITY_SAMPLES;
}

/* An island has collapsed if it has stalled and its candidates have grown alike. */
CLD_INLINE cld_ga_island cld_watch_island(cld_ga_island state, cld_summary best,
                                          const cld_batch *batch, uint island,
                                          const cld_ga_rates *rates, global const uchar *old_rows,
                                          cld_tables tables, local cld_summary *pad) {
    if (batch->generation == 1 ||
        cld_beats(best.best, best.violation, state.best.value, state.violation.value)) {
        state.best.value = best.best;
        state.violation.value = best.violation;
        state.stalled = 0;
    } else {
        state.stalled = min(state.stalled + 1, rates->reseed_after);
    }
    state.collapsed =
        state.stalled == rates->reseed_after &&
        cld_diversity(batch, island, old_rows, tables, pad) <= rates->collapse_diversity;
    if (state.collapsed)
        state.stalled = 0;
    return state;
}

/* Copies the elites to the island's first slots, and gives the best of the old generation. */
CLD_INLINE cld_summary cld_keep_elites(const cld_batch *batch, uint island,
                                       global const uchar *old_rows,
                                       global const cld_score *old_scores,
                                       global const cld_summary *old_summaries, global uchar *rows,
                                       global cld_score *scores, global cld_summary *summary,
                                       local cld_summary *pad) {
    cld_batch old_batch = *batch;
    old_batch.kept = batch->generation == 1 || CLD_NOISY ? 0 : batch->kept;
    cld_summary kept = cld_empty_summary();
    cld_summary best = kept;
    cld_summary last = kept;
    uint rank = 0;
    do {
        last = cld_next_best(last, rank == 0, &old_batch, island, old_scores, old_summaries, pad);
        if (rank == 0)
            best = last;
        /* After a fault there may be too few; the monitor then halts the search. */
        if (rank < batch->kept && last.best_slot != CLD_NO_SLOT) {
            const uint slot = island * batch->population + rank;
            const cld_score score = old_scores[last.best_slot];
            cld_copy_row(CLD_ROW(rows, slot), CLD_ROW(old_rows, last.best_slot));
            kept = cld_merge(kept, cld_summary_of(score, slot, 0));
            if (CLD_ITEM == 0)
                scores[slot] = score;
        }
    } while (++rank < batch->kept);
    if (CLD_ITEM == 0)
        *summary = CLD_NOISY ? cld_empty_summary() : kept;
    return best;
}
