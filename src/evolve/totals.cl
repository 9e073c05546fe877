/* Sums over a work group. */
#ifndef CLD_EVOLVE_TOTALS_CL
#define CLD_EVOLVE_TOTALS_CL

#include "evolve/summary.cl"

typedef CLD_PASTE(CLD_VALUE, 4) cld_totals;

#define CLD_TOTALLERS (CLD_GROUP < 8 ? CLD_GROUP : 8)

CLD_INLINE void cld_put_totals(local cld_summary *entry, cld_totals totals) {
    entry->best = totals.x;
    entry->violation = totals.y;
    entry->worst = totals.z;
    entry->sum = totals.w;
}

CLD_INLINE cld_totals cld_get_totals(local const cld_summary *entry) {
    return (cld_totals)(entry->best, entry->violation, entry->worst, entry->sum);
}

/* Adds up four numbers of each item, in the pad that merges summaries. All items call it and get
 * the result. */
CLD_INLINE cld_totals cld_add_up(cld_totals mine, local cld_summary *pad) {
#if CLD_GROUP > 1
    cld_put_totals(pad + CLD_ITEM, mine);
    CLD_SYNC();
    if (CLD_ITEM < CLD_TOTALLERS) {
#pragma unroll 4
        for (uint i = CLD_ITEM + CLD_TOTALLERS; i < CLD_GROUP; i += CLD_TOTALLERS)
            mine += cld_get_totals(pad + i);
        cld_put_totals(pad + CLD_ITEM, mine);
    }
    CLD_SYNC();
    mine = cld_get_totals(pad);
#pragma unroll 4
    for (uint i = 1; i < CLD_TOTALLERS; i++)
        mine += cld_get_totals(pad + i);
    CLD_SYNC();
#endif
    return mine;
}

#endif
