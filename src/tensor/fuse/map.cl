/* The frame of a kernel that only stores elements. */

#define CLD_BODY CLD_MERGED cld_body(CLD_PARAMETERS, cld_index row, cld_index first)
CLD_BODY;

CLD_FUSED_KERNEL(cld_fused) {
    const private cld_parameters *p = &parameters;
    const cld_natural chunks = p->extent.chunks;
    const cld_natural total = (cld_natural)p->extent.rows * chunks;
#if CLD_GROUP > 1
    const cld_natural span = CLD_TAKES_TURNS ? (cld_natural)p->extent.span : CLD_GROUP;
    const cld_natural start = CLD_GROUP_NUMBER * span, end = min(start + span, total);
#pragma unroll 1
    for (cld_natural at = start + CLD_ITEM; at < end; at += CLD_GROUP) {
        const cld_natural row = CLD_HAS_ROWS ? at / chunks : 0;
        cld_body(CLD_ARGUMENTS, row, (at - row * chunks) * CLD_LANES);
        if (!CLD_TAKES_TURNS)
            break;
    }
#else
    /* Row by row, so that what depends on the row alone leaves the inner loop. */
    const cld_natural start = CLD_GROUP_NUMBER * (cld_natural)p->extent.span;
    const cld_natural end = min(start + (cld_natural)p->extent.span, total);
    for (cld_natural row = start / chunks, at = start; at < end; row++) {
        const cld_natural row_start = row * chunks;
        for (const cld_natural stop = min(end, row_start + chunks); at < stop; at++)
            cld_body(CLD_ARGUMENTS, row, (at - row_start) * CLD_LANES);
    }
#endif
}
