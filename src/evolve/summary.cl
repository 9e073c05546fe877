/* Statistics of a set of candidates, which merge. Each work group leaves one for its tile, and the
 * next launch merges them, so statistics need no launch of their own. */
#ifndef CLD_EVOLVE_SUMMARY_CL
#define CLD_EVOLVE_SUMMARY_CL

#include "evolve/score.cl"

typedef struct cld_summary {
    cld_value best, violation; /* of the best */
    cld_value worst, sum;      /* of the feasible */
    uint best_slot;
    uint feasible;
    uint evaluations;
    uint nan_count;
    uint fault_slot;
    uint advances; /* with several goals, nonzero if the front has moved on */
} cld_summary;

typedef char cld_summary_has_the_hosts_size[sizeof(cld_summary) == CLD_SUMMARY_BYTES ? 1 : -1];

CLD_INLINE cld_summary cld_empty_summary(void) {
    const cld_summary summary = {0, CLD_NO_VALUE, -CLD_NO_VALUE, 0, CLD_NO_SLOT, 0, 0,
                                 0, CLD_NO_SLOT};
    return summary;
}

/* `evaluations` is 0 for a candidate that was only carried over. */
CLD_INLINE cld_summary cld_summary_of(cld_score score, uint slot, uint evaluations) {
    cld_summary summary = cld_empty_summary();
    summary.evaluations = evaluations;
    if (cld_is_fault(score)) {
        summary.fault_slot = slot;
        return summary;
    }
    summary.best = score.goal[0];
    summary.violation = score.violation;
    summary.best_slot = slot;
    summary.nan_count = score.violation == CLD_NO_VALUE ? evaluations : 0;
    if (score.violation == 0) {
        summary.worst = score.goal[0];
        summary.sum =
            CLD_SCORES_ARE_WHOLE ? score.goal[0] : score.goal[0] * (cld_value)(1 / CLD_SUM_UNIT);
        summary.feasible = 1;
    }
    return summary;
}

/* A strict order on the summaries' best candidates: the lower slot breaks a tie. */
CLD_INLINE bool cld_ranks_before(cld_summary a, cld_summary b) {
    return cld_beats(a.best, a.violation, b.best, b.violation) |
           (!cld_beats(b.best, b.violation, a.best, a.violation) & (a.best_slot < b.best_slot));
}

CLD_INLINE cld_summary cld_merge(cld_summary a, cld_summary b) {
    if (cld_ranks_before(b, a)) {
        a.best = b.best;
        a.violation = b.violation;
        a.best_slot = b.best_slot;
    }
    a.worst = b.worst > a.worst ? b.worst : a.worst;
    a.sum += b.sum;
    a.feasible += b.feasible;
    a.evaluations += b.evaluations;
    a.nan_count += b.nan_count;
    if (CLD_GOALS > 1)
        a.advances |= b.advances;
    a.fault_slot = min(a.fault_slot, b.fault_slot);
    return a;
}

/* The item's share of a list of summaries. */
CLD_INLINE cld_summary cld_merge_share(global const cld_summary *summaries, uint count) {
    cld_summary mine = cld_empty_summary();
#pragma unroll 1
    CLD_EACH (i, count)
        mine = cld_merge(mine, summaries[i]);
    return mine;
}

/* Merges what the first `holders` items hold, through `pad`, which has an entry for each item. All
 * items call it, and item 0 gets the result. */
CLD_INLINE cld_summary cld_merge_to_first(cld_summary mine, uint holders, local cld_summary *pad) {
#if CLD_GROUP > 1
    holders = min(holders, (uint)CLD_GROUP);
    /* Four at a time takes few barriers. PoCL compiles a do-loop around them far faster. */
#pragma unroll 1
    do {
        const uint next = (holders + 3) / 4;
        if (CLD_ITEM >= next && CLD_ITEM < holders)
            pad[CLD_ITEM] = mine;
        CLD_SYNC();
#pragma unroll 1
        for (uint i = CLD_ITEM < next ? CLD_ITEM + next : holders; i < holders; i += next)
            mine = cld_merge(mine, pad[i]);
        holders = next;
    } while (holders > 1);
#endif
    return mine;
}

/* The same, but every item gets the result. */
CLD_INLINE cld_summary cld_merge_group(cld_summary mine, uint holders, local cld_summary *pad) {
#if CLD_GROUP > 1
    mine = cld_merge_to_first(mine, holders, pad);
    if (CLD_ITEM == 0)
        pad[0] = mine;
    CLD_SYNC_GLOBAL();
    mine = pad[0];
    CLD_SYNC();
#endif
    return mine;
}

/* All items call it with their share of the tile. */
CLD_INLINE void cld_publish_summary(global cld_summary *summaries, const cld_tile *tile,
                                    cld_summary mine, local cld_summary *pad) {
    mine = cld_merge_to_first(mine, tile->count, pad);
    if (CLD_ITEM == 0)
        summaries[tile->summary] = mine;
}

#endif
