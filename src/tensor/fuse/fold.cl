/* The frame of a kernel that reduces. CLD_FOLDS lists the reductions, each with its CLD_JOIN,
 * CLD_IDENTITY and CLD_COMPENSATED. If several tasks add to one result, they leave partial results
 * for cld_finish. The order of every sum is fixed. */

/* Knuth's two-sum keeps what each addition rounds away, off the path of the running total. */
#define CLD_ACCUMULATE(k, type, total, error, value)                                               \
    {                                                                                              \
        const type before = total;                                                                 \
        total = CLD_JOIN_##k(before, value);                                                       \
        if (CLD_COMPENSATED_##k) {                                                                 \
            const type taken = total - before;                                                     \
            error += (before - (total - taken)) + (value - taken);                                 \
        }                                                                                          \
    }

/* The error is NaN once the total is infinite. */
#define CLD_CORRECTED(k, total, error)                                                             \
    (CLD_COMPENSATED_##k ? (error == error ? total + error : total) : total)

#define CLD_DECLARE_TOTAL(k, type) CLD_WIDE(type) total##k, error##k;
typedef struct {
    CLD_FOLDS(CLD_DECLARE_TOTAL)
} cld_totals;

#define CLD_START_TOTAL(k, type)                                                                   \
    totals.total##k = CLD_IDENTITY_##k;                                                            \
    totals.error##k = 0;

#define CLD_TAKE(k, type, mask, value)                                                             \
    {                                                                                              \
        CLD_WIDE(type) counted = value;                                                            \
        if (CLD_ALONG && first + CLD_LANES > (cld_index)p->extent.length)                          \
            counted =                                                                              \
                CLD_CONVERT(mask, first + (cld_indices)CLD_COUNTING < (cld_index)p->extent.length) \
                    ? counted                                                                      \
                    : (CLD_WIDE(type))CLD_IDENTITY_##k;                                            \
        CLD_ACCUMULATE(k, CLD_WIDE(type), totals->total##k, totals->error##k, counted)             \
    }

#define CLD_BODY                                                                                   \
    CLD_MERGED cld_body(CLD_PARAMETERS, cld_index row, cld_index slice, cld_index first,           \
                        private cld_totals *totals)
CLD_BODY;

#define CLD_RESULTS ((cld_natural)(p->extent.rows * (CLD_ALONG ? 1 : p->extent.length)))
#define CLD_PARTIALS(k, type) ((global type *)(partials + (size_t)(k)*CLD_RESULTS * splits))
#define CLD_DELIVER(k, type, result, value)                                                        \
    (splits == 1 ? out##k : CLD_PARTIALS(k, type))[(result)*splits + part] = value

/* Joins the values of a team, whose size is a power of two, in its first member. */
#if CLD_GROUP > 1
#define CLD_JOIN_TEAM(k, type, value)                                                              \
    for (uint reach = team / 2; reach > 0; reach /= 2) {                                           \
        local type *shared = (local type *)(pad + CLD_ITEM);                                       \
        if (member >= reach && member < 2 * reach)                                                 \
            *shared = value;                                                                       \
        CLD_SYNC();                                                                                \
        if (member < reach) {                                                                      \
            const type other = *(local type *)(pad + CLD_ITEM + reach);                            \
            value = CLD_JOIN_##k(value, other);                                                    \
        }                                                                                          \
    }                                                                                              \
    CLD_SYNC();
/* Every item of a group has a task, if only an idle one, so that all meet at the barriers. */
#define CLD_FOR_TASKS(count)                                                                       \
    local ulong pad[CLD_GROUP];                                                                    \
    const uint team = p->extent.team;                                                              \
    const uint member = CLD_ITEM & (team - 1);                                                     \
    const cld_natural task = CLD_GROUP_NUMBER * (cld_natural)p->extent.batch + CLD_ITEM / team;    \
    const bool is_busy = task < (count);
#else
#define CLD_JOIN_TEAM(k, type, value)
#define CLD_FOR_TASKS(count)                                                                       \
    const uint team = 1, member = 0;                                                               \
    const bool is_busy = true;                                                                     \
    const cld_natural first_task = CLD_GROUP_NUMBER * (cld_natural)p->extent.batch;                \
    for (cld_natural task = first_task;                                                            \
         task < min(first_task + (cld_natural)p->extent.batch, (cld_natural)(count)); task++)
#endif

#if CLD_ALONG

#define CLD_END_TOTAL(k, type)                                                                     \
    {                                                                                              \
        const CLD_WIDE(type) lanes = CLD_CORRECTED(k, totals.total##k, totals.error##k);           \
        type value = lanes.s0;                                                                     \
        for (int lane = 1; lane < CLD_LANES; lane++)                                               \
            value = CLD_JOIN_##k(value, CLD_LANE(type, lanes, lane));                              \
        CLD_JOIN_TEAM(k, type, value)                                                              \
        if (is_busy && member == 0)                                                                \
            CLD_DELIVER(k, type, row, value);                                                      \
    }

CLD_FUSED_KERNEL(cld_fused) {
    const private cld_parameters *p = &parameters;
    const cld_natural chunks = p->extent.chunks, splits = p->extent.splits, span = p->extent.span;
    CLD_FOR_TASKS(CLD_RESULTS * splits) {
        const cld_natural row = task / splits, part = task - row * splits;
        const cld_natural end =
            is_busy ? min((part + 1) * span, (cld_natural)p->extent.slices * chunks) : 0;
        cld_totals totals;
        CLD_FOLDS(CLD_START_TOTAL)
        for (cld_natural at = part * span + member; at < end; at += team) {
            const cld_natural slice = CLD_HAS_SLICES ? at / chunks : 0;
            cld_body(CLD_ARGUMENTS, row, slice, (at - slice * chunks) * CLD_LANES, &totals);
        }
        CLD_FOLDS(CLD_END_TOTAL)
    }
}

#else

#define CLD_BAND (CLD_GROUP > 1 ? 1 : CLD_CPU_BAND)

#define CLD_END_TOTAL(k, type)                                                                     \
    {                                                                                              \
        const CLD_WIDE(type) lanes = CLD_CORRECTED(k, totals.total##k, totals.error##k);           \
        for (int lane = 0; lane < CLD_LANES; lane++)                                               \
            if (is_busy && first + lane < length)                                                  \
                CLD_DELIVER(k, type, row *length + first + lane, CLD_LANE(type, lanes, lane));     \
    }

CLD_FUSED_KERNEL(cld_fused) {
    const private cld_parameters *p = &parameters;
    const cld_natural chunks = p->extent.chunks, splits = p->extent.splits, span = p->extent.span;
    const cld_natural length = p->extent.length;
    const cld_natural bands = (chunks + CLD_BAND - 1) / CLD_BAND;
    CLD_FOR_TASKS((cld_natural)p->extent.rows * splits * bands) {
        const cld_natural strip = task / bands, start = (task - strip * bands) * CLD_BAND;
        const cld_natural row = strip / splits, part = strip - row * splits;
        const cld_natural end = is_busy ? min((part + 1) * span, (cld_natural)p->extent.slices) : 0;
        const cld_natural width = CLD_BAND > 1 ? min(chunks - start, (cld_natural)CLD_BAND) : 1;
        cld_totals band[CLD_BAND], totals;
        CLD_FOLDS(CLD_START_TOTAL)
        for (cld_natural i = 0; i < width; i++)
            band[i] = totals;
        for (cld_natural slice = part * span; slice < end; slice++)
            for (cld_natural i = 0; i < width; i++)
                cld_body(CLD_ARGUMENTS, row, slice, (start + i) * CLD_LANES, &band[i]);
        for (cld_natural i = 0; i < width; i++) {
            const cld_natural first = (start + i) * CLD_LANES;
            totals = band[i];
            CLD_FOLDS(CLD_END_TOTAL)
        }
    }
}

#endif

#define CLD_FINISH_TOTAL(k, type)                                                                  \
    {                                                                                              \
        type total = CLD_IDENTITY_##k, error = 0;                                                  \
        _Pragma("unroll 4") for (cld_natural part = member; is_busy && part < splits;              \
                                 part += team) {                                                   \
            const type partial = CLD_PARTIALS(k, type)[task * splits + part];                      \
            CLD_ACCUMULATE(k, type, total, error, partial)                                         \
        }                                                                                          \
        total = CLD_CORRECTED(k, total, error);                                                    \
        CLD_JOIN_TEAM(k, type, total)                                                              \
        if (is_busy && member == 0)                                                                \
            out##k[task] = total;                                                                  \
    }

/* It has a team and a batch of its own. */
CLD_FUSED_KERNEL(cld_finish) {
    const private cld_parameters *p = &parameters;
    const cld_natural splits = p->extent.splits;
    CLD_FOR_TASKS(CLD_RESULTS) {
        CLD_FOLDS(CLD_FINISH_TOTAL)
    }
}
